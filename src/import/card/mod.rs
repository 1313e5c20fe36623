//! Character cards V1, V2 and V3.

mod export;

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::fields::{FieldType, Fields, body};
use super::foreign::risu;
use super::json::Text;
use super::{ImportError, MAX_DEFINITION_BYTES, Report, Result, book, check_size, rules, scripts};
use crate::content::{Asset, Card, DepthPrompt, Rule};
use crate::import::{Measured, Place};
use crate::words::phrase;
pub use export::{CardFormat, Version, blank_png, complete, embed_book, export_card};

const V1_FIELDS: [(&str, FieldType); 6] = [
    ("name", FieldType::Text),
    ("description", FieldType::Text),
    ("personality", FieldType::Text),
    ("scenario", FieldType::Text),
    ("first_mes", FieldType::Text),
    ("mes_example", FieldType::Text),
];
const V2_FIELDS: [(&str, FieldType); 8] = [
    ("creator_notes", FieldType::Text),
    ("system_prompt", FieldType::Text),
    ("post_history_instructions", FieldType::Text),
    ("alternate_greetings", FieldType::List),
    ("tags", FieldType::List),
    ("creator", FieldType::Text),
    ("character_version", FieldType::Text),
    ("extensions", FieldType::Object),
];
const V3_FIELDS: [(&str, FieldType); 1] = [("group_only_greetings", FieldType::List)];
/// Pygmalion's names for the V1 fields.
const OLD_NAMES: [(&str, &str); 5] = [
    ("name", "char_name"),
    ("description", "char_persona"),
    ("scenario", "world_scenario"),
    ("first_mes", "char_greeting"),
    ("mes_example", "example_dialogue"),
];
const OPTIONAL_FIELDS: [&str; 4] = ["character_book", "nickname", "assets", "creatorcomment"];
const LIVE_EXTENSIONS: [&str; 6] = [
    "world",
    "depth_prompt",
    "regex_scripts",
    "tavern_helper",
    "TavernHelper_scripts",
    "TavernHelper_characterScriptVariables",
];
/// What plays of RisuAI's own extension.
const LIVE_IN_RISU: [&str; 2] = ["defaultVariables", "customScripts"];
const MAX_VALUES: usize = 500_000;
const IMAGE_KINDS: [&str; 4] = ["icon", "background", "emotion", "expression"];

/// Returns whether the document has a card's fields.
pub fn is_card(document: &Value) -> bool {
    let has = |name| body(document).get(name).is_some();
    document["spec"].as_str().is_some_and(|spec| spec.starts_with("chara_card"))
        || ["first_mes", "personality", "mes_example", "char_name", "char_persona"].into_iter().any(has)
        || (has("name") && has("description") && !has("version") && !has("type"))
}

/// Refuses a card that is too large before its JSON is built, which would take many times its size.
pub fn check_size_before_parsing(text: &Text) -> Result<()> {
    #[derive(Deserialize)]
    struct CardMarkers {
        spec: Option<String>,
        first_mes: Option<IgnoredAny>,
        personality: Option<IgnoredAny>,
        char_name: Option<IgnoredAny>,
    }
    let what = Measured::Definition;
    let size_check = check_size(what, text.as_str().len(), MAX_DEFINITION_BYTES);
    let Err(excess) = size_check.and_then(|()| text.check_values(what, MAX_VALUES)) else { return Ok(()) };
    let is_card = serde_json::from_str(text.as_str()).is_ok_and(|found: CardMarkers| {
        found.spec.is_some_and(|spec| spec.starts_with("chara_card"))
            || found.first_mes.or(found.personality).or(found.char_name).is_some()
    });
    if is_card { Err(excess) } else { Ok(()) }
}

/// Refuses an empty card, which is most likely another program's file, or only warns if it says that it is a card.
pub fn check_not_blank(document: &Value, card: &Card, report: &mut Report) -> Result<()> {
    let texts = [
        &card.description,
        &card.personality,
        &card.scenario,
        &card.examples,
        &card.system_prompt,
        &card.post_history_instructions,
        &card.depth_prompt.text,
        &card.linked_book,
    ];
    if card.has_own_lore() || texts.into_iter().chain(&card.greetings).any(|text| !text.is_empty()) {
        return Ok(());
    }
    if document.get("spec").is_none() && document.get("first_mes").is_none() {
        return Err(ImportError::Invalid(phrase!("import-no-card-text")));
    }
    report.warn(phrase!("import-blank-card"));
    Ok(())
}

/// Reads a card of any version.
pub fn read(document: &Value, fallback_name: &str, report: &mut Report) -> Result<Card> {
    let data = Fields::of(body(document));
    check_version(document, data, report)?;
    let text = |name: &str| match OLD_NAMES.iter().find(|(current, _)| *current == name) {
        Some((_, old)) if body(document).get(name).is_none() => data.prompt(&[old]),
        _ => data.prompt(&[name]),
    };
    let field = |name| text(name).map(|text| text.trim().to_owned());
    let mut name = field("name")?;
    if name.is_empty() {
        report.warn(phrase!("import-nameless-card"));
        name = fallback_name.into();
    }
    let greetings = [text("first_mes")?].into_iter().filter(|first| !first.is_empty());
    let embedded = data.get(&["character_book"]);
    let linked_book = data.label(&["extensions.world"]).unwrap_or_default();
    let book_name = if linked_book.is_empty() { &name } else { &linked_book };
    let extensions = data.child(&["extensions"]);
    report_inert(data, report);
    Ok(Card {
        nickname: field("nickname")?,
        description: field("description")?,
        personality: field("personality")?,
        scenario: field("scenario")?,
        examples: field("mes_example")?,
        system_prompt: field("system_prompt")?,
        post_history_instructions: field("post_history_instructions")?,
        depth_prompt: DepthPrompt {
            text: extensions.prompt(&["depth_prompt.prompt"])?.trim().into(),
            depth: extensions.count(&["depth_prompt.depth"], report).unwrap_or(4),
            role: extensions.role(&["depth_prompt.role"], report),
        },
        greetings: greetings.chain(data.prompts("alternate_greetings")?).collect(),
        group_greetings: data.labels(&["group_only_greetings"]),
        talkativeness: extensions.number(&["talkativeness"], report),
        creator: data.label(&["creator"]).unwrap_or_default(),
        creator_notes: data.label(&["creator_notes", "creatorcomment"]).unwrap_or_default().trim().into(),
        version: data.label(&["character_version"]).unwrap_or_default(),
        tags: data.list(&["tags"]),
        book: embedded.map(|embedded| book::read_embedded(embedded, book_name, report)).transpose()?,
        rules: read_rules(extensions, report)?,
        scripts: scripts::read_embedded(extensions, report),
        assets: data.items(&["assets"]).iter().filter_map(|asset| read_asset(Fields::of(asset), report)).collect(),
        is_risu: extensions.get(&["risuai"]).is_some(),
        variable_defaults: read_variable_defaults(extensions),
        file_stem: None,
        tag_ids: Vec::new(),
        linked_book,
        name,
    })
}

fn read_rules(extensions: Fields, report: &mut Report) -> Result<Vec<Rule>> {
    match extensions.get(&["regex_scripts"]).filter(|list| list.as_array().is_none_or(|list| !list.is_empty())) {
        Some(list) => rules::read(list, report),
        None => rules::read(&risu::convert_rules(extensions.items(&["risuai.customScripts"]), report).into(), report),
    }
}

fn read_variable_defaults(extensions: Fields) -> BTreeMap<String, String> {
    let lines = extensions.label(&["risuai.defaultVariables"]).unwrap_or_default();
    let pairs = lines.lines().filter_map(|line| line.split_once('='));
    pairs.map(|(name, value)| (name.trim().into(), value.trim().into())).collect()
}

fn check_version(document: &Value, data: Fields, report: &mut Report) -> Result<()> {
    let spec = document["spec"].as_str().unwrap_or_default();
    let version = Fields::of(document).number(&["spec_version"], report).unwrap_or_default();
    if !spec.starts_with("chara_card") {
        return Ok(());
    }
    if !document["data"].is_object() {
        if data.get(&["name"]).is_none() {
            return Err(ImportError::Invalid(phrase!("import-no-data")));
        }
        report.add_missing(Place::Document.field("data"));
    }
    data.require(&V1_FIELDS, report);
    data.require(&V2_FIELDS, report);
    if body(document).get("character_book").is_some_and(Value::is_null) {
        report.add_missing(Place::Document.field("character_book"));
    }
    if spec != "chara_card_v2" {
        data.require(&V3_FIELDS, report);
    }
    if version > 3.0 {
        report.warn(phrase!("import-newer-card", version = version.to_string()));
    }
    Ok(())
}

fn report_inert(data: Fields, report: &mut Report) {
    let has_content = |value: &Value| match value {
        Value::Array(items) => !items.is_empty(),
        Value::Object(members) => !members.is_empty(),
        other => !other.is_null() && other != "" && other != false,
    };
    let is_read = |name: &str| {
        V1_FIELDS.iter().chain(&V2_FIELDS).any(|(known, _)| *known == name)
            || OLD_NAMES.iter().any(|(_, old)| *old == name)
            || OPTIONAL_FIELDS.contains(&name)
            || name.starts_with("spec")
    };
    for (name, _) in data.members().filter(|(name, value)| !is_read(name) && has_content(value)) {
        report.add_inert(Place::Document.field(name));
    }
    for (name, value) in data.child(&["extensions"]).members() {
        if !LIVE_EXTENSIONS.contains(&name.as_str()) && name != "risuai" && has_content(value) {
            report.add_inert(Place::Document.field(&format!("extensions.{name}")));
        }
    }
    for (name, value) in data.child(&["extensions.risuai"]).members() {
        if !LIVE_IN_RISU.contains(&name.as_str()) && has_content(value) {
            report.add_inert(Place::Document.field(&format!("extensions.risuai.{name}")));
        }
    }
}

fn read_asset(asset: Fields, report: &mut Report) -> Option<Asset> {
    let kind = asset.label(&["type"])?;
    let uri = asset.label(&["uri"])?;
    match path_in_archive(&uri) {
        Some(path) if IMAGE_KINDS.contains(&kind.as_str()) => {
            return Some(Asset { kind, name: asset.label(&["name"]).unwrap_or_default(), path: path.into() });
        }
        Some(_) => report.add_inert(phrase!("inert-asset-type", kind = kind)),
        None if uri == "ccdefault:" => {}
        None => report.add_inert(phrase!("inert-outside-assets")),
    }
    None
}

/// Returns the path in the card's own file that an asset's URI names. The specification spells the scheme with one d.
fn path_in_archive(uri: &str) -> Option<&str> {
    ["embeded://", "embedded://"].into_iter().find_map(|scheme| uri.strip_prefix(scheme))
}

//! Backyard AI's `.byaf` archives: a character, and scenarios that may each hold a chat.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::{Value, json};

use super::{chat_files, plain_message, prepend_greeting, to_file};
use crate::content::{Role, Swipe, Transcript, TranscriptMessage};
use crate::import::container::archive::{self, Archive};
use crate::import::container::{Container, UnpackedFile};
use crate::import::fields::Fields;
use crate::import::{ImportError, MAX_DEFINITION_BYTES, Measured, Place, Report, Result, card, chat, json};
use crate::words::phrase;

const MANIFEST: &str = "manifest.json";
const MAX_SCENARIOS: usize = 256;

/// `{user}` and `{character}`, which have a `#` before them where they open a speaker's line.
static NAMES: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)#?\{+(user|character)\}+(:?)").expect("a valid pattern"));

/// Returns whether the archive has Backyard's layout.
pub fn is_backyard(archive: &Archive) -> bool {
    archive.index_for_name(MANIFEST).is_some() && archive.index_for_name(archive::DEFINITION).is_none()
}

/// Returns the first character as a V3 card, with the scenarios' chats beside it.
pub fn unpack<'a>(archive: &mut Archive, report: &mut Report) -> Result<UnpackedFile<'a>> {
    let manifest = read_json(archive, MANIFEST)?;
    let manifest = Fields::of(&manifest);
    let paths = |list| manifest.items(&[list]).iter().filter_map(Value::as_str).collect::<Vec<_>>();
    let characters = paths("characters");
    let Some(character_path) = characters.first() else {
        return Err(ImportError::Invalid(phrase!("import-no-character")));
    };
    if characters.len() > 1 {
        report.warn(phrase!("import-several-characters"));
    }
    let mut scenario_paths = paths("scenarios");
    if scenario_paths.len() > MAX_SCENARIOS {
        return Err(ImportError::TooLarge(phrase!("import-too-many-scenarios", limit = MAX_SCENARIOS)));
    }
    let mut seen = std::collections::HashSet::new();
    scenario_paths.retain(|path| seen.insert(*path));

    let mut data = read_character(Fields::of(&read_json(archive, character_path)?), character_path)?;
    data["creator"] = manifest.label(&["author.name", "author"]).unwrap_or_default().into();
    let mut greetings = Vec::new();
    let mut transcripts = Vec::new();
    for (index, path) in scenario_paths.into_iter().enumerate() {
        let scenario = read_json(archive, path)?;
        let scenario = Fields::of(&scenario);
        let narrative = text(scenario, "narrative")?;
        if index == 0 {
            data["scenario"] = narrative.clone().into();
            data["system_prompt"] = text(scenario, "formattingInstructions")?.into();
            let examples = texts(scenario, "exampleMessages")?;
            data["mes_example"] =
                examples.iter().map(|example| format!("<START>\n{example}\n")).collect::<String>().into();
        } else if data["scenario"] != narrative {
            report.add_inert(phrase!("inert-scenarios"));
        }
        let own_greetings = texts(scenario, "firstMessages")?;
        let mut transcript = read_chat(scenario, own_greetings.first().map_or("", String::as_str))?;
        transcript.setup.scenario = narrative;
        transcripts.push(transcript);
        for greeting in own_greetings {
            if !greetings.contains(&greeting) {
                greetings.push(greeting);
            }
        }
    }
    data["first_mes"] = greetings.first().cloned().unwrap_or_default().into();
    data["alternate_greetings"] = greetings.into_iter().skip(1).collect();

    let name = data["name"].as_str().unwrap_or_default().to_owned();
    let definition = to_file(&card::complete(json!({ "data": data }), &name, card::Version::V3));
    let companions = chat_files(&transcripts, &format!("{name} chat"));
    Ok(UnpackedFile { container: Container::Byaf, definition: definition.into(), companions })
}

fn read_json(archive: &mut Archive, path: &str) -> Result<Value> {
    json::parse(&archive::inflate(archive, path, Measured::ArchivedFile, MAX_DEFINITION_BYTES)?)
}

fn read_character(character: Fields, path: &str) -> Result<Value> {
    let entry = |item: &Value| {
        let item = Fields::of(item).at(Place::LoreEntry);
        Ok(json!({ "keys": item.list(&["key"]), "content": text(item, "value")? }))
    };
    let entries = character.items(&["loreItems"]).iter().map(entry).collect::<Result<Vec<_>>>()?;
    let folder = path.rfind('/').map_or("", |slash| &path[..=slash]);
    let asset = |(index, image): (usize, &Value)| {
        let path = image["path"].as_str()?.trim_start_matches("./");
        let name = if index == 0 { "main".into() } else { index.to_string() };
        let extension = path.rsplit('.').next();
        Some(json!({ "type": "icon", "uri": format!("embeded://{folder}{path}"), "name": name, "ext": extension }))
    };
    let name = character.label(&["displayName", "name"]).unwrap_or_default();
    let mut data = json!({
        "name": name,
        "nickname": character.label(&["name"]).filter(|own| *own != name).unwrap_or_default(),
        "description": text(character, "persona")?,
        "assets": character.items(&["images"]).iter().enumerate().filter_map(asset).collect::<Value>(),
    });
    if !entries.is_empty() {
        data["character_book"] = json!({ "entries": entries });
    }
    Ok(data)
}

fn read_chat(scenario: Fields, greeting: &str) -> Result<Transcript> {
    let mut messages = scenario.items(&["messages"]).iter().map(read_message).collect::<Result<Vec<_>>>()?;
    messages.retain(|message| !message.chosen.text.is_empty());
    prepend_greeting(&mut messages, greeting);
    Ok(Transcript { messages, ..Transcript::default() })
}

fn read_message(message: &Value) -> Result<TranscriptMessage> {
    let fields = Fields::of(message).at(Place::Message);
    if message["type"] == "human" {
        let sent_ms = chat::read_date(&message["createdAt"]);
        return Ok(TranscriptMessage { sent_ms, ..plain_message(Role::User, text(fields, "text")?) });
    }
    let outputs = fields.items(&["outputs"]);
    let swipe = |output: &Value| {
        let text = text(Fields::of(output).at(Place::Message), "text")?;
        Ok(Swipe { text, sent_ms: chat::read_date(&output["createdAt"]), ..Swipe::default() })
    };
    let mut swipes = outputs.iter().map(swipe).collect::<Result<Vec<_>>>()?;
    let latest = (0..outputs.len()).max_by_key(|index| chat::read_date(&outputs[*index]["activeTimestamp"]));
    let swipes_after = swipes.split_off(latest.map_or(0, |latest| latest + 1));
    let chosen = swipes.pop().unwrap_or_default();
    let line = TranscriptMessage { role: Role::Assistant, sent_ms: chosen.sent_ms, ..TranscriptMessage::default() };
    Ok(TranscriptMessage { chosen, swipes_before: swipes, swipes_after, ..line })
}

fn texts(scenario: Fields, list: &str) -> Result<Vec<String>> {
    let mut texts =
        scenario.items(&[list]).iter().map(|item| text(Fields::of(item), "text")).collect::<Result<Vec<_>>>()?;
    texts.retain(|text| !text.is_empty());
    Ok(texts)
}

/// Returns a field's text, with SillyTavern's macros for Backyard's.
fn text(fields: Fields, name: &str) -> Result<String> {
    let replace = |found: &Captures| {
        let keeps_hash = found[0].starts_with('#') && found[2].is_empty();
        let name = if found[1].eq_ignore_ascii_case("user") { "{{user}}" } else { "{{char}}" };
        format!("{}{name}{}", if keeps_hash { "#" } else { "" }, &found[2])
    };
    Ok(NAMES.replace_all(&fields.prompt(&[name])?, replace).into_owned())
}

//! One lore entry, under any of the field names that tools give it.

use serde_json::Value;

use super::fields::{Fields, as_number};
use super::{Report, Result, decorators};
use crate::content::{Conditions, Entry, Group, Logic, Position, Recursion, ScanField, Timing};

const SCAN_FIELDS: [(ScanField, [&str; 2]); 6] = [
    (ScanField::Persona, ["matchPersonaDescription", "extensions.match_persona_description"]),
    (ScanField::Description, ["matchCharacterDescription", "extensions.match_character_description"]),
    (ScanField::Personality, ["matchCharacterPersonality", "extensions.match_character_personality"]),
    (ScanField::DepthPrompt, ["matchCharacterDepthPrompt", "extensions.match_character_depth_prompt"]),
    (ScanField::Scenario, ["matchScenario", "extensions.match_scenario"]),
    (ScanField::CreatorNotes, ["matchCreatorNotes", "extensions.match_creator_notes"]),
];
const EXTENSION_TITLES: [&str; 4] = ["@INJECT", "[GENERATE:", "[RENDER:", "[InitialVariables]"];

pub fn read(fields: Fields, index: usize, default_position: &Position, report: &mut Report) -> Result<Entry> {
    let place = format!("lore entry {}", index + 1);
    let content = fields.at(&place).prompt(&["content", "entry", "text"])?;
    let fields = fields.at("a lore entry");
    let is_selective = fields.flag(&["selective"], report).unwrap_or(fields.get(&["keysecondary"]).is_some());
    let uses_probability = fields.flag(&["useProbability", "extensions.useProbability"], report).unwrap_or(true);
    let probability = fields.number(&["probability", "extensions.probability"], report).filter(|_| uses_probability);
    let order = ["order", "insertion_order", "insertionOrder", "weight", "contextConfig.budgetPriority"];
    let uid = fields.label(&["uid", "id"]).and_then(|uid| uid.parse::<u32>().ok());
    let mut entry = Entry {
        uid: uid.map_or(index as u64, u64::from),
        title: fields.label(&["comment", "name", "displayName"]).unwrap_or_default(),
        content,
        enabled: fields.flag(&["enabled"], report).unwrap_or(true) && !fields.is_set(&["disable"], report),
        constant: fields.is_set(&["constant", "forceActivation"], report),
        keys: first_list(fields, &["key", "keys", "keywords"]),
        secondary_keys: first_list(
            fields,
            if is_selective { &["keysecondary", "secondary_keys", "secondaryKeys"] } else { &[] },
        ),
        logic: match fields.count(&["selectiveLogic", "extensions.selectiveLogic"], report) {
            Some(1) => Logic::NotAll,
            Some(2) => Logic::NotAny,
            Some(3) => Logic::AndAll,
            _ => Logic::AndAny,
        },
        case_sensitive: fields.flag(&["caseSensitive", "extensions.case_sensitive", "case_sensitive"], report),
        whole_words: fields.flag(&["matchWholeWords", "extensions.match_whole_words"], report),
        scan_depth: fields.count(&["scanDepth", "extensions.scan_depth"], report),
        scan_fields: SCAN_FIELDS.iter().filter(|(_, names)| fields.is_set(names, report)).map(|pair| pair.0).collect(),
        position: position(fields, report).unwrap_or_else(|| default_position.clone()),
        order: fields.number(&order, report).unwrap_or(100.0),
        priority: fields.number(&["priority"], report),
        ignore_budget: fields.is_set(&["ignoreBudget", "extensions.ignore_budget"], report),
        probability: probability.unwrap_or(100.0),
        recursion: Recursion {
            excluded: fields.is_set(&["excludeRecursion", "extensions.exclude_recursion"], report),
            prevents: fields.is_set(&["preventRecursion", "extensions.prevent_recursion"], report),
            delay_level: fields
                .count(&["delayUntilRecursion", "extensions.delay_until_recursion"], report)
                .unwrap_or(0),
        },
        group: Group {
            names: fields.list(&["group", "extensions.group"]),
            overrides: fields.is_set(&["groupOverride", "extensions.group_override"], report),
            weight: fields.number(&["groupWeight", "extensions.group_weight"], report).unwrap_or(100.0),
            scored: fields.is_set(&["useGroupScoring", "extensions.use_group_scoring"], report),
        },
        timing: Timing {
            sticky: fields.count(&["sticky", "extensions.sticky"], report).unwrap_or(0),
            cooldown: fields.count(&["cooldown", "extensions.cooldown"], report).unwrap_or(0),
            delay: fields.count(&["delay", "extensions.delay"], report).unwrap_or(0),
        },
        conditions: Conditions {
            triggers: fields.list(&["triggers", "extensions.triggers"]),
            character_names: fields.list(&["characterFilter.names", "characterFilterNames"]),
            character_tags: fields.list(&["characterFilter.tags", "characterFilterTags"]),
            excludes_characters: fields.is_set(&["characterFilter.isExclude", "characterFilterExclude"], report),
            ..Conditions::default()
        },
    };
    decorators::apply(&mut entry, report);
    list_inert(fields, &entry, report);
    Ok(entry)
}

/// Chub writes two spellings of a list, and one may be empty.
fn first_list(fields: Fields, names: &[&str]) -> Vec<String> {
    names.iter().map(|name| fields.list(&[name])).find(|list| !list.is_empty()).unwrap_or_default()
}

fn position(fields: Fields, report: &mut Report) -> Option<Position> {
    let value = fields.get(&["extensions.position", "position"])?;
    let number = match value {
        Value::String(name) if name == "before_char" => Some(0.0),
        Value::String(name) if name == "after_char" => Some(1.0),
        other => as_number(other),
    };
    Some(match number.map(|number| number as i64) {
        Some(0) => Position::BeforeCharacter,
        Some(1) => Position::AfterCharacter,
        Some(2) => Position::NoteTop,
        Some(3) => Position::NoteBottom,
        Some(4) => Position::Depth {
            depth: fields.count(&["depth", "extensions.depth"], report).unwrap_or(4),
            role: fields.role(&["role", "extensions.role"], report),
        },
        Some(5) => Position::ExamplesTop,
        Some(6) => Position::ExamplesBottom,
        Some(7) => {
            Position::Outlet { name: fields.label(&["outletName", "extensions.outlet_name"]).unwrap_or_default() }
        }
        _ => {
            report.deviate("`position` of a lore entry is not a known position".into());
            return None;
        }
    })
}

fn list_inert(fields: Fields, entry: &Entry, report: &mut Report) {
    if fields.is_set(&["vectorized", "extensions.vectorized"], report) {
        report.keep_inert("vector matching (such entries still match by their keys)");
    }
    if fields.get(&["automationId", "extensions.automation_id"]).is_some() {
        report.keep_inert("automation ids of lore entries");
    }
    if let Some(title) = EXTENSION_TITLES.into_iter().find(|title| entry.title.starts_with(title)) {
        report.keep_inert(format!("the special meaning of entry titles that begin `{title}`"));
    }
}

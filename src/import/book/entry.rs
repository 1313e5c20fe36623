//! One lore entry, under any of the field names that tools give it.

use serde_json::Value;

use super::{decorators, names};
use crate::content::{Conditions, Entry, Group, Logic, Position, Recursion, ScanField, Timing};
use crate::import::fields::{Fields, as_number};
use crate::import::{Place, Report, Result};
use crate::words::phrase;

const SCAN_FIELDS: [(ScanField, [&str; 2]); 6] = [
    (ScanField::Persona, ["matchPersonaDescription", "extensions.match_persona_description"]),
    (ScanField::Description, ["matchCharacterDescription", "extensions.match_character_description"]),
    (ScanField::Personality, ["matchCharacterPersonality", "extensions.match_character_personality"]),
    (ScanField::DepthPrompt, ["matchCharacterDepthPrompt", "extensions.match_character_depth_prompt"]),
    (ScanField::Scenario, ["matchScenario", "extensions.match_scenario"]),
    (ScanField::CreatorNotes, ["matchCreatorNotes", "extensions.match_creator_notes"]),
];
const EXTENSION_TITLES: [&str; 4] = ["@INJECT", "[GENERATE:", "[RENDER:", "[InitialVariables]"];

/// Reads the entry at `index` of its book.
pub fn read(fields: Fields, index: usize, default_position: &Position, report: &mut Report) -> Result<Entry> {
    let content = fields.at(Place::NumberedLoreEntry(index + 1)).prompt(names::CONTENT.all)?;
    let fields = fields.at(Place::LoreEntry);
    let is_selective = is_selective(fields, report);
    let uses_probability = fields.flag(names::USE_PROBABILITY.all, report).unwrap_or(true);
    let probability = fields.number(names::PROBABILITY.all, report).unwrap_or(100.0);
    let mut entry = Entry {
        uid: uid(fields, index),
        title: fields.label(names::TITLE.all).unwrap_or_default(),
        content,
        enabled: is_enabled(fields, report),
        constant: fields.is_set(names::CONSTANT.all, report),
        vectorized: fields.is_set(names::VECTORIZED.all, report),
        keys: first_list(fields, names::KEYS.all),
        secondary_keys: if is_selective { first_list(fields, names::SECONDARY_KEYS.all) } else { Vec::new() },
        logic: match fields.count(names::LOGIC.all, report) {
            Some(1) => Logic::NotAll,
            Some(2) => Logic::NotAny,
            Some(3) => Logic::AndAll,
            _ => Logic::AndAny,
        },
        case_sensitive: fields.flag(names::CASE_SENSITIVE.all, report),
        whole_words: fields.flag(names::WHOLE_WORDS.all, report),
        scan_depth: fields.count(names::SCAN_DEPTH.all, report),
        scan_fields: SCAN_FIELDS
            .iter()
            .filter(|(_, switch)| fields.is_set(switch, report))
            .map(|(field, _)| *field)
            .collect(),
        position: position(fields, report).unwrap_or_else(|| default_position.clone()),
        order: fields.number(names::ORDER.all, report).unwrap_or(100.0),
        priority: fields.number(&["priority"], report),
        ignore_budget: fields.is_set(names::IGNORE_BUDGET.all, report),
        probability: if uses_probability { probability } else { 100.0 },
        recursion: Recursion {
            excluded: fields.is_set(names::EXCLUDE_RECURSION.all, report),
            prevents: fields.is_set(names::PREVENT_RECURSION.all, report),
            delay_level: fields.count(names::DELAY_UNTIL_RECURSION.all, report).unwrap_or(0),
        },
        group: Group {
            names: fields.list(names::GROUP.all),
            overrides: fields.is_set(names::GROUP_OVERRIDE.all, report),
            weight: fields.number(names::GROUP_WEIGHT.all, report).unwrap_or(100.0),
            scored: fields.is_set(names::GROUP_SCORING.all, report),
        },
        timing: Timing {
            sticky: fields.count(names::STICKY.all, report).unwrap_or(0),
            cooldown: fields.count(names::COOLDOWN.all, report).unwrap_or(0),
            delay: fields.count(names::DELAY.all, report).unwrap_or(0),
        },
        conditions: Conditions {
            triggers: fields.list(names::TRIGGERS.all),
            character_names: fields.list(&["characterFilter.names", "characterFilterNames"]),
            character_tags: fields.list(&["characterFilter.tags", "characterFilterTags"]),
            excludes_characters: fields.is_set(&["characterFilter.isExclude", "characterFilterExclude"], report),
            ..Conditions::default()
        },
    };
    decorators::apply(&mut entry, report);
    report_inert(fields, &entry, report);
    Ok(entry)
}

/// Returns the entry's own number, else its place in the book.
pub fn uid(fields: Fields, index: usize) -> u64 {
    fields.label(names::UID.all).and_then(|uid| uid.parse::<u32>().ok()).map_or(index as u64, u64::from)
}

/// Returns whether neither of the entry's two switches is off.
pub fn is_enabled(fields: Fields, report: &mut Report) -> bool {
    fields.flag(&["enabled"], report).unwrap_or(true) && !fields.is_set(&["disable"], report)
}

/// Returns whether the entry's secondary keys count.
pub fn is_selective(fields: Fields, report: &mut Report) -> bool {
    fields.flag(&["selective"], report).unwrap_or(fields.get(&["keysecondary"]).is_some())
}

/// Returns SillyTavern's number for a position.
pub fn position_number(value: &Value) -> Option<i64> {
    match value.as_str() {
        Some("before_char") => Some(0),
        Some("after_char") => Some(1),
        _ => as_number(value).map(|number| number as i64),
    }
}

/// Returns the first of these lists that has an item. Chub writes two spellings of a list, and one may be empty.
pub fn first_list(fields: Fields, names: &[&str]) -> Vec<String> {
    names.iter().map(|name| fields.list(&[name])).find(|list| !list.is_empty()).unwrap_or_default()
}

fn position(fields: Fields, report: &mut Report) -> Option<Position> {
    let value = fields.get(names::POSITION.all)?;
    Some(match position_number(value) {
        Some(0) => Position::BeforeCharacter,
        Some(1) => Position::AfterCharacter,
        Some(2) => Position::NoteTop,
        Some(3) => Position::NoteBottom,
        Some(4) => Position::Depth {
            depth: fields.count(names::DEPTH.all, report).unwrap_or(4),
            role: fields.role(names::ROLE.all, report),
        },
        Some(5) => Position::ExamplesTop,
        Some(6) => Position::ExamplesBottom,
        Some(7) => Position::Outlet { name: fields.label(names::OUTLET.all).unwrap_or_default() },
        _ => {
            report.add_unreadable(phrase!("import-unknown-position"));
            return None;
        }
    })
}

fn report_inert(fields: Fields, entry: &Entry, report: &mut Report) {
    if entry.vectorized {
        report.add_inert(phrase!("inert-vectors"));
    }
    if fields.get(names::AUTOMATION_ID.all).is_some() {
        report.add_inert(phrase!("inert-automation"));
    }
    if let Some(title) = EXTENSION_TITLES.into_iter().find(|title| entry.title.starts_with(title)) {
        report.add_inert(phrase!("inert-titles", title = title));
    }
}

//! What `settings.json` says about one card or group.

use serde_json::Value;

use super::{TavernFile, TavernSettings};
use crate::content::{CharacterNote, NoteJoin};
use crate::import::Report;
use crate::import::fields::Fields;

/// What belongs to a card without being in its file.
pub struct CardLinks {
    /// The stems of its additional books.
    pub extra_books: Vec<String>,
    /// The avatars of the personas that are connected to it.
    pub personas: Vec<String>,
    /// The id and the name of each tag.
    pub tags: Vec<(String, String)>,
    pub note: Option<CharacterNote>,
    pub allows_rules: bool,
    pub allows_scripts: bool,
}

impl TavernSettings {
    /// Returns the links of the card in this file, whose own name is `name`.
    pub fn links_of(&self, file: &TavernFile, name: &str) -> CardLinks {
        let by_stem = |list| Self::named(list, file.stem());
        let scripted = self.helper().get(&["enabled.characters", "characters_with_scripts"]);
        CardLinks {
            extra_books: by_stem(self.lore().items(&["world_info.charLore"])).list(&["extraBooks"]),
            personas: self.personas_connected_to(file.name()),
            tags: self.tags_of(file.name()),
            note: read_note(by_stem(self.extensions().items(&["note.chara"]))),
            allows_rules: self.runs_regex() && allows(self.extensions().get(&["character_allowed_regex"]), file.name()),
            allows_scripts: self.runs_helper()
                && [file.name(), file.stem(), name].iter().any(|own| allows(scripted, own)),
        }
    }

    /// Returns the avatars of the personas that are connected to a card's file or a group's id.
    pub fn personas_connected_to(&self, id: &str) -> Vec<String> {
        let is_connected = |details: &Value| {
            let connections = Fields::of(details).items(&["connections"]);
            connections.iter().any(|connection| Fields::of(connection).label(&["id"]).as_deref() == Some(id))
        };
        let personas = self.fields().child(&["power_user.persona_descriptions"]).members();
        personas.filter(|(_, details)| is_connected(details)).map(|(avatar, _)| avatar.clone()).collect()
    }

    fn tags_of(&self, file_name: &str) -> Vec<(String, String)> {
        let tag = |id: &Value| {
            let tag = Fields::of(self.fields().items(&["tags"]).iter().find(|tag| tag["id"] == *id)?);
            tag.label(&["id"]).zip(tag.label(&["name"]))
        };
        self.0["tag_map"][file_name].as_array().into_iter().flatten().filter_map(tag).collect()
    }

    fn named<'a>(list: &'a [Value], name: &str) -> Fields<'a> {
        Fields::of(list.iter().find(|item| item["name"] == name).unwrap_or(&Value::Null))
    }
}

/// Returns whether a list of what may run has this name. Settings that have no such list forbid nothing.
pub(super) fn allows(list: Option<&Value>, name: &str) -> bool {
    list.and_then(Value::as_array).is_none_or(|names| names.iter().any(|listed| listed == name))
}

fn read_note(note: Fields) -> Option<CharacterNote> {
    let mut ignored = Report::default();
    if !note.is_set(&["useChara"], &mut ignored) {
        return None;
    }
    let join = match note.count(&["position"], &mut ignored) {
        Some(1) => NoteJoin::Before,
        Some(2) => NoteJoin::After,
        _ => NoteJoin::Replace,
    };
    Some(CharacterNote { text: note.label(&["prompt"]).unwrap_or_default(), join })
}

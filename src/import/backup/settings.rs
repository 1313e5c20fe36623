//! What `settings.json` says of chats and cards. Only the paths named here are read, so its secrets stay behind.

use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use super::{TavernFile, is_same_name, remove_credentials};
use crate::content::{BookSettings, CharacterNote, LorePatch, Note, NoteJoin, Persona, SettingsPatch};
use crate::import::fields::Fields;
use crate::import::{Report, Result, chat, json, persona, rules, scripts};
use crate::words::{Phrase, phrase};

const UNSUPPORTED_LORE_SETTINGS: [(&str, &str); 3] = [
    ("world_info_min_activations", "Min Activations"),
    ("world_info_max_recursion_steps", "Max Recursion Steps"),
    ("world_info_use_group_scoring", "Use Group Scoring"),
];
const DEFAULT_SUMMARY_TEMPLATE: &str = "[Summary: {{summary}}]";

/// One user's settings. The default has none.
#[derive(Default)]
pub struct TavernSettings(Value);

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
    /// Reads `settings.json`.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        json::parse(bytes).map(Self)
    }

    fn fields(&self) -> Fields<'_> {
        Fields::of(&self.0)
    }

    /// Returns a section, or the whole file if it is an old one, which has a section's members at the top.
    pub(super) fn section(&self, name: &str) -> &Value {
        self.0.get(name).unwrap_or(&self.0)
    }

    fn lore(&self) -> Fields<'_> {
        Fields::of(self.section("world_info_settings"))
    }

    /// Returns the settings of all extensions.
    pub(super) fn extensions(&self) -> Fields<'_> {
        self.fields().child(&["extension_settings"])
    }

    /// Returns Tavern Helper's settings for scripts.
    pub(super) fn helper(&self) -> Fields<'_> {
        self.extensions().child(&["tavern_helper.script", "TavernHelper.script"])
    }

    /// Returns whether an extension is switched on, by the end of its name.
    fn runs(&self, extension: &str) -> bool {
        !self.extensions().list(&["disabledExtensions"]).iter().any(|name| name.ends_with(extension))
    }

    /// Returns each persona's avatar and file.
    pub fn personas(&self) -> Vec<(String, Vec<u8>)> {
        let personas = persona::split_export(&self.0["power_user"]).unwrap_or_default();
        personas.into_iter().map(|(avatar, document)| (avatar, format!("{document:#}").into())).collect()
    }

    /// Returns the avatars of the persona for new chats: the default one, then the last used.
    pub fn usual_personas(&self) -> Vec<String> {
        ["power_user.default_persona", "user_avatar"].iter().filter_map(|name| self.fields().label(&[name])).collect()
    }

    /// Returns the player's name and description from the settings, for use when there is no persona.
    pub fn bare_persona(&self) -> Option<Persona> {
        let description = self.fields().label(&["power_user.persona_description"]).unwrap_or_default();
        Some(Persona { name: self.fields().label(&["username"])?, description, ..Persona::default() })
    }

    /// Returns the stems of the books that every chat has.
    pub fn global_books(&self) -> Vec<String> {
        match self.lore().get(&["world_info"]) {
            Some(Value::String(only)) => vec![only.clone()],
            Some(Value::Array(_)) => self.lore().list(&["world_info"]),
            _ => self.lore().list(&["world_info.globalSelect"]),
        }
    }

    /// Returns the global regex rules as files, each within a pack's limit.
    pub fn regex_packs(&self) -> Vec<Vec<u8>> {
        let packs = self.extensions().items(&["regex"]).chunks(rules::MAX_PACK_RULES);
        packs.map(|pack| format!("{:#}", Value::from(pack)).into()).collect()
    }

    /// Returns whether the global regex rules ran.
    pub fn runs_regex(&self) -> bool {
        self.runs("regex")
    }

    /// Returns Tavern Helper's global scripts as a file, or `None` if there are none.
    pub fn scripts(&self) -> Option<Vec<u8>> {
        let mut scripts =
            self.helper().get(&["scripts", "scriptsRepository"]).filter(|list| list.get(0).is_some())?.clone();
        remove_credentials(&mut scripts);
        Some(format!("{scripts:#}").into())
    }

    /// Returns whether any of the global scripts ran.
    pub fn runs_scripts(&self) -> bool {
        let listed = scripts::read_list(self.helper().items(&["scripts", "scriptsRepository"]), &mut Report::default());
        self.runs_helper()
            && self.helper().get(&["enabled.global", "global_script_enabled"]) != Some(&Value::Bool(false))
            && listed.iter().any(|script| script.enabled)
    }

    /// Returns whether Tavern Helper is switched on.
    pub(super) fn runs_helper(&self) -> bool {
        self.runs("JS-Slash-Runner")
    }

    /// Returns the fields of the defaults that name no library item.
    pub fn plain_defaults(&self) -> SettingsPatch {
        let mut variables = Value::from(self.extensions().object(&["variables.global"]));
        remove_credentials(&mut variables);
        SettingsPatch {
            world_info: self.lore_settings(),
            note: self.note().map(Some),
            global_variables: variables.as_object().filter(|variables| !variables.is_empty()).cloned(),
            ..SettingsPatch::default()
        }
    }

    /// Returns a sentence for each setting that was made in SillyTavern and has no effect here.
    pub fn remarks(&self) -> Vec<Phrase> {
        let mut remarks = Vec::new();
        for (name, label) in UNSUPPORTED_LORE_SETTINGS {
            if self.lore().is_set(&[name], &mut Report::default()) {
                remarks.push(phrase!("backup-lore-setting", label = label));
            }
        }
        if !self.uses_chat_completion() {
            remarks.push(phrase!("backup-no-default-preset"));
        }
        if self.extensions().label(&["memory.template"]).is_some_and(|template| template != DEFAULT_SUMMARY_TEMPLATE) {
            remarks.push(phrase!("backup-summary-template"));
        }
        remarks
    }

    /// Returns whether SillyTavern was set to Chat Completion.
    pub(super) fn uses_chat_completion(&self) -> bool {
        self.fields().label(&["main_api"]).is_none_or(|api| api == "openai")
    }

    fn lore_settings(&self) -> LorePatch {
        let flag = |name| self.lore().flag(&[name], &mut Report::default());
        LorePatch {
            scan_depth: self.lore().count(&["world_info_depth"], &mut Report::default()),
            recursive: flag("world_info_recursive"),
            case_sensitive: flag("world_info_case_sensitive"),
            match_whole_words: flag("world_info_match_whole_words"),
            include_names: flag("world_info_include_names"),
            budget_tokens: self.lore_budget().map(Some),
            // SillyTavern reads no book's own settings.
            book_settings: Some(BookSettings::None),
        }
    }

    /// Returns SillyTavern's lore budget: a share of the context less the reply, which may have a cap.
    fn lore_budget(&self) -> Option<usize> {
        let report = &mut Report::default();
        let preset = Fields::of(self.section("oai_settings"));
        let context = preset.count(&["openai_max_context"], report).filter(|_| self.uses_chat_completion());
        let reply = preset.count(&["openai_max_tokens"], report).unwrap_or(0);
        let percent = self.lore().count(&["world_info_budget"], report).filter(|percent| *percent <= 100);
        let share = context.zip(percent).map(|(context, percent)| context.saturating_sub(reply) * percent / 100);
        let cap = self.lore().count(&["world_info_budget_cap"], report);
        share.into_iter().chain(cap).filter(|tokens| *tokens > 0).min()
    }

    fn note(&self) -> Option<Note> {
        let mut ignored = Report::default();
        let fields = self.extensions().child(&["note"]);
        let usual = Note::default();
        let note = Note {
            text: fields.label(&["default"]).unwrap_or_default(),
            position: chat::note_position(fields.count(&["defaultPosition"], &mut ignored)),
            depth: fields.count(&["defaultDepth"], &mut ignored).unwrap_or(usual.depth),
            role: fields.role(&["defaultRole"], &mut ignored),
            interval: fields.count(&["defaultInterval"], &mut ignored).unwrap_or(usual.interval),
        };
        if note == usual { None } else { Some(note) }
    }

    /// Returns the links of the card in this file, whose own name is `name`.
    pub fn links_of(&self, file: &TavernFile, name: &str) -> CardLinks {
        let by_stem = |list| named(list, file.stem());
        let scripted = self.helper().get(&["enabled.characters", "characters_with_scripts"]);
        let names = [file.name(), file.stem(), name];
        CardLinks {
            extra_books: by_stem(self.lore().items(&["world_info.charLore"])).list(&["extraBooks"]),
            personas: self.personas_connected_to(file.name()),
            tags: self.tags_of(file.name()),
            note: read_character_note(by_stem(self.extensions().items(&["note.chara"]))),
            allows_rules: self.runs_regex() && allows(self.extensions().get(&["character_allowed_regex"]), file.name()),
            allows_scripts: self.runs_helper() && names.iter().any(|own| allows(scripted, own)),
        }
    }

    /// Returns the avatars of the personas that are connected to a card's file or a group's id.
    pub fn personas_connected_to(&self, id: &str) -> Vec<String> {
        let is_connected = |details: &Value| {
            let connections = Fields::of(details).items(&["connections"]);
            connections
                .iter()
                .any(|connection| Fields::of(connection).label(&["id"]).is_some_and(|own| is_same_name(&own, id)))
        };
        let personas = self.fields().child(&["power_user.persona_descriptions"]).members();
        personas.filter(|(_, details)| is_connected(details)).map(|(avatar, _)| avatar.clone()).collect()
    }

    fn tags_of(&self, file_name: &str) -> Vec<(String, String)> {
        let tag = |id: &Value| {
            let tag = Fields::of(self.fields().items(&["tags"]).iter().find(|tag| tag["id"] == *id)?);
            tag.label(&["id"]).zip(tag.label(&["name"]))
        };
        let tag_map = &self.0["tag_map"];
        let ids = tag_map.get(file_name).unwrap_or_else(|| &tag_map[file_name.nfd().collect::<String>()]);
        ids.as_array().into_iter().flatten().filter_map(tag).collect()
    }
}

fn named<'a>(list: &'a [Value], name: &str) -> Fields<'a> {
    Fields::of(list.iter().find(|item| is_name(&item["name"], name)).unwrap_or(&Value::Null))
}

/// Returns whether a list of what may run has this name. Settings that have no such list forbid nothing.
pub(super) fn allows(list: Option<&Value>, name: &str) -> bool {
    list.and_then(Value::as_array).is_none_or(|names| names.iter().any(|listed| is_name(listed, name)))
}

fn is_name(value: &Value, name: &str) -> bool {
    value.as_str().is_some_and(|own| is_same_name(own, name))
}

fn read_character_note(note: Fields) -> Option<CharacterNote> {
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

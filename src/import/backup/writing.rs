//! Writing the files of a data folder as SillyTavern reads them.

use serde_json::{Value, json};

use super::presets::live_names;
use super::{CardLinks, remove_credentials};
use crate::content::{
    DEFAULT_CONTEXT_TOKENS, GroupMode, GroupSettings, Kind, NoteJoin, PLAUSIBLE_PRESET_TOKENS, Settings, SpeakingOrder,
};
use crate::import::book::{self, Spelling};
use crate::import::chat::{position_number, role_number};
use crate::import::container::png;
use crate::import::fields::one_or_many;
use crate::import::{ImportError, Report, Result, card};
use crate::words::{Phrase, phrase};

const REPLY_TOKENS: usize = 2_048;

/// A `settings.json` in the making. It has no provider and no key.
pub struct SettingsWriter(Value);

impl SettingsWriter {
    /// Begins with the defaults that name no library item.
    pub fn new(defaults: &Settings) -> Self {
        let lore = &defaults.world_info;
        let note = defaults.note.clone().unwrap_or_default();
        let context = defaults.context_tokens.map_or(DEFAULT_CONTEXT_TOKENS, usize::from);
        let mut variables = Value::from(defaults.global_variables.clone());
        remove_credentials(&mut variables);
        Self(json!({
            "firstRun": false,
            "main_api": "openai",
            "amount_gen": REPLY_TOKENS,
            "max_context": context,
            "username": defaults.persona.spoken_name(),
            "oai_settings": { "openai_max_context": context, "openai_max_tokens": REPLY_TOKENS, "max_context_unlocked": true },
            "power_user": { "personas": {}, "persona_descriptions": {}, "persona_description": defaults.persona.description },
            "world_info_settings": {
                "world_info": { "globalSelect": [], "charLore": [] },
                "world_info_depth": lore.scan_depth,
                "world_info_recursive": lore.recursive,
                "world_info_case_sensitive": lore.case_sensitive,
                "world_info_match_whole_words": lore.match_whole_words,
                "world_info_include_names": lore.include_names,
                "world_info_budget": if lore.budget_tokens.is_some() { 100 } else { 25 },
                "world_info_budget_cap": lore.budget_tokens.unwrap_or(0),
            },
            "extension_settings": {
                "regex": [],
                "character_allowed_regex": [],
                "preset_allowed_regex": { "openai": [] },
                "variables": { "global": variables },
                "note": {
                    "default": note.text,
                    "defaultPosition": position_number(note.position),
                    "defaultDepth": note.depth,
                    "defaultRole": role_number(note.role),
                    "defaultInterval": note.interval,
                    "chara": [],
                },
                "tavern_helper": { "script": { "enabled": { "global": true, "presets": [], "characters": [] }, "scripts": [] } },
            },
            "tags": [],
            "tag_map": {},
        }))
    }

    /// Has every chat play with the book in this file.
    pub fn add_global_book(&mut self, stem: &str) {
        self.push("/world_info_settings/world_info/globalSelect", stem.into());
    }

    /// Has every chat play with a regex pack or with scripts, given as their document.
    pub fn add_global_code(&mut self, kind: Kind, document: &Value) {
        let pieces = one_or_many(Some(document));
        for piece in pieces {
            if kind == Kind::Regex {
                self.push("/extension_settings/regex", piece.clone());
                continue;
            }
            let mut script = piece.clone();
            // A lone script runs here whatever its switch says.
            if pieces.len() == 1 && script.is_object() {
                script["enabled"] = true.into();
            }
            self.push("/extension_settings/tavern_helper/script/scripts", script);
        }
    }

    /// Lets a preset's rules and scripts run. If it `is_chosen`, it is the one in use.
    pub fn add_preset(&mut self, stem: &str, document: &Value, is_chosen: bool) {
        self.push("/extension_settings/preset_allowed_regex/openai", stem.into());
        self.push("/extension_settings/tavern_helper/script/enabled/presets", stem.into());
        if !is_chosen {
            return;
        }
        let live = &mut self.0["oai_settings"];
        live["preset_settings_openai"] = stem.into();
        let context = live["openai_max_context"].take();
        for (theirs, ours) in live_names() {
            if let Some(value) = document.get(ours) {
                live[theirs] = value.clone();
            }
        }
        // Many presets still have SillyTavern's first size, which stories here did not play in.
        if live["openai_max_context"].as_u64().is_none_or(|tokens| tokens < *PLAUSIBLE_PRESET_TOKENS.start() as u64) {
            live["openai_max_context"] = context;
        }
    }

    /// Adds a persona, with the stem of its book. If it `is_chosen`, new chats have it.
    pub fn add_persona(&mut self, avatar: &str, document: &Value, book: Option<&str>, is_chosen: bool) {
        let mut details =
            json!({ "description": "", "position": 0, "lorebook": book.unwrap_or_default(), "connections": [] });
        for field in ["description", "title", "position", "depth", "role"] {
            if let Some(value) = document.get(field) {
                details[field] = value.clone();
            }
        }
        if is_chosen {
            self.0["user_avatar"] = avatar.into();
            self.0["power_user"]["default_persona"] = avatar.into();
            for field in ["position", "depth", "role", "lorebook"] {
                if let Some(value) = details.get(field) {
                    self.0["power_user"][format!("persona_description_{field}")] = value.clone();
                }
            }
        }
        self.0["power_user"]["personas"][avatar] = document["name"].clone();
        self.0["power_user"]["persona_descriptions"][avatar] = details;
    }

    /// Has the player be this persona with a card's file or a group's id. `kind` is `character` or `group`.
    pub fn connect_persona(&mut self, avatar: &str, kind: &str, id: &str) {
        if let Value::Array(connections) = &mut self.0["power_user"]["persona_descriptions"][avatar]["connections"] {
            connections.push(json!({ "type": kind, "id": id }));
        }
    }

    /// Adds what belongs to a card without being in its file.
    pub fn add_card(&mut self, stem: &str, links: CardLinks) {
        let file_name = format!("{stem}.png");
        if !links.extra_books.is_empty() {
            self.push(
                "/world_info_settings/world_info/charLore",
                json!({ "name": stem, "extraBooks": links.extra_books }),
            );
        }
        for avatar in &links.personas {
            self.connect_persona(avatar, "character", &file_name);
        }
        if let Some(note) = links.note {
            let position = match note.join {
                NoteJoin::Replace => 0,
                NoteJoin::Before => 1,
                NoteJoin::After => 2,
            };
            let note = json!({ "name": stem, "prompt": note.text, "useChara": true, "position": position });
            self.push("/extension_settings/note/chara", note);
        }
        if links.allows_rules {
            self.push("/extension_settings/character_allowed_regex", file_name.as_str().into());
        }
        if links.allows_scripts {
            self.push("/extension_settings/tavern_helper/script/enabled/characters", file_name.as_str().into());
        }
        for (id, name) in &links.tags {
            if one_or_many(self.0.get("tags")).iter().all(|tag| tag["id"] != *id) {
                self.push("/tags", json!({ "id": id, "name": name }));
            }
        }
        self.0["tag_map"][&file_name] = links.tags.into_iter().map(|(id, _)| id).collect();
    }

    /// Returns the file.
    pub fn to_bytes(&self) -> Vec<u8> {
        format!("{:#}", self.0).into()
    }

    fn push(&mut self, list: &str, item: Value) {
        if let Some(Value::Array(items)) = self.0.pointer_mut(list) {
            items.push(item);
        }
    }
}

/// Returns a group's file. `members` are the files of its cards, each with whether it is muted.
pub fn group_file(
    id: &str,
    name: &str,
    members: &[(String, bool)],
    settings: GroupSettings,
    chats: &[String],
) -> Vec<u8> {
    let files = Vec::from_iter(members.iter().map(|(file, _)| file));
    let muted = Vec::from_iter(members.iter().filter(|(_, is_muted)| *is_muted).map(|(file, _)| file));
    let strategy = match settings.order {
        SpeakingOrder::Natural => 0,
        SpeakingOrder::List => 1,
        SpeakingOrder::Manual => 2,
        SpeakingOrder::Pooled => 3,
    };
    let first_chat = [format!("{id} - first chat")];
    let chats = if chats.is_empty() { &first_chat } else { chats };
    let group = json!({
        "id": id,
        "name": name,
        "members": files,
        "disabled_members": muted,
        "activation_strategy": strategy,
        "generation_mode": if settings.mode == GroupMode::Join { 1 } else { 0 },
        "allow_self_responses": false,
        "avatar_url": "",
        "chat_id": chats.last(),
        "chats": chats,
    });
    format!("{group:#}").into()
}

/// Returns the file in `worlds/` for a book's document or, with `Kind::Card`, for the book inside a card's.
pub fn world_file(mut document: Value, kind: Kind, stem: &str) -> Vec<u8> {
    let mut position = book::STANDALONE_POSITION;
    if kind == Kind::Card {
        document = document["data"]["character_book"].take();
        book::respell(&mut document, Spelling::WorldInfo);
        position = book::EMBEDDED_POSITION;
    }
    book::spell_out_positions(&mut document, position);
    document["name"] = stem.into();
    format!("{document:#}").into()
}

/// Sets the name of the book that a card's document links to.
pub fn set_link(card: &mut Value, book: &str) {
    match &mut card["data"]["extensions"] {
        Value::Object(extensions) => _ = extensions.insert("world".into(), book.into()),
        other => *other = json!({ "world": book }),
    }
}

/// Returns whether SillyTavern reads this definition, under this name, from a card's file as it is.
pub fn is_plain_card(file: &[u8], definition: &[u8], name: &str) -> bool {
    let is_complete = |card: Value| card["spec"].is_string() && card["data"]["name"] == name;
    infer::image::is_png(file)
        && png::has_plain_cards(file)
        && png::read_definition(file, &mut Report::default()).is_ok_and(|held| held == definition)
        && serde_json::from_slice(definition).is_ok_and(is_complete)
}

/// Returns the picture for a persona, which SillyTavern lists by its picture.
pub fn blank_avatar() -> Result<Vec<u8>> {
    card::blank_png().map_err(|error| ImportError::Invalid(phrase!("export-failed", cause = Phrase::of_cause(&error))))
}

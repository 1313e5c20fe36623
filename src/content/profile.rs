//! A profile: the library items and settings behind one model name, with every default filled in.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    CharacterNote, ContinueMode, DepthInjections, GroupSettings, Layout, LoreSettings, Member, MemorySettings, Note,
    Object, Persona, Render, Settings, Status,
};

/// The library items and settings behind one model name. Its default is the built-in value of every field.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Profile {
    pub card: Option<String>,
    pub books: Vec<String>,
    pub preset: Option<String>,
    pub regex: Vec<String>,
    pub scripts: Vec<String>,
    pub persona: Persona,
    /// The library item that `persona` was read from, if it came from one.
    pub persona_id: Option<String>,
    pub layout: Layout,
    pub tools: bool,
    pub depth_injections: DepthInjections,
    pub continue_mode: ContinueMode,
    pub world_info: LoreSettings,
    pub memory: MemorySettings,
    /// `UPSTREAM/MODEL` for the chronicle and for repairs. Unset, they go where the turn went.
    pub chores: Option<String>,
    pub status: Status,
    pub render: Render,
    pub marks: bool,
    pub repair_updates: bool,
    pub modules: BTreeMap<String, bool>,
    pub members: Vec<Member>,
    pub group: GroupSettings,
    pub note: Option<Note>,
    pub character_note: Option<CharacterNote>,
    pub global_variables: Object,
    pub card_book: bool,
    pub card_rules: bool,
    pub card_scripts: bool,
    pub upstream: Option<String>,
    pub model: Option<String>,
    /// Whether it is the admin's and a player plays it, so that its ids are the admin's too.
    #[serde(skip)]
    pub is_shared: bool,
}

impl Default for Profile {
    fn default() -> Self {
        let built_in = Settings::default();
        Self {
            card: None,
            books: Vec::new(),
            preset: None,
            regex: Vec::new(),
            scripts: Vec::new(),
            persona: built_in.persona,
            persona_id: None,
            layout: built_in.layout,
            tools: built_in.tools,
            depth_injections: built_in.depth_injections,
            continue_mode: built_in.continue_mode,
            world_info: built_in.world_info,
            memory: built_in.memory,
            chores: built_in.chores,
            status: built_in.status,
            render: built_in.render,
            marks: built_in.marks,
            repair_updates: built_in.repair_updates,
            modules: built_in.modules,
            members: built_in.members,
            group: built_in.group,
            note: built_in.note,
            character_note: built_in.character_note,
            global_variables: built_in.global_variables,
            card_book: built_in.card_book,
            card_rules: built_in.card_rules,
            card_scripts: built_in.card_scripts,
            is_shared: false,
            upstream: None,
            model: None,
        }
    }
}

impl Profile {
    /// The part that a Session pins beside its files.
    pub fn settings(&self) -> Settings {
        Settings {
            persona: self.persona.clone(),
            layout: self.layout,
            tools: self.tools,
            depth_injections: self.depth_injections,
            continue_mode: self.continue_mode,
            world_info: self.world_info,
            memory: self.memory.clone(),
            chores: self.chores.clone(),
            status: self.status,
            render: self.render,
            marks: self.marks,
            repair_updates: self.repair_updates,
            modules: self.modules.clone(),
            members: self.members.clone(),
            group: self.group,
            note: self.note.clone(),
            character_note: self.character_note.clone(),
            global_variables: self.global_variables.clone(),
            card_book: self.card_book,
            card_rules: self.card_rules,
            card_scripts: self.card_scripts,
        }
    }

    /// Whether several cards play here.
    pub fn is_group(&self) -> bool {
        !self.members.is_empty()
    }
}

//! The files in `groups/`.

use serde_json::{Value, json};

use crate::content::{GroupMode, GroupSettings, SpeakingOrder};
use crate::import::fields::Fields;
use crate::import::json::Text;
use crate::import::{ImportError, Report, Result, chat, json};
use crate::words::phrase;

/// One of SillyTavern's groups.
pub struct TavernGroup {
    pub id: String,
    pub name: String,
    /// The file names of the members' cards.
    pub members: Vec<String>,
    pub muted: Vec<String>,
    pub settings: GroupSettings,
    /// The stems of its chats in `group chats/`.
    pub chats: Vec<String>,
    document: Value,
}

impl TavernGroup {
    /// Reads a group's file.
    pub fn read(bytes: &[u8], stem: &str) -> Result<Self> {
        let document = json::parse(bytes)?;
        if !document["members"].is_array() {
            return Err(ImportError::Invalid(phrase!("backup-not-a-group")));
        }
        let group = Fields::of(&document);
        let mut ignored = Report::default();
        let order = match group.count(&["activation_strategy"], &mut ignored) {
            Some(1) => SpeakingOrder::List,
            Some(2) => SpeakingOrder::Manual,
            Some(3) => SpeakingOrder::Pooled,
            _ => SpeakingOrder::Natural,
        };
        let mode = match group.count(&["generation_mode"], &mut ignored) {
            Some(1 | 2) => GroupMode::Join,
            _ => GroupMode::Swap,
        };
        Ok(Self {
            id: group.label(&["id"]).unwrap_or_else(|| stem.into()),
            name: group.label(&["name"]).unwrap_or_else(|| stem.into()),
            members: group.list(&["members"]),
            muted: group.list(&["disabled_members"]),
            settings: GroupSettings { order, mode, max_speakers: None },
            chats: group.list(&["chats"]).into_iter().chain(group.label(&["chat_id"])).collect(),
            document,
        })
    }

    /// Returns one of the group's chats with a header. An older chat has none, and gets it from the group's file.
    pub fn with_header(&self, chat: Vec<u8>, stem: &str) -> Vec<u8> {
        let is_open = Fields::of(&self.document).label(&["chat_id"]).as_deref() == Some(stem);
        let metadata = if is_open { &self.document["chat_metadata"] } else { &self.document["past_metadata"][stem] };
        let text = Text::decode(&chat);
        if !metadata.is_object() || chat::has_header(&text) {
            return chat;
        }
        format!("{}\n{}", json!({ "chat_metadata": metadata }), text.as_str()).into()
    }
}

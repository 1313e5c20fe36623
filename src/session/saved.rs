//! What an export of ours adds to a chat and its lines. Files outlive releases, so these names never change.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::chat::{
    CastChoices, Change, Chapter, ClientText, ContentHash, GameState, Node, NodeOrigin, PieceId, Scope, SpanKey, State,
    apply_changes,
};
use crate::content::{CastEdits, Object, Swipe, Tracker, Transcript, TranscriptMessage};

/// All that belongs to a story as a whole and has no place in SillyTavern's format. It is in the chat's header.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedStory {
    /// An import names the chat after it, and a resumed chat gives its name to its Session.
    #[serde(rename = "title", skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// What scripts had changed in the books, rules and scripts by the last line.
    #[serde(rename = "edits", skip_serializing_if = "CastEdits::is_empty")]
    pub edits: CastEdits,
    #[serde(rename = "pins", skip_serializing_if = "Vec::is_empty")]
    pub pins: Vec<Arc<str>>,
    #[serde(rename = "choices")]
    pub choices: CastChoices,
    /// What kept its state, whether the profile or the player chose that.
    #[serde(rename = "tracker", skip_serializing_if = "Option::is_none")]
    pub tracker: Option<Tracker>,
    #[serde(rename = "locks", skip_serializing_if = "Vec::is_empty")]
    pub locks: Vec<String>,
    /// The player's own texts for chapters.
    #[serde(rename = "chapters", skip_serializing_if = "BTreeMap::is_empty")]
    pub chapters: BTreeMap<SpanKey, Arc<str>>,
}

/// How a version of a line saves its message scope.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum MessageScope {
    /// In SillyTavern's place for it.
    #[default]
    #[serde(rename = "whole")]
    Whole,
    /// Among the line's changes, which only we can read.
    #[serde(rename = "changes")]
    Changes,
}

/// All that a line did and SillyTavern's own members do not say.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedEffects {
    /// Which of the card's greetings it is, counted from 0.
    #[serde(rename = "greeting", skip_serializing_if = "Option::is_none")]
    pub greeting: Option<usize>,
    #[serde(rename = "message_scope", skip_serializing_if = "MessageScope::is_whole")]
    pub message_scope: MessageScope,
    /// Whether the player hid it here, so that `/rp unhide` shows it again.
    #[serde(rename = "hidden", skip_serializing_if = "std::ops::Not::not")]
    pub is_hidden: bool,
    /// The names of the saves that were made after it.
    #[serde(rename = "saves", skip_serializing_if = "Vec::is_empty")]
    pub saves: Vec<String>,
    /// From the [`portable`] state after the line before.
    #[serde(rename = "changes", skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<Change>,
    /// What was written into the history just before the line.
    #[serde(rename = "lore", skip_serializing_if = "Vec::is_empty")]
    pub lore: Vec<(PieceId, Arc<str>)>,
    /// On the last line: those that have been written and wait for a cut.
    #[serde(rename = "chapters", skip_serializing_if = "Vec::is_empty")]
    pub chapters: Vec<Chapter>,
}

impl SavedStory {
    /// Returns what a chat's header has saved, which is nothing if another program wrote it.
    pub fn read(transcript: &Transcript) -> serde_json::Result<Self> {
        match &transcript.own {
            Some(own) => Self::deserialize(own),
            None => Ok(Self { pins: pins_among_changes(transcript)?, ..Self::default() }),
        }
    }
}

/// Returns the pins of a chat that 0.2.0 exported, which saved them as changes to the state.
fn pins_among_changes(transcript: &Transcript) -> serde_json::Result<Vec<Arc<str>>> {
    let mut state = json!({ "memory": { "pins": [] } });
    for effects in transcript.messages.iter().map(SavedEffects::of_line) {
        apply_changes(
            &mut state,
            effects.changes.iter().filter(|change| change.path().iter().any(|key| key == "pins")),
        );
    }
    Deserialize::deserialize(&state["memory"]["pins"])
}

impl MessageScope {
    /// Returns whether the line has the whole scope.
    pub fn is_whole(&self) -> bool {
        *self == Self::Whole
    }
}

impl SavedEffects {
    /// Returns the effects of a node that led from one state to another.
    pub fn of(node: &Node, before: &State, after: &State, message_scope: MessageScope) -> Self {
        Self {
            greeting: if let NodeOrigin::Greeting(index) = node.origin { Some(index) } else { None },
            message_scope,
            is_hidden: false,
            saves: Vec::new(),
            changes: portable(after, message_scope).changes_since(&portable(before, message_scope)),
            lore: node.lore.iter().map(|lore| (lore.piece.clone(), lore.text.to_arc())).collect(),
            chapters: Vec::new(),
        }
    }

    /// Returns a line's saved effects, or `None` if another program wrote it. Fails if they are damaged.
    pub fn read(swipe: &Swipe) -> serde_json::Result<Option<Self>> {
        swipe.own.as_ref().map(|own| serde_json::from_str(own.get())).transpose()
    }

    /// Returns the saved effects of a line's chosen version, or none. Resuming a chat refuses those that are damaged.
    pub fn of_line(line: &TranscriptMessage) -> Self {
        Self::read(&line.chosen).ok().flatten().unwrap_or_default()
    }

    /// Returns the portable state after the line. It has a message scope only if the line's changes cover that.
    pub fn state_after(&self, before: &State) -> serde_json::Result<State> {
        let after = portable(before, self.message_scope).replay(&self.changes)?;
        Ok(portable(&after, self.message_scope))
    }
}

/// Returns a state without what means something only in its own Session, or a message scope that is saved whole.
///
/// Nor has it the client's text: many of a roleplay site's authors keep their characters' definitions private.
fn portable(state: &State, message_scope: MessageScope) -> State {
    let mut state = State { cast: ContentHash::default(), ..state.clone() };
    if message_scope.is_whole() {
        state.variables.replace(Scope::Message, Object::new());
    }
    let GameState { seed, timers, injections, tracker, .. } = GameState::clone(&state.game);
    state.game = GameState { seed, timers, injections, tracker, ..GameState::default() }.into();
    Arc::make_mut(&mut state.layout).client_text = ClientText::default();
    state
}

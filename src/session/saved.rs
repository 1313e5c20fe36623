//! What an export of ours adds to each version of a line. Files outlive releases, so these names never change.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::chat::{Change, Chapter, ContentHash, Node, NodeOrigin, PieceId, Scope, State};
use crate::content::{Object, Swipe};

/// All that a line did besides writing its message scope, which SillyTavern's format has a place for.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedEffects {
    /// Which of the card's greetings it is, counted from 0.
    #[serde(rename = "greeting", skip_serializing_if = "Option::is_none")]
    pub greeting: Option<usize>,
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

impl SavedEffects {
    /// Returns the effects of a node that led from one portable state to another.
    pub fn of(node: &Node, before: &State, after: &State) -> Self {
        Self {
            greeting: if let NodeOrigin::Greeting(index) = node.origin { Some(index) } else { None },
            changes: after.changes_since(before),
            lore: node.lore.iter().map(|lore| (lore.piece.clone(), lore.text.to_arc())).collect(),
            chapters: Vec::new(),
        }
    }

    /// Returns a line's saved effects, or `None` if another program wrote it.
    pub fn read(swipe: &Swipe) -> Option<Self> {
        Self::deserialize(swipe.own.as_ref()?).ok()
    }
}

/// Returns a state without its message scope, and without what means something only in its own Session.
pub fn portable(state: &State) -> State {
    let mut state = State { cast: ContentHash::default(), ..state.clone() };
    state.variables.replace(Scope::Message, Object::new());
    if !state.game.rewrites.is_empty() || !state.game.halted.is_empty() {
        let game = Arc::make_mut(&mut state.game);
        game.rewrites.clear();
        game.halted.clear();
    }
    state
}

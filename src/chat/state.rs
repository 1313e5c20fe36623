//! Everything that one point of a conversation hands to the next.
//!
//! Stored changes have paths into the JSON form of these types. So each field spells out its stored name, which never
//! changes, and a new field has a default.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::change::compact_diff;
use super::{
    Change, Chapter, ClientText, ContentHash, CorrectedSpan, NodeId, PieceId, Scope, Setting, SpanKey, TrackerState,
    Variables, apply_changes, diff,
};
use crate::content::Object;

/// The cast and the variables at one node, and what else belongs to its branch.
#[derive(Debug, Default, Clone)]
pub struct State {
    pub cast: ContentHash,
    pub variables: Variables,
    pub game: Arc<GameState>,
    pub layout: Arc<LayoutState>,
}

/// A branch's game, besides its variables. A swipe has its own.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct GameState {
    /// For choices that hold for the whole Session.
    #[serde(rename = "seed")]
    pub seed: u32,
    /// Pieces that ran away. They are not tried again.
    #[serde(rename = "halted")]
    pub halted: BTreeSet<PieceId>,
    #[serde(rename = "timers")]
    pub timers: Timers,
    /// Messages that a script rewrote or, with None, deleted.
    #[serde(rename = "rewrites")]
    pub rewrites: BTreeMap<NodeId, Option<Arc<str>>>,
    /// What listeners have injected or, with `false`, withdrawn, in the sandbox's own form.
    #[serde(rename = "injections")]
    pub injections: BTreeMap<String, Value>,
    /// The revision of the story's settings that this state has caught up with.
    #[serde(rename = "settings_revision")]
    pub settings_revision: usize,
    /// The player's first line and its reply, for as long as the client seems to have deleted them.
    #[serde(rename = "deleted_opening")]
    pub deleted_opening: Vec<NodeId>,
    /// Hashes of the updates that were typed into edits, so that the player is told of each once.
    #[serde(rename = "typed_updates")]
    pub typed_updates: Vec<u64>,
    #[serde(rename = "untold")]
    pub untold: Untold,
    #[serde(rename = "tracker")]
    pub tracker: TrackerState,
    /// How many rolls with no action the player has made.
    #[serde(rename = "rolls")]
    pub rolls: u32,
}

/// What the player is yet to be told. It waits here, because the reply that would tell them may fail.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Untold {
    /// Variables whose values by hand went with a reply that had changed them too.
    #[serde(rename = "overruled")]
    pub overruled: BTreeSet<String>,
    /// Variables whose values by hand were set on a far branch.
    #[serde(rename = "left_behind")]
    pub left_behind: BTreeSet<String>,
    /// Settings that were made on a far branch.
    #[serde(rename = "inherited")]
    pub inherited: Vec<Setting>,
    /// Whether an edit had an update in it.
    #[serde(rename = "has_typed_update")]
    pub has_typed_update: bool,
}

/// The layout's bookkeeping along a branch: what moves, what was cut and where lore sits. Nobody sees it.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LayoutState {
    /// Pieces that have depended on the turn. They never return to the prefix.
    #[serde(rename = "moving")]
    pub moving: BTreeSet<PieceId>,
    #[serde(rename = "client_text")]
    pub client_text: ClientText,
    /// The context size that the next three were chosen for.
    #[serde(rename = "fitted_to")]
    pub fitted_to: usize,
    #[serde(rename = "dropped_examples")]
    pub dropped_examples: bool,
    #[serde(rename = "dropped_messages")]
    pub dropped_messages: usize,
    /// The larger context that the story plays in, since its cast left too little room in `fitted_to`.
    #[serde(rename = "grown_to")]
    pub grown_to: usize,
    /// Under `auto`, the keyed lore that was in the last prompt.
    #[serde(rename = "awake_lore")]
    pub awake_lore: BTreeMap<PieceId, AwakeLore>,
    /// Under `auto`, how long the history was when rules that are limited by depth last caught up with it.
    #[serde(rename = "depths_at")]
    pub depths_at: usize,
    /// The summary that an imported chat brought. It serves until the chronicle covers what has been cut.
    #[serde(rename = "summary")]
    pub summary: Option<Arc<str>>,
    /// The chapters that the last cut found written, in story order.
    #[serde(rename = "chronicle")]
    pub chronicle: Vec<Chapter>,
    /// Whether a chapter has left the chronicle, so that those which replace it come in with no wait for a cut.
    #[serde(rename = "lacks_chapters")]
    pub lacks_chapters: bool,
    /// The chapters of this branch that have been corrected, even if they have been merged or written again since.
    #[serde(rename = "corrected")]
    pub corrected: Vec<CorrectedSpan>,
    /// Of the two messages between which the cut lies.
    #[serde(rename = "cut_key")]
    pub cut_key: Option<SpanKey>,
}

/// The JSON form of a [`State`], in which its two parts share one object.
#[derive(Default, Deserialize)]
#[serde(default)]
struct StoredState {
    cast: ContentHash,
    variables: Variables,
    memory: Object,
}

/// The timer of each lore entry that has one running.
pub type Timers = BTreeMap<PieceId, Timer>;

/// The message counts at which a lore entry's timed effects end.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timer {
    #[serde(rename = "sticky_until")]
    pub sticky_until: usize,
    #[serde(rename = "cooldown_until")]
    pub cooldown_until: usize,
}

/// Since when a lore entry has been awake, and where it stands. Both are indexes of messages.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct AwakeLore {
    #[serde(rename = "since")]
    pub since: usize,
    /// The message that it comes before. None while it rides in the tail.
    #[serde(rename = "anchor")]
    pub anchor: Option<usize>,
}

impl LayoutState {
    /// Takes on all that a cut decides, from a state in which it has been made.
    pub fn take_cut_from(&mut self, other: &Self) {
        self.fitted_to = other.fitted_to;
        self.dropped_examples = other.dropped_examples;
        self.dropped_messages = other.dropped_messages;
        self.grown_to = other.grown_to;
        self.depths_at = other.depths_at;
        self.summary.clone_from(&other.summary);
        self.chronicle.clone_from(&other.chronicle);
        self.lacks_chapters = other.lacks_chapters;
        self.corrected.clone_from(&other.corrected);
        self.cut_key = other.cut_key;
    }
}

impl State {
    /// Returns the changes that lead from `earlier` to this state.
    pub fn changes_since(&self, earlier: &Self) -> Vec<Change> {
        let mut changes = Vec::new();
        if self.cast != earlier.cast {
            changes.push(Change::Set(vec!["cast".into()], json!(self.cast)));
        }
        for scope in Scope::ALL.into_iter().filter(|scope| !self.variables.shares(*scope, &earlier.variables)) {
            let path = vec!["variables".into(), scope.as_str().into()];
            changes.extend(compact_diff(path, &earlier.variables[scope], &self.variables[scope]));
        }
        changes.extend(changes_of_part(&earlier.game, &self.game));
        changes.extend(changes_of_part(&earlier.layout, &self.layout));
        changes
    }

    /// Returns this state as it plays with the cast that begins with `fresh`.
    ///
    /// Variables that the new files bring are added, and none that the story has is touched.
    pub fn under_cast(mut self, fresh: &Self) -> Self {
        if self.cast != fresh.cast {
            self.cast = fresh.cast.clone();
            Arc::make_mut(&mut self.game).halted.clear();
            let layout = Arc::make_mut(&mut self.layout);
            layout.moving.clear();
            layout.awake_lore.clear();
            layout.fitted_to = 0;
        }
        for scope in Scope::ALL {
            for (name, value) in &fresh.variables[scope] {
                if !self.variables[scope].contains_key(name) {
                    self.variables.edit(scope).insert(name.clone(), value.clone());
                }
            }
        }
        self
    }

    /// Returns this state after the changes. Fails if they leave something that is not a state.
    pub fn with_changes<'a>(&self, changes: impl IntoIterator<Item = &'a Change>) -> Result<Self, serde_json::Error> {
        let mut changes = changes.into_iter().peekable();
        if changes.peek().is_none() {
            return Ok(self.clone());
        }
        let mut memory = Object::new();
        for mut part in [json!(self.game), json!(self.layout)] {
            memory.extend(part.as_object_mut().map(std::mem::take).unwrap_or_default());
        }
        let mut value = json!({ "cast": self.cast, "variables": self.variables });
        value["memory"] = memory.into();
        apply_changes(&mut value, changes);
        let StoredState { cast, variables, memory } = serde_json::from_value(value)?;
        Ok(Self {
            cast,
            variables,
            game: Deserialize::deserialize(&memory)?,
            layout: Deserialize::deserialize(&memory)?,
        })
    }
}

fn changes_of_part<T: PartialEq + Serialize>(earlier: &Arc<T>, later: &Arc<T>) -> Vec<Change> {
    if Arc::ptr_eq(earlier, later) || earlier == later {
        return Vec::new();
    }
    diff(&json!({ "memory": earlier }), &json!({ "memory": later }))
}

#[test]
fn each_part_is_stored_under_its_released_name() {
    let stored = json!({ "rewrites": { "7": "Edited." }, "dropped_messages": 3 });
    let state = State::default().with_changes(&[Change::Set(vec!["memory".into()], stored)]).unwrap();
    assert_eq!(state.game.rewrites[&NodeId(7)].as_deref(), Some("Edited."));
    let changes = state.changes_since(&State::default());
    let paths: Vec<_> = changes.iter().map(|change| change.path()[..2].join("/")).collect();
    assert_eq!(paths, ["memory/rewrites", "memory/dropped_messages"]);
}

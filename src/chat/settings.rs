//! What the player has set for a story. It belongs to the Session, so it holds on every branch.
//!
//! Revisions are stored as changes to the JSON form of these types. So each field spells out its stored name, which
//! never changes, and a new field has a default.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Change, ContentHash, NodeId, Scope, SpanKey, StateRef, apply_changes, diff};
use crate::content::{Note, Persona, Tracker};

/// A story's settings, and the revisions that led to them.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StorySettings {
    /// The author's note. None leaves it to the profile.
    #[serde(rename = "note")]
    pub note: Option<Note>,
    /// The player's own facts, which are in every prompt.
    #[serde(rename = "pins")]
    pub pins: Vec<Arc<str>>,
    #[serde(rename = "choices")]
    pub choices: CastChoices,
    #[serde(rename = "casts")]
    pub casts: StoryCasts,
    /// Messages that the player rewrote on the stage or, with None, deleted there.
    #[serde(rename = "edits")]
    pub edits: BTreeMap<NodeId, Option<Arc<str>>>,
    /// Messages that the player still sees, and the model does not.
    #[serde(rename = "hidden")]
    pub hidden: BTreeSet<NodeId>,
    /// The player's own text for the chapter that covers these messages.
    #[serde(rename = "chapters")]
    pub chapters: BTreeMap<SpanKey, Arc<str>>,
    /// The names that the player has given up, each under the last node that was made while they had it.
    #[serde(rename = "former_names")]
    pub former_names: BTreeMap<NodeId, Arc<str>>,
    /// The paths of the values that no reply changes.
    #[serde(rename = "locks")]
    pub locks: Vec<String>,
    /// Oldest first.
    #[serde(rename = "saves")]
    pub saves: Vec<Save>,
    /// Oldest first. Revision N is the Nth of them.
    #[serde(skip)]
    pub revisions: Vec<Revision>,
    /// Roughly, what all of this takes in memory.
    #[serde(skip)]
    pub bytes: usize,
}

/// What the player has chosen in place of the profile's own. All else follows the profile of the turn.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CastChoices {
    #[serde(rename = "persona")]
    pub persona: Option<Persona>,
    /// A library id.
    #[serde(rename = "preset")]
    pub preset: Option<String>,
    /// Switches for the preset's modules, by identifier.
    #[serde(rename = "modules")]
    pub modules: BTreeMap<String, bool>,
    /// Whether a member of the group is muted, by its card's library id.
    #[serde(rename = "muted")]
    pub muted: BTreeMap<String, bool>,
    #[serde(rename = "tracker")]
    pub tracker: Option<Tracker>,
    /// In place of the profile's `choices`.
    #[serde(rename = "suggested_lines")]
    pub suggested_lines: Option<u8>,
}

/// A point of the story that the player has named.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Save {
    #[serde(rename = "name")]
    pub name: String,
    #[serde(rename = "node")]
    pub node: NodeId,
    /// How many amendments that node had.
    #[serde(rename = "amendments")]
    pub amendments: usize,
    /// The revision of the settings that it was made at.
    #[serde(rename = "revision")]
    pub revision: usize,
}

impl Save {
    /// Returns where its state is kept.
    pub fn state(&self) -> StateRef {
        StateRef { node: self.node, amendments: self.amendments }
    }

    /// Returns whether it has this name, in any case.
    pub fn is_named(&self, name: &str) -> bool {
        self.name.to_lowercase() == name.to_lowercase()
    }
}

/// The casts that a story is played with.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StoryCasts {
    /// Each profile as it was when it was first played, or last reloaded.
    #[serde(rename = "pinned")]
    pub pinned: BTreeMap<String, ContentHash>,
    /// The profile of the last request.
    #[serde(rename = "profile")]
    pub profile: String,
    /// That profile's cast with the player's choices. A branch adds its scripts' edits.
    #[serde(rename = "current")]
    pub current: ContentHash,
}

/// One thing that the player did, and where.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Revision {
    /// The tip of the branch on which it was made.
    #[serde(rename = "node")]
    pub node: NodeId,
    #[serde(rename = "setting")]
    pub setting: Setting,
    /// Whether a command in a chat client made it, so that going back past that command reverts it.
    #[serde(rename = "in_chat", default, skip_serializing_if = "std::ops::Not::not")]
    pub is_in_chat: bool,
}

/// What a revision is about. Those that change a branch's state hold all that a branch needs to follow them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Setting {
    Note,
    Pins,
    Persona,
    Preset,
    Modules,
    Mutes,
    Tracker,
    Choices,
    Locks,
    Saves,
    /// The story began, or went on under another profile.
    Profile,
    Reload,
    /// These were edited, deleted, hidden or shown again.
    Messages(Vec<NodeId>),
    Chapters,
    /// Every chapter is to be written again.
    ChaptersCleared,
    /// The summary that came with the chat got this text, or was removed.
    Summary(Option<Arc<str>>),
    /// Variables were set by hand.
    Values(Arc<[(Scope, Change)]>),
    /// They came from another story, an imported chat or data of an earlier format.
    Imported,
}

impl Setting {
    /// Returns whether a story goes on with another cast after such a revision.
    pub fn changes_cast(&self) -> bool {
        use Setting::{Choices, Imported, Modules, Mutes, Persona, Preset, Profile, Reload, Tracker};
        matches!(self, Persona | Preset | Modules | Mutes | Tracker | Choices | Profile | Reload | Imported)
    }
}

impl Revision {
    /// Returns one that was made at `node`, outside of any chat.
    pub fn new(node: NodeId, setting: Setting) -> Self {
        Self { node, setting, is_in_chat: false }
    }

    /// Returns roughly what it adds in memory, with the changes that it made.
    fn bytes_with(&self, changes: &[Change]) -> usize {
        let values: &[_] = if let Setting::Values(values) = &self.setting { values } else { &[] };
        let all = changes.iter().chain(values.iter().map(|(_, change)| change));
        size_of::<Self>() + all.map(Change::bytes_in_memory).sum::<usize>()
    }
}

impl StorySettings {
    /// Rebuilds the settings from each revision and the changes that it made. Fails if those leave no settings.
    pub fn from_revisions(stored: Vec<(Revision, Vec<Change>)>) -> Result<Self, serde_json::Error> {
        let mut value = json!(Self::default());
        apply_changes(&mut value, stored.iter().flat_map(|(_, changes)| changes));
        let bytes = stored.iter().map(|(revision, changes)| revision.bytes_with(changes)).sum();
        let revisions = stored.into_iter().map(|(revision, _)| revision).collect();
        Ok(Self { revisions, bytes, ..serde_json::from_value(value)? })
    }

    /// Returns the number of the newest revision.
    pub fn revision(&self) -> usize {
        self.revisions.len()
    }

    /// Returns whether the player has set a note, a pin or a lock, or made a choice.
    pub fn has_any(&self) -> bool {
        let has_listed = !self.pins.is_empty() || !self.locks.is_empty();
        self.note.is_some() || has_listed || self.choices != CastChoices::default()
    }

    /// Returns the save of this name, in any case.
    pub fn save_named(&self, name: &str) -> Option<&Save> {
        self.saves.iter().find(|save| save.is_named(name))
    }

    /// Returns the name that the player had when a node was made, if they have changed it since.
    pub fn former_name_at(&self, node: NodeId) -> Option<&Arc<str>> {
        self.former_names.range(node..).next().map(|(_, name)| name)
    }

    /// Returns the revisions after this one.
    pub fn revisions_since(&self, revision: usize) -> &[Revision] {
        self.revisions.get(revision..).unwrap_or_default()
    }

    /// Returns whether the story has had another cast since this revision.
    pub fn is_recast_since(&self, revision: usize) -> bool {
        self.revisions_since(revision).iter().any(|later| later.setting.changes_cast())
    }

    /// Makes a revision, and returns the changes to store with it.
    pub fn revise(&mut self, revision: Revision, change: impl FnOnce(&mut Self)) -> Vec<Change> {
        let before = json!(self);
        change(self);
        let changes = diff(&before, &json!(self));
        self.bytes += revision.bytes_with(&changes);
        self.revisions.push(revision);
        changes
    }
}

#[test]
fn settings_are_rebuilt_from_their_revisions() {
    let mut settings = StorySettings::default();
    let revision = Revision::new(NodeId(3), Setting::Messages(vec![NodeId(1), NodeId(2)]));
    let first = settings.revise(revision.clone(), |settings| {
        settings.edits.extend([(NodeId(2), None), (NodeId(10), Some("Edited.".into()))]);
        settings.chapters.insert(SpanKey(u64::MAX), "Corrected.".into());
    });
    let second = settings.revise(revision.clone(), |settings| {
        settings.edits.insert(NodeId(1), None);
    });
    let rebuilt = StorySettings::from_revisions(vec![(revision.clone(), first), (revision, second)]);
    assert_eq!(rebuilt.unwrap(), settings);
}

//! What the player has set for a story. It belongs to the Session, so it holds on every branch.
//!
//! Revisions are stored as changes to the JSON form of these types. So each field spells out its stored name, which
//! never changes, and a new field has a default.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Change, ContentHash, NodeId, Scope, SpanKey, apply_changes, diff};
use crate::content::{Note, Persona};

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
    /// Variables were set by hand, outside the chat.
    Values(Arc<[(Scope, Change)]>),
    /// They came from another story, an imported chat or data of an earlier format.
    Imported,
}

impl Revision {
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

    /// Returns whether the player has set a note or a pin, or made a choice.
    pub fn has_any(&self) -> bool {
        self.note.is_some() || !self.pins.is_empty() || self.choices != CastChoices::default()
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
        use Setting::{Imported, Modules, Mutes, Persona, Preset, Profile, Reload};
        let changes_cast = |later: &Revision| {
            matches!(later.setting, Persona | Preset | Modules | Mutes | Profile | Reload | Imported)
        };
        self.revisions_since(revision).iter().any(changes_cast)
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
    let revision = Revision { node: NodeId(3), setting: Setting::Messages(vec![NodeId(1), NodeId(2)]) };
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

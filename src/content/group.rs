//! Several cards in one chat.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{DepthPrompt, Entry, Slot};

/// One card of a group.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = GroupMember)]
pub struct Member {
    /// A library id.
    #[serde(rename = "card")]
    pub card: String,
    #[serde(rename = "muted", default)]
    pub muted: bool,
    /// The chance, from 0 to 1, that it speaks unasked. Unset, the card says.
    #[serde(rename = "talkativeness", default)]
    pub talkativeness: Option<f64>,
}

/// Who speaks in a group, and what each speaker is told.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct GroupSettings {
    #[serde(rename = "order")]
    pub order: SpeakingOrder,
    #[serde(rename = "mode")]
    pub mode: GroupMode,
    #[serde(rename = "max_speakers")]
    pub max_speakers: Option<usize>,
}

/// How the speakers of a round are chosen.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum SpeakingOrder {
    #[default]
    Natural,
    List,
    Pooled,
    Manual,
}

/// Whether a speaker's prompt has every member's card, or only its own.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum GroupMode {
    #[default]
    Join,
    Swap,
}

/// A group as one cast holds it. It has no members if the cast is no group's.
#[derive(Debug, Default, Clone)]
pub struct Roster {
    /// The members, in list order.
    pub members: Vec<RosterMember>,
    /// Whose reply this cast writes. `None` between replies.
    pub speaker: Option<usize>,
    /// Whether what depends on this speaker leaves the prefix, so that the others can share that.
    pub shares_prefix: bool,
    /// The preset's slots that some member's card overrides.
    pub overridden: Vec<Slot>,
    /// The depth prompts of every card in the prompt, in list order.
    pub depth_prompts: Vec<DepthPrompt>,
}

/// What a cast knows of a member, whoever speaks.
#[derive(Debug, Default, Clone)]
pub struct RosterMember {
    /// What `{{char}}` means for it, and what its parts open with.
    pub name: String,
    /// Its card's name, which differs if it has a nickname.
    pub card_name: String,
    pub is_muted: bool,
    pub talkativeness: f64,
    /// Its card's greetings, then those that are only for groups.
    pub greetings: Vec<String>,
    /// Which of the cast's books is its own.
    pub book: Option<usize>,
}

impl Roster {
    /// The most members that a group can have. Each speaker has a compiled cast of its own.
    pub const MAX_MEMBERS: usize = 16;

    /// Returns the index of the member that goes by this name.
    pub fn position(&self, name: &str) -> Option<usize> {
        let by_name = self.members.iter().position(|member| member.name == name);
        by_name.or_else(|| self.members.iter().position(|member| member.card_name == name))
    }

    /// Returns the names of the members that `is_listed` picks, as the group macros print them.
    pub fn names(&self, is_listed: impl Fn(&RosterMember) -> bool) -> String {
        let listed = self.members.iter().filter(|member| is_listed(member));
        listed.map(|member| member.name.as_str()).collect::<Vec<_>>().join(", ")
    }

    /// Returns the index of the member whose own book this is.
    pub fn owner_of(&self, book: usize) -> Option<usize> {
        self.members.iter().position(|member| member.book == Some(book))
    }

    /// Returns whether a book is kept from this speaker, because it is another member's own.
    pub fn withholds(&self, book: usize) -> bool {
        self.owner_of(book).is_some_and(|owner| Some(owner) != self.speaker)
    }

    /// Returns whether only some speakers get an entry of a book.
    pub fn is_for_some(&self, book: usize, entry: &Entry) -> bool {
        let filter = &entry.conditions;
        self.owner_of(book).is_some() || !filter.character_names.is_empty() || !filter.character_tags.is_empty()
    }

    /// Returns whether a slot must leave a shared prefix, because not every speaker has the same text there.
    pub fn varies_by_speaker(&self, slot: Slot) -> bool {
        self.shares_prefix && self.overridden.contains(&slot)
    }
}

//! What is recorded about a call to a model: enough to build its prompt again, and what it cost.

use std::sync::Arc;

use super::{CacheStatus, Cost, Moment, NodeId, PieceId, Recollection, StateRef, TrackerRecord, Usage};
use crate::config::Shape;
use crate::words::Phrase;

/// One call to a model.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct TurnRecord {
    pub moment: Moment,
    pub target: Target,
    pub generation: Generation,
    /// The state that the prompt was built from.
    pub from: StateRef,
    /// The revision of the story's settings that it was built with.
    pub settings_revision: usize,
    /// The reply that this turn continued.
    pub continued: Option<NodeId>,
    /// How many messages the client had cut off and the proxy was told not to restore.
    pub cut: usize,
    /// How many messages the client had cut off and the proxy restored. They come without their pictures.
    pub restored: usize,
    pub instruction: Option<Instruction>,
    pub recollection: Recollection,
    /// What the prompt was fitted with.
    pub correction: Correction,
    pub cache: CacheStatus,
    /// The prompt's size by the uncorrected estimate. 0 if it holds something whose size is only a guess.
    pub estimated_tokens: usize,
    /// Lets a replay tell whether it is exact.
    pub prompt_hash: u32,
    pub usage: Usage,
    /// None if the upstream has no `prices`.
    pub cost: Option<Cost>,
    /// What was dropped from the request, or renamed, because the provider is known to refuse it.
    pub adjustments: Vec<Phrase>,
    pub reuse: Reuse,
    pub tracker: Option<Box<TrackerRecord>>,
}

/// Text for one reply only. It ends the tail, and is in no later prompt.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Instruction {
    /// What the player said out of character.
    OutOfCharacter(Arc<str>),
    /// The player sent no line, and the story is to go on.
    GoOn,
    /// A draft of the player's next line is wanted. Holds the player's hint, which may be empty.
    Impersonate(Arc<str>),
    /// Documents that the client attached to the player's line.
    Attached(Arc<str>),
}

/// How many tokens a model really counts for each thousand that we estimate.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Correction(pub u16);

impl Default for Correction {
    fn default() -> Self {
        Self(1_000)
    }
}

impl Correction {
    /// In a smaller prompt, what a provider adds of its own outweighs the estimate's error.
    const LEAST_SAMPLE_TOKENS: usize = 256;

    /// Returns what the model will count for a text of this estimated size.
    pub fn counted(self, estimated: usize) -> usize {
        estimated.saturating_mul(self.0.into()).div_ceil(1_000)
    }

    /// Returns the estimated size of a text that the model will count as this many tokens.
    pub fn estimated(self, counted: usize) -> usize {
        counted.saturating_mul(1_000) / usize::from(self.0.max(1))
    }
}

impl TurnRecord {
    /// Returns the correction that the provider's count of this prompt calls for.
    ///
    /// Returns `None` if the count is under half or over twice the estimate: some servers truncate in silence, or
    /// report a constant.
    pub fn measured_correction(&self) -> Option<Correction> {
        if self.estimated_tokens < Correction::LEAST_SAMPLE_TOKENS {
            return None;
        }
        let per_thousand = self.usage.prompt_tokens?.saturating_mul(1_000) / self.estimated_tokens as u64;
        u16::try_from(per_thousand).ok().filter(|measured| (500..=2_000).contains(measured)).map(Correction)
    }
}

/// What assembly needs to know about where a prompt is going.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Target {
    pub upstream: String,
    pub model: String,
    pub shape: Shape,
    /// The size that the story plays in. None if the prompt is not to be fitted.
    pub context_tokens: Option<usize>,
    /// The most that the upstream is known to take.
    pub most_tokens: Option<usize>,
    /// The limit that the client or the preset set on the reply, with any room to think.
    pub reply_tokens: Option<usize>,
}

/// The kind of turn, which presets and lore may be triggered by.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Generation {
    #[default]
    Normal,
    Swipe,
    Continue,
    Impersonate,
}

impl Generation {
    /// Returns SillyTavern's name for it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Normal => "normal",
            Self::Swipe => "swipe",
            Self::Continue => "continue",
            Self::Impersonate => "impersonate",
        }
    }

    /// Returns whether an author's list of triggers admits this kind. An empty list admits all.
    ///
    /// A proxy cannot tell a regenerate from a swipe, so it counts as both.
    pub fn is_among(self, triggers: &[String]) -> bool {
        let admits = |trigger: &String| trigger == self.as_str() || (self == Self::Swipe && trigger == "regenerate");
        triggers.is_empty() || triggers.iter().any(admits)
    }
}

/// How a prompt compares with the one before it.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct Reuse {
    pub bytes: usize,
    pub repeated_bytes: usize,
    /// The first piece that differs. None if the prompt only extends the last one.
    pub broken_by: Option<PieceId>,
}

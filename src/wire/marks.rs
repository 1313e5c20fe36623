//! Where cache marks go, for providers that cache only at them.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::chat::{CacheLifetime, PieceId, PromptMessage, Zone};
use crate::content::Role;

/// A kind of cache mark.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CacheMarkKind {
    Anthropic,
    Openai,
}

/// The marks of one request.
#[derive(Default)]
pub(super) struct MarkPlan {
    /// The indices of the messages that end in a mark.
    positions: Vec<usize>,
    chronicle: Option<ChronicleStart>,
    /// An object, whose one member a marked part gets.
    mark: Value,
}

/// Where the chronicle begins within the system text.
#[derive(Clone, Copy)]
struct ChronicleStart {
    message: usize,
    byte: usize,
}

impl MarkPlan {
    /// Marks the system text, the prefix, the last message that will not move, and where that was a turn ago.
    ///
    /// A cut changes the chronicle, so the system text's mark stands before that.
    pub fn new(messages: &[PromptMessage], marks: CacheMarkKind, lifetime: CacheLifetime) -> Self {
        let steady = messages.iter().take_while(|message| !message.moves).count();
        let prefix = messages[..steady].iter().take_while(|message| message.zone() == Some(Zone::Prefix)).count();
        let system = messages[..prefix].iter().take_while(|message| message.role == Role::System).count();
        let takes_mark = |index: &usize| {
            let message = &messages[*index];
            let role_takes_it = marks == CacheMarkKind::Anthropic || matches!(message.role, Role::System | Role::User);
            role_takes_it && message.fragments().any(|text| !text.trim().is_empty())
        };
        let chronicle = (0..system)
            .find_map(|message| Some(ChronicleStart { message, byte: chronicle_start(&messages[message])? }));
        let system_end = if chronicle.is_none() { Some(system) } else { None };
        let ends = system_end.into_iter().chain([prefix, steady.saturating_sub(2).max(prefix), steady]);
        let positions = ends.filter_map(|end| (0..end).rfind(takes_mark)).collect();
        let mark = match (marks, lifetime) {
            (CacheMarkKind::Anthropic, CacheLifetime::FiveMinutes) => {
                json!({ "cache_control": { "type": "ephemeral" } })
            }
            (CacheMarkKind::Anthropic, CacheLifetime::OneHour) => {
                json!({ "cache_control": { "type": "ephemeral", "ttl": "1h" } })
            }
            (CacheMarkKind::Openai, _) => json!({ "prompt_cache_breakpoint": { "mode": "explicit" } }),
        };
        Self { positions, chronicle, mark }
    }

    /// Returns whether the message with this index has a mark anywhere.
    pub fn has_mark_in(&self, index: usize) -> bool {
        self.positions.contains(&index) || self.chronicle.is_some_and(|start| start.message == index)
    }

    /// Returns the text of the message with this index as one or two blocks, each with its mark.
    pub fn blocks<'t>(&self, index: usize, text: &'t str) -> Vec<(&'t str, Option<&Value>)> {
        let start = self.chronicle.filter(|start| start.message == index);
        match start.and_then(|start| text.split_at_checked(start.byte)) {
            Some((before, rest)) => vec![(before, Some(&self.mark)), (rest, self.at(index))],
            None => vec![(text, self.at(index))],
        }
    }

    /// Returns the mark to flatten into the message with this index, or `None` if it gets none.
    pub fn at(&self, index: usize) -> Option<&Value> {
        if self.positions.contains(&index) { Some(&self.mark) } else { None }
    }
}

/// Returns the byte at which our tag around the chronicle opens, if the message holds that after other text.
fn chronicle_start(message: &PromptMessage) -> Option<usize> {
    let chronicle = message.parts.iter().position(|part| part.piece == PieceId::chronicle())?;
    let tag = message.parts[..chronicle].iter().rposition(|part| part.piece == PieceId::own_tag())?;
    let before = &message.parts[..tag];
    let has_text = before.iter().any(|part| !part.text.trim().is_empty());
    has_text.then(|| before.iter().map(|part| part.lead.len() + part.text.len()).sum())
}

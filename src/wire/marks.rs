//! Where cache marks go, for providers that cache only at them.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::chat::{PromptMessage, Zone};
use crate::config::CacheTtl;
use crate::content::Role;

/// A kind of cache mark.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Marks {
    Anthropic,
    Openai,
}

/// The marks of one request.
#[derive(Default, Clone)]
pub(super) struct MarkPlan {
    positions: Vec<usize>,
    name: &'static str,
    value: Value,
}

impl MarkPlan {
    /// At most four: the system text, the prefix, the last message that will not move, and where that was a turn ago.
    pub fn new(messages: &[PromptMessage], marks: Marks, ttl: CacheTtl) -> Self {
        let steady = messages.iter().take_while(|message| !message.moves).count();
        let prefix = messages[..steady].iter().take_while(|message| message.zone() == Some(Zone::Prefix)).count();
        let system = messages[..prefix].iter().take_while(|message| message.role == Role::System).count();
        let takes_mark = |index: &usize| {
            let message = &messages[*index];
            let role_takes_it = marks == Marks::Anthropic || matches!(message.role, Role::System | Role::User);
            role_takes_it && message.fragments().any(|text| !text.trim().is_empty())
        };
        let ends = [system, prefix, steady.saturating_sub(2).max(prefix), steady];
        let positions = ends.into_iter().filter_map(|end| (0..end).rfind(takes_mark)).collect();
        let (name, value) = match (marks, ttl) {
            (Marks::Anthropic, CacheTtl::FiveMinutes) => ("cache_control", json!({ "type": "ephemeral" })),
            (Marks::Anthropic, CacheTtl::OneHour) => ("cache_control", json!({ "type": "ephemeral", "ttl": "1h" })),
            (Marks::Openai, _) => ("prompt_cache_breakpoint", json!({ "mode": "explicit" })),
        };
        Self { positions, name, value }
    }

    /// Whether the message with this index gets a mark.
    pub fn has(&self, index: usize) -> bool {
        self.positions.contains(&index)
    }

    /// The index of the first message that the two plans mark differently.
    pub fn first_difference(&self, other: &Self) -> Option<usize> {
        let is_same_mark = (self.name, &self.value) == (other.name, &other.value);
        let marked = self.positions.iter().chain(&other.positions).copied();
        marked.filter(|index| !(is_same_mark && self.has(*index) && other.has(*index))).min()
    }

    /// Marks `part`, an object, if its message has this index and gets a mark.
    pub fn apply(&self, index: usize, part: &mut Value) {
        if self.has(index) {
            part[self.name] = self.value.clone();
        }
    }
}

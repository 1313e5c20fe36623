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
#[derive(Default)]
pub(super) struct MarkPlan {
    positions: Vec<usize>,
    /// An object, whose one member a marked part gets.
    mark: Value,
}

impl MarkPlan {
    /// Marks the system text, the prefix, the last message that will not move, and where that was a turn ago.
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
        let mark = match (marks, ttl) {
            (Marks::Anthropic, CacheTtl::FiveMinutes) => json!({ "cache_control": { "type": "ephemeral" } }),
            (Marks::Anthropic, CacheTtl::OneHour) => json!({ "cache_control": { "type": "ephemeral", "ttl": "1h" } }),
            (Marks::Openai, _) => json!({ "prompt_cache_breakpoint": { "mode": "explicit" } }),
        };
        Self { positions, mark }
    }

    /// Returns the mark to flatten into the message with this index, or `None` if it gets none.
    pub fn at(&self, index: usize) -> Option<&Value> {
        if self.positions.contains(&index) { Some(&self.mark) } else { None }
    }
}

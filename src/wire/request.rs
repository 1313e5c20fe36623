//! A request that is written in its provider's dialect, and the last changes to it before it is sent.

use bytes::Bytes;
use serde::Serialize;
use serde_json::Value;

use super::adjustments::dropped_fields;
use super::settings::BodySettings;
use crate::config::UpstreamConfig;
use crate::words::{Phrase, phrase};

/// The fewest tokens of a reply's limit that thinking must leave for the story.
pub const LEAST_STORY_TOKENS: usize = 256;

/// Where a body may limit the reply, in any dialect.
const LIMIT_PATHS: [&str; 3] = ["max_tokens", "max_completion_tokens", "generationConfig.maxOutputTokens"];
/// Where a body may give the tokens to think with, and the fewest that it may give.
const BUDGET_PATHS: [(&str, usize); 3] = [
    ("thinking.budget_tokens", 1_024),
    ("reasoning.max_tokens", 1_024),
    ("generationConfig.thinkingConfig.thinkingBudget", 128),
];

/// A request to a provider.
pub struct RequestBody {
    /// The path and any query. It is relative to the upstream's `base_url`, or to its host if it begins with a slash.
    pub path: String,
    pub headers: Vec<(&'static str, String)>,
    /// What was dropped or changed, in sentences for the inspector.
    pub adjustments: Vec<Phrase>,
    /// A JSON object, with the members that nothing changes any more.
    pub(super) prompt: Vec<u8>,
    pub(super) settings: BodySettings,
}

impl RequestBody {
    /// Returns a request whose body is this object, which has at least one member.
    pub(super) fn new(path: String, prompt: impl Serialize) -> Self {
        let prompt = serde_json::to_vec(&prompt).expect("every key is a string");
        Self { path, headers: Vec::new(), adjustments: Vec::new(), prompt, settings: BodySettings::default() }
    }

    /// Applies the upstream's `drop_fields`, then its `extra_body`.
    pub fn apply_overrides(&mut self, config: &UpstreamConfig) {
        let dropped = self.settings.apply_overrides(config);
        if !dropped.is_empty() {
            self.adjustments.push(dropped_fields(&dropped, phrase!("dropped-by-host")));
        }
    }

    /// Returns the highest limit that the body puts on the reply, under any name.
    pub fn reply_limit(&self) -> Option<usize> {
        LIMIT_PATHS.iter().filter_map(|path| self.tokens_at(path)).max()
    }

    /// Limits the reply to this many tokens: under the model's own name for that, and any other that the body has.
    pub fn set_reply_limit(&mut self, tokens: usize) {
        for path in LIMIT_PATHS {
            if path == self.settings.limit_path || self.settings.get(path).is_some() {
                self.settings.set(path, tokens.into());
            }
        }
    }

    /// Lowers a number of tokens to think with, or takes it out, if it leaves the story no room within the limit.
    pub fn keep_thinking_within_limit(&mut self) {
        let Some(limit) = self.reply_limit() else { return };
        for (path, fewest) in BUDGET_PATHS {
            if self.tokens_at(path).is_none_or(|budget| budget.saturating_add(LEAST_STORY_TOKENS) <= limit) {
                continue;
            }
            let half = limit / 2;
            if half >= fewest {
                self.settings.set(path, half.into());
                self.adjustments.push(phrase!("adjusted-thinking-budget", path = path, tokens = half));
            } else if let Some((setting, _)) = path.rsplit_once('.') {
                self.settings.remove(setting);
                self.adjustments.push(phrase!("adjusted-no-room", setting = setting, limit = limit));
            }
        }
    }

    /// Returns the body, and leaves the request with none.
    pub fn take_bytes(&mut self) -> Bytes {
        let mut bytes = std::mem::take(&mut self.prompt);
        let settings = serde_json::to_vec(&self.settings).expect("every key is a string");
        // The two objects become one, without another pass over the prompt.
        if settings != b"{}" {
            bytes.pop();
            bytes.push(b',');
            bytes.extend_from_slice(&settings[1..]);
        }
        bytes.into()
    }

    fn tokens_at(&self, path: &str) -> Option<usize> {
        self.settings.get(path).and_then(Value::as_u64).filter(|tokens| *tokens > 0)?.try_into().ok()
    }
}

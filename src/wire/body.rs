//! A request to a provider: the steps that every dialect shares.

use std::borrow::Cow;

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::Messages;
use super::marks::{MarkPlan, Marks};
use super::settings::BodySettings;
use crate::chat::{Message, Options, PieceId, Prompt, PromptMessage};
use crate::config::UpstreamConfig;
use crate::content::Role;

/// Stands in for a prefill where the last word must be the user's.
const CONTINUE: &str =
    "[Your last message is unfinished. Write the rest, from exactly where it stops. Repeat none of it.]";
/// Chat Completions fields that steer only that protocol, so that leaving them out changes no reply.
const PLUMBING_FIELDS: [&str; 7] =
    ["n", "user", "stream_options", "store", "metadata", "prompt_cache_key", "safety_identifier"];
/// The options that every native API takes.
const COMMON_OPTIONS: [&str; 9] =
    ["stream", "temperature", "top_p", "top_k", "max_tokens", "max_completion_tokens", "stop", "tools", "tool_choice"];

/// A call on its way to becoming a body.
pub struct BodyDraft<'a> {
    pub config: &'a UpstreamConfig,
    pub model: &'a str,
    pub traits: ModelTraits,
    /// The options that the model accepts.
    pub options: Options,
    /// What has been changed so far, in sentences for the inspector.
    pub adjustments: Vec<String>,
}

/// What a model's messages, thinking and caching must be like.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct ModelTraits {
    pub marks: Option<Marks>,
    /// The field that routes a conversation to the same cache.
    pub cache_key: Option<&'static str>,
    /// Whether it sends usage unasked, and refuses the option that asks for it.
    pub refuses_stream_options: bool,
    pub refuses_prefill: bool,
    pub refuses_system_text: bool,
    /// Whether it refuses `name` and reasoning in a message.
    pub wants_bare_messages: bool,
    /// None for a model that is not known to think.
    pub thinking: Option<ThinkingControl>,
    pub thinks_by_default: bool,
}

/// How a native API is told how much to think.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ThinkingControl {
    /// By a number of tokens.
    Budget,
    /// By the name of an effort.
    Level,
}

/// A finished request.
pub struct RequestBody {
    /// Relative to the upstream's `base_url`, with any query.
    pub path: String,
    pub bytes: Bytes,
    pub adjustments: Vec<String>,
}

/// A prompt as it goes to a provider.
pub(super) struct OutgoingPrompt<'a> {
    pub prompt: Cow<'a, Prompt>,
    /// The Chat Completions request that holds exactly these messages, if there is one.
    pub as_sent: Option<&'a [u8]>,
    pub marks: MarkPlan,
}

#[derive(Serialize)]
struct Body<P> {
    #[serde(flatten)]
    prompt: P,
    #[serde(flatten)]
    settings: BodySettings,
}

impl RequestBody {
    /// Returns a request whose body is this value.
    pub(super) fn new(path: String, body: impl Serialize) -> Self {
        let bytes = serde_json::to_vec(&body).expect("every key is a string");
        Self { path, bytes: bytes.into(), adjustments: Vec::new() }
    }
}

impl BodyDraft<'_> {
    /// Returns the prompt with its cache marks, and with an instruction after a prefill that the model would refuse.
    pub(super) fn prepare<'a>(&mut self, messages: &Messages<'a>) -> OutgoingPrompt<'a> {
        let mut outgoing = match *messages {
            Messages::Plain { messages, as_sent } => {
                let prompt = Cow::Owned(Prompt::of_messages(messages));
                OutgoingPrompt { prompt, as_sent, marks: MarkPlan::default() }
            }
            Messages::Roleplay { prompt, .. } => {
                let marks = self.traits.marks.map(|kind| MarkPlan::new(&prompt.messages, kind, self.config.cache_ttl));
                OutgoingPrompt { prompt: Cow::Borrowed(prompt), as_sent: None, marks: marks.unwrap_or_default() }
            }
        };
        if self.traits.refuses_prefill && ends_in_prefill(&outgoing.prompt) {
            let piece = PieceId::new("proxy", "continue");
            let instruction = PromptMessage::of_history(piece, &Message::new(Role::User, CONTINUE));
            outgoing.prompt.to_mut().messages.push(instruction);
            outgoing.as_sent = None;
            self.note("asked the model to continue its last message, since it takes no prefill");
        }
        outgoing
    }

    /// Tells the inspector of a change, once.
    pub(super) fn note(&mut self, adjustment: &str) {
        if !self.adjustments.iter().any(|known| known == adjustment) {
            self.adjustments.push(adjustment.into());
        }
    }

    /// Tells the inspector of the options that a native API lacks: all but the common ones and those that it `takes`.
    pub(super) fn note_unused(&mut self, options: &Options, takes: impl Fn(&str) -> bool) {
        let is_known = |name: &str| COMMON_OPTIONS.contains(&name) || PLUMBING_FIELDS.contains(&name) || takes(name);
        let unused: Vec<_> = options.names().filter(|name| options.has(name) && !is_known(name)).collect();
        if !unused.is_empty() {
            self.note(&format!("dropped {}: this provider's API has no such field", quoted(&unused)));
        }
    }

    /// Returns the request, with the host's overrides applied. `prompt` is in the API's own form.
    pub(super) fn finish(mut self, path: String, prompt: impl Serialize, mut settings: BodySettings) -> RequestBody {
        let dropped = settings.apply_overrides(self.config);
        if !dropped.is_empty() {
            self.adjustments.push(format!("dropped {}: listed in `drop_fields`", quoted(&dropped)));
        }
        RequestBody { adjustments: self.adjustments, ..RequestBody::new(path, Body { prompt, settings }) }
    }
}

/// Returns names of fields as a list in a sentence.
pub fn quoted(names: &[impl AsRef<str>]) -> String {
    names.iter().map(|name| format!("`{:.64}`", name.as_ref())).collect::<Vec<_>>().join(", ")
}

/// Returns the tokens to think with at an effort, for a model that is given a number.
pub(super) fn thinking_budget(effort: &str) -> u64 {
    match effort {
        "none" => 0,
        "minimal" => 1_024,
        "low" => 2_048,
        "medium" => 8_192,
        "high" => 16_384,
        _ => 24_576,
    }
}

fn ends_in_prefill(prompt: &Prompt) -> bool {
    prompt.messages.last().is_some_and(|last| last.role == Role::Assistant && !last.text().trim().is_empty())
}

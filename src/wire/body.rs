//! A request to a provider: the steps that every dialect shares.

use std::borrow::Cow;

use bytes::Bytes;
use serde::Deserialize;
use serde_json::Value;

use super::body_cache::{BodyCache, BodyForm};
use super::body_writer::BodyWriter;
use super::marks::{MarkPlan, Marks};
use super::{Messages, anthropic, gemini, openai};
use crate::chat::{Message, Options, PieceId, Prompt, PromptMessage};
use crate::config::{Dialect, UpstreamConfig};
use crate::content::{Object, Role};

/// Stands in for a prefill where the last word must be the user's.
const CONTINUE: &str =
    "[Your last message is unfinished. Write the rest, from exactly where it stops. Repeat none of it.]";
/// Chat Completions fields that steer only that protocol, so that leaving them out changes no reply.
const PLUMBING_FIELDS: [&str; 7] =
    ["n", "user", "stream_options", "store", "metadata", "prompt_cache_key", "safety_identifier"];

/// A call on its way to becoming a body.
pub struct BodyDraft<'a> {
    pub config: &'a UpstreamConfig,
    pub model: &'a str,
    pub traits: ModelTraits,
    /// Those that the model accepts, by their Chat Completions names.
    pub fields: Options,
    /// What has been changed so far, in sentences for the inspector.
    pub adjustments: Vec<String>,
}

/// What a model's messages and thinking must be like.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct ModelTraits {
    pub marks: Option<Marks>,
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

impl BodyDraft<'_> {
    /// Writes the request in the upstream's dialect.
    pub fn write(mut self, messages: &Messages, cache: &BodyCache) -> RequestBody {
        let (mut prompt, mut as_sent) = match *messages {
            Messages::Plain { messages, as_sent } => (Cow::Owned(Prompt::of_messages(messages)), as_sent),
            Messages::Roleplay { prompt, .. } => (Cow::Borrowed(prompt), None),
        };
        let marks = match (messages, self.traits.marks) {
            (Messages::Roleplay { .. }, Some(marks)) => MarkPlan::new(&prompt.messages, marks, self.config.cache_ttl),
            _ => MarkPlan::default(),
        };
        if self.traits.refuses_prefill && ends_in_prefill(&prompt) {
            let instruction = Message::new(Role::User, CONTINUE);
            prompt.to_mut().messages.push(PromptMessage::of_history(PieceId::new("proxy", "continue"), &instruction));
            self.adjustments.push("asked the model to continue its last message, since it takes no prefill".into());
            as_sent = None;
        }

        let form = BodyForm { dialect: self.config.dialect, traits: self.traits, marks };
        let mut path = String::new();
        let mut write = |body: &mut BodyWriter| path = self.write_members(&prompt, as_sent, &form.marks, body);
        let bytes = match *messages {
            Messages::Roleplay { session, .. } => cache.write(session, &prompt, &form, write),
            Messages::Plain { .. } => {
                let mut body = BodyWriter::default();
                body.reserve_for(&prompt.messages);
                write(&mut body);
                body.finish().0
            }
        };
        RequestBody { path, bytes, adjustments: self.adjustments }
    }

    /// Gives the request's path.
    fn write_members(
        &mut self,
        prompt: &Prompt,
        as_sent: Option<&[u8]>,
        marks: &MarkPlan,
        body: &mut BodyWriter,
    ) -> String {
        let mut settings = Options::default();
        let path = match self.config.dialect {
            Dialect::Openai => openai::write_request(self, prompt, as_sent, marks, body, &mut settings),
            Dialect::Anthropic => anthropic::write_request(self, prompt, marks, body, &mut settings),
            Dialect::Gemini => gemini::write_request(self, prompt, body, &mut settings),
        };
        self.note_unused_fields();
        self.apply_overrides(&mut settings);
        for (name, value) in &settings.0 {
            body.members().value(name, value);
        }
        path
    }

    /// Takes the reply's limit, under either of its names.
    pub(super) fn take_reply_tokens(&mut self) -> Option<u64> {
        let older = self.fields.take("max_tokens");
        self.fields.take("max_completion_tokens").or(older).filter(|tokens| *tokens > 0)
    }

    /// Takes `stop`, which is one text or a list.
    pub(super) fn take_stops(&mut self) -> Vec<String> {
        match self.fields.take("stop") {
            Some(Value::String(stop)) => vec![stop],
            Some(stops) => serde_json::from_value(stops).unwrap_or_default(),
            None => Vec::new(),
        }
    }

    /// Takes the `function` of each entry of `tools`.
    pub(super) fn take_functions(&mut self) -> Vec<Object> {
        let tools: Vec<Object> = self.fields.take("tools").unwrap_or_default();
        let function = |mut tool: Object| serde_json::from_value(tool.shift_remove("function")?).ok();
        tools.into_iter().filter_map(function).collect()
    }

    /// Tells the inspector of a change, once.
    pub(super) fn note(&mut self, adjustment: &str) {
        if !self.adjustments.iter().any(|known| known == adjustment) {
            self.adjustments.push(adjustment.into());
        }
    }

    fn note_unused_fields(&mut self) {
        let names = self.fields.names().filter(|name| self.fields.has(name) && !PLUMBING_FIELDS.contains(name));
        let unused: Vec<_> = names.collect();
        if !unused.is_empty() {
            self.adjustments.push(format!("dropped {}: this provider's API has no such field", quoted(&unused)));
        }
    }

    fn apply_overrides(&mut self, settings: &mut Options) {
        let mut dropped = Vec::new();
        for path in &self.config.drop_fields.0 {
            if drop_member(settings, path).is_some() {
                dropped.push(path);
            }
        }
        if !dropped.is_empty() {
            self.adjustments.push(format!("dropped {}: listed in `drop_fields`", quoted(&dropped)));
        }
        for (name, extra) in &self.config.extra_body.0 {
            let mut value = settings.take(name).unwrap_or_default();
            lay_over(&mut value, extra);
            settings.set(name, value);
        }
    }
}

/// Names of fields as a list in a sentence.
pub fn quoted(names: &[impl AsRef<str>]) -> String {
    names.iter().map(|name| format!("`{:.64}`", name.as_ref())).collect::<Vec<_>>().join(", ")
}

/// The tokens to think with at an effort, for a model that is given a number.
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

/// Gives the member that was at a dotted path.
fn drop_member(settings: &mut Options, path: &str) -> Option<Value> {
    let Some((parents, name)) = path.rsplit_once('.') else { return settings.take(path) };
    let mut steps = parents.split('.');
    let top = steps.next()?;
    let mut value: Value = settings.get(top)?;
    let parent = steps.try_fold(&mut value, |value, step| value.get_mut(step))?;
    let dropped = parent.as_object_mut()?.shift_remove(name);
    settings.set(top, value);
    dropped
}

fn lay_over(value: &mut Value, extra: &Value) {
    match (value, extra) {
        (Value::Object(members), Value::Object(more)) => {
            for (name, extra) in more {
                lay_over(members.entry(name).or_insert(Value::Null), extra);
            }
        }
        (value, extra) => value.clone_from(extra),
    }
}

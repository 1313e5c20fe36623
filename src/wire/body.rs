//! A request to a provider: the steps that every dialect shares.

use std::borrow::Cow;

use serde::Serialize;

use super::marks::MarkPlan;
use super::settings::BodySettings;
use super::{Messages, ModelTraits, Prefill, RequestBody, adjustments};
use crate::chat::{Message, Options, PieceId, Prompt, PromptMessage};
use crate::config::UpstreamConfig;
use crate::content::Role;
use crate::words::{Phrase, phrase};

/// Stands in for a prefill where the last word must be the user's.
const CONTINUE: &str =
    "[Your last message is unfinished. Write the rest, from exactly where it stops. Repeat none of it.]";
/// Chat Completions fields that steer only that protocol, so that leaving them out changes no reply.
const PLUMBING_FIELDS: [&str; 7] =
    ["n", "user", "stream_options", "store", "metadata", "prompt_cache_key", "safety_identifier"];
/// The options that every native API takes.
const COMMON_OPTIONS: [&str; 7] = ["stream", "temperature", "top_p", "top_k", "stop", "tools", "tool_choice"];

/// A call on its way to becoming a body.
pub struct BodyDraft<'a> {
    pub config: &'a UpstreamConfig,
    pub model: &'a str,
    pub traits: ModelTraits,
    /// The options that the model accepts.
    pub options: Options,
    /// What has been changed so far, for the inspector.
    pub adjustments: Vec<Phrase>,
}

/// A prompt as it goes to a provider.
pub(super) struct OutgoingPrompt<'a> {
    pub prompt: Cow<'a, Prompt>,
    /// The Chat Completions request that holds exactly these messages, if there is one.
    pub as_sent: Option<&'a [u8]>,
    pub marks: MarkPlan,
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
                let marks =
                    self.traits.marks.map(|kind| MarkPlan::new(&prompt.messages, kind, self.traits.cache_lifetime));
                OutgoingPrompt { prompt: Cow::Borrowed(prompt), as_sent: None, marks: marks.unwrap_or_default() }
            }
        };
        if self.traits.prefill != Prefill::Plain && ends_in_blank(&outgoing.prompt) {
            outgoing.prompt.to_mut().messages.pop();
            outgoing.as_sent = None;
        }
        if self.traits.prefill == Prefill::Plain || !ends_in_prefill(&outgoing.prompt) {
            return outgoing;
        }
        outgoing.as_sent = None;
        if self.traits.prefill == Prefill::Refused {
            let piece = PieceId::new("proxy", "continue");
            let instruction = PromptMessage::of_history(piece, &Message::new(Role::User, CONTINUE));
            outgoing.prompt.to_mut().messages.push(instruction);
            self.note(phrase!("adjusted-prefill"));
        }
        outgoing
    }

    /// Tells the inspector of a change, once.
    pub fn note(&mut self, adjustment: Phrase) {
        if !self.adjustments.contains(&adjustment) {
            self.adjustments.push(adjustment);
        }
    }

    /// Tells the inspector of the options that a native API lacks: all but the common ones and those that it `takes`.
    pub(super) fn note_unused(&mut self, options: &Options, takes: impl Fn(&str) -> bool) {
        let is_known = |name: &str| COMMON_OPTIONS.contains(&name) || PLUMBING_FIELDS.contains(&name) || takes(name);
        let unused: Vec<_> = options.names().filter(|name| options.has(name) && !is_known(name)).collect();
        if !unused.is_empty() {
            self.note(adjustments::unknown_fields(&unused));
        }
    }

    /// Returns the request. `prompt` is in the API's own form.
    pub(super) fn finish(self, path: String, prompt: impl Serialize, settings: BodySettings) -> RequestBody {
        RequestBody { settings, adjustments: self.adjustments, ..RequestBody::new(path, prompt) }
    }
}

/// Returns whether the last message is the model's own and holds nothing, which is a prefill to a provider.
fn ends_in_blank(prompt: &Prompt) -> bool {
    let is_blank = |last: &PromptMessage| last.extras.is_none() && last.text().trim().is_empty();
    prompt.messages.last().is_some_and(|last| last.role == Role::Assistant && is_blank(last))
}

/// Returns whether the model is to go on from a last message of its own.
pub(super) fn ends_in_prefill(prompt: &Prompt) -> bool {
    prompt.messages.last().is_some_and(|last| last.role == Role::Assistant && !last.text().trim().is_empty())
}

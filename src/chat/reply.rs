//! A reply as it is written: its pieces, and how it ends.

use serde_json::Value;

use super::{Extras, Message, ProviderData, SessionId, ToolCall, Usage};
use crate::content::Role;

/// What a turn tells whoever is waiting for it, in this order.
#[derive(Debug)]
pub enum ReplyEvent {
    /// The turn belongs to this Session, and the provider is about to be called.
    Located(SessionId),
    /// The request has been accepted. Any failure from here on comes after the response's status.
    Begin(Option<SessionId>),
    Delta(Delta),
    /// The turn is stored.
    Finish(Ending),
}

/// The next piece of a reply. An unstreamed reply is a single one.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Delta {
    pub text: String,
    pub reasoning: String,
    pub calls: Vec<CallFragment>,
    pub provider_data: ProviderData,
    pub logprobs: Option<Value>,
}

/// A piece of a tool call. The first piece with an `index` has the call's id and name.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct CallFragment {
    pub index: Option<usize>,
    pub call: ToolCall,
}

/// How a reply ended.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Ending {
    pub reason: StopReason,
    pub usage: Usage,
    /// The provider's whole report of usage, if the client can read its format.
    pub reported: ProviderData,
}

/// Why the model stopped.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub enum StopReason {
    #[default]
    Finished,
    Length,
    ToolCalls,
    Filtered,
    /// In the provider's own word.
    Other(String),
}

impl Delta {
    /// Returns a piece of the story.
    pub fn of_text(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// Returns whether it says nothing.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Returns about how much it holds.
    pub fn bytes(&self) -> usize {
        let calls = self.calls.iter().map(|CallFragment { call, .. }| {
            call.id.len() + call.name.len() + call.arguments.len() + call.provider_data.bytes()
        });
        self.text.len() + self.reasoning.len() + self.provider_data.bytes() + calls.sum::<usize>()
    }

    /// Adds the piece that follows, as a client would.
    pub fn absorb(&mut self, next: &Self) {
        self.text.push_str(&next.text);
        self.reasoning.push_str(&next.reasoning);
        self.provider_data.absorb(&next.provider_data);
        if next.logprobs.is_some() {
            self.logprobs.clone_from(&next.logprobs);
        }
        for fragment in &next.calls {
            match self.calls.iter_mut().rfind(|known| known.is_continued_by(fragment)) {
                Some(known) => known.absorb(fragment),
                None => self.calls.push(fragment.clone()),
            }
        }
    }

    /// Returns a whole reply as a message with this text, and with the other parts that a provider will want back.
    pub fn to_message(&self, text: &str) -> Message {
        if self.calls.is_empty() {
            return Message::new(Role::Assistant, text);
        }
        let calls = self.calls.iter().map(|fragment| fragment.call.clone()).collect();
        let provider_data = self.provider_data.clone();
        let extras = Extras { calls, reasoning: self.reasoning.clone(), provider_data, ..Extras::default() };
        Message { role: Role::Assistant, text: text.into(), extras: Some(extras.into()) }
    }
}

impl CallFragment {
    /// Returns whether `next` is more of this call. A new id begins another, as some providers number every call 0.
    pub fn is_continued_by(&self, next: &Self) -> bool {
        next.index.is_some() && next.index == self.index && (next.call.id.is_empty() || next.call.id == self.call.id)
    }

    fn absorb(&mut self, next: &Self) {
        if self.call.name.is_empty() {
            self.call.name.clone_from(&next.call.name);
        }
        self.call.arguments.push_str(&next.call.arguments);
        self.call.provider_data.absorb(&next.call.provider_data);
    }
}

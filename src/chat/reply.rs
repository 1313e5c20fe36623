//! A reply as it is written: its pieces, how it ends, and what it cost.

use serde_json::Value;

use super::{Extras, Message, ProviderData, SessionId, ToolCall};
use crate::config::Prices;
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

/// The provider's own figures. None is unknown.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct Usage {
    /// Those read from the cache and written to it included.
    pub prompt_tokens: Option<u64>,
    pub cached_tokens: Option<u64>,
    pub cache_write_tokens: Option<u64>,
    pub completion_tokens: Option<u64>,
}

/// What some calls to models took, however they ended.
#[derive(Debug, Default, Clone, Copy)]
pub struct Spending {
    pub usage: Usage,
    /// An estimate for the calls whose provider reported nothing, such as those that were stopped.
    pub unreported_tokens: u64,
}

/// What a call cost at its upstream's `prices`, and how much more it would have cost with no cache.
#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub struct Cost {
    pub paid: f64,
    pub saved: f64,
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

impl Usage {
    /// Returns the prompt's tokens that were neither read from the cache nor written to it.
    pub fn fresh_tokens(&self) -> Option<u64> {
        // Some gateways leave the cache's share out of `prompt_tokens`.
        let less_read = self.prompt_tokens?.saturating_sub(self.cached_tokens.unwrap_or(0));
        Some(less_read.saturating_sub(self.cache_write_tokens.unwrap_or(0)))
    }

    /// Returns what these tokens cost. Returns `None` if the prompt's size is unknown.
    pub fn cost(&self, prices: &Prices) -> Option<Cost> {
        let millions = |tokens: Option<u64>| tokens.unwrap_or(0) as f64 / 1e6;
        let fresh = millions(Some(self.fresh_tokens()?));
        let read = millions(self.cached_tokens);
        let written = millions(self.cache_write_tokens);
        let for_cache = read * prices.cached + written * prices.cache_write;
        Some(Cost {
            paid: fresh * prices.input + for_cache + millions(self.completion_tokens) * prices.output,
            saved: (read + written) * prices.input - for_cache,
        })
    }
}

impl std::ops::AddAssign for Usage {
    /// Adds the figures. One stays unknown only if it is unknown on both sides.
    fn add_assign(&mut self, other: Self) {
        let sum = |own: Option<u64>, more: Option<u64>| own.into_iter().chain(more).reduce(u64::saturating_add);
        self.prompt_tokens = sum(self.prompt_tokens, other.prompt_tokens);
        self.cached_tokens = sum(self.cached_tokens, other.cached_tokens);
        self.cache_write_tokens = sum(self.cache_write_tokens, other.cache_write_tokens);
        self.completion_tokens = sum(self.completion_tokens, other.completion_tokens);
    }
}

#[test]
fn a_call_is_priced_by_its_kinds_of_tokens() {
    let prices = Prices { input: 4.0, cached: 0.5, cache_write: 5.0, output: 20.0 };
    let millions = |count: u64| Some(count * 1_000_000);
    let usage = Usage {
        prompt_tokens: millions(10),
        cached_tokens: millions(7),
        cache_write_tokens: millions(2),
        completion_tokens: millions(1),
    };
    assert_eq!(usage.cost(&prices), Some(Cost { paid: 37.5, saved: 22.5 }));
    assert_eq!(Usage { prompt_tokens: millions(1), ..usage }.fresh_tokens(), Some(0));
    assert_eq!(Usage::default().cost(&prices), None);
}

//! Protocols, one a folder: their bytes to `chat`'s types and back.

mod adjustments;
mod answer;
mod anthropic;
mod body;
pub mod catalog;
mod error;
mod events;
mod gemini;
pub mod limits;
mod marks;
mod media;
mod model_traits;
pub mod openai;
mod protocol;
mod request;
pub mod responses;
mod settings;
mod stated_limits;
#[cfg(test)]
mod tests;
mod tools;
mod turns;

pub use adjustments::dropped_fields;
pub use answer::{AnswerForm, AnswerReader, AnswerStep, Chunk, UsageReport, parse_answer};
pub use body::BodyDraft;
pub use error::{AnswerError, ProviderError};
pub use marks::CacheMarkKind;
pub use model_traits::{ModelTraits, Prefill, ThinkingControl, adaptive_thinking, thinking_budget};
pub use protocol::Protocol;
pub use request::{LEAST_STORY_TOKENS, RequestBody};
pub use stated_limits::{Overflow, accepted_limit, affordable_tokens};

use serde_json::Value;

use crate::chat::{Delta, Ending, Message, Prompt, SessionId};
use crate::config::Dialect;
use crate::words::{Phrase, Worded};

/// Returns the implementation of a dialect. No other code tells dialects apart.
pub fn protocol(dialect: Dialect) -> &'static dyn Protocol {
    match dialect {
        Dialect::Openai => &openai::Openai,
        Dialect::Anthropic => &anthropic::Anthropic,
        Dialect::Gemini => &gemini::Gemini,
    }
}

/// The messages of a call to a model.
#[derive(Clone, Copy)]
pub enum Messages<'a> {
    /// A request with no card.
    Plain {
        messages: &'a [Message],
        /// The Chat Completions request that they were read from, if they are unchanged.
        as_sent: Option<&'a [u8]>,
    },
    /// A turn of a story.
    Roleplay { prompt: &'a Prompt, session: SessionId },
}

/// Why a client's request was not read.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.phrase())]
pub enum RequestError {
    Invalid(Phrase),
    TooLarge(Phrase),
}

impl Worded for RequestError {
    fn phrase(&self) -> Phrase {
        match self {
            Self::Invalid(phrase) | Self::TooLarge(phrase) => phrase.clone(),
        }
    }
}

/// Writes the response to one request: either [`whole`](Self::whole), or as a stream's events, appended to `output`.
pub trait ReplyWriter {
    /// Returns the body of an unstreamed response. `reply` has absorbed every delta.
    fn whole(&mut self, reply: &Delta, ending: &Ending) -> String;

    /// Opens a stream.
    fn begin(&mut self, output: &mut Vec<u8>);

    /// Writes one piece of the reply.
    fn delta(&mut self, output: &mut Vec<u8>, delta: &Delta);

    /// Ends a stream that went well.
    fn finish(&mut self, output: &mut Vec<u8>, ending: &Ending);

    /// Ends a stream with an error, which has `message`, `type` and `code`.
    fn fail(&mut self, output: &mut Vec<u8>, error: &Value);
}

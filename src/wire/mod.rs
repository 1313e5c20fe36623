//! Protocols, one a folder: their bytes to `chat`'s types and back.

mod answer;
mod anthropic;
mod body;
mod body_cache;
mod body_writer;
mod catalog;
mod events;
mod failure;
mod gemini;
mod json;
pub mod limits;
mod marks;
mod media;
pub mod openai;
pub mod responses;
#[cfg(test)]
mod tests;
mod turns;
mod writer;

pub use answer::{AnswerForm, AnswerReader, AnswerStep, Chunk, parse_answer};
pub use body::{BodyDraft, ModelTraits, RequestBody, ThinkingControl, quoted};
pub use body_cache::BodyCache;
pub use catalog::{context_in, embedding_request, read_embeddings, read_models};
pub use failure::{AnswerError, Complaint, Overflow};
pub use gemini::model_path;
pub use marks::Marks;
pub use writer::ReplyWriter;

use crate::chat::{Message, Options, Prompt, SessionId};
use crate::content::Object;

/// What to ask of a model.
pub struct ModelCall<'a> {
    pub options: &'a Options,
    pub messages: Messages<'a>,
}

/// The messages of a [`ModelCall`].
#[derive(Clone, Copy)]
pub enum Messages<'a> {
    /// A request with no card.
    Plain {
        messages: &'a [Message],
        /// The Chat Completions request that they were read from, if they are unchanged.
        as_sent: Option<&'a [u8]>,
    },
    /// A turn of a story.
    Roleplay {
        prompt: &'a Prompt,
        session: SessionId,
        /// The preset's values, which apply where the client sets none.
        sampling: &'a Object,
        allows_tools: bool,
    },
}

/// Why a client's request was not read.
#[derive(Debug, thiserror::Error)]
pub enum RequestError {
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    TooLarge(String),
}

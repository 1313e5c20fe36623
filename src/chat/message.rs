//! One message: its text, and its other parts.

use std::sync::Arc;

use super::{ProviderData, SharedText, estimate_tokens, is_default};
use crate::content::Role;

/// What one speaker said, with its text parts joined.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Message {
    pub role: Role,
    pub text: SharedText,
    /// None for plain text, which nearly every message is.
    pub extras: Option<Arc<Extras>>,
}

/// What a message carries besides text.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Extras {
    /// The name that the client gave its speaker.
    pub name: Option<Arc<str>>,
    pub attachments: Vec<Attachment>,
    pub calls: Vec<ToolCall>,
    /// For a tool's result, the id of its call.
    pub answers: Option<String>,
    /// What the model thought before it made `calls`.
    pub reasoning: String,
    /// What else a provider needs back within a call chain, such as signed thinking.
    pub provider_data: ProviderData,
}

/// A part of a message that is not text.
#[derive(Debug, Clone, PartialEq)]
pub enum Attachment {
    /// `url` may be a `data:` URL. `detail` is the resolution that the client asked for.
    Picture { url: Arc<str>, detail: Option<String> },
    /// Sound, a file, or a kind that is newer than this program.
    Other(ProviderData),
}

/// A model's call to one of the client's tools.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct ToolCall {
    pub id: String,
    pub name: String,
    /// JSON text, as the model wrote it.
    pub arguments: String,
    /// What the provider needs back with the call, such as its signature.
    pub provider_data: ProviderData,
}

impl Extras {
    /// Returns the estimated size of the calls, and of the reasoning that goes back with them.
    pub fn call_tokens(&self) -> usize {
        let calls = self.calls.iter().map(|call| estimate_tokens(&call.name) + estimate_tokens(&call.arguments));
        calls.sum::<usize>() + estimate_tokens(&self.reasoning)
    }

    /// Returns these extras as a message holds them.
    pub fn unless_empty(self) -> Option<Arc<Self>> {
        (!is_default(&self)).then(|| self.into())
    }
}

impl Message {
    /// Returns a message of plain text.
    pub fn new(role: Role, text: impl Into<SharedText>) -> Self {
        Self { role, text: text.into(), extras: None }
    }

    /// Returns this message with another text.
    pub fn with_text(&self, text: impl Into<SharedText>) -> Self {
        Self { role: self.role, text: text.into(), extras: self.extras.clone() }
    }

    /// Returns the tool calls that this message makes.
    pub fn calls(&self) -> &[ToolCall] {
        self.extras.as_ref().map_or(&[], |extras| &extras.calls)
    }

    /// Returns the pictures and files in this message.
    pub fn attachments(&self) -> &[Attachment] {
        self.extras.as_ref().map_or(&[], |extras| &extras.attachments)
    }

    /// Returns whether this is a tool call or its result.
    pub fn is_in_call_chain(&self) -> bool {
        self.role == Role::Tool || !self.calls().is_empty()
    }
}

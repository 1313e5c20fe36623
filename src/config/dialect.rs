//! The APIs that the proxy can speak to a provider.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// The protocol that a provider speaks.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Dialect {
    /// Chat Completions.
    #[default]
    Openai,
    /// Messages.
    Anthropic,
    /// `generateContent`.
    Gemini,
}

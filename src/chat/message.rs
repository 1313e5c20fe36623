//! One message, with its text parts flattened.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::is_default;
use crate::content::{Object, Role};

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Message {
    pub role: Role,
    pub text: Arc<str>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub extras: Option<Arc<Extras>>,
}

/// What a message carries besides text. The proxy passes it on without reading it.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Extras {
    /// Content parts such as images.
    #[serde(skip_serializing_if = "is_default")]
    pub attachments: Vec<Value>,
    /// `tool_calls`, `tool_call_id` and whatever a provider needs back with them.
    #[serde(skip_serializing_if = "is_default")]
    pub fields: Object,
}

impl Extras {
    pub fn unless_empty(self) -> Option<Arc<Self>> {
        (!is_default(&self)).then(|| self.into())
    }

    pub fn tool_calls(&self) -> &[Value] {
        self.fields.get("tool_calls").and_then(Value::as_array).map_or(&[], Vec::as_slice)
    }
}

impl Message {
    pub fn new(role: Role, text: impl Into<Arc<str>>) -> Self {
        Self { role, text: text.into(), extras: None }
    }

    pub fn with_text(&self, text: impl Into<Arc<str>>) -> Self {
        Self { role: self.role, text: text.into(), extras: self.extras.clone() }
    }

    /// Whether this is a tool call or its result.
    pub fn is_in_call_chain(&self) -> bool {
        self.role == Role::Tool || self.extras.as_ref().is_some_and(|extras| !extras.tool_calls().is_empty())
    }
}

//! The stored form of what a message carries besides text.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::is_default;
use crate::chat::{Attachment, Extras, Sealed, ToolCall};
use crate::content::Object;

/// The stored form of [`Extras`].
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ExtrasRow {
    #[serde(skip_serializing_if = "is_default")]
    name: Option<Arc<str>>,
    #[serde(skip_serializing_if = "is_default")]
    attachments: Vec<AttachmentRow>,
    #[serde(skip_serializing_if = "is_default")]
    calls: Vec<CallRow>,
    #[serde(skip_serializing_if = "is_default")]
    answers: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    reasoning: String,
    #[serde(skip_serializing_if = "is_default")]
    sealed: Object,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum AttachmentRow {
    Picture { url: Arc<str>, detail: Option<String> },
    Other(Object),
}

#[derive(PartialEq, Serialize, Deserialize)]
struct CallRow {
    id: String,
    name: String,
    arguments: String,
    #[serde(default, skip_serializing_if = "is_default")]
    sealed: Object,
}

impl From<Extras> for ExtrasRow {
    fn from(Extras { name, attachments, calls, answers, reasoning, sealed }: Extras) -> Self {
        let attachments = attachments.into_iter().map(|attachment| match attachment {
            Attachment::Picture { url, detail } => AttachmentRow::Picture { url, detail },
            Attachment::Other(part) => AttachmentRow::Other(part.0),
        });
        let calls = calls.into_iter().map(|ToolCall { id, name, arguments, sealed }| CallRow {
            id,
            name,
            arguments,
            sealed: sealed.0,
        });
        Self { name, attachments: attachments.collect(), calls: calls.collect(), answers, reasoning, sealed: sealed.0 }
    }
}

impl From<ExtrasRow> for Extras {
    fn from(ExtrasRow { name, attachments, calls, answers, reasoning, sealed }: ExtrasRow) -> Self {
        let attachments = attachments.into_iter().map(|attachment| match attachment {
            AttachmentRow::Picture { url, detail } => Attachment::Picture { url, detail },
            AttachmentRow::Other(part) => Attachment::Other(Sealed(part)),
        });
        let calls = calls.into_iter().map(|CallRow { id, name, arguments, sealed }| ToolCall {
            id,
            name,
            arguments,
            sealed: Sealed(sealed),
        });
        let sealed = Sealed(sealed);
        Self { name, attachments: attachments.collect(), calls: calls.collect(), answers, reasoning, sealed }
    }
}

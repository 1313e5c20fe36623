//! The stored form of what a message carries besides text.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::is_default;
use crate::chat::{Attachment, Extras, ProviderData, ToolCall};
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
    #[serde(rename = "sealed", skip_serializing_if = "is_default")]
    provider_data: Object,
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
    #[serde(rename = "sealed", default, skip_serializing_if = "is_default")]
    provider_data: Object,
}

impl From<Extras> for ExtrasRow {
    fn from(Extras { name, attachments, calls, answers, reasoning, provider_data }: Extras) -> Self {
        let attachments = attachments.into_iter().map(|attachment| match attachment {
            Attachment::Picture { url, detail } => AttachmentRow::Picture { url, detail },
            Attachment::Other(part) => AttachmentRow::Other(part.0),
        });
        let calls = calls.into_iter().map(|ToolCall { id, name, arguments, provider_data }| CallRow {
            id,
            name,
            arguments,
            provider_data: provider_data.0,
        });
        Self {
            name,
            attachments: attachments.collect(),
            calls: calls.collect(),
            answers,
            reasoning,
            provider_data: provider_data.0,
        }
    }
}

impl From<ExtrasRow> for Extras {
    fn from(ExtrasRow { name, attachments, calls, answers, reasoning, provider_data }: ExtrasRow) -> Self {
        let attachments = attachments.into_iter().map(|attachment| match attachment {
            AttachmentRow::Picture { url, detail } => Attachment::Picture { url, detail },
            AttachmentRow::Other(part) => Attachment::Other(ProviderData(part)),
        });
        let calls = calls.into_iter().map(|CallRow { id, name, arguments, provider_data }| ToolCall {
            id,
            name,
            arguments,
            provider_data: ProviderData(provider_data),
        });
        let provider_data = ProviderData(provider_data);
        Self { name, attachments: attachments.collect(), calls: calls.collect(), answers, reasoning, provider_data }
    }
}

#[test]
fn extras_keep_their_released_names() {
    let call = serde_json::json!({ "id": "1", "name": "roll", "arguments": "{}", "sealed": { "signature": "a" } });
    let released = serde_json::json!({ "calls": [call], "reasoning": "Hm.", "sealed": { "thinking": "b" } });
    let extras = Extras::from(ExtrasRow::deserialize(&released).unwrap());
    assert_eq!(serde_json::json!(ExtrasRow::from(extras)), released);
}

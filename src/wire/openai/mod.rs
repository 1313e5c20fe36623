//! OpenAI's Chat Completions, which clients speak to the proxy and the proxy to most providers.

mod body;
mod chunk;
mod parts;
mod request;
mod response;
mod usage;

pub use request::read_request;
pub use response::CompletionWriter;
pub(super) use usage::report_of;

use super::{AnswerForm, AnswerReader, BodyDraft, Messages, Protocol, RequestBody};

/// The Chat Completions API.
pub(super) struct Openai;

impl Protocol for Openai {
    fn key_header(&self, key: &str) -> (&'static str, String) {
        ("authorization", format!("Bearer {key}"))
    }

    fn warning_for(&self, host: &str) -> Option<&'static str> {
        let warning = "Anthropic's OpenAI-compatible endpoint never caches; set `dialect = \"anthropic\"`";
        if host == "api.anthropic.com" { Some(warning) } else { None }
    }

    fn write_request(&self, draft: BodyDraft, messages: &Messages) -> RequestBody {
        body::write_request(draft, messages)
    }

    fn answer_reader(&self, form: AnswerForm, _seed: u64) -> AnswerReader {
        AnswerReader::new(form, Box::new(|json, form| chunk::read_chunk(json, form).map(Some)))
    }

    fn models_path(&self) -> &'static str {
        "models"
    }

    fn context_path(&self, _model: &str) -> String {
        self.models_path().into()
    }
}

//! Google's `generateContent`, as the proxy speaks it to a provider.

mod answer;
mod body;
mod contents;

use super::{AnswerForm, AnswerReader, BodyDraft, Marks, Messages, Protocol, RequestBody, catalog};

/// Opens the id that the proxy gives a call which came without one. Gemini is not sent such ids.
const OWN_CALL_ID: &str = "call_rp";
/// Where a call carries its signature: the same place as on Gemini's Chat Completions endpoint.
const SIGNATURE_MEMBER: &str = "extra_content";

/// The `generateContent` API.
pub struct Gemini;

impl Protocol for Gemini {
    fn key_header(&self, key: &str) -> (&'static str, String) {
        ("x-goog-api-key", key.into())
    }

    fn cache_marks(&self, _wanted: Option<Marks>) -> Option<Marks> {
        None
    }

    fn write_request(&self, draft: BodyDraft, messages: &Messages) -> RequestBody {
        body::write_request(draft, messages)
    }

    fn answer_reader(&self, form: AnswerForm, seed: u64) -> AnswerReader {
        let mut reader = answer::CandidateReader::new(seed);
        AnswerReader::new(form, Box::new(move |json, form| reader.read(json, form).map(Some)))
    }

    fn models_path(&self) -> &'static str {
        "models?pageSize=1000"
    }

    fn context_path(&self, model: &str) -> String {
        catalog::model_path(model)
    }

    fn write_embedding_request(&self, model: &str, texts: &[&str]) -> RequestBody {
        contents::write_embedding_request(model, texts)
    }
}

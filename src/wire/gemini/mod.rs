//! Google's `generateContent`, as the proxy speaks it to a provider.

mod answer;
mod body;
mod contents;

use serde_json::json;

use super::turns::{Dialogue, SystemText};
use super::{AnswerForm, AnswerReader, BodyDraft, CacheMarkKind, Messages, Protocol, RequestBody, catalog};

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

    fn cache_marks(&self, _wanted: Option<CacheMarkKind>) -> Option<CacheMarkKind> {
        None
    }

    fn write_request(&self, mut draft: BodyDraft, messages: &Messages) -> RequestBody {
        let outgoing = draft.prepare(messages);
        let system_text = if draft.traits.refuses_system_text { SystemText::InFirstTurn } else { SystemText::Apart };
        let dialogue = Dialogue::of(&outgoing.prompt, system_text);
        let prompt = contents::WirePrompt::new(&dialogue, &mut draft);
        let method = if draft.options.is_streamed() { "streamGenerateContent?alt=sse" } else { "generateContent" };
        let path = format!("{}:{method}", catalog::model_path(draft.model));
        let settings = body::settings(&mut draft);
        draft.finish(path, prompt, settings)
    }

    fn answer_reader(&self, form: AnswerForm, seed: u64) -> AnswerReader {
        let mut reader = answer::CandidateReader { seed, calls: 0 };
        AnswerReader::new(form, Box::new(move |json, form| reader.read(json, form).map(Some)))
    }

    fn models_path(&self) -> &'static str {
        "models?pageSize=1000"
    }

    fn context_path(&self, model: &str) -> String {
        catalog::model_path(model)
    }

    fn write_embedding_request(&self, model: &str, texts: &[&str]) -> RequestBody {
        let model = catalog::model_path(model);
        let request = |text| json!({ "model": model, "content": { "parts": [{ "text": text }] } });
        let requests: Vec<_> = texts.iter().map(request).collect();
        RequestBody::new(format!("{model}:batchEmbedContents"), json!({ "requests": requests }))
    }
}

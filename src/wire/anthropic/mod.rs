//! Anthropic's Messages API, as the proxy speaks it to a provider.

mod answer;
mod body;
mod messages;

use super::turns::{Dialogue, SystemText};
use super::{AnswerForm, AnswerReader, BodyDraft, CacheMarkKind, Messages, Protocol, RequestBody, catalog};

/// The member of `ProviderData` that carries a reply's thinking blocks, which Claude wants back within a call chain.
pub const SIGNED_THINKING: &str = "anthropic_thinking";

/// The Messages API.
pub struct Anthropic;

impl Protocol for Anthropic {
    fn key_header(&self, key: &str) -> (&'static str, String) {
        ("x-api-key", key.into())
    }

    fn fixed_headers(&self) -> &'static [(&'static str, &'static str)] {
        // The later version refuses `temperature` on every model.
        &[("anthropic-version", "2023-06-01")]
    }

    fn cache_marks(&self, _wanted: Option<CacheMarkKind>) -> Option<CacheMarkKind> {
        Some(CacheMarkKind::Anthropic)
    }

    fn needs_reply_limit(&self) -> bool {
        true
    }

    fn write_request(&self, mut draft: BodyDraft, messages: &Messages) -> RequestBody {
        let outgoing = draft.prepare(messages);
        let mut dialogue = Dialogue::of(&outgoing.prompt, SystemText::Apart);
        dialogue.trim_prefill();
        let prompt = messages::WirePrompt::new(&dialogue, &outgoing.marks, &mut draft);
        let settings = body::settings(&mut draft);
        draft.finish("messages".into(), prompt, settings)
    }

    fn answer_reader(&self, form: AnswerForm, _seed: u64) -> AnswerReader {
        let mut reader = answer::MessageReader::default();
        AnswerReader::new(form, Box::new(move |json, form| reader.read(json, form)))
    }

    fn models_path(&self) -> &'static str {
        "models?limit=1000"
    }

    fn context_path(&self, model: &str) -> String {
        catalog::model_path(model)
    }
}

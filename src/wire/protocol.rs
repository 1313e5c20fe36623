//! The interface behind which each provider's dialect sits.

use serde_json::json;

use super::{AnswerForm, AnswerReader, BodyDraft, CacheMarkKind, Messages, RequestBody};

/// All that differs between the APIs that providers speak. The defaults are those of Chat Completions.
pub trait Protocol: Sync {
    /// Returns the name and value of the header that carries a key.
    fn key_header(&self, key: &str) -> (&'static str, String);

    /// Returns the headers that every request needs.
    fn fixed_headers(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// Returns a warning for the log, if this is the wrong API to speak to a host.
    fn warning_for(&self, _host: &str) -> Option<&'static str> {
        None
    }

    /// Returns the kind of cache mark to send, given the kind that the config or the model rules ask for.
    fn cache_marks(&self, wanted: Option<CacheMarkKind>) -> Option<CacheMarkKind> {
        wanted
    }

    /// Returns whether the API refuses a request that sets no limit on the reply.
    fn needs_reply_limit(&self) -> bool {
        false
    }

    /// Writes the request for a reply. Options that the API lacks are left out, and named in its `adjustments`.
    fn write_request(&self, draft: BodyDraft, messages: &Messages) -> RequestBody;

    /// Returns a reader for one answer. `seed` makes ids for tool calls that come without.
    fn answer_reader(&self, form: AnswerForm, seed: u64) -> AnswerReader;

    /// Returns the path that lists every model.
    fn models_path(&self) -> &'static str;

    /// Returns the path whose answer gives a model's context size.
    fn context_path(&self, model: &str) -> String;

    /// Writes the request for the embeddings of `texts`.
    fn write_embedding_request(&self, model: &str, texts: &[&str]) -> RequestBody {
        RequestBody::new("embeddings".into(), json!({ "model": model, "input": texts }))
    }
}

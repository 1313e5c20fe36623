//! Asking a provider for the size of a model's context.

use serde_json::Value;

use crate::upstream::UpstreamError;
use crate::upstream::endpoint::Endpoint;
use crate::upstream::rules::ModelRules;
use crate::wire::catalog;

/// Where llama.cpp, Ollama and LM Studio say what a model was loaded with. They lie beside `/v1`.
const LOCAL_PATHS: [&str; 3] = ["props", "api/ps", "api/v1/models"];

/// What came of asking for a size.
pub enum ProbeOutcome {
    /// The size, or None if the provider gives none.
    Answered(Option<usize>),
    /// The server is down, the key is wrong, or the model is not loaded yet.
    TooEarly,
}

/// Asks the provider's API for a model's context size, and then the paths of local servers.
pub async fn probe(endpoint: &Endpoint, model: &str) -> ProbeOutcome {
    let base_url = &endpoint.config().base_url;
    let own_path = ModelRules::of(endpoint.config(), model).last(|rule| rule.context_path.clone());
    let path = own_path.unwrap_or_else(|| endpoint.protocol().context_path(model));
    let description = match endpoint.get(base_url.join(&path)).await {
        Err(UpstreamError::Unreachable { .. } | UpstreamError::OutOfFiles) => return ProbeOutcome::TooEarly,
        // llama.cpp answers 503 while it loads.
        Err(UpstreamError::Refused { status, .. }) if matches!(status.as_u16(), 401 | 503) => {
            return ProbeOutcome::TooEarly;
        }
        answer => answer.unwrap_or_default(),
    };
    if let Some(tokens) = catalog::read_context(&description, model) {
        return ProbeOutcome::Answered(Some(tokens));
    }
    for path in LOCAL_PATHS {
        let answer = endpoint.get(base_url.beside(path)).await.unwrap_or(Value::Null);
        match catalog::read_context(&answer, model) {
            Some(tokens) => return ProbeOutcome::Answered(Some(tokens)),
            None if answer["models"].is_array() => return ProbeOutcome::TooEarly,
            None => {}
        }
    }
    ProbeOutcome::Answered(None)
}

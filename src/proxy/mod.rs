//! The OpenAI-compatible face: `/v1` and `/p/PROFILE/v1`.

mod access;
mod respond;
mod stream;

use std::sync::Arc;
use std::time::Instant;

use axum::extract::{Path, Request, State};
use axum::routing::{any, get, post};
use axum::{Json, Router, middleware};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::oneshot;
use tokio::task::block_in_place;

use crate::http::{ApiError, ApiResult, App, Shared, bearer, header, read_body};
use crate::session::{Caller, ChatRequest, ReplySink};
use respond::Responder;

const MAX_REQUEST_BYTES: usize = 32 << 20;
/// Parsing a larger one on the async worker would hold up every stream.
const QUICK_REQUEST_BYTES: usize = 1 << 20;

#[derive(Deserialize)]
struct Names {
    profile: Option<String>,
    model: Option<String>,
}

pub fn router(app: &Arc<App>) -> Router<Arc<App>> {
    let api = Router::new()
        .route("/chat/completions", post(chat).options(access::preflight))
        .route("/models", get(models).options(access::preflight))
        .route("/models/{*model}", get(model).options(access::preflight))
        .route("/responses", any(refuse_responses))
        .route("/completions", any(refuse_responses));
    let checked = middleware::from_fn_with_state(Arc::clone(app), access::check);
    Router::new().nest("/v1", api.clone()).nest("/p/{profile}/v1", api).route_layer(checked)
}

async fn chat(State(app): Shared, Path(names): Path<Names>, request: Request) -> ApiResult {
    let (head, body) = request.into_parts();
    let key = bearer(&head.headers).map(String::from);
    let (listed_key, forwarded_key) = if app.client_keys.is_empty() { (None, key) } else { (key, None) };
    let conversation = header(&head.headers, "x-agentrp-conversation").map(Into::into);
    let caller = Caller { listed_key, forwarded_key, conversation, profile: names.profile };
    let body = read_body(body, MAX_REQUEST_BYTES).await?;
    let is_quick = body.len() <= QUICK_REQUEST_BYTES;
    let parse = || ChatRequest::parse(body, caller);
    let request = if is_quick { parse() } else { block_in_place(parse) }?;
    let (client, events) = ReplySink::channel();
    let (failed, failure) = oneshot::channel();
    let responder = Responder::new(&request, events, failure);
    app.spawn(|app| see_through(app, request, client, failed));
    responder.respond().await
}

/// Every request ends here, however it ends.
async fn see_through(app: Arc<App>, request: ChatRequest, client: ReplySink, failed: oneshot::Sender<ApiError>) {
    let started = Instant::now();
    app.metrics.begin();
    let outcome = app.sessions.answer(request, &client).await;
    let (took, usage) = (started.elapsed(), outcome.as_ref().copied().unwrap_or_default());
    let failure = outcome.err().map(ApiError::from);
    let code = failure.as_ref().map_or("ok", |error| error.code);
    app.metrics.end(code, took, usage);
    tracing::info!(
        outcome = code,
        ms = took.as_millis(),
        prompt_tokens = usage.prompt_tokens,
        cached_tokens = usage.cached_tokens,
        "chat"
    );
    if let Some(error) = failure {
        _ = failed.send(error);
    }
}

fn describe(name: &str) -> Value {
    json!({ "id": name, "object": "model", "created": 0, "owned_by": "agentrp-proxy" })
}

async fn models(State(app): Shared, Path(names): Path<Names>) -> ApiResult<Json<Value>> {
    let mut profiles = app.sessions.library.profiles().await?;
    profiles.retain(|(name, _)| names.profile.as_ref().is_none_or(|only| only == name));
    if names.profile.is_some() && profiles.is_empty() {
        return Err(ApiError::not_found("there is no such profile; GET /v1/models lists them"));
    }
    Ok(Json(json!({ "object": "list", "data": profiles.iter().map(|(name, _)| describe(name)).collect::<Value>() })))
}

async fn model(State(app): Shared, Path(names): Path<Names>) -> ApiResult<Json<Value>> {
    let model = names.model.unwrap_or_default();
    let profile = names.profile.as_deref().or(model.split('@').next()).unwrap_or_default();
    let found = app.sessions.library.profile(profile).await?;
    found
        .map(|_| Json(describe(&model)))
        .ok_or_else(|| ApiError::not_found("there is no such model; GET /v1/models lists them"))
}

async fn refuse_responses() -> ApiError {
    ApiError::not_found(
        "this proxy speaks Chat Completions only; have the client call /v1/chat/completions \
         (in the AI SDK, use openai.chat(model) or the openai-compatible provider)",
    )
}

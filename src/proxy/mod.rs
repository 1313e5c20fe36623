//! The OpenAI-compatible face: `/v1` and `/p/PROFILE/v1`.

mod access;
mod models;
mod pasted;
mod respond;
mod responses;
mod stream;

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Path, State};
use axum::handler::Handler;
use axum::middleware::from_fn_with_state;
use axum::routing::{any, get, post};
use axum::{Extension, Router};
use serde::Deserialize;
use tokio::task::block_in_place;

use crate::ambient;
use crate::http::{
    ApiError, ApiResult, App, RequestRecord, Shared, no_route, note_arrival, read_body, record_ending, wrong_method,
};
use crate::turn::{Audience, Caller, Request};
use crate::wire::RequestError;
use crate::wire::openai::{CompletionWriter, read_request};
use crate::words::phrase;
pub use pasted::mend_address;
use respond::Responder;

const MAX_REQUEST_BYTES: usize = 32 << 20;
/// Parsing a larger one on the async worker would hold up every stream.
const QUICK_REQUEST_BYTES: usize = 1 << 20;

#[derive(Deserialize)]
struct PathNames {
    profile: Option<String>,
    model: Option<String>,
}

/// Returns the routes, behind their guards. A request meets the last layer first.
pub fn router(app: &Arc<App>) -> Router<Arc<App>> {
    let api = Router::new()
        .route("/chat/completions", post(chat))
        .route("/models", get(models::list))
        .route("/models/{*model}", get(models::get))
        .route("/responses", post(responses::create))
        .route("/completions", any(refuse_text_completion));
    let noting = from_fn_with_state(Arc::clone(app), note_arrival);
    Router::new()
        .nest("/v1", api.clone())
        .nest("/p/{profile}/v1", api)
        .method_not_allowed_fallback(wrong_method)
        .route_layer(from_fn_with_state(Arc::clone(app), access::check_key))
        .route_layer(access::cors(app))
        .route_layer(from_fn_with_state(Arc::clone(app), access::check_origin))
        .route_layer(from_fn_with_state(Arc::clone(app), record_ending))
        .route_layer(noting.clone())
        .fallback(no_route.layer(access::cors(app)).layer(noting))
}

async fn chat(
    State(app): Shared,
    Path(names): Path<PathNames>,
    Extension(record): Extension<Arc<RequestRecord>>,
    Extension(caller): Extension<Caller>,
    audience: Audience,
    body: Body,
) -> ApiResult {
    let caller = Caller { profile: names.profile, ..caller };
    let admission = app.engine.admit().await?;
    let body = read_body(body, MAX_REQUEST_BYTES).await?;
    let chat = parse(&body, read_request)?;
    check_model(&chat.model, &caller)?;
    let writer = CompletionWriter::new(&chat.model, &chat.options, ambient::random(), ambient::now_ms());
    let is_streamed = chat.options.is_streamed();
    let request = Request { chat, caller, as_sent: Some(body) };
    let language = audience.language;
    let events =
        app.play(record, audience, async |app, client| access::answer(&app, request, admission, &client).await);
    let responder = Responder::new(writer, events, language);
    if is_streamed { responder.streamed().await } else { responder.whole().await }
}

fn parse<T>(body: &[u8], read: impl FnOnce(&[u8]) -> Result<T, RequestError>) -> Result<T, RequestError> {
    if body.len() <= QUICK_REQUEST_BYTES { read(body) } else { block_in_place(|| read(body)) }
}

fn check_model(model: &str, caller: &Caller) -> ApiResult<()> {
    if model.is_empty() && caller.profile.is_none() {
        return Err(ApiError::bad_request(phrase!("request-no-model")));
    }
    Ok(())
}

async fn refuse_text_completion() -> ApiError {
    ApiError::not_found(phrase!("request-text-completion"))
}

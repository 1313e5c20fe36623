//! The side port: one Session's live page, the panels that chat clients embed, and the frames that card code runs in.
//!
//! The token in the path is the only credential. A stage's plays one Session, and an embed's reads one message. Card code
//! sees neither.

mod actions;
mod activity;
mod amendments;
mod caller;
mod embed;
mod generate;
mod grants;
mod pages;
mod scripts;
mod view;

use std::sync::Arc;

use axum::Router;
use axum::extract::{FromRequestParts, Path, Request, State};
use axum::http::HeaderValue;
use axum::http::header::{ACCESS_CONTROL_ALLOW_ORIGIN, CACHE_CONTROL};
use axum::http::request::Parts;
use axum::middleware::{Next, from_fn_with_state, map_response};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use serde::Deserialize;
use utoipa::openapi::OpenApi;

use crate::cast::LoadedCast;
use crate::chat::PieceId;
use crate::content::{Owner, Script};
use crate::http::{ApiError, ApiResult, App, Routes, Shared, browser_file, described, sync_before_answering};
use crate::live::Branch;

/// Returns every route of the side port.
pub fn router(app: &Arc<App>) -> Router<Arc<App>> {
    // Frames and embeds have no origin, so what they load is open to all.
    let for_any_origin = Router::new()
        .route("/e/{token}", get(pages::embed))
        .route("/e/{token}/message", get(embed::message))
        .route("/e/{token}/portrait", get(embed::portrait))
        .route_layer(from_fn_with_state(Arc::clone(app), caller::by_embed_link))
        .route("/files/{*path}", get(browser_file))
        .route("/e/frame", get(pages::embedded_frame))
        .route_layer(from_fn_with_state(Arc::clone(app), allow_any_origin));
    let synced = from_fn_with_state(Arc::clone(app), sync_before_answering);
    Router::new()
        .route("/s/{token}", get(pages::stage))
        .route("/s/{token}/activity", get(activity::current))
        .route("/s/{token}/events", get(activity::stream))
        .route("/s/{token}/view", get(view::story))
        .route("/s/{token}/content", get(view::content))
        .route("/s/{token}/messages/{node}", get(view::message))
        .route("/s/{token}/images/{which}", get(view::picture))
        .route("/s/{token}/script", post(scripts::prepare))
        .route("/s/{token}/actions", post(actions::act).route_layer(synced))
        .route("/s/{token}/generate", post(generate::stream))
        .route_layer(from_fn_with_state(Arc::clone(app), caller::by_stage_link))
        .route("/frame", get(pages::frame))
        .route("/carrier", get(pages::carrier))
        .route_layer(from_fn_with_state(Arc::clone(app), require_own_origin))
        .merge(for_any_origin)
        .route_layer(map_response(uncached_by_default))
}

/// Returns the OpenAPI document from which the pages' types are made. Only our own pages call these routes.
pub fn document() -> OpenApi {
    described("agentrp-proxy's stage", Routes::new().into_openapi())
}

async fn require_own_origin(State(app): Shared, request: Request, next: Next) -> ApiResult {
    app.hosts.check_stage_origin(request.headers())?;
    app.catch_up().await?;
    Ok(next.run(request).await)
}

async fn allow_any_origin(State(app): Shared, request: Request, next: Next) -> ApiResult {
    app.hosts.check(request.headers())?;
    Ok(([(ACCESS_CONTROL_ALLOW_ORIGIN, "*")], next.run(request).await).into_response())
}

async fn uncached_by_default(mut response: Response) -> Response {
    response.headers_mut().entry(CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    response
}

/// The head of the Session that the stage's link in the path opens.
struct StageHead(Branch);

#[derive(Deserialize)]
struct StagePath {
    token: String,
}

impl FromRequestParts<Arc<App>> for StageHead {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> ApiResult<Self> {
        let Path(StagePath { token }) =
            Path::from_request_parts(parts, app).await.map_err(|error| ApiError::bad_request(error.body_text()))?;
        Ok(Self(Branch::at_head(&app.sessions.by_stage_token(&token).await?).await?))
    }
}

/// Returns the enabled script that the view lists under `key`.
fn find_script<'a>(cast: &'a LoadedCast, key: &str) -> ApiResult<(Owner, &'a Script)> {
    let mut scripts = cast.content().scripts();
    let found = scripts.find(|(owner, script)| script.enabled && PieceId::script(*owner, script).as_str() == key);
    found.ok_or_else(|| ApiError::not_found("there is no such script"))
}

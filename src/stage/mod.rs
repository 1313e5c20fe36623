//! The side port: one Session's live page, the panels that chat clients embed, and the frames that card code runs in.
//!
//! The token in the path is the only credential. A stage's plays one Session, and an embed's reads one message. Card code
//! sees neither.

mod actions;
mod activity;
mod amendments;
mod caller;
mod confinement;
mod detached;
mod embed;
mod game;
mod generate;
mod grants;
mod home_screen;
mod links;
mod map;
mod message;
mod moves;
mod pages;
mod pictures;
mod scripts;
mod view;

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::HeaderValue;
use axum::http::header::{ACCESS_CONTROL_ALLOW_ORIGIN, CACHE_CONTROL, X_DNS_PREFETCH_CONTROL};
use axum::middleware::{Next, from_fn_with_state, map_response};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Router};
use utoipa::openapi::OpenApi;
use utoipa_axum::routes;

use crate::cast::LoadedCast;
use crate::chat::PieceId;
use crate::content::{Owner, Script};
use crate::http::{ApiError, ApiResult, App, Routes, Shared, browser_file, described, sync_before_answering};
use crate::words::phrase;

/// Returns every route of the side port.
pub fn router(app: &Arc<App>) -> Router<Arc<App>> {
    // Frames and embeds have no origin, so what they load is open to all.
    let for_any_origin = Router::from(embed_routes())
        .route("/e/{token}", get(pages::embed))
        .route("/e/{token}/portrait", get(embed::portrait))
        .route_layer(from_fn_with_state(Arc::clone(app), caller::by_embed_link))
        .route("/files/{*path}", get(browser_file))
        .route("/e/trial", get(pages::trial))
        .route("/e/frame", get(confinement::embedded_frame))
        .route_layer(from_fn_with_state(Arc::clone(app), allow_any_origin));
    Router::from(action_routes())
        .route_layer(from_fn_with_state(Arc::clone(app), sync_before_answering))
        .route_layer(Extension(Arc::new(detached::DetachedMoves::default())))
        .merge(story_routes())
        .route("/s/{token}", get(pages::stage))
        .route("/s/{token}/images/{which}", get(pictures::picture))
        .route("/s/{token}/manifest", get(home_screen::manifest))
        .route("/s/{token}/icon", get(home_screen::icon))
        .route_layer(from_fn_with_state(Arc::clone(app), caller::by_stage_link))
        .route("/frame", get(confinement::frame))
        .route("/carrier", get(confinement::carrier))
        .route_layer(from_fn_with_state(Arc::clone(app), require_own_origin))
        .merge(for_any_origin)
        .route_layer(map_response(with_common_headers))
}

/// Returns whether a path could be one of this port's.
pub fn has_path(path: &str) -> bool {
    matches!(path.split('/').nth(1), Some("s" | "e" | "files" | "frame" | "carrier"))
}

/// Returns the OpenAPI document from which the pages' types are made. Only our own pages call these routes.
pub fn document() -> OpenApi {
    described("agentrp-proxy's stage", story_routes().merge(action_routes()).merge(embed_routes()).into_openapi())
}

fn story_routes() -> Routes {
    Routes::new()
        .routes(routes!(activity::current))
        .routes(routes!(activity::stream))
        .routes(routes!(view::story))
        .routes(routes!(view::content))
        .routes(routes!(message::drawn))
        .routes(routes!(map::stretches))
        .routes(routes!(scripts::prepare))
        .routes(routes!(generate::stream))
}

fn action_routes() -> Routes {
    Routes::new().routes(routes!(actions::act))
}

fn embed_routes() -> Routes {
    Routes::new().routes(routes!(embed::message))
}

async fn require_own_origin(State(app): Shared, request: Request, next: Next) -> ApiResult {
    app.access.check_stage_origin(request.headers())?;
    app.catch_up().await?;
    Ok(next.run(request).await)
}

async fn allow_any_origin(State(app): Shared, request: Request, next: Next) -> ApiResult {
    app.access.check_host(request.headers())?;
    Ok(([(ACCESS_CONTROL_ALLOW_ORIGIN, "*")], next.run(request).await).into_response())
}

async fn with_common_headers(mut response: Response) -> Response {
    // The name in a link that a card or a model wrote could carry the story to whoever answers for it.
    response.headers_mut().insert(X_DNS_PREFETCH_CONTROL, HeaderValue::from_static("off"));
    response.headers_mut().entry(CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    response
}

/// Returns the enabled script that the view lists under `key`.
fn find_script<'a>(cast: &'a LoadedCast, key: &str) -> ApiResult<(Owner, &'a Script)> {
    let mut scripts = cast.content().scripts();
    let found = scripts.find(|(owner, script)| script.enabled && PieceId::script(*owner, script).as_str() == key);
    found.ok_or_else(|| ApiError::not_found(phrase!("stage-no-such-script")))
}

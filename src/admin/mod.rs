//! The admin face: the console and `/admin/api`, and the part of both that a player has at `/player`.

mod access;
mod export;
mod gifts;
mod key_test_limit;
mod keys;
mod ledger;
mod library;
mod limits;
mod me;
mod openapi;
mod players;
mod profile_items;
mod profiles;
mod removal;
mod sessions;
mod setup;
mod versions;
mod visitor;

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Router};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::http::{ApiError, ApiResult, App, Query, Routes, Shared, browser_file, page, sync_before_answering};
use crate::live::StageLinks;
use crate::words::phrase;
pub use openapi::document;
use visitor::{OwnerLibrary, require_admin, require_player};

const ADMIN_API: &str = "/admin/api";
const PLAYER_API: &str = "/player/api";

/// Returns the pages, and both APIs behind their guards.
pub fn router(app: &Arc<App>) -> Router<Arc<App>> {
    let console = get(async |links: StageLinks| page("console/index.html", Some(&links.trial())));
    let admin = Router::new()
        .nest(ADMIN_API, owners_routes().merge(admins_routes()).into())
        .route("/metrics", get(async |State(app): Shared| app.metrics.render()))
        .route_layer(from_fn_with_state(Arc::clone(app), require_admin))
        .route("/admin", console.clone())
        .route("/admin/", console.clone())
        .route_layer(from_fn_with_state(Arc::clone(app), refuse_other_machines));
    let player_api = Router::new()
        .nest(PLAYER_API, owners_routes().merge(me::router()).into())
        .route_layer(from_fn_with_state(Arc::clone(app), require_player));
    let player_page = Router::new()
        .route("/player", console.clone())
        .route("/player/", console)
        .route_layer(from_fn_with_state(Arc::clone(app), refuse_stage_hosts));
    admin
        .merge(player_api)
        .merge(player_page)
        .route("/admin/files/{*path}", get(browser_file))
        .route_layer(from_fn_with_state(Arc::clone(app), sync_before_answering))
        .route_layer(Extension(Arc::new(key_test_limit::KeyTestLimit::default())))
        .route_layer(Extension(Arc::new(export::Exports::default())))
        .route_layer(Extension(Arc::new(library::Imports::default())))
        .route_layer(Extension(Arc::new(library::Uploads::new(Arc::clone(&app.store)))))
        .route_layer(from_fn_with_state(Arc::clone(app), check_origin))
}

/// Returns the routes that the admin and each player have, for their own things.
fn owners_routes() -> Routes {
    let routes = library::router().merge(profiles::router()).merge(sessions::router()).merge(ledger::router());
    routes.routes(routes!(export::get))
}

/// Returns the routes that only the admin has.
fn admins_routes() -> Routes {
    let routes = library::admin_router().merge(setup::router()).merge(players::router()).merge(keys::router());
    routes.merge(access::router()).merge(gifts::router()).merge(removal::router()).routes(routes!(openapi::get))
}

async fn check_origin(State(app): Shared, request: Request, next: Next) -> ApiResult {
    app.access.check_own_origin(request.headers())?;
    Ok(next.run(request).await)
}

async fn refuse_other_machines(State(app): Shared, request: Request, next: Next) -> ApiResult {
    app.access.check_admin(&request)?;
    Ok(next.run(request).await)
}

/// A page that keeps a key must not share its origin with the stage, which a tunnel's host serves.
async fn refuse_stage_hosts(State(app): Shared, request: Request, next: Next) -> ApiResult {
    if app.access.came_by_added_host(request.headers()) {
        return Err(ApiError::forbidden(phrase!("request-player-page-by-tunnel")));
    }
    Ok(next.run(request).await)
}

/// A list, as OpenAI's API writes one.
#[derive(Serialize, ToSchema)]
struct List<T> {
    /// Always `list`.
    object: &'static str,
    data: Vec<T>,
}

impl<T> FromIterator<T> for List<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self { object: "list", data: items.into_iter().collect() }
    }
}

/// Returns a file that a browser saves and never interprets.
fn download(filename: &str, content: impl Into<Body>) -> Response {
    let disposition = format!("attachment; filename*=UTF-8''{}", utf8_percent_encode(filename, NON_ALPHANUMERIC));
    (
        [(CONTENT_TYPE, "application/octet-stream"), (X_CONTENT_TYPE_OPTIONS, "nosniff")],
        [(CONTENT_DISPOSITION, disposition)],
        content.into(),
    )
        .into_response()
}

#[derive(serde::Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Page {
    /// How many to pass over.
    offset: Option<u32>,
    /// 100 by default, and 1,000 at most.
    limit: Option<u32>,
}

impl Page {
    fn bounds(&self) -> (u32, u32) {
        (self.offset.unwrap_or(0), self.limit.unwrap_or(100).min(1_000))
    }
}

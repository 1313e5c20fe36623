//! The admin face: the console and `/admin/api`, and the part of both that a player has at `/player`.

mod keys;
mod ledger;
mod library;
mod limits;
mod me;
mod players;
mod profiles;
mod sessions;
mod setup;
mod versions;
mod visitor;

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{FromRequestParts, Request, State};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS};
use axum::http::request::Parts;
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Json, Router};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::http::{ApiError, ApiResult, App, Shared, browser_file, page, sync_before_answering};
use visitor::{OwnerLibrary, require_admin, require_player};

/// Returns the pages, and both APIs behind their guards.
pub fn router(app: &Arc<App>) -> Router<Arc<App>> {
    let of_owner = library::router().merge(profiles::router()).merge(sessions::router(app)).merge(ledger::router());
    let of_admin = library::admin_router().merge(setup::router()).merge(players::router()).merge(keys::router());
    let admin = Router::new()
        .nest("/admin/api", of_owner.clone().merge(of_admin))
        .route("/metrics", get(async |State(app): Shared| app.metrics.render()))
        .route_layer(from_fn_with_state(Arc::clone(app), require_admin));
    let player = Router::new()
        .nest("/player/api", of_owner.merge(me::router()))
        .route_layer(from_fn_with_state(Arc::clone(app), require_player));
    let console = get(async || page("console/index.html"));
    admin
        .merge(player)
        .route("/admin", console.clone())
        .route("/admin/", console.clone())
        .route("/player", console.clone())
        .route("/player/", console)
        .route("/admin/files/{*path}", get(browser_file))
        .route_layer(from_fn_with_state(Arc::clone(app), sync_before_answering))
        .route_layer(Extension(Arc::new(library::Imports::default())))
        .route_layer(Extension(Arc::new(library::Uploads::new(Arc::clone(&app.store)))))
        .route_layer(from_fn_with_state(Arc::clone(app), check_origin))
}

async fn check_origin(State(app): Shared, request: Request, next: Next) -> ApiResult {
    app.hosts.check_own_origin(request.headers())?;
    Ok(next.run(request).await)
}

fn list(items: impl IntoIterator<Item = Value>) -> Json<Value> {
    Json(json!({ "object": "list", "data": Value::from_iter(items) }))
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

/// Query parameters, refused in our own error format.
struct Query<T>(T);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Query<T> {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> ApiResult<Self> {
        axum::extract::Query::try_from_uri(&parts.uri)
            .map(|query| Self(query.0))
            .map_err(|error| ApiError::bad_request(error.body_text()))
    }
}

#[derive(serde::Deserialize)]
struct Page {
    offset: Option<u32>,
    limit: Option<u32>,
}

impl Page {
    fn bounds(&self) -> (u32, u32) {
        (self.offset.unwrap_or(0), self.limit.unwrap_or(100).min(1_000))
    }
}

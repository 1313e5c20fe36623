//! The admin face: the console's page and `/admin/api`.

mod library;
mod profiles;
mod sessions;

use std::sync::Arc;

use axum::extract::{FromRequestParts, Path, Request, State};
use axum::http::StatusCode;
use axum::http::header::{CACHE_CONTROL, CONTENT_DISPOSITION, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS};
use axum::http::request::Parts;
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::config::PREVIEW;
use crate::http::{ApiError, ApiResult, App, Shared, bearer, browser_file, page};

pub fn router(app: &Arc<App>) -> Router<Arc<App>> {
    let api = Router::new()
        .route("/upstreams", get(upstreams))
        .route("/upstreams/{name}/test", post(test_upstream))
        .merge(library::router())
        .merge(profiles::router())
        .merge(sessions::router());
    let console = get(async || page("console/index.html"));
    Router::new()
        .nest("/admin/api", api)
        .route("/metrics", get(async |State(app): Shared| app.metrics.render()))
        .route_layer(from_fn_with_state(Arc::clone(app), check_token))
        .route("/admin", console.clone())
        .route("/admin/", console)
        .route("/admin/files/{*path}", get(browser_file))
        .route_layer(from_fn_with_state(Arc::clone(app), check_origin))
}

async fn check_origin(State(app): Shared, request: Request, next: Next) -> ApiResult {
    app.hosts.check_own_origin(request.headers(), false)?;
    Ok(next.run(request).await)
}

async fn check_token(State(app): Shared, request: Request, next: Next) -> ApiResult {
    if !bearer(request.headers()).is_some_and(|token| app.admin_token.matches(token)) {
        let message = "send the admin token as `Authorization: Bearer TOKEN`; the proxy prints it when it starts";
        return Err(ApiError::new(StatusCode::UNAUTHORIZED, "invalid_admin_token", message));
    }
    Ok(([(CACHE_CONTROL, "no-store")], next.run(request).await).into_response())
}

async fn upstreams(State(app): Shared) -> Json<Value> {
    let listed = app.sessions.upstreams.configs().map(|upstream| {
        json!({ "name": upstream.name, "host": upstream.base_url.host(), "model": upstream.model, "has_key": upstream.api_key.is_some() })
    });
    list(listed.chain([json!({ "name": PREVIEW })]))
}

async fn test_upstream(State(app): Shared, Path(name): Path<String>) -> ApiResult<Json<Value>> {
    // The provider's 401 must not look like ours.
    let failed = |error| ApiError::new(StatusCode::BAD_GATEWAY, "upstream_failed", error);
    Ok(Json(json!({ "models": app.sessions.upstreams.models(&name).await.map_err(failed)? })))
}

fn list(items: impl IntoIterator<Item = Value>) -> Json<Value> {
    Json(json!({ "object": "list", "data": Value::from_iter(items) }))
}

/// A file that a browser saves and never interprets.
fn download(filename: &str, bytes: Vec<u8>) -> Response {
    let disposition = format!("attachment; filename*=UTF-8''{}", utf8_percent_encode(filename, NON_ALPHANUMERIC));
    (
        [(CONTENT_TYPE, "application/octet-stream"), (X_CONTENT_TYPE_OPTIONS, "nosniff")],
        [(CONTENT_DISPOSITION, disposition)],
        bytes,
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

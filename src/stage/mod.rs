//! The side port: one Session's live page, and the empty frame that card code runs in.
//!
//! The token in the path is the only credential, and it opens one Session. Frames never see it.

mod actions;
mod scripts;
mod view;

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{Path, Request, State};
use axum::http::header::{ACCESS_CONTROL_ALLOW_ORIGIN, CACHE_CONTROL, CONTENT_SECURITY_POLICY};
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::sse::{Event, KeepAlive};
use axum::response::{Html, IntoResponse, Sse};
use axum::routing::{get, post};
use serde_json::json;

use crate::http::{ApiError, ApiResult, App, Shared, browser_file, page};
use crate::sandbox;
use crate::session::Branch;

/// Changes within this time reach the page as one.
const EVENT_PAUSE: Duration = Duration::from_millis(40);

pub fn router(app: &Arc<App>) -> Router<Arc<App>> {
    // Frames have no origin, so the code they load is open to all. It is the same code for everyone.
    let public = Router::new()
        .route("/files/{*path}", get(browser_file))
        .route_layer(from_fn_with_state(Arc::clone(app), check_host));
    Router::new()
        .route("/frame", get(frame))
        .route("/carrier", get(carrier))
        .route("/s/{token}", get(stage))
        .route("/s/{token}/events", get(events))
        .route("/s/{token}/view", get(view::story))
        .route("/s/{token}/content", get(view::content))
        .route("/s/{token}/messages/{node}", get(view::message))
        .route("/s/{token}/images/{which}", get(view::picture))
        .route("/s/{token}/script", post(scripts::prepare))
        .route("/s/{token}/actions", post(actions::act))
        .route_layer(from_fn_with_state(Arc::clone(app), check_origin))
        .merge(public)
}

async fn check_origin(State(app): Shared, request: Request, next: Next) -> ApiResult {
    app.hosts.check_own_origin(request.headers(), true)?;
    let mut response = next.run(request).await;
    response.headers_mut().entry(CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    Ok(response)
}

async fn check_host(State(app): Shared, request: Request, next: Next) -> ApiResult {
    app.hosts.check(request.headers())?;
    Ok(([(ACCESS_CONTROL_ALLOW_ORIGIN, "*")], next.run(request).await).into_response())
}

async fn newest<'a>(app: &'a App, token: &str) -> ApiResult<Branch<'a>> {
    Ok(Branch::at_newest(&app.sessions, &app.sessions.by_stage_token(token).await?).await?)
}

/// A dead link gets the page too, which explains it better than JSON would.
async fn stage(State(app): Shared, Path(token): Path<String>) -> ApiResult {
    let failure = app.sessions.by_stage_token(&token).await.err().map(ApiError::from);
    Ok((failure.map_or(StatusCode::OK, |error| error.status), page("stage/index.html")?).into_response())
}

/// The header keeps its origin opaque however it is opened.
async fn frame() -> impl IntoResponse {
    let policy = [(CONTENT_SECURITY_POLICY, "sandbox allow-scripts allow-forms; frame-ancestors 'self'")];
    (policy, Html(sandbox::browser_file("frame/index.html").unwrap_or_default()))
}

/// An empty page that the stage fills: see `frames/stage/carrier.js`.
async fn carrier() -> impl IntoResponse {
    let policy = [(CONTENT_SECURITY_POLICY, "frame-ancestors 'self'")];
    (policy, Html(sandbox::browser_file("stage/carrier.html").unwrap_or_default()))
}

/// Sends the draft, or null, whenever the Session or a grant changes.
async fn events(State(app): Shared, Path(token): Path<String>) -> ApiResult {
    let session = app.sessions.by_stage_token(&token).await?;
    let mut activity = session.activity.subscribe();
    activity.mark_changed();
    let watched = (session, activity, app.sessions.library.grant_changes.subscribe(), app.stopping.subscribe());
    let events = futures_util::stream::unfold(watched, async |(session, mut activity, mut grants, mut stopping)| {
        tokio::select! {
            _ = activity.changed() => tokio::time::sleep(EVENT_PAUSE).await,
            _ = grants.changed() => {}
            _ = stopping.changed() => return None,
        }
        let event = Event::default().data(json!(*activity.borrow_and_update()).to_string());
        Some((Ok::<_, Infallible>(event), (session, activity, grants, stopping)))
    });
    Ok(Sse::new(events).keep_alive(KeepAlive::default()).into_response())
}

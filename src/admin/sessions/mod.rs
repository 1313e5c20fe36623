//! `/admin/api/sessions`.

mod export;
mod listing;
mod memory;
mod messages;
mod nodes;
mod state;
mod story;
mod summary;
mod tree;
mod turns;

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{FromRequestParts, Path, Request, State};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::middleware::{Next, from_fn_with_state};
use axum::routing::get;
use axum::{Extension, Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{OwnerLibrary, Query};
use crate::chat::NodeId;
use crate::content::MAX_TITLE_BYTES;
use crate::http::{ApiError, ApiResult, App, Part, Shared, read_json};
use crate::live::{Branch, OpenSession, SessionError, Sessions, StageLinks};
use crate::play::Dispatcher;
use crate::store::Store;
pub use turns::describe_prompt;

const MAX_QUERY_CHARS: usize = 200;

/// Returns the routes. Those of one Session are only for its player and the admin.
pub fn router(app: &Arc<App>) -> Router<Arc<App>> {
    Router::new()
        .route("/sessions/{id}", get(tree::get).patch(rename).delete(delete))
        .route("/sessions/{id}/summary", get(summary::get))
        .route("/sessions/{id}/nodes/{node}", get(nodes::get))
        .route("/sessions/{id}/messages", get(messages::get))
        .route("/sessions/{id}/state", get(state::get).put(state::put))
        .route("/sessions/{id}/story", get(story::get))
        .route("/sessions/{id}/memory", get(memory::get).patch(memory::patch))
        .route("/sessions/{id}/turns", get(turns::list))
        .route("/sessions/{id}/turns/{number}", get(turns::get))
        .route("/sessions/{id}/export", get(export::get))
        .route_layer(from_fn_with_state(Arc::clone(app), open_own_session))
        .route("/sessions", get(listing::get).post(begin))
}

#[derive(Deserialize)]
struct SessionPath {
    id: String,
}

/// Opens the Session in the path for its handler. Another player's is refused as if there were none.
async fn open_own_session(
    State(app): Shared,
    owner: OwnerLibrary,
    Path(path): Path<SessionPath>,
    mut request: Request,
    next: Next,
) -> ApiResult {
    let session = app.sessions.by_id(&path.id).await?;
    if owner.player_name().is_some_and(|player| session.record().player.as_deref() != Some(player)) {
        return Err(SessionError::NotFound("Session").into());
    }
    request.extensions_mut().insert(session);
    Ok(next.run(request).await)
}

/// How a handler gets the Session in its path.
type OwnSession = Extension<OpenSession>;

#[derive(Deserialize)]
struct NodeQuery {
    /// Unset is the head.
    node: Option<NodeId>,
}

#[derive(Deserialize)]
struct NewSession {
    profile: String,
    /// Counted from 0.
    #[serde(default)]
    greeting: usize,
}

#[derive(Deserialize)]
struct NewTitle {
    title: Option<String>,
}

/// The branch at the `node` that the query names, or else at the Session's head.
struct BranchAt(Branch);

impl<S: Send + Sync> FromRequestParts<S> for BranchAt {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> ApiResult<Self> {
        let Query(NodeQuery { node }) = Query::from_request_parts(parts, state).await?;
        let session: &OpenSession = parts.extensions.get().ok_or_else(ApiError::crashed)?;
        Ok(Self(Branch::at(session, node.unwrap_or(session.head())).await?))
    }
}

fn unless_blank(text: Option<&str>) -> Option<&str> {
    text.map(str::trim).filter(|text| !text.is_empty())
}

/// Returns the text of a search, unless it is blank. Fails if it is too long.
fn checked_search(text: Option<&str>) -> ApiResult<Option<&str>> {
    let text = unless_blank(text);
    if text.is_some_and(|text| text.chars().count() > MAX_QUERY_CHARS) {
        return Err(ApiError::bad_request(format!("a search can have {MAX_QUERY_CHARS} characters")));
    }
    Ok(text)
}

/// Begins a Session to be played on the stage.
async fn begin(
    Part(dispatcher): Part<Dispatcher>,
    Part(links): Part<StageLinks>,
    OwnerLibrary(library): OwnerLibrary,
    body: Body,
) -> ApiResult<(StatusCode, Json<Value>)> {
    let NewSession { profile, greeting } = read_json(body).await?;
    let session = dispatcher.begin_on_stage(&library, &profile, greeting).await?;
    Ok((StatusCode::CREATED, Json(json!({ "id": session.id, "stage_url": links.of(&session) }))))
}

async fn rename(Extension(session): OwnSession, Part(store): Part<Store>, body: Body) -> ApiResult<Json<Value>> {
    let NewTitle { title } = read_json(body).await?;
    let title = unless_blank(title.as_deref());
    if title.is_some_and(|title| title.len() > MAX_TITLE_BYTES) {
        return Err(ApiError::too_large(format!("a title can have {MAX_TITLE_BYTES} bytes")));
    }
    store.put_title(session.id, title).await?;
    Ok(Json(json!({ "id": session.id, "title": title })))
}

async fn delete(Extension(session): OwnSession, Part(sessions): Part<Sessions>) -> ApiResult<StatusCode> {
    sessions.delete(session.id).await?;
    Ok(StatusCode::NO_CONTENT)
}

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

use axum::Json;
use axum::body::Body;
use axum::extract::{FromRequestParts, Path};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::routing::get;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{OwnerLibrary, Query};
use crate::chat::NodeId;
use crate::content::MAX_TITLE_BYTES;
use crate::http::{ApiError, ApiResult, App, Part, Routes, read_json};
use crate::live::{Branch, Missing, OpenSession, SessionError, Sessions, StageLinks};
use crate::play::Dispatcher;
use crate::store::Store;
pub use turns::describe_prompt;

const MAX_QUERY_CHARS: usize = 200;

/// Returns the routes. Those of one Session are only for its player and the admin.
pub fn router() -> Routes {
    Routes::new()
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
        .route("/sessions", get(listing::get).post(begin))
}

#[derive(Deserialize)]
struct SessionPath {
    id: String,
}

/// The Session in the path. Another player's is refused as if there were none.
struct OwnSession(OpenSession);

impl FromRequestParts<Arc<App>> for OwnSession {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> ApiResult<Self> {
        let owner = OwnerLibrary::from_request_parts(parts, app).await?;
        let path = Path::<SessionPath>::from_request_parts(parts, app).await;
        let session = app.sessions.by_id(&path.map_err(|error| ApiError::bad_request(error.body_text()))?.id).await?;
        if owner.player_name().is_some_and(|player| session.record().player.as_deref() != Some(player)) {
            return Err(SessionError::NotFound(Missing::Session).into());
        }
        Ok(Self(session))
    }
}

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

impl FromRequestParts<Arc<App>> for BranchAt {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> ApiResult<Self> {
        let OwnSession(session) = OwnSession::from_request_parts(parts, app).await?;
        let Query(NodeQuery { node }) = Query::from_request_parts(parts, app).await?;
        Ok(Self(Branch::at(&session, node.unwrap_or(session.head())).await?))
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

async fn rename(OwnSession(session): OwnSession, Part(store): Part<Store>, body: Body) -> ApiResult<Json<Value>> {
    let NewTitle { title } = read_json(body).await?;
    let title = unless_blank(title.as_deref());
    if title.is_some_and(|title| title.len() > MAX_TITLE_BYTES) {
        return Err(ApiError::too_large(format!("a title can have {MAX_TITLE_BYTES} bytes")));
    }
    store.put_title(session.id, title).await?;
    Ok(Json(json!({ "id": session.id, "title": title })))
}

async fn delete(OwnSession(session): OwnSession, Part(sessions): Part<Sessions>) -> ApiResult<StatusCode> {
    sessions.delete(session.id).await?;
    Ok(StatusCode::NO_CONTENT)
}

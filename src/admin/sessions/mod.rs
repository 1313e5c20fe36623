//! `/admin/api/sessions`.

mod listing;
mod memory;
mod state;
mod story;
mod tree;
mod turns;

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Path, Request, State};
use axum::http::StatusCode;
use axum::middleware::{Next, from_fn_with_state};
use axum::routing::get;
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{OwnerLibrary, Query, download};
use crate::chat::NodeId;
use crate::http::{ApiError, ApiResult, App, Part, Shared, read_json};
use crate::import::write_transcript;
use crate::live::{Branch, Engine, SessionError, Sessions, StageLinks};
use crate::play::Dispatcher;
use crate::store::Store;
use crate::transfer;
pub use turns::describe_prompt;

const MAX_TITLE_BYTES: usize = 1_000;

/// Returns the routes. Those of one Session are only for its player and the admin.
pub fn router(app: &Arc<App>) -> Router<Arc<App>> {
    Router::new()
        .route("/sessions/{id}", get(tree::get).patch(rename).delete(delete))
        .route("/sessions/{id}/state", get(state::get).put(state::put))
        .route("/sessions/{id}/story", get(story::get))
        .route("/sessions/{id}/memory", get(memory::get).patch(memory::patch))
        .route("/sessions/{id}/turns/{number}", get(turns::get))
        .route("/sessions/{id}/export", get(export))
        .route_layer(from_fn_with_state(Arc::clone(app), require_owner))
        .route("/sessions", get(listing::get).post(begin))
}

#[derive(Deserialize)]
struct SessionPath {
    id: String,
}

/// Refuses another player's Session as if there were none.
async fn require_owner(
    State(app): Shared,
    owner: OwnerLibrary,
    Path(named): Path<SessionPath>,
    request: Request,
    next: Next,
) -> ApiResult {
    if let Some(player) = owner.player_name()
        && app.sessions.by_id(&named.id).await?.record().player.as_deref() != Some(player)
    {
        return Err(SessionError::NotFound("Session").into());
    }
    Ok(next.run(request).await)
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

async fn branch(sessions: &Sessions, id: &str, at: NodeQuery) -> ApiResult<Branch> {
    let session = sessions.by_id(id).await?;
    Ok(Branch::at(&session, at.node.unwrap_or(session.head())).await?)
}

fn unless_blank(text: Option<&str>) -> Option<&str> {
    text.map(str::trim).filter(|text| !text.is_empty())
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

async fn rename(
    Part(sessions): Part<Sessions>,
    Part(store): Part<Store>,
    Path(id): Path<String>,
    body: Body,
) -> ApiResult<Json<Value>> {
    let renaming: NewTitle = read_json(body).await?;
    let title = unless_blank(renaming.title.as_deref());
    if title.is_some_and(|title| title.len() > MAX_TITLE_BYTES) {
        return Err(ApiError::too_large(format!("a title can have {MAX_TITLE_BYTES} bytes")));
    }
    let id = sessions.by_id(&id).await?.id;
    store.put_title(id, title).await?;
    Ok(Json(json!({ "id": id, "title": title })))
}

async fn delete(Part(sessions): Part<Sessions>, Path(id): Path<String>) -> ApiResult<StatusCode> {
    sessions.delete(sessions.by_id(&id).await?.id).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn export(
    Part(sessions): Part<Sessions>,
    Part(store): Part<Store>,
    Part(engine): Part<Engine>,
    Path(id): Path<String>,
    Query(at): Query<NodeQuery>,
) -> ApiResult {
    let branch = branch(&sessions, &id, at).await?;
    let transcript = transfer::chat::export(&branch, &store).await?;
    let lines = engine.compute(|| write_transcript(&transcript)).await;
    Ok(download(&format!("{}-{id}.jsonl", branch.session.record().profile), lines.into()))
}

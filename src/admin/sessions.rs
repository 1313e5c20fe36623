//! `/admin/api/sessions`.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::routing::get;
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Page, Query, download, list};
use crate::chat::{NodeId, Scope};
use crate::content::Object;
use crate::http::{ApiError, ApiResult, App, Shared, read_json};
use crate::import::write_transcript;
use crate::session::Branch;

/// The member of a state that holds every scope but the message's.
const SCOPES: &str = "scopes";

pub fn router() -> Router<Arc<App>> {
    Router::new()
        .route("/sessions", get(sessions))
        .route("/sessions/{id}", get(session).delete(delete))
        .route("/sessions/{id}/state", get(state).put(put_state))
        .route("/sessions/{id}/turns/{number}", get(turn))
        .route("/sessions/{id}/export", get(export))
}

#[derive(Deserialize)]
struct At {
    /// Unset is the most recently made.
    node: Option<NodeId>,
}

async fn branch<'a>(app: &'a App, id: &str, at: At) -> ApiResult<Branch<'a>> {
    let session = app.sessions.by_id(id).await?;
    Ok(match at.node {
        Some(node) => Branch::at(&app.sessions, &session, node).await?,
        None => Branch::at_newest(&app.sessions, &session).await?,
    })
}

async fn sessions(State(app): Shared, Query(page): Query<Page>) -> ApiResult<Json<Value>> {
    let (offset, limit) = page.bounds();
    Ok(list(app.sessions.list(offset, limit).await?))
}

async fn session(State(app): Shared, Path(id): Path<String>) -> ApiResult<Json<Value>> {
    Ok(Json(app.sessions.describe(&*app.sessions.by_id(&id).await?)))
}

async fn delete(State(app): Shared, Path(id): Path<String>) -> ApiResult<StatusCode> {
    app.sessions.delete(app.sessions.by_id(&id).await?.id).await?;
    Ok(StatusCode::NO_CONTENT)
}

fn describe_state(branch: &Branch) -> Json<Value> {
    let variables = &branch.state.variables;
    let mut state = json!(variables[Scope::Message]);
    state["stat_data"] = json!(variables.stat_data());
    state[SCOPES] = Scope::ALL
        .into_iter()
        .filter(|scope| *scope != Scope::Message)
        .map(|scope| (scope.as_str(), json!(variables[scope])))
        .collect();
    Json(state)
}

async fn state(State(app): Shared, Path(id): Path<String>, Query(at): Query<At>) -> ApiResult<Json<Value>> {
    Ok(describe_state(&branch(&app, &id, at).await?))
}

/// Replaces the members and scopes that the body names. Null removes a member.
async fn put_state(
    State(app): Shared,
    Path(id): Path<String>,
    Query(at): Query<At>,
    body: Body,
) -> ApiResult<Json<Value>> {
    let mut members: Object = read_json(body).await?;
    let scopes: std::collections::HashMap<Scope, Object> =
        serde_json::from_value(members.shift_remove(SCOPES).unwrap_or_else(|| json!({})))
            .map_err(|error| ApiError::bad_request(format!("`scopes` is wrong: {error}")))?;
    if members.get("stat_data").is_some_and(|data| !data.is_object() && !data.is_null()) {
        return Err(ApiError::bad_request("`stat_data` must be an object"));
    }
    let mut branch = branch(&app, &id, at).await?;
    let edit = |state: &mut crate::chat::State| {
        scopes.into_iter().for_each(|(scope, variables)| state.variables.replace(scope, variables));
        for (name, value) in members {
            let message = state.variables.edit(Scope::Message);
            _ = if value.is_null() { message.shift_remove(&name) } else { message.insert(name, value) };
        }
        Ok(())
    };
    branch.amend("admin", edit).await?;
    Ok(describe_state(&branch))
}

async fn turn(State(app): Shared, Path((id, number)): Path<(String, String)>) -> ApiResult<Json<Value>> {
    Ok(Json(app.sessions.describe_turn(&*app.sessions.by_id(&id).await?, number.parse().unwrap_or(0)).await?))
}

async fn export(State(app): Shared, Path(id): Path<String>, Query(at): Query<At>) -> ApiResult {
    let branch = branch(&app, &id, at).await?;
    let transcript = tokio::task::block_in_place(|| branch.export())?;
    Ok(download(&format!("{}-{id}.jsonl", branch.session.record.profile), write_transcript(&transcript).into()))
}

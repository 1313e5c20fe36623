//! Reading and writing a Session's variables.

use std::collections::HashMap;

use axum::Json;
use axum::body::Body;
use serde_json::{Value, json};

use super::{BranchAt, NodeQuery, OwnSession};
use crate::admin::Query;
use crate::chat::{STAT_DATA, Scope, Variables};
use crate::content::Object;
use crate::http::{ApiError, ApiResult, Part, read_json};
use crate::live::{Engine, Sessions};

/// The member of a state that holds every scope but the message's.
const SCOPES: &str = "scopes";

/// Returns the variables at a node, with its amendments.
pub(super) async fn get(BranchAt(branch): BranchAt) -> ApiResult<Json<Value>> {
    Ok(describe(&branch.state.variables))
}

/// Replaces the members and scopes that the body names. Null removes a member.
pub(super) async fn put(
    OwnSession(session): OwnSession,
    Part(sessions): Part<Sessions>,
    Part(engine): Part<Engine>,
    Query(at): Query<NodeQuery>,
    body: Body,
) -> ApiResult<Json<Value>> {
    let mut members: Object = read_json(body).await?;
    let scopes: HashMap<Scope, Object> =
        serde_json::from_value(members.shift_remove(SCOPES).unwrap_or_else(|| json!({})))
            .map_err(|error| ApiError::bad_request(format!("`scopes` is wrong: {error}")))?;
    if members.get(STAT_DATA).is_some_and(|data| !data.is_object() && !data.is_null()) {
        return Err(ApiError::bad_request("`stat_data` must be an object"));
    }
    let editor = sessions.edit(session.id, at.node).await?;
    let mut state = editor.branch.state.clone();
    for (scope, variables) in scopes {
        state.variables.replace(scope, variables);
    }
    for (name, value) in members {
        let message = state.variables.edit(Scope::Message);
        if value.is_null() {
            message.shift_remove(&name);
        } else {
            message.insert(name, value);
        }
    }
    Ok(describe(&editor.store_by_hand("admin", state, &engine).await?.state.variables))
}

fn describe(variables: &Variables) -> Json<Value> {
    let mut state = json!(variables[Scope::Message]);
    state[STAT_DATA] = json!(variables.stat_data());
    let others = Scope::ALL.into_iter().filter(|scope| *scope != Scope::Message);
    state[SCOPES] = others.map(|scope| (scope.as_str(), json!(variables[scope]))).collect();
    Json(state)
}

//! Reading and writing a Session's variables.

use std::collections::HashMap;

use axum::Json;
use axum::body::Body;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::{BranchAt, NodeQuery, OwnSession, SessionPath, VersionQuery};
use crate::admin::Query;
use crate::chat::{AmendedBy, Change, STAT_DATA, Scope, VariablePath, Variables};
use crate::content::Object;
use crate::http::{ApiError, ApiResult, Part, read_json};
use crate::live::{Engine, Sessions};
use crate::words::phrase;

/// The member of a state that holds every scope but the message's.
const SCOPES: &str = "scopes";

/// The variables of the message, with those of the other scopes in one more member.
#[derive(Serialize, ToSchema)]
pub(super) struct SessionState {
    /// The game's state.
    #[schema(required, value_type = Option<HashMap<String, Value>>)]
    stat_data: Option<Value>,
    #[serde(flatten)]
    #[schema(value_type = HashMap<String, Value>)]
    others: Object,
    scopes: StateScopes,
}

/// The variables that do not belong to a message.
#[derive(Serialize, ToSchema)]
struct StateScopes {
    #[schema(value_type = HashMap<String, Value>)]
    global: Object,
    #[schema(value_type = HashMap<String, Value>)]
    preset: Object,
    #[schema(value_type = HashMap<String, Value>)]
    character: Object,
    #[schema(value_type = HashMap<String, Value>)]
    chat: Object,
    /// One object for each script.
    #[schema(value_type = HashMap<String, Value>)]
    script: Object,
}

/// Variables of the message, such as `stat_data`, and whole scopes. Null removes a variable.
#[derive(Deserialize, ToSchema)]
struct StateRequest {
    #[serde(default)]
    #[schema(value_type = HashMap<String, HashMap<String, Value>>)]
    scopes: HashMap<Scope, Object>,
    #[serde(flatten)]
    #[schema(value_type = HashMap<String, Value>)]
    members: Object,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct StatePatch {
    /// They are made in order, all or none.
    changes: Vec<StateChange>,
}

/// A new value for one variable, or for one part of it.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct StateChange {
    /// From the name of its scope on, as in `["message", "stat_data", "health"]`.
    path: Vec<String>,
    /// Left out, the variable is removed.
    #[serde(default, deserialize_with = "even_if_null")]
    value: Option<Value>,
}

fn even_if_null<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}

/// Gives the variables at the end of a branch.
#[utoipa::path(
    get,
    path = "/sessions/{id}/state",
    tag = "sessions",
    params(SessionPath, NodeQuery),
    responses((status = OK, body = SessionState)),
)]
pub(super) async fn get(BranchAt(branch): BranchAt) -> Json<SessionState> {
    describe(&branch.state.variables)
}

/// Replaces the members and scopes that the body names, and gives what the card's schema made of them.
#[utoipa::path(
    put,
    path = "/sessions/{id}/state",
    tag = "sessions",
    params(SessionPath, NodeQuery),
    request_body = StateRequest,
    responses((status = OK, body = SessionState)),
)]
pub(super) async fn put(
    OwnSession(session): OwnSession,
    Part(sessions): Part<Sessions>,
    Part(engine): Part<Engine>,
    Query(at): Query<NodeQuery>,
    body: Body,
) -> ApiResult<Json<SessionState>> {
    let StateRequest { scopes, members } = read_json(body).await?;
    check_stat_data(members.get(STAT_DATA))?;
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
    Ok(describe(&editor.store_by_hand(AmendedBy::Admin, state, &engine).await?.state.variables))
}

/// Sets or removes single values and leaves all others, and gives what the card's schema made of them.
#[utoipa::path(
    patch,
    path = "/sessions/{id}/state",
    tag = "sessions",
    params(SessionPath, NodeQuery, VersionQuery),
    request_body = StatePatch,
    responses((status = OK, body = SessionState)),
)]
pub(super) async fn patch(
    OwnSession(session): OwnSession,
    Part(sessions): Part<Sessions>,
    Part(engine): Part<Engine>,
    Query(at): Query<NodeQuery>,
    Query(seen): Query<VersionQuery>,
    body: Body,
) -> ApiResult<Json<SessionState>> {
    let StatePatch { changes } = read_json(body).await?;
    let editor = sessions.edit(session.id, at.node).await?;
    seen.check(&editor.branch.session)?;
    let mut state = editor.branch.state.clone();
    for change in changes {
        apply(change, &mut state.variables)?;
    }
    if state.variables.stat_data() != editor.branch.state.variables.stat_data() {
        check_stat_data(state.variables.stat_data())?;
    }
    Ok(describe(&editor.store_by_hand(AmendedBy::Admin, state, &engine).await?.state.variables))
}

/// Makes one change. Fails if nothing is there to hold the value.
fn apply(StateChange { path, value }: StateChange, variables: &mut Variables) -> ApiResult<()> {
    let nowhere = || ApiError::bad_request(phrase!("sessions-no-such-variable", path = path.join(".")));
    let [scope, parents @ .., last] = path.as_slice() else { return Err(nowhere()) };
    let scope = Scope::named(scope).ok_or_else(nowhere)?;
    let has_room = match VariablePath(parents.to_vec()).get_in(&variables[scope]) {
        Some(Value::Object(_)) => true,
        Some(Value::Array(items)) => last.parse().is_ok_and(|index: usize| index <= items.len()),
        _ => parents.is_empty(),
    };
    if !has_room {
        return Err(nowhere());
    }
    let keys = path[1..].to_vec();
    let change = match value {
        Some(value) => Change::Set(keys, value),
        None => Change::Remove([keys]),
    };
    variables.apply(scope, &change);
    Ok(())
}

fn check_stat_data(data: Option<&Value>) -> ApiResult<()> {
    if data.is_some_and(|data| !data.is_object() && !data.is_null()) {
        return Err(ApiError::bad_request(phrase!("sessions-state-not-object")));
    }
    Ok(())
}

fn describe(variables: &Variables) -> Json<SessionState> {
    let mut others = variables[Scope::Message].clone();
    let stat_data = others.shift_remove(STAT_DATA);
    others.shift_remove(SCOPES);
    let scopes = StateScopes {
        global: variables[Scope::Global].clone(),
        preset: variables[Scope::Preset].clone(),
        character: variables[Scope::Character].clone(),
        chat: variables[Scope::Chat].clone(),
        script: variables[Scope::Script].clone(),
    };
    Json(SessionState { stat_data, others, scopes })
}

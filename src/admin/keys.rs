//! `/admin/api/keys`: the keys with which the host plays from anywhere.

use axum::Json;
use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::List;
use crate::ambient;
use crate::http::{ApiError, ApiResult, Part, Routes, Shared, read_json};
use crate::store::{HostKey, Store, TakenName};
use crate::words::phrase;

const MAX_NAME_CHARS: usize = 64;

/// Returns the routes that make, list and revoke host keys.
pub fn router() -> Routes {
    Routes::new().routes(routes!(list, make)).routes(routes!(revoke))
}

/// Returns a key that has never been used, for the host or a player.
pub fn new_key() -> String {
    format!("rp-{}", ambient::token())
}

/// Fails unless `name` can stand in a route's path.
pub fn check_name(name: &str) -> ApiResult<()> {
    let is_unfit = |letter: char| letter == '/' || letter.is_control();
    let is_dots = name.chars().all(|letter| letter == '.');
    if name.trim() != name || is_dots || name.chars().count() > MAX_NAME_CHARS || name.contains(is_unfit) {
        return Err(ApiError::bad_request(phrase!("key-bad-name", limit = MAX_NAME_CHARS)));
    }
    Ok(())
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct KeyRequest {
    name: String,
}

#[derive(Serialize, ToSchema)]
struct NewKey {
    name: String,
    key: String,
}

#[derive(Serialize, ToSchema)]
struct KeySummary {
    name: String,
    made_ms: i64,
}

/// Lists the host keys, oldest first.
#[utoipa::path(get, path = "/keys", tag = "players", responses((status = OK, body = inline(List<KeySummary>))))]
async fn list(Part(store): Part<Store>) -> ApiResult<Json<List<KeySummary>>> {
    let summary = |HostKey { name, made_ms }| KeySummary { name, made_ms };
    Ok(Json(store.host_keys().await?.into_iter().map(summary).collect()))
}

/// Makes a host key. This is the only time that it is shown. 409 if the name is taken, in any case.
#[utoipa::path(post, path = "/keys", tag = "players", request_body = KeyRequest, responses((status = CREATED, body = NewKey)))]
async fn make(Part(store): Part<Store>, body: Body) -> ApiResult<(StatusCode, Json<NewKey>)> {
    let KeyRequest { name } = read_json(body).await?;
    check_name(&name)?;
    let key = new_key();
    if let Some(TakenName(name)) = store.add_host_key(&name, &key, ambient::now_ms()).await? {
        return Err(ApiError::name_taken(phrase!("host-key-name-taken", name = name)));
    }
    Ok((StatusCode::CREATED, Json(NewKey { name, key })))
}

/// Revokes a host key, and ends the stage links that it made.
#[utoipa::path(delete, path = "/keys/{name}", tag = "players", responses((status = NO_CONTENT)))]
async fn revoke(State(app): Shared, Path(name): Path<String>) -> ApiResult<StatusCode> {
    let listed = app.keys.read().clients.clone();
    if !app.store.revoke_host_key(&name, &listed).await? {
        return Err(ApiError::not_found(phrase!("no-such-host-key", name = name)));
    }
    app.sessions.signal_all();
    Ok(StatusCode::NO_CONTENT)
}

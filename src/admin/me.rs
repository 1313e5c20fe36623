//! What only a player's own API has: who they are, and their own provider keys.

use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::routing::{get, put};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{OwnerLibrary, list, players};
use crate::config::{PREVIEW, Secret};
use crate::http::{ApiError, ApiResult, Part, Routes, Shared, read_json};
use crate::store::{Player, Store};
use crate::upstream::Upstreams;

const MAX_KEY_BYTES: usize = 4_096;

/// Returns the routes, below `/player/api`.
pub fn router() -> Routes {
    Routes::new()
        .route("/me", get(me))
        .route("/me/keys/{upstream}", put(set_key).delete(delete_key))
        .route("/upstreams", get(upstreams))
}

fn player_of(OwnerLibrary(library): &OwnerLibrary) -> ApiResult<&Arc<Player>> {
    library.player().ok_or_else(ApiError::crashed)
}

async fn me(State(app): Shared, owner: OwnerLibrary) -> ApiResult<Json<Value>> {
    let mut described = players::describe(&app, player_of(&owner)?).await?;
    // They are advice for the host.
    described["warnings"] = json!([]);
    Ok(Json(described))
}

/// Returns the upstreams that the player may call.
async fn upstreams(Part(upstreams): Part<Upstreams>, owner: OwnerLibrary) -> ApiResult<Json<Value>> {
    let limits = &player_of(&owner)?.limits;
    let configs = upstreams.configs().filter(|config| limits.allows_upstream(&config.name));
    let real =
        configs.map(|config| json!({ "name": config.name, "host": config.base_url.host(), "model": config.model }));
    Ok(list(real.chain(limits.allows_upstream(PREVIEW).then(|| json!({ "name": PREVIEW })))))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct OwnKey {
    api_key: Secret,
}

async fn set_key(
    Part(upstreams): Part<Upstreams>,
    Part(store): Part<Store>,
    owner: OwnerLibrary,
    Path(upstream): Path<String>,
    body: Body,
) -> ApiResult<StatusCode> {
    let player = player_of(&owner)?;
    let config = upstreams.configs().find(|config| config.name == upstream && player.limits.allows_upstream(&upstream));
    let config =
        config.ok_or_else(|| ApiError::not_found(format!("the host lists no upstream named {upstream:?} for you")))?;
    let OwnKey { api_key } = read_json(body).await?;
    if api_key.expose().len() > MAX_KEY_BYTES {
        return Err(ApiError::too_large(format!("a key can have {MAX_KEY_BYTES} characters")));
    }
    store.set_provider_key(&player.name, &upstream, Some(upstreams.seal(&api_key, &config)?)).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn delete_key(
    Part(store): Part<Store>,
    owner: OwnerLibrary,
    Path(upstream): Path<String>,
) -> ApiResult<StatusCode> {
    store.set_provider_key(&player_of(&owner)?.name, &upstream, None).await?;
    Ok(StatusCode::NO_CONTENT)
}

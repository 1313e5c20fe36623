//! What only a player's own API has: who they are, and their own provider keys.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::routing::get;
use axum::{Extension, Json};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::key_test_limit::KeyTestLimit;
use super::players::{self, PlayerDetail};
use super::setup::probe::within_patience;
use super::{List, OwnerLibrary};
use crate::config::{PREVIEW, Secret};
use crate::http::{ApiError, ApiResult, Part, Routes, Shared, read_json};
use crate::store::players::ProviderKey;
use crate::store::{Player, Store};
use crate::upstream::Upstreams;
use crate::words::{Language, phrase};

const MAX_KEY_BYTES: usize = 4_096;

/// Returns the routes, below `/player/api`.
pub fn router() -> Routes {
    let described = Routes::new().routes(routes!(me)).routes(routes!(upstreams)).routes(routes!(set_key, delete_key));
    // The document has room for one route of this path, and that is the admin's.
    described.route("/upstreams", get(upstreams))
}

fn player_of(OwnerLibrary(library): &OwnerLibrary) -> ApiResult<&Arc<Player>> {
    library.player().ok_or_else(ApiError::crashed)
}

/// Gives the player whose key is sent, with their limits and usage.
#[utoipa::path(get, path = "/me", tag = "players", responses((status = OK, body = PlayerDetail)))]
async fn me(State(app): Shared, language: Language, owner: OwnerLibrary) -> ApiResult<Json<PlayerDetail>> {
    let mut described = players::describe(&app, player_of(&owner)?, language).await?;
    // They are advice for the host.
    described.warnings.clear();
    Ok(Json(described))
}

/// An upstream that a player may call. `preview` has only a name.
#[derive(Serialize, ToSchema)]
struct AllowedUpstream {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    host: Option<String>,
    /// The model that it plays unless another is named.
    #[schema(required)]
    model: Option<String>,
}

/// Lists the upstreams that the player may call. `GET /player/api/upstreams` gives the same.
#[utoipa::path(get, path = "/me/upstreams", tag = "players", responses((status = OK, body = inline(List<AllowedUpstream>))))]
async fn upstreams(Part(upstreams): Part<Upstreams>, owner: OwnerLibrary) -> ApiResult<Json<List<AllowedUpstream>>> {
    let limits = &player_of(&owner)?.limits;
    let providers = upstreams.configs().map(|config| AllowedUpstream {
        name: config.name.clone(),
        host: Some(config.base_url.host().into()),
        model: config.model.clone(),
    });
    let preview = AllowedUpstream { name: PREVIEW.into(), host: None, model: None };
    Ok(Json(providers.chain([preview]).filter(|upstream| limits.allows_upstream(&upstream.name)).collect()))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct OwnKey {
    #[schema(value_type = String)]
    api_key: Secret,
    /// The model to test it on, if the upstream has none of its own. Unset, it is the first that the provider lists.
    model: Option<String>,
}

/// Tests the player's own key for an upstream with a tiny call, and saves it if that works. 502 or 504 if not.
///
/// The call is repeated with a made-up key. If the provider takes that too, the key is listed in `unproven_keys`.
/// A player has 20 tests an hour, and then gets 429.
#[utoipa::path(put, path = "/me/keys/{upstream}", tag = "players", request_body = OwnKey, responses((status = NO_CONTENT)))]
async fn set_key(
    Part(upstreams): Part<Upstreams>,
    Part(store): Part<Store>,
    Extension(test_limit): Extension<Arc<KeyTestLimit>>,
    owner: OwnerLibrary,
    Path(upstream): Path<String>,
    body: Body,
) -> ApiResult<StatusCode> {
    let player = player_of(&owner)?;
    let config = upstreams.configs().find(|config| config.name == upstream && player.limits.allows_upstream(&upstream));
    let config = config.ok_or_else(|| ApiError::not_found(phrase!("own-key-unknown-provider", provider = upstream)))?;
    let OwnKey { api_key, model } = read_json(body).await?;
    if api_key.expose().len() > MAX_KEY_BYTES {
        return Err(ApiError::too_large(phrase!("own-key-too-long", limit = MAX_KEY_BYTES)));
    }
    if config.base_url.holds_key() {
        return Err(ApiError::forbidden(phrase!("own-key-address-has-hosts", provider = upstream)));
    }
    let sealed = upstreams.seal(&api_key, &config)?;
    test_limit.admit(&player.id)?;
    let is_proven = within_patience(upstreams.try_own_key(&config, &api_key, model)).await?;
    store.set_provider_key(&player.id, &upstream, Some(ProviderKey { sealed, is_proven })).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Deletes the player's own key for an upstream.
#[utoipa::path(delete, path = "/me/keys/{upstream}", tag = "players", responses((status = NO_CONTENT)))]
async fn delete_key(
    Part(store): Part<Store>,
    owner: OwnerLibrary,
    Path(upstream): Path<String>,
) -> ApiResult<StatusCode> {
    store.set_provider_key(&player_of(&owner)?.id, &upstream, None).await?;
    Ok(StatusCode::NO_CONTENT)
}

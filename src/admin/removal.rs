//! Removing a player for good.

use axum::Json;
use axum::extract::Path;
use axum::http::StatusCode;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::players::named;
use crate::ambient;
use crate::http::{ApiResult, Part, Routes};
use crate::live::Sessions;
use crate::store::{PlayerData, Store};

/// Returns the routes.
pub fn router() -> Routes {
    Routes::new().routes(routes!(effects, remove))
}

/// How many of each thing would be deleted.
#[derive(Serialize, ToSchema)]
struct PlayerRemoval {
    /// Those that they were given too.
    sessions: usize,
    /// The items of their own library.
    items: u64,
    profiles: u64,
    /// The calls in their lines of the ledger.
    ledger_calls: u64,
    /// Their own keys for providers.
    own_keys: usize,
}

/// Says what removing a player would delete.
#[utoipa::path(get, path = "/players/{name}/removal", tag = "players", responses((status = OK, body = PlayerRemoval)))]
async fn effects(Part(store): Part<Store>, Path(name): Path<String>) -> ApiResult<Json<PlayerRemoval>> {
    let player = named(&store, &name).await?;
    let PlayerData { sessions, items, profiles, ledger_calls } = store.player_data(&player.id).await?;
    let own_keys = player.provider_keys.len();
    Ok(Json(PlayerRemoval { sessions: sessions.len(), items, profiles, ledger_calls, own_keys }))
}

/// Removes a player for good, with their key, links, Sessions, library, profiles and lines of the ledger.
///
/// A later player of the same name inherits nothing. Keyless use does not come back.
#[utoipa::path(post, path = "/players/{name}/removal", tag = "players", responses((status = NO_CONTENT)))]
async fn remove(
    Part(store): Part<Store>,
    Part(sessions): Part<Sessions>,
    Path(name): Path<String>,
) -> ApiResult<StatusCode> {
    let player = named(&store, &name).await?;
    // If this is cut short, the player is revoked and still listed, and can be removed again.
    store.set_player_key(&player.id, None).await?;
    for id in store.player_data(&player.id).await?.sessions {
        sessions.delete(id).await?;
    }
    store.remove_player(&player.id).await?;
    sessions.signal_all();
    store.collect_garbage(ambient::now_ms()).await?;
    Ok(StatusCode::NO_CONTENT)
}

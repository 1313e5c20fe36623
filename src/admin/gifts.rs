//! Giving a player something of the host's.

use axum::Json;
use axum::body::Body;
use axum::extract::Path;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::players::named;
use crate::http::{ApiError, ApiResult, Part, Routes, read_json};
use crate::library::Libraries;
use crate::live::Sessions;
use crate::store::Store;
use crate::words::phrase;

/// Returns the route.
pub fn router() -> Routes {
    Routes::new().routes(routes!(give))
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum GiftRequest {
    /// The id of a Session.
    Session(String),
    /// The id of an imported chat or a persona.
    Item(String),
    /// What was played with no key: those Sessions, and the personas.
    Keyless {},
}

#[derive(Serialize, ToSchema)]
#[serde(untagged)]
enum GiftReceipt {
    One {
        /// The id that it has for the player.
        id: String,
    },
    Keyless {
        /// How many were given.
        sessions: usize,
    },
}

/// Gives a player a Session, an imported chat or a persona, or all that was played with no key.
#[utoipa::path(post, path = "/players/{name}/gifts", tag = "players", request_body = GiftRequest, responses((status = OK, body = GiftReceipt)))]
async fn give(
    Part(store): Part<Store>,
    Part(sessions): Part<Sessions>,
    Part(libraries): Part<Libraries>,
    Path(name): Path<String>,
    body: Body,
) -> ApiResult<Json<GiftReceipt>> {
    let player = named(&store, &name).await?;
    Ok(Json(match read_json(body).await? {
        GiftRequest::Session(id) => {
            let session = sessions.by_id(&id).await?;
            let profile = &session.record().profile;
            if !player.limits.allows_profile(profile) {
                return Err(ApiError::bad_request(phrase!("gift-profile-not-allowed", name = name, profile = profile)));
            }
            sessions.give(session.id, &player.id).await?;
            GiftReceipt::One { id }
        }
        GiftRequest::Item(id) => GiftReceipt::One { id: libraries.host().give(&id, player).await?.id },
        GiftRequest::Keyless {} => {
            let ids = store.keyless_sessions().await?;
            for id in &ids {
                sessions.give(*id, &player.id).await?;
            }
            libraries.host().give_personas(&player).await?;
            GiftReceipt::Keyless { sessions: ids.len() }
        }
    }))
}

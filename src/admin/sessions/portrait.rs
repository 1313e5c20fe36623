//! The portraits of a Session's characters.

use axum::extract::Path;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use serde::Deserialize;
use utoipa::IntoParams;

use super::{SessionPath, no_such_session};
use crate::admin::{OwnerLibrary, Query};
use crate::cast::Casts;
use crate::http::{ApiResult, Part, image};
use crate::library::Pictures;
use crate::store::Store;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct PortraitQuery {
    /// A place among its `characters`, counted from 0, which is the default.
    member: Option<usize>,
    /// The most pixels across. Unset is the picture as it is.
    width: Option<u32>,
}

/// Gives a character's portrait as the story has it, also if the card has left the library.
#[utoipa::path(
    get,
    path = "/sessions/{id}/portrait",
    tag = "sessions",
    params(SessionPath, PortraitQuery),
    responses(
        (status = OK, body = String, content_type = "image/*"),
        (status = NO_CONTENT, description = "The character has none"),
    ),
)]
pub(super) async fn get(
    owner: OwnerLibrary,
    Part(store): Part<Store>,
    Part(casts): Part<Casts>,
    Part(pictures): Part<Pictures>,
    Path(SessionPath { id }): Path<SessionPath>,
    Query(PortraitQuery { member, width }): Query<PortraitQuery>,
) -> ApiResult {
    // A list asks for many of these, so the Session is not opened.
    let id = id.parse().map_err(|_| no_such_session())?;
    let (player, cast) = store.player_and_cast(id).await?.ok_or_else(no_such_session)?;
    if !owner.may_reach(player.as_ref()) {
        return Err(no_such_session());
    }
    let cards = casts.cards_of(&cast).await?;
    let picture = match (cards.get(member.unwrap_or(0)), width) {
        (Some(card), Some(width)) => pictures.thumbnail(card, width).await?,
        (Some(card), None) => pictures.portrait_of(card).await?,
        (None, _) => None,
    };
    if picture.is_none() {
        return Ok(StatusCode::NO_CONTENT.into_response());
    }
    image(picture)
}

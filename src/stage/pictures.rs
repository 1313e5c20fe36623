//! The pictures of a Session's cards.

use axum::extract::Path;

use super::links::StageHead;
use crate::cast::{Casts, LoadedCast};
use crate::content::Kind;
use crate::http::{ApiResult, Part, image};
use crate::library::Pictures;

/// The name of the card's own picture among the `images`.
pub const PORTRAIT: &str = "portrait";
/// With its place after it, the name of a member's picture.
pub const MEMBER: &str = "member-";

/// Returns one of the card's pictures. `which` is `portrait`, `member-PLACE`, or an asset's index.
pub async fn picture(
    StageHead(branch): StageHead,
    Part(pictures): Part<Pictures>,
    Part(casts): Part<Casts>,
    Path((_, which)): Path<(String, String)>,
) -> ApiResult {
    let cast = branch.cast;
    if which == PORTRAIT {
        return portrait_of(&pictures, &cast).await;
    }
    let place = which.strip_prefix(MEMBER).and_then(|place| place.parse::<usize>().ok());
    if let Some(member) = place.and_then(|place| cast.content().roster.members.get(place)) {
        return portrait_of(&pictures, &*casts.load_for(&cast.hash, Some(&member.name)).await?).await;
    }
    let asset = which.parse().ok().and_then(|index: usize| cast.content().card.assets.get(index));
    match (cast.file_of_kind(Kind::Card), asset) {
        (Some(file), Some(asset)) => image(pictures.image(file, asset).await?),
        _ => image(None),
    }
}

/// Returns the card's own picture, as a response.
pub async fn portrait_of(pictures: &Pictures, cast: &LoadedCast) -> ApiResult {
    match cast.card_file() {
        Some(file) => image(pictures.portrait(file, &cast.content().card).await?),
        None => image(None),
    }
}

/// Returns whether the card has a picture of its own.
pub fn has_portrait(cast: &LoadedCast) -> bool {
    cast.card_file().is_some_and(|file| file.has_portrait(&cast.content().card))
}

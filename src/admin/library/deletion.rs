//! Deleting an item, and telling beforehand what that would do.

use axum::Json;
use axum::extract::Path;
use axum::http::StatusCode;
use utoipa_axum::routes;

use crate::admin::OwnerLibrary;
use crate::http::{ApiResult, Routes};
use crate::library::DeletionEffects;

/// Returns the routes of deletion.
pub fn router() -> Routes {
    Routes::new().routes(routes!(effects)).routes(routes!(delete))
}

/// Tells what deleting an item would do besides.
#[utoipa::path(get, path = "/library/{id}/deletion", tag = "library", responses((status = OK, body = DeletionEffects)))]
async fn effects(OwnerLibrary(library): OwnerLibrary, Path(id): Path<String>) -> ApiResult<Json<DeletionEffects>> {
    Ok(Json(library.deletion_effects(&id).await?))
}

/// Deletes an item with its revisions, and takes it out of the profiles and the defaults.
///
/// A card's own profile goes too, unless it was edited. Profiles that still name the card wait for it to come back, or
/// for another. Sessions keep working.
#[utoipa::path(delete, path = "/library/{id}", tag = "library", responses((status = NO_CONTENT)))]
async fn delete(OwnerLibrary(library): OwnerLibrary, Path(id): Path<String>) -> ApiResult<StatusCode> {
    library.delete(&id).await?;
    Ok(StatusCode::NO_CONTENT)
}

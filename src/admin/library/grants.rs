//! Deciding what an item may load from outside.

use axum::Json;
use axum::body::Body;
use axum::extract::Path;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use crate::admin::OwnerLibrary;
use crate::cast::{GrantList, Grants, ResourceClass};
use crate::http::{ApiResult, Part, Routes, read_json};
use crate::library::Library;
use crate::store::{Grant, Item};

/// Returns the route that shows an item's grants.
pub fn router() -> Routes {
    Routes::new().routes(routes!(list))
}

/// Returns the route that decides an item's grants.
pub fn admin_router() -> Routes {
    Routes::new().routes(routes!(decide))
}

/// A request for one class of resource from one origin.
#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ItemGrant {
    /// The script's id, or empty for the item's frontends.
    #[serde(default)]
    script: String,
    #[schema(value_type = ResourceClass)]
    class: String,
    /// Such as `https://cdn.example`.
    origin: String,
    approved: bool,
}

/// What an item may load from other sites.
#[derive(Serialize, ToSchema)]
struct ItemGrants {
    /// Whether every HTTPS site is allowed.
    compatibility_mode: bool,
    grants: Vec<ItemGrant>,
}

/// The decisions to store. What it leaves out stays as it is.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct GrantDecisions {
    compatibility_mode: Option<bool>,
    #[serde(default)]
    grants: Vec<ItemGrant>,
}

/// Lists what an item was seen to want from other sites, or has asked for while running.
#[utoipa::path(
    get, path = "/library/{id}/grants", tag = "library",
    params(("player" = Option<String>, Query, description = "For the admin: the player whose item it is")),
    responses((status = OK, body = ItemGrants)),
)]
async fn list(
    Part(grants): Part<Grants>,
    OwnerLibrary(library): OwnerLibrary,
    Path(id): Path<String>,
) -> ApiResult<Json<ItemGrants>> {
    describe(&library.item(&id).await?, &library, &grants).await
}

async fn describe(item: &Item, library: &Library, grants: &Grants) -> ApiResult<Json<ItemGrants>> {
    let GrantList { is_compatibility_mode, grants } = grants.of_item(item, &library.content(item).await?).await?;
    let described = |Grant { script, class, origin, approved }| ItemGrant { script, class, origin, approved };
    let grants = grants.into_iter().map(described).collect();
    Ok(Json(ItemGrants { compatibility_mode: is_compatibility_mode, grants }))
}

/// Approves or withdraws grants, and gives all of them as they are then.
#[utoipa::path(
    patch, path = "/library/{id}/grants", tag = "library",
    params(("player" = Option<String>, Query, description = "The player whose item it is")),
    request_body = GrantDecisions, responses((status = OK, body = ItemGrants)),
)]
async fn decide(
    Part(grants): Part<Grants>,
    OwnerLibrary(library): OwnerLibrary,
    Path(id): Path<String>,
    body: Body,
) -> ApiResult<Json<ItemGrants>> {
    let decisions: GrantDecisions = read_json(body).await?;
    let item = library.item(&id).await?;
    let stored = |ItemGrant { script, class, origin, approved }| Grant { script, class, origin, approved };
    grants.decide(&item, decisions.grants.into_iter().map(stored).collect(), decisions.compatibility_mode).await?;
    describe(&item, &library, &grants).await
}

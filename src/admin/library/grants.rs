//! Deciding what an item may load from outside.

use axum::Json;
use axum::body::Body;
use axum::extract::Path;
use axum::routing::{get, patch};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::admin::OwnerLibrary;
use crate::cast::Grants;
use crate::http::{ApiResult, Part, Routes, read_json};
use crate::store::Grant;

/// Returns the route that shows an item's grants.
pub fn router() -> Routes {
    Routes::new().route("/library/{id}/grants", get(list))
}

/// Returns the route that decides an item's grants.
pub fn admin_router() -> Routes {
    Routes::new().route("/library/{id}/grants", patch(decide))
}

async fn list(
    Part(grants): Part<Grants>,
    OwnerLibrary(library): OwnerLibrary,
    Path(id): Path<String>,
) -> ApiResult<Json<Value>> {
    let item = library.item(&id).await?;
    let (compatibility_mode, grants) = grants.of_item(&item, &library.content(&item).await?).await?;
    Ok(Json(json!({ "compatibility_mode": compatibility_mode, "grants": grants })))
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Decision {
    compatibility_mode: Option<bool>,
    grants: Vec<Grant>,
}

async fn decide(
    Part(grants): Part<Grants>,
    OwnerLibrary(library): OwnerLibrary,
    Path(id): Path<String>,
    body: Body,
) -> ApiResult<Json<Value>> {
    let decision: Decision = read_json(body).await?;
    let item = library.item(&id).await?;
    grants.decide(&item, decision.grants, decision.compatibility_mode).await?;
    list(Part(grants), OwnerLibrary(library), Path(id)).await
}

//! Editing, restoring and deleting items.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::Path;
use axum::http::StatusCode;
use axum::response::Response;
use axum::routing::{get, post, put};
use axum::{Extension, Json};
use serde::Deserialize;
use serde_json::Value;

use super::describe;
use super::receiving::Uploads;
use crate::admin::versions::{ExpectedVersion, versioned};
use crate::admin::{OwnerLibrary, Query, list};
use crate::content::Kind;
use crate::http::{ApiError, ApiResult, Routes};
use crate::import::{self, MAX_FILE_BYTES};
use crate::library::DeletionEffects;
use crate::store::Item;

const MAX_PORTRAIT_BYTES: usize = 16 << 20;

/// Returns the routes that an editor uses.
pub fn router() -> Routes {
    Routes::new()
        .route("/templates/{kind}", get(template))
        .route("/library/{id}", put(revise).delete(delete))
        .route("/library/{id}/document", get(document))
        .route("/library/{id}/portrait", put(set_portrait))
        .route("/library/{id}/revisions", get(revisions))
        .route("/library/{id}/revisions/{revision}/restore", post(restore))
        .route("/library/{id}/deletion", get(deletion))
}

async fn template(Path(kind): Path<String>) -> ApiResult<Json<Value>> {
    let kind: Kind = serde_json::from_value(kind.into()).map_err(|error| ApiError::not_found(error.to_string()))?;
    Ok(Json(import::empty_document(kind)?))
}

#[derive(Deserialize)]
struct RevisionQuery {
    revision: Option<u32>,
}

async fn document(
    OwnerLibrary(library): OwnerLibrary,
    Path(id): Path<String>,
    Query(which): Query<RevisionQuery>,
) -> ApiResult {
    let item = match which.revision {
        Some(revision) => library.revision(&id, revision).await?,
        None => library.item(&id).await?,
    };
    Ok(versioned(&item.version(), library.document(&item).await?))
}

#[derive(Deserialize)]
struct NameQuery {
    name: Option<String>,
}

async fn revise(
    Extension(uploads): Extension<Arc<Uploads>>,
    OwnerLibrary(library): OwnerLibrary,
    Path(id): Path<String>,
    Query(naming): Query<NameQuery>,
    ExpectedVersion(expected): ExpectedVersion,
    body: Body,
) -> ApiResult {
    let file = uploads.receive_file(body, MAX_FILE_BYTES).await?;
    Ok(saved(&library.revise(&id, &file.bytes, naming.name.as_deref(), &expected).await?))
}

async fn set_portrait(
    Extension(uploads): Extension<Arc<Uploads>>,
    OwnerLibrary(library): OwnerLibrary,
    Path(id): Path<String>,
    ExpectedVersion(expected): ExpectedVersion,
    body: Body,
) -> ApiResult {
    let picture = uploads.receive_file(body, MAX_PORTRAIT_BYTES).await?;
    Ok(saved(&library.set_portrait(&id, &picture.bytes, &expected).await?))
}

async fn revisions(OwnerLibrary(library): OwnerLibrary, Path(id): Path<String>) -> ApiResult<Json<Value>> {
    Ok(list(library.revisions(&id).await?.iter().map(describe::item)))
}

async fn restore(
    OwnerLibrary(library): OwnerLibrary,
    Path((id, revision)): Path<(String, String)>,
    ExpectedVersion(expected): ExpectedVersion,
) -> ApiResult {
    let revision = revision.parse().map_err(|_| ApiError::not_found("a revision is a number, counted from 1"))?;
    Ok(saved(&library.restore(&id, revision, &expected).await?))
}

fn saved(item: &Item) -> Response {
    versioned(&item.version(), describe::item(item))
}

async fn deletion(OwnerLibrary(library): OwnerLibrary, Path(id): Path<String>) -> ApiResult<Json<DeletionEffects>> {
    Ok(Json(library.deletion_effects(&id).await?))
}

async fn delete(OwnerLibrary(library): OwnerLibrary, Path(id): Path<String>) -> ApiResult<StatusCode> {
    library.delete(&id).await?;
    Ok(StatusCode::NO_CONTENT)
}

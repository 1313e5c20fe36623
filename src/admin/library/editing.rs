//! Editing and restoring items.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::Path;
use axum::{Extension, Json};
use serde::Deserialize;
use serde_json::Value;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::describe::LibraryItem;
use super::receiving::Uploads;
use crate::admin::versions::{ExpectedVersion, versioned};
use crate::admin::{List, OwnerLibrary, Query};
use crate::content::Kind;
use crate::http::{ApiError, ApiResult, Routes};
use crate::import::{self, MAX_FILE_BYTES};
use crate::library::Library;
use crate::store::Item;
use crate::words::{Language, phrase};

const MAX_PORTRAIT_BYTES: usize = 16 << 20;

/// Returns the routes that an editor uses.
pub fn router() -> Routes {
    Routes::new()
        .routes(routes!(template))
        .routes(routes!(document))
        .routes(routes!(revise))
        .routes(routes!(set_portrait))
        .routes(routes!(revisions))
        .routes(routes!(restore))
}

/// Gives an empty document. To make a new item, fill it in and send it to `POST /library?new=true`.
#[utoipa::path(
    get, path = "/templates/{kind}", tag = "library", params(("kind" = Kind, Path)),
    responses((status = OK, body = Value)),
)]
async fn template(Path(kind): Path<String>) -> ApiResult<Json<Value>> {
    let unknown = |_| ApiError::not_found(phrase!("library-api-no-such-kind", kind = kind));
    let kind: Kind = serde_json::from_value(kind.as_str().into()).map_err(unknown)?;
    Ok(Json(import::empty_document(kind)?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct RevisionQuery {
    /// An earlier revision, to compare.
    revision: Option<u32>,
}

/// Gives an item as editable JSON, in SillyTavern's format.
#[utoipa::path(
    get, path = "/library/{id}/document", tag = "library", params(RevisionQuery),
    responses((status = OK, body = Value, headers(("ETag" = String, description = "For a save's `If-Match`")))),
)]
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

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct NameQuery {
    /// Renames it. A regex pack or a preset has no name in its document.
    name: Option<String>,
}

/// Saves a document, or any file of the same kind, as a new revision. JSON keeps a card's pictures.
#[utoipa::path(
    put, path = "/library/{id}", tag = "library",
    params(NameQuery, ("If-Match" = Option<String>, Header, description = "Gives 412 if someone else has saved since")),
    request_body(content((Value = "application/json"), ("application/octet-stream"))),
    responses((status = OK, body = LibraryItem, headers(("ETag" = String)))),
)]
async fn revise(
    Extension(uploads): Extension<Arc<Uploads>>,
    OwnerLibrary(library): OwnerLibrary,
    language: Language,
    Path(id): Path<String>,
    Query(naming): Query<NameQuery>,
    ExpectedVersion(expected): ExpectedVersion,
    body: Body,
) -> ApiResult {
    let file = uploads.receive_file(body, MAX_FILE_BYTES).await?;
    saved(&library.revise(&id, &file.bytes, naming.name.as_deref(), &expected).await?, &library, language).await
}

/// Saves a card with another portrait: a PNG, JPEG, WebP or GIF of up to 16 MiB.
#[utoipa::path(
    put, path = "/library/{id}/portrait", tag = "library",
    params(("If-Match" = Option<String>, Header, description = "Gives 412 if someone else has saved since")),
    request_body(content(("image/*"))),
    responses((status = OK, body = LibraryItem, headers(("ETag" = String)))),
)]
async fn set_portrait(
    Extension(uploads): Extension<Arc<Uploads>>,
    OwnerLibrary(library): OwnerLibrary,
    language: Language,
    Path(id): Path<String>,
    ExpectedVersion(expected): ExpectedVersion,
    body: Body,
) -> ApiResult {
    let picture = uploads.receive_file(body, MAX_PORTRAIT_BYTES).await?;
    saved(&library.set_portrait(&id, &picture.bytes, &expected).await?, &library, language).await
}

/// Lists an item's revisions, newest first.
#[utoipa::path(
    get, path = "/library/{id}/revisions", tag = "library",
    responses((status = OK, body = inline(List<LibraryItem>))),
)]
async fn revisions(
    OwnerLibrary(library): OwnerLibrary,
    language: Language,
    Path(id): Path<String>,
) -> ApiResult<Json<List<LibraryItem>>> {
    let revisions = library.revisions(&id).await?;
    let links = library.links_of(&Vec::from_iter(&revisions)).await?;
    Ok(Json(revisions.iter().map(|revision| LibraryItem::of(revision, &links, language)).collect()))
}

/// Saves an earlier revision again as the newest.
#[utoipa::path(
    post, path = "/library/{id}/revisions/{revision}/restore", tag = "library",
    params(
        ("id" = String, Path),
        ("revision" = u32, Path),
        ("If-Match" = Option<String>, Header, description = "Gives 412 if someone else has saved since"),
    ),
    responses((status = OK, body = LibraryItem, headers(("ETag" = String)))),
)]
async fn restore(
    OwnerLibrary(library): OwnerLibrary,
    language: Language,
    Path((id, revision)): Path<(String, String)>,
    ExpectedVersion(expected): ExpectedVersion,
) -> ApiResult {
    let revision = revision.parse().map_err(|_| ApiError::not_found(phrase!("library-api-revision-is-a-number")))?;
    saved(&library.restore(&id, revision, &expected).await?, &library, language).await
}

async fn saved(item: &Item, library: &Library, language: Language) -> ApiResult {
    Ok(versioned(&item.version(), LibraryItem::read(item, library, language).await?))
}

//! Taking files in.

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::StatusCode;
use axum::response::IntoResponse;
use axum::{Extension, Json};
use serde::{Deserialize, Serialize};
use tokio::task::block_in_place;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::backup_report::ImportReport;
use super::describe::UploadedItem;
use super::imports::{ImportProgress, Imports};
use super::receiving::{Upload, Uploads};
use crate::admin::{List, OwnerLibrary, Query};
use crate::http::{ApiError, ApiResult, Routes, Shared};
use crate::import::MAX_FILE_BYTES;
use crate::library::{ImportOutcome, Library, UploadMode, UploadOptions};
use crate::transfer::backup::{BackupReport, MAX_BACKUP_BYTES};
use crate::words::{Language, phrase};

/// Returns the routes that add items.
pub fn router() -> Routes {
    Routes::new().routes(routes!(upload)).routes(routes!(samples)).layer(DefaultBodyLimit::disable())
}

/// Returns the routes of backups.
pub fn admin_router() -> Routes {
    Routes::new().routes(routes!(imports, upload_folder)).layer(DefaultBodyLimit::disable())
}

#[derive(Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(default)]
struct UploadQuery {
    /// The name of the file. Less its folders and its extension, it names content that has no name of its own.
    filename: String,
    /// What to call the item, whatever its file says.
    name: Option<String>,
    /// Refuses a card that departs from its specification.
    strict: bool,
    /// Makes an item even if another has the same bytes.
    new: bool,
    /// Makes the file a revision of the item of its kind and name, if there is one.
    replace: bool,
    /// The HTTPS address of a file to fetch, in place of a body.
    url: Option<String>,
    /// Whose folder to take from a backup that has several.
    user: Option<String>,
}

#[derive(Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(default)]
struct FolderQuery {
    /// What `GET /imports` calls it.
    filename: String,
    /// Whose folder to take, if it has several.
    user: Option<String>,
}

/// What became of an upload.
#[derive(Serialize, ToSchema)]
#[serde(untagged)]
enum UploadResult {
    File(Box<UploadedItem>),
    Backup(Box<ImportReport>),
}

/// Adds one file, sent as raw bytes or as a form, or fetched from `url`. Its kind is read from its content.
///
/// The host may also send a SillyTavern backup or an export of up to 4 GiB, and gets the import's report.
#[utoipa::path(
    post, path = "/library", tag = "library", params(UploadQuery),
    request_body(content((Value = "application/json"), ("application/octet-stream"), ("multipart/form-data"))),
    responses(
        (status = CREATED, description = "Something was added", body = UploadResult),
        (status = OK, description = "Nothing was added", body = UploadResult),
    ),
)]
async fn upload(
    State(app): Shared,
    OwnerLibrary(library): OwnerLibrary,
    language: Language,
    Extension(uploads): Extension<Arc<Uploads>>,
    Extension(imports): Extension<Arc<Imports>>,
    Query(query): Query<UploadQuery>,
    request: Request,
) -> ApiResult {
    let UploadQuery { filename, name, strict, new, replace, url, user } = query;
    let mode = match (new, replace) {
        (false, false) => UploadMode::AddUnlessKnown,
        (true, false) => UploadMode::AddAnyway,
        (false, true) => UploadMode::Replace { apart_from: Arc::default() },
        (true, true) => return Err(ApiError::bad_request(phrase!("library-api-new-and-replace"))),
    };
    let is_players = library.player().is_some();
    let limit = if is_players { MAX_FILE_BYTES as u64 } else { MAX_BACKUP_BYTES };
    let (upload, own_filename) = match url {
        // What the config allows the host's cards to reach, a player's address must not.
        Some(url) => uploads.fetch(&url, (!is_players).then_some(&app.grants.fetcher)).await?,
        None => uploads.receive(request, limit, user.as_deref()).await?,
    };
    let filename = if filename.is_empty() { own_filename.unwrap_or_default() } else { filename };
    match upload {
        Upload::Backup(backup) => {
            let host =
                library.as_host().ok_or_else(|| ApiError::forbidden(phrase!("library-api-backup-needs-host")))?;
            reported(&imports.run(&app, host, *backup, filename).await?, &library, language).await
        }
        Upload::File(file) => {
            let imported = library.add(&file.bytes, &UploadOptions { filename, name, strict, mode }).await?;
            let links = library.links_of(&imported.items()).await?;
            let status = if imported.outcome == ImportOutcome::Added { StatusCode::CREATED } else { StatusCode::OK };
            Ok((status, Json(UploadResult::File(UploadedItem::of(&imported, &links, language).into()))).into_response())
        }
    }
}

/// Imports SillyTavern's data folder from a form, in which each file is named by its relative path.
#[utoipa::path(
    post, path = "/imports", tag = "library", params(FolderQuery), request_body(content(("multipart/form-data"))),
    responses(
        (status = CREATED, description = "Something was added", body = ImportReport),
        (status = OK, description = "Nothing was added", body = ImportReport),
    ),
)]
async fn upload_folder(
    State(app): Shared,
    language: Language,
    Extension(uploads): Extension<Arc<Uploads>>,
    Extension(imports): Extension<Arc<Imports>>,
    Query(FolderQuery { filename, user }): Query<FolderQuery>,
    request: Request,
) -> ApiResult {
    let backup = uploads.receive_folder(request, user.as_deref()).await?;
    let host = app.libraries.host();
    reported(&imports.run(&app, host.clone(), backup, filename).await?, &host, language).await
}

async fn reported(report: &BackupReport, library: &Library, language: Language) -> ApiResult {
    let status = if report.totals().added > 0 { StatusCode::CREATED } else { StatusCode::OK };
    let links = library.links_of(&report.stored_items()).await?;
    let result = || UploadResult::Backup(ImportReport::of(report, &links, language).into());
    Ok(block_in_place(|| (status, Json(result())).into_response()))
}

/// Lists the last 8 imports of backups since the proxy started, newest first. An import goes on if its client leaves.
#[utoipa::path(get, path = "/imports", tag = "library", responses((status = OK, body = inline(List<ImportProgress>))))]
async fn imports(Extension(imports): Extension<Arc<Imports>>, language: Language) -> Json<List<ImportProgress>> {
    Json(imports.list(language).into_iter().collect())
}

/// Adds the sample cards, and lists them.
#[utoipa::path(post, path = "/samples", tag = "library", responses((status = OK, body = inline(List<UploadedItem>))))]
async fn samples(OwnerLibrary(library): OwnerLibrary, language: Language) -> ApiResult<Json<List<UploadedItem>>> {
    let samples = library.add_samples().await?;
    let links = library.links_of(&Vec::from_iter(samples.iter().map(|sample| &sample.item))).await?;
    Ok(Json(samples.iter().map(|sample| UploadedItem::of(sample, &links, language)).collect()))
}

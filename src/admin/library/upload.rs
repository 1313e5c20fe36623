//! Taking files in.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::StatusCode;
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Extension, Json};
use serde_json::{Value, json};
use tokio::task::block_in_place;

use super::describe;
use super::imports::Imports;
use super::receiving::{Upload, Uploads};
use crate::admin::{OwnerLibrary, Query, list};
use crate::http::{ApiError, ApiResult, Routes, Shared};
use crate::import::MAX_FILE_BYTES;
use crate::library::{ImportOutcome, UploadOptions, check_file};
use crate::transfer::backup::MAX_BACKUP_BYTES;

/// Returns the routes that add items, and the one that only checks a file.
pub fn router() -> Routes {
    Routes::new()
        .route("/library", post(upload))
        .route("/samples", post(samples))
        .route("/check", post(check))
        .layer(DefaultBodyLimit::disable())
}

/// Returns the routes of backups.
pub fn admin_router() -> Routes {
    Routes::new().route("/imports", get(imports).post(upload_folder)).layer(DefaultBodyLimit::disable())
}

async fn upload(
    State(app): Shared,
    OwnerLibrary(library): OwnerLibrary,
    Extension(uploads): Extension<Arc<Uploads>>,
    Extension(imports): Extension<Arc<Imports>>,
    Query(mut options): Query<UploadOptions>,
    request: Request,
) -> ApiResult {
    let limit = if library.player().is_some() { MAX_FILE_BYTES as u64 } else { MAX_BACKUP_BYTES };
    let (upload, own_name) = uploads.receive(request, limit, options.user.as_deref()).await?;
    if options.filename.is_empty() {
        options.filename = own_name.unwrap_or_default();
    }
    match upload {
        Upload::Backup(backup) => {
            let refusal = "only the host can import a whole backup; add its cards, books and chats as files";
            let host = library.as_host().ok_or_else(|| ApiError::forbidden(refusal))?;
            imports.run(&app.tasks, host, *backup, options.filename).await
        }
        Upload::File(file) => {
            let imported = library.add(&file.bytes, &options).await?;
            let status = if imported.outcome == ImportOutcome::Added { StatusCode::CREATED } else { StatusCode::OK };
            Ok((status, Json(describe::imported(&imported))).into_response())
        }
    }
}

async fn upload_folder(
    State(app): Shared,
    Extension(uploads): Extension<Arc<Uploads>>,
    Extension(imports): Extension<Arc<Imports>>,
    Query(options): Query<UploadOptions>,
    request: Request,
) -> ApiResult {
    let backup = uploads.receive_folder(request, options.user.as_deref()).await?;
    imports.run(&app.tasks, app.libraries.host(), backup, options.filename).await
}

async fn imports(Extension(imports): Extension<Arc<Imports>>) -> Json<Value> {
    list(imports.list().iter().map(|run| json!(run)))
}

async fn samples(OwnerLibrary(library): OwnerLibrary) -> ApiResult<Json<Value>> {
    Ok(list(library.add_samples().await?.iter().map(describe::imported)))
}

async fn check(
    Extension(uploads): Extension<Arc<Uploads>>,
    Query(options): Query<UploadOptions>,
    body: Body,
) -> ApiResult<Json<Value>> {
    let file = uploads.receive_file(body, MAX_FILE_BYTES).await?;
    let checked = block_in_place(|| check_file(&file.bytes, &options.filename))?;
    let mut answer = json!(checked.report);
    answer["kind"] = json!(checked.kind);
    answer["name"] = checked.name.into();
    Ok(Json(answer))
}

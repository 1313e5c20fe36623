//! An item as a file, and its portrait.

use axum::extract::Path;
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::admin::{OwnerLibrary, Query, download};
use crate::content::Kind;
use crate::http::{ApiResult, Part, Routes, image};
use crate::import::CardFormat;
use crate::library::{ExportFormat, Pictures};

/// Returns the routes that answer with a file.
pub fn router() -> Routes {
    Routes::new().routes(routes!(original)).routes(routes!(export)).routes(routes!(portrait))
}

/// Gives the bytes of the current revision, unchanged.
#[utoipa::path(
    get, path = "/library/{id}/original", tag = "library",
    responses((status = OK, content_type = "application/octet-stream")),
)]
async fn original(OwnerLibrary(library): OwnerLibrary, Path(id): Path<String>) -> ApiResult {
    let item = library.item(&id).await?;
    let filename = if item.summary.filename.is_empty() { &id } else { &item.summary.filename };
    Ok(download(filename, library.original(&item).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct FormatQuery {
    /// Any item can be given as `json`. The others are for cards.
    #[param(inline)]
    format: FileFormat,
}

#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum FileFormat {
    Json,
    V2,
    V3,
    Png,
    Charx,
}

/// Gives an item as a file for another program. Fields that we do not know are kept, and a card has the lore that it plays.
#[utoipa::path(
    get, path = "/library/{id}/export", tag = "library", params(FormatQuery),
    responses((status = OK, content_type = "application/octet-stream")),
)]
async fn export(
    Part(pictures): Part<Pictures>,
    OwnerLibrary(library): OwnerLibrary,
    Path(id): Path<String>,
    Query(FormatQuery { format }): Query<FormatQuery>,
) -> ApiResult {
    let item = library.item(&id).await?;
    let (format, extension) = match format {
        FileFormat::Json if item.summary.kind == Kind::Chat => (ExportFormat::Json, "jsonl"),
        FileFormat::Json => (ExportFormat::Json, "json"),
        FileFormat::V2 => (ExportFormat::Card(CardFormat::V2), "json"),
        FileFormat::V3 => (ExportFormat::Card(CardFormat::V3), "json"),
        FileFormat::Png => (ExportFormat::Card(CardFormat::Png), "png"),
        FileFormat::Charx => (ExportFormat::Card(CardFormat::Charx), "charx"),
    };
    Ok(download(&format!("{id}.{extension}"), library.export(&item, format, &pictures).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct WidthQuery {
    /// Asks for it no wider than this: as a JPEG or, if it is transparent, a PNG.
    width: Option<u32>,
}

/// Gives a card's portrait.
#[utoipa::path(
    get, path = "/library/{id}/portrait", tag = "library", params(WidthQuery),
    responses((status = OK, content_type = "image/*")),
)]
async fn portrait(
    Part(pictures): Part<Pictures>,
    OwnerLibrary(library): OwnerLibrary,
    Path(id): Path<String>,
    Query(WidthQuery { width }): Query<WidthQuery>,
) -> ApiResult {
    let item = library.item(&id).await?;
    match width {
        Some(width) => image(pictures.thumbnail(&(&item).into(), width).await?),
        None => image(pictures.portrait_of(&(&item).into()).await?),
    }
}

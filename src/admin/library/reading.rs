//! Listing and downloading items.

use std::collections::BTreeMap;

use axum::Json;
use axum::extract::Path;
use axum::response::IntoResponse;
use axum::routing::get;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::describe;
use crate::admin::{OwnerLibrary, Page, Query, download, list};
use crate::content::Kind;
use crate::http::{ApiResult, Part, Routes, image};
use crate::import::CardFormat;
use crate::library::{ExportFormat, Pictures, search_words};
use crate::store::library::{ItemFilter, ItemOrder, ItemPage};

/// Returns the routes that change nothing.
pub fn router() -> Routes {
    Routes::new()
        .route("/library", get(items))
        .route("/library/{id}", get(item))
        .route("/library/{id}/original", get(original))
        .route("/library/{id}/export", get(export))
        .route("/library/{id}/portrait", get(portrait))
        .route("/library/{id}/entries", get(entries))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct LibraryQuery {
    q: String,
    kind: Option<Kind>,
    profile: Option<String>,
    sort: ItemOrder,
    offset: u32,
    limit: Option<u32>,
}

#[derive(Serialize)]
struct Listing {
    object: &'static str,
    data: Vec<Box<RawValue>>,
    total: u32,
    kinds: BTreeMap<String, u32>,
}

async fn items(OwnerLibrary(library): OwnerLibrary, Query(search): Query<LibraryQuery>) -> ApiResult {
    let LibraryQuery { q, kind, profile, sort, offset, limit } = search;
    let filter = ItemFilter { kind, words: search_words(&q), profile, order: sort, offset, limit };
    let ItemPage { items, counts } = library.items(&filter).await?;
    let total = match kind {
        Some(kind) => counts.get(kind.as_str()).copied().unwrap_or(0),
        None => counts.values().sum(),
    };
    Ok(tokio::task::block_in_place(|| {
        let data = describe::compactly(items.into_iter().map(|item| describe::item(&item)));
        Json(Listing { object: "list", data, total, kinds: counts }).into_response()
    }))
}

async fn item(OwnerLibrary(library): OwnerLibrary, Path(id): Path<String>) -> ApiResult<Json<Value>> {
    let item = library.item(&id).await?;
    let content = library.content(&item).await?;
    let mut described = describe::item(&item);
    described["details"] = describe::details(&content);
    described["parts"] = describe::parts(&content);
    described["profiles"] = library.profiles_using(&id).await?.into();
    Ok(Json(described))
}

async fn original(OwnerLibrary(library): OwnerLibrary, Path(id): Path<String>) -> ApiResult {
    let item = library.item(&id).await?;
    let filename = if item.summary.filename.is_empty() { &id } else { &item.summary.filename };
    Ok(download(filename, library.original(&item).await?))
}

#[derive(Deserialize)]
struct FormatQuery {
    format: ExportFormat,
}

async fn export(
    Part(pictures): Part<Pictures>,
    OwnerLibrary(library): OwnerLibrary,
    Path(id): Path<String>,
    Query(FormatQuery { format }): Query<FormatQuery>,
) -> ApiResult {
    let item = library.item(&id).await?;
    let extension = match format {
        ExportFormat::Card(CardFormat::Png) => "png",
        ExportFormat::Card(CardFormat::Charx) => "charx",
        _ if item.summary.kind == Kind::Chat => "jsonl",
        _ => "json",
    };
    Ok(download(&format!("{id}.{extension}"), library.export(&item, format, &pictures).await?))
}

#[derive(Deserialize)]
struct WidthQuery {
    width: Option<u32>,
}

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

async fn entries(
    OwnerLibrary(library): OwnerLibrary,
    Path(id): Path<String>,
    Query(page): Query<Page>,
) -> ApiResult<Json<Value>> {
    let content = library.content(&library.item(&id).await?).await?;
    let (offset, limit) = page.bounds();
    let entries = content.book().into_iter().flat_map(|book| &book.entries);
    Ok(list(entries.skip(offset as usize).take(limit as usize).map(|entry| json!(entry))))
}

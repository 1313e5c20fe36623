//! `/admin/api/library`.

use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::extract::{DefaultBodyLimit, FromRequest, Multipart, Path, Request, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Page, Query, download, list};
use crate::content::{Content, Rule, Script};
use crate::http::{ApiError, ApiResult, App, Shared, header, image, read_body, read_json};
use crate::import::{CardFormat, MAX_FILE_BYTES, Validation};
use crate::store::Grant;

const MULTIPART_OVERHEAD_BYTES: usize = 64 << 10;

pub fn router() -> Router<Arc<App>> {
    Router::new()
        .route("/library", get(items).post(upload).layer(DefaultBodyLimit::disable()))
        .route("/library/{id}", get(item).delete(delete))
        .route("/library/{id}/original", get(original))
        .route("/library/{id}/export", get(export))
        .route("/library/{id}/portrait", get(portrait))
        .route("/library/{id}/entries", get(entries))
        .route("/library/{id}/grants", get(grants).patch(decide))
}

#[derive(Deserialize)]
struct Upload {
    filename: Option<String>,
    #[serde(default)]
    strict: bool,
}

async fn upload(State(app): Shared, Query(options): Query<Upload>, request: Request) -> ApiResult {
    let _slot = app.upload_slots.acquire().await;
    let is_multipart =
        header(request.headers(), CONTENT_TYPE).is_some_and(|kind| kind.starts_with("multipart/form-data"));
    let (own_name, bytes) = if is_multipart {
        read_form(request).await?
    } else {
        (None, read_body(request.into_body(), MAX_FILE_BYTES).await?)
    };
    let validation = if options.strict { Validation::Strict } else { Validation::Lenient };
    let (item, is_new) =
        app.sessions.library.add(&bytes, &options.filename.or(own_name).unwrap_or_default(), validation).await?;
    Ok((if is_new { StatusCode::CREATED } else { StatusCode::OK }, Json(item)).into_response())
}

/// The form's file, and its name.
async fn read_form(request: Request) -> ApiResult<(Option<String>, Bytes)> {
    let (head, body) = request.into_parts();
    let whole = Request::from_parts(head, read_body(body, MAX_FILE_BYTES + MULTIPART_OVERHEAD_BYTES).await?.into());
    let mut form = Multipart::from_request(whole, &()).await.map_err(ApiError::bad_request)?;
    let mut files = Vec::new();
    while let Some(field) = form.next_field().await.map_err(ApiError::bad_request)? {
        if field.file_name().is_some() || field.name() == Some("file") {
            files.push((field.file_name().map(Into::into), field.bytes().await.map_err(ApiError::bad_request)?));
        }
    }
    <[_; 1]>::try_from(files)
        .map(|[file]| file)
        .map_err(|_| ApiError::bad_request("the form must hold exactly one file"))
}

async fn items(State(app): Shared) -> ApiResult<Json<Value>> {
    Ok(list(app.sessions.library.items().await?.iter().map(|item| json!(item))))
}

async fn item(State(app): Shared, Path(id): Path<String>) -> ApiResult<Json<Value>> {
    let item = app.sessions.library.item(&id).await?;
    let switches = |rules: &[Rule], scripts: &[Script]| {
        let rules = rules.iter().map(|rule| json!({ "name": rule.name, "enabled": rule.enabled }));
        let scripts =
            scripts.iter().map(|script| json!({ "id": script.id, "name": script.name, "enabled": script.enabled }));
        json!({ "rules": Value::from_iter(rules), "scripts": Value::from_iter(scripts) })
    };
    let (details, parts) = match app.sessions.library.content(&item).await? {
        Content::Card(card) => {
            let details = json!({ "creator": card.creator, "creator_notes": card.creator_notes, "description": card.description, "greetings": card.greetings });
            (details, switches(&card.rules, &card.scripts.scripts))
        }
        Content::Preset(preset) => {
            let modules = preset.modules.iter().map(|module| json!({ "name": module.name, "enabled": module.enabled }));
            (json!({ "modules": Value::from_iter(modules) }), switches(&preset.rules, &preset.scripts.scripts))
        }
        Content::Regex(rules) => (json!({}), switches(&rules, &[])),
        Content::Script(tree) => (json!({}), switches(&[], &tree.scripts)),
        Content::Chat(chat) => {
            (json!({ "character": chat.character_name, "messages": chat.messages.len() }), switches(&[], &[]))
        }
        Content::Book(_) => (json!({}), switches(&[], &[])),
    };
    let mut described = json!(item);
    (described["details"], described["parts"]) = (details, parts);
    Ok(Json(described))
}

async fn delete(State(app): Shared, Path(id): Path<String>) -> ApiResult<StatusCode> {
    app.sessions.library.delete(&id).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn original(State(app): Shared, Path(id): Path<String>) -> ApiResult {
    let item = app.sessions.library.item(&id).await?;
    let filename = Some(&item.summary.filename).filter(|name| !name.is_empty()).unwrap_or(&id);
    Ok(download(filename, app.sessions.library.original(&item).await?))
}

#[derive(Deserialize)]
struct Export {
    format: CardFormat,
}

async fn export(State(app): Shared, Path(id): Path<String>, Query(Export { format }): Query<Export>) -> ApiResult {
    let extension = match format {
        CardFormat::V2 | CardFormat::V3 => "json",
        CardFormat::Png => "png",
        CardFormat::Charx => "charx",
    };
    let library = &app.sessions.library;
    Ok(download(&format!("{id}.{extension}"), library.export(&library.item(&id).await?, format).await?))
}

async fn portrait(State(app): Shared, Path(id): Path<String>) -> ApiResult {
    let library = &app.sessions.library;
    let item = library.item(&id).await?;
    let Content::Card(card) = library.content(&item).await? else { return image(None) };
    image(library.portrait(&(&item).into(), &card).await?)
}

async fn entries(State(app): Shared, Path(id): Path<String>, Query(page): Query<Page>) -> ApiResult<Json<Value>> {
    let library = &app.sessions.library;
    let (content, (offset, limit)) = (library.content(&library.item(&id).await?).await?, page.bounds());
    let entries = content.book().into_iter().flat_map(|book| &book.entries);
    Ok(list(entries.skip(offset as usize).take(limit as usize).map(|entry| json!(entry))))
}

async fn grants(State(app): Shared, Path(id): Path<String>) -> ApiResult<Json<Value>> {
    let library = &app.sessions.library;
    let (compatibility_mode, grants) = library.grants(&library.item(&id).await?).await?;
    Ok(Json(json!({ "compatibility_mode": compatibility_mode, "grants": grants })))
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Decision {
    compatibility_mode: Option<bool>,
    grants: Vec<Grant>,
}

async fn decide(State(app): Shared, Path(id): Path<String>, body: Body) -> ApiResult<Json<Value>> {
    let decision: Decision = read_json(body).await?;
    let library = &app.sessions.library;
    library.decide(&library.item(&id).await?, decision.grants, decision.compatibility_mode).await?;
    grants(State(app), Path(id)).await
}

//! `/admin/api/upstreams` and `/admin/api/setup`: connecting providers, and what a chat client needs to know.

mod form;
mod listing;
mod probe;

use axum::Json;
use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::routing::{get, post, put};
use serde_json::{Value, json};

use super::list;
use crate::config::{PREVIEW, Provider};
use crate::http::{ApiError, ApiResult, Part, Routes, Shared, read_json};
use crate::store::Store;
use crate::upstream::Upstreams;
use form::{ProviderDraft, ProviderForm};
use listing::{RunningUpstream, UnusableProvider};
use probe::within_patience;

/// Returns the routes that list, test, save and delete providers.
pub fn router() -> Routes {
    Routes::new()
        .route("/setup", get(setup))
        .route("/providers", get(known_providers))
        .route("/upstreams", get(upstreams))
        .route("/upstreams/{name}", put(save).delete(delete))
        .route("/upstreams/{name}/default", post(make_default))
        .route("/upstreams/{name}/models", post(models))
        .route("/upstreams/{name}/test", post(test))
}

/// Returns the provider that a request's form makes of the one that is saved under this name, if any is.
async fn read_form(upstreams: &Upstreams, store: &Store, name: &str, body: Body) -> ApiResult<ProviderDraft> {
    if upstreams.is_configured(name) {
        let message = format!("the config has an upstream named {name:?}; change it there, or choose another name");
        return Err(ApiError::bad_request(message));
    }
    let form: ProviderForm = read_json(body).await?;
    let saved = store.providers().await?.into_iter().find(|row| row.name == name);
    form.over(name, saved.as_ref(), upstreams).map_err(ApiError::bad_request)
}

async fn setup(State(app): Shared) -> ApiResult<Json<Value>> {
    let rows = app.store.providers().await?;
    let unusable: Vec<_> = rows.iter().filter_map(|row| UnusableProvider::of(row, &app.upstreams)).collect();
    Ok(Json(json!({ "needs_client_key": app.needs_client_key().await?, "unusable_providers": unusable })))
}

async fn known_providers() -> Json<Value> {
    list(Provider::all().iter().map(|provider| json!(provider)))
}

async fn upstreams(Part(upstreams): Part<Upstreams>, Part(store): Part<Store>) -> ApiResult<Json<Value>> {
    let rows = store.providers().await?;
    let running = upstreams.configs().map(|config| json!(RunningUpstream::new(&config, &rows, &upstreams)));
    Ok(list(running.chain([json!({ "name": PREVIEW })])))
}

async fn save(
    Part(upstreams): Part<Upstreams>,
    Part(store): Part<Store>,
    Path(name): Path<String>,
    body: Body,
) -> ApiResult<Json<RunningUpstream>> {
    let ProviderDraft { config, settings } = read_form(&upstreams, &store, &name, body).await?;
    if config.model.as_deref().is_none_or(str::is_empty) {
        return Err(ApiError::bad_request("choose a `model`"));
    }
    // An unusable provider counts, so that two which fall back on each other can be given their keys again.
    let mut names = upstreams.names();
    names.extend(store.providers().await?.into_iter().map(|row| row.name));
    config.check_fallback(&names).map_err(ApiError::bad_request)?;

    within_patience(probe::try_once(&upstreams, config.clone())).await?;
    let row = upstreams.to_row(&config, settings)?;
    store.put_provider(&row).await?;
    upstreams.catch_up(&store).await?;
    Ok(Json(RunningUpstream::new(&config, &[row], &upstreams)))
}

async fn delete(
    Part(store): Part<Store>,
    Part(upstreams): Part<Upstreams>,
    Path(name): Path<String>,
) -> ApiResult<StatusCode> {
    let rows = store.providers().await?;
    let is_last_of_its_name = rows.iter().any(|row| row.name == name) && !upstreams.is_configured(&name);
    if is_last_of_its_name && let Some(other) = rows.iter().find(|row| row.fallback() == Some(&name)) {
        let message = format!("{name:?} is the fallback of {:?}; change that provider first", other.name);
        return Err(ApiError::new(StatusCode::CONFLICT, "in_use", message));
    }
    if !store.delete_provider(&name).await? {
        return Err(ApiError::not_found(format!("no provider named {name:?} was saved in the console")));
    }
    upstreams.catch_up(&store).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn make_default(
    Part(store): Part<Store>,
    Part(upstreams): Part<Upstreams>,
    Path(name): Path<String>,
) -> ApiResult<StatusCode> {
    if !upstreams.names().contains(&name) {
        return Err(ApiError::not_found(format!("no provider named {name:?} is in use")));
    }
    upstreams.make_default(&name, &store).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn models(
    Part(upstreams): Part<Upstreams>,
    Part(store): Part<Store>,
    Path(name): Path<String>,
    body: Body,
) -> ApiResult<Json<Value>> {
    let draft = read_form(&upstreams, &store, &name, body).await?;
    Ok(Json(json!({ "models": within_patience(upstreams.list_models(&draft.config)).await? })))
}

async fn test(Part(upstreams): Part<Upstreams>, Path(name): Path<String>) -> ApiResult<Json<Value>> {
    Ok(Json(json!({ "models": within_patience(probe::try_listed(&upstreams, &name)).await? })))
}

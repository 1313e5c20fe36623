//! `/admin/api/upstreams` and `/admin/api/setup`: connecting providers, and what a chat client needs to know.

mod form;
mod listing;
pub(super) mod probe;
mod settings;

use axum::Json;
use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::List;
use crate::config::Provider;
use crate::http::{ApiError, ApiResult, Part, Routes, Shared, read_json};
use crate::store::Store;
use crate::upstream::Upstreams;
use crate::words::{Language, phrase};
use form::{ProviderDraft, ProviderForm};
use listing::{BuiltInUpstream, ListedUpstream, RunningUpstream, UnusableProvider};
use probe::within_patience;

/// Returns the routes that list, test, save and delete providers.
pub fn router() -> Routes {
    Routes::new()
        .routes(routes!(setup))
        .routes(routes!(known_providers))
        .routes(routes!(upstreams))
        .routes(routes!(save, delete))
        .routes(routes!(make_default))
        .routes(routes!(models))
        .routes(routes!(test))
}

/// Returns the provider that a request's form makes of the one that is saved under this name, if any is.
async fn read_form(upstreams: &Upstreams, store: &Store, name: &str, body: Body) -> ApiResult<ProviderDraft> {
    if upstreams.is_configured(name) {
        let message = phrase!("provider-in-config", name = name);
        return Err(ApiError::bad_request(message));
    }
    let form: ProviderForm = read_json(body).await?;
    let saved = store.providers().await?.into_iter().find(|row| row.name == name);
    form.over(name, saved.as_ref(), upstreams).map_err(ApiError::bad_request)
}

/// What the console needs to know to get a chat client going.
#[derive(Serialize, ToSchema)]
struct SetupStatus {
    /// Whether a chat client must send a key that is known here.
    needs_client_key: bool,
    unusable_providers: Vec<UnusableProvider>,
}

/// The models that a provider lists.
#[derive(Serialize, ToSchema)]
struct ProviderModels {
    models: Vec<String>,
}

/// Says whether chat clients need a key, and which saved providers cannot be used.
#[utoipa::path(get, path = "/setup", tag = "setup", responses((status = OK, body = SetupStatus)))]
async fn setup(State(app): Shared, language: Language) -> ApiResult<Json<SetupStatus>> {
    let rows = app.store.providers().await?;
    let unusable_providers =
        rows.iter().filter_map(|row| UnusableProvider::of(row, &app.upstreams, language)).collect();
    Ok(Json(SetupStatus { needs_client_key: app.needs_client_key().await?, unusable_providers }))
}

/// Lists the providers that are known by name.
#[utoipa::path(get, path = "/providers", tag = "setup", responses((status = OK, body = inline(List<Provider>))))]
async fn known_providers() -> Json<List<&'static Provider>> {
    Json(Provider::all().iter().collect())
}

/// Lists the upstreams: the default first, and `preview` last.
#[utoipa::path(get, path = "/upstreams", tag = "setup", responses((status = OK, body = inline(List<ListedUpstream>))))]
async fn upstreams(
    Part(upstreams): Part<Upstreams>,
    Part(store): Part<Store>,
    language: Language,
) -> ApiResult<Json<List<ListedUpstream>>> {
    let rows = store.providers().await?;
    let running = upstreams.configs().map(|config| RunningUpstream::new(&config, &rows, &upstreams, language));
    let preview = ListedUpstream::BuiltIn { name: BuiltInUpstream::Preview };
    Ok(Json(running.map(ListedUpstream::Running).chain([preview]).collect()))
}

/// Tests a provider, with no retry or fallback. Then saves it, and puts it to use.
///
/// A provider's failure gets 502, and its silence 504.
#[utoipa::path(
    put, path = "/upstreams/{name}", tag = "setup", request_body = ProviderForm,
    responses((status = OK, body = RunningUpstream)),
)]
async fn save(
    Part(upstreams): Part<Upstreams>,
    Part(store): Part<Store>,
    Path(name): Path<String>,
    language: Language,
    body: Body,
) -> ApiResult<Json<RunningUpstream>> {
    let ProviderDraft { config, settings } = read_form(&upstreams, &store, &name, body).await?;
    if config.model.as_deref().is_none_or(str::is_empty) {
        return Err(ApiError::bad_request(phrase!("provider-needs-model")));
    }
    // An unusable provider counts, so that two which fall back on each other can be given their keys again.
    let mut names = upstreams.names();
    names.extend(store.providers().await?.into_iter().map(|row| row.name));
    config.check_fallback(&names).map_err(ApiError::bad_request)?;

    within_patience(probe::try_once(&upstreams, config.clone())).await?;
    let row = upstreams.to_row(&config, settings)?;
    store.put_provider(&row).await?;
    upstreams.catch_up(&store).await?;
    Ok(Json(RunningUpstream::new(&config, &[row], &upstreams, language)))
}

/// Deletes a provider that was saved here. Gets 409 while it is another's fallback.
#[utoipa::path(delete, path = "/upstreams/{name}", tag = "setup", responses((status = NO_CONTENT)))]
async fn delete(
    Part(store): Part<Store>,
    Part(upstreams): Part<Upstreams>,
    Path(name): Path<String>,
) -> ApiResult<StatusCode> {
    let rows = store.providers().await?;
    let is_last_of_its_name = rows.iter().any(|row| row.name == name) && !upstreams.is_configured(&name);
    if is_last_of_its_name && let Some(other) = rows.iter().find(|row| row.fallback() == Some(&name)) {
        let message = phrase!("provider-is-fallback", name = name, other = other.name);
        return Err(ApiError::new(StatusCode::CONFLICT, "in_use", message));
    }
    if !store.delete_provider(&name).await? {
        return Err(ApiError::not_found(phrase!("provider-not-saved", name = name)));
    }
    upstreams.catch_up(&store).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Makes a provider the default, also one of the config's. Choosing the first in order withdraws the choice.
#[utoipa::path(post, path = "/upstreams/{name}/default", tag = "setup", responses((status = NO_CONTENT)))]
async fn make_default(
    Part(store): Part<Store>,
    Part(upstreams): Part<Upstreams>,
    Path(name): Path<String>,
) -> ApiResult<StatusCode> {
    if !upstreams.names().contains(&name) {
        return Err(ApiError::not_found(phrase!("provider-not-in-use", name = name)));
    }
    upstreams.make_default(&name, &store).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Asks the provider that a form describes for its models, and saves nothing.
#[utoipa::path(
    post, path = "/upstreams/{name}/models", tag = "setup", request_body = ProviderForm,
    responses((status = OK, body = ProviderModels)),
)]
async fn models(
    Part(upstreams): Part<Upstreams>,
    Part(store): Part<Store>,
    Path(name): Path<String>,
    body: Body,
) -> ApiResult<Json<ProviderModels>> {
    let draft = read_form(&upstreams, &store, &name, body).await?;
    Ok(Json(ProviderModels { models: within_patience(upstreams.list_models(&draft.config)).await? }))
}

/// Calls a provider's model, or else the first that it lists.
#[utoipa::path(post, path = "/upstreams/{name}/test", tag = "setup", responses((status = OK, body = ProviderModels)))]
async fn test(Part(upstreams): Part<Upstreams>, Path(name): Path<String>) -> ApiResult<Json<ProviderModels>> {
    Ok(Json(ProviderModels { models: within_patience(probe::try_listed(&upstreams, &name)).await? }))
}

//! `/admin/api/upstreams` and `/admin/api/setup`: connecting providers, and what a chat client needs to know.

mod probe;

use std::num::NonZeroUsize;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::routing::{get, post, put};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};

use super::list;
use crate::config::{Dialect, PREVIEW, Prices, Secret, UpstreamConfig};
use crate::http::{ApiError, ApiResult, App, Part, Shared, read_json};
use crate::store::Store;
use crate::store::providers::{ProviderRow, ProviderSettings};
use crate::upstream::{Upstreams, saved};
use probe::within_patience;

/// Returns the routes that list, test, save and delete providers.
pub fn router() -> Router<Arc<App>> {
    Router::new()
        .route("/setup", get(setup))
        .route("/upstreams", get(upstreams))
        .route("/upstreams/{name}", put(save).delete(delete))
        .route("/upstreams/{name}/models", post(models))
        .route("/upstreams/{name}/test", post(test))
}

/// What the provider form sends.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ProviderForm {
    base_url: String,
    api_key: Option<Secret>,
    dialect: Option<Dialect>,
    model: Option<String>,
    context_tokens: Option<NonZeroUsize>,
    prices: Option<Prices>,
}

/// Returns the upstream that a form describes. With no key it keeps the saved one, unless its origin changed.
async fn read_form(upstreams: &Upstreams, name: &str, body: Body) -> ApiResult<UpstreamConfig> {
    if upstreams.is_configured(name) {
        let message = format!("the config has an upstream named {name:?}; change it there, or choose another name");
        return Err(ApiError::bad_request(message));
    }
    let ProviderForm { base_url, api_key, dialect, model, context_tokens, prices } = read_json(body).await?;
    let settings = ProviderSettings { base_url, dialect: dialect.unwrap_or_default(), model, context_tokens, prices };
    let mut config = saved::to_config(name, &settings, api_key).map_err(ApiError::bad_request)?;
    if config.api_key.is_none() {
        let running = upstreams.configs().find(|running| running.name == name);
        let unmoved = running.filter(|running| running.base_url.origin() == config.base_url.origin());
        config.api_key = unmoved.and_then(|running| running.api_key.clone());
    }
    Ok(config)
}

fn describe(config: &UpstreamConfig, upstreams: &Upstreams) -> Value {
    let is_configured = upstreams.is_configured(&config.name);
    // A configured address may hold a secret in its query.
    let mut described =
        if is_configured { json!({ "model": config.model }) } else { json!(saved::settings_of(config)) };
    described["name"] = json!(config.name);
    described["host"] = json!(config.base_url.host());
    described["has_prices"] = json!(config.prices.is_some());
    described["has_key"] = json!(config.api_key.is_some());
    described["source"] = json!(if is_configured { "config" } else { "console" });
    described
}

async fn setup(State(app): Shared) -> ApiResult<Json<Value>> {
    let mut unusable = Vec::new();
    for row in app.store.providers().await? {
        if let Err(problem) = app.upstreams.open_saved(&row) {
            let mut described = json!(row.settings);
            described["name"] = json!(row.name);
            described["problem"] = json!(problem);
            unusable.push(described);
        }
    }
    Ok(Json(json!({ "needs_client_key": app.needs_client_key().await?, "unusable_providers": unusable })))
}

async fn upstreams(Part(upstreams): Part<Upstreams>) -> Json<Value> {
    list(upstreams.configs().map(|config| describe(&config, &upstreams)).chain([json!({ "name": PREVIEW })]))
}

async fn save(
    Part(upstreams): Part<Upstreams>,
    Part(store): Part<Store>,
    Path(name): Path<String>,
    body: Body,
) -> ApiResult<Json<Value>> {
    let config = read_form(&upstreams, &name, body).await?;
    if config.model.is_none() {
        return Err(ApiError::bad_request("choose a `model`"));
    }
    within_patience(upstreams.try_out(&config)).await?;
    let sealed_key = config.api_key.as_ref().map(|key| upstreams.seal(key, &config)).transpose()?;
    store.put_provider(&ProviderRow { name, settings: saved::settings_of(&config), sealed_key }).await?;
    upstreams.catch_up(&store).await?;
    Ok(Json(describe(&config, &upstreams)))
}

async fn delete(
    Part(store): Part<Store>,
    Part(upstreams): Part<Upstreams>,
    Path(name): Path<String>,
) -> ApiResult<StatusCode> {
    if !store.delete_provider(&name).await? {
        return Err(ApiError::not_found(format!("no provider named {name:?} was saved in the console")));
    }
    upstreams.catch_up(&store).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn models(Part(upstreams): Part<Upstreams>, Path(name): Path<String>, body: Body) -> ApiResult<Json<Value>> {
    let config = read_form(&upstreams, &name, body).await?;
    Ok(Json(json!({ "models": within_patience(upstreams.list_models(&config)).await? })))
}

async fn test(Part(upstreams): Part<Upstreams>, Path(name): Path<String>) -> ApiResult<Json<Value>> {
    Ok(Json(json!({ "models": within_patience(probe::try_listed(&upstreams, &name)).await? })))
}

//! `/admin/api/players`.

use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::routing::{get, post};
use serde::Deserialize;
use serde_json::{Value, json};

use super::keys::{check_name, new_key};
use super::limits::check_limits;
use super::list;
use crate::ambient;
use crate::http::{ApiError, ApiResult, App, Part, Routes, Shared, read_json};
use crate::library::Libraries;
use crate::live::Sessions;
use crate::store::players::Limits;
use crate::store::{Player, Store};
use crate::upstream::{Upstreams, utc_day};

/// Returns the routes that make, limit and revoke players.
pub fn router() -> Routes {
    Routes::new()
        .route("/players", get(players).post(make))
        .route("/players/{name}", get(player).put(set_limits).delete(revoke))
        .route("/players/{name}/key", post(replace_key))
        .route("/players/{name}/gifts", post(give))
}

/// Returns the player of this name.
pub async fn named(store: &Store, name: &str) -> ApiResult<Arc<Player>> {
    let unknown = || ApiError::not_found(format!("there is no player named {name:?}"));
    Ok(store.player(name).await?.ok_or_else(unknown)?.into())
}

/// Returns a player with their limits, and what counts against those.
pub async fn describe(app: &App, player: &Arc<Player>) -> ApiResult<Value> {
    let now_ms = ambient::now_ms();
    let player_usage = app.store.player_usage(&player.name, utc_day(now_ms), now_ms).await?;
    Ok(json!({
        "name": player.name,
        "revoked": player.is_revoked,
        "made_ms": player.made_ms,
        "limits": player.limits,
        "usage": {
            "daily_tokens": player_usage.tokens_today,
            "monthly_cost": player_usage.cost_this_month,
            "concurrent": player_usage.running,
            "upload_bytes": app.libraries.of(Some(Arc::clone(player))).used_bytes().await?,
        },
        "upload_quota": player.limits.upload_bytes(),
        "own_keys": Vec::from_iter(player.provider_keys.keys()),
        "warnings": Vec::from_iter(unpriced(&app.upstreams, &player.limits)),
    }))
}

/// Says so if a limit on cost closes an upstream.
fn unpriced(upstreams: &Upstreams, limits: &Limits) -> Option<String> {
    limits.monthly_cost?;
    let unpriced =
        upstreams.configs().find(|config| config.prices.is_none() && limits.allows_upstream(&config.name))?;
    Some(format!(
        "the upstream {:?} has no `prices`, so `monthly_cost` refuses its calls; set them, to 0 if it is free",
        unpriced.name
    ))
}

async fn players(Part(store): Part<Store>) -> ApiResult<Json<Value>> {
    let brief = |player: Player| json!({ "name": player.name, "revoked": player.is_revoked, "made_ms": player.made_ms, "limits": player.limits });
    Ok(list(store.players().await?.into_iter().map(brief)))
}

async fn player(State(app): Shared, Path(name): Path<String>) -> ApiResult<Json<Value>> {
    Ok(Json(describe(&app, &named(&app.store, &name).await?).await?))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NewPlayer {
    name: String,
    limits: Option<Limits>,
}

async fn make(State(app): Shared, body: Body) -> ApiResult<(StatusCode, Json<Value>)> {
    let NewPlayer { name, limits } = read_json(body).await?;
    let limits = limits.unwrap_or_default();
    check_limits(&app, &limits, None).await?;
    check_name(&name, "a player's")?;
    let key = new_key();
    if !app.store.add_player(&name, &key, &limits, ambient::now_ms()).await? {
        let message = format!("there is already a player named {name:?}; give them a new key, or choose another name");
        return Err(ApiError::new(StatusCode::CONFLICT, "name_taken", message));
    }
    // The first player ends the links of keyless use, and open stages are to learn that.
    app.sessions.signal_all();
    Ok((StatusCode::CREATED, with_key(&app, &name, key).await?))
}

/// Takes `{limits}`, which is how `GET` gives them, or the limits alone.
async fn set_limits(State(app): Shared, Path(name): Path<String>, body: Body) -> ApiResult<Json<Value>> {
    let mut sent: Value = read_json(body).await?;
    let limits = sent.get_mut("limits").map(Value::take).unwrap_or(sent);
    let limits: Option<Limits> = serde_path_to_error::deserialize(limits)
        .map_err(|error| ApiError::bad_request(format!("the limits are wrong: {error}")))?;
    let limits = limits.unwrap_or_default();
    check_limits(&app, &limits, Some(named(&app.store, &name).await?)).await?;
    app.store.set_limits(&name, &limits).await?;
    player(State(app), Path(name)).await
}

async fn revoke(State(app): Shared, Path(name): Path<String>) -> ApiResult<StatusCode> {
    set_key(&app, &name, None).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Gives a player a new key, which also lets a revoked one back in.
async fn replace_key(State(app): Shared, Path(name): Path<String>) -> ApiResult<Json<Value>> {
    let key = new_key();
    set_key(&app, &name, Some(&key)).await?;
    with_key(&app, &name, key).await
}

async fn set_key(app: &App, name: &str, key: Option<&str>) -> ApiResult<()> {
    app.store.set_player_key(&named(&app.store, name).await?.name, key).await?;
    app.sessions.signal_all();
    Ok(())
}

async fn with_key(app: &App, name: &str, key: String) -> ApiResult<Json<Value>> {
    let mut described = describe(app, &named(&app.store, name).await?).await?;
    described["key"] = key.into();
    Ok(Json(described))
}

/// The body of a request: `{NAME: …}`.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum ShareRequest {
    Session(String),
    /// An imported chat or a persona.
    Item(String),
    /// What was played before there were keys: those Sessions, and the personas.
    Keyless {},
}

async fn give(
    Part(store): Part<Store>,
    Part(sessions): Part<Sessions>,
    Part(libraries): Part<Libraries>,
    Path(name): Path<String>,
    body: Body,
) -> ApiResult<Json<Value>> {
    let player = named(&store, &name).await?;
    Ok(Json(match read_json(body).await? {
        ShareRequest::Session(id) => {
            let session = sessions.by_id(&id).await?;
            let profile = &session.record().profile;
            if !player.limits.allows_profile(profile) {
                return Err(ApiError::bad_request(format!(
                    "{name} could not play this Session, as their `profiles` limit does not list {profile:?}; \
                     add it there, and give the Session again"
                )));
            }
            sessions.give(session.id, &name).await?;
            json!({ "id": id })
        }
        ShareRequest::Item(id) => json!({ "id": libraries.host().give(&id, player).await?.id }),
        ShareRequest::Keyless {} => {
            let ids = store.keyless_sessions().await?;
            for id in &ids {
                sessions.give(*id, &name).await?;
            }
            libraries.host().give_personas(&player).await?;
            json!({ "sessions": ids.len() })
        }
    }))
}

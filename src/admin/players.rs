//! `/admin/api/players`.

use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::keys::{check_name, new_key};
use super::{List, limits};
use crate::ambient;
use crate::http::{ApiError, ApiResult, App, Routes, Shared, read_json};
use crate::store::players::Limits;
use crate::store::{Player, Store, TakenName};
use crate::upstream::utc_day;
use crate::words::{Language, phrase};

/// Returns the routes that make, rename, limit and revoke players.
pub fn router() -> Routes {
    Routes::new()
        .routes(routes!(list, make))
        .routes(routes!(get, set_limits, revoke))
        .routes(routes!(rename))
        .routes(routes!(replace_key))
}

/// Returns the player of this name.
pub async fn named(store: &Store, name: &str) -> ApiResult<Arc<Player>> {
    let unknown = || ApiError::not_found(phrase!("player-unknown", name = name));
    Ok(store.player(name).await?.ok_or_else(unknown)?.into())
}

/// A player with their limits, and what counts against those.
#[derive(Serialize, ToSchema)]
pub struct PlayerDetail {
    name: String,
    /// Whether they have no key.
    revoked: bool,
    made_ms: i64,
    limits: Limits,
    usage: LimitUsage,
    /// The most bytes that their library may hold.
    upload_quota: u64,
    /// The upstreams for which they have set a key of their own.
    own_keys: Vec<String>,
    /// Those among them that take any key, so that all limits hold there.
    unproven_keys: Vec<String>,
    /// What the host should mend in the limits.
    pub warnings: Vec<String>,
}

/// How much of each limit is used.
#[derive(Serialize, ToSchema)]
struct LimitUsage {
    daily_tokens: u64,
    monthly_cost: f64,
    concurrent: u32,
    upload_bytes: u64,
}

/// Returns a player as the API gives them.
pub async fn describe(app: &App, player: &Arc<Player>, language: Language) -> ApiResult<PlayerDetail> {
    let now_ms = ambient::now_ms();
    let usage = app.store.player_usage(&player.id, utc_day(now_ms), now_ms).await?;
    let warnings = limits::warnings(&app.upstreams, &player.limits);
    Ok(PlayerDetail {
        name: player.name.clone(),
        revoked: player.is_revoked,
        made_ms: player.made_ms,
        limits: player.limits.clone(),
        usage: LimitUsage {
            daily_tokens: usage.tokens_today,
            monthly_cost: usage.cost_this_month,
            concurrent: usage.running,
            upload_bytes: app.libraries.of(Some(Arc::clone(player))).used_bytes().await?,
        },
        upload_quota: player.limits.upload_bytes(),
        own_keys: player.provider_keys.keys().cloned().collect(),
        unproven_keys: player.unproven_keys.iter().cloned().collect(),
        warnings: warnings.iter().map(|warning| language.say(warning)).collect(),
    })
}

/// Reads a player afresh, and describes them.
async fn describe_named(app: &App, name: &str, language: Language) -> ApiResult<PlayerDetail> {
    describe(app, &named(&app.store, name).await?, language).await
}

/// Lists the players, oldest first.
#[utoipa::path(get, path = "/players", tag = "players", responses((status = OK, body = inline(List<PlayerDetail>))))]
async fn list(State(app): Shared, language: Language) -> ApiResult<Json<List<PlayerDetail>>> {
    let mut described = Vec::new();
    for player in app.store.players().await? {
        described.push(describe(&app, &player.into(), language).await?);
    }
    Ok(Json(List::from_iter(described)))
}

/// Gives a player with their limits and usage.
#[utoipa::path(get, path = "/players/{name}", tag = "players", responses((status = OK, body = PlayerDetail)))]
async fn get(State(app): Shared, language: Language, Path(name): Path<String>) -> ApiResult<Json<PlayerDetail>> {
    describe_named(&app, &name, language).await.map(Json)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewPlayer {
    name: String,
    limits: Option<Limits>,
}

#[derive(Serialize, ToSchema)]
struct PlayerWithKey {
    #[serde(flatten)]
    player: PlayerDetail,
    /// This is the only time that it is shown.
    key: String,
}

/// Makes a player. The first one ends keyless use. 409 if the name is taken, in any case.
#[utoipa::path(post, path = "/players", tag = "players", request_body = NewPlayer, responses((status = CREATED, body = PlayerWithKey)))]
async fn make(State(app): Shared, language: Language, body: Body) -> ApiResult<(StatusCode, Json<PlayerWithKey>)> {
    let NewPlayer { name, limits } = read_json(body).await?;
    let limits = limits.unwrap_or_default();
    limits::check_limits(&app, &limits, None).await?;
    check_name(&name)?;
    let key = new_key();
    refuse_if_taken(app.store.add_player(&name, &key, &limits, ambient::now_ms()).await?)?;
    // The first player ends the links of keyless use, and open stages are to learn that.
    app.sessions.signal_all();
    let player = describe_named(&app, &name, language).await?;
    Ok((StatusCode::CREATED, Json(PlayerWithKey { player, key })))
}

fn refuse_if_taken(taken: Option<TakenName>) -> ApiResult<()> {
    let Some(TakenName(name)) = taken else { return Ok(()) };
    Err(ApiError::name_taken(phrase!("player-name-taken", name = name)))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct PlayerName {
    name: String,
}

/// Renames a player, who keeps their key, links, things, limits and ledger. 409 if the name is taken, in any case.
#[utoipa::path(put, path = "/players/{name}/name", tag = "players", request_body = PlayerName, responses((status = OK, body = PlayerDetail)))]
async fn rename(
    State(app): Shared,
    language: Language,
    Path(name): Path<String>,
    body: Body,
) -> ApiResult<Json<PlayerDetail>> {
    let player = named(&app.store, &name).await?;
    let PlayerName { name } = read_json(body).await?;
    check_name(&name)?;
    refuse_if_taken(app.store.rename_player(&player, &name).await?)?;
    describe_named(&app, &name, language).await.map(Json)
}

/// The limits under `limits`, which is how `GET` gives them. They may also be sent alone.
#[derive(Deserialize, ToSchema)]
#[serde(try_from = "Value")]
struct LimitsRequest {
    limits: Limits,
}

impl TryFrom<Value> for LimitsRequest {
    type Error = serde_path_to_error::Error<serde_json::Error>;

    fn try_from(mut sent: Value) -> Result<Self, Self::Error> {
        let limits = sent.get_mut("limits").map(Value::take).unwrap_or(sent);
        let limits: Option<Limits> = serde_path_to_error::deserialize(limits)?;
        Ok(Self { limits: limits.unwrap_or_default() })
    }
}

/// Replaces a player's limits.
#[utoipa::path(put, path = "/players/{name}", tag = "players", request_body = LimitsRequest, responses((status = OK, body = PlayerDetail)))]
async fn set_limits(
    State(app): Shared,
    language: Language,
    Path(name): Path<String>,
    body: Body,
) -> ApiResult<Json<PlayerDetail>> {
    let LimitsRequest { limits } = read_json(body).await?;
    let player = named(&app.store, &name).await?;
    limits::check_limits(&app, &limits, Some(Arc::clone(&player))).await?;
    app.store.set_limits(&player.id, &limits).await?;
    describe_named(&app, &name, language).await.map(Json)
}

/// Revokes a player's key, and ends their stage links. Nothing of theirs is deleted.
#[utoipa::path(delete, path = "/players/{name}", tag = "players", responses((status = NO_CONTENT)))]
async fn revoke(State(app): Shared, Path(name): Path<String>) -> ApiResult<StatusCode> {
    set_key(&app, &name, None).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Gives a player a new key, which also lets a revoked one back in. Their old key and stage links end.
#[utoipa::path(post, path = "/players/{name}/key", tag = "players", responses((status = OK, body = PlayerWithKey)))]
async fn replace_key(
    State(app): Shared,
    language: Language,
    Path(name): Path<String>,
) -> ApiResult<Json<PlayerWithKey>> {
    let key = new_key();
    set_key(&app, &name, Some(&key)).await?;
    let player = describe_named(&app, &name, language).await?;
    Ok(Json(PlayerWithKey { player, key }))
}

async fn set_key(app: &App, name: &str, key: Option<&str>) -> ApiResult<()> {
    app.store.set_player_key(&named(&app.store, name).await?.id, key).await?;
    app.sessions.signal_all();
    Ok(())
}

//! Who is at the console or its API, and whose library they see.

use std::sync::Arc;

use axum::extract::{FromRequestParts, Request, State};
use axum::http::StatusCode;
use axum::http::header::CACHE_CONTROL;
use axum::http::request::Parts;
use axum::middleware::Next;
use axum::response::IntoResponse;
use serde::Deserialize;
use utoipa::IntoParams;

use super::Query;
use crate::chat::PlayerId;
use crate::fairness::CallerId;
use crate::http::{ApiError, ApiResult, App, Shared, bearer};
use crate::library::Library;
use crate::store::Player;
use crate::words::phrase;

/// The library that a request works on: the player's whose key it has, or the one that the admin names.
#[derive(Clone)]
pub struct OwnerLibrary(pub Library);

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct OwnerQuery {
    /// For the admin: the name of the player whose things these are.
    player: Option<String>,
}

impl OwnerLibrary {
    /// Returns the id of its owner, or `None` for the admin, who also reaches every Session.
    pub fn player_id(&self) -> Option<&PlayerId> {
        self.0.player().map(|player| &player.id)
    }

    /// Returns whether its owner may reach a Session that belongs to `player`.
    pub fn may_reach(&self, player: Option<&PlayerId>) -> bool {
        self.player_id().is_none_or(|own| player == Some(own))
    }
}

impl<S: Sync> FromRequestParts<S> for OwnerLibrary {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> ApiResult<Self> {
        // Only a route that lacks its guard has none.
        parts.extensions.get().cloned().ok_or_else(ApiError::crashed)
    }
}

/// Lets the admin in. With `?player=NAME` they work on that player's library.
pub async fn require_admin(
    State(app): Shared,
    whose: ApiResult<Query<OwnerQuery>>,
    request: Request,
    next: Next,
) -> ApiResult {
    if !bearer(request.headers()).is_some_and(|token| app.keys.read().admin.matches(token)) {
        return Err(ApiError::new(StatusCode::UNAUTHORIZED, "invalid_admin_token", phrase!("visitor-not-admin")));
    }
    let player = match whose?.0.player {
        Some(name) => Some(super::players::named(&app.store, &name).await?),
        None => None,
    };
    admit(&app, CallerId::Admin, player, request, next).await
}

/// Lets a player in, to their own library.
pub async fn require_player(State(app): Shared, request: Request, next: Next) -> ApiResult {
    let unknown = || ApiError::new(StatusCode::UNAUTHORIZED, "invalid_api_key", phrase!("visitor-not-player"));
    let key = bearer(request.headers()).ok_or_else(unknown)?;
    let player = app.store.player_with_key(key).await?.ok_or_else(unknown)?;
    let caller = CallerId::Player(player.id.0.clone());
    admit(&app, caller, Some(player.into()), request, next).await
}

async fn admit(
    app: &App,
    caller: CallerId,
    player: Option<Arc<Player>>,
    mut request: Request,
    next: Next,
) -> ApiResult {
    // The metrics are wanted most when the database is away.
    if request.uri().path() != "/metrics" {
        app.catch_up().await?;
    }
    request.extensions_mut().insert(OwnerLibrary(app.libraries.of(player)));
    Ok(([(CACHE_CONTROL, "no-store")], app.traffic.serve(caller, request, next).await?).into_response())
}

//! Who may call `/v1`: hosts, browser origins and client keys.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Request, State};
use axum::http::header::{ORIGIN, RETRY_AFTER};
use axum::http::{Method, StatusCode};
use axum::middleware::Next;
use serde_json::json;
use tower_http::cors::{AllowHeaders, AllowOrigin, CorsLayer};

use super::respond::SESSION_HEADER;
use crate::http::{ApiError, ApiResult, RequestRecord, Shared, bearer, header};
use crate::turn::Caller;

const PREFLIGHT_LIFE: Duration = Duration::from_secs(600);

/// Refuses a host or a page that the config does not list. CORS alone would let such a page's request through.
pub async fn check_origin(State(app): Shared, request: Request, next: Next) -> ApiResult {
    app.hosts.check(request.headers())?;
    if let Some(origin) = request.headers().get(ORIGIN)
        && app.allowed_origins.iter().all(|allowed| allowed != origin)
    {
        let origin = json!(String::from_utf8_lossy(origin.as_bytes()));
        let advice = format!("to allow it, put this line at the top of the config: allowed_origins = [{origin}]");
        return Err(ApiError::forbidden(format!("this page's origin may not call the proxy; {advice}")));
    }
    Ok(next.run(request).await)
}

/// Returns CORS for the origins that [`check_origin`] lets through. It allows any header, as SDKs add their own.
pub fn cors() -> CorsLayer {
    CorsLayer::new()
        .allow_origin(AllowOrigin::mirror_request())
        .allow_headers(AllowHeaders::mirror_request())
        .allow_methods([Method::GET, Method::POST])
        .expose_headers([SESSION_HEADER, RETRY_AFTER])
        .max_age(PREFLIGHT_LIFE)
}

/// Works out who is asking. Once there are `client_keys` or players, it refuses whoever is neither.
pub async fn check_key(State(app): Shared, mut request: Request, next: Next) -> ApiResult {
    app.catch_up().await?;
    let headers = request.headers();
    let text_of = |name: &str| header(headers, name).map(String::from);
    let mut caller = Caller {
        conversation: text_of("x-agentrp-conversation"),
        agent: text_of("user-agent"),
        title: text_of("x-title"),
        ..Caller::default()
    };
    let key = bearer(headers);
    if !app.needs_client_key().await? {
        caller.forwarded_key = key.map(String::from);
    } else if key.is_some_and(|offered| app.keys.read().clients.iter().any(|key| key.matches(offered))) {
        caller.listed_key = key.map(String::from);
    } else {
        let message = "the API key is neither a player's nor one of the proxy's `client_keys`; ask its host for one";
        let unknown = || ApiError::new(StatusCode::UNAUTHORIZED, "invalid_api_key", message);
        caller.player = Some(app.store.player_with_key(key.ok_or_else(unknown)?).await?.ok_or_else(unknown)?.into());
    }
    if let Some(player) = &caller.player
        && let Some(record) = request.extensions().get::<Arc<RequestRecord>>()
    {
        record.note_player(&player.name);
    }
    request.extensions_mut().insert(caller);
    Ok(next.run(request).await)
}

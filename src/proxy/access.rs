//! Who may call `/v1`: hosts, browser origins and client keys.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Request, State};
use axum::http::header::{ORIGIN, RETRY_AFTER};
use axum::http::request::Parts;
use axum::http::{HeaderValue, Method, StatusCode};
use axum::middleware::Next;
use serde_json::json;
use tower_http::cors::{AllowHeaders, AllowOrigin, CorsLayer};

use crate::config::WebOrigin;
use crate::fairness::CallerId;
use crate::http::{ApiError, ApiResult, App, RequestRecord, SESSION_HEADER, Shared, bearer, header};
use crate::live::Admission;
use crate::store::{HostKeyStatus, Player, StoreError};
use crate::turn::{self, Caller, ReplySink, TurnError};
use crate::words::{Language, Phrase, phrase};

const PREFLIGHT_LIFE: Duration = Duration::from_secs(600);

/// What a client's key, or its lack of one, is worth here.
enum KeyStatus {
    Listed,
    Player(Arc<Player>),
    Host,
    NotNeeded,
    /// With the reason.
    Refused(Phrase),
}

/// Refuses a page that is not allowed. CORS alone would let its request through.
pub async fn check_origin(State(app): Shared, request: Request, next: Next) -> ApiResult {
    if let Some(origin) = request.headers().get(ORIGIN) {
        let origin = String::from_utf8_lossy(origin.as_bytes());
        if WebOrigin::try_from(origin.to_string()).is_err() {
            return Err(ApiError::forbidden(phrase!("request-origin-unnamed")));
        }
        if !app.access.allows_origin(&origin) {
            return Err(ApiError::forbidden(phrase!("request-origin-not-allowed", origin = json!(origin).to_string())));
        }
    }
    Ok(next.run(request).await)
}

/// Returns CORS that lets an allowed page read every answer. It allows any header, as SDKs add their own.
pub fn cors(app: &Arc<App>) -> CorsLayer {
    let app = Arc::clone(app);
    let is_allowed =
        move |origin: &HeaderValue, _: &Parts| origin.to_str().is_ok_and(|text| app.access.allows_origin(text));
    CorsLayer::new()
        .allow_origin(AllowOrigin::predicate(is_allowed))
        .allow_headers(AllowHeaders::mirror_request())
        .allow_methods([Method::GET, Method::POST])
        .expose_headers([SESSION_HEADER, RETRY_AFTER])
        .max_age(PREFLIGHT_LIFE)
}

/// Works out who is asking. Only this machine may have no known key, and only with no `client_keys` and no players.
pub async fn check_key(State(app): Shared, language: Language, mut request: Request, next: Next) -> ApiResult {
    app.access.check_host(request.headers())?;
    app.catch_up().await?;
    let headers = request.headers();
    let text_of = |name: &str| header(headers, name).map(String::from);
    let mut caller = Caller {
        key: bearer(headers).map(String::from),
        conversation: text_of("x-agentrp-conversation"),
        agent: text_of("user-agent"),
        title: text_of("x-title"),
        language,
        ..Caller::default()
    };
    let status = match status_of(&app, caller.key.as_deref()).await? {
        KeyStatus::NotNeeded if app.access.is_from_outside(&request) => {
            KeyStatus::Refused(phrase!("key-needed-outside"))
        }
        status => status,
    };
    identify(&app, &mut caller, status).await?;
    if let Some(player) = &caller.player
        && let Some(record) = request.extensions().get::<Arc<RequestRecord>>()
    {
        record.note_player(&player.name);
    }
    let id = match (&caller.player, &caller.listed_key) {
        (Some(player), _) => CallerId::Player(player.id.0.clone()),
        (None, Some(key)) => CallerId::of_listed_key(key),
        (None, None) => CallerId::Host,
    };
    request.extensions_mut().insert(caller);
    app.traffic.serve(id, request, next).await
}

/// Notes in `caller` whose key this is. The host is the same owner with a host key as with no key at all.
async fn identify(app: &App, caller: &mut Caller, status: KeyStatus) -> ApiResult<()> {
    match status {
        KeyStatus::Listed => {
            app.store.note_listed_key(caller.key.as_deref()).await?;
            caller.listed_key.clone_from(&caller.key);
        }
        KeyStatus::Player(player) => caller.player = Some(player),
        KeyStatus::Host => caller.has_host_key = true,
        KeyStatus::NotNeeded => {
            app.store.note_listed_key(None).await?;
            caller.forwarded_key.clone_from(&caller.key);
        }
        KeyStatus::Refused(reason) => return Err(ApiError::new(StatusCode::UNAUTHORIZED, "invalid_api_key", reason)),
    }
    Ok(())
}

async fn status_of(app: &App, key: Option<&str>) -> Result<KeyStatus, StoreError> {
    if let Some(key) = key {
        if app.keys.read().clients.iter().any(|listed| listed.matches(key)) {
            return Ok(KeyStatus::Listed);
        }
        if let Some(player) = app.store.player_with_key(key).await? {
            return Ok(KeyStatus::Player(player.into()));
        }
        match app.store.host_key_status(key).await? {
            HostKeyStatus::Valid => return Ok(KeyStatus::Host),
            HostKeyStatus::Revoked => return Ok(KeyStatus::Refused(phrase!("key-revoked"))),
            HostKeyStatus::Unknown => {}
        }
    }
    if app.needs_client_key().await? {
        return Ok(KeyStatus::Refused(phrase!("key-unknown")));
    }
    Ok(KeyStatus::NotNeeded)
}

/// Answers a request. If its key has ended meanwhile, so does any link that the answer may hold.
pub async fn answer(
    app: &App,
    request: turn::Request,
    admission: Admission,
    client: &ReplySink,
) -> Result<(), TurnError> {
    let key = request.caller.key.clone();
    let outcome = app.dispatcher.answer(request, admission, client).await;
    if let Some(session) = client.summary().session
        && let KeyStatus::Refused(_) = Box::pin(status_of(app, key.as_deref())).await?
    {
        Box::pin(app.sessions.end_links(session)).await?;
    }
    outcome
}

//! Who may call `/v1`: hosts, browser origins and client keys.

use axum::extract::{Request, State};
use axum::http::header::{
    ACCESS_CONTROL_ALLOW_HEADERS, ACCESS_CONTROL_ALLOW_METHODS, ACCESS_CONTROL_ALLOW_ORIGIN,
    ACCESS_CONTROL_EXPOSE_HEADERS, ACCESS_CONTROL_MAX_AGE, ACCESS_CONTROL_REQUEST_HEADERS, ORIGIN, VARY,
};
use axum::http::{HeaderMap, Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use crate::http::{ApiError, ApiResult, App, Shared, bearer};

pub async fn check(State(app): Shared, request: Request, next: Next) -> ApiResult {
    app.hosts.check(request.headers())?;
    let origin = request.headers().get(ORIGIN).cloned();
    if origin.as_ref().is_some_and(|origin| app.allowed_origins.iter().all(|allowed| allowed != origin)) {
        return Err(ApiError::forbidden("this page's origin may not call the proxy; add it to `allowed_origins`"));
    }
    let response = match check_key(&app, request.headers()) {
        Err(error) if request.method() != Method::OPTIONS => error.into_response(),
        _ => next.run(request).await,
    };
    let Some(origin) = origin else { return Ok(response) };
    let exposed = [(VARY, "origin"), (ACCESS_CONTROL_EXPOSE_HEADERS, "x-agentrp-session, retry-after")];
    Ok(([(ACCESS_CONTROL_ALLOW_ORIGIN, origin)], exposed, response).into_response())
}

fn check_key(app: &App, headers: &HeaderMap) -> ApiResult<()> {
    let is_listed = |offered| app.client_keys.iter().any(|key| key.matches(offered));
    let passes = app.client_keys.is_empty() || bearer(headers).is_some_and(is_listed);
    passes.then_some(()).ok_or_else(|| {
        ApiError::new(
            StatusCode::UNAUTHORIZED,
            "invalid_api_key",
            "the API key is not one of the proxy's `client_keys`",
        )
    })
}

/// A preflight carries no key. SDKs add headers of their own, so all that are asked for are allowed.
pub async fn preflight(headers: HeaderMap) -> Response {
    let asked =
        headers.get(ACCESS_CONTROL_REQUEST_HEADERS).map(|asked| [(ACCESS_CONTROL_ALLOW_HEADERS, asked.clone())]);
    (StatusCode::NO_CONTENT, asked, [(ACCESS_CONTROL_ALLOW_METHODS, "GET, POST"), (ACCESS_CONTROL_MAX_AGE, "600")], ())
        .into_response()
}

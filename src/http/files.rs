//! Serving embedded browser code and cards' pictures.

use axum::extract::Path;
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS,
};
use axum::response::{IntoResponse, Response};

use super::{ApiError, ApiResult};
use crate::words::phrase;
use crate::{import, sandbox};

/// Returns one of our own pages, which never runs inline code and is never framed. It may frame the address `framed`.
pub fn page(path: &str, framed: Option<&str>) -> ApiResult {
    let frames = framed.map(|address| format!("; frame-src {address}")).unwrap_or_default();
    let policy = format!(
        "default-src 'self'; img-src 'self' blob: data:; object-src 'none'; base-uri 'none'; form-action 'none'; \
         frame-ancestors 'none'{frames}"
    );
    let html = sandbox::browser_file(path).ok_or_else(|| ApiError::not_found(phrase!("request-no-file")))?;
    Ok((
        [(CONTENT_SECURITY_POLICY, policy.as_str()), (REFERRER_POLICY, "no-referrer")],
        typed("text/html; charset=utf-8", "no-store", html),
    )
        .into_response())
}

/// Returns one of our scripts or style sheets, or a library.
pub async fn browser_file(Path(path): Path<String>) -> ApiResult {
    let library = path.strip_prefix("libraries/").and_then(|name| sandbox::library(name.strip_suffix(".js")?).ok());
    let kind = match path.rsplit('.').next() {
        Some("js") => Some("text/javascript; charset=utf-8"),
        Some("css") => Some("text/css; charset=utf-8"),
        _ => None,
    };
    let (kind, text) = kind
        .zip(library.or_else(|| sandbox::browser_file(&path)))
        .ok_or_else(|| ApiError::not_found(phrase!("request-no-file")))?;
    Ok(typed(kind, if library.is_some() { "max-age=3600" } else { "no-cache" }, text))
}

/// Returns a picture under its real type. Anything else is not found.
pub fn image(bytes: Option<Vec<u8>>) -> ApiResult {
    let (kind, bytes) = bytes
        .and_then(|bytes| Some((import::image_type(&bytes)?, bytes)))
        .ok_or_else(|| ApiError::not_found(phrase!("request-no-picture")))?;
    Ok(typed(kind, "private, max-age=3600", bytes))
}

fn typed(kind: &'static str, caching: &'static str, body: impl IntoResponse) -> Response {
    ([(CONTENT_TYPE, kind), (CACHE_CONTROL, caching), (X_CONTENT_TYPE_OPTIONS, "nosniff")], body).into_response()
}

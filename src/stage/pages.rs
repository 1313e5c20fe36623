//! The stage's page and an embed's, each with the policy that confines it.

use axum::extract::Path;
use axum::http::StatusCode;
use axum::http::header::{CONTENT_SECURITY_POLICY, REFERRER_POLICY};
use axum::response::{Html, IntoResponse, Response};

use crate::http::{ApiError, ApiResult, Part, page};
use crate::live::{SessionError, Sessions};
use crate::sandbox::browser_file;

/// Any page may frame an embed, since a chat client's address is not known. It has no origin even when opened alone.
const EMBED_POLICY: &str = "default-src 'self'; img-src data:; object-src 'none'; base-uri 'none'; form-action 'none'; \
                            sandbox allow-scripts allow-forms allow-popups allow-popups-to-escape-sandbox";

/// Returns a Session's stage. A dead link gets the page too, which explains it better than JSON would.
pub async fn stage(Part(sessions): Part<Sessions>, Path(token): Path<String>) -> ApiResult {
    let status = status_of(sessions.by_stage_token(&token).await);
    Ok((status, page("stage/index.html", None)?).into_response())
}

/// Returns the page that holds one message's panels inside a chat client.
pub async fn embed(Part(sessions): Part<Sessions>, Path(token): Path<String>) -> Response {
    let status = status_of(sessions.by_embed_token(&token).await);
    (status, document("embed/index.html", EMBED_POLICY)).into_response()
}

/// Returns the page to which the console hands the panels of a trial. It holds nothing, and can read nothing.
pub async fn trial() -> Response {
    document("embed/index.html", EMBED_POLICY)
}

/// Returns one of our HTML files, under a Content Security Policy.
pub fn document(path: &str, policy: &str) -> Response {
    let headers = [(CONTENT_SECURITY_POLICY, policy), (REFERRER_POLICY, "no-referrer")];
    (headers, Html(browser_file(path).unwrap_or_default())).into_response()
}

fn status_of<T>(opened: Result<T, SessionError>) -> StatusCode {
    match opened {
        Ok(_) => StatusCode::OK,
        Err(error) => ApiError::from(error).status,
    }
}

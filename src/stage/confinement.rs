//! The empty documents that card code starts in, and the headers that confine it there.
//!
//! The page adds a frame's Content Security Policy itself. That does not cover WebRTC, DNS prefetching or connections
//! that are opened ahead of a request, which only a `Connection-Allowlist` header does.

use axum::extract::FromRequestParts;
use axum::http::HeaderName;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};

use super::pages::document;
use crate::cast::https_origin;
use crate::http::{ApiError, ApiResult};
use crate::words::phrase;

const CONNECTION_ALLOWLIST: HeaderName = HeaderName::from_static("connection-allowlist");
/// Keeps a frame's origin opaque, however it is opened.
const SANDBOX: &str = "sandbox allow-scripts allow-forms";
/// The CSP source that stands for every HTTPS origin.
const ANY_ORIGIN: &str = "https:";

/// The URL patterns of the origins that a frame may connect to, from each `reach` in the query.
///
/// The page names them from the grants, since a frame's address must hold no token. Card code gains nothing by asking for
/// more: it cannot run in a document that the page did not start.
pub struct Reach(Vec<String>);

impl<S: Sync> FromRequestParts<S> for Reach {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> ApiResult<Self> {
        let query = url::form_urlencoded::parse(parts.uri.query().unwrap_or_default().as_bytes());
        let patterns = query.filter(|(name, _)| name == "reach").map(|(_, source)| match &*source {
            ANY_ORIGIN => Ok("https://*:*".into()),
            other => https_origin(other).ok_or_else(|| ApiError::bad_request(phrase!("stage-not-an-origin"))),
        });
        patterns.collect::<ApiResult<_>>().map(Self)
    }
}

/// Returns the document that a card's frame starts as on the stage.
pub async fn frame(reach: Reach) -> Response {
    confined("frame/index.html", &format!("{SANDBOX}; frame-ancestors 'self'"), &reach)
}

/// Returns a frame's document for an embed, which has no origin and so matches no `frame-ancestors`.
pub async fn embedded_frame(reach: Reach) -> Response {
    confined("embed/frame.html", SANDBOX, &reach)
}

/// Returns a page that the stage fills with a frame, which inherits its confinement: see `frames/stage/carrier.js`.
pub async fn carrier(reach: Reach) -> Response {
    confined("stage/carrier.html", "frame-ancestors 'self'", &reach)
}

fn confined(path: &str, policy: &str, Reach(patterns): &Reach) -> Response {
    let granted: String = patterns.iter().map(|pattern| format!(" \"{pattern}\"")).collect();
    // The frame's Content Security Policy checks where a redirect leads.
    let allowlist = format!("(response-origin{granted});redirects=allow;webrtc=block");
    ([(CONNECTION_ALLOWLIST, allowlist)], document(path, &format!("{policy}; webrtc 'block'"))).into_response()
}

//! Opening what the link in a request's path leads to.

use std::sync::Arc;

use axum::extract::{FromRequestParts, Path};
use axum::http::StatusCode;
use axum::http::request::Parts;
use serde::Deserialize;
use utoipa::IntoParams;

use crate::chat::NodeId;
use crate::http::{ApiError, ApiResult, App};
use crate::live::{Branch, OpenSession, SessionError, Sessions};
use crate::words::phrase;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub struct LinkPath {
    /// The secret of a stage's or an embed's link.
    pub token: String,
}

/// The Session that the stage's link in the path opens.
pub struct StageSession(pub OpenSession);

/// The head of the Session that the stage's link in the path opens.
pub struct StageHead(pub Branch);

impl FromRequestParts<Arc<App>> for StageSession {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> ApiResult<Self> {
        let Path(LinkPath { token }) = Path::from_request_parts(parts, app).await.map_err(|_| dead_link())?;
        Ok(Self(open_stage(&app.sessions, &token).await?))
    }
}

impl FromRequestParts<Arc<App>> for StageHead {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> ApiResult<Self> {
        let StageSession(session) = StageSession::from_request_parts(parts, app).await?;
        Ok(Self(Branch::at_head(&session).await?))
    }
}

/// Returns the Session that a stage's token opens.
pub async fn open_stage(sessions: &Sessions, token: &str) -> ApiResult<OpenSession> {
    sessions.by_stage_token(token).await.map_err(refusal)
}

/// Returns the Session and the message that an embed's token shows.
pub async fn open_embed(sessions: &Sessions, token: &str) -> ApiResult<(OpenSession, NodeId)> {
    sessions.by_embed_token(token).await.map_err(refusal)
}

fn refusal(error: SessionError) -> ApiError {
    match error {
        SessionError::NotFound(_) => dead_link(),
        other => other.into(),
    }
}

/// Every cause gets the same answer, so that a guessed link tells nothing of a story.
fn dead_link() -> ApiError {
    ApiError::new(StatusCode::NOT_FOUND, "dead_link", phrase!("stage-dead-link"))
}

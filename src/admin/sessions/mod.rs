//! `/admin/api/sessions`.

mod export;
mod inspection;
mod lifecycle;
mod listing;
mod memory;
mod messages;
mod nodes;
mod portrait;
mod state;
mod story;
mod summary;
mod tree;
mod turns;

use std::sync::Arc;

use axum::extract::{FromRequestParts, Path};
use axum::http::request::Parts;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::{OwnerLibrary, Query};
use crate::chat::NodeId;
use crate::http::{ApiError, ApiResult, App, Routes};
use crate::live::{Branch, Missing, OpenSession, SessionError};
use crate::words::phrase;
pub use inspection::{
    InspectedEntry, InspectedMessage, InspectedProblem, describe_lore, describe_problems, describe_prompt,
};

const MAX_QUERY_CHARS: usize = 200;

/// Returns the routes. Those of one Session are only for its player and the admin.
pub fn router() -> Routes {
    Routes::new()
        .routes(routes!(listing::get, lifecycle::begin))
        .routes(routes!(tree::get, lifecycle::rename, lifecycle::delete))
        .routes(routes!(summary::get))
        .routes(routes!(portrait::get))
        .routes(routes!(messages::get))
        .routes(routes!(story::get))
        .routes(routes!(nodes::get))
        .routes(routes!(state::get, state::put, state::patch))
        .routes(routes!(memory::get, memory::patch))
        .routes(routes!(turns::list))
        .routes(routes!(turns::get))
        .routes(routes!(export::get))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
struct SessionPath {
    /// The Session's id.
    id: String,
}

/// The Session in the path. Another player's is refused as if there were none.
struct OwnSession(OpenSession);

impl FromRequestParts<Arc<App>> for OwnSession {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> ApiResult<Self> {
        let owner = OwnerLibrary::from_request_parts(parts, app).await?;
        let Path(SessionPath { id }) = Path::from_request_parts(parts, app)
            .await
            .map_err(|error| ApiError::bad_request(phrase!("request-bad-address", detail = error.body_text())))?;
        let session = app.sessions.by_id(&id).await?;
        if !owner.may_reach(session.record().player.as_ref()) {
            return Err(no_such_session());
        }
        Ok(Self(session))
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct NodeQuery {
    /// The node at which the branch ends. Unset is the newest.
    node: Option<NodeId>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct VersionQuery {
    /// The summary's `version` as the caller last saw it. If the Session has changed since, nothing is stored: 409.
    version: Option<i64>,
}

impl VersionQuery {
    /// Fails if the Session has changed since the version that the caller names.
    fn check(&self, session: &OpenSession) -> Result<(), SessionError> {
        if self.version.is_some_and(|seen| seen != session.version()) {
            return Err(SessionError::Outdated);
        }
        Ok(())
    }
}

/// The branch at the `node` that the query names, or else at the Session's head.
struct BranchAt(Branch);

impl FromRequestParts<Arc<App>> for BranchAt {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> ApiResult<Self> {
        let OwnSession(session) = OwnSession::from_request_parts(parts, app).await?;
        let Query(NodeQuery { node }) = Query::from_request_parts(parts, app).await?;
        Ok(Self(Branch::at(&session, node.unwrap_or(session.head())).await?))
    }
}

fn no_such_session() -> ApiError {
    SessionError::NotFound(Missing::Session).into()
}

fn unless_blank(text: Option<&str>) -> Option<&str> {
    text.map(str::trim).filter(|text| !text.is_empty())
}

/// Returns the text of a search, unless it is blank. Fails if it is too long.
fn checked_search(text: Option<&str>) -> ApiResult<Option<&str>> {
    let text = unless_blank(text);
    if text.is_some_and(|text| text.chars().count() > MAX_QUERY_CHARS) {
        return Err(ApiError::bad_request(phrase!("sessions-search-too-long", limit = MAX_QUERY_CHARS)));
    }
    Ok(text)
}

//! Beginning, naming and deleting a Session.

use axum::Json;
use axum::body::Body;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::summary::count_messages;
use super::{OwnSession, SessionPath, unless_blank};
use crate::admin::{OwnerLibrary, Query};
use crate::chat::SessionId;
use crate::content::MAX_TITLE_BYTES;
use crate::http::{ApiError, ApiResult, Part, read_json};
use crate::live::{Sessions, StageLinks};
use crate::play::Dispatcher;
use crate::store::Store;
use crate::words::phrase;

#[derive(Deserialize, ToSchema)]
pub(super) struct SessionRequest {
    profile: String,
    /// Counted from 0, which is the default.
    #[serde(default)]
    greeting: usize,
}

#[derive(Serialize, ToSchema)]
pub(super) struct NewSession {
    id: SessionId,
    stage_url: String,
}

#[derive(Deserialize, ToSchema)]
pub(super) struct TitleRequest {
    /// Null or a blank one takes the title away.
    title: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub(super) struct SessionTitle {
    id: SessionId,
    #[schema(required)]
    title: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct DeletionQuery {
    /// The summary's `message_count` as the caller last saw it. If the Session has more by now, it stays: 409.
    message_count: Option<usize>,
}

/// Begins a Session to be played on the stage.
#[utoipa::path(
    post,
    path = "/sessions",
    tag = "sessions",
    request_body = SessionRequest,
    responses((status = CREATED, body = NewSession)),
)]
pub(super) async fn begin(
    Part(dispatcher): Part<Dispatcher>,
    links: StageLinks,
    OwnerLibrary(library): OwnerLibrary,
    body: Body,
) -> ApiResult<(StatusCode, Json<NewSession>)> {
    let SessionRequest { profile, greeting } = read_json(body).await?;
    let session = dispatcher.begin_on_stage(&library, &profile, greeting).await?;
    Ok((StatusCode::CREATED, Json(NewSession { id: session.id, stage_url: links.of(&session) })))
}

/// Gives a Session a title.
#[utoipa::path(
    patch,
    path = "/sessions/{id}",
    tag = "sessions",
    params(SessionPath),
    request_body = TitleRequest,
    responses((status = OK, body = SessionTitle)),
)]
pub(super) async fn rename(
    OwnSession(session): OwnSession,
    Part(store): Part<Store>,
    body: Body,
) -> ApiResult<Json<SessionTitle>> {
    let TitleRequest { title } = read_json(body).await?;
    let title = unless_blank(title.as_deref());
    if title.is_some_and(|title| title.len() > MAX_TITLE_BYTES) {
        return Err(ApiError::too_large(phrase!("sessions-title-too-long", limit = MAX_TITLE_BYTES)));
    }
    store.put_title(session.id, title).await?;
    Ok(Json(SessionTitle { id: session.id, title: title.map(Into::into) }))
}

/// Erases a Session, with all its branches.
#[utoipa::path(
    delete,
    path = "/sessions/{id}",
    tag = "sessions",
    params(SessionPath, DeletionQuery),
    responses((status = NO_CONTENT)),
)]
pub(super) async fn delete(
    OwnSession(session): OwnSession,
    Part(sessions): Part<Sessions>,
    Query(DeletionQuery { message_count }): Query<DeletionQuery>,
) -> ApiResult<StatusCode> {
    let Some(seen) = message_count else {
        sessions.delete(session.id).await?;
        return Ok(StatusCode::NO_CONTENT);
    };
    // It is held to the end, so that no turn is stored between the count and the deletion.
    let lock = sessions.lock(session.id).await?;
    let count = count_messages(&lock.session);
    if count > seen {
        let message = phrase!("sessions-grown-before-deletion", count = count);
        return Err(ApiError::new(StatusCode::CONFLICT, "session_changed", message));
    }
    sessions.delete(session.id).await?;
    Ok(StatusCode::NO_CONTENT)
}

//! Counting what is done through a link as the work of its Session's owner.

use axum::extract::{Path, Request, State};
use axum::middleware::Next;

use super::links::LinkPath;
use crate::fairness::CallerId;
use crate::http::{ApiResult, App, Shared};
use crate::live::{OpenSession, SessionError};
use crate::session::ScopeHash;

/// Serves a request that has a stage's token in its path.
pub(super) async fn by_stage_link(
    State(app): Shared,
    Path(path): Path<LinkPath>,
    request: Request,
    next: Next,
) -> ApiResult {
    let owner = app.sessions.by_stage_token(&path.token).await.map(|session| owner_of(&app, &session));
    serve(&app, owner, request, next).await
}

/// Serves a request that has an embed's token in its path.
pub(super) async fn by_embed_link(
    State(app): Shared,
    Path(path): Path<LinkPath>,
    request: Request,
    next: Next,
) -> ApiResult {
    let owner = app.sessions.by_embed_token(&path.token).await.map(|(session, _)| owner_of(&app, &session));
    serve(&app, owner, request, next).await
}

async fn serve(app: &App, owner: Result<CallerId, SessionError>, request: Request, next: Next) -> ApiResult {
    match owner {
        Ok(owner) => app.traffic.serve(owner, request, next).await,
        // Each route has its own way to say that a link has ended.
        Err(SessionError::NotFound(_)) => Ok(next.run(request).await),
        Err(error) => Err(error.into()),
    }
}

fn owner_of(app: &App, session: &OpenSession) -> CallerId {
    let record = session.record();
    if let Some(player) = &record.player {
        return CallerId::Player(player.0.clone());
    }
    if record.belongs_to_host() {
        return CallerId::Host;
    }
    // A scope that also has a `user` in it tells no key.
    let keys = app.keys.read();
    let key = keys.clients.iter().find(|key| record.scope == ScopeHash::new(Some(key.expose()), None, &record.profile));
    key.map_or(CallerId::OtherStages, |key| CallerId::of_listed_key(key.expose()))
}

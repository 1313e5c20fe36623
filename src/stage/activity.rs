//! Telling open stages that their Session has changed, and showing them the reply that is being written.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::extract::{Path, State};
use axum::response::sse::{Event, KeepAlive};
use axum::response::{IntoResponse, Sse};
use serde_json::{Value, json};
use tokio::sync::watch;

use crate::http::{ApiResult, App, Shared};
use crate::live::{OpenSession, Presence, ReplyDraft};

/// Changes within this time reach the page as one.
const EVENT_PAUSE: Duration = Duration::from_millis(40);

/// Returns how things stand now, for a page that holds no stream.
pub async fn current(State(app): Shared, Path(token): Path<String>) -> ApiResult<Json<Value>> {
    let session = app.sessions.by_stage_token(&token).await?;
    app.sessions.follow(session.id, &session.presence).await?;
    Ok(Json(describe(&app, &token, &mut session.presence.watch()).await?))
}

/// Streams a Session's activity: an event at once, and one after each change. It ends when the link does.
pub async fn stream(State(app): Shared, Path(token): Path<String>) -> ApiResult {
    let presence = app.sessions.by_stage_token(&token).await?.presence;
    let mut drafts = presence.watch();
    drafts.mark_changed();
    let grants = app.grants.changes.subscribe();
    let watcher = Watcher { app, token, _presence: presence, drafts, grants };
    let events = futures_util::stream::unfold(watcher, async |mut watcher| {
        let event = Event::default().data(watcher.next_activity().await?.to_string());
        Some((Ok::<_, Infallible>(event), watcher))
    });
    Ok(Sse::new(events).keep_alive(KeepAlive::default()).into_response())
}

struct Watcher {
    app: Arc<App>,
    token: String,
    /// Held so that those who change the Session signal this very one.
    _presence: Arc<Presence>,
    drafts: watch::Receiver<Vec<ReplyDraft>>,
    grants: watch::Receiver<i64>,
}

impl Watcher {
    async fn next_activity(&mut self) -> Option<Value> {
        tokio::select! {
            _ = self.drafts.changed() => {}
            _ = self.grants.changed() => {}
            () = self.app.stopping.cancelled() => return None,
        }
        tokio::time::sleep(EVENT_PAUSE).await;
        describe(&self.app, &self.token, &mut self.drafts).await.ok()
    }
}

async fn describe(app: &App, token: &str, drafts: &mut watch::Receiver<Vec<ReplyDraft>>) -> ApiResult<Value> {
    // Drafts are read first. One that ends meanwhile is then stored in the Session, and the page never has neither.
    let drafts = drafts.borrow_and_update().clone();
    let session = app.sessions.by_stage_token(token).await?;
    let version = format!("{}.{}", session.version(), *app.grants.changes.borrow());
    let draft = drafts.iter().rev().find_map(|draft| describe_draft(draft, &session));
    Ok(json!({ "version": version, "draft": draft }))
}

/// Describes a reply under way, unless it is stored by now or belongs to another branch than the head's.
fn describe_draft(draft: &ReplyDraft, session: &OpenSession) -> Option<Value> {
    session.tree(|tree| {
        let head = tree.outline(tree.head)?;
        let is_continuation = draft.after != head.id;
        if tree.outline(draft.id).is_some() || (is_continuation && draft.after != head.parent) {
            return None;
        }
        Some(json!({ "reply": draft.text, "speaker": draft.speaker, "isContinuation": is_continuation }))
    })
}

//! Telling open stages that their Session has changed, and showing them the reply that is being written.

use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::extract::{Path, State};
use axum::response::sse::{Event, KeepAlive};
use axum::response::{IntoResponse, Sse};
use serde::Serialize;
use tokio::sync::watch;
use utoipa::ToSchema;

use super::links::{LinkPath, open_stage};
use crate::chat::NodeId;
use crate::http::{ApiResult, App, Shared};
use crate::live::{OpenSession, Presence, ReplyDraft, TurnSource};

/// Changes within this time reach the page as one.
const EVENT_PAUSE: Duration = Duration::from_millis(40);

/// How a Session stands.
#[derive(Serialize, ToSchema)]
#[schema(as = StageActivity)]
pub struct Activity {
    /// Changes whenever the view does.
    version: String,
    #[schema(required)]
    draft: Option<Draft>,
}

/// A reply that is being written.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = StageDraft)]
struct Draft {
    /// What the view will list it as.
    node: NodeId,
    /// Its text so far.
    reply: String,
    /// What the model has thought so far.
    reasoning: String,
    /// Whether `reply` and `reasoning` hold only what follows those of the stream's last event.
    is_increment: bool,
    /// In a group, whose part it is.
    #[schema(required)]
    speaker: Option<Arc<str>>,
    /// Whether it lengthens the last message.
    is_continuation: bool,
    /// Whether the stage asked for it, and so can stop it.
    is_on_stage: bool,
}

/// How many bytes of a draft a stream has sent.
#[derive(Clone, Copy)]
struct SentDraft {
    node: NodeId,
    reply: usize,
    reasoning: usize,
}

/// Returns how things stand now, for a page that holds no stream.
#[utoipa::path(get, path = "/s/{token}/activity", params(LinkPath), responses((status = OK, body = Activity)))]
pub async fn current(State(app): Shared, Path(LinkPath { token }): Path<LinkPath>) -> ApiResult<Json<Activity>> {
    let session = open_stage(&app.sessions, &token).await?;
    app.sessions.follow(session.id, &session.presence).await?;
    Ok(Json(describe(&app, &token, &mut session.presence.watch()).await?))
}

/// Streams a Session's activity: an event at once, and one after each change. It ends when the link does.
#[utoipa::path(get, path = "/s/{token}/events", params(LinkPath), responses((status = OK, body = Activity, content_type = "text/event-stream")))]
pub async fn stream(State(app): Shared, Path(LinkPath { token }): Path<LinkPath>) -> ApiResult {
    let presence = open_stage(&app.sessions, &token).await?.presence;
    let mut drafts = presence.watch();
    drafts.mark_changed();
    let grants = app.grants.changes.subscribe();
    let watcher = Watcher { app, token, _presence: presence, drafts, grants, sent: None };
    let events = futures_util::stream::unfold(watcher, async |mut watcher| {
        let event = Event::default().json_data(watcher.next_activity().await?);
        Some((event, watcher))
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
    sent: Option<SentDraft>,
}

impl Watcher {
    async fn next_activity(&mut self) -> Option<Activity> {
        tokio::select! {
            _ = self.drafts.changed() => {}
            _ = self.grants.changed() => {}
            () = self.app.stopping.cancelled() => return None,
        }
        tokio::time::sleep(EVENT_PAUSE).await;
        let mut activity = describe(&self.app, &self.token, &mut self.drafts).await.ok()?;
        self.sent = activity.draft.as_mut().map(|draft| draft.leave_out(self.sent));
        Some(activity)
    }
}

impl Draft {
    /// Drops what has been sent of it already, so that a long reply crosses the network once. Returns its whole size.
    fn leave_out(&mut self, sent: Option<SentDraft>) -> SentDraft {
        let whole = SentDraft { node: self.node, reply: self.reply.len(), reasoning: self.reasoning.len() };
        if let Some(sent) = sent.filter(|sent| sent.node == self.node)
            && let Some(reply) = self.reply.get(sent.reply..)
            && let Some(reasoning) = self.reasoning.get(sent.reasoning..)
        {
            self.reply = reply.into();
            self.reasoning = reasoning.into();
            self.is_increment = true;
        }
        whole
    }
}

async fn describe(app: &App, token: &str, drafts: &mut watch::Receiver<Vec<ReplyDraft>>) -> ApiResult<Activity> {
    // Drafts are read first. One that ends meanwhile is then stored in the Session, and the page never has neither.
    let drafts = drafts.borrow_and_update().clone();
    let session = open_stage(&app.sessions, token).await?;
    let version = format!("{}.{}", session.version(), *app.grants.changes.borrow());
    let draft = drafts.iter().rev().find_map(|draft| describe_draft(draft, &session));
    Ok(Activity { version, draft })
}

/// Describes a reply under way, unless it is stored by now or belongs to another branch than the head's.
fn describe_draft(draft: &ReplyDraft, session: &OpenSession) -> Option<Draft> {
    session.tree(|tree| {
        let head = tree.outline(tree.head)?;
        let is_continuation = draft.after != head.id;
        if tree.outline(draft.id).is_some() || (is_continuation && draft.after != head.parent) {
            return None;
        }
        Some(Draft {
            node: draft.id,
            reply: draft.text.clone(),
            reasoning: draft.reasoning.clone(),
            is_increment: false,
            speaker: draft.speaker.clone(),
            is_continuation,
            is_on_stage: draft.source == TurnSource::Stage,
        })
    })
}

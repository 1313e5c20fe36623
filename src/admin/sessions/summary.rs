//! What a Session is, in a few hundred bytes however long it has grown.

use std::sync::Arc;

use axum::Json;
use serde::Serialize;
use utoipa::ToSchema;

use super::{OwnSession, SessionPath};
use crate::chat::{NodeId, SessionId, Spending};
use crate::content::Kind;
use crate::http::{ApiResult, Part};
use crate::live::{OpenSession, Result, StageLinks, Totals};
use crate::store::Store;

/// A Session without its nodes and turns.
#[derive(Serialize, ToSchema)]
pub(super) struct SessionSummary {
    id: SessionId,
    profile: String,
    #[schema(required)]
    player: Option<String>,
    #[schema(required)]
    title: Option<String>,
    character: Arc<str>,
    /// The names of the cards that it plays, as in the list.
    characters: Vec<String>,
    user: Arc<str>,
    made_ms: i64,
    stage_url: String,
    /// The node where the player is.
    newest: NodeId,
    /// Grows with every change to its messages, state or settings.
    version: i64,
    totals: SessionTotals,
    /// On every branch.
    message_count: usize,
    /// Previews count here, and not in the totals.
    turn_count: usize,
    /// Whether some messages are not on the way to the newest.
    has_forks: bool,
}

/// What all of a Session's calls have used and cost. What no provider has reported is null.
#[derive(Serialize, ToSchema)]
struct SessionTotals {
    turns: u64,
    #[schema(required)]
    prompt_tokens: Option<u64>,
    #[schema(required)]
    cached_tokens: Option<u64>,
    #[schema(required)]
    fresh_tokens: Option<u64>,
    #[schema(required)]
    completion_tokens: Option<u64>,
    /// An estimate of the tokens that no provider reported, which `cost` includes.
    unreported_tokens: u64,
    #[schema(required)]
    cost: Option<f64>,
    #[schema(required)]
    saved: Option<f64>,
}

/// Sums a Session up. It is cheap to ask again, to learn whether the Session has changed.
#[utoipa::path(
    get,
    path = "/sessions/{id}/summary",
    tag = "sessions",
    params(SessionPath),
    responses((status = OK, body = SessionSummary)),
)]
pub(super) async fn get(
    OwnSession(session): OwnSession,
    Part(store): Part<Store>,
    links: StageLinks,
) -> ApiResult<Json<SessionSummary>> {
    Ok(Json(SessionSummary::of(&session, &store, &links).await?))
}

/// Returns how many messages a Session has, on all its branches.
pub(super) fn count_messages(session: &OpenSession) -> usize {
    session.tree(|tree| tree.outlines().skip(1).count())
}

impl SessionSummary {
    /// Reads it at the Session's head.
    pub(super) async fn of(session: &OpenSession, store: &Store, links: &StageLinks) -> Result<Self> {
        // It is read first, so that whoever follows it misses nothing.
        let version = session.version();
        let newest = session.head();
        let cast = session.casts().load(&session.latest_state(newest).await?.cast).await?;
        let names = &cast.game().vocabulary;
        let cards = cast.files().iter().filter(|file| file.kind == Kind::Card);
        let brought = cast.content().client_character.as_ref().map(|names| names.character.clone());
        let message_count = count_messages(session);
        Ok(Self {
            id: session.id,
            profile: session.record().profile.clone(),
            player: store.player_name(session.record().player.as_ref()).await?,
            title: store.title(session.id).await?,
            character: Arc::clone(&names.character),
            characters: cards.map(|card| card.name.clone()).chain(brought.filter(|name| !name.is_empty())).collect(),
            user: Arc::clone(&names.user),
            made_ms: session.record().made_ms,
            stage_url: links.of(session),
            newest,
            version,
            totals: Totals::of(session, store).await?.into(),
            message_count,
            turn_count: session.tree(|tree| tree.turns().count()),
            has_forks: session.tree(|tree| tree.upwards(newest).count()) < message_count,
        })
    }
}

impl From<Totals> for SessionTotals {
    fn from(totals: Totals) -> Self {
        let Spending { usage, unreported_tokens, cost, .. } = totals.sum();
        Self {
            turns: totals.turns.calls,
            prompt_tokens: usage.prompt_tokens,
            cached_tokens: usage.cached_tokens,
            fresh_tokens: usage.fresh_tokens(),
            completion_tokens: usage.completion_tokens,
            unreported_tokens,
            cost: cost.map(|cost| cost.paid),
            saved: cost.map(|cost| cost.saved),
        }
    }
}

//! What a Session is, in a few hundred bytes however long it has grown.

use std::sync::Arc;

use axum::Json;
use serde::Serialize;

use super::OwnSession;
use crate::chat::{NodeId, SessionId, Spending};
use crate::http::{ApiResult, Part};
use crate::live::{OpenSession, Result, StageLinks, Totals};
use crate::store::Store;

/// A Session without its nodes and turns.
#[derive(Serialize)]
pub(super) struct Summary {
    id: SessionId,
    profile: String,
    player: Option<String>,
    title: Option<String>,
    character: Arc<str>,
    user: Arc<str>,
    made_ms: i64,
    stage_url: String,
    newest: NodeId,
    totals: TotalsBody,
    /// On every branch.
    message_count: usize,
    /// Previews count here, and not in the totals.
    turn_count: usize,
    /// Whether some messages are not on the way to the newest.
    has_forks: bool,
}

/// What all of a Session's calls have used and cost. What no provider has reported is null.
#[derive(Serialize)]
struct TotalsBody {
    turns: u64,
    prompt_tokens: Option<u64>,
    cached_tokens: Option<u64>,
    fresh_tokens: Option<u64>,
    completion_tokens: Option<u64>,
    /// An estimate of what the other figures lack.
    unreported_tokens: u64,
    cost: Option<f64>,
    saved: Option<f64>,
}

/// Returns a Session's summary.
pub(super) async fn get(
    OwnSession(session): OwnSession,
    Part(store): Part<Store>,
    Part(links): Part<StageLinks>,
) -> ApiResult<Json<Summary>> {
    Ok(Json(Summary::of(&session, &store, &links).await?))
}

impl Summary {
    /// Reads it at the Session's head.
    pub(super) async fn of(session: &OpenSession, store: &Store, links: &StageLinks) -> Result<Self> {
        let newest = session.head();
        let cast = session.casts().load(&session.latest_state(newest).await?.cast).await?;
        let names = &cast.game().vocabulary;
        let message_count = session.tree(|tree| tree.outlines().skip(1).count());
        Ok(Self {
            id: session.id,
            profile: session.record().profile.clone(),
            player: session.record().player.clone(),
            title: store.title(session.id).await?,
            character: Arc::clone(&names.character),
            user: Arc::clone(&names.user),
            made_ms: session.record().made_ms,
            stage_url: links.of(session),
            newest,
            totals: Totals::of(session, store).await?.into(),
            message_count,
            turn_count: session.tree(|tree| tree.turns().count()),
            has_forks: session.tree(|tree| tree.upwards(newest).count()) < message_count,
        })
    }
}

impl From<Totals> for TotalsBody {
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

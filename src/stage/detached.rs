//! Letting a move go on when its connection drops, as it does when a phone's screen is locked. Only Stop ends it.

use std::sync::Arc;
use std::time::Duration;

use axum::http::StatusCode;
use moka::sync::Cache;
use tokio::sync::watch;

use super::moves::ActionResult;
use crate::chat::SessionId;
use crate::fairness::CallerId;
use crate::http::{ApiError, ApiResult, App};
use crate::live::OpenSession;
use crate::words::phrase;

const KEPT_BYTES: u64 = 16 << 20;
/// A phone may lie locked overnight.
const KEPT_FOR: Duration = Duration::from_secs(24 * 60 * 60);
/// What a kept outcome takes besides its text.
const OUTCOME_BYTES: usize = 1 << 10;

/// Holds how a move ended, once it has.
type Outcome = watch::Receiver<Option<ApiResult<ActionResult>>>;

/// The outcomes of the last moves, by the number that the page gave each, for a page that has missed one.
pub struct DetachedMoves(Cache<(SessionId, u32), Outcome>);

impl Default for DetachedMoves {
    fn default() -> Self {
        let weigh = |_: &_, outcome: &Outcome| {
            let text = outcome.borrow().iter().flatten().map(ActionResult::text_bytes).sum::<usize>();
            u32::try_from(OUTCOME_BYTES + text).unwrap_or(u32::MAX)
        };
        let cache = Cache::builder().max_capacity(KEPT_BYTES).weigher(weigh).time_to_live(KEPT_FOR);
        Self(cache.eviction_policy(moka::policy::EvictionPolicy::lru()).build())
    }
}

impl DetachedMoves {
    /// Runs a move in a task of its own until it ends or is stopped, and waits for it.
    pub async fn run(
        self: &Arc<Self>,
        app: &App,
        session: &OpenSession,
        number: Option<u32>,
        work: impl Future<Output = ApiResult<ActionResult>> + Send + 'static,
    ) -> ApiResult<ActionResult> {
        let place = app.traffic.take_place()?;
        let (tell, outcome) = watch::channel(None);
        let key = number.map(|number| (session.id, number));
        self.keep(key, &outcome);
        let moves = Arc::clone(self);
        let presence = Arc::clone(&session.presence);
        let mut stops = presence.stops();
        let task = async move {
            let ended = tokio::select! {
                ended = work => ended,
                _ = stops.changed() => Ok(ActionResult { stopped: Some(true), ..ActionResult::default() }),
            };
            drop((place, presence));
            tell.send_replace(Some(ended));
            // Its size is known only now.
            moves.keep(key, &tell.subscribe());
        };
        app.tasks.spawn(tracing::Instrument::in_current_span(CallerId::current().scope(task)));
        wait_for(outcome).await
    }

    /// Waits for the move with this number, and returns what its own request would have got.
    pub async fn rejoin(&self, session: SessionId, number: u32) -> ApiResult<ActionResult> {
        let unknown = || ApiError::new(StatusCode::NOT_FOUND, "unknown_move", phrase!("stage-unknown-move"));
        wait_for(self.0.get(&(session, number)).ok_or_else(unknown)?).await
    }

    fn keep(&self, key: Option<(SessionId, u32)>, outcome: &Outcome) {
        if let Some(key) = key {
            self.0.insert(key, outcome.clone());
        }
    }
}

async fn wait_for(mut outcome: Outcome) -> ApiResult<ActionResult> {
    let ended = outcome.wait_for(Option::is_some).await.ok().and_then(|ended| ended.clone());
    ended.unwrap_or_else(|| Err(ApiError::crashed()))
}

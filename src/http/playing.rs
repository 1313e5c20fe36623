//! Running a turn apart from its connection, so that a client that hangs up cannot cut a commit short.

use std::collections::BTreeMap;
use std::sync::Arc;

use tokio::sync::{mpsc, oneshot};
use tracing::Instrument;

use super::{ApiError, ApiResult, App, RequestRecord};
use crate::chat::{CallPurpose, ReplyEvent, SessionId, Spending};
use crate::fairness::CallerId;
use crate::store::Store;
use crate::turn::{Audience, ReplySink, TurnError};

/// The listening end of a turn. Dropping it stops the reply.
pub struct TurnEvents {
    events: mpsc::Receiver<Box<ReplyEvent>>,
    /// Filled before the events end, unless the turn has panicked.
    outcome: oneshot::Receiver<ApiResult<()>>,
}

impl App {
    /// Starts `turn` as a task that a shutdown waits for, and notes in `record` how it went.
    ///
    /// Its events end only once all that it stored is on the disk, for which it pays with one sync at most.
    pub fn play<F>(
        self: &Arc<Self>,
        record: Arc<RequestRecord>,
        audience: Audience,
        turn: impl FnOnce(Arc<Self>, Arc<ReplySink>) -> F,
    ) -> TurnEvents
    where
        F: Future<Output = Result<(), TurnError>> + Send + 'static,
    {
        let (sink, events) = ReplySink::channel(audience);
        let sink = Arc::new(sink);
        let (ended, outcome) = oneshot::channel();
        // Unboxed, the task would keep room for it twice: before it starts, and while it runs.
        let turn = Box::pin(turn(Arc::clone(self), Arc::clone(&sink)));
        let store = Arc::clone(&self.store);
        let count_tokens = self.metrics.token_meter();
        let task = async move {
            let played = turn.await.map_err(ApiError::from);
            add_to_totals(&store, sink.summary().session, &sink.meter.take_unrecorded()).await;
            let result = played.and(store.sync().await.map_err(ApiError::from));
            record.conclude(result.as_ref().map_or_else(|error| error.code, |()| "ok"), sink.summary());
            drop(record);
            _ = ended.send(result);
            let session = sink.summary().session;
            let meter = sink.meter.clone();
            drop(sink);
            meter.wait_for_calls().await;
            let late_calls = meter.take_unrecorded();
            for spending in late_calls.values() {
                count_tokens(spending);
            }
            add_to_totals(&store, session, &late_calls).await;
        };
        self.tasks.spawn(CallerId::current().scope(task).in_current_span());
        TurnEvents { events, outcome }
    }
}

/// Adds to the request's Session the calls that no turn's record holds. A failure here must not cost the reply.
async fn add_to_totals(store: &Store, session: Option<SessionId>, calls: &BTreeMap<CallPurpose, Spending>) {
    if let Some(session) = session
        && let Err(error) = store.add_session_calls(session, calls).await
    {
        tracing::warn!(%error, "some calls to models are missing from a Session's totals");
    }
}

impl TurnEvents {
    /// Returns the turn's next event, or `None` once it has ended well.
    pub async fn next(&mut self) -> ApiResult<Option<ReplyEvent>> {
        match self.events.recv().await {
            Some(event) => Ok(Some(*event)),
            None => self.outcome.try_recv().unwrap_or_else(|_| Err(ApiError::crashed())).map(|()| None),
        }
    }

    /// Returns the next piece of the turn's text, or `None` once it has ended well.
    pub async fn next_text(&mut self) -> ApiResult<Option<String>> {
        while let Some(event) = self.next().await? {
            if let ReplyEvent::Delta(delta) = event
                && !delta.text.is_empty()
            {
                return Ok(Some(delta.text));
            }
        }
        Ok(None)
    }

    /// Waits for the turn to end, and returns all of its text.
    pub async fn text(mut self) -> ApiResult<String> {
        let mut text = String::new();
        while let Some(piece) = self.next_text().await? {
            text.push_str(&piece);
        }
        Ok(text)
    }
}

//! The calls to models that the proxy makes on its own. None of them can fail a turn.

mod chronicle;
mod embeddings;

use std::collections::BTreeMap;
use std::sync::Arc;

use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tracing::{Instrument, info_span};

use crate::ambient;
use crate::chat::{CallPurpose, NodeId, SessionId, Spending, TurnRecord};
use crate::content::Settings;
use crate::live::{Branch, Result, SessionError, Sessions};
use crate::recall::{Backoff, Cuts, StoryMemory};
use crate::upstream::route::Route;
use crate::upstream::{Completion, UpstreamError};
use crate::words::Worded;

/// Runs chores in the background. Its clones share their tasks.
#[derive(Clone)]
pub struct Chores {
    pub sessions: Sessions,
    pub tasks: TaskTracker,
    /// A shutdown does not wait for a chore, since a later turn takes it up again.
    pub stopping: CancellationToken,
    /// Adds what calls took to the metrics.
    pub count_tokens: Arc<dyn Fn(&Spending) + Send + Sync>,
}

/// What a turn's prompt says of the work that memory needs.
#[derive(Debug, Default, Clone, Copy)]
pub struct DueChores {
    /// Set if a chapter may be wanted for these cuts, with the size of the context that they were made in.
    chronicle: Option<(Cuts, usize)>,
    embeddings: bool,
}

impl DueChores {
    /// Returns what is due after the turn that `record` describes, whose prompt had these cuts.
    pub fn new(settings: &Settings, cuts: Cuts, record: &TurnRecord) -> Self {
        let is_cutting = cuts.current > 0 || cuts.next.is_some();
        // Messages that the client cut and did not get back are to stay forgotten.
        let wants_chapter = settings.memory.chronicle && is_cutting && record.cut == 0;
        Self {
            chronicle: record.target.context_tokens.filter(|_| wants_chapter).map(|context| (cuts, context)),
            embeddings: settings.memory.embeddings.is_some(),
        }
    }
}

impl Chores {
    /// Starts what a stored reply has made due. Not before, so that a server with one slot writes the reply first.
    pub fn start(&self, due: DueChores, session: SessionId, reply: NodeId, route: &Route) {
        if route.is_preview() {
            return;
        }
        if let Some((cuts, context)) = due.chronicle {
            let route = route.clone();
            self.spawn(move |chores| async move {
                let branch = Branch::at(&chores.sessions.open(session).await?, reply).await?;
                chores.keep_chronicle(branch, &route, cuts, context).await
            });
        }
        if due.embeddings {
            let route = route.clone();
            self.spawn(move |chores| async move {
                let session = chores.sessions.open(session).await?;
                let cast = session.casts().load(&session.latest_state(reply).await?.cast).await?;
                chores.embed_backlog(&session, &cast, &route).await
            });
        }
    }

    fn spawn<F: Future<Output = Result<()>> + Send + 'static>(&self, chore: impl FnOnce(Self) -> F) {
        let chore = self.stopping.clone().run_until_cancelled_owned(chore(self.clone()));
        let chore = chore.instrument(info_span!("chore"));
        self.tasks.spawn(async move {
            match chore.await {
                // The Session may have been deleted meanwhile.
                None | Some(Ok(()) | Err(SessionError::NotFound(_))) => {}
                Some(Err(error)) => tracing::warn!(%error, "cannot keep a story's memory"),
            }
        });
    }

    /// Counts a chore's calls in the metrics, and in its Session's totals.
    async fn count_calls(&self, session: SessionId, calls: BTreeMap<CallPurpose, Spending>) -> Result<()> {
        for spending in calls.values() {
            (self.count_tokens)(spending);
        }
        Ok(self.sessions.store.add_session_calls(session, &calls).await?)
    }

    /// Returns whether a long chore should go on: its Session is neither deleted nor loaded afresh with another memory.
    async fn is_wanted(&self, session: SessionId, memory: &Arc<StoryMemory>) -> Result<bool> {
        Ok(self.sessions.find(session).await?.is_some_and(|session| Arc::ptr_eq(session.memory(), memory)))
    }
}

/// Returns the route to the model that writes for the proxy: the profile's `chores`, or else the turn's own.
pub async fn chores_route(turn: &Route, settings: &Settings, purpose: CallPurpose) -> Result<Route, UpstreamError> {
    let route = match &settings.chores {
        Some(name) => turn.for_chore(name).await?,
        None => turn.clone(),
    };
    Ok(route.with_purpose(purpose))
}

/// Returns the whole text of an answer. Fails once it is over `max_bytes`.
pub async fn read_text(completion: &mut Completion, max_bytes: usize) -> Result<String, UpstreamError> {
    let mut text = String::new();
    while let Some(delta) = completion.next().await? {
        text.push_str(&delta.text);
        if text.len() > max_bytes {
            return Err(UpstreamError::TooLong(max_bytes));
        }
    }
    Ok(text)
}

/// Pauses a chore that failed. Its cause may quote the story, so that goes to the player and not to the log.
fn note_failure(backoff: &Backoff, session: SessionId, chore: &'static str, cause: impl Worded) {
    tracing::warn!(%session, chore, "a chore failed and will be tried again; `/rp memory` or the console says why");
    backoff.failed(ambient::now_ms(), cause.phrase());
}

//! The calls to models that the proxy makes on its own. None of them can fail a turn.

mod chronicle;
mod embeddings;

use std::sync::Arc;

use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::relay::{Replied, ReplyPlace};
use super::{Branch, Result, Sessions, Spending, TurnError};
use crate::ambient;
use crate::chat::{SessionId, Usage};
use crate::content::Settings;
use crate::recall::{Cuts, Pace, StoryMemory};
use crate::store::Outlay;
use crate::upstream::route::Route;
use crate::upstream::{CallPurpose, UpstreamError};

/// Runs chores in the background. A clone is the same.
#[derive(Clone)]
pub struct Chores {
    pub sessions: Sessions,
    pub tasks: TaskTracker,
    /// A shutdown does not wait for a chore, since a later turn takes it up again.
    pub stopping: CancellationToken,
    /// Is told what each call took.
    pub meter: Arc<dyn Fn(&Spending) + Send + Sync>,
}

/// What a turn's prompt says of the work that memory needs.
#[derive(Debug, Default, Clone, Copy)]
pub struct DueChores {
    /// Set if a chapter may be wanted for these cuts.
    chronicle: Option<Cuts>,
    embeddings: bool,
}

impl DueChores {
    /// For a prompt with these cuts. `unrestored` counts the messages that the client cut, which are to stay forgotten.
    pub fn new(settings: &Settings, cuts: Cuts, unrestored: usize) -> Self {
        let is_cutting = cuts.current > 0 || cuts.next.is_some();
        Self {
            chronicle: (settings.memory.chronicle && is_cutting && unrestored == 0).then_some(cuts),
            embeddings: settings.memory.embeddings.is_some(),
        }
    }
}

impl Chores {
    /// Starts what a stored reply has made due. Not before, so that a server with one slot writes the reply first.
    pub(super) fn follow(&self, replied: &Replied) {
        let Some(record) = replied.node.turn.as_ref().filter(|_| !replied.route.is_preview()) else { return };
        let session = match &replied.place {
            ReplyPlace::Stored(session, _) => *session,
            ReplyPlace::New(branch) => branch.session.id,
        };
        let reply = replied.claim.id;
        if let (Some(cuts), Some(context)) = (replied.due.chronicle, record.target.context_tokens) {
            let route = replied.route.clone();
            self.spawn(move |chores| async move {
                let branch = Branch::at(&chores.sessions.open(session).await?, reply).await?;
                chores.keep_chronicle(branch, &route, cuts, context).await
            });
        }
        if replied.due.embeddings {
            let route = replied.route.clone();
            self.spawn(move |chores| async move {
                let session = chores.sessions.open(session).await?;
                let cast = session.casts().load(&session.latest_state(reply).await?.cast).await?;
                chores.embed_backlog(&session, &cast, &route).await
            });
        }
    }

    fn spawn<F: Future<Output = Result<()>> + Send + 'static>(&self, chore: impl FnOnce(Self) -> F) {
        let chore = self.stopping.clone().run_until_cancelled_owned(chore(self.clone()));
        self.tasks.spawn(async move {
            match chore.await {
                // The Session may have been deleted meanwhile.
                None | Some(Ok(()) | Err(TurnError::NotFound(_))) => {}
                Some(Err(error)) => tracing::warn!(%error, "cannot keep a story's memory"),
            }
        });
    }

    /// Counts one call in the metrics, and gives it as a Session's bill takes it.
    fn charge(&self, usage: Usage, estimated_tokens: usize, paid: Option<f64>) -> Outlay {
        let reported = usage.prompt_tokens.map(|read| read.saturating_add(usage.completion_tokens.unwrap_or(0)));
        let unreported_tokens = if reported.is_some() { 0 } else { estimated_tokens as u64 };
        (self.meter)(&Spending { usage, unreported_tokens, ..Spending::default() });
        Outlay { calls: 1, tokens: reported.map_or(estimated_tokens, |tokens| tokens as usize), paid }
    }

    /// Whether a long chore should go on: its Session has been neither deleted nor loaded afresh with another memory.
    async fn is_wanted(&self, session: SessionId, memory: &Arc<StoryMemory>) -> Result<bool> {
        Ok(self.sessions.find(session).await?.is_some_and(|session| Arc::ptr_eq(session.memory(), memory)))
    }
}

/// The route to the model that writes for the proxy: the profile's `chores`, or else the turn's own.
pub(super) async fn writer(
    turn: &Route,
    settings: &Settings,
    purpose: CallPurpose,
) -> std::result::Result<Route, UpstreamError> {
    let route = match &settings.chores {
        Some(name) => turn.beside(name).await?,
        None => turn.clone(),
    };
    Ok(route.with_purpose(purpose))
}

/// Pauses a chore that failed. Its cause may quote the story, so that goes to the player and not to the log.
fn note_failure(pace: &Pace, session: SessionId, chore: &'static str, cause: String) {
    tracing::warn!(%session, chore, "a chore failed and will be tried again; `/rp memory` or the console says why");
    pace.failed(ambient::now_ms(), cause);
}

//! One roleplay turn, from a request to a committed reply. [`Turns::play`] holds all of it, with a file for each step.

mod commit;
mod continuation;
mod correction;
mod error;
mod footer;
mod locate;
mod notices;
mod prepare;
mod relay;
mod replay;
mod reply;
mod request;
mod retries;
mod settle;
mod sink;
mod track;

use std::sync::Arc;

use crate::chat::Ending;
use crate::live::{Engine, Sessions};
use crate::memory::Chores;
use commit::commit;
use correction::learn_correction;
pub use error::{Result, TurnError};
pub use footer::{Footer, with_mark};
use locate::Location;
pub use locate::{Locator, LockedBranch, NoTurn, ReplyOptions, TurnQueue, TurnStart};
pub use notices::{halt_notice, untold_notices};
use prepare::prepare;
pub use prepare::{gather_memory, new_record};
use relay::{RelayOutcome, relay};
pub use relay::{ReplyCollector, send};
pub use replay::replay;
pub use reply::ReplyText;
pub use request::{Caller, NamedProfile, Request, ResolvedRequest};
use retries::CommitRetries;
use settle::settle;
pub use sink::{Audience, ReplySink, RequestKind, RequestSummary};
pub use track::read_story_so_far;
use track::track;

/// The parts that turns are played with.
pub struct Turns {
    pub locator: Locator,
    pub sessions: Sessions,
    pub engine: Arc<Engine>,
    pub chores: Chores,
}

/// What came of asking for a turn.
pub enum TurnOutcome {
    /// The reply is stored. Its footer is for the caller to send, below the last reply of its request.
    Played(Ending, Box<Footer>),
    NoTurn(NoTurn),
}

impl Turns {
    /// Plays a request's next turn, for a chat client, the stage or a member of a group.
    ///
    /// A reply that breaks off is stored as unfinished and changes no state. Its error is returned once that is done.
    pub async fn play(&self, start: TurnStart, queue: &mut TurnQueue, client: &ReplySink) -> Result<TurnOutcome> {
        // The short steps are boxed, or every open stream would keep room for the largest of them.
        let mut turn = match Box::pin(self.locator.locate(start, queue, client)).await? {
            Location::Turn(turn) => turn,
            Location::NoTurn(reason) => return Ok(TurnOutcome::NoTurn(reason)),
        };
        let mut reply = loop {
            let prepared = Box::pin(prepare(turn, &self.engine, &self.chores)).await?;
            match relay(prepared, &self.engine, client).await? {
                RelayOutcome::Replied(reply) => break reply,
                // The prompt was too long, or there is a fallback. Either way it needs building again.
                RelayOutcome::Refused(again) => turn = again,
            }
        };
        Box::pin(track(&mut reply, queue, &self.sessions, &self.engine, client)).await?;
        let _pace = self.engine.pace_settling().await;
        let mut retries = CommitRetries::start();
        let footer = loop {
            let stored = match Box::pin(settle(&mut reply, &self.sessions, &self.engine)).await {
                Ok(settled) => Box::pin(commit(settled, &self.engine, &client.links)).await,
                Err(error) => Err(error),
            };
            match stored {
                Ok(footer) => break footer,
                Err(error) => retries.after(error, &self.sessions.store).await?,
            }
        };
        Box::pin(learn_correction(&reply.node, &self.sessions.store)).await;
        self.chores.start(reply.due, reply.place.session(), reply.node.id, &reply.route);
        if let Some(failure) = reply.failure.take() {
            return Err(failure);
        }
        queue.go_on_after(reply.node.id);
        Ok(TurnOutcome::Played(reply.ending, footer.into()))
    }
}

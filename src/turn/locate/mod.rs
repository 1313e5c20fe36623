//! From a request to the branch that it means, with its reply claimed.

mod claim;
mod edits;
mod elsewhere;
mod find;
mod first_line;
mod group;
mod history;
mod preface;
mod queue;
mod readings;
mod site;

use std::sync::Arc;

use tracing::instrument;

use super::{NamedProfile, ReplySink, RequestKind, ResolvedRequest, Result};
use crate::content::Profile;
use crate::live::{Engine, Sessions};
use crate::upstream::Upstreams;
use crate::upstream::route::Route;
pub use claim::{ClaimedTurn, LockedBranch, ReplyOptions, ReplyPlace};
pub use queue::{TurnQueue, TurnStart};

/// Finds where in which Session a request belongs.
#[derive(Clone)]
pub struct Locator {
    pub sessions: Sessions,
    pub engine: Arc<Engine>,
    pub upstreams: Arc<Upstreams>,
    /// Whether the messages that a client has cut off go back into the prompt.
    pub restores_history: bool,
}

/// Where a request's next turn goes.
pub enum Location {
    Turn(Box<ClaimedTurn>),
    NoTurn(NoTurn),
}

/// Why a request gets no turn.
pub enum NoTurn {
    /// It names no profile, and belongs to no Session.
    UnknownName(Box<ResolvedRequest>),
    /// It holds no message of the story.
    EmptyHistory(Box<ResolvedRequest>, Box<LockedBranch>),
    /// No member of its group is due to answer.
    NobodyDue(Box<LockedBranch>),
}

impl Locator {
    /// Finds the branch that `start` means, makes its tip the Session's head and claims the reply.
    #[instrument(skip_all)]
    pub(super) async fn locate(&self, start: TurnStart, queue: &mut TurnQueue, client: &ReplySink) -> Result<Location> {
        let (mut locked, route) = match start {
            TurnStart::Branch(locked, route) => (*locked, *route),
            TurnStart::Request(request) => {
                let Some((locked, route)) = self.lock_with_route(&request).await? else {
                    return Ok(Location::NoTurn(NoTurn::UnknownName(request)));
                };
                if locked.options.has_no_message {
                    return Ok(Location::NoTurn(NoTurn::EmptyHistory(request, locked.into())));
                }
                client.note_kind(RequestKind::Turn);
                (locked, route)
            }
        };
        client.note_session(&locked.branch.session);
        if !queue.choose_speakers(&mut locked, &route) {
            return Ok(Location::NoTurn(NoTurn::NobodyDue(locked.into())));
        }
        Ok(Location::Turn(queue.claim(locked, route).await?))
    }

    /// Locks a request's Session as [`Self::lock`] does, and chooses the route of its call to a model.
    pub async fn lock_with_route(&self, resolved: &ResolvedRequest) -> Result<Option<(LockedBranch, Route)>> {
        let Some(profile) = &resolved.named.profile else {
            // The profile has been deleted, and its Session plays on.
            let Some(locked) = self.lock(resolved).await? else { return Ok(None) };
            return Ok(Some((locked, resolved.route(Some(&Profile::default()), &self.upstreams).await?)));
        };
        // Choosing a route may call the provider, so it comes before the lock.
        let route = resolved.route(Some(profile), &self.upstreams).await?;
        let Some(locked) = self.lock(resolved).await? else { return Ok(None) };
        let NamedProfile { name, library, .. } = &resolved.named;
        library.check_story(name, locked.branch.session.id, locked.branch.cast.files()).await?;
        Ok(Some((locked, route)))
    }
}

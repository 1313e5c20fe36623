//! Rebuilding many of a Session's states in turn, with work that is linear in their number.
//!
//! Each state is stored as changes to an earlier one, so the states form a tree. That is not the tree of messages:
//! after an edit, each copy has its original's state. A walk keeps a state only if the way to another parts there.

use std::collections::{HashSet, VecDeque};

use tokio::task::block_in_place;

use super::{OpenSession, Result, SessionError};
use crate::chat::{NodeId, State, StateRef};

/// Enough for a story that goes back and forth between its own nodes and those that it was copied from.
const KEPT_FORKS: usize = 4;
/// How many states' changes are loaded at once. Each may be as large as a state.
const STEPS_PER_READ: usize = 32;

/// A way through some states of one Session.
pub struct StateWalk {
    session: OpenSession,
    /// The states that more than one of the wanted ones are built from.
    forks: HashSet<StateRef>,
    /// Some of the forks, most recently used first.
    kept: VecDeque<(StateRef, State)>,
}

impl StateWalk {
    /// Plans a walk through the states that will be asked for.
    pub fn through(session: &OpenSession, wanted: impl Iterator<Item = StateRef>) -> Self {
        let mut passed = HashSet::new();
        let forks =
            session.tree(|tree| wanted.filter_map(|at| tree.ancestry(at).find(|at| !passed.insert(*at))).collect());
        Self { session: session.clone(), forks, kept: VecDeque::new() }
    }

    /// Returns a state, rebuilt from the nearest fork that is kept.
    pub async fn state(&mut self, wanted: StateRef) -> Result<State> {
        let mut way = Vec::new();
        let start = self.session.tree(|tree| {
            for at in tree.ancestry(wanted) {
                if let Some(place) = self.kept.iter().position(|(fork, _)| *fork == at) {
                    return self.kept.remove(place);
                }
                way.push(at);
            }
            None
        });
        way.reverse();
        let mut state = match start {
            Some((fork, state)) => {
                self.keep(fork, &state);
                state
            }
            None if way.first() == Some(&StateRef::unamended(NodeId::ROOT)) => State::default(),
            None => return Err(SessionError::Damaged),
        };
        for steps in way.chunks(STEPS_PER_READ) {
            let changes = self.session.changes(steps).await?;
            let replay = || -> Result<State> {
                for (at, changes) in steps.iter().zip(changes) {
                    state = state.replay(&changes).map_err(|_| SessionError::Damaged)?;
                    if self.forks.contains(at) {
                        self.keep(*at, &state);
                    }
                }
                Ok(state)
            };
            state = block_in_place(replay)?;
        }
        Ok(state)
    }

    /// Keeps a fork's state, in place of the one that was used longest ago.
    fn keep(&mut self, fork: StateRef, state: &State) {
        self.kept.truncate(KEPT_FORKS - 1);
        self.kept.push_front((fork, state.clone()));
    }
}

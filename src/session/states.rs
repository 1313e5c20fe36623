//! The states that were last in use. Nodes hold only what they changed, so any other is rebuilt from one of these.

use std::collections::VecDeque;

use super::Tree;
use crate::chat::{NodeId, Scope, State, StateRef, json_size};

/// Enough for the messages whose variables the stage shows, and a few swipes.
const CAPACITY: usize = 12;
/// A parsed value takes several times its JSON.
const BYTES_PER_JSON_BYTE: usize = 4;

/// A few of one Session's states, most recent first.
#[derive(Default)]
pub struct RecentStates(VecDeque<RecentState>);

struct RecentState {
    at: StateRef,
    state: State,
    bytes: usize,
}

impl RecentStates {
    /// Returns the nearest known state, and the states on the way from it to `wanted`, each with changes of its own.
    ///
    /// Returns `None` if the tree is damaged.
    pub fn way_to(&self, tree: &Tree, wanted: StateRef) -> Option<(State, Vec<StateRef>)> {
        let mut way = Vec::new();
        let mut known = None;
        for at in tree.ancestry(wanted) {
            if let Some(recent) = self.0.iter().find(|recent| recent.at == at) {
                known = Some(recent.state.clone());
                break;
            }
            tree.outline(at.node)?;
            way.push(at);
        }
        way.reverse();
        if known.is_none() && way.first() != Some(&StateRef::unamended(NodeId::ROOT)) {
            return None;
        }
        Some((known.unwrap_or_default(), way))
    }

    /// Keeps a state, in place of the one that was used longest ago.
    pub fn remember(&mut self, at: StateRef, state: &State) {
        self.0.retain(|recent| recent.at != at);
        self.0.truncate(CAPACITY - 1);
        let is_own =
            |scope: &Scope| self.0.iter().all(|recent| !state.variables.shares(*scope, &recent.state.variables));
        let values = Scope::ALL.into_iter().filter(is_own).flat_map(|scope| state.variables[scope].values());
        let bytes = values.map(json_size).sum::<usize>() * BYTES_PER_JSON_BYTE;
        self.0.push_front(RecentState { at, state: state.clone(), bytes });
    }

    /// Returns roughly what these take in memory.
    pub fn bytes(&self) -> usize {
        self.0.iter().map(|recent| recent.bytes).sum()
    }
}

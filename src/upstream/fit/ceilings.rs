//! What a reply must stay under, whatever limit was asked for.

use crate::words::{Phrase, Worded, phrase};

/// The most tokens that a reply may take, for some reason.
#[derive(Debug, Clone, Copy)]
pub struct Ceiling {
    pub tokens: usize,
    pub cause: CeilingCause,
}

/// What a [`Ceiling`] comes from.
#[derive(Debug, Clone, Copy)]
pub enum CeilingCause {
    PlayersLimit,
    Balance,
    Budget,
    Context,
    Refusal,
}

impl Worded for CeilingCause {
    fn phrase(&self) -> Phrase {
        match self {
            Self::PlayersLimit => phrase!("ceiling-players-limit"),
            Self::Balance => phrase!("ceiling-balance"),
            Self::Budget => phrase!("ceiling-budget"),
            Self::Context => phrase!("ceiling-context"),
            Self::Refusal => phrase!("ceiling-refusal"),
        }
    }
}

/// What bounds a reply, besides its model.
#[derive(Debug, Default, Clone, Copy)]
pub struct Ceilings {
    /// What the provider takes beside this prompt. It lowers a limit, and adds none.
    pub technical: Option<Ceiling>,
    /// What a player or a balance allows. With one, the call always has a limit.
    pub binding: Option<Ceiling>,
    /// Whether a call that has no limit gets the default one, and not `binding` itself.
    pub prefers_default: bool,
}

impl Ceilings {
    /// Returns the lower of the technical and the binding ceiling.
    pub fn lowest(&self) -> Option<Ceiling> {
        self.technical.into_iter().chain(self.binding).min_by_key(|ceiling| ceiling.tokens)
    }
}

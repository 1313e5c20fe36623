//! What has gone wrong in one pass over a cast.

use std::collections::BTreeSet;

use crate::chat::{Category, PieceError, PieceId};
use crate::sandbox::Failure;
use crate::words::phrase;

const MAX_PROBLEMS: usize = 100;

/// The pieces that failed, and those that are not to be tried again.
#[derive(Debug, Default, Clone)]
pub struct PieceErrors {
    /// Pieces that ran away, in this pass or before it.
    pub halted: BTreeSet<PieceId>,
    pub problems: Vec<PieceError>,
}

impl PieceErrors {
    /// Creates an empty record, with the pieces that earlier passes halted.
    pub fn with_halted(halted: BTreeSet<PieceId>) -> Self {
        Self { halted, problems: Vec::new() }
    }

    /// Notes that a piece failed. One that ran away is halted from now on.
    pub fn record(&mut self, piece: &PieceId, Failure { category, detail }: Failure) {
        if category.is_runaway() {
            self.halted.insert(piece.clone());
        }
        let problem = PieceError { piece: piece.clone(), category, detail };
        if self.problems.len() < MAX_PROBLEMS && !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }

    /// Returns whether the piece must be left out. If so, that is recorded.
    pub fn skips(&mut self, piece: &PieceId) -> bool {
        let is_halted = self.halted.contains(piece);
        if is_halted && self.category_of(piece).is_none() {
            self.record(piece, Failure::new(Category::Halted, phrase!("failure-halted")));
        }
        is_halted
    }

    /// Returns how the piece first failed in this pass, if it did.
    pub fn category_of(&self, piece: &PieceId) -> Option<Category> {
        self.problems.iter().find(|problem| problem.piece == *piece).map(|problem| problem.category)
    }
}

//! The token budgets of each book and of the Session.

use super::entry::IndexedEntry;
use super::verdict::Verdict;
use crate::chat::estimate_tokens;

/// On top of what the constant entries need.
const DEFAULT_SESSION_TOKENS: usize = 4_096;

#[derive(Clone, Copy)]
struct BudgetShare {
    left: usize,
    /// The first entry that does not fit shuts out the smaller ones after it.
    is_closed: bool,
}

/// What is left to spend on lore in one prompt.
pub(super) struct Budget {
    /// Whether the profile sets the Session's budget. If not, constant entries come on top of it.
    is_session_set: bool,
    session: BudgetShare,
    books: Vec<BudgetShare>,
}

impl BudgetShare {
    fn new(tokens: Option<usize>) -> Self {
        Self { left: tokens.unwrap_or(usize::MAX), is_closed: false }
    }

    /// Returns whether an entry may enter in its turn. One that does not fit closes the share.
    fn admits(&mut self, tokens: usize) -> bool {
        self.is_closed |= tokens > self.left;
        !self.is_closed
    }
}

impl Budget {
    /// Returns the full budgets.
    pub fn new(session: Option<usize>, books: &[Option<usize>]) -> Self {
        Self {
            is_session_set: session.is_some(),
            session: BudgetShare::new(session.or(Some(DEFAULT_SESSION_TOKENS))),
            books: books.iter().copied().map(BudgetShare::new).collect(),
        }
    }

    /// Returns whether the Session's budget has overflowed.
    pub fn is_closed(&self) -> bool {
        self.session.is_closed
    }

    /// Pays for an entry, or says which budget keeps it out. No book's budget keeps out a constant one.
    pub fn spend(&mut self, entry: &IndexedEntry, tokens: usize) -> Result<(), Verdict> {
        let book = &mut self.books[entry.book];
        let is_exempt = entry.source.ignore_budget;
        if !is_exempt && !entry.source.constant && !book.admits(tokens) {
            return Err(Verdict::BookBudget);
        }
        let is_free = entry.source.constant && !self.is_session_set;
        if !is_free {
            let fits = if is_exempt { tokens <= self.session.left } else { self.session.admits(tokens) };
            if !fits {
                return Err(Verdict::SessionBudget);
            }
            self.session.left -= tokens;
        }
        if !is_exempt {
            book.left = book.left.saturating_sub(tokens);
        }
        Ok(())
    }
}

/// Gives each entry its place in the queue, and takes `is_steady` from those that others could push out.
pub(super) fn rank(entries: &mut [IndexedEntry], contents: &[&str], session_budget: Option<usize>) {
    let priority = |entry: &IndexedEntry| entry.source.priority.unwrap_or(entry.source.order);
    let mut queue: Vec<_> = entries.iter_mut().zip(contents).collect();
    queue.sort_by(|(left, _), (right, _)| priority(right).total_cmp(&priority(left)));
    for (rank, (entry, _)) in queue.iter_mut().enumerate() {
        entry.rank = rank;
    }
    let Some(budget) = session_budget else { return };
    queue.sort_by_key(|(entry, _)| entry.source.timing.sticky == 0);
    // The queue so far, if every entry in it were active.
    let mut tokens = 0;
    let mut varies = false;
    for (entry, content) in queue {
        tokens += estimate_tokens(content);
        varies |= !entry.is_steady || content.contains("<%");
        entry.is_steady &= !varies || tokens <= budget;
    }
}

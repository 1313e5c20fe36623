//! The token budgets of each book and of the Session.

use super::index::{IndexedEntry, LoreIndex};
use super::verdict::Verdict;
use crate::text::estimate_tokens;

/// On top of what the constant entries need.
const DEFAULT_SESSION_TOKENS: usize = 4_096;

#[derive(Clone, Copy)]
struct Account {
    left: usize,
    /// The first entry that does not fit shuts out the smaller ones after it.
    is_closed: bool,
}

pub(super) struct Budget<'a> {
    index: &'a LoreIndex,
    session: Account,
    books: Vec<Account>,
}

impl Account {
    fn new(tokens: Option<usize>) -> Self {
        Self { left: tokens.unwrap_or(usize::MAX), is_closed: false }
    }

    fn admits(&mut self, tokens: usize, ignores_closing: bool) -> bool {
        let fits = tokens <= self.left;
        self.is_closed |= !fits && !ignores_closing;
        fits && (ignores_closing || !self.is_closed)
    }
}

impl<'a> Budget<'a> {
    pub fn new(index: &'a LoreIndex) -> Self {
        let session = Account::new(index.session_budget.or(Some(DEFAULT_SESSION_TOKENS)));
        Self { index, session, books: index.book_budgets.iter().copied().map(Account::new).collect() }
    }

    pub fn is_closed(&self) -> bool {
        self.session.is_closed
    }

    pub fn spend(&mut self, entry: &IndexedEntry, tokens: usize) -> Result<(), Verdict> {
        let (book, is_exempt) = (&mut self.books[entry.book], entry.source.ignore_budget);
        let is_free = entry.source.constant && self.index.session_budget.is_none();
        if !is_exempt && !book.admits(tokens, false) {
            return Err(Verdict::BookBudget);
        }
        if !is_free && !self.session.admits(tokens, is_exempt) {
            return Err(Verdict::SessionBudget);
        }
        book.left -= if is_exempt { 0 } else { tokens };
        self.session.left -= if is_free { 0 } else { tokens };
        Ok(())
    }
}

/// Gives each entry its place in the queue, and takes `is_steady` from those that others could push out.
pub(super) fn rank(
    entries: &mut [IndexedEntry],
    contents: &[&str],
    session_budget: Option<usize>,
    book_budgets: &[Option<usize>],
) {
    let priority = |entry: &IndexedEntry| entry.source.priority.unwrap_or(entry.source.order);
    let mut queue: Vec<_> = entries.iter_mut().zip(contents).collect();
    queue.sort_by(|(left, _), (right, _)| priority(right).total_cmp(&priority(left)));
    queue.iter_mut().enumerate().for_each(|(rank, (entry, _))| entry.rank = rank);
    if session_budget.is_none() && book_budgets.iter().all(Option::is_none) {
        return;
    }
    queue.sort_by_key(|(entry, _)| entry.source.timing.sticky == 0);
    let mut session = WorstCase::default();
    let mut books = vec![WorstCase::default(); book_budgets.len()];
    for (entry, content) in queue {
        let (tokens, is_fixed) = (estimate_tokens(content), entry.is_steady && !content.contains("<%"));
        let is_safe_in_book =
            entry.source.ignore_budget || books[entry.book].is_safe(tokens, is_fixed, book_budgets[entry.book]);
        entry.is_steady &= session.is_safe(tokens, is_fixed && is_safe_in_book, session_budget) && is_safe_in_book;
    }
}

/// The queue so far, if every entry in it were active.
#[derive(Default, Clone)]
struct WorstCase {
    tokens: usize,
    varies: bool,
}

impl WorstCase {
    fn is_safe(&mut self, tokens: usize, is_fixed: bool, budget: Option<usize>) -> bool {
        self.tokens += tokens;
        self.varies |= !is_fixed;
        !self.varies || budget.is_none_or(|budget| self.tokens <= budget)
    }
}

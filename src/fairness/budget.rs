//! An amount that callers take shares of without waiting.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::CallerId;

/// An amount of something, such as bytes or places in a queue, of which no caller may hold more than is left free.
///
/// So a lone caller can have half, and the next a quarter. Switches share their buffers by this rule, as
/// "dynamic thresholds".
#[derive(Clone)]
pub struct Budget {
    total: usize,
    /// What each caller may hold even when nothing is free.
    assured: usize,
    holdings: Arc<Mutex<Holdings>>,
}

#[derive(Default)]
struct Holdings {
    sum: usize,
    by_caller: BTreeMap<CallerId, usize>,
}

/// A part of a [`Budget`], until it is dropped.
pub struct Share {
    budget: Budget,
    caller: CallerId,
    amount: usize,
}

/// The caller holds as much of a [`Budget`] as they may.
#[derive(Debug)]
pub struct ShareUsedUp;

impl Budget {
    /// Returns a budget of `total`, beyond which each caller may still hold `assured`.
    pub fn new(total: usize, assured: usize) -> Self {
        Self { total, assured, holdings: Arc::default() }
    }

    /// Takes an amount for the current caller.
    pub fn take(&self, amount: usize) -> Result<Share, ShareUsedUp> {
        let mut share = self.empty_share();
        share.grow_to(amount)?;
        Ok(share)
    }

    /// Returns a share of the current caller's that holds nothing yet.
    pub fn empty_share(&self) -> Share {
        Share { budget: self.clone(), caller: CallerId::current(), amount: 0 }
    }
}

impl Share {
    /// Makes it at least as large as `amount`.
    pub fn grow_to(&mut self, amount: usize) -> Result<(), ShareUsedUp> {
        if amount <= self.amount {
            return Ok(());
        }
        let more = amount - self.amount;
        let mut holdings = self.budget.holdings.lock();
        let held = holdings.by_caller.get(&self.caller).unwrap_or(&0).saturating_add(more);
        let free = self.budget.total.saturating_sub(holdings.sum).saturating_sub(more);
        if held > free.max(self.budget.assured) {
            return Err(ShareUsedUp);
        }
        holdings.sum += more;
        holdings.by_caller.insert(self.caller.clone(), held);
        self.amount = amount;
        Ok(())
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        let mut holdings = self.budget.holdings.lock();
        holdings.sum -= self.amount;
        let held = holdings.by_caller.remove(&self.caller).unwrap_or(0) - self.amount;
        if held > 0 {
            holdings.by_caller.insert(self.caller.clone(), held);
        }
    }
}

#[tokio::test]
async fn each_caller_gets_half_of_what_is_left_and_the_last_what_is_assured() {
    let budget = Budget::new(16, 1);
    let take_all = async || Vec::from_iter(std::iter::from_fn(|| budget.take(1).ok()));
    let mut held = Vec::new();
    for number in 0..6 {
        held.push(CallerId::ListedKey(number).scope(take_all()).await);
    }
    assert_eq!(held.iter().map(Vec::len).collect::<Vec<_>>(), [8, 4, 2, 1, 1, 1]);
    drop(held);
    assert_eq!(take_all().await.len(), 8);
    assert!(budget.holdings.lock().by_caller.is_empty());
}

//! What a Session has used and cost.

use std::collections::BTreeMap;

use super::{OpenSession, Result};
use crate::chat::{CallPurpose, Spending};
use crate::store::Store;

/// A Session's calls to models, on every branch.
#[derive(Debug, Default, Clone)]
pub struct Totals {
    /// The calls whose replies are stored.
    pub turns: Spending,
    /// All others, such as chapters, drafts and attempts that gave no reply.
    pub others: BTreeMap<CallPurpose, Spending>,
}

impl Totals {
    /// Adds up the records of a Session's turns, and reads the sums of its other calls.
    pub async fn of(session: &OpenSession, store: &Store) -> Result<Self> {
        let mut turns = Spending::default();
        for reply in session.nodes(|tree| tree.turns().collect()).await? {
            // A preview called no model.
            let Some(record) = reply.node.turn.as_ref().filter(|_| !reply.node.hidden) else { continue };
            turns += Spending { calls: 1, usage: record.usage, unreported_tokens: 0, cost: record.cost };
        }
        Ok(Self { turns, others: store.session_calls(session.id).await? })
    }

    /// Returns the sum of all calls, which is what the providers bill.
    pub fn sum(&self) -> Spending {
        let mut sum = self.turns;
        for spending in self.others.values() {
            sum += *spending;
        }
        sum
    }
}

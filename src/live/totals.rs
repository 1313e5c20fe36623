//! What a Session has used and cost.

use super::{OpenSession, Result};
use crate::chat::{Cost, Usage};

/// The sum of a Session's calls to models, on every branch.
#[derive(Debug, Default, Clone, Copy)]
pub struct Totals {
    pub turns: usize,
    pub usage: Usage,
    /// None if no call was priced.
    pub cost: Option<Cost>,
}

impl Totals {
    /// Adds up the records of a Session's turns.
    pub async fn of(session: &OpenSession) -> Result<Self> {
        let mut totals = Self::default();
        for reply in session.nodes(|tree| tree.turns().collect()).await? {
            // A preview called no model.
            let Some(record) = reply.node.turn.as_ref().filter(|_| !reply.node.hidden) else { continue };
            totals.turns += 1;
            totals.usage += record.usage;
            if let Some(cost) = record.cost {
                let sum = totals.cost.get_or_insert_default();
                sum.paid += cost.paid;
                sum.saved += cost.saved;
            }
        }
        Ok(totals)
    }
}

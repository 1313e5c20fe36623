//! The calls to models for a Session that no turn's record holds: chores, drafts, and attempts that gave no reply.

use std::collections::BTreeMap;

use super::sql::{Row, values};
use super::{Result, Store, StoreError};
use crate::chat::{CallPurpose, Cost, SessionId, Spending, Usage};

/// The columns that are added up. One that no call has reported is null.
const SUMS: [&str; 8] = [
    "calls",
    "prompt_tokens",
    "cached_tokens",
    "cache_write_tokens",
    "completion_tokens",
    "unreported_tokens",
    "paid",
    "saved",
];

impl Store {
    /// Adds calls to a Session's sums, unless the Session is not stored.
    pub async fn add_session_calls(&self, session: SessionId, calls: &BTreeMap<CallPurpose, Spending>) -> Result<()> {
        if calls.is_empty() {
            return Ok(());
        }
        let add = |column| {
            format!("{column} = coalesce(sums.{column} + excluded.{column}, sums.{column}, excluded.{column})")
        };
        let sql = format!(
            "INSERT INTO session_calls AS sums (session, purpose, {})
            SELECT id, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10 FROM sessions WHERE id = ?1
            ON CONFLICT (session, purpose) DO UPDATE SET {}",
            SUMS.join(", "),
            SUMS.map(add).join(", ")
        );
        self.write(|db| {
            for (purpose, Spending { calls, usage, unreported_tokens, cost }) in calls {
                let purpose = purpose.as_str();
                let key = values![session, purpose, calls];
                let tokens = values![
                    usage.prompt_tokens,
                    usage.cached_tokens,
                    usage.cache_write_tokens,
                    usage.completion_tokens
                ];
                let (paid, saved) = cost.map(|cost| (cost.paid, cost.saved)).unzip();
                db.execute(&sql, &[&key[..], tokens, values![unreported_tokens, paid, saved]].concat())?;
            }
            Ok(())
        })
        .await
    }

    /// Returns a Session's sums, on all its branches, for each purpose that it has any for.
    pub async fn session_calls(&self, session: SessionId) -> Result<BTreeMap<CallPurpose, Spending>> {
        let sql = format!("SELECT purpose, {} FROM session_calls WHERE session = ?", SUMS.join(", "));
        Ok(self.all(&sql, values![session], read_sums).await?.into_iter().collect())
    }
}

fn read_sums(row: &Row) -> Result<(CallPurpose, Spending)> {
    let name: String = row.get("purpose")?;
    let purpose = CallPurpose::named(&name).ok_or(StoreError::Damaged)?;
    let usage = Usage {
        prompt_tokens: row.get("prompt_tokens")?,
        cached_tokens: row.get("cached_tokens")?,
        cache_write_tokens: row.get("cache_write_tokens")?,
        completion_tokens: row.get("completion_tokens")?,
    };
    let saved = row.get::<Option<f64>>("saved")?.unwrap_or(0.0);
    let cost = row.get::<Option<f64>>("paid")?.map(|paid| Cost { paid, saved });
    Ok((purpose, Spending { calls: row.get("calls")?, usage, unreported_tokens: row.get("unreported_tokens")?, cost }))
}

//! What players have spent, and what the calls that are under way may still come to.

use jiff::civil::Date;
use serde::Serialize;

use super::sql::{Db, Row, values};
use super::{Result, Store};

/// A day's calls by one player to one model under one profile. The serialised names are those of the API.
#[derive(Debug, Default, Clone, Serialize)]
pub struct LedgerLine {
    /// `YYYY-MM-DD`, in UTC.
    pub day: String,
    pub player: String,
    /// Empty for a plain model.
    pub profile: String,
    pub upstream: String,
    pub model: String,
    /// Whether the player paid the provider themselves.
    pub own_key: bool,
    pub calls: u64,
    pub prompt_tokens: u64,
    pub cached_tokens: u64,
    pub completion_tokens: u64,
    pub cost: f64,
}

/// A call that is under way, with the most that it is expected to take of the host's money.
pub struct OpenCall {
    pub id: u64,
    pub is_chore: bool,
    pub tokens: u64,
    pub cost: f64,
    pub expires_ms: i64,
}

/// What counts against a player's limits. Calls on their own provider key are only among `running`.
#[derive(Debug, Default, Clone, Copy)]
pub struct PlayerUsage {
    pub tokens_today: u64,
    pub cost_this_month: f64,
    /// The calls under way, less the chores.
    pub running: u32,
    pub reserved_tokens: u64,
    pub reserved_cost: f64,
}

fn read_usage(db: Db, player: &str, today: Date, now_ms: i64) -> Result<PlayerUsage> {
    // One statement, so that a call which ends meanwhile is counted exactly once.
    let sql = "SELECT tokens_today, cost_this_month, running, reserved_tokens, reserved_cost FROM (
            SELECT coalesce(sum(cost), 0) AS cost_this_month, CAST(
                coalesce(sum(prompt_tokens + completion_tokens) FILTER (WHERE day = ?2), 0) AS BIGINT
            ) AS tokens_today
            FROM ledger WHERE player = ?1 AND day >= ?3 AND NOT own_key
        ) AS spent, (
            SELECT count(*) FILTER (WHERE NOT is_chore) AS running,
                CAST(coalesce(sum(tokens), 0) AS BIGINT) AS reserved_tokens, coalesce(sum(cost), 0) AS reserved_cost
            FROM open_calls WHERE player = ?1 AND expires_ms > ?4
        ) AS reserved";
    db.one(sql, values![player, today.to_string(), today.first_of_month().to_string(), now_ms], |row| {
        Ok(PlayerUsage {
            tokens_today: row.get("tokens_today")?,
            cost_this_month: row.get("cost_this_month")?,
            running: row.get("running")?,
            reserved_tokens: row.get("reserved_tokens")?,
            reserved_cost: row.get("reserved_cost")?,
        })
    })
}

impl Store {
    /// Returns what a player has used and reserved of their limits.
    pub async fn player_usage(&self, player: &str, today: Date, now_ms: i64) -> Result<PlayerUsage> {
        self.read(|db| read_usage(db, player, today, now_ms)).await
    }

    /// Records a call as under way, or returns the refusal of `check`. A player's calls are checked one at a time.
    pub async fn open_call<E>(
        &self,
        player: &str,
        call: &OpenCall,
        (today, now_ms): (Date, i64),
        check: impl FnOnce(PlayerUsage) -> Option<E>,
    ) -> Result<Option<E>> {
        let insert = "INSERT INTO open_calls (id, player, is_chore, tokens, cost, expires_ms)
            VALUES (?, ?, ?, ?, ?, ?)";
        self.write(|db| {
            db.lock_until_commit("player", player)?;
            let refusal = check(read_usage(db, player, today, now_ms)?);
            if refusal.is_none() {
                db.execute(insert, values![call.id, player, call.is_chore, call.tokens, call.cost, call.expires_ms])?;
            }
            Ok(refusal)
        })
        .await
    }

    /// Moves the expiry of a call that is still under way.
    pub async fn renew_call(&self, id: u64, expires_ms: i64) -> Result<()> {
        self.execute("UPDATE open_calls SET expires_ms = ? WHERE id = ?", values![expires_ms, id]).await
    }

    /// Ends a call, and adds what it took to the ledger unless the provider refused it.
    pub async fn close_call(&self, id: u64, charge: Option<&LedgerLine>) -> Result<()> {
        let add = "INSERT INTO ledger AS sums (
                player, day, profile, upstream, model, own_key,
                calls, prompt_tokens, cached_tokens, completion_tokens, cost
            ) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11)
            ON CONFLICT (player, day, profile, upstream, model, own_key) DO UPDATE
            SET calls = sums.calls + ?7, prompt_tokens = sums.prompt_tokens + ?8,
                cached_tokens = sums.cached_tokens + ?9, completion_tokens = sums.completion_tokens + ?10,
                cost = sums.cost + ?11";
        self.write(|db| {
            db.execute("DELETE FROM open_calls WHERE id = ?", values![id])?;
            let Some(line) = charge else { return Ok(()) };
            let key = values![line.player, line.day, line.profile, line.upstream, line.model, line.own_key];
            let sums = values![line.calls, line.prompt_tokens, line.cached_tokens, line.completion_tokens, line.cost];
            db.execute(add, &[&key[..], sums].concat()).map(drop)
        })
        .await
    }

    /// Returns the lines from one day to another, both included, of one player or of all.
    pub async fn ledger(&self, player: Option<&str>, from: Date, to: Date) -> Result<Vec<LedgerLine>> {
        let sql = "SELECT day, player, profile, upstream, model, own_key,
                calls, prompt_tokens, cached_tokens, completion_tokens, cost
            FROM ledger WHERE day BETWEEN ?1 AND ?2 AND (?3 IS NULL OR player = ?3)
            ORDER BY day, player, profile, upstream, model";
        let read = |row: &Row| {
            Ok(LedgerLine {
                day: row.get("day")?,
                player: row.get("player")?,
                profile: row.get("profile")?,
                upstream: row.get("upstream")?,
                model: row.get("model")?,
                own_key: row.get("own_key")?,
                calls: row.get("calls")?,
                prompt_tokens: row.get("prompt_tokens")?,
                cached_tokens: row.get("cached_tokens")?,
                completion_tokens: row.get("completion_tokens")?,
                cost: row.get("cost")?,
            })
        };
        self.all(sql, values![from.to_string(), to.to_string(), player], read).await
    }
}

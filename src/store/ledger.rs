//! What players have spent, and what the calls that are under way may still come to.

use std::time::Duration;

use jiff::civil::Date;
use serde::Serialize;
use utoipa::ToSchema;

use super::players::player_with_id;
use super::sql::{Db, Row, values};
use super::value::SqlValue;
use super::{Player, Result, Store, StoreError};
use crate::chat::PlayerId;

/// How long a server may go on offering a call's entry. Until then its reservation is kept apart, to be replaced.
pub const ENTRY_PATIENCE: Duration = Duration::from_secs(60 * 60);

/// The columns of a [`LedgerLine`], which both tables have.
const LINE: &str = "day, player, profile, upstream, model, own_key, \
    calls, prompt_tokens, cached_tokens, completion_tokens, cost";

/// A day's calls by one player to one model under one profile.
#[derive(Debug, Default, Clone, Serialize, ToSchema)]
pub struct LedgerLine {
    /// `YYYY-MM-DD`, in UTC.
    pub day: String,
    /// Their present name.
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

/// A call that is under way.
pub struct OpenCall {
    pub id: u64,
    /// Whose lines of the ledger it joins.
    pub player: PlayerId,
    pub is_chore: bool,
    /// The most that it can come to. This is charged if its server dies.
    pub most: LedgerLine,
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

/// Returns a table of all that is spent: the ledger, and the reservations that had lapsed at the time `?4`.
fn spent() -> String {
    format!("(SELECT {LINE} FROM ledger UNION ALL SELECT {LINE} FROM open_calls WHERE expires_ms <= ?4) AS lines")
}

fn read_usage(db: Db, player: &PlayerId, today: Date, now_ms: i64) -> Result<PlayerUsage> {
    // One statement, so that a call which ends meanwhile is counted exactly once.
    let sql = &format!(
        "SELECT tokens_today, cost_this_month, running, reserved_tokens, reserved_cost FROM (
            SELECT coalesce(sum(cost), 0) AS cost_this_month, CAST(
                coalesce(sum(prompt_tokens + completion_tokens) FILTER (WHERE day = ?2), 0) AS BIGINT
            ) AS tokens_today
            FROM {} WHERE player = ?1 AND day >= ?3 AND NOT own_key
        ) AS spent, (
            SELECT count(*) FILTER (WHERE NOT is_chore) AS running,
                coalesce(sum(cost) FILTER (WHERE NOT own_key), 0) AS reserved_cost, CAST(
                    coalesce(sum(prompt_tokens + completion_tokens) FILTER (WHERE NOT own_key), 0) AS BIGINT
                ) AS reserved_tokens
            FROM open_calls WHERE player = ?1 AND expires_ms > ?4
        ) AS reserved",
        spent()
    );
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
    pub async fn player_usage(&self, player: &PlayerId, today: Date, now_ms: i64) -> Result<PlayerUsage> {
        self.read(|db| read_usage(db, player, today, now_ms)).await
    }

    /// Reserves a call until `expires_ms`, unless `check` refuses it. A player's calls are checked one at a time.
    pub async fn open_call<E>(
        &self,
        OpenCall { id, player, is_chore, most }: &OpenCall,
        (today, now_ms): (Date, i64),
        expires_ms: i64,
        check: impl FnOnce(&Player, PlayerUsage) -> std::result::Result<(), E>,
    ) -> Result<std::result::Result<(), E>> {
        let insert = format!(
            "INSERT INTO open_calls ({LINE}, id, is_chore, expires_ms) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        );
        self.write(|db| {
            db.lock_until_commit("player", &player.0)?;
            let player = player_with_id(db, player)?.ok_or(StoreError::Damaged)?;
            let verdict = check(&player, read_usage(db, &player.id, today, now_ms)?);
            if verdict.is_ok() {
                db.execute(&insert, &[&cells(&player.id, most)[..], values![id, is_chore, expires_ms]].concat())?;
            }
            Ok(verdict)
        })
        .await
    }

    /// Moves the expiry of a call that is still under way.
    pub async fn renew_call(&self, id: u64, expires_ms: i64) -> Result<()> {
        self.execute("UPDATE open_calls SET expires_ms = ? WHERE id = ?", values![expires_ms, id]).await
    }

    /// Replaces a reservation with what its call took, or with nothing. Doing so a second time changes nothing.
    pub async fn close_call(&self, id: u64, charge: Option<&LedgerLine>) -> Result<()> {
        self.write(|db| {
            let sql = "DELETE FROM open_calls WHERE id = ? RETURNING player";
            let player = db.optional(sql, values![id], |row| row.get("player"))?;
            player.zip(charge).map_or(Ok(()), |(player, line)| add_line(db, &player, line))
        })
        .await
    }

    /// Charges for good the reservations that no server can still replace.
    pub async fn charge_abandoned_calls(&self, now_ms: i64) -> Result<()> {
        self.charge_calls_that_lapse_by(now_ms - ENTRY_PATIENCE.as_millis() as i64).await
    }

    /// Charges every reservation, unless replicas may hold some. It is for a server that has just started.
    pub async fn charge_calls_of_last_run(&self) -> Result<()> {
        if self.is_shared() { Ok(()) } else { self.charge_calls_that_lapse_by(i64::MAX).await }
    }

    async fn charge_calls_that_lapse_by(&self, time_ms: i64) -> Result<()> {
        let sql = format!("DELETE FROM open_calls WHERE expires_ms <= ? RETURNING {LINE}");
        self.write(|db| {
            for (player, line) in db.all(&sql, values![time_ms], |row| Ok((row.get("player")?, read_line(row)?)))? {
                add_line(db, &player, &line)?;
            }
            Ok(())
        })
        .await
    }

    /// Returns the lines from one day to another, both included, of one player or of all.
    pub async fn ledger(
        &self,
        player: Option<&PlayerId>,
        from: Date,
        to: Date,
        now_ms: i64,
    ) -> Result<Vec<LedgerLine>> {
        let counts = ["calls", "prompt_tokens", "cached_tokens", "completion_tokens"];
        let sums = counts.map(|column| format!("CAST(sum({column}) AS BIGINT) AS {column}")).join(", ");
        let key = "day, name, profile, upstream, model, own_key";
        let sql = format!(
            "SELECT {key}, name AS player, {sums}, sum(cost) AS cost FROM {} JOIN players ON id = lines.player
            WHERE day BETWEEN ?1 AND ?2 AND (?3 IS NULL OR id = ?3) GROUP BY {key} ORDER BY {key}",
            spent()
        );
        self.all(&sql, values![from.to_string(), to.to_string(), player, now_ms], read_line).await
    }
}

fn add_line(db: Db, player: &PlayerId, line: &LedgerLine) -> Result<()> {
    let sql = format!(
        "INSERT INTO ledger AS sums ({LINE}) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11)
        ON CONFLICT (player, day, profile, upstream, model, own_key) DO UPDATE
        SET calls = sums.calls + ?7, prompt_tokens = sums.prompt_tokens + ?8, cached_tokens = sums.cached_tokens + ?9,
            completion_tokens = sums.completion_tokens + ?10, cost = sums.cost + ?11"
    );
    db.execute(&sql, &cells(player, line)).map(drop)
}

/// Returns a line's values, in the order of [`LINE`].
fn cells<'a>(player: &'a PlayerId, line: &'a LedgerLine) -> Vec<SqlValue<'a>> {
    let key = values![line.day, *player, line.profile, line.upstream, line.model, line.own_key];
    let sums = values![line.calls, line.prompt_tokens, line.cached_tokens, line.completion_tokens, line.cost];
    [&key[..], sums].concat()
}

fn read_line(row: &Row) -> Result<LedgerLine> {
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
}

//! Refusing what would be written for a player who has been removed.

use super::sql::{Db, values};
use super::{Result, StoreError};
use crate::chat::PlayerId;

/// Fails if a player has been removed, and otherwise keeps that from happening until the transaction ends.
pub(super) fn check_present(db: Db, id: &PlayerId) -> Result<()> {
    db.lock_until_commit("player's things", &id.0)?;
    if db.exists("SELECT 1 FROM players WHERE id = ? AND name IS NULL", values![id])? {
        return Err(StoreError::PlayerRemoved);
    }
    Ok(())
}

//! How often a player may have a key of their own tested.
//!
//! A test is on no budget, and a server that takes any key answers it at the host's cost.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use axum::http::StatusCode;
use moka::sync::Cache;

use crate::chat::PlayerId;
use crate::http::{ApiError, ApiResult};
use crate::words::phrase;

const TESTS_AN_HOUR: usize = 20;

/// Each player's tests in the hour since their first.
pub struct KeyTestLimit(Cache<PlayerId, Arc<AtomicUsize>>);

impl Default for KeyTestLimit {
    fn default() -> Self {
        Self(Cache::builder().time_to_live(Duration::from_hours(1)).build())
    }
}

impl KeyTestLimit {
    /// Counts a test, or refuses it if the player has had too many.
    pub fn admit(&self, player: &PlayerId) -> ApiResult<()> {
        if self.0.get_with_by_ref(player, Arc::default).fetch_add(1, Ordering::Relaxed) >= TESTS_AN_HOUR {
            let message = phrase!("own-key-too-many-tests", limit = TESTS_AN_HOUR);
            return Err(ApiError::new(StatusCode::TOO_MANY_REQUESTS, "limit_reached", message));
        }
        Ok(())
    }
}

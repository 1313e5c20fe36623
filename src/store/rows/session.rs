//! The stored forms of a Session's record and of an amendment.

use serde::{Deserialize, Serialize};

use crate::chat::{Amendment, Change};
use crate::session::{ScopeHash, SessionRecord};

/// The stored form of a [`SessionRecord`].
#[derive(Serialize, Deserialize)]
pub struct SessionRow {
    scope: u64,
    profile: String,
    stage_token: String,
    conversation: Option<u64>,
    made_ms: i64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    player: Option<String>,
    #[serde(default)]
    is_hosts: bool,
}

/// The stored form of an [`Amendment`].
#[derive(Serialize, Deserialize)]
pub struct AmendmentRow {
    made_ms: i64,
    by: String,
    changes: Vec<Change>,
}

impl From<SessionRecord> for SessionRow {
    fn from(
        SessionRecord { scope, profile, stage_token, conversation, made_ms, player, is_hosts }: SessionRecord,
    ) -> Self {
        Self { scope: scope.0, profile, stage_token, conversation, made_ms, player, is_hosts }
    }
}

impl From<SessionRow> for SessionRecord {
    fn from(SessionRow { scope, profile, stage_token, conversation, made_ms, player, is_hosts }: SessionRow) -> Self {
        Self { scope: ScopeHash(scope), profile, stage_token, conversation, made_ms, player, is_hosts }
    }
}

impl From<Amendment> for AmendmentRow {
    fn from(Amendment { made_ms, by, changes }: Amendment) -> Self {
        Self { made_ms, by, changes }
    }
}

impl From<AmendmentRow> for Amendment {
    fn from(AmendmentRow { made_ms, by, changes }: AmendmentRow) -> Self {
        Self { made_ms, by, changes }
    }
}

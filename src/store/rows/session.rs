//! The stored forms of a Session's record, an amendment and a revision of its settings.

use serde::{Deserialize, Serialize};

use crate::chat::{AmendedBy, Amendment, Change, PlayerId, Revision};
use crate::session::{ScopeHash, SessionRecord};

/// The stored form of a [`SessionRecord`].
#[derive(Serialize, Deserialize)]
pub struct SessionRow {
    scope: u64,
    profile: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    other_scopes: Vec<u64>,
    stage_token: String,
    conversation: Option<u64>,
    made_ms: i64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    player: Option<PlayerId>,
    #[serde(default)]
    is_hosts: bool,
}

/// The stored form of an [`Amendment`].
#[derive(Serialize, Deserialize)]
pub struct AmendmentRow {
    made_ms: i64,
    by: AmendedBy,
    changes: Vec<Change>,
}

/// The stored form of a [`Revision`], with what it changed.
#[derive(Serialize, Deserialize)]
pub struct RevisionRow {
    #[serde(flatten)]
    pub revision: Revision,
    pub changes: Vec<Change>,
}

impl From<SessionRecord> for SessionRow {
    fn from(record: SessionRecord) -> Self {
        let SessionRecord { scope, profile, other_scopes, stage_token, conversation, made_ms, player, is_hosts } =
            record;
        let other_scopes = other_scopes.iter().map(|scope| scope.0).collect();
        Self { scope: scope.0, profile, other_scopes, stage_token, conversation, made_ms, player, is_hosts }
    }
}

impl From<SessionRow> for SessionRecord {
    fn from(row: SessionRow) -> Self {
        let SessionRow { scope, profile, other_scopes, stage_token, conversation, made_ms, player, is_hosts } = row;
        let other_scopes = other_scopes.into_iter().map(ScopeHash).collect();
        Self { scope: ScopeHash(scope), profile, other_scopes, stage_token, conversation, made_ms, player, is_hosts }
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

#[test]
fn an_amendment_opens_under_every_name_that_has_been_stored() {
    for by in ["command", "admin", "stage", "script", "import", "client", "settings", "tracker"] {
        let stored = serde_json::json!({ "made_ms": 1, "by": by, "changes": [] });
        let row = AmendmentRow::deserialize(&stored).unwrap();
        assert_eq!(serde_json::json!(row), stored);
    }
}

//! Listing Sessions, and searching their text.

use axum::Json;
use regex::{Regex, escape};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{checked_search, unless_blank};
use crate::admin::{OwnerLibrary, Page, Query, list};
use crate::http::{ApiResult, Part};
use crate::store::{SessionFilter, SessionSummary, Store};

const CHARS_BEFORE_MATCH: usize = 24;
const CHARS_AFTER_MATCH: usize = 120;

/// The parameters that narrow the list.
#[derive(Deserialize)]
pub(super) struct SessionQuery {
    q: Option<String>,
    profile: Option<String>,
}

/// Returns a page of Sessions, most recently used first.
pub(super) async fn get(
    Part(store): Part<Store>,
    owner: OwnerLibrary,
    Query(page): Query<Page>,
    Query(only): Query<SessionQuery>,
) -> ApiResult<Json<Value>> {
    let (offset, limit) = page.bounds();
    let text = checked_search(only.q.as_deref())?;
    let filter = SessionFilter {
        text,
        profile: unless_blank(only.profile.as_deref()),
        scope: None,
        player: owner.player_name(),
        offset,
        limit,
    };
    let sessions = store.sessions(&filter).await?;
    let wanted = text.and_then(|text| Regex::new(&format!("(?i){}", escape(text))).ok());
    Ok(list(sessions.iter().map(|session| describe(session, wanted.as_ref()))))
}

fn describe(session: &SessionSummary, wanted: Option<&Regex>) -> Value {
    json!({
        "id": session.id,
        "profile": session.record.profile,
        "player": session.record.player,
        "title": session.title,
        "made_ms": session.record.made_ms,
        "used_ms": session.used_ms,
        "preview": session.preview,
        "found": session.found.as_deref().zip(wanted).and_then(|(message, wanted)| excerpt(message, wanted)),
    })
}

/// Returns the first match, and the words around it.
fn excerpt(message: &str, wanted: &Regex) -> Option<Value> {
    let found = wanted.find(message)?;
    let earlier = &message[..found.start()];
    let before = match earlier.char_indices().nth_back(CHARS_BEFORE_MATCH) {
        Some((start, _)) if start > 0 => format!("…{}", &earlier[start..]),
        _ => earlier.into(),
    };
    let after: String = message[found.end()..].chars().take(CHARS_AFTER_MATCH).collect();
    Some(json!({ "before": before, "match": found.as_str(), "after": after }))
}

//! Listing Sessions, and searching their text.

use axum::Json;
use regex::{Regex, escape};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{checked_search, unless_blank};
use crate::admin::{List, OwnerLibrary, Page, Query};
use crate::chat::{NodeId, SessionId};
use crate::http::{ApiResult, Part};
use crate::live::{Sessions, StageLinks};
use crate::play::fill_blank_previews;
use crate::reply::teaser;
use crate::store::{FoundMessage, SessionFilter, SessionSummary, Store};

const CHARS_BEFORE_MATCH: usize = 24;
const CHARS_AFTER_MATCH: usize = 120;

/// The parameters that narrow the list.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct SessionQuery {
    /// Words that must all be somewhere in its messages, its title or the names on its row, in any case.
    q: Option<String>,
    /// Only those that were last played under this profile.
    profile: Option<String>,
}

/// One Session of a list.
#[derive(Serialize, ToSchema)]
pub(super) struct ListedSession {
    id: SessionId,
    profile: String,
    #[schema(required)]
    player: Option<String>,
    #[schema(required)]
    title: Option<String>,
    /// The names of the cards that it plays: several for a group. With no card, the name that the client gives, if any.
    characters: Vec<String>,
    stage_url: String,
    made_ms: i64,
    used_ms: i64,
    /// How its newest message begins.
    preview: String,
    /// Null unless a message has a word of the search.
    #[schema(required)]
    found: Option<SearchHit>,
}

/// A word of a search, with the text around it.
#[derive(Serialize, ToSchema)]
struct SearchHit {
    /// The newest of the messages that have the most words of the search.
    node: NodeId,
    before: String,
    #[serde(rename = "match")]
    word: String,
    after: String,
}

/// Lists Sessions, most recently used first.
#[utoipa::path(
    get,
    path = "/sessions",
    tag = "sessions",
    params(SessionQuery, Page),
    responses((status = OK, body = inline(List<ListedSession>))),
)]
pub(super) async fn get(
    Part(store): Part<Store>,
    Part(sessions): Part<Sessions>,
    links: StageLinks,
    owner: OwnerLibrary,
    Query(page): Query<Page>,
    Query(only): Query<SessionQuery>,
) -> ApiResult<Json<List<ListedSession>>> {
    let (offset, limit) = page.bounds();
    let text = checked_search(only.q.as_deref())?;
    let filter = SessionFilter {
        text,
        profile: unless_blank(only.profile.as_deref()),
        scope: None,
        player: owner.player_id(),
        offset,
        limit,
    };
    let mut listed = store.sessions(&filter).await?;
    fill_blank_previews(&mut listed, &sessions).await;
    let wanted = text.and_then(any_word_of);
    Ok(Json(listed.into_iter().map(|session| describe(session, wanted.as_ref(), &links)).collect()))
}

fn describe(session: SessionSummary, wanted: Option<&Regex>, links: &StageLinks) -> ListedSession {
    ListedSession {
        id: session.id,
        stage_url: links.of_record(session.id, &session.record),
        profile: session.record.profile,
        player: session.player_name,
        title: session.title,
        characters: session.characters,
        made_ms: session.record.made_ms,
        used_ms: session.used_ms,
        preview: session.preview,
        found: session.found.zip(wanted).and_then(|(message, wanted)| excerpt(&message, wanted)),
    }
}

/// Returns an expression that matches any word of a search, in any case.
fn any_word_of(search: &str) -> Option<Regex> {
    let words: Vec<_> = search.split_whitespace().map(escape).collect();
    Regex::new(&format!("(?i){}", words.join("|"))).ok()
}

/// Returns the first match, and the words around it. An update block is quoted only if the match is in it.
fn excerpt(FoundMessage { node, text }: &FoundMessage, wanted: &Regex) -> Option<SearchHit> {
    let story = teaser(text);
    let message = if wanted.is_match(&story) { &story } else { text };
    let found = wanted.find(message)?;
    let earlier = &message[..found.start()];
    let before = match earlier.char_indices().nth_back(CHARS_BEFORE_MATCH) {
        Some((start, _)) if start > 0 => format!("…{}", &earlier[start..]),
        _ => earlier.into(),
    };
    let after: String = message[found.end()..].chars().take(CHARS_AFTER_MATCH).collect();
    Some(SearchHit { node: *node, before, word: found.as_str().into(), after })
}

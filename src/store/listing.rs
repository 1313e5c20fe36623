//! Listing and searching Sessions, from their rows alone.

use std::collections::BTreeSet;

use super::rows::SessionRow;
use super::sql::{Db, Row, values};
use super::value::Parameter;
use super::{Result, Store};
use crate::chat::{ContentHash, NodeId, PlayerId, SessionId};
use crate::reply::teaser;
use crate::session::{ScopeHash, SessionRecord};

/// The number of the parameter that holds a search's first word.
const FIRST_WORD: usize = 6;
/// A node's text as the player has it.
const TEXT: &str = "coalesce(edited_text, text)";
/// How much of a message is read for a preview.
const PREVIEW_CHARS: usize = 240;

/// Which Sessions to list.
#[derive(Debug, Default)]
pub struct SessionFilter<'a> {
    /// Words that must all be somewhere in the Session's messages, title or names, in any case.
    pub text: Option<&'a str>,
    pub profile: Option<&'a str>,
    pub scope: Option<ScopeHash>,
    pub player: Option<&'a PlayerId>,
    pub offset: u32,
    pub limit: u32,
}

/// One line of a list of Sessions.
#[derive(Debug)]
pub struct SessionSummary {
    pub id: SessionId,
    pub used_ms: i64,
    pub record: SessionRecord,
    pub player_name: Option<String>,
    pub title: Option<String>,
    /// The names of the cards that it plays.
    pub characters: Vec<String>,
    /// The beginning of the head's message.
    pub preview: String,
    pub found: Option<FoundMessage>,
}

/// The newest of the messages that hold the most words of a search.
#[derive(Debug)]
pub struct FoundMessage {
    pub node: NodeId,
    pub text: String,
}

impl SessionSummary {
    /// Returns how a message begins, without its hidden blocks.
    pub fn preview_of(text: &str) -> String {
        teaser(&text.chars().take(PREVIEW_CHARS).collect::<String>())
    }
}

impl Store {
    /// Returns a page of Sessions, most recently used first.
    pub async fn sessions(&self, filter: &SessionFilter<'_>) -> Result<Vec<SessionSummary>> {
        let scope = filter.scope.map(|scope| scope.0.to_string());
        let words: BTreeSet<_> = filter.text.into_iter().flat_map(str::split_whitespace).collect();
        self.read(|db| {
            let patterns: Vec<_> = words.iter().map(|word| pattern_of(db, word)).collect();
            let mut parameters = values![filter.profile, scope, filter.player, filter.limit, filter.offset].to_vec();
            parameters.extend(patterns.iter().map(Parameter::to_value));
            db.all(&list_query(db, words.len()), &parameters, read_summary)
        })
        .await
    }

    /// Returns a player's Sessions or, with `None`, those of no player, that were used since a time. Oldest first.
    pub async fn sessions_of(&self, player: Option<&PlayerId>, since_ms: i64) -> Result<Vec<SessionId>> {
        let sql =
            "SELECT id FROM sessions WHERE coalesce(player, '') = coalesce(?, '') AND used_ms >= ? ORDER BY used_ms";
        self.all(sql, values![player, since_ms], |row| row.get("id")).await
    }

    /// Returns the player that a Session belongs to and the cast that it is played with, if there is such a Session.
    pub async fn player_and_cast(&self, session: SessionId) -> Result<Option<(Option<PlayerId>, ContentHash)>> {
        let sql = "SELECT player, cast_hash FROM sessions WHERE id = ? AND cast_hash IS NOT NULL";
        self.optional(sql, values![session], |row| Ok((row.get("player")?, row.get("cast_hash")?))).await
    }
}

/// Returns the statement that lists Sessions, for a search with so many words.
fn list_query(db: Db, words: usize) -> String {
    let operator = if let Db::Sqlite(_) = db { "GLOB" } else { "~" };
    let mut has_every_word = String::new();
    let mut words_held = String::from("0");
    for number in FIRST_WORD..FIRST_WORD + words {
        let holds = format!("{operator} ?{number}");
        // A player's own list does not show their name.
        has_every_word += &format!(
            " AND (
                title {holds} OR card_names {holds} OR profile {holds}
                OR (?3 IS NULL AND player IN (SELECT id FROM players WHERE name {holds}))
                OR EXISTS (SELECT 1 FROM nodes WHERE session = sessions.id AND {TEXT} {holds})
            )"
        );
        words_held += &format!(" + CASE WHEN {TEXT} {holds} THEN 1 ELSE 0 END");
    }
    // A message may have been copied to a later branch, and is then found there.
    let (found, joined) = match words {
        0 => ("NULL AS found_node, NULL AS found_text", String::new()),
        _ => (
            "(SELECT max(id) FROM nodes WHERE session = page.id AND original = found.id) AS found_node,
             coalesce(found.edited_text, found.text) AS found_text",
            format!(
                "LEFT JOIN nodes AS found ON found.session = page.id AND found.id = (
                    SELECT id FROM nodes WHERE session = page.id AND {words_held} > 0
                    ORDER BY {words_held} DESC, id DESC LIMIT 1
                )"
            ),
        ),
    };
    format!(
        "SELECT page.id, used_ms, body, title, card_names, (
             SELECT name FROM players WHERE players.id = page.player
         ) AS player_name, (
             SELECT substr(coalesce(shown.edited_text, shown.text), 1, {PREVIEW_CHARS})
             FROM nodes JOIN nodes AS shown USING (session)
             WHERE session = page.id AND nodes.id = page.head AND shown.id = nodes.original
         ) AS preview, {found} FROM (
             SELECT id, used_ms, body, title, card_names, head, player FROM sessions
             WHERE (?1 IS NULL OR profile = ?1) AND (?2 IS NULL OR scope = ?2) AND (?3 IS NULL OR player = ?3)
             {has_every_word}
             ORDER BY used_ms DESC LIMIT ?4 OFFSET ?5
         ) AS page {joined} ORDER BY used_ms DESC"
    )
}

fn read_summary(row: &Row) -> Result<SessionSummary> {
    let found = match row.get::<Option<String>>("found_text")? {
        Some(text) => Some(FoundMessage { node: row.get("found_node")?, text }),
        None => None,
    };
    Ok(SessionSummary {
        id: row.get("id")?,
        used_ms: row.get("used_ms")?,
        record: row.json::<SessionRow>("body")?.into(),
        player_name: row.get("player_name")?,
        title: row.get("title")?,
        characters: row.get::<String>("card_names")?.lines().map(Into::into).collect(),
        preview: SessionSummary::preview_of(&row.get::<Option<String>>("preview")?.unwrap_or_default()),
        found,
    })
}

/// Returns the pattern that finds a word in any case. `LIKE` and `lower` may know only ASCII's cases.
fn pattern_of(db: Db, word: &str) -> String {
    let in_any_case = |literal: fn(char) -> String| -> String {
        let class = |letter: char| {
            let upper = letter.to_uppercase().next().unwrap_or(letter);
            let lower = letter.to_lowercase().next().unwrap_or(letter);
            if upper == lower { literal(letter) } else { format!("[{letter}{upper}{lower}]") }
        };
        word.chars().map(class).collect()
    };
    match db {
        Db::Sqlite(_) => {
            let literal = |letter| if "*?[".contains(letter) { format!("[{letter}]") } else { String::from(letter) };
            format!("*{}*", in_any_case(literal))
        }
        Db::Postgres(_) => {
            in_any_case(|letter| if letter.is_ascii_punctuation() { format!("\\{letter}") } else { letter.into() })
        }
    }
}

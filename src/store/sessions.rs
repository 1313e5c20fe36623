//! Finding, listing and naming Sessions.

use super::rows::SessionRow;
use super::sql::{Db, Row, values};
use super::{Result, Store};
use crate::chat::{NodeId, SessionId};
use crate::session::{Lookup, ScopeHash, SessionRecord};

/// Which Sessions to list.
#[derive(Debug, Default)]
pub struct SessionFilter<'a> {
    /// A text that the title or a message holds, in either case.
    pub text: Option<&'a str>,
    pub profile: Option<&'a str>,
    pub scope: Option<ScopeHash>,
    pub player: Option<&'a str>,
    pub offset: u32,
    pub limit: u32,
}

/// One line of a list of Sessions.
#[derive(Debug)]
pub struct SessionSummary {
    pub id: SessionId,
    pub used_ms: i64,
    pub record: SessionRecord,
    pub title: Option<String>,
    /// The beginning of the head's message.
    pub preview: String,
    /// The newest message that holds the filter's text.
    pub found: Option<String>,
}

impl Store {
    /// Returns a page of Sessions, most recently used first.
    pub async fn sessions(&self, filter: &SessionFilter<'_>) -> Result<Vec<SessionSummary>> {
        let scope = filter.scope.map(|scope| scope.0.to_string());
        let read = |row: &Row| {
            Ok(SessionSummary {
                id: row.get("id")?,
                used_ms: row.get("used_ms")?,
                record: row.json::<SessionRow>("body")?.into(),
                title: row.get("title")?,
                preview: crate::reply::teaser(&row.get::<Option<String>>("preview")?.unwrap_or_default()),
                found: row.get("found")?,
            })
        };
        self.read(|db| {
            let (holds, pattern) = text_search(db, filter.text);
            let sql = format!(
                "SELECT id, used_ms, body, title, (
                     SELECT substr(shown.text, 1, 160) FROM nodes JOIN nodes AS shown USING (session)
                     WHERE session = page.id AND nodes.id = page.head AND shown.id = nodes.original
                 ) AS preview, (
                     SELECT text FROM nodes WHERE ?4 IS NOT NULL AND session = page.id AND text {holds} ?4
                     ORDER BY id DESC LIMIT 1
                 ) AS found FROM (
                     SELECT id, used_ms, body, title, head FROM sessions
                     WHERE (?1 IS NULL OR profile = ?1) AND (?2 IS NULL OR scope = ?2) AND (?3 IS NULL OR player = ?3)
                     AND (
                         ?4 IS NULL OR title {holds} ?4
                         OR EXISTS (SELECT 1 FROM nodes WHERE session = sessions.id AND text {holds} ?4)
                     )
                     ORDER BY used_ms DESC LIMIT ?5 OFFSET ?6
                 ) AS page ORDER BY used_ms DESC"
            );
            db.all(&sql, values![filter.profile, scope, filter.player, pattern, filter.limit, filter.offset], read)
        })
        .await
    }

    /// Returns the title that the Session was given, if any.
    pub async fn title(&self, session: SessionId) -> Result<Option<String>> {
        let sql = "SELECT title FROM sessions WHERE id = ?";
        Ok(self.optional(sql, values![session], |row| row.get("title")).await?.flatten())
    }

    /// Gives the Session a title or, with None, takes it away.
    pub async fn put_title(&self, session: SessionId, title: Option<&str>) -> Result<()> {
        self.execute("UPDATE sessions SET title = ? WHERE id = ?", values![title, session]).await
    }

    /// Returns, for each lookup, the nodes under its key: those with the right context first, then the newest.
    pub async fn look_up(
        &self,
        lookups: &[Lookup],
        within: Option<SessionId>,
    ) -> Result<Vec<Vec<(SessionId, NodeId)>>> {
        // A short reply can recur in any number of chats. A bound limit would have SQLite plan the query each time.
        // `+ 0` keeps it from using the index by Session in place of that by key.
        let sql = "SELECT session, node FROM lookups WHERE key = ?1 AND (?3 IS NULL OR session + 0 = ?3)
                   ORDER BY context = ?2 DESC, rowid DESC LIMIT 16";
        let read = |row: &Row| Ok((row.get("session")?, row.get("node")?));
        let find = |db: Db, lookup: &Lookup| db.all(sql, values![lookup.key, lookup.context.0, within], read);
        self.read_by_key(|db| lookups.iter().map(|lookup| find(db, lookup)).collect()).await
    }
}

/// Returns the operator and pattern that find `text` in any case. `LIKE` and `lower` may know only ASCII's cases.
fn text_search(db: Db, text: Option<&str>) -> (&'static str, Option<String>) {
    let in_any_case = |text: &str, literal: fn(char) -> String| -> String {
        let class = |letter: char| {
            let upper = letter.to_uppercase().next().unwrap_or(letter);
            let lower = letter.to_lowercase().next().unwrap_or(letter);
            if upper == lower { literal(letter) } else { format!("[{letter}{upper}{lower}]") }
        };
        text.chars().map(class).collect()
    };
    match db {
        Db::Sqlite(_) => {
            let literal = |letter| if "*?[".contains(letter) { format!("[{letter}]") } else { String::from(letter) };
            ("GLOB", text.map(|text| format!("*{}*", in_any_case(text, literal))))
        }
        Db::Postgres(_) => {
            let literal =
                |letter: char| if letter.is_ascii_punctuation() { format!("\\{letter}") } else { letter.into() };
            ("~", text.map(|text| in_any_case(text, literal)))
        }
    }
}

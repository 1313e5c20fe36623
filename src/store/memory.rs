//! Chapters and embeddings beside the tree, with what they cost.

use super::sql::{Db, Row, values};
use super::{Result, Store};
use crate::chat::{Chapter, SessionId};
use crate::recall::{TextKey, Vector, WrittenChapter};

const FOR_CHAPTERS: &str = "chronicle";
const FOR_EMBEDDINGS: &str = "embedding";

/// The totals of some calls for a Session's memory.
#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub struct CallTotals {
    pub calls: u32,
    /// Read and written: as the provider counted them, or else by our estimate.
    pub tokens: usize,
    /// None if no call had a price.
    pub paid: Option<f64>,
}

/// What a Session's memory has taken, on all its branches.
#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub struct MemoryCosts {
    pub chapters: CallTotals,
    pub embeddings: CallTotals,
}

impl MemoryCosts {
    /// Returns the totals of chapters and embeddings together.
    pub fn total(self) -> CallTotals {
        let Self { chapters, embeddings } = self;
        CallTotals {
            calls: chapters.calls + embeddings.calls,
            tokens: chapters.tokens + embeddings.tokens,
            paid: chapters.paid.into_iter().chain(embeddings.paid).reduce(|sum, paid| sum + paid),
        }
    }
}

impl Store {
    /// Returns the chapters of all of a Session's branches, in the order in which they were written.
    pub async fn chapters(&self, session: SessionId) -> Result<Vec<WrittenChapter>> {
        let sql = "SELECT source, first, beyond, text FROM chapters WHERE session = ? ORDER BY rowid";
        let read = |row: &Row| {
            let (start, end) = (row.get("first")?, row.get("beyond")?);
            let chapter = Chapter { start, end, text: row.get("text")?, key: None };
            Ok(WrittenChapter { chapter, source: TextKey(row.get("source")?) })
        };
        self.all(sql, values![session], read).await
    }

    /// Counts a call for a chapter, and stores the chapter if it gave one. A deleted Session gets neither.
    pub async fn add_chapter(
        &self,
        session: SessionId,
        written: Option<&WrittenChapter>,
        totals: CallTotals,
    ) -> Result<()> {
        let sql = "INSERT INTO chapters (session, source, first, beyond, text) VALUES (?, ?, ?, ?, ?)
            ON CONFLICT DO NOTHING";
        self.add_to_memory(session, FOR_CHAPTERS, totals, |db| {
            if let Some(WrittenChapter { chapter: Chapter { start, end, text, .. }, source }) = written {
                db.execute(sql, values![session, source.0, start, end, text])?;
            }
            Ok(())
        })
        .await
    }

    /// Deletes the chapters of all of a Session's branches. What they cost stays counted.
    pub async fn delete_chapters(&self, session: SessionId) -> Result<()> {
        self.execute("DELETE FROM chapters WHERE session = ?", values![session]).await
    }

    /// Returns what one model has embedded for a Session, oldest first.
    pub async fn embeddings(&self, session: SessionId, model: &str) -> Result<Vec<(TextKey, Vector)>> {
        let sql = "SELECT source, vector FROM embeddings WHERE session = ? AND model = ? ORDER BY rowid";
        let read = |row: &Row| Ok((TextKey(row.get("source")?), Vector::from_bytes(&row.get::<Vec<u8>>("vector")?)));
        self.all(sql, values![session, model], read).await
    }

    /// Counts a call for embeddings, and stores them. A deleted Session gets neither.
    pub async fn add_embeddings(
        &self,
        session: SessionId,
        model: &str,
        vectors: &[(TextKey, Vector)],
        totals: CallTotals,
    ) -> Result<()> {
        let sql = "INSERT INTO embeddings (session, model, source, vector) VALUES (?1, ?2, ?3, ?4)
            ON CONFLICT (session, model, source) DO UPDATE SET vector = ?4";
        self.add_to_memory(session, FOR_EMBEDDINGS, totals, |db| {
            for (key, vector) in vectors {
                db.execute(sql, values![session, model, key.0, vector.to_bytes()])?;
            }
            Ok(())
        })
        .await
    }

    async fn add_to_memory(
        &self,
        session: SessionId,
        purpose: &str,
        totals: CallTotals,
        insert: impl FnOnce(Db) -> Result<()>,
    ) -> Result<()> {
        let sql = "INSERT INTO memory_calls AS sums (session, purpose, calls, tokens, paid)
            SELECT id, ?2, ?3, ?4, ?5 FROM sessions WHERE id = ?1
            ON CONFLICT (session, purpose) DO UPDATE
            SET calls = sums.calls + ?3, tokens = sums.tokens + ?4, paid = coalesce(sums.paid + ?5, sums.paid, ?5)";
        self.write(|db| {
            let is_counted = db.execute(sql, values![session, purpose, totals.calls, totals.tokens, totals.paid])? > 0;
            if is_counted { insert(db) } else { Ok(()) }
        })
        .await
    }

    /// Returns what the calls for a Session's memory have taken so far.
    pub async fn memory_costs(&self, session: SessionId) -> Result<MemoryCosts> {
        let sql = "SELECT calls, tokens, paid FROM memory_calls WHERE session = ? AND purpose = ?";
        let read =
            |row: &Row| Ok(CallTotals { calls: row.get("calls")?, tokens: row.get("tokens")?, paid: row.get("paid")? });
        self.read(|db| {
            let totals =
                |purpose: &str| db.optional(sql, values![session, purpose], read).map(Option::unwrap_or_default);
            Ok(MemoryCosts { chapters: totals(FOR_CHAPTERS)?, embeddings: totals(FOR_EMBEDDINGS)? })
        })
        .await
    }
}

//! Chapters and embeddings beside the tree.

use super::sql::{Row, values};
use super::{Result, Store};
use crate::chat::{Chapter, SessionId};
use crate::recall::{TextKey, Vector, WrittenChapter};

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

    /// Stores a chapter, unless its Session has been deleted.
    pub async fn add_chapter(&self, session: SessionId, written: &WrittenChapter) -> Result<()> {
        let sql = "INSERT INTO chapters (session, source, first, beyond, text)
            SELECT id, ?2, ?3, ?4, ?5 FROM sessions WHERE id = ?1 ON CONFLICT DO NOTHING";
        let WrittenChapter { chapter: Chapter { start, end, text, .. }, source } = written;
        self.execute(sql, values![session, source.0, start, end, text]).await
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

    /// Stores embeddings, unless their Session has been deleted.
    pub async fn add_embeddings(&self, session: SessionId, model: &str, vectors: &[(TextKey, Vector)]) -> Result<()> {
        let sql = "INSERT INTO embeddings (session, model, source, vector)
            SELECT id, ?2, ?3, ?4 FROM sessions WHERE id = ?1
            ON CONFLICT (session, model, source) DO UPDATE SET vector = ?4";
        self.write(|db| {
            for (key, vector) in vectors {
                db.execute(sql, values![session, model, key.0, vector.to_bytes()])?;
            }
            Ok(())
        })
        .await
    }
}

//! What the ids of the Responses API lead back to.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::rows::ExtrasRow;
use super::sql::{Db, Row, to_json, values};
use super::{Result, Store};
use crate::chat::{Extras, Message, SessionId};
use crate::content::Role;
use crate::wire::responses::ResponseId;

/// How long a response that belongs to no Session is kept. OpenAI keeps its own as long.
const SESSIONLESS_LIFE_MS: i64 = 30 * 24 * 60 * 60 * 1000;

type Digest = [u8; 32];

/// The hash of the caller who may use a response's id.
#[derive(Debug, Clone, Copy)]
pub struct ResponseOwner(Digest);

/// A response, with the request that it answered.
pub struct ResponseRecord {
    pub id: ResponseId,
    pub owner: ResponseOwner,
    /// Deleting it deletes the record.
    pub session: Option<SessionId>,
    pub made_ms: i64,
    /// The request's messages, less its `instructions`. With none, no later request can follow this response.
    pub history: Vec<Message>,
    /// As the client was shown it.
    pub reply: Message,
    /// The responses that the request named. Those with no Session are made to last as long as this one.
    pub named: Vec<ResponseId>,
}

/// The replies of some responses.
#[derive(Default)]
pub struct NamedReplies {
    pub replies: HashMap<ResponseId, Message>,
    /// A Session that one of them belongs to.
    pub session: Option<SessionId>,
}

#[derive(Serialize, Deserialize)]
struct MessageRow {
    role: Role,
    text: Arc<str>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    extras: Option<ExtrasRow>,
}

impl ResponseOwner {
    /// Returns the owner for a caller's key and the `user` of their request.
    pub fn new(key: &Value, user: Option<&Value>) -> Self {
        Self(blake3::derive_key("agentrp-proxy responses", json!([key, user]).to_string().as_bytes()))
    }
}

impl Store {
    /// Keeps a response. If its Session is not stored, or no longer, it keeps only the id, with an empty reply.
    pub async fn put_response(&self, mut record: ResponseRecord) -> Result<()> {
        let insert = "INSERT INTO responses (id, owner, session, made_ms, system, history, reply)
            VALUES (?, ?, ?, ?, ?, ?, ?)";
        let renew = "UPDATE responses SET session = ?, made_ms = ? WHERE id = ? AND session IS NULL";
        self.write(|db| {
            if record.session.is_some() && !db.exists("SELECT 1 FROM sessions WHERE id = ?", values![record.session])? {
                record.session = None;
                record.history.clear();
                record.reply = Message::new(Role::Assistant, "");
            }
            let ResponseRecord { id, owner, session, made_ms, history, reply, named } = &record;
            let leading = history.iter().take_while(|message| message.role == Role::System).count();
            let system = insert_list(db, &record, &history[..leading])?;
            let history = insert_list(db, &record, &history[leading..])?;
            db.execute(insert, values![id.0, owner.0, session, made_ms, system, history, write_message(reply)?])?;
            for named in named {
                db.execute(renew, values![session, made_ms, named.0])?;
            }
            Ok(())
        })
        .await
    }

    /// Returns the replies of those of these responses that belong to `owner`.
    pub async fn named_replies(&self, owner: ResponseOwner, ids: &[ResponseId]) -> Result<NamedReplies> {
        let sql = "SELECT reply, session FROM responses WHERE id = ? AND owner = ?";
        let mut named = NamedReplies::default();
        self.read(|db| {
            for id in ids {
                db.each(sql, values![id.0, owner.0], |row| {
                    named.replies.insert(id.clone(), row.json::<MessageRow>("reply")?.into());
                    named.session = named.session.or(row.get("session")?);
                    Ok(())
                })?;
            }
            Ok(named)
        })
        .await
    }

    /// Returns the messages that a response answered, oldest first, if it is the owner's and all of them are kept.
    pub async fn response_history(&self, owner: ResponseOwner, id: &ResponseId) -> Result<Option<Vec<Message>>> {
        let sql = "SELECT system, history FROM responses WHERE id = ? AND owner = ?";
        self.read(|db| {
            let read = |row: &Row| Ok([row.get("system")?, row.get("history")?]);
            let ends: [Option<Digest>; 2] = db.optional(sql, values![id.0, owner.0], read)?.unwrap_or_default();
            let mut messages = Vec::new();
            for end in ends.into_iter().flatten() {
                let list = read_list(db, end)?;
                if list.is_empty() {
                    return Ok(None);
                }
                messages.extend(list);
            }
            Ok(if messages.is_empty() { None } else { Some(messages) })
        })
        .await
    }

    /// Deletes the old responses that belong to no Session.
    pub async fn delete_expired_responses(&self, now_ms: i64) -> Result<()> {
        self.write(|db| {
            for table in ["responses", "response_messages"] {
                let sql = format!("DELETE FROM {table} WHERE session IS NULL AND made_ms < ?");
                db.execute(&sql, values![now_ms - SESSIONLESS_LIFE_MS])?;
            }
            Ok(())
        })
        .await
    }
}

/// Stores what is new of a list, and returns the hash of its last message.
fn insert_list(db: Db, record: &ResponseRecord, messages: &[Message]) -> Result<Option<Digest>> {
    let mut hasher = blake3::Hasher::new_keyed(&record.owner.0);
    hasher.update(&record.session.map_or(0, |session| session.0).to_le_bytes());
    let mut hashes = Vec::<Digest>::new();
    for message in messages {
        hashes.push(hasher.update(write_message(message)?.as_bytes()).finalize().into());
    }
    // A row with no Session is renewed, so that no list loses its beginning to age.
    let sql = "INSERT INTO response_messages AS known (hash, earlier, session, made_ms, body)
               VALUES (?1, ?2, ?3, ?4, ?5)
               ON CONFLICT (hash) DO UPDATE SET made_ms = ?4 WHERE known.session IS NULL";
    for (at, message) in messages.iter().enumerate().rev() {
        let earlier = at.checked_sub(1).map(|earlier| hashes[earlier]);
        let body = write_message(message)?;
        if db.execute(sql, values![hashes[at], earlier, record.session, record.made_ms, body])? == 0 {
            break;
        }
    }
    Ok(hashes.pop())
}

fn read_list(db: Db, end: Digest) -> Result<Vec<Message>> {
    let walk = "WITH RECURSIVE list (body, earlier, depth) AS (
                    SELECT body, earlier, 1 FROM response_messages WHERE hash = ?
                    UNION ALL
                    SELECT message.body, message.earlier, depth + 1
                    FROM list JOIN response_messages AS message ON message.hash = list.earlier
                ) SELECT body FROM list ORDER BY depth DESC";
    db.all(walk, values![end], |row| Ok(row.json::<MessageRow>("body")?.into()))
}

fn write_message(Message { role, text, extras }: &Message) -> Result<String> {
    let extras = extras.as_deref().map(|extras| extras.clone().into());
    to_json(&MessageRow { role: *role, text: text.to_arc(), extras })
}

impl From<MessageRow> for Message {
    fn from(MessageRow { role, text, extras }: MessageRow) -> Self {
        Self { role, text: text.into(), extras: extras.map(Extras::from).and_then(Extras::unless_empty) }
    }
}

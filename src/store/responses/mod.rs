//! What the ids of the Responses API lead back to.

mod migration;
mod rows;
mod sealed;
mod tree;

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::task::block_in_place;

use super::rows::ExtrasRow;
use super::sql::{to_json, values};
use super::{Result, Store, StoreError};
use crate::chat::{Extras, Message, SessionId};
use crate::content::Role;
use crate::wire::responses::ResponseId;
pub(super) use migration::seal_responses;
use rows::{insert_row, insert_tree, read_rows, read_trees, renew_tree};
use sealed::{Chunk, RowKey};

/// A row's last use is noted by the day, so that a chain renews its history once a day and not on each turn.
const DAY_MS: i64 = 24 * 60 * 60 * 1000;
/// How long a response that belongs to no Session is kept after that day. OpenAI keeps its own as long.
const SESSIONLESS_LIFE_MS: i64 = 30 * DAY_MS;

/// The hash of the caller who may use a response's id.
#[derive(Debug, Clone, Copy)]
pub struct ResponseOwner([u8; 32]);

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
    /// Those that the request named. They are made to last as long as this one.
    pub sessionless: Vec<SessionlessResponse>,
}

/// A stored response that belongs to no Session.
pub struct SessionlessResponse {
    key: RowKey,
    used_ms: i64,
}

/// The replies of some responses.
#[derive(Default)]
pub struct NamedReplies {
    pub replies: HashMap<ResponseId, Message>,
    /// A Session that one of them belongs to.
    pub session: Option<SessionId>,
    /// Those of them that belong to none.
    pub sessionless: Vec<SessionlessResponse>,
}

/// A message as it is stored.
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

    /// Returns the key of the row of one of the owner's responses.
    fn key_of(&self, id: &ResponseId) -> RowKey {
        RowKey(blake3::derive_key("agentrp-proxy response", &[&self.0, id.0.as_bytes()].concat()))
    }

    /// Returns what keeps the owner's histories in one Session from sharing rows with any others.
    fn salt_in(&self, session: Option<SessionId>) -> [u8; 32] {
        let session = session.map_or(0, |session| session.0).to_le_bytes();
        blake3::derive_key("agentrp-proxy response history", &[&self.0[..], &session].concat())
    }
}

impl Store {
    /// Keeps a response. If its Session is not stored, or no longer, it keeps only the id, with an empty reply.
    pub async fn put_response(&self, record: ResponseRecord) -> Result<()> {
        let ResponseRecord { id, owner, session, made_ms, history, reply, sessionless } = record;
        let today = made_ms - made_ms.rem_euclid(DAY_MS);
        let (chunks, root) = block_in_place(|| {
            let lines = history.iter().map(|message| Ok(write_message(message)? + "\n")).collect::<Result<Vec<_>>>()?;
            Result::<_>::Ok(tree::split(&lines, &owner.salt_in(session)))
        })?;
        self.write(|db| {
            // Two requests that each waited for a row that the other had written would wait for ever.
            db.lock_until_commit("responses", &blake3::Hash::from(owner.0).to_hex())?;
            if session.is_some() && !db.exists("SELECT 1 FROM sessions WHERE id = ?", values![session])? {
                let empty =
                    Chunk { parts: Vec::new(), bytes: write_message(&Message::new(Role::Assistant, ""))?.into() };
                return insert_row(db, owner.key_of(&id), &empty, None, today).map(drop);
            }
            if let Some(root) = root {
                insert_tree(db, root, &chunks, session, today)?;
            }
            let response = Chunk { parts: Vec::from_iter(root), bytes: write_message(&reply)?.into() };
            insert_row(db, owner.key_of(&id), &response, session, today)?;
            for SessionlessResponse { key, used_ms } in sessionless {
                if used_ms < today {
                    renew_tree(db, key, today)?;
                }
                if session.is_some() {
                    let adopt = "UPDATE response_rows SET session = ? WHERE address = ? AND session IS NULL";
                    db.execute(adopt, values![session, key.address()])?;
                }
            }
            Ok(())
        })
        .await
    }

    /// Returns the replies of those of these responses that belong to `owner`.
    pub async fn named_replies(&self, owner: ResponseOwner, ids: &[ResponseId]) -> Result<NamedReplies> {
        self.read(|db| {
            let keys: Vec<_> = ids.iter().map(|id| owner.key_of(id)).collect();
            let mut rows = read_rows(db, &keys)?;
            let mut named = NamedReplies::default();
            for (id, key) in ids.iter().zip(keys) {
                let Some(row) = rows.remove(&key) else { continue };
                named.replies.insert(id.clone(), read_message(&row.chunk.bytes)?);
                named.session = named.session.or(row.session);
                if row.session.is_none() {
                    named.sessionless.push(SessionlessResponse { key, used_ms: row.used_ms });
                }
            }
            Ok(named)
        })
        .await
    }

    /// Returns the messages that a response answered, oldest first, if it is the owner's and all of them are kept.
    pub async fn response_history(&self, owner: ResponseOwner, id: &ResponseId) -> Result<Option<Vec<Message>>> {
        let key = owner.key_of(id);
        self.read(|db| {
            let chunks = read_trees(db, &[key])?;
            let lines = chunks.get(&key).and_then(|response| tree::join(&response.parts, &chunks));
            let Some(lines) = lines.filter(|lines| !lines.is_empty()) else { return Ok(None) };
            lines.split_inclusive(|byte| *byte == b'\n').map(read_message).collect::<Result<_>>().map(Some)
        })
        .await
    }

    /// Deletes the old responses that belong to no Session.
    pub async fn delete_expired_responses(&self, now_ms: i64) -> Result<()> {
        let sql = "DELETE FROM response_rows WHERE session IS NULL AND used_ms < ?";
        self.execute(sql, values![now_ms - SESSIONLESS_LIFE_MS - DAY_MS]).await
    }
}

/// Reads what `write_message` wrote.
fn read_message(json: &[u8]) -> Result<Message> {
    // The parser's own message could quote chat text.
    serde_json::from_slice::<MessageRow>(json).map(Message::from).map_err(|_| StoreError::Damaged)
}

/// Returns a message as one line of JSON.
fn write_message(Message { role, text, extras }: &Message) -> Result<String> {
    let extras = extras.as_deref().map(|extras| extras.clone().into());
    to_json(&MessageRow { role: *role, text: text.to_arc(), extras })
}

impl From<MessageRow> for Message {
    fn from(MessageRow { role, text, extras }: MessageRow) -> Self {
        Self { role, text: text.into(), extras: extras.map(Extras::from).and_then(Extras::unless_empty) }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_chain_with_no_session_lasts_for_thirty_days_after_its_last_use() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(folder.path(), None).await.unwrap();
    let owner = ResponseOwner::new(&Value::Null, None);
    let [first, second] = ["first", "second"].map(|id| ResponseId(id.into()));
    let history = Vec::from_iter((0..100).map(|number| Message::new(Role::User, format!("Line {number}."))));
    for (id, day, length) in [(&first, 0, 50), (&second, 20, 100)] {
        let sessionless = store.named_replies(owner, std::slice::from_ref(&first)).await.unwrap().sessionless;
        let reply = Message::new(Role::Assistant, "So.");
        let history = history[..length].to_vec();
        let record =
            ResponseRecord { id: id.clone(), owner, session: None, made_ms: day * DAY_MS, history, reply, sessionless };
        store.put_response(record).await.unwrap();
    }
    store.delete_expired_responses(50 * DAY_MS).await.unwrap();
    assert_eq!(store.response_history(owner, &first).await.unwrap().unwrap(), history[..50]);
    assert_eq!(store.response_history(owner, &second).await.unwrap().unwrap(), history);
    store.delete_expired_responses(52 * DAY_MS).await.unwrap();
    assert!(store.all("SELECT 1 FROM response_rows", &[], |_| Ok(())).await.unwrap().is_empty());
}

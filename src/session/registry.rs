//! The Sessions that are in memory. Each is there at most once.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Weak};
use std::time::Duration;

use moka::sync::Cache;
use parking_lot::Mutex;
use subtle::ConstantTimeEq;
use tokio::sync::watch;

use super::tree::Tree;
use super::{Draft, Result, Sessions, TurnError};
use crate::ambient;
use crate::chat::{NodeId, Prompt, SessionId};
use crate::store::{SessionRecord, StoredTree};

const CACHE_BYTES: u64 = 48 << 20;
const CACHE_IDLE: Duration = Duration::from_secs(30 * 60);
const DAY_MS: i64 = 24 * 60 * 60 * 1000;

pub struct Session {
    pub id: SessionId,
    pub record: SessionRecord,
    pub(super) tree: Mutex<Tree>,
    next_node: AtomicU32,
    /// Held from reading the tree for a write until that write is in it, so that disk and memory agree on order.
    pub(super) writing: tokio::sync::Mutex<()>,
    /// To compare the next prompt with.
    pub(super) last_prompt: Mutex<Option<Arc<Prompt>>>,
    /// The reply being written, if any. Signals open stages on that and on every commit.
    pub activity: watch::Sender<Option<Draft>>,
}

pub(super) struct Registry {
    /// Finds a Session that is still in use after the cache has let it go.
    in_use: Mutex<HashMap<SessionId, Weak<Session>>>,
    cache: Cache<SessionId, Arc<Session>>,
}

impl Session {
    fn new(id: SessionId, record: SessionRecord, tree: Tree) -> Arc<Self> {
        let next_node = tree.nodes().map(|node| node.id.0 + 1).max().unwrap_or(0).into();
        let activity = watch::Sender::new(None);
        Arc::new(Self {
            id,
            record,
            tree: tree.into(),
            next_node,
            writing: ().into(),
            last_prompt: None.into(),
            activity,
        })
    }

    /// A Session that exists nowhere else until its first commit.
    pub(super) fn begin(scope: u64, profile: &str, conversation: Option<u64>) -> Arc<Self> {
        let record = SessionRecord {
            scope,
            profile: profile.into(),
            stage_token: ambient::token(),
            conversation,
            made_ms: ambient::now_ms(),
        };
        Self::new(SessionId(ambient::random()), record, Tree::default())
    }

    pub(super) fn reserve_node(&self) -> NodeId {
        NodeId(self.next_node.fetch_add(1, Ordering::Relaxed))
    }
}

impl Registry {
    pub fn new() -> Self {
        let weigher = |_: &SessionId, session: &Arc<Session>| {
            u32::try_from(8_192 + session.tree.lock().bytes).unwrap_or(u32::MAX)
        };
        let cache = Cache::builder()
            .max_capacity(CACHE_BYTES)
            .weigher(weigher)
            .eviction_policy(moka::policy::EvictionPolicy::lru());
        Self { in_use: Mutex::default(), cache: cache.time_to_idle(CACHE_IDLE).build() }
    }

    fn get(&self, id: SessionId) -> Option<Arc<Session>> {
        self.cache.get(&id).or_else(|| self.in_use.lock().get(&id)?.upgrade())
    }

    /// Gives the copy that is already in memory, if there is one. Also weighs the Session again.
    pub fn keep(&self, session: &Arc<Session>) -> Arc<Session> {
        let mut in_use = self.in_use.lock();
        if in_use.len() == in_use.capacity() {
            in_use.retain(|_, session| session.strong_count() > 0);
        }
        let kept = in_use.get(&session.id).and_then(Weak::upgrade).unwrap_or_else(|| Arc::clone(session));
        in_use.insert(kept.id, Arc::downgrade(&kept));
        drop(in_use);
        self.cache.insert(kept.id, Arc::clone(&kept));
        kept
    }
}

impl Sessions {
    pub(super) async fn load(&self, id: SessionId) -> Result<Option<Arc<Session>>> {
        if let Some(session) = self.registry.get(id) {
            return Ok(Some(session));
        }
        let Some(StoredTree { record, nodes, amendments }) = self.store.tree(id).await? else { return Ok(None) };
        let mut tree = Tree::default();
        nodes.into_iter().for_each(|node| tree.insert(node.into()));
        amendments.into_iter().for_each(|(node, amendment)| tree.amend(node, amendment));
        Ok(Some(self.registry.keep(&Session::new(id, record, tree))))
    }

    pub async fn by_id(&self, id: &str) -> Result<Arc<Session>> {
        let missing = || TurnError::NotFound("Session");
        self.load(id.parse().map_err(|_| missing())?).await?.ok_or_else(missing)
    }

    pub async fn by_stage_token(&self, token: &str) -> Result<Arc<Session>> {
        let (id, secret) = token.split_at_checked(SessionId::DIGITS).unwrap_or_default();
        let session = self.by_id(id).await?;
        bool::from(session.record.stage_token.as_bytes().ct_eq(secret.as_bytes()))
            .then_some(session)
            .ok_or(TurnError::NotFound("Session"))
    }

    pub async fn delete(&self, id: SessionId) -> Result<()> {
        self.store.delete_session(id).await?;
        let open = self.registry.get(id);
        self.registry.in_use.lock().remove(&id);
        self.registry.cache.invalidate(&id);
        open.inspect(|session| _ = session.activity.send_replace(None));
        Ok(())
    }

    /// Deletes Sessions past their retention, and frees what nothing needs.
    pub async fn tidy(&self) -> Result<()> {
        let now = ambient::now_ms();
        if let Some(days) = self.settings.retention_days {
            for id in self.store.sessions_unused_since(now - i64::from(days.get()) * DAY_MS).await? {
                self.delete(id).await?;
            }
        }
        self.registry.cache.run_pending_tasks();
        self.library.tidy();
        Ok(self.store.collect_garbage(now).await?)
    }
}

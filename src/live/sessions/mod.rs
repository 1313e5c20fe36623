//! Opening Sessions. The store is the authority, and what is in memory is a cache that is checked against it.

mod links;
mod open;
mod presence;
mod replicas;

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::sync::{Arc, Weak};
use std::time::Duration;

use moka::policy::EvictionPolicy;
use moka::sync::Cache;
use parking_lot::Mutex;

use super::{Missing, Result, SessionError};
use crate::ambient;
use crate::cast::Casts;
use crate::chat::{PlayerId, SessionId, StorySettings};
use crate::session::{ScopeHash, SessionRecord, Tree};
use crate::store::{Store, StoredSession};
pub use links::StageLinks;
use open::CachedSession;
pub use open::{OpenSession, WriteLock};
pub use presence::{Presence, ReplyClaim, ReplyDraft, TurnSource};
pub use replicas::ReplicaLink;

const CACHE_BYTES: u64 = 32 << 20;
const CACHE_IDLE: Duration = Duration::from_secs(30 * 60);
const DAY_MS: i64 = 24 * 60 * 60 * 1000;

/// Who begins a Session, and with which profile.
#[derive(Default, Clone)]
pub struct SessionOwner {
    pub scope: ScopeHash,
    pub profile: String,
    pub player: Option<PlayerId>,
    /// A hash of the client's own id for the conversation.
    pub conversation: Option<u64>,
    /// Whether they play with a host key, or with no key.
    pub is_hosts: bool,
}

/// Every Session. A clone is the same.
#[derive(Clone)]
pub struct Sessions {
    pub store: Arc<Store>,
    pub casts: Arc<Casts>,
    /// It pays on the `setups` benchmark, where a turn would otherwise load its whole tree and history.
    cache: Cache<SessionId, Arc<CachedSession>>,
    presences: Arc<Mutex<HashMap<SessionId, Weak<Presence>>>>,
}

impl Sessions {
    /// Returns the Sessions in a store.
    pub fn new(store: Arc<Store>, casts: Arc<Casts>) -> Self {
        let cache = Cache::builder()
            .max_capacity(CACHE_BYTES)
            .weigher(|_, session: &Arc<CachedSession>| u32::try_from(session.bytes()).unwrap_or(u32::MAX))
            .eviction_policy(EvictionPolicy::lru())
            .time_to_idle(CACHE_IDLE)
            .build();
        Self { store, casts, cache, presences: Arc::default() }
    }

    /// Returns a Session that exists nowhere else until its first commit.
    pub fn begin(&self, SessionOwner { scope, profile, player, conversation, is_hosts }: SessionOwner) -> OpenSession {
        let record = SessionRecord {
            scope,
            profile,
            other_scopes: Vec::new(),
            player,
            conversation,
            is_hosts,
            stage_token: ambient::token(),
            made_ms: ambient::now_ms(),
        };
        let blank = StoredSession { record, version: 0, tree: Tree::default(), settings: StorySettings::default() };
        OpenSession::new(self, SessionId(ambient::random()), CachedSession::new(blank).into())
    }

    /// Returns the Session as it is stored now, if there is one.
    pub async fn find(&self, id: SessionId) -> Result<Option<OpenSession>> {
        if let Some(cached) = self.cache.get(&id) {
            let Some(version) = self.store.session_version(id).await? else { return Ok(None) };
            if cached.version() >= version {
                return Ok(Some(OpenSession::new(self, id, cached)));
            }
        }
        let Some(stored) = self.store.session(id).await? else { return Ok(None) };
        let cached = Arc::new(CachedSession::new(stored));
        self.cache.insert(id, Arc::clone(&cached));
        Ok(Some(OpenSession::new(self, id, cached)))
    }

    /// Returns a Session as it is stored now. Fails if there is none.
    pub async fn open(&self, id: SessionId) -> Result<OpenSession> {
        self.find(id).await?.ok_or(SessionError::NotFound(Missing::Session))
    }

    /// Returns the Session with the id in a URL or a command.
    pub async fn by_id(&self, id: &str) -> Result<OpenSession> {
        self.open(id.parse().map_err(|_| SessionError::NotFound(Missing::Session))?).await
    }

    /// Waits for the Session's other writers, then opens it as they left it.
    pub async fn lock(&self, id: SessionId) -> Result<WriteLock> {
        let presence = self.presence(id);
        let guard = presence.lock().await;
        let shared = self.store.lock("session", id).await?;
        self.load_other_claims(id, &presence).await?;
        Ok(WriteLock { session: self.open(id).await?, _shared: shared, _guard: guard })
    }

    /// Gives a Session to a player, which ends every link to it.
    pub async fn give(&self, id: SessionId, player: &PlayerId) -> Result<()> {
        self.reassign(id, |record| {
            record.scope = ScopeHash::of_player(player, None, &record.profile);
            record.player = Some(player.clone());
            record.hand_over(false);
            record.stage_token = ambient::token();
        })
        .await?;
        Ok(self.store.mark_given_to_player(id).await?)
    }

    /// Changes whose a Session is.
    pub async fn reassign(&self, id: SessionId, change: impl FnOnce(&mut SessionRecord)) -> Result<()> {
        let lock = self.lock(id).await?;
        let mut record = lock.session.record().clone();
        change(&mut record);
        self.store.reassign(id, lock.session.record(), record).await?;
        lock.session.presence.signal();
        Ok(())
    }

    /// Has every open stage look at its Session again, as its link may have ended.
    pub fn signal_all(&self) {
        for (_, presence) in self.present() {
            presence.signal();
        }
    }

    /// Returns the Sessions in which something is going on here.
    fn present(&self) -> Vec<(SessionId, Arc<Presence>)> {
        self.presences.lock().iter().filter_map(|(id, presence)| Some((*id, presence.upgrade()?))).collect()
    }

    /// Returns what is going on in a Session, stored or not.
    pub fn presence(&self, id: SessionId) -> Arc<Presence> {
        let mut presences = self.presences.lock();
        if let Some(presence) = presences.get(&id).and_then(Weak::upgrade) {
            return presence;
        }
        if presences.len() == presences.capacity() {
            presences.retain(|_, presence| presence.strong_count() > 0);
        }
        let presence = Arc::new(Presence::default());
        presences.insert(id, Arc::downgrade(&presence));
        presence
    }

    /// Erases a Session, and tells its open stages.
    pub async fn delete(&self, id: SessionId) -> Result<()> {
        self.store.delete_session(id).await?;
        self.cache.invalidate(&id);
        self.presence(id).signal();
        Ok(())
    }

    /// Deletes the Sessions that have gone unused for longer than this.
    pub async fn expire(&self, retention_days: NonZeroU32) -> Result<()> {
        let cutoff_ms = ambient::now_ms() - i64::from(retention_days.get()) * DAY_MS;
        for id in self.store.sessions_unused_since(cutoff_ms).await? {
            self.delete(id).await?;
        }
        Ok(())
    }

    /// Frees idle memory. The cache does not run on its own.
    pub fn tidy(&self) {
        self.cache.run_pending_tasks();
    }
}

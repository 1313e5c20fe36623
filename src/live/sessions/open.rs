//! One Session in memory: its outlines, and whichever texts and states have been asked for.

use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::OwnedMutexGuard;
use tokio::task::block_in_place;

use super::{Presence, ReplyClaim, Sessions, TurnSource};
use crate::ambient;
use crate::assemble::WordingCache;
use crate::cast::Casts;
use crate::chat::{Amendment, Change, Node, NodeId, Outline, Prompt, SessionId, State, StateRef, StorySettings};
use crate::live::{Missing, Result, SessionError};
use crate::recall::StoryMemory;
use crate::session::{PathNode, RecentStates, SessionRecord, Tree};
use crate::store::{Commit, CommitOutcome, SharedClaim, SharedLock, StoredSession};

const DELETED: SessionError = SessionError::NotFound(Missing::Session);
/// Roughly, what an empty Session takes, and a part of a prompt besides its text.
const SESSION_BYTES: usize = 4_096;
const PART_BYTES: usize = 200;

/// A Session that is in use. It holds at least every commit made before it was opened.
#[derive(Clone)]
pub struct OpenSession {
    pub id: SessionId,
    pub presence: Arc<Presence>,
    cached: Arc<CachedSession>,
    sessions: Sessions,
}

/// A Session that nothing else changes for as long as this is held.
pub struct WriteLock {
    pub session: OpenSession,
    pub(super) _shared: SharedLock,
    pub(super) _guard: OwnedMutexGuard<()>,
}

pub(super) struct CachedSession {
    record: SessionRecord,
    memory: Arc<StoryMemory>,
    wordings: WordingCache,
    loaded: Mutex<LoadedParts>,
}

struct LoadedParts {
    version: i64,
    tree: Tree,
    settings: Arc<StorySettings>,
    states: RecentStates,
    last_prompt: Option<Arc<Prompt>>,
}

impl CachedSession {
    pub(super) fn new(StoredSession { record, version, tree, settings }: StoredSession) -> Self {
        let settings = settings.into();
        let loaded = LoadedParts { version, tree, settings, states: RecentStates::default(), last_prompt: None };
        Self { record, memory: Arc::default(), wordings: WordingCache::default(), loaded: loaded.into() }
    }

    pub(super) fn version(&self) -> i64 {
        self.loaded.lock().version
    }

    pub(super) fn bytes(&self) -> usize {
        let loaded = self.loaded.lock();
        let messages = loaded.last_prompt.as_ref().map_or(0, |prompt| prompt.messages.len());
        let caches = self.memory.bytes() + self.wordings.bytes();
        let settings = loaded.settings.bytes;
        SESSION_BYTES + loaded.tree.bytes() + settings + loaded.states.bytes() + messages * PART_BYTES + caches
    }
}

impl OpenSession {
    pub(super) fn new(sessions: &Sessions, id: SessionId, cached: Arc<CachedSession>) -> Self {
        let presence = sessions.presence(id);
        if let Some(last) = cached.loaded.lock().tree.highest() {
            presence.reserve_through(last);
        }
        Self { id, presence, cached, sessions: sessions.clone() }
    }

    /// Returns whose the Session is.
    pub fn record(&self) -> &SessionRecord {
        &self.cached.record
    }

    /// Returns where the casts that its states name are loaded from.
    pub fn casts(&self) -> &Casts {
        &self.sessions.casts
    }

    /// Returns whether the admin gave this Session to its player.
    pub async fn was_given_to_player(&self) -> Result<bool> {
        Ok(self.sessions.store.was_given_to_player(self.id).await?)
    }

    /// Returns the caches behind recall.
    pub fn memory(&self) -> &Arc<StoryMemory> {
        &self.cached.memory
    }

    /// Returns what the prompt rules made of the history on the last turn.
    pub fn wordings(&self) -> &WordingCache {
        &self.cached.wordings
    }

    /// Returns a number that grows with every commit.
    pub fn version(&self) -> i64 {
        self.cached.version()
    }

    /// Returns whether it has had its first commit.
    pub fn is_stored(&self) -> bool {
        self.cached.version() > 0
    }

    /// Looks at the tree, which is locked meanwhile.
    pub fn tree<T>(&self, look: impl FnOnce(&Tree) -> T) -> T {
        look(&self.cached.loaded.lock().tree)
    }

    /// Returns the story's settings as they are now.
    pub fn settings(&self) -> Arc<StorySettings> {
        Arc::clone(&self.cached.loaded.lock().settings)
    }

    /// Returns the story's settings as they were after so many revisions.
    pub async fn settings_at(&self, revision: usize) -> Result<Arc<StorySettings>> {
        let now = self.settings();
        if now.revision() == revision {
            return Ok(now);
        }
        Ok(self.sessions.store.settings_at(self.id, revision).await?.into())
    }

    /// Returns the node that the last request selected or made.
    pub fn head(&self) -> NodeId {
        self.tree(|tree| tree.head)
    }

    /// Brings these nodes' texts into the tree.
    pub async fn load_texts(&self, ids: &[NodeId]) -> Result<()> {
        let missing: Vec<_> = self.tree(|tree| {
            let unloaded = ids.iter().filter(|id| tree.text(**id).is_none());
            unloaded.filter_map(|id| tree.outline(*id)).map(Outline::original).collect()
        });
        if missing.is_empty() {
            return Ok(());
        }
        let nodes = self.sessions.store.nodes(self.id, &missing).await?.ok_or(DELETED)?;
        self.change(|loaded| {
            for node in nodes {
                loaded.tree.load(node.into());
            }
        });
        Ok(())
    }

    /// Returns the nodes that `choose` picks from the tree, with their texts.
    pub async fn nodes(&self, choose: impl Fn(&Tree) -> Vec<&Outline>) -> Result<Vec<PathNode>> {
        if let Some(loaded) = self.tree(|tree| tree.with_texts(&choose(tree))) {
            return Ok(loaded);
        }
        let outlines: Vec<Outline> = self.tree(|tree| choose(tree).into_iter().copied().collect());
        self.load_texts(&outlines.iter().map(|outline| outline.id).collect::<Vec<_>>()).await?;
        self.tree(|tree| tree.with_texts(&Vec::from_iter(&outlines))).ok_or(SessionError::Damaged)
    }

    /// Returns one node's text, which for a copy is its original's.
    pub async fn node(&self, id: NodeId) -> Result<Arc<Node>> {
        self.load_texts(&[id]).await?;
        self.tree(|tree| tree.text(id).cloned()).ok_or(SessionError::NotFound(Missing::Message))
    }

    /// Returns a state, rebuilt from the nearest one that was recently in use.
    pub async fn state(&self, at: StateRef) -> Result<State> {
        let (known, way) = {
            let loaded = self.cached.loaded.lock();
            loaded.states.way_to(&loaded.tree, at).ok_or(SessionError::Damaged)?
        };
        if way.is_empty() {
            return Ok(known);
        }
        let changes = self.changes(&way).await?;
        let state =
            block_in_place(|| known.with_changes(changes.iter().flatten())).map_err(|_| SessionError::Damaged)?;
        self.change(|loaded| loaded.states.remember(at, &state));
        Ok(state)
    }

    /// Returns a node's state with all its amendments so far.
    pub async fn latest_state(&self, node: NodeId) -> Result<State> {
        self.state(self.tree(|tree| tree.latest(node))).await
    }

    /// Returns, for each state, the changes that its node or its amendment made.
    pub async fn changes(&self, states: &[StateRef]) -> Result<Vec<Vec<Change>>> {
        self.sessions.store.changes(self.id, states).await?.ok_or(DELETED)
    }

    /// Returns the amendments that lead up to a state from the one that its node was made with.
    pub async fn amendments(&self, at: StateRef) -> Result<Vec<Amendment>> {
        if at.amendments == 0 {
            return Ok(Vec::new());
        }
        let states: Vec<_> = (1..=at.amendments).map(|amendments| StateRef { amendments, ..at }).collect();
        self.sessions.store.amendments(self.id, &states).await?.ok_or(DELETED)
    }

    /// Returns the last prompt that a provider accepted, unless it has left memory since.
    pub fn last_prompt(&self) -> Option<Arc<Prompt>> {
        self.cached.loaded.lock().last_prompt.clone()
    }

    /// Keeps a prompt that a provider accepted, for the next one to be compared with.
    pub fn set_last_prompt(&self, prompt: Prompt) {
        self.cached.loaded.lock().last_prompt = Some(prompt.into());
    }

    /// Announces a reply that will follow the node `after`, here and to other replicas.
    pub async fn claim(&self, source: TurnSource, after: NodeId, speaker: Option<Arc<str>>) -> Result<ReplyClaim> {
        let claim = self.presence.claim(source, after, speaker.clone());
        if let Some(board) = self.sessions.store.claim_board().filter(|_| self.is_stored()) {
            let is_on_stage = source == TurnSource::Stage;
            let session = self.id;
            let text = String::new();
            let post = SharedClaim { session, node: claim.id, after, is_on_stage, speaker, text, is_elsewhere: false };
            board.post(post).await?;
        }
        Ok(claim)
    }

    /// Locks a Session that is not stored yet, which nobody else can know of.
    pub async fn lock_new(self) -> WriteLock {
        WriteLock { _guard: self.presence.lock().await, _shared: SharedLock::default(), session: self }
    }

    /// Changes what is loaded, and has the cache weigh it again.
    fn change(&self, change: impl FnOnce(&mut LoadedParts)) {
        change(&mut self.cached.loaded.lock());
        self.sessions.cache.insert(self.id, Arc::clone(&self.cached));
    }
}

impl WriteLock {
    /// Stores a commit, which leaves these `settings` and `state` `at` its end. Every change to a Session comes here.
    pub async fn commit(
        &self,
        commit: Commit,
        at: StateRef,
        state: &State,
        settings: &Arc<StorySettings>,
    ) -> Result<()> {
        let session = &self.session;
        let version = match session.sessions.store.commit(session.id, &commit, ambient::now_ms()).await? {
            CommitOutcome::Stored(version) => version,
            CommitOutcome::Outdated => return Err(SessionError::Outdated),
            CommitOutcome::Deleted => return Err(DELETED),
        };
        session.change(|loaded| {
            // After another program's commit this copy is incomplete, and its old version has it loaded afresh.
            if version == loaded.version + 1 {
                loaded.version = version;
            }
            for new in commit.nodes {
                loaded.tree.insert(new.outline);
                if new.outline.original() == new.outline.id {
                    loaded.tree.load(new.node);
                }
            }
            for (amended, _) in commit.amendments {
                loaded.tree.amend(amended.node);
            }
            if !commit.revisions.is_empty() {
                loaded.settings = Arc::clone(settings);
            }
            loaded.tree.head = commit.head.unwrap_or(loaded.tree.head);
            loaded.states.remember(at, state);
        });
        session.presence.signal();
        Ok(())
    }
}

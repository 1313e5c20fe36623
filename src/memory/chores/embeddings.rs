//! Having a model embed the newest message, the passages that were cut, and `vectorized` lore.

use std::time::Duration;

use tokio::sync::oneshot;
use tokio::task::block_in_place;
use tokio::time::timeout;

use super::{Chores, note_failure};
use crate::ambient;
use crate::cast::LoadedCast;
use crate::live::{Branch, OpenSession, ReplyClaim, Result};
use crate::memory::load_embeddings;
use crate::recall::{Excerpt, TextKey, Vector};
use crate::upstream::route::Route;
use crate::upstream::{Meter, UpstreamError};
use crate::words::{Worded, phrase};

/// The most that Hugging Face's embedding server takes by default.
const BATCH: usize = 32;
/// How long a turn waits for the meaning of its message. Then it goes by words alone.
const PATIENCE: Duration = Duration::from_secs(1);

impl Chores {
    /// Returns the embedding of a turn's message, if there is anything to compare it with and it comes in time.
    ///
    /// Lore that has no embedding yet goes in the same call, so that a small book works from the first turn.
    pub async fn meaning_of(&self, message: Excerpt, branch: &Branch, turn: &Route) -> Option<Vector> {
        let model = branch.cast.content().settings.memory.embeddings.clone()?;
        let memory = branch.session.memory();
        let lore = memory.unembedded_lore(branch.cast.compiled.lore_excerpts(), BATCH - 1);
        let is_of_use = !lore.is_empty() || !memory.embeddings.lock().is_empty();
        if !is_of_use || turn.is_preview() || memory.query_backoff.is_paused(ambient::now_ms()) {
            return None;
        }
        let (answer, answered) = oneshot::channel();
        let embedder = Embedder::new(self, &branch.session, model, turn);
        self.spawn(|_| embedder.embed_query(message, lore, answer));
        let cause = match timeout(PATIENCE, answered).await {
            Ok(Ok(Ok(meaning))) => {
                memory.query_backoff.succeeded();
                return Some(meaning);
            }
            Ok(Ok(Err(error))) => error.phrase(),
            // The proxy is stopping.
            Ok(Err(_)) => return None,
            Err(_) => phrase!("memory-embedding-slow"),
        };
        note_failure(&memory.query_backoff, branch.session.id, "embedding", cause);
        None
    }

    /// Embeds all that lacks an embedding, one batch at a time: lore first, then passages from the newest back.
    pub(super) async fn embed_backlog(&self, session: &OpenSession, cast: &LoadedCast, turn: &Route) -> Result<()> {
        let memory = session.memory();
        let Some(model) = cast.content().settings.memory.embeddings.clone() else { return Ok(()) };
        let Some(_permit) = memory.embedding_backoff.begin(ambient::now_ms()) else { return Ok(()) };
        let store = &self.sessions.store;
        let Some(_lock) = store.try_lock("embeddings", session.id).await? else { return Ok(()) };
        load_embeddings(session, &model, store).await?;
        if store.is_shared() && !block_in_place(|| memory.unembedded(1)).is_empty() {
            // Another replica may have embedded those since they were loaded here.
            let stored = store.embeddings(session.id, &model).await?;
            memory.embeddings.lock().extend(stored);
        }
        let embedder = Embedder::new(self, session, model, turn);
        loop {
            let mut batch = memory.unembedded_lore(cast.compiled.lore_excerpts(), BATCH);
            batch.extend(block_in_place(|| memory.unembedded(BATCH - batch.len())));
            if batch.is_empty() {
                return Ok(());
            }
            let outcome = embedder.call(&batch).await;
            embedder.count_calls().await?;
            let vectors = match outcome {
                Ok(embedded) => embedded,
                Err(error) => {
                    note_failure(&memory.embedding_backoff, session.id, "embedding", error);
                    return Ok(());
                }
            };
            memory.embedding_backoff.succeeded();
            embedder.store(&vectors).await?;
            if !embedder.remember(vectors) || !self.is_wanted(session.id, memory).await? {
                return Ok(());
            }
        }
    }
}

/// One embedding model at work for one Session.
struct Embedder {
    chores: Chores,
    session: OpenSession,
    /// `UPSTREAM/MODEL`.
    model: String,
    /// The route of the turn that gave rise to the work.
    turn: Route,
    meter: Meter,
}

impl Embedder {
    fn new(chores: &Chores, session: &OpenSession, model: String, turn: &Route) -> Self {
        Self { chores: chores.clone(), session: session.clone(), model, turn: turn.clone(), meter: Meter::default() }
    }

    /// Gives the message's embedding to the turn, and keeps those of the lore even if the turn has stopped waiting.
    async fn embed_query(
        self,
        message: Excerpt,
        mut batch: Vec<Excerpt>,
        answer: oneshot::Sender<Result<Vector, UpstreamError>>,
    ) -> Result<()> {
        batch.push(message);
        let mut vectors = match self.call(&batch).await {
            Ok(embedded) => embedded,
            Err(error) => {
                _ = answer.send(Err(error));
                return self.count_calls().await;
            }
        };
        let meaning = vectors.pop().map(|(_, meaning)| meaning).ok_or(UpstreamError::Garbled);
        self.remember(vectors.clone());
        _ = answer.send(meaning);
        if !self.session.is_stored() {
            // A new Session is stored only with its first reply.
            self.session.presence.wait(|_| true, ReplyClaim::EXPIRY).await;
        }
        self.count_calls().await?;
        self.store(&vectors).await
    }

    async fn call(&self, batch: &[Excerpt]) -> Result<Vec<(TextKey, Vector)>, UpstreamError> {
        let route = self.turn.for_chore(&self.model).await?;
        let texts: Vec<_> = batch.iter().map(|excerpt| &*excerpt.text).collect();
        let vectors = route.embed(&texts, &self.meter).await?;
        if vectors.iter().any(|vector| vector.is_empty() || vector.len() != vectors[0].len()) {
            return Err(UpstreamError::Garbled);
        }
        Ok(batch.iter().zip(vectors).map(|(excerpt, values)| (excerpt.key, Vector::new(&values))).collect())
    }

    async fn count_calls(&self) -> Result<()> {
        let mut calls = self.meter.take_unrecorded();
        // The prices of the turn's own upstream are those of its chat model.
        if self.model.split('/').next() == Some(self.turn.name()) {
            for spending in calls.values_mut() {
                spending.cost = None;
            }
        }
        self.chores.count_calls(self.session.id, calls).await
    }

    /// Adds to the embeddings in memory. Returns false if the Session has changed to another model meanwhile.
    fn remember(&self, vectors: Vec<(TextKey, Vector)>) -> bool {
        let mut embeddings = self.session.memory().embeddings.lock();
        let is_same_model = embeddings.model == self.model;
        if is_same_model {
            embeddings.extend(vectors);
        }
        is_same_model
    }

    async fn store(&self, vectors: &[(TextKey, Vector)]) -> Result<()> {
        Ok(self.chores.sessions.store.add_embeddings(self.session.id, &self.model, vectors).await?)
    }
}

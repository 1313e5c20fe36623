//! Storing a branch's new nodes and amendments.

use std::sync::Arc;

use super::{Branch, Result, TurnError, fingerprint};
use crate::ambient;
use crate::chat::{Amendment, Change, ContentHash, Node, NodeId, Origin, State};
use crate::content::{Edit, Role};
use crate::library::LoadedCast;
use crate::store::{Commit, Lookup};

impl Branch<'_> {
    pub async fn commit(&mut self) -> Result<()> {
        let session = Arc::clone(&self.session);
        let writing = session.writing.lock().await;
        self.write(None).await?;
        drop(writing);
        let edits = std::mem::take(&mut self.edits);
        if edits.is_empty() { Ok(()) } else { self.edit("script", edits).await }
    }

    /// Changes the Session's own copy of its books, rules or scripts.
    pub async fn edit(&mut self, by: &str, edits: Vec<Edit>) -> Result<()> {
        let cast = self.sessions.library.edited(&self.cast, edits).await?;
        self.adopt(by, &cast).await
    }

    pub async fn adopt(&mut self, by: &str, cast: &LoadedCast) -> Result<()> {
        self.amend(by, |state| {
            state.cast = cast.hash.clone();
            Ok(())
        })
        .await
    }

    /// Commits, then changes the tip's newest state. Nodes below it keep theirs.
    pub async fn amend(&mut self, by: &str, change: impl FnOnce(&mut State) -> Result<()>) -> Result<()> {
        let session = Arc::clone(&self.session);
        let _writing = session.writing.lock().await;
        self.write(None).await?;
        self.switch_to_latest(self.tip()).await?;
        let mut state = self.state.clone();
        change(&mut state)?;
        state.variables.check().map_err(|problem| TurnError::TooLarge(problem.into()))?;
        let changes = state.changes_since(&self.state);
        if !changes.is_empty() {
            self.write(Some((self.tip(), Amendment { made_ms: ambient::now_ms(), by: by.into(), changes }))).await?;
            self.switch_to_latest(self.tip()).await?;
        }
        Ok(())
    }

    async fn write(&mut self, amendment: Option<(NodeId, Amendment)>) -> Result<()> {
        if self.uncommitted.is_empty() && amendment.is_none() {
            return Ok(());
        }
        let changes = self
            .uncommitted
            .iter()
            .flat_map(|node| &node.changes)
            .chain(amendment.iter().flat_map(|(_, amendment)| &amendment.changes));
        let commit = Commit {
            session: self.session.id,
            record: &self.session.record,
            is_new: self.uncommitted.first().is_some_and(|first| first.id == NodeId::ROOT),
            nodes: self.uncommitted.iter().map(|node| (Arc::clone(node), self.lookup_of(node))).collect(),
            amendment: amendment.as_ref(),
            casts: changes.filter_map(new_cast).collect(),
            now_ms: ambient::now_ms(),
        };
        self.sessions.store.commit(&commit).await?.then_some(()).ok_or(TurnError::NotFound("Session"))?;
        {
            let mut tree = self.session.tree.lock();
            self.uncommitted.drain(..).for_each(|node| tree.insert(node));
            tree.remember(self.at, self.state.clone());
            amendment.into_iter().for_each(|(node, amendment)| tree.amend(node, amendment));
        }
        self.sessions.registry.keep(&self.session);
        self.session.activity.send_modify(|_| {});
        Ok(())
    }

    /// Only replies that a client holds can lead back here. A chat's opening message repeats, so it leads nowhere.
    fn lookup_of(&self, node: &Node) -> Option<Lookup> {
        (node.message.role == Role::Assistant && !node.unseen && node.parent != NodeId::ROOT).then_some(())?;
        let opening = (node.origin == Origin::Unfinished).then(|| fingerprint::opening(&node.message)).flatten();
        let parent = self.path.binary_search_by_key(&node.parent, |other| other.id).ok().map(|at| &self.path[at]);
        let key = fingerprint::key(self.session.record.scope, opening.unwrap_or(node.fingerprint));
        Some(Lookup { key, context: parent.map(|parent| parent.fingerprint).unwrap_or_default() })
    }
}

fn new_cast(change: &Change) -> Option<ContentHash> {
    match change {
        Change::Set(path, hash) if *path == ["cast"] => hash.as_str().map(|hash| ContentHash(hash.into())),
        _ => None,
    }
}

//! Changing a Session between turns, for the admin and the stage.

use std::sync::Arc;

use super::{Branch, Engine, Result, Sessions, WriteLock};
use crate::ambient;
use crate::cast::LoadedCast;
use crate::chat::{AmendedBy, NodeId, SessionId, State};
use crate::content::Object;
use crate::state::{conform_by_hand, evaluate_template};
use crate::text::Scene;

/// A branch whose Session nobody else changes meanwhile, so that a change made from its state loses no other.
pub struct BranchEditor {
    pub branch: Branch,
    lock: WriteLock,
}

impl Sessions {
    /// Opens a node, or else the head, to be amended. It does not wait for a reply: that is settled on top.
    pub async fn edit(&self, session: SessionId, node: Option<NodeId>) -> Result<BranchEditor> {
        let lock = self.lock(session).await?;
        let branch = Branch::at(&lock.session, node.unwrap_or(lock.session.head())).await?;
        Ok(BranchEditor { branch, lock })
    }
}

impl BranchEditor {
    /// Stores `state` as an amendment made by `by`.
    pub async fn store(mut self, by: AmendedBy, state: State) -> Result<Branch> {
        self.branch.amend(by, state)?;
        self.commit().await
    }

    /// Stores what has been done to the branch.
    pub async fn commit(mut self) -> Result<Branch> {
        self.branch.commit(&self.lock).await?;
        Ok(self.branch)
    }

    /// Stores a state that a person wrote, which has to pass the card's schema if its `stat_data` differs.
    pub async fn store_by_hand(mut self, by: AmendedBy, mut state: State, engine: &Engine) -> Result<Branch> {
        let Branch { cast, state: before, .. } = &self.branch;
        if state.variables.stat_data() != before.variables.stat_data() {
            let history = self.branch.history();
            let scene = Scene::between_turns(&history, ambient::moment());
            engine.pass(cast, |sandbox| conform_by_hand(cast.game(), sandbox, scene, &mut state)).await?;
        }
        self.branch.amend_by_hand(by, state)?;
        self.commit().await
    }

    /// Renders a template with `data` as its local variables, and stores what it writes.
    pub async fn evaluate(self, by: AmendedBy, text: &str, data: &Object, engine: &Engine) -> Result<String> {
        let Branch { cast, state, .. } = &self.branch;
        let history = self.branch.history();
        let scene = Scene::between_turns(&history, ambient::moment());
        let work = |sandbox: &_| evaluate_template(cast.game(), sandbox, scene, state, text, data);
        let (rendered, state) = engine.sandboxed(work).await?;
        self.store(by, state).await?;
        Ok(rendered)
    }

    /// Switches the Session to `cast` from this node on. Existing replies keep theirs.
    pub async fn adopt(mut self, by: AmendedBy, cast: Arc<LoadedCast>) -> Result<Branch> {
        let state = State { cast: cast.hash.clone(), ..self.branch.state.clone() };
        self.branch.cast = cast;
        self.store(by, state).await
    }
}

//! A place in a Session's tree, and the nodes being added there. Nothing is stored until `commit`.

use std::borrow::Cow;
use std::sync::Arc;

use tokio::task::block_in_place;

use super::fingerprint::fingerprint;
use super::{Result, Session, Sessions, TurnError};
use crate::ambient;
use crate::chat::{Memory, Message, Node, NodeId, Origin, State, StateRef};
use crate::content::{Edit, Role};
use crate::library::LoadedCast;
use crate::reply::client_copy;
use crate::state::{Settled, Stored, open_session, settle};
use crate::text::{Expander, Scene};

#[derive(Clone)]
pub struct Branch<'a> {
    pub(super) sessions: &'a Sessions,
    pub session: Arc<Session>,
    pub cast: Arc<LoadedCast>,
    /// From below the root down to the tip.
    pub(super) path: Vec<Arc<Node>>,
    /// The state at the tip, and where it is kept.
    pub state: State,
    pub(super) at: StateRef,
    pub(super) uncommitted: Vec<Arc<Node>>,
    /// Made by scripts while those nodes were settled.
    pub(super) edits: Vec<Edit>,
}

impl<'a> Branch<'a> {
    /// The root of a new Session.
    pub(super) fn begin(sessions: &'a Sessions, session: Arc<Session>, cast: Arc<LoadedCast>) -> Self {
        let memory = Memory { seed: ambient::random() as u32, ..Memory::default() };
        let blank = State { cast: cast.hash.clone(), memory: memory.into(), ..State::default() };
        let scene = Scene::between_turns(&[], ambient::moment());
        let Settled { state, problems, edits, .. } =
            block_in_place(|| open_session(cast.game(), &sessions.sandbox, scene, &blank));
        let changes = state.changes_since(&State::default());
        let root =
            Node { id: session.reserve_node(), made_ms: scene.moment.unix_ms, changes, problems, ..Node::default() };
        Self {
            sessions,
            session,
            cast,
            path: Vec::new(),
            state,
            at: StateRef::default(),
            uncommitted: vec![root.into()],
            edits,
        }
    }

    /// At an existing node, with all its amendments.
    pub async fn at(sessions: &'a Sessions, session: &Arc<Session>, node: NodeId) -> Result<Self> {
        let (path, at, state) = {
            let mut tree = session.tree.lock();
            tree.node(node).ok_or(TurnError::NotFound("message"))?;
            let at = tree.latest(node);
            (tree.path(node).into_iter().cloned().collect(), at, tree.state(at)?)
        };
        let cast = sessions.library.cast(&state.cast).await?;
        Ok(Self {
            sessions,
            session: Arc::clone(session),
            cast,
            path,
            state,
            at,
            uncommitted: Vec::new(),
            edits: Vec::new(),
        })
    }

    /// At the most recently made node, which is where the player is.
    pub async fn at_newest(sessions: &'a Sessions, session: &Arc<Session>) -> Result<Self> {
        let newest = session.tree.lock().newest();
        Self::at(sessions, session, newest).await
    }

    pub fn tip(&self) -> NodeId {
        self.path.last().map_or(NodeId::ROOT, |node| node.id)
    }

    /// The story so far: from the last greeting on, as scripts have rewritten it.
    pub fn history(&self) -> Vec<Arc<Node>> {
        history_of(&self.path, &self.state).into_owned()
    }

    /// Takes on a state that is kept elsewhere in the tree.
    pub(super) async fn switch_to(&mut self, at: StateRef) -> Result<()> {
        if at != self.at {
            (self.state, self.at) = (self.state_at(at)?, at);
        }
        if self.state.cast != self.cast.hash {
            self.cast = self.sessions.library.cast(&self.state.cast).await?;
        }
        Ok(())
    }

    fn state_at(&self, at: StateRef) -> Result<State> {
        match self.uncommitted.iter().find(|node| node.id == at.0) {
            None => self.session.tree.lock().state(at),
            Some(node) => {
                let base = if node.id == NodeId::ROOT { State::default() } else { self.state_at(node.base)? };
                base.with_changes(&node.changes).map_err(|_| TurnError::Damaged)
            }
        }
    }

    pub(super) async fn switch_to_latest(&mut self, node: NodeId) -> Result<()> {
        let at = self.session.tree.lock().latest(node);
        self.switch_to(at).await
    }

    /// Adds a node under the tip. `state` is the one after it.
    pub(super) fn push(&mut self, node: Node, state: State) -> Arc<Node> {
        let (id, changes) = (self.session.reserve_node(), state.changes_since(&self.state));
        let node =
            Arc::new(Node { id, parent: self.tip(), made_ms: ambient::now_ms(), base: self.at, changes, ..node });
        self.path.push(Arc::clone(&node));
        self.uncommitted.push(Arc::clone(&node));
        (self.state, self.at) = (state, StateRef(id, 0));
        node
    }

    /// What `text` would make of `before` as the next message.
    pub(super) fn settle(&mut self, before: &State, text: &str, stored: Stored) -> Settled {
        let history =
            if let Stored::Greeting(_) = stored { Cow::default() } else { history_of(&self.path, &self.state) };
        let scene = Scene::between_turns(&history, ambient::moment());
        let mut settled =
            block_in_place(|| settle(self.cast.game(), &self.sessions.sandbox, scene, before, text, stored));
        self.edits.append(&mut settled.edits);
        settled
    }

    pub(super) fn push_message(&mut self, message: &Message, unseen: bool) {
        let Settled { text, state, problems, .. } =
            self.settle(&self.state.clone(), &message.text, Stored::Message(message.role));
        self.push(
            Node {
                message: message.with_text(text),
                fingerprint: fingerprint(message),
                unseen,
                problems,
                ..Node::default()
            },
            state,
        );
    }

    /// Gives the client's copy, or None if the card has no such greeting.
    pub(super) fn push_greeting(&mut self, index: usize, unseen: bool) -> Option<String> {
        let (node, state, shown) = self.settle_greeting(index)?;
        self.push(Node { unseen, ..node }, state);
        Some(shown)
    }

    pub(super) fn settle_greeting(&mut self, index: usize) -> Option<(Node, State, String)> {
        let cast = Arc::clone(&self.cast);
        let Settled { text, state, problems, .. } =
            self.settle(&self.state.clone(), cast.content().card.greetings.get(index)?, Stored::Greeting(index));
        let shown = self.client_copy(&text, &state);
        let fingerprint = fingerprint(&Message::new(Role::Assistant, shown.as_str()));
        Some((
            Node {
                origin: Origin::Greeting(index),
                message: Message::new(Role::Assistant, text),
                fingerprint,
                problems,
                ..Node::default()
            },
            state,
            shown,
        ))
    }

    pub fn with_expander<T>(&self, state: &State, work: impl FnOnce(&mut Expander) -> T) -> T {
        let scene = Scene::between_turns(&self.path, ambient::moment());
        block_in_place(|| work(&mut Expander::new(&self.cast.game().vocabulary, scene, state)))
    }

    pub(super) fn client_copy(&self, text: &str, state: &State) -> String {
        self.with_expander(state, |expander| {
            client_copy(text, self.cast.held_tags(state), &self.cast.game().rules, expander)
        })
    }
}

pub(super) fn history_of<'p>(path: &'p [Arc<Node>], state: &State) -> Cow<'p, [Arc<Node>]> {
    let start = path.iter().rposition(|node| matches!(node.origin, Origin::Greeting(_))).unwrap_or(0);
    let rewritten = |node: &Arc<Node>| match state.memory.rewrites.get(&node.id) {
        None => Some(Arc::clone(node)),
        Some(text) => {
            text.clone().map(|text| Node { message: node.message.with_text(text), ..Node::clone(node) }.into())
        }
    };
    let told = &path[start..];
    if state.memory.rewrites.is_empty() { told.into() } else { told.iter().filter_map(rewritten).collect() }
}

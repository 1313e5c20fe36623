//! A place in a Session's tree, and the nodes being added there. Nothing is stored until `commit`.

use std::borrow::Cow;
use std::sync::Arc;

use tokio::task::block_in_place;

use super::fingerprint::{self, fingerprint};
use super::graft::{Graft, Step};
use super::sent::Sent;
use super::{Result, Session, Sessions, TurnError};
use crate::ambient;
use crate::chat::{Amendment, Change, ContentHash, Memory, Message, Node, NodeId, Origin, State, StateRef};
use crate::content::{Edit, Role};
use crate::library::LoadedCast;
use crate::reply::client_copy;
use crate::state::{Settled, Stored, open_session, settle};
use crate::store::{Commit, Lookup};
use crate::text::{Expander, Scene, Template};

/// The resemblance from which a text counts as a greeting that was edited, or whose dice fell otherwise.
const EDITED_GREETING: f64 = 0.8;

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
    uncommitted: Vec<Arc<Node>>,
    /// Made by scripts while those nodes were settled.
    edits: Vec<Edit>,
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

    pub(super) async fn grow(&mut self, graft: &Graft<'_>) -> Result<()> {
        for step in &graft.steps {
            match step {
                Step::Copy(known) => {
                    self.switch_to_latest(known.id).await?;
                    self.push(Node { turn: None, ..Node::clone(known) }, self.state.clone());
                }
                Step::Edit(sent, like) => {
                    self.switch_to_latest(like.id).await?;
                    let origin = if let Origin::Greeting(_) = like.origin { like.origin } else { Origin::Edited };
                    let node = Node {
                        origin,
                        message: sent.message.clone(),
                        fingerprint: sent.fingerprint(),
                        lore: like.lore.clone(),
                        ..Node::default()
                    };
                    self.push(node, self.state.clone());
                }
                Step::Adopt(sent) if self.path.is_empty() && sent.role() == Role::Assistant => {
                    self.adopt_greeting(sent)
                }
                Step::Adopt(sent) => self.push_message(&sent.message, false),
            }
        }
        Ok(())
    }

    /// If the text is one of the card's greetings, that greeting's variables come with it.
    fn adopt_greeting(&mut self, sent: &Sent) {
        let (greetings, names) = (&self.cast.content().card.greetings, &self.cast.game().vocabulary);
        let likeness = |index: &usize| {
            let text = Template::fill_names(&greetings[*index], &names.character, &names.user);
            (fingerprint::resemblance(
                &sent.message,
                &Node { message: Message::new(Role::Assistant, text), ..Node::default() },
            ) * 1e6) as u64
        };
        let likeliest = (0..greetings.len()).rev().max_by_key(likeness).and_then(|index| self.settle_greeting(index));
        let is_same = |(node, ..): &(Node, State, String)| {
            sent.matches(node) || fingerprint::resemblance(&sent.message, node) >= EDITED_GREETING
        };
        match likeliest.filter(is_same) {
            Some((node, state, _)) if sent.matches(&node) => drop(self.push(node, state)),
            Some((node, state, _)) => {
                self.push(Node { message: sent.message.clone(), fingerprint: sent.fingerprint(), ..node }, state);
            }
            None => self.push_message(&sent.message, false),
        }
    }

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

fn new_cast(change: &Change) -> Option<ContentHash> {
    match change {
        Change::Set(path, hash) if *path == ["cast"] => hash.as_str().map(|hash| ContentHash(hash.into())),
        _ => None,
    }
}

//! A place in a Session's tree, and what is being added there. Nothing is stored until `commit`.

use std::sync::Arc;

use super::{Engine, Missing, OpenSession, Result, SessionError, TurnSource, WriteLock};
use crate::ambient;
use crate::cast::LoadedCast;
use crate::chat::{
    AmendedBy, Amendment, Change, ContentHash, Fingerprint, GameState, Lineage, Node, NodeId, NodeOrigin, Outline,
    Setting, State, StateRef, StoryCasts, StorySettings,
};
use crate::content::{CastEdit, Role};
use crate::reply::client_copy;
use crate::session::fingerprint::{digest, opening};
use crate::session::{CommandPlace, Lookup, PathNode, SentMessage, history_of, story_of};
use crate::state::{Settlement, open_session};
use crate::store::{CommandRun, Commit, NewNode};
use crate::text::{Expander, Scene};
use crate::words::Language;

/// The path to one node, its *tip*, with the state and cast there and the story's settings.
#[derive(Clone)]
pub struct Branch {
    pub session: OpenSession,
    pub cast: Arc<LoadedCast>,
    /// From below the root down to the tip.
    pub path: Vec<PathNode>,
    pub state: State,
    /// Where `state` is kept.
    pub at: StateRef,
    pub settings: Arc<StorySettings>,
    pub(super) pending: Commit,
}

/// Whether the chat client has seen a message, and how the message is recognised if it comes back.
#[derive(Clone, Copy)]
pub struct ClientView {
    /// A message that was made on the stage is unseen.
    pub source: TurnSource,
    /// Of the message as the client holds it.
    pub fingerprint: Fingerprint,
    /// Of the exact text that the client holds, if that is not the node's own.
    pub digest: Option<Fingerprint>,
    /// For a player's line, what [`Outline`] keeps under these names.
    pub unstamped: Option<Fingerprint>,
    pub has_lead_in: bool,
    /// A hash of how the client that asked for it names itself.
    pub device: Option<u32>,
}

impl ClientView {
    /// Returns the view of a message that is recognised by `fingerprint`.
    pub fn new(source: TurnSource, fingerprint: Fingerprint) -> Self {
        Self { source, fingerprint, digest: None, unstamped: None, has_lead_in: false, device: None }
    }

    /// Returns the view of a node that no client will send back.
    pub fn without_message(source: TurnSource) -> Self {
        Self::new(source, Fingerprint::default())
    }

    /// Returns the view of a message that a chat client has sent.
    pub fn of(sent: &SentMessage) -> Self {
        let view = Self::new(TurnSource::Client, sent.fingerprint());
        let digest = sent.command.as_ref().map(|_| sent.digest);
        Self { digest, unstamped: sent.unstamped(), has_lead_in: sent.has_lead_in, ..view }
    }

    /// Returns the view of a command that stands in the story. It has a `place` in a chat client, and none on the stage.
    pub fn of_command(place: Option<CommandPlace>) -> Self {
        let Some(place) = place else { return Self::without_message(TurnSource::Stage) };
        let view = Self::new(TurnSource::Client, place.fingerprint);
        Self { digest: Some(place.digest), has_lead_in: place.has_lead_in, ..view }
    }
}

impl Branch {
    /// Returns the root of a new Session.
    pub async fn begin(session: OpenSession, cast: Arc<LoadedCast>, engine: &Engine) -> Result<Self> {
        let opened = opening_of(&cast, engine).await?;
        let pending = Commit { record: Some(session.record().clone()), ..Commit::default() };
        let (state, at, settings) = Default::default();
        let mut branch = Self { session, cast, path: Vec::new(), state, at, settings, pending };
        let profile = branch.session.record().profile.clone();
        let current = branch.cast.hash.clone();
        let pinned = [(profile.clone(), current.clone())].into();
        branch.revise(Setting::Profile, |settings| settings.casts = StoryCasts { pinned, profile, current });
        let state = branch.with_edits(opened.state, opened.edits).await?;
        let root = Node { problems: opened.problems, ..Node::default() };
        branch.push(root, ClientView::without_message(TurnSource::Client), state);
        // The root has no message, so it is on no path.
        branch.path.clear();
        Ok(branch)
    }

    /// Returns the branch at a stored node, with all its amendments.
    pub async fn at(session: &OpenSession, node: NodeId) -> Result<Self> {
        let latest = session.tree(|tree| tree.outline(node).map(|_| tree.latest(node)));
        let at = latest.ok_or(SessionError::NotFound(Missing::Message))?;
        let path = session.nodes(|tree| tree.path(node)).await?;
        let state = session.state(at).await?;
        let cast = session.casts().load(&state.cast).await?;
        let pending = Commit { expected: vec![at], ..Commit::default() };
        Ok(Self { session: session.clone(), cast, path, state, at, settings: session.settings(), pending })
    }

    /// Returns the branch at the Session's head, which is where the player is.
    pub async fn at_head(session: &OpenSession) -> Result<Self> {
        Self::at(session, session.head()).await
    }

    /// Returns the language of commands and notices, for a client that prefers `accepted`.
    pub fn language(&self, accepted: Language) -> Language {
        self.cast.content().settings.language.or(accepted)
    }

    /// Returns the last node of the path.
    pub fn tip(&self) -> NodeId {
        self.path.last().map_or(NodeId::ROOT, |last| last.outline.id)
    }

    /// Returns the story so far, as the player has it.
    pub fn story(&self) -> Vec<PathNode> {
        story_of(&self.path, &self.state.game, &self.settings)
    }

    /// Returns the story so far, as the model and scripts get it.
    pub fn history(&self) -> Vec<Arc<Node>> {
        history_of(&self.path, &self.state.game, &self.settings)
    }

    /// Runs work that expands macros at the tip, with the variables of `state`.
    pub fn with_expander<T>(&self, state: &State, work: impl FnOnce(&mut Expander) -> T) -> T {
        let history = self.history();
        let scene = Scene::between_turns(&history, ambient::moment());
        work(&mut Expander::new(&self.cast.game().vocabulary, scene, state))
    }

    /// Returns a stored text as a chat client is shown it.
    pub fn client_copy(&self, text: &str, state: &State) -> String {
        let tags = self.cast.held_tags(state);
        self.with_expander(state, |expander| client_copy(text, tags, &self.cast.game().rules, expander))
    }

    /// Goes on from a state that is stored elsewhere in the tree.
    pub async fn switch_to(&mut self, at: StateRef) -> Result<()> {
        if at != self.at {
            self.state = self.session.state(at).await?;
            self.at = at;
        }
        self.load_cast().await
    }

    /// Makes `cast` the one that the state names.
    pub async fn load_cast(&mut self) -> Result<()> {
        self.use_cast(&self.state.cast.clone()).await
    }

    /// Makes `cast` the one with this hash, for the same speaker.
    pub async fn use_cast(&mut self, hash: &ContentHash) -> Result<()> {
        if *hash != self.cast.hash {
            self.cast = self.session.casts().load_for(hash, self.cast.speaker().map(|name| &**name)).await?;
        }
        Ok(())
    }

    /// Takes on the cast that a member of the group speaks with or, with `None`, the one for between replies.
    pub async fn hand_to(&mut self, speaker: Option<&str>) -> Result<()> {
        if self.cast.content().is_group() {
            self.cast = self.session.casts().load_for(&self.cast.hash, speaker).await?;
        }
        Ok(())
    }

    /// Returns `state` with the cast that scripts' edits make of this branch's, and takes that cast on.
    pub async fn with_edits(&mut self, state: State, edits: Vec<CastEdit>) -> Result<State> {
        if edits.is_empty() {
            return Ok(state);
        }
        let speaker = self.cast.speaker().cloned();
        self.cast = self.session.casts().edited(&self.cast, edits).await?;
        self.hand_to(speaker.as_deref()).await?;
        Ok(State { cast: self.cast.hash.clone(), ..state })
    }

    /// Adds a node below the tip, under the id that was reserved for it or else a new one. `state` is the one after it.
    pub fn push(&mut self, node: Node, view: ClientView, state: State) {
        let changes = state.changes_since(&self.state);
        self.append(node, view, Lineage::Own, self.at, changes);
        self.state = state;
    }

    /// Adds a node below the tip that has the state at `base`. That state is not loaded.
    pub fn push_inheriting(&mut self, node: Node, view: ClientView, base: StateRef) {
        self.append(node, view, Lineage::Inherited, base, Vec::new());
    }

    /// Adds a copy of a stored node below the tip. Its state, which is not loaded, is the original's latest.
    pub fn push_copy(&mut self, known: &PathNode) {
        let outline = Outline {
            id: self.session.presence.reserve_node(),
            parent: self.tip(),
            made_ms: ambient::now_ms(),
            lineage: Lineage::Copied(known.outline.original()),
            base: self.session.tree(|tree| tree.latest(known.outline.id)),
            ..known.outline
        };
        self.add(NewNode { outline, node: Arc::clone(&known.node), changes: Vec::new() });
    }

    fn append(&mut self, node: Node, view: ClientView, lineage: Lineage, base: StateRef, changes: Vec<Change>) {
        let id = if node.id == NodeId::ROOT { self.session.presence.reserve_node() } else { node.id };
        let made_ms = if node.made_ms == 0 { ambient::now_ms() } else { node.made_ms };
        let outline = Outline {
            id,
            parent: self.tip(),
            made_ms,
            role: node.message.role,
            origin: node.origin,
            lineage,
            fingerprint: view.fingerprint,
            digest: view.digest.unwrap_or_else(|| digest(&node.message)),
            unstamped: view.unstamped,
            has_lead_in: view.has_lead_in,
            unseen: view.source == TurnSource::Stage,
            is_turn: node.turn.is_some(),
            device: view.device,
            base,
        };
        self.add(NewNode { outline, node: Node { id, made_ms, ..node }.into(), changes });
    }

    fn add(&mut self, new: NewNode) {
        let lookups = self.lookups_of(&new);
        self.pending.lookups.extend(lookups.into_iter().map(|lookup| (new.outline.id, lookup)));
        self.path.push(PathNode { outline: new.outline, node: Arc::clone(&new.node) });
        self.at = StateRef::unamended(new.outline.id);
        self.pending.nodes.push(new);
    }

    /// Returns the index entries that find a reply later: by all of it or, if it was stopped, by how it begins.
    ///
    /// Stage turns get none, as no client has seen them. Nor does a chat's opening message, which is the same in many.
    fn lookups_of(&self, NewNode { outline, node, .. }: &NewNode) -> Vec<Lookup> {
        let is_greeting = outline.origin.is_greeting();
        // A group's client may bring a greeting from each member.
        let is_brought_first =
            outline.origin == NodeOrigin::Client && self.path.iter().all(|step| step.outline.role == Role::Assistant);
        let is_opening = (outline.parent == NodeId::ROOT || is_greeting || is_brought_first) && !outline.is_turn;
        if !outline.is_seen_reply() || is_opening {
            return Vec::new();
        }
        let context = self.path.last().map(|parent| parent.outline.fingerprint).unwrap_or_default();
        let beginning = if outline.is_turn && outline.original() == outline.id { opening(&node.message) } else { None };
        let keys = [outline.fingerprint].into_iter().chain(beginning);
        keys.flat_map(|key| self.session.record().scopes().map(move |scope| scope.reply(key, context))).collect()
    }

    /// Makes `state` the tip's, as an amendment made by `by`. Nodes below keep theirs. Returns whether it differs.
    pub fn amend(&mut self, by: AmendedBy, state: State) -> Result<bool> {
        state.variables.check().map_err(SessionError::TooLarge)?;
        let changes = state.changes_since(&self.state);
        if changes.is_empty() {
            return Ok(false);
        }
        self.at.amendments += 1;
        self.pending.amendments.push((self.at, Amendment { made_ms: ambient::now_ms(), by, changes }));
        self.state = state;
        Ok(true)
    }

    /// Makes the tip the Session's head, once committed.
    pub fn select(&mut self) {
        if self.session.head() != self.tip() {
            self.pending.head = Some(self.tip());
        }
    }

    /// Returns the nodes that have been added and are not stored yet, oldest first.
    pub fn new_nodes(&self) -> &[NewNode] {
        &self.pending.nodes
    }

    /// Lets a later request find the tip by this entry of the index, once committed.
    pub fn index_tip(&mut self, lookup: Lookup) {
        self.pending.lookups.push((self.tip(), lookup));
    }

    /// Keeps a command's answer for when it is sent again at the same `place`, once committed.
    pub fn keep_command_run(&mut self, place: u64, run: CommandRun) {
        self.pending.command_run = Some((place, run));
    }

    /// Stores what has been added, all or none.
    pub async fn commit(&mut self, lock: &WriteLock) -> Result<()> {
        let commit = std::mem::replace(&mut self.pending, Commit { expected: vec![self.at], ..Commit::default() });
        if commit.is_empty() { Ok(()) } else { lock.commit(commit, self.at, &self.state, &self.settings).await }
    }
}

/// Returns what a Session begins with under a cast. That is its first revision of the settings.
pub(super) async fn opening_of(cast: &LoadedCast, engine: &Engine) -> Result<Settlement> {
    let game = GameState { seed: ambient::random() as u32, settings_revision: 1, ..GameState::default() };
    let blank = State { cast: cast.hash.clone(), game: game.into(), ..State::default() };
    let scene = Scene::between_turns(&[], ambient::moment());
    Ok(engine.pass(cast, |sandbox| open_session(cast.game(), sandbox, scene, &blank)).await?)
}

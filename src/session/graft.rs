//! Working out how the client's history follows the tree, and where it branches off.
//!
//! The client always wins on text. State follows the node that a message is, or once was.

use super::align::{Partner, align};
use super::fingerprint::silence;
use super::{Anchor, SentHistory, SentMessage, Tree};
use crate::chat::{NodeId, NodeOrigin, Outline};
use crate::content::Role;

/// The plan for making the client's history a path of the tree.
#[derive(Debug, Default)]
pub struct Graft<'a> {
    /// The last node of that path that already exists.
    pub stock: NodeId,
    /// The nodes to make below it.
    pub steps: Vec<GraftStep<'a>>,
    /// How many nodes at the start of the path the client cut off.
    pub restored: usize,
    /// Those of them that the player seems to have deleted: their first line, with or without its reply.
    pub deleted_opening: Vec<NodeId>,
}

/// One node of the path that the client means.
#[derive(Debug, Clone, Copy)]
pub enum GraftStep<'a> {
    /// A known message, with its raw text and state.
    Copy(NodeId),
    /// The client's text, with the state of this reply.
    Edit(&'a SentMessage, NodeId),
    /// A message that has to be settled, and the line that it takes the place of, if any.
    Adopt(&'a SentMessage, Option<NodeId>),
}

impl<'a> GraftStep<'a> {
    /// Returns the message, if it is new to the tree.
    pub fn adopted(self) -> Option<&'a SentMessage> {
        if let Self::Adopt(sent, _) = self { Some(sent) } else { None }
    }

    /// Returns the node whose state it takes, if it is a copy or an edit.
    pub fn known(self) -> Option<NodeId> {
        match self {
            Self::Copy(known) | Self::Edit(_, known) => Some(known),
            Self::Adopt(..) => None,
        }
    }
}

impl<'a> Graft<'a> {
    /// Plans the path to the end of `history`, which is tied to the tree at `anchor`.
    pub fn plan(tree: &Tree, history: &'a SentHistory, anchor: Anchor) -> Self {
        let (known, rest) = history.messages.split_at(anchor.covered);
        let path = tree.path(anchor.node);
        let partners = align(&path, known);
        let restored = partners.iter().find_map(|partner| partner.position()).unwrap_or(path.len());

        let mut wanted: Vec<_> = path[..restored].iter().map(|node| GraftStep::Copy(node.id)).collect();
        match (&history.preface, path[..restored].first()) {
            (Some(preface), Some(greeting)) if !preface.matches(greeting) => {
                wanted[0] = GraftStep::Edit(preface, greeting.id)
            }
            (Some(preface), None) if path.is_empty() => wanted.push(GraftStep::Adopt(preface, None)),
            _ => {}
        }
        wanted.extend(known_steps(tree, &path, known, &partners, restored));
        wanted.extend(later_steps(tree, history, anchor.node, rest));

        let deleted_opening = deleted_opening(tree, &path, restored, history);
        let mut graft = Self { restored, deleted_opening, ..Self::default() };
        for step in wanted {
            let existing = if graft.steps.is_empty() { existing_child(tree, graft.stock, step) } else { None };
            match existing {
                Some(child) => graft.stock = child,
                None => graft.steps.push(step),
            }
        }
        graft
    }

    /// Returns the steps up to the last that the tree knows, and the new messages after those.
    pub fn known_and_new(&self) -> (&[GraftStep<'a>], &[GraftStep<'a>]) {
        self.steps.split_at(self.steps.iter().rposition(|step| step.known().is_some()).map_or(0, |last| last + 1))
    }
}

/// Returns the first line and its reply, if the client lacks the line and nothing else but that reply.
///
/// A client that cuts its history looks the same for one turn. Its next request lacks more.
fn deleted_opening(tree: &Tree, path: &[&Outline], restored: usize, history: &SentHistory) -> Vec<NodeId> {
    let (lacking, held) = path.split_at(restored);
    let greetings = lacking.iter().take_while(|node| node.origin.is_greeting()).count();
    let greetings = greetings.max(usize::from(history.keeps_greeting)).min(lacking.len());
    let Some((line, replies)) = lacking[greetings..].split_first() else { return Vec::new() };
    let is_one_exchange = line.role == Role::User && replies.iter().all(|node| node.role != Role::User);
    let first_sent = history.messages.first();
    // This line may have moved up, into the place of one that was deleted.
    let lacks_command = (!history.keeps_greeting && tree.children(line.parent).any(|first| first.has_lead_in))
        || held.first().zip(first_sent).is_some_and(|(next, sent)| next.has_lead_in && !sent.has_lead_in);
    if !is_one_exchange || lacks_command || history.is_resumed || lacking.iter().any(|node| node.unseen) {
        return Vec::new();
    }
    lacking[greetings..].iter().map(|node| node.original()).collect()
}

/// Returns the steps for the messages up to the anchor, with the nodes between them that no client holds.
fn known_steps<'a>(
    tree: &Tree,
    path: &[&Outline],
    sent: &'a [SentMessage],
    partners: &[Partner],
    restored: usize,
) -> Vec<GraftStep<'a>> {
    let stays = unheld_nodes_that_stay(path, partners);
    let unheld = |from: usize, to: usize| (from..to).filter(|at| stays[*at]).map(|at| GraftStep::Copy(path[at].id));
    let mut steps = Vec::new();
    let mut next = restored;
    for (message, partner) in sent.iter().zip(partners) {
        if let Some(position) = partner.position() {
            steps.extend(unheld(next, position));
            next = position + 1;
        }
        steps.push(match *partner {
            Partner::Same(position) => GraftStep::Copy(path[position].id),
            Partner::Replaced(position) if message.role() == Role::Assistant => {
                let old = path[position];
                let swipe = tree.children(old.parent).rfind(|sibling| message.matches(sibling));
                swipe.map_or(GraftStep::Edit(message, old.id), |swipe| GraftStep::Copy(swipe.id))
            }
            Partner::Replaced(position) => GraftStep::Adopt(message, Some(path[position].id)),
            Partner::None => GraftStep::Adopt(message, None),
        });
    }
    // A command's mark leads to the stage turns that it was given after.
    if path.last().is_some_and(|anchor| anchor.unseen) {
        steps.extend(path[next..].iter().take_while(|node| node.unseen).map(|node| GraftStep::Copy(node.id)));
    }
    steps
}

/// Returns, for each node of the path, whether it stays although the client lacks it.
///
/// Stage turns are quoted in the reply that follows them, so they go only when that reply and its message are deleted.
fn unheld_nodes_that_stay(path: &[&Outline], partners: &[Partner]) -> Vec<bool> {
    let mut is_held = vec![false; path.len()];
    for position in partners.iter().filter_map(|partner| partner.position()) {
        is_held[position] = true;
    }
    let mut stays = vec![false; path.len()];
    let mut next_is_held = false;
    let mut next_reply_is_held = false;
    for (position, node) in path.iter().enumerate().rev() {
        // A player who tidies a command away does not want back what it took from the story.
        if node.unseen || (is_silent(node) || node.is_seen_rewind()) && !is_held[position] {
            stays[position] = next_is_held || next_reply_is_held;
            continue;
        }
        next_is_held = is_held[position];
        if node.role == Role::Assistant {
            next_reply_is_held = is_held[position];
        }
    }
    // What has been deleted cannot be taken back.
    for position in 1..path.len() {
        if path[position].origin == NodeOrigin::Retraction {
            stays[position] &= is_held[position - 1] || stays[position - 1] || !is_held[..position].contains(&true);
        }
    }
    stays
}

/// Returns whether a reply was all update block. It shows as nothing, so some clients leave it out.
fn is_silent(node: &Outline) -> bool {
    node.origin == NodeOrigin::Model && node.fingerprint == silence()
}

/// Returns the steps for the messages after the anchor, each after whatever the stage has played before it.
fn later_steps<'a>(tree: &Tree, history: &SentHistory, anchor: NodeId, rest: &'a [SentMessage]) -> Vec<GraftStep<'a>> {
    let mut steps = Vec::new();
    let mut last = Some(anchor);
    for message in rest {
        if message.role() == Role::User {
            last = last.map(|last| catch_up(tree, last, &mut steps));
        }
        if let Some(rewind) = marked_rewind(tree, history, message) {
            steps.extend(rewind.iter().map(|node| GraftStep::Copy(node.id)));
            last = rewind.last().map(|node| node.id);
            continue;
        }
        let settled_before =
            |last| tree.children(last).rfind(|child| !child.unseen && message.may_be_restamp_of(child));
        let adoption = GraftStep::Adopt(message, last.and_then(settled_before).map(|child| child.id));
        last = last.and_then(|last| existing_child(tree, last, adoption));
        steps.push(last.map_or(adoption, GraftStep::Copy));
    }
    if let Some(last) = last.filter(|_| history.command.is_some()) {
        catch_up(tree, last, &mut steps);
    }
    steps
}

/// Returns the nodes that a command made in going back, if the mark on its answer leads to them.
fn marked_rewind<'t>(tree: &'t Tree, history: &SentHistory, message: &SentMessage) -> Option<Vec<&'t Outline>> {
    let mark = message.command.as_ref()?.mark?;
    history.mark.filter(|(newest, _)| newest.session == mark.session)?;
    let loaded = tree.upwards(mark.node).take_while(|node| node.unseen).count();
    let mut nodes: Vec<_> = tree.upwards(mark.node).take(loaded + 1).collect();
    nodes.reverse();
    nodes.first().is_some_and(|first| first.is_seen_rewind() && message.matches(first)).then_some(nodes)
}

/// Adds what has happened after `node` out of the client's sight, and returns the last of it.
fn catch_up(tree: &Tree, node: NodeId, steps: &mut Vec<GraftStep>) -> NodeId {
    let silent = tree.children(node).next_back().filter(|child| is_silent(child) && !child.unseen);
    let missed = silent.into_iter().chain(tree.stage_turns_after(silent.map_or(node, |silent| silent.id)));
    let mut last = node;
    for missed in missed {
        steps.push(GraftStep::Copy(missed.id));
        last = missed.id;
    }
    last
}

/// Returns the child that already is what the step would make. One that began from an older state is not.
fn existing_child(tree: &Tree, parent: NodeId, step: GraftStep) -> Option<NodeId> {
    let found = match step {
        GraftStep::Copy(known) if tree.outline(known)?.parent == parent => return Some(known),
        GraftStep::Copy(known) => {
            let original = tree.outline(known)?.original();
            tree.children(parent).rfind(|child| child.original() == original && child.base == tree.latest(known))
        }
        GraftStep::Edit(sent, like) => {
            tree.children(parent).rfind(|child| sent.matches(child) && child.base == tree.latest(like))
        }
        GraftStep::Adopt(sent, _) => {
            // A command has run, and is not run again.
            let is_current = |child: &Outline| child.base == tree.latest(parent) || sent.command.is_some();
            tree.children(parent).rfind(|child| !child.unseen && sent.matches(child) && is_current(child))
        }
    };
    found.map(|child| child.id)
}

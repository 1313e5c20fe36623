//! Judging whether a reply that the client holds is one of the tree's.

use super::align::{agreement, align};
use super::fingerprint::{essence, is_beginning_of, resemblance};
use super::{SentHistory, Tree};
use crate::chat::{Message, Node, NodeId, Outline};
use crate::content::Role;

/// A reply this long is no coincidence, even if its neighbours were edited.
const DISTINCTIVE_BYTES: usize = 80;
/// A short reply that nothing confirms counts only among this many of its Session's last.
const RECENT_REPLIES: usize = 2;
/// Below this, a changed message is another message.
pub(super) const EDIT_RESEMBLANCE: f64 = 0.5;

/// Where the known part of a client's history ends.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct Anchor {
    pub node: NodeId,
    /// How many of the client's messages lead up to it.
    pub covered: usize,
}

/// How well a node serves as an anchor. Greater is better, field by field.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct MatchScore {
    /// False if the client has given the Session's character another name.
    pub is_same_character: bool,
    /// Whether it has what the commands that follow it in the history have changed.
    has_amendments: bool,
    /// How many of the client's messages it explains.
    pub agreement: usize,
    /// Whether nothing need have been deleted just before the reply.
    is_adjacent: bool,
    /// Whether the client's own id for the conversation is that of the Session.
    pub is_same_conversation: bool,
    made_ms: i64,
    id: NodeId,
}

/// Returns the merit of an anchor whose node has the reply's fingerprint or first words, if it is confirmed.
///
/// The texts of the node and its parent must be loaded.
pub fn judge(tree: &Tree, history: &SentHistory, anchor: Anchor) -> Option<MatchScore> {
    let sent = &history.messages[..anchor.covered];
    let reply = sent.last()?;
    let outline = tree.outline(anchor.node)?;
    let is_stopped = !reply.matches(outline);
    if is_stopped && !is_beginning_of(&reply.message, tree.text(anchor.node)?) {
        return None;
    }
    let next = history.messages.get(anchor.covered);
    let below = || tree.below(anchor.node, |node| node.unseen);
    let is_followed = next.is_some_and(|next| below().into_iter().any(|child| next.matches(child)));
    let agreement =
        agreement(&align(&tree.path(anchor.node), sent)) + usize::from(is_stopped) + usize::from(is_followed);
    let is_confirmed = agreement > 1
        || history.mark.is_some()
        || is_distinctive(&reply.message)
        || is_recent(tree, outline) && could_follow(tree, history, anchor);
    let seen_parent = tree.upwards(outline.parent).find(|node| !node.unseen);
    let previous = sent[..sent.len() - 1].last();
    is_confirmed.then(|| MatchScore {
        is_adjacent: previous.zip(seen_parent).is_some_and(|(previous, parent)| previous.matches(parent)),
        has_amendments: has_amendments(tree, history, anchor),
        agreement,
        is_same_conversation: false,
        is_same_character: true,
        made_ms: outline.made_ms,
        id: anchor.node,
    })
}

/// Returns whether a reply is too long for two stories to share by chance.
pub fn is_distinctive(reply: &Message) -> bool {
    essence(reply).len() >= DISTINCTIVE_BYTES
}

/// Sets the greeting apart if it opens the history, so that what is missing below it counts as cut, and not as deleted.
///
/// Returns the anchor as it then is.
pub fn set_greeting_apart(tree: &Tree, history: &mut SentHistory, anchor: Anchor) -> Anchor {
    let Some(first) = history.messages.first().filter(|first| first.role() == Role::Assistant) else { return anchor };
    let is_above_anchor = matches!(tree.path(anchor.node).as_slice(), [top, _, ..] if first.matches(top));
    if !is_above_anchor || anchor.covered == 0 {
        return anchor;
    }
    history.preface = Some(first.clone());
    history.keeps_greeting = true;
    history.remove(0);
    Anchor { covered: anchor.covered - 1, ..anchor }
}

/// Returns whether a reply is recent: on the way to the head, or among all replies, as after a swipe.
fn is_recent(tree: &Tree, reply: &Outline) -> bool {
    let on_the_way = tree.upwards(tree.head).filter(|node| node.is_seen_reply()).take(RECENT_REPLIES);
    let newest = tree.outlines().rev().filter(|node| node.is_seen_reply()).take(RECENT_REPLIES);
    on_the_way.chain(newest).any(|recent| recent.id == reply.id || recent.parent == reply.parent)
}

/// Returns whether the message before the reply, if the client sent one, could be an edit of the node's parent.
fn could_follow(tree: &Tree, history: &SentHistory, anchor: Anchor) -> bool {
    let Some(previous) = history.messages[..anchor.covered - 1].last() else { return true };
    let parent = tree.outline(anchor.node).and_then(|outline| tree.text(outline.parent));
    parent.is_some_and(|parent| is_edit_of(&previous.message, parent))
}

/// Returns whether a message is like enough to the node's to be that, edited or cut short.
pub fn is_edit_of(message: &Message, node: &Node) -> bool {
    resemblance(message, node) >= EDIT_RESEMBLANCE
}

fn has_amendments(tree: &Tree, history: &SentHistory, anchor: Anchor) -> bool {
    marked_reply(tree, history, anchor.covered)
        .is_some_and(|marked| tree.inheritance(anchor.node).any(|at| at == tree.latest(marked)))
}

/// Returns the reply at which a command was given, if the newest mark comes after `covered` messages.
pub(super) fn marked_reply(tree: &Tree, history: &SentHistory, covered: usize) -> Option<NodeId> {
    let (mark, _) = history.mark.filter(|(_, before_mark)| *before_mark >= covered)?;
    tree.upwards(mark.node).find(|node| node.is_seen_reply()).map(|node| node.id)
}

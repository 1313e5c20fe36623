//! Telling a regenerate or a swipe from a move to a far branch, such as a cloned chat makes.

use super::{Tree, standing_upwards};
use crate::chat::{NodeId, Outline};
use crate::content::Role;

/// Returns the replies that a branch lacks of those above `other`, as the nodes that were settled.
///
/// Returns `None` if the two parted more than an exchange ago, on either side. `branch` is given from its tip upwards.
pub fn abandoned_replies<'a>(
    tree: &Tree,
    branch: impl Iterator<Item = &'a Outline>,
    other: NodeId,
) -> Option<Vec<NodeId>> {
    let ours = last_exchange(tree, branch);
    let theirs = last_exchange(tree, tree.upwards(other));
    let shared = theirs.iter().position(|node| ours.contains(node))?;
    Some(theirs[..shared].iter().filter(|(_, role)| *role == Role::Assistant).map(|(id, _)| *id).collect())
}

/// Returns the story's newest messages, up to and with the last reply of the exchange before, or else the root.
fn last_exchange<'a>(tree: &Tree, upwards: impl Iterator<Item = &'a Outline>) -> Vec<(NodeId, Role)> {
    let mut messages = Vec::new();
    let mut has_reply = false;
    let mut has_line_above_reply = false;
    for node in standing_upwards(upwards) {
        messages.push((tree.identity_of(node), node.role));
        match node.role {
            Role::Assistant if has_line_above_reply => return messages,
            Role::Assistant => has_reply = true,
            Role::User => has_line_above_reply = has_reply,
            Role::System | Role::Tool => {}
        }
        if node.origin.is_greeting() {
            break;
        }
    }
    messages.push((NodeId::ROOT, Role::System));
    messages
}

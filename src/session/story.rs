//! The story that a path through the tree tells.

use std::sync::Arc;

use crate::chat::{Node, NodeOrigin, Outline, State};

/// A node of a path, with its text.
#[derive(Debug, Clone)]
pub struct PathNode {
    pub outline: Outline,
    /// For a copy, its original.
    pub node: Arc<Node>,
}

/// Returns the messages of the story, hidden ones included: from the last greeting on, less those that were taken back,
/// and as scripts and the stage have rewritten them.
pub fn story_of(path: &[PathNode], state: &State) -> Vec<PathNode> {
    story_nodes(path, state).map(|(outline, node)| PathNode { outline: *outline, node }).collect()
}

/// Returns the messages of the story as [`story_of`] does, without copying their outlines.
pub fn story_nodes<'a>(path: &'a [PathNode], state: &State) -> impl Iterator<Item = (&'a Outline, Arc<Node>)> {
    let mut story: Vec<&PathNode> = Vec::with_capacity(path.len());
    for step in path {
        match step.outline.origin {
            NodeOrigin::Retraction => {
                story.pop();
                continue;
            }
            NodeOrigin::Greeting(_) if !joins_greetings(step, &story) => story.clear(),
            _ => {}
        }
        story.push(step);
    }
    story.into_iter().filter_map(|PathNode { outline, node }| match state.game.rewrites.get(&node.id) {
        None => Some((outline, Arc::clone(node))),
        Some(None) => None,
        Some(Some(text)) => {
            Some((outline, Node { message: node.message.with_text(Arc::clone(text)), ..Node::clone(node) }.into()))
        }
    })
}

/// Returns whether a greeting is one more member's, and not the beginning of another story.
fn joins_greetings(greeting: &PathNode, story: &[&PathNode]) -> bool {
    let is_anothers = |step: &&PathNode| {
        matches!(step.outline.origin, NodeOrigin::Greeting(_)) && step.node.speaker != greeting.node.speaker
    };
    greeting.node.speaker.is_some() && story.iter().all(is_anothers)
}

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
    let as_told = |PathNode { outline, node }: &PathNode| {
        let node = match state.game.rewrites.get(&node.id) {
            None => Arc::clone(node),
            Some(None) => return None,
            Some(Some(text)) => Node { message: node.message.with_text(Arc::clone(text)), ..Node::clone(node) }.into(),
        };
        Some(PathNode { outline: *outline, node })
    };
    story.into_iter().filter_map(as_told).collect()
}

/// Returns whether a greeting is one more member's, and not the beginning of another story.
fn joins_greetings(greeting: &PathNode, story: &[&PathNode]) -> bool {
    let is_anothers = |step: &&PathNode| {
        matches!(step.outline.origin, NodeOrigin::Greeting(_)) && step.node.speaker != greeting.node.speaker
    };
    greeting.node.speaker.is_some() && story.iter().all(is_anothers)
}

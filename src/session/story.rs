//! The story that a path through the tree tells.

use std::sync::Arc;

use crate::chat::{GameState, Node, Outline, StorySettings};

/// A node of a path, with its text.
#[derive(Debug, Clone)]
pub struct PathNode {
    pub outline: Outline,
    /// For a copy, its original.
    pub node: Arc<Node>,
}

/// Returns the messages of the story, hidden ones included, as the player and scripts have edited them.
pub fn story_of(path: &[PathNode], game: &GameState, settings: &StorySettings) -> Vec<PathNode> {
    let mut story = Vec::with_capacity(path.len());
    for step in standing_steps(path) {
        story.extend(as_told(&step.node, game, settings).map(|node| PathNode { outline: step.outline, node }));
    }
    story
}

/// Returns the messages of a path that the model and scripts get.
pub fn history_of(path: &[PathNode], game: &GameState, settings: &StorySettings) -> Vec<Arc<Node>> {
    let told = standing_steps(path).into_iter().filter_map(|step| as_told(&step.node, game, settings));
    told.filter(|node| !node.hidden).collect()
}

/// Returns the steps from the last greeting on, less those that were taken back.
pub fn standing_steps(path: &[PathNode]) -> Vec<&PathNode> {
    let mut steps: Vec<&PathNode> = Vec::with_capacity(path.len());
    for step in path {
        if let Some(count) = step.outline.origin.takes_back() {
            steps.truncate(steps.len().saturating_sub(count));
            continue;
        }
        if step.outline.origin.is_greeting() && !joins_greetings(step, &steps) {
            steps.clear();
        }
        steps.push(step);
    }
    steps
}

/// Returns the messages that have not been taken back, of a path that is given from its tip upwards.
pub fn standing_upwards<'a>(upwards: impl Iterator<Item = &'a Outline>) -> impl Iterator<Item = &'a Outline> {
    let mut taken_back = 0;
    upwards.filter(move |node| match node.origin.takes_back() {
        Some(count) => {
            taken_back += count;
            false
        }
        None if taken_back > 0 => {
            taken_back -= 1;
            false
        }
        None => true,
    })
}

/// Returns the steps since a chat client was last shown where the story stands, by a reply or by going back.
pub fn missed_steps(path: &[PathNode]) -> &[PathNode] {
    let shown = path.iter().rposition(|step| step.outline.is_seen_reply() || step.outline.is_seen_rewind());
    let Some(shown) = shown else { return path };
    // The answer to `/rp load` has shown where these copies lead.
    let is_loaded = |step: &&PathNode| {
        path[shown].outline.is_seen_rewind() && step.outline.unseen && step.outline.original() != step.outline.id
    };
    &path[shown + 1 + path[shown + 1..].iter().take_while(is_loaded).count()..]
}

/// Returns a message as it was edited or hidden, or `None` if it was deleted.
fn as_told(node: &Arc<Node>, game: &GameState, settings: &StorySettings) -> Option<Arc<Node>> {
    let id = node.id;
    if game.deleted_opening.contains(&id) {
        return None;
    }
    let mut told = Arc::clone(node);
    if let Some(edit) = settings.edits.get(&id).or(game.rewrites.get(&id)) {
        Arc::make_mut(&mut told).message.text = edit.clone()?.into();
    }
    if settings.hidden.contains(&id) {
        let node = Arc::make_mut(&mut told);
        node.hidden = true;
        // With its record it would count as a preview.
        node.turn = None;
    }
    Some(told)
}

/// Returns whether a greeting is one more member's, and not the beginning of another story.
fn joins_greetings(greeting: &PathNode, story: &[&PathNode]) -> bool {
    let is_anothers =
        |step: &&PathNode| step.outline.origin.is_greeting() && step.node.speaker != greeting.node.speaker;
    greeting.node.speaker.is_some() && story.iter().all(is_anothers)
}

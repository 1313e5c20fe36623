//! A branch as a saved chat.

use serde_json::json;

use crate::chat::{Node, Scope, State};
use crate::content::{Role, Swipe, Transcript, TranscriptMessage};
use crate::live::{Branch, Result};
use crate::memory::MemoryReport;
use crate::session::PathNode;
use crate::session::saved::{SavedEffects, portable};
use crate::store::Store;

/// Returns the story of a branch, with each reply's other versions as its swipes.
pub async fn export(branch: &Branch, store: &Store) -> Result<Transcript> {
    let mut story = branch.story();
    story.retain(|step| step.outline.role != Role::Tool && !is_preview(&step.node));
    let mut messages = Vec::with_capacity(story.len());
    let mut before = State::default();
    for (index, step) in story.iter().enumerate() {
        // What has been left out below the last line may have changed the state.
        let is_last = index + 1 == story.len();
        let state = if is_last { branch.state.clone() } else { branch.session.latest_state(step.outline.id).await? };
        messages.push(line(branch, step, &before, &state).await?);
        before = portable(&state);
    }
    // Chapters that wait for a cut are in no state yet, so the last line carries them.
    let chapters = MemoryReport::of(branch, store).await?.waiting;
    if let Some(last) = messages.last_mut()
        && let Some(effects) = SavedEffects::read(&last.chosen)
    {
        last.chosen.own = Some(json!(SavedEffects { chapters, ..effects }));
    }
    let names = &branch.cast.game().vocabulary;
    Ok(Transcript {
        user_name: names.user.to_string(),
        character_name: names.character.to_string(),
        variables: branch.state.variables[Scope::Chat].clone(),
        note: branch.state.settings.note.clone(),
        summary: branch.state.layout.summary.as_deref().map(Into::into),
        setup: branch.cast.chat_setup().clone(),
        messages,
    })
}

async fn line(branch: &Branch, step: &PathNode, before: &State, after: &State) -> Result<TranscriptMessage> {
    let card_file = step.node.speaker.as_ref().and_then(|name| branch.cast.card_of(name));
    let mut line = TranscriptMessage {
        role: step.outline.role,
        hidden: step.node.hidden,
        speaker: step.node.speaker.as_deref().unwrap_or_default().into(),
        card_file: card_file.map(|file| format!("{}.png", file.link_name)),
        sent_ms: Some(step.node.made_ms),
        chosen: swipe(&step.node, before, after),
        ..TranscriptMessage::default()
    };
    if step.outline.role != Role::Assistant {
        return Ok(line);
    }
    let chosen = step.outline.original();
    for id in branch.swipes_of(chosen).into_iter().filter(|id| *id != chosen) {
        let node = branch.session.node(id).await?;
        if !is_preview(&node) {
            let side = if id < chosen { &mut line.swipes_before } else { &mut line.swipes_after };
            side.push(swipe(&node, before, &branch.session.latest_state(id).await?));
        }
    }
    Ok(line)
}

fn swipe(node: &Node, before: &State, after: &State) -> Swipe {
    Swipe {
        text: node.message.text.to_string(),
        sent_ms: Some(node.made_ms),
        variables: Some(after.variables[Scope::Message].clone()),
        own: Some(json!(SavedEffects::of(node, before, &portable(after)))),
        ..Swipe::default()
    }
}

fn is_preview(node: &Node) -> bool {
    node.hidden && node.turn.is_some()
}

//! Gathering what memory offers a prompt that is about to be built.

use std::sync::Arc;

use super::correction::correction_for;
use super::{load_chapters, load_embeddings};
use crate::chat::{Generation, Node, NodeId, StateRef, TurnRecord};
use crate::recall::{Excerpt, Precedent, Reminder};
use crate::turn::{Branch, Chores, Result};
use crate::upstream::route::Route;

/// Gives what memory has for the call that `record` describes, and sets the record's correction.
///
/// A regenerate gets what the reply before it got, whatever has been written, embedded or counted since.
pub async fn remind(
    branch: &Branch,
    history: &[Arc<Node>],
    record: &mut TurnRecord,
    route: &Route,
    chores: &Chores,
) -> Result<Reminder> {
    let session = &branch.session;
    let store = &chores.sessions.store;
    let settings = &branch.cast.content().settings.memory;
    let earlier = earlier_attempt(branch, record).await?;
    if !route.has_estimated_context(session.id) {
        record.correction = match &earlier {
            Some((_, turn)) => turn.correction,
            None => correction_for(&record.target, history, store).await?,
        };
    }
    if settings.chronicle {
        load_chapters(session, store).await?;
    }
    if let Some(model) = &settings.embeddings {
        load_embeddings(session, model, store).await?;
    }

    let mut reminder = Reminder { story: Arc::clone(session.memory()), ..Reminder::default() };
    if let Some((reply, turn)) = earlier {
        let cut = session.state(StateRef::unamended(reply)).await?.carryover.dropped_messages;
        reminder.lore.clone_from(&turn.recollection.lore);
        reminder.precedent = Some(Precedent { recollection: turn.recollection.clone(), cut });
    } else if settings.embeddings.is_some()
        && let Some(newest) = history.iter().rev().find_map(|node| Excerpt::of(&node.message.text))
        && let Some(meaning) = chores.meaning_of(newest, branch, route).await
    {
        reminder.lore = reminder.story.embeddings.lock().closest_lore(&meaning, branch.cast.compiled.lore_excerpts());
        reminder.meaning = Some(meaning);
    }
    Ok(reminder)
}

/// The newest reply to the same message, if it was asked for from the same state and of the same model.
async fn earlier_attempt(branch: &Branch, record: &TurnRecord) -> Result<Option<(NodeId, Arc<TurnRecord>)>> {
    if record.generation != Generation::Swipe {
        return Ok(None);
    }
    let newest =
        branch.session.tree(|tree| tree.children(branch.tip()).rfind(|reply| reply.is_turn).map(|reply| reply.id));
    let Some(reply) = newest else { return Ok(None) };
    let is_same_call = |turn: &Arc<TurnRecord>| {
        turn.from == record.from && turn.target == record.target && turn.cut == record.cut && turn.continued.is_none()
    };
    Ok(branch.session.node(reply).await?.turn.clone().filter(is_same_call).map(|turn| (reply, turn)))
}

/// What the player should be told, once, of chores that keep failing.
pub fn setbacks(branch: &Branch) -> Vec<String> {
    let memory = branch.session.memory();
    let mut notices = Vec::new();
    if memory.chronicle_pace.take_alarm() {
        notices.push("this story's chapters cannot be written; `/rp memory` says why".into());
    }
    let alarms = [memory.embedding_pace.take_alarm(), memory.query_pace.take_alarm()];
    if alarms.contains(&true) {
        notices.push("the embedding model keeps failing, so recall goes by words; `/rp memory` says why".into());
    }
    notices
}

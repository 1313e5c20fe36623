//! Building a past turn's prompt again from what was recorded with it.

use std::sync::Arc;

use super::Result;
use super::continuation::Continuation;
use crate::assemble::{Assembly, PromptInputs, WordingCache, build_prompt};
use crate::cast::LoadedCast;
use crate::chat::{NodeId, Prompt, StateRef};
use crate::content::Layout;
use crate::live::{Engine, Missing, OpenSession, SessionError};
use crate::session::history_of;

/// Returns the prompt of the turn that wrote `reply`, or its original, and the cast that it was built from.
///
/// With a `layout`, it is the prompt that the same turn would have had under that.
pub async fn replay(
    session: &OpenSession,
    reply: NodeId,
    layout: Option<Layout>,
    engine: &Engine,
) -> Result<(Assembly, Arc<LoadedCast>)> {
    let reply = session.node(reply).await?;
    let record = reply.turn.as_deref().ok_or(SessionError::NotFound(Missing::Turn))?;
    let parent = session.tree(|tree| tree.outline(reply.id).map(|outline| outline.parent)).unwrap_or_default();
    let path = session.nodes(|tree| tree.path(record.continued.unwrap_or(parent))).await?;
    let mut state = session.state(record.from).await?;
    let after = session.state(StateRef::unamended(reply.id)).await?;
    Arc::make_mut(&mut state.game).halted.clone_from(&after.game.halted);

    let settings = &session.settings_at(record.settings_revision).await?;
    let history = match record.continued {
        Some(continued) => {
            let continued = session.latest_state(continued).await?;
            state = Continuation::prompt_state(&state, &continued, settings);
            history_of(&path, &continued.game, settings)
        }
        None => history_of(&path, &state.game, settings),
    };
    let sent = after.layout.client_text.last();
    let client_text = sent.as_ref();
    let wordings = &WordingCache::default();
    let inputs =
        PromptInputs { history: &history, state: &state, settings, record, client_text, memory: None, wordings };
    let mut cast = session.casts().load_for(&state.cast, reply.speaker.as_deref()).await?;
    if let Some(layout) = layout {
        cast = session.casts().under_layout(&cast, layout).await?;
    }
    let assembly = engine.pass(&cast, |sandbox| build_prompt(&cast.compiled, sandbox, inputs)).await?;
    Ok((assembly, cast))
}

/// Returns the Session's last prompt, rebuilt if it has left memory. It is only compared with, so failing gives none.
pub(super) async fn last_prompt(session: &OpenSession, engine: &Engine) -> Arc<Prompt> {
    if let Some(prompt) = session.last_prompt() {
        return prompt;
    }
    let Some(last) = session.tree(|tree| tree.turns().next_back().map(|last| last.id)) else { return Arc::default() };
    let replayed = replay(session, last, None, engine).await;
    replayed.map(|(assembly, _)| assembly.prompt).unwrap_or_default().into()
}

//! Building the prompt of a located turn.

use std::sync::Arc;

use super::continuation::Continuation;
use super::locate::{Asked, Located};
use super::memory::{remind, setbacks};
use super::replay::baseline;
use super::{Branch, Chores, Engine, Result};
use crate::ambient;
use crate::assemble::{Assembly, PromptInputs, build_prompt, call_chain};
use crate::chat::{Correction, Generation, Instruction, Node, NodeId, State, TurnRecord, checksum, compare};
use crate::content::Role;
use crate::upstream::route::Route;

/// A turn whose prompt is ready.
pub struct Prepared {
    pub located: Located,
    pub assembly: Assembly,
    pub record: TurnRecord,
    /// The messages that the prompt was built from.
    pub history: Vec<Arc<Node>>,
    pub continuation: Option<Continuation>,
}

/// Assembles the prompt. The branch is left at the state that the reply starts from, and nothing is stored.
pub async fn prepare(mut located: Located, engine: &Engine, chores: &Chores) -> Result<Prepared> {
    let Located { branch, asked, route, previous_head, .. } = &mut located;
    let history = branch.history();
    let continuation = match &asked.continued {
        Some(held) => Continuation::begin(branch, held).await?,
        None => None,
    };
    let mut record = record_of(branch, asked, route);
    record.continued = continuation.as_ref().map(|continuation| continuation.id);

    let mut before = branch.state.clone();
    let first_call = call_chain(&history).iter().find_map(|node| node.turn.as_deref());
    let mut reminder = None;
    if let Some(first) = first_call {
        // The prompt above a call chain stays as it was for the first call.
        record = TurnRecord { target: record.target, continued: None, ..first.clone() };
        before = branch.session.state(first.from).await?;
        if route.has_estimated_context(branch.session.id) {
            record.correction = Correction::default();
        }
    } else {
        reminder = Some(remind(branch, &history, &mut record, route, chores).await?);
        asked.notices.extend(setbacks(branch));
    }
    inherit_halts(branch, *previous_head, &mut before).await?;

    let inputs = PromptInputs {
        history: &history,
        state: &before,
        record: &record,
        client_text: &asked.client_text,
        memory: reminder.as_ref(),
        wordings: branch.session.wordings(),
    };
    let mut assembly =
        engine.pass(&branch.cast, |sandbox| build_prompt(&branch.cast.compiled, sandbox, inputs)).await?;
    let baseline = baseline(&branch.session, engine).await;
    engine
        .compute(|| {
            assembly.complete(&mut record);
            record.prompt_hash = checksum(&assembly.prompt);
            record.reuse = compare(&assembly.prompt, &baseline);
        })
        .await;
    if first_call.is_some() {
        // The first call has made these writes already.
        assembly.state = branch.state.clone();
        assembly.written_lore.clear();
        assembly.edits.clear();
    }
    Ok(Prepared { located, assembly, record, history, continuation })
}

/// The record of a call that is about to be made from the branch's tip.
pub(super) fn record_of(branch: &Branch, asked: &Asked, route: &Route) -> TurnRecord {
    let has_reply = branch.session.tree(|tree| tree.children(branch.tip()).any(|child| child.role == Role::Assistant));
    let generation = match (&asked.continued, &asked.instruction) {
        (Some(_), _) => Generation::Continue,
        (None, Some(Instruction::Impersonate(_))) => Generation::Impersonate,
        (None, _) if has_reply => Generation::Swipe,
        (None, _) => Generation::Normal,
    };
    let cast = branch.cast.content();
    TurnRecord {
        moment: ambient::moment(),
        target: route.target(branch.session.id, cast, asked.options.reply_tokens(&cast.preset.sampling)),
        generation,
        from: branch.at,
        cut: asked.cut,
        restored: asked.restored,
        instruction: asked.instruction.clone(),
        ..TurnRecord::default()
    }
}

/// A regenerate starts from before a piece ran away, and must not wait for it again.
async fn inherit_halts(branch: &Branch, previous_head: NodeId, state: &mut State) -> Result<()> {
    if !branch.session.is_stored() || branch.path.iter().rev().any(|step| step.outline.id == previous_head) {
        return Ok(());
    }
    let previous = branch.session.latest_state(previous_head).await?;
    if previous.cast == state.cast && !previous.carryover.halted.is_subset(&state.carryover.halted) {
        Arc::make_mut(&mut state.carryover).halted.extend(previous.carryover.halted.iter().cloned());
    }
    Ok(())
}

//! Building the prompt of a located turn.

use std::sync::Arc;

use tracing::instrument;

use super::Result;
use super::continuation::Continuation;
use super::correction::correction_for;
use super::locate::{ClaimedTurn, ReplyOptions};
use super::replay::last_prompt;
use crate::ambient;
use crate::assemble::{Assembly, PromptInputs, build_prompt, call_chain};
use crate::chat::{
    CacheStatus, Correction, Generation, Instruction, Node, NodeId, State, StateRef, TurnRecord, checksum, compare,
};
use crate::content::Role;
use crate::live::{Branch, Engine};
use crate::memory::{Chores, failure_notices, outdated_correction_notice};
use crate::recall::{PreviousRecall, TurnMemory};
use crate::upstream::route::Route;

/// A turn whose prompt is ready.
pub struct PreparedTurn {
    pub turn: Box<ClaimedTurn>,
    pub assembly: Assembly,
    pub record: TurnRecord,
    /// The messages that the prompt was built from.
    pub history: Vec<Arc<Node>>,
    pub continuation: Option<Continuation>,
}

/// Assembles the prompt. The branch is left at the state that the reply starts from, and nothing is stored.
#[instrument(skip_all)]
pub async fn prepare(mut turn: Box<ClaimedTurn>, engine: &Engine, chores: &Chores) -> Result<Box<PreparedTurn>> {
    let ClaimedTurn { branch, options, route, previous_head, .. } = &mut *turn;
    let history = branch.history();
    let at_tip = branch.state.clone();
    let continuation = match &options.continued {
        Some(held) => Continuation::begin(branch, held).await?,
        None => None,
    };
    let mut record = new_record(branch, options, route);
    record.continued = continuation.as_ref().map(|continuation| continuation.id);

    let mut before = Continuation::prompt_state(&branch.state, &at_tip, &branch.settings);
    branch.use_cast(&before.cast).await?;
    let first_call = call_chain(&history).iter().find_map(|node| node.turn.as_deref());
    let mut turn_memory = None;
    if let Some(first) = first_call {
        // The prompt above a call chain stays as it was for the first call.
        let TurnRecord { target, settings_revision, .. } = record;
        record = TurnRecord { target, settings_revision, continued: None, ..first.clone() };
        before = branch.session.state(first.from).await?;
        if route.has_estimated_context(branch.session.id) {
            record.correction = Correction::default();
        }
    } else {
        turn_memory = Some(gather_memory(branch, &history, &mut record, route, chores).await?);
        options.notices.extend(failure_notices(branch));
    }
    inherit_halts(branch, *previous_head, &mut before).await?;

    let client_text = options.client_text.as_deref();
    let memory = turn_memory.as_ref();
    let wordings = branch.session.wordings();
    let settings = &branch.settings;
    let inputs =
        PromptInputs { history: &history, state: &before, settings, record: &record, client_text, memory, wordings };
    let mut assembly =
        engine.pass(&branch.cast, |sandbox| build_prompt(&branch.cast.compiled, sandbox, inputs)).await?;
    let earlier = last_prompt(&branch.session, engine).await;
    engine
        .compute(|| {
            assembly.complete(&mut record);
            record.prompt_hash = checksum(&assembly.prompt);
            record.reuse = compare(&assembly.prompt, &earlier);
        })
        .await;
    options.notices.extend(outdated_correction_notice(&before.layout, &assembly.state.layout));
    if first_call.is_some() {
        // The first call has made these writes already.
        assembly.state = branch.state.clone();
        assembly.written_lore.clear();
        assembly.edits.clear();
    }
    Ok(PreparedTurn { turn, assembly, record, history, continuation }.into())
}

/// Returns the record of a call that is about to be made from the branch's tip.
pub fn new_record(branch: &Branch, options: &ReplyOptions, route: &Route) -> TurnRecord {
    let has_reply = branch.session.tree(|tree| tree.children(branch.tip()).any(|child| child.role == Role::Assistant));
    let generation = match (&options.continued, &options.instruction) {
        (Some(_), _) => Generation::Continue,
        (None, Some(Instruction::Impersonate(_))) => Generation::Impersonate,
        (None, _) if has_reply => Generation::Swipe,
        (None, _) => Generation::Normal,
    };
    let cast = branch.cast.content();
    TurnRecord {
        moment: ambient::moment(),
        target: route.target(branch.session.id, cast, route.reply_tokens(&options.request, &cast.preset)),
        generation,
        from: branch.at,
        settings_revision: branch.settings.revision(),
        cut: options.cut,
        restored: options.restored,
        instruction: options.instruction.clone(),
        ..TurnRecord::default()
    }
}

/// Returns what memory has for the call that `record` describes, and sets the record's correction and cache.
///
/// A regenerate gets what the reply before it got, whatever has been written, embedded or counted since.
pub async fn gather_memory(
    branch: &Branch,
    history: &[Arc<Node>],
    record: &mut TurnRecord,
    route: &Route,
    chores: &Chores,
) -> Result<TurnMemory> {
    let earlier = earlier_attempt(branch, record).await?;
    if !route.has_estimated_context(branch.session.id) {
        record.correction = match &earlier {
            Some((_, turn)) => turn.correction,
            None => correction_for(&record.target, history, &chores.sessions.store).await?,
        };
    }
    let calls = history.iter().rev().filter_map(|node| node.turn.as_deref()).map(|turn| (turn.moment, turn.cache));
    record.cache = CacheStatus::after(calls, record.moment, route.cache_terms());
    let mut previous = None;
    if let Some((reply, turn)) = earlier {
        record.cache = turn.cache;
        let cut = branch.session.state(StateRef::unamended(reply)).await?.layout.dropped_messages;
        previous = Some(PreviousRecall { recollection: turn.recollection.clone(), cut });
    }
    Ok(chores.recall(branch, history, previous, route).await?)
}

/// Returns the newest reply to the same message, if it was asked for from the same state and of the same model.
async fn earlier_attempt(branch: &Branch, record: &TurnRecord) -> Result<Option<(NodeId, Arc<TurnRecord>)>> {
    if record.generation != Generation::Swipe {
        return Ok(None);
    }
    let newest =
        branch.session.tree(|tree| tree.children(branch.tip()).rfind(|reply| reply.is_turn).map(|reply| reply.id));
    let Some(reply) = newest else { return Ok(None) };
    let is_same_call = |turn: &Arc<TurnRecord>| {
        let is_same_story = turn.from == record.from && turn.settings_revision == record.settings_revision;
        is_same_story && turn.target == record.target && turn.cut == record.cut && turn.continued.is_none()
    };
    Ok(branch.session.node(reply).await?.turn.clone().filter(is_same_call).map(|turn| (reply, turn)))
}

/// Keeps the last head's halted pieces halted, so that a regenerate does not wait for them again.
async fn inherit_halts(branch: &Branch, previous_head: NodeId, state: &mut State) -> Result<()> {
    if !branch.session.is_stored() || branch.path.iter().rev().any(|step| step.outline.id == previous_head) {
        return Ok(());
    }
    let previous = branch.session.latest_state(previous_head).await?;
    if previous.cast == state.cast && !previous.game.halted.is_subset(&state.game.halted) {
        Arc::make_mut(&mut state.game).halted.extend(previous.game.halted.iter().cloned());
    }
    Ok(())
}

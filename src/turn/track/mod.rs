//! One more call to a model after a reply: for the tracker's changes, for choices, or for an update that was left out.

mod call;
mod unread;

use std::sync::Arc;

use tracing::instrument;

use super::reply::ModelReply;
use super::settle::{SettledReply, settle};
use super::{ReplySink, Result, TurnError, TurnQueue};
use crate::chat::{CallPurpose, Message, Node};
use crate::content::Role;
use crate::live::{Branch, Engine, SessionError, Sessions};
use crate::reply::without_updates;
use crate::session::Notice;
use crate::state::{EarlierHalf, Refusal, TrackedChanges, TrackerAnswer, TrackerTask};
use crate::store::StoreError;
use crate::upstream::route::Route;
use crate::words::{Phrase, Worded, phrase};
use call::TrackerCall;

/// The chief reason for a call after a reply. Choices may be asked for with either of the others.
#[derive(Clone, Copy, PartialEq, Eq)]
enum CallReason {
    Tracking,
    Repair,
    Choices,
}

/// Makes the call that a reply is due, if any. One that fails costs nothing but its answer, and the next catches up.
///
/// In a group the tracker and the choices wait for the round's last speaker.
#[instrument(skip_all)]
pub async fn track(
    reply: &mut ModelReply,
    queue: &mut TurnQueue,
    sessions: &Sessions,
    engine: &Engine,
    client: &ReplySink,
) -> Result<()> {
    let due = std::mem::take(&mut reply.due_tracking);
    let rules = queue.gather_rules(due.rules);
    // A reply that calls a tool is not over yet.
    if reply.failure.is_some() || reply.node.hidden || !reply.text.shown.calls.is_empty() {
        return Ok(());
    }
    let ends_round = !queue.has_waiting_speaker();
    let choices = if ends_round { due.choices } else { 0 };
    let mut task =
        TrackerTask { wants_changes: due.is_tracked && ends_round, choices, rules: &rules, locks: &[], refusals: &[] };
    let is_repairable = due.repairs && !due.is_tracked;
    let outcome = async {
        let refusals = if is_repairable { broken_update(reply, sessions, engine).await? } else { None };
        task.wants_changes |= refusals.is_some();
        if !task.wants_changes && task.choices == 0 {
            return Ok(());
        }
        let task = TrackerTask { refusals: refusals.as_deref().unwrap_or_default(), ..task };
        let reason = match (&refusals, task.wants_changes) {
            (Some(_), _) => CallReason::Repair,
            (None, true) => CallReason::Tracking,
            (None, false) => CallReason::Choices,
        };
        consult(reply, task, reason, sessions, engine, client).await
    };
    match outcome.await {
        // The reply can wait for the database, and the player should not wait for this too.
        Err(TurnError::Session(SessionError::Store(away @ StoreError::Unreachable(_)))) => {
            let reason = match (due.is_tracked, due.repairs) {
                (true, _) => CallReason::Tracking,
                (false, true) => CallReason::Repair,
                (false, false) => CallReason::Choices,
            };
            reply.options.notices.push(reason.failure_notice(away.phrase()));
            Ok(())
        }
        outcome => outcome,
    }
}

/// Asks the tracker what the story up to the branch's tip makes of its sheet. Gives the cause if that fails.
pub async fn read_story_so_far(
    branch: &Branch,
    route: &Route,
    engine: &Engine,
    client: &ReplySink,
) -> Result<std::result::Result<TrackerAnswer, Phrase>> {
    let task =
        TrackerTask { wants_changes: true, choices: 0, rules: &[], locks: &branch.settings.locks, refusals: &[] };
    let call = TrackerCall::prepare(branch, None, &task, engine).await?;
    let (_, answer) = call.make(&task, CallPurpose::Tracker, route, client).await;
    Ok(answer)
}

/// Returns why a reply's commands were refused, if it has no usable update.
async fn broken_update(reply: &mut ModelReply, sessions: &Sessions, engine: &Engine) -> Result<Option<Vec<Refusal>>> {
    // A trial, of which nothing is stored. Only settling tells whether the commands are any good.
    let SettledReply { effects, .. } = settle(reply, sessions, engine).await?;
    Ok(effects.map(|effects| effects.update).filter(|update| update.needs_repair()).map(|update| update.refusals))
}

/// Asks about the reply, and keeps the answer with it.
async fn consult(
    reply: &mut ModelReply,
    task: TrackerTask<'_>,
    reason: CallReason,
    sessions: &Sessions,
    engine: &Engine,
    client: &ReplySink,
) -> Result<()> {
    let (branch, newest) = before_reply(reply, sessions).await?;
    let settings = Arc::clone(&branch.settings);
    let tags = Arc::clone(branch.cast.held_tags(&branch.state));
    let task = TrackerTask { locks: &settings.locks, ..task };
    let call = TrackerCall::prepare(&branch, Some(newest), &task, engine).await?;
    drop(branch);

    let is_repair = reason == CallReason::Repair;
    let purpose = if is_repair && task.choices == 0 { CallPurpose::Repair } else { CallPurpose::Tracker };
    let (record, answer) = call.make(&task, purpose, &reply.route, client).await;
    if let Some(turn) = &mut reply.node.turn {
        Arc::make_mut(turn).tracker = Some(record.into());
    }
    let notices = &mut reply.options.notices;
    let mut answer = match answer {
        Ok(answer) => answer,
        Err(cause) => {
            notices.push(reason.failure_notice(cause));
            return Ok(());
        }
    };
    if task.choices > 0 && answer.choices.is_empty() {
        notices.push(Notice::ChoicesFailed { cause: phrase!("tracker-no-choices") });
    }
    // A repair becomes part of the reply, so that the story's model sees it done right.
    if let Some(TrackedChanges::Block(block)) = answer.changes.take_if(|_| is_repair) {
        reply.text.story = format!("{}\n{block}", without_updates(&reply.text.story, &tags).trim_end());
    }
    reply.tracker_answer = Some(answer);
    Ok(())
}

/// Returns the branch with the state that the reply starts from, and as much of the reply as that state lacks.
async fn before_reply(reply: &ModelReply, sessions: &Sessions) -> Result<(Branch, Node)> {
    let (mut branch, _lock) = reply.place.lock(sessions).await?;
    let mut text = reply.text.story.clone();
    if let Some(continuation) = &reply.continuation
        && let EarlierHalf::Unsettled(earlier) = continuation.earlier()
    {
        text.insert_str(0, earlier);
        branch.path.pop();
        continuation.rewind(&mut branch).await?;
    }
    branch.state = branch.state.with_changes(&reply.writes).map_err(|_| SessionError::Damaged)?;
    Ok((branch, Node { message: Message::new(Role::Assistant, text), ..reply.node.clone() }))
}

impl CallReason {
    fn failure_notice(self, cause: Phrase) -> Notice {
        match self {
            Self::Tracking => Notice::TrackerFailed { cause },
            Self::Repair => Notice::RepairFailed { cause },
            Self::Choices => Notice::ChoicesFailed { cause },
        }
    }
}

//! Working out what a reply does to the state, as that stands once the reply has ended.

use tracing::instrument;

use super::continuation::Continuation;
use super::reply::ModelReply;
use crate::chat::{Message, Node, NodeOrigin, PieceId, Scope, State};
use crate::content::Role;
use crate::live::{Branch, ClientView, Engine, Result, SessionError, Sessions, WriteLock};
use crate::session::fingerprint::{digest, fingerprint};
use crate::session::updates;
use crate::state::{self, EarlierHalf, MessageKind, Settlement, TrackedReply, UpdateReport};
use crate::text::Scene;

/// A branch that ends in a new reply, not yet stored.
pub struct SettledReply<'a> {
    pub reply: &'a ModelReply,
    pub branch: Branch,
    pub lock: WriteLock,
    /// None if the reply changed no state, being unfinished or a preview.
    pub effects: Option<ReplyEffects>,
}

/// What the player may need to be told of a reply's settling.
pub struct ReplyEffects {
    /// The state that the turn began from.
    pub before: State,
    pub update: UpdateReport,
    pub failed_schema: Option<PieceId>,
}

/// Locks the Session and adds the reply to it, on top of any amendments that were made while it was written.
#[instrument(skip_all)]
pub async fn settle<'a>(reply: &'a mut ModelReply, sessions: &Sessions, engine: &Engine) -> Result<SettledReply<'a>> {
    let (mut branch, lock) = reply.place.lock(sessions).await?;
    if branch.session.tree(|tree| tree.outline(reply.node.id).is_some()) {
        // A crash of the database lost the claim, and another replica has taken its id since.
        reply.node.id = branch.session.presence.reserve_node();
    }
    branch.hand_to(reply.node.speaker.as_deref()).await?;
    let mut effects = None;
    if reply.failure.is_some() || reply.node.hidden {
        push_unsettled(&mut branch, reply);
    } else {
        let untouched = branch.clone();
        match push_settled(&mut branch, reply, engine).await {
            Ok(settled) => effects = Some(settled),
            // The client may hold the text already, so it is kept.
            Err(SessionError::Sandbox(down)) => {
                branch = untouched;
                push_unsettled(&mut branch, reply);
                branch.select();
                branch.commit(&lock).await?;
                return Err(down.into());
            }
            Err(error) => return Err(error),
        }
    }
    Ok(SettledReply { reply, branch, lock, effects })
}

/// Adds the reply as text alone.
fn push_unsettled(branch: &mut Branch, reply: &ModelReply) {
    let origin = if reply.node.hidden { NodeOrigin::Model } else { NodeOrigin::Unfinished };
    let mut node = Node { origin, macro_writes: reply.text.macro_writes.clone(), ..reply.node.clone() };
    let view = client_view(reply, branch);
    match reply.continuation.as_ref().filter(|_| !node.hidden) {
        None => {
            node.message = Message::new(Role::Assistant, reply.text.story.as_str());
            branch.push(node, view, branch.state.clone());
        }
        Some(Continuation { reply: first_half, edit, .. }) => {
            // Its update is still the one that the next continuation replaces.
            if let Some(edit) = edit {
                node.origin = edit.origin;
            }
            node.message = Message::new(Role::Assistant, format!("{}{}", first_half.message.text, reply.text.story));
            node.macro_writes.splice(..0, first_half.macro_writes.iter().cloned());
            node.unreached_updates.clone_from(&first_half.unreached_updates);
            branch.path.pop();
            branch.push_inheriting(node, view, branch.at);
        }
    }
}

async fn push_settled(branch: &mut Branch, reply: &ModelReply, engine: &Engine) -> Result<ReplyEffects> {
    let before = branch.state.clone();
    let mut amendments = Vec::new();
    if let Some(continuation) = &reply.continuation {
        amendments = continuation.amendments(branch).await?;
        branch.path.pop();
        continuation.rewind(branch).await?;
    }
    let assembled = branch.state.with_changes(&reply.writes).map_err(|_| SessionError::Damaged)?;
    branch.use_cast(&assembled.cast).await?;
    let assembled = branch.with_edits(assembled, reply.edits.clone()).await?;
    let (settled, origin) = settle_story(branch, reply, &assembled, engine).await?;

    let Settlement { text, state, macro_writes, mut problems, edits, failed_schema, update } = settled;
    problems.retain(|problem| reply.node.problems.iter().all(|known| known.piece != problem.piece));
    problems.splice(..0, reply.node.problems.iter().cloned());
    let node =
        Node { origin, message: reply.text.shown.to_message(&text), macro_writes, problems, ..reply.node.clone() };
    let state = branch.with_edits(state, edits).await?;
    branch.push(node, client_view(reply, branch), state);
    for amendment in amendments {
        let amended = branch.state.with_changes(&amendment.changes).map_err(|_| SessionError::Damaged)?;
        branch.amend(amendment.by, amended)?;
    }
    // The footer tells of it, from the state before.
    branch.take_untold()?;
    branch.load_cast().await?;
    Ok(ReplyEffects { before, update, failed_schema })
}

/// Settles the reply, with its first half if it continues one.
///
/// An update that the model writes replaces that of an edited reply, or one that an early stop has lost.
async fn settle_story(
    branch: &Branch,
    reply: &ModelReply,
    before: &State,
    engine: &Engine,
) -> Result<(Settlement, NodeOrigin)> {
    let earlier = reply.continuation.as_ref().map_or(EarlierHalf::None, Continuation::earlier);
    let earlier_writes = reply.continuation.as_ref().map_or(&[][..], Continuation::unsettled_macro_writes);
    let macro_writes = [earlier_writes, &reply.text.macro_writes].concat();
    let history = branch.history();
    let moment = reply.node.turn.as_ref().map(|record| record.moment).unwrap_or_default();
    let scene = Scene::between_turns(&history, moment);
    let tracked = TrackedReply { answer: reply.tracker_answer.as_ref(), locks: &branch.settings.locks };
    let kind = MessageKind::Reply { macro_writes: &macro_writes, earlier, tracked };
    let cast = &branch.cast;
    let story = &reply.text.story;
    let mut settled =
        engine.pass(cast, |sandbox| state::settle(cast.game(), sandbox, scene, before, story, kind)).await?;
    let Some(continuation) = &reply.continuation else { return Ok((settled, NodeOrigin::Model)) };
    if let EarlierHalf::Settled(_) = earlier {
        return Ok((settled, continuation.reply.origin));
    }
    if settled.state.variables.stat_data() != before.variables.stat_data() {
        return Ok((settled, NodeOrigin::Model));
    }
    if let Some(edit) = &continuation.edit {
        settled.text = format!("{}{}", updates::without_blocks(&settled.text), edit.blocks).into();
        settled.state.variables.replace(Scope::Message, edit.variables.clone());
        settled.update = UpdateReport::default();
        return Ok((settled, edit.origin));
    }
    if !continuation.reply.unreached_updates.is_empty() {
        let whole = format!("{story}{}", continuation.reply.unreached_updates);
        settled = engine.pass(cast, |sandbox| state::settle(cast.game(), sandbox, scene, before, &whole, kind)).await?;
    }
    Ok((settled, NodeOrigin::Model))
}

fn client_view(reply: &ModelReply, branch: &Branch) -> ClientView {
    // With no mark to set it apart, what went above the reply comes back as part of it.
    let is_set_apart = branch.cast.content().settings.marks || branch.cast.content().is_group();
    let preface = if is_set_apart { "" } else { &reply.options.preface };
    let continued = reply.continuation.as_ref().filter(|_| !reply.node.hidden);
    let held = continued.map_or("", |continuation| &continuation.held);
    let shown = &reply.text.shown;
    let clients_copy = shown.to_message(&format!("{held}{preface}{}", shown.text));
    let view = ClientView::new(reply.claim.source, fingerprint(&clients_copy));
    ClientView { digest: Some(digest(&clients_copy)), device: reply.options.device, ..view }
}

//! Working out what a reply does to the state, as that stands once the reply has ended.

use super::continuation::Continuation;
use super::relay::{Replied, ReplyPlace};
use super::sessions::{Venue, WriteLock};
use super::{Branch, Engine, Result, Sessions, TurnError};
use crate::chat::{Message, Node, NodeOrigin, Outline, Scope, State};
use crate::content::Role;
use crate::session::fingerprint::{digest, fingerprint};
use crate::state::{self, EarlierHalf, Settled, Stored, UpdateReport};
use crate::text::Scene;

/// A branch that ends in a new reply, not yet stored.
pub struct SettledReply<'a> {
    pub replied: &'a Replied,
    pub branch: Branch,
    pub lock: WriteLock,
    /// None if the reply changed no state, being unfinished or a preview.
    pub effects: Option<Effects>,
}

/// What the player may need to be told of a reply's settling.
pub struct Effects {
    /// The state that the turn began from.
    pub before: State,
    pub update: UpdateReport,
    pub failed_schema: Option<crate::chat::PieceId>,
}

/// Locks the Session and adds the reply to it, on top of any amendments that were made while it was written.
pub async fn settle<'a>(replied: &'a Replied, sessions: &Sessions, engine: &Engine) -> Result<SettledReply<'a>> {
    let (lock, mut branch) = match &replied.place {
        ReplyPlace::New(branch) => (branch.session.clone().lock_new().await, Branch::clone(branch)),
        ReplyPlace::Stored(session, tip) => {
            let lock = sessions.lock(*session).await?;
            let mut branch = Branch::at(&lock.session, *tip).await?;
            branch.hand_to(replied.node.speaker.as_deref()).await?;
            (lock, branch)
        }
    };
    let mut effects = None;
    if replied.failure.is_some() || replied.node.hidden {
        push_unsettled(&mut branch, replied);
    } else {
        let untouched = branch.clone();
        match push_settled(&mut branch, replied, engine).await {
            Ok(settled) => effects = Some(settled),
            // The client may hold the text already, so it is kept.
            Err(TurnError::Sandbox(down)) => {
                branch = untouched;
                push_unsettled(&mut branch, replied);
                branch.select();
                branch.commit(&lock).await?;
                return Err(down.into());
            }
            Err(error) => return Err(error),
        }
    }
    Ok(SettledReply { replied, branch, lock, effects })
}

/// Adds the reply as text alone.
fn push_unsettled(branch: &mut Branch, replied: &Replied) {
    let origin = if replied.node.hidden { NodeOrigin::Model } else { NodeOrigin::Unfinished };
    let mut node = Node { origin, macro_writes: replied.text.macro_writes.clone(), ..replied.node.clone() };
    let outline = outline_of(replied, branch);
    match replied.continuation.as_ref().filter(|_| !node.hidden) {
        None => {
            node.message = Message::new(Role::Assistant, replied.text.story.as_str());
            branch.push(outline, node, branch.state.clone());
        }
        Some(Continuation { reply, .. }) => {
            node.message = Message::new(Role::Assistant, format!("{}{}", reply.message.text, replied.text.story));
            node.macro_writes.splice(..0, reply.macro_writes.iter().cloned());
            node.unreached_updates.clone_from(&reply.unreached_updates);
            branch.path.pop();
            branch.push_inheriting(Outline { base: branch.at, ..outline }, node);
        }
    }
}

async fn push_settled(branch: &mut Branch, replied: &Replied, engine: &Engine) -> Result<Effects> {
    let before = branch.state.clone();
    let mut amendments = Vec::new();
    if let Some(continuation) = &replied.continuation {
        amendments = continuation.amendments(branch).await?;
        branch.path.pop();
        continuation.rewind(branch).await?;
    }
    let assembled = branch.state.with_changes(&replied.writes).map_err(|_| TurnError::Damaged)?;
    let assembled = branch.with_edits(assembled, replied.edits.clone()).await?;
    let (settled, origin) = match &replied.continuation {
        None => (settle_text(branch, replied, &assembled, &replied.text.story, engine).await?, NodeOrigin::Model),
        Some(continuation) => settle_continued(branch, replied, continuation, &assembled, engine).await?,
    };

    let Settled { text, state, macro_writes, mut problems, edits, failed_schema, update } = settled;
    problems.retain(|problem| replied.node.problems.iter().all(|known| known.piece != problem.piece));
    problems.splice(..0, replied.node.problems.iter().cloned());
    let node =
        Node { origin, message: replied.text.shown.to_message(&text), macro_writes, problems, ..replied.node.clone() };
    let state = branch.with_edits(state, edits).await?;
    branch.push(outline_of(replied, branch), node, state);
    for amendment in amendments {
        branch.amend(&amendment.by, branch.state.with_changes(&amendment.changes).map_err(|_| TurnError::Damaged)?)?;
    }
    branch.load_cast().await?;
    Ok(Effects { before, update, failed_schema })
}

async fn settle_text(
    branch: &Branch,
    replied: &Replied,
    before: &State,
    story: &str,
    engine: &Engine,
) -> Result<Settled> {
    let earlier = replied.continuation.as_ref().map_or(EarlierHalf::None, Continuation::earlier);
    let earlier_writes = replied.continuation.as_ref().map_or(&[][..], Continuation::unsettled_macro_writes);
    let macro_writes = [earlier_writes, &replied.text.macro_writes].concat();
    let history = branch.history();
    let moment = replied.node.turn.as_ref().map(|record| record.moment).unwrap_or_default();
    let scene = Scene::between_turns(&history, moment);
    let stored = Stored::Reply { macro_writes: &macro_writes, earlier };
    Ok(engine
        .pass(&branch.cast, |sandbox| state::settle(branch.cast.game(), sandbox, scene, before, story, stored))
        .await?)
}

/// An edit or an early stop has lost the first half's update. If the model writes one, that covers the whole reply.
async fn settle_continued(
    branch: &Branch,
    replied: &Replied,
    continuation: &Continuation,
    before: &State,
    engine: &Engine,
) -> Result<(Settled, NodeOrigin)> {
    let story = &replied.text.story;
    let mut settled = settle_text(branch, replied, before, story, engine).await?;
    if let EarlierHalf::Settled(_) = continuation.earlier() {
        return Ok((settled, continuation.reply.origin));
    }
    if settled.state.variables.stat_data() != before.variables.stat_data() {
        return Ok((settled, NodeOrigin::Model));
    }
    if let Some(edited) = &continuation.edited_state {
        settled.state.variables.replace(Scope::Message, edited.clone());
        settled.update = UpdateReport::default();
        return Ok((settled, NodeOrigin::Edited));
    }
    if !continuation.reply.unreached_updates.is_empty() {
        let whole = format!("{story}{}", continuation.reply.unreached_updates);
        settled = settle_text(branch, replied, before, &whole, engine).await?;
    }
    Ok((settled, NodeOrigin::Model))
}

fn outline_of(replied: &Replied, branch: &Branch) -> Outline {
    // With no mark to set it apart, what went above the reply comes back as part of it.
    let is_set_apart = branch.cast.content().settings.marks || branch.cast.content().is_group();
    let preface = if is_set_apart { "" } else { &replied.asked.preface };
    let held: &str =
        replied.continuation.as_ref().filter(|_| !replied.node.hidden).map_or("", |continuation| &continuation.held);
    let shown = &replied.text.shown;
    let clients_copy = shown.to_message(&format!("{held}{preface}{}", shown.text));
    Outline {
        id: replied.claim.id,
        fingerprint: fingerprint(&clients_copy),
        digest: digest(&clients_copy),
        unseen: replied.claim.venue == Venue::Stage,
        device: replied.asked.device,
        ..Outline::default()
    }
}

//! One turn, from the client's request to a committed reply.
//!
//! State changes only at `commit`, so a failure before it leaves nothing to undo.

use std::sync::Arc;

use super::continuation::Continuation;
use super::fingerprint::fingerprint;
use super::place::Place;
use super::prompt::call_chain;
use super::relay::Reply;
use super::{Branch, ReplyEvent, ReplySink, Result, Sessions, additions, off_worker};
use crate::ambient;
use crate::assemble::Assembly;
use crate::chat::{Generation, Message, Node, Origin, Prompt, State, Target, TurnRecord, Usage};
use crate::content::Role;
use crate::state::{Settled, Stored};
use crate::upstream::{Call, Messages, RequestFields, Route};

/// A turn whose prompt is ready.
struct Turn {
    prompt: Arc<Prompt>,
    /// The reply's node, less its message.
    node: Node,
    record: TurnRecord,
    /// With the writes made during assembly.
    state: State,
    continuation: Option<Continuation>,
}

impl Sessions {
    pub(super) async fn play(
        &self,
        mut place: Place<'_>,
        route: &Route<'_>,
        fields: &RequestFields,
        unseen: bool,
        client: &ReplySink,
    ) -> Result<Usage> {
        let cast = Arc::clone(&place.branch.cast);
        let (sampling, allows_tools) = (&cast.content().preset.sampling, cast.content().settings.tools);
        let session = place.branch.session.id;

        let turn = self.assemble(&mut place, route.target(fields.reply_tokens(sampling)), unseen).await?;
        let call =
            Call { fields, messages: Messages::Roleplay { prompt: &turn.prompt, session, sampling, allows_tools } };
        let completion = client.unless_gone(route.send(&call)).await?;
        client.send(ReplyEvent::Begin(Some(session))).await?;
        client.say(place.preface.clone()).await?;

        let (mut reply, _draft) = (Reply::default(), place.branch.begin_draft());
        let earlier = turn.continuation.as_ref().map_or("", |continuation| &continuation.reply.message.text);
        let outcome = client.unless_gone(reply.relay(completion, Some(&place.branch), earlier, client)).await;
        let footer = off_worker(turn.settle(&mut place, &reply, outcome.is_ok())).await?;

        // A client may send its next message the instant it sees the end, so store first.
        place.branch.commit().await?;
        outcome?;
        client.say(footer).await?;
        reply.finish(client).await
    }

    async fn assemble(&self, place: &mut Place<'_>, target: Target, unseen: bool) -> Result<Turn> {
        let branch = &mut place.branch;
        let continuation = if place.continued.is_some() { Continuation::begin(branch).await? } else { None };
        let continued = continuation.as_ref().map(|continuation| &continuation.reply);
        let is_asked_again =
            branch.session.tree.lock().children(branch.tip()).any(|child| child.message.role == Role::Assistant);
        let mut record =
            TurnRecord { moment: ambient::moment(), target, from: branch.at, cut: place.cut, ..TurnRecord::default() };
        record.continued = continued.map(|reply| reply.id);
        record.generation = if continued.is_some() {
            Generation::Continue
        } else if is_asked_again {
            Generation::Swipe
        } else {
            Generation::Normal
        };

        let first_call = call_chain(&branch.path).iter().find_map(|node| node.turn.as_deref());
        let mut before = branch.state.clone();
        if let Some(&TurnRecord { moment, generation, from, cut, .. }) = first_call {
            (record, before) =
                (TurnRecord { moment, generation, from, cut, ..record }, branch.session.tree.lock().state(from)?);
        }
        branch.inherit_halts(&mut before)?;
        let Assembly { prompt, state, written_lore, problems, .. } =
            self.build_prompt(&branch.cast, &branch.path, &before, &record, &place.system_text)?;
        (record.prompt_hash, record.reuse) = (prompt.hash(), prompt.reuse_of(&*branch.last_prompt().await));

        // Within a call chain, the first call has already made these writes.
        let (state, lore) =
            if first_call.is_some() { (branch.state.clone(), Vec::new()) } else { (state, written_lore) };
        let lore = continued.map_or(lore, |reply| reply.lore.clone());
        Ok(Turn {
            prompt: prompt.into(),
            node: Node { unseen, lore, problems, ..Node::default() },
            record,
            state,
            continuation,
        })
    }
}

impl Turn {
    /// Adds the reply to the branch, and gives what follows it in the client's copy.
    async fn settle(self, place: &mut Place<'_>, reply: &Reply, is_finished: bool) -> Result<String> {
        let Self { prompt, mut node, mut record, state, continuation } = self;
        let branch = &mut place.branch;
        if !is_finished && reply.raw.is_empty() {
            return Ok(String::new());
        }
        let held_before = place.continued.as_ref().map_or("", |sent| &sent.message.text);
        node.fingerprint = fingerprint(&reply.to_message(format!("{held_before}{}", reply.shown)));
        record.usage = reply.usage();
        node.turn = Some(record.into());
        *branch.session.last_prompt.lock() = Some(prompt);
        branch.path.pop_if(|_| continuation.is_some());
        if !is_finished {
            let mut text = reply.raw.clone();
            if let Some(Continuation { reply: earlier, .. }) = &continuation {
                branch.switch_to_latest(earlier.id).await?;
                text.insert_str(0, &earlier.message.text);
                node.macro_writes.clone_from(&earlier.macro_writes);
            }
            let message = Message::new(Role::Assistant, text);
            branch.push(Node { origin: Origin::Unfinished, message, ..node }, branch.state.clone());
            return Ok(String::new());
        }
        let (Settled { text, state, macro_writes, mut problems, failed_schema, .. }, origin) = match continuation {
            Some(continuation) => continuation.settle(branch, state, &reply.raw)?,
            None => (branch.settle(&state, &reply.raw, Stored::Message(Role::Assistant)), Origin::Model),
        };
        problems.retain(|problem| node.problems.iter().all(|known| known.piece != problem.piece));
        node.problems.extend(problems);
        branch.push(Node { origin, message: reply.to_message(text), macro_writes, ..node }, state);

        let failed_script = failed_schema.as_ref().and_then(|id| branch.cast.game().script_name(id));
        let notice = failed_script.map(|name| {
            additions::notice(&format!("the card's schema script \"{name}\" failed, so the game state was not changed"))
        });
        Ok(notice.unwrap_or_default() + &branch.stage_footer(!place.preface.trim().is_empty()))
    }
}

impl Branch<'_> {
    /// A regenerate starts from before a piece ran away, and must not wait for it again.
    fn inherit_halts(&self, state: &mut State) -> Result<()> {
        let mut tree = self.session.tree.lock();
        let Some(newest) = tree.nodes().next_back().map(|node| tree.latest(node.id)) else { return Ok(()) };
        let newest = tree.state(newest)?;
        if newest.cast == state.cast && !newest.memory.halted.is_subset(&state.memory.halted) {
            Arc::make_mut(&mut state.memory).halted.extend(newest.memory.halted.iter().cloned());
        }
        Ok(())
    }
}

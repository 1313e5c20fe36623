//! Sending a prompt, and passing the provider's answer to the client as it comes.

mod collector;

use std::sync::Arc;

use tracing::instrument;

use super::continuation::Continuation;
use super::locate::{ClaimedTurn, ReplyOptions, ReplyPlace};
use super::prepare::PreparedTurn;
use super::reply::{DueTracking, ModelReply, ReplyText};
use super::{ReplySink, Result};
use crate::assemble::{Assembly, TaggedText};
use crate::chat::{Ending, Node, ReplyEvent, State, TurnRecord};
use crate::live::{Branch, Engine};
use crate::memory::DueChores;
use crate::reply::{ReplyContext, ReplyReader};
use crate::state::Game;
use crate::text::Scene;
use crate::upstream::route::Route;
use crate::upstream::{Completion, ModelCall, UpstreamError, WantedOptions};
use crate::wire::Messages;
pub use collector::ReplyCollector;

const MAX_OVERFLOWS: usize = 4;

/// What came of sending a prompt.
pub enum RelayOutcome {
    Replied(Box<ModelReply>),
    /// The provider refused it, and the turn can be tried again with a smaller context or on a fallback.
    Refused(Box<ClaimedTurn>),
}

/// What is kept of a turn while its provider writes: no branch, history or prompt.
struct OpenReply {
    completion: Completion,
    reader: Option<ReplyReader>,
    record: TurnRecord,
    /// Its text, ending and record are filled in once the answer has been read.
    reply: Box<ModelReply>,
}

/// Calls the model, and relays its answer. An answer that fails before it has any text is an error here.
#[instrument(skip_all)]
pub async fn relay(mut prepared: Box<PreparedTurn>, engine: &Engine, client: &ReplySink) -> Result<RelayOutcome> {
    let PreparedTurn { turn, assembly, .. } = &mut *prepared;
    turn.admission = None;
    client.note_upstream(turn.route.name());
    client.send(ReplyEvent::Located(turn.branch.session.id)).await?;
    let call = Box::pin(send(&turn.branch, &turn.options, assembly, &turn.route, client));
    let open = match client.unless_gone(call).await? {
        Ok(completion) => OpenReply::new(*prepared, completion),
        Err(error) => return Box::pin(try_again(prepared.turn, &prepared.record, error)).await,
    };
    Ok(RelayOutcome::Replied(open.read(engine, client).await?))
}

impl OpenReply {
    fn new(prepared: PreparedTurn, completion: Completion) -> Box<Self> {
        let PreparedTurn { turn, assembly, record, history, continuation } = prepared;
        let ClaimedTurn { branch, options, route, claim, .. } = *turn;
        let reader =
            (!route.is_preview()).then(|| reader(&branch, &assembly, &record, &history, continuation.as_ref()));
        let writes = assembly.state.changes_since(&branch.state);
        let due = DueChores::new(&branch.cast.content().settings, assembly.cuts, &record);
        let Assembly { prompt, state, written_lore, problems, edits, game_rules, .. } = assembly;
        branch.session.set_last_prompt(prompt);
        let lore = continuation.as_ref().map_or(written_lore, |continuation| continuation.reply.lore.clone());
        let speaker = branch.cast.speaker().cloned();
        let node = Node { id: claim.id, speaker, hidden: route.is_preview(), lore, problems, ..Node::default() };
        let reply = ModelReply {
            place: ReplyPlace::of(&branch),
            options,
            route,
            claim,
            continuation,
            node,
            writes,
            edits,
            text: ReplyText::default(),
            failure: None,
            due_tracking: due_tracking(branch.cast.game(), &state, game_rules),
            tracker_answer: None,
            due,
            ending: Ending::default(),
        };
        Box::new(Self { completion, reader, record, reply: reply.into() })
    }

    /// Reads the answer to its end, and passes it on.
    async fn read(mut self: Box<Self>, engine: &Engine, client: &ReplySink) -> Result<Box<ModelReply>> {
        let Self { completion, reader, record, reply } = &mut *self;
        let mut collector = ReplyCollector {
            reader: reader.take(),
            is_streamed: reply.options.request.is_streamed(),
            claim: Some(&reply.claim),
            label: &reply.options.label,
            ..ReplyCollector::default()
        };
        let outcome = async {
            client.send(ReplyEvent::Begin(Some(reply.place.session()))).await?;
            client.say(&reply.options.preface).await?;
            collector.read(completion, engine, client).await
        };
        let outcome = client.unless_gone(outcome).await.flatten();
        let (text, last) = Box::pin(collector.finish(engine)).await;
        reply.ending = completion.ending().clone();
        let is_empty = text.story.trim().is_empty() && text.shown.calls.is_empty();
        reply.failure = match outcome {
            Err(error) if is_empty => return Err(error),
            Ok(()) if is_empty && reply.continuation.is_none() => {
                return Err(if text.was_cut { UpstreamError::OutOfTurn } else { UpstreamError::Empty }.into());
            }
            Ok(()) => client.pass_on(last).await.err(),
            Err(error) => Some(error),
        };

        completion.mark_recorded();
        record.usage = reply.ending.usage;
        record.cost = completion.cost();
        record.adjustments = completion.adjustments();
        reply.node.turn = Some(std::mem::take(record).into());
        reply.node.reasoning = whole_reasoning(reply.continuation.as_ref(), &text.shown.reasoning);
        reply.text = text;
        Ok(self.reply)
    }
}

/// Sends a prompt, and returns once the provider has accepted it.
pub async fn send(
    branch: &Branch,
    options: &ReplyOptions,
    assembly: &Assembly,
    route: &Route,
    client: &ReplySink,
) -> std::result::Result<Completion, UpstreamError> {
    let content = branch.cast.content();
    let wanted = WantedOptions {
        preset: Some(&content.preset),
        allows_tools: content.settings.tools,
        ..WantedOptions::only(&options.request)
    };
    let messages = Messages::Roleplay { prompt: &assembly.prompt, session: branch.session.id };
    let Assembly { reply_room, cache_lifetime, .. } = *assembly;
    route.send(&ModelCall { messages, wanted, reply_room, cache_lifetime, meter: &client.meter }).await
}

fn due_tracking(game: &Game, state: &State, rules: Vec<Arc<str>>) -> DueTracking {
    let settings = &game.cast.settings;
    let repairs = settings.repair_updates && game.has_own_state(state);
    DueTracking { is_tracked: game.is_tracked(state), repairs, choices: settings.choices, rules }
}

/// Returns a reply's reasoning, after that of the half which it continues.
fn whole_reasoning(continuation: Option<&Continuation>, reasoning: &str) -> Option<Arc<str>> {
    let earlier = continuation.and_then(|continuation| continuation.reply.reasoning.as_deref()).unwrap_or_default();
    let joined = format!("{earlier}\n\n{}", reasoning.trim());
    Some(joined.trim()).filter(|whole| !whole.is_empty()).map(Arc::from)
}

async fn try_again(mut turn: Box<ClaimedTurn>, record: &TurnRecord, error: UpstreamError) -> Result<RelayOutcome> {
    let ClaimedTurn { branch, route, .. } = &*turn;
    let has_learnt =
        route.target(branch.session.id, branch.cast.content(), record.target.reply_tokens) != record.target;
    if error.is_overflow() && has_learnt && turn.overflows < MAX_OVERFLOWS {
        turn.overflows += 1;
    } else {
        turn.route = turn.route.fallback(&error).await.ok_or(error)?;
    }
    Ok(RelayOutcome::Refused(turn))
}

fn reader(
    branch: &Branch,
    assembly: &Assembly,
    record: &TurnRecord,
    history: &[Arc<Node>],
    continuation: Option<&Continuation>,
) -> ReplyReader {
    let earlier_writes = continuation.map_or(&[][..], Continuation::unsettled_macro_writes);
    let state = assembly.state.with_changes(earlier_writes).unwrap_or_else(|_| assembly.state.clone());
    let game = branch.cast.game();
    let names = &game.vocabulary;
    let others = names.members.iter().filter(|member| **member != names.character).chain([&names.user]);
    ReplyReader::new(ReplyContext {
        game,
        tags: Arc::clone(branch.cast.held_tags(&branch.state)),
        tagged: TaggedText::of(&assembly.prompt, &branch.cast.compiled),
        scene: Scene::between_turns(history, record.moment),
        state: &state,
        speaker: &names.character,
        others: &others.map(|name| &**name).collect::<Vec<_>>(),
        earlier: continuation.map_or("", |continuation| &continuation.reply.message.text),
    })
}

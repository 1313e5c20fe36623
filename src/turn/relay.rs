//! Sending a prompt, and passing the provider's answer to the client as it comes.

use std::sync::Arc;

use super::chores::DueChores;
use super::continuation::Continuation;
use super::locate::{Asked, Located};
use super::prepare::Prepared;
use super::repair::Repair;
use super::sessions::Claim;
use super::{Branch, Engine, ReplySink, Result, TurnError};
use crate::assemble::{Assembly, TaggedText};
use crate::chat::{Change, Delta, Ending, Node, NodeId, ReplyEvent, SessionId, TurnRecord, estimate_tokens};
use crate::content::CastEdit;
use crate::reply::{Reading, ReplyReader, ReplySetting};
use crate::text::Scene;
use crate::upstream::route::Route;
use crate::upstream::{Completion, UpstreamError};
use crate::wire::{Messages, ModelCall};

/// Text and reasoning together.
const MAX_REPLY_BYTES: usize = 2 << 20;
const MAX_OVERFLOWS: usize = 4;

/// What came of sending a prompt.
pub enum Relayed {
    Replied(Box<Replied>),
    /// The provider refused it, and the turn can be tried again with a smaller context or on a fallback.
    Refused(Box<Located>),
}

/// A reply that has ended, well or badly, with what settling it needs.
pub struct Replied {
    pub place: ReplyPlace,
    pub asked: Asked,
    pub route: Route,
    pub claim: Claim,
    pub continuation: Option<Continuation>,
    /// The reply's node, less its message.
    pub node: Node,
    /// What assembly wrote to the state, and what scripts changed in the cast meanwhile.
    pub writes: Vec<Change>,
    pub edits: Vec<CastEdit>,
    pub text: ReplyText,
    /// Why the reply broke off, if it did.
    pub failure: Option<TurnError>,
    pub repair: Repair,
    pub due: DueChores,
    ending: Ending,
}

/// Where a reply belongs. A stored Session's tree is not held while the provider writes.
pub enum ReplyPlace {
    Stored(SessionId, NodeId),
    New(Box<Branch>),
}

/// A reply as it is stored, and as the client got it.
#[derive(Default)]
pub struct ReplyText {
    /// The model's own words, without its reasoning.
    pub story: String,
    pub macro_writes: Vec<Change>,
    /// Every piece that went to the client, joined.
    pub shown: Delta,
    was_cut: bool,
}

impl Replied {
    /// How the reply ended, or why it did not. Others stop waiting for it now.
    pub fn into_ending(self: Box<Self>) -> Result<Ending> {
        self.failure.map_or(Ok(self.ending), Err)
    }
}

/// Calls the model, and relays its answer. An answer that fails before it has any text is an error here.
pub async fn relay(prepared: Prepared, engine: &Engine, client: &ReplySink) -> Result<Relayed> {
    let Prepared { mut located, assembly, mut record, history, continuation } = prepared;
    let session = located.branch.session.id;
    located.admission = None;
    client.send(ReplyEvent::Located(session)).await?;
    let mut completion =
        match client.unless_gone(Box::pin(send(&located.branch, &located.asked, &assembly, &located.route))).await? {
            Ok(completion) => completion,
            Err(error) => return try_again(located, &record, error).await,
        };
    let Located { branch, asked, route, claim, .. } = located;
    let reader = if route.is_preview() {
        None
    } else {
        Some(reader(&branch, &assembly, &record, &history, continuation.as_ref()))
    };
    let writes = assembly.state.changes_since(&branch.state);
    let due = DueChores::new(&branch.cast.content().settings, assembly.cuts, record.cut);
    let Assembly { prompt, written_lore, problems, edits, .. } = assembly;
    branch.session.set_last_prompt(prompt);
    let place = if branch.session.is_stored() {
        ReplyPlace::Stored(session, branch.tip())
    } else {
        ReplyPlace::New(branch.clone().into())
    };
    let repair = if branch.cast.content().settings.repair_updates { Repair::Allowed } else { Repair::Off };
    let speaker = branch.cast.speaker().cloned();
    drop((branch, history));

    let mut reading = Listener {
        reader,
        text: ReplyText::default(),
        is_streamed: asked.options.is_streamed(),
        claim: Some(&claim),
        label: &asked.label,
    };
    let outcome = async {
        client.send(ReplyEvent::Begin(Some(session))).await?;
        client.say(&asked.preface).await?;
        reading.listen(&mut completion, engine, client).await
    };
    let outcome = client.unless_gone(outcome).await.flatten();
    let (text, last) = reading.finish(engine).await;
    let ending = completion.ending().clone();
    client.charge(ending.usage, || record.estimated_tokens + estimate_tokens(&text.story));
    let is_empty = text.story.trim().is_empty() && text.shown.calls.is_empty();
    let failure = match outcome {
        Err(error) if is_empty => return Err(error),
        Ok(()) if is_empty && continuation.is_none() => {
            return Err(if text.was_cut { UpstreamError::OutOfTurn } else { UpstreamError::Empty }.into());
        }
        Ok(()) => client.pass_on(last).await.err(),
        Err(error) => Some(error),
    };

    record.usage = ending.usage;
    record.cost = route.cost(&ending.usage);
    record.adjustments = completion.adjustments();
    let lore = continuation.as_ref().map_or(written_lore, |continuation| continuation.reply.lore.clone());
    let node =
        Node { speaker, hidden: route.is_preview(), lore, problems, turn: Some(record.into()), ..Node::default() };
    Ok(Relayed::Replied(
        Replied { place, asked, route, claim, continuation, node, writes, edits, text, failure, repair, due, ending }
            .into(),
    ))
}

/// Returns once the provider has accepted the prompt.
pub(super) async fn send(
    branch: &Branch,
    asked: &Asked,
    assembly: &Assembly,
    route: &Route,
) -> std::result::Result<Completion, UpstreamError> {
    let mut options = asked.options.clone();
    if let Some(limit) = assembly.reply_limit {
        options.set_reply_limit(limit);
    }
    let content = branch.cast.content();
    let messages = Messages::Roleplay {
        prompt: &assembly.prompt,
        session: branch.session.id,
        sampling: &content.preset.sampling,
        allows_tools: content.settings.tools,
    };
    route.send(&ModelCall { options: &options, messages }).await
}

async fn try_again(mut located: Located, record: &TurnRecord, error: UpstreamError) -> Result<Relayed> {
    let Located { branch, route, .. } = &located;
    let has_learnt =
        route.target(branch.session.id, branch.cast.content(), record.target.reply_tokens) != record.target;
    if error.is_overflow() && has_learnt && located.overflows < MAX_OVERFLOWS {
        located.overflows += 1;
    } else {
        located.route = located.route.fallback(&error).await.ok_or(error)?;
    }
    Ok(Relayed::Refused(located.into()))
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
    ReplyReader::new(ReplySetting {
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

/// Takes in an answer piece by piece, so that after a failure it holds what got through.
pub(super) struct Listener<'a> {
    /// None passes the text on as it is.
    pub reader: Option<ReplyReader>,
    pub text: ReplyText,
    /// Otherwise nothing is sent before the end, when it is known what was reasoning.
    pub is_streamed: bool,
    pub claim: Option<&'a Claim>,
    /// Goes to the client before the first words, and is no part of the reply. It is empty once it has gone.
    pub label: &'a str,
}

impl Listener<'_> {
    /// Reads the answer to its end.
    pub async fn listen(&mut self, completion: &mut Completion, engine: &Engine, client: &ReplySink) -> Result<()> {
        let mut bytes = 0;
        while let Some(mut delta) = completion.next().await? {
            bytes += delta.bytes();
            if bytes > MAX_REPLY_BYTES {
                return Err(UpstreamError::TooLong(MAX_REPLY_BYTES).into());
            }
            if let Some(reader) = &mut self.reader {
                // Only the end of a tag or a macro can set off rules, which may take a while.
                let is_plain = !delta.text.contains(['>', '}']);
                let read =
                    if is_plain { reader.push(&delta.text) } else { engine.compute(|| reader.push(&delta.text)).await };
                delta.text = read.text;
                if self.is_streamed {
                    delta.reasoning.push_str(&read.reasoning);
                }
            }
            self.text.shown.absorb(&delta);
            if let Some(claim) = self.claim {
                claim.show(&self.text.shown.text);
            }
            if self.is_streamed {
                client.pass_on(labelled(delta, &mut self.label)).await?;
            }
        }
        Ok(())
    }

    /// Gives the reply, and what the client has yet to be sent of it.
    pub async fn finish(self, engine: &Engine) -> (ReplyText, Delta) {
        let Self { reader, mut text, is_streamed, mut label, .. } = self;
        let mut last = Delta::default();
        match reader {
            None => text.story.clone_from(&text.shown.text),
            Some(reader) => {
                let reading: Reading = engine.compute(move || reader.finish()).await;
                text.story = reading.story;
                text.was_cut = reading.was_cut;
                text.macro_writes = reading.macro_writes;
                if is_streamed {
                    text.shown.absorb(&reading.last);
                    last = reading.last;
                } else {
                    text.shown.text = reading.shown;
                    text.shown.reasoning.push_str(&reading.reasoning);
                }
            }
        }
        if !is_streamed {
            last = text.shown.clone();
        }
        (text, labelled(last, &mut label))
    }
}

/// Puts a label that is still due before the piece's first words, so that a part with none never shows.
fn labelled(mut delta: Delta, label: &mut &str) -> Delta {
    if !label.is_empty() {
        let words = delta.text.trim_start();
        delta.text = if words.is_empty() { String::new() } else { format!("{}{words}", std::mem::take(label)) };
    }
    delta
}

//! One small extra call to a model, for the update that a game's reply has left out.

use std::time::Duration;

use tokio::time::timeout;
use tracing::instrument;

use super::reply::{ModelReply, Repair};
use super::settle::{ReplyEffects, SettledReply, settle};
use super::{ReplySink, Result};
use crate::chat::{CallPurpose, Message, Options};
use crate::content::Settings;
use crate::live::{Branch, Engine, SessionError, Sessions};
use crate::memory::{chores_route, read_text};
use crate::reply::without_updates;
use crate::state::{repair_prompt, repaired_update};
use crate::store::StoreError;
use crate::text::Scene;
use crate::upstream::ModelCall;
use crate::upstream::route::Route;
use crate::words::{Phrase, Worded, phrase};

/// The player waits for this call with the whole story on the screen.
const MAX_WAIT: Duration = Duration::from_secs(45);
/// An update is short, but a model that is not known to think may do so first.
const MAX_ANSWER_TOKENS: usize = 2_048;
const MAX_ANSWER_BYTES: usize = 64 << 10;

/// Gives a reply that has no usable update one from a second call, if the profile allows that.
///
/// The update becomes part of the stored reply, so the model sees it done right on later turns. A call that fails costs
/// the update alone.
#[instrument(skip_all)]
pub async fn track(reply: &mut ModelReply, sessions: &Sessions, engine: &Engine, client: &ReplySink) -> Result<()> {
    // A reply that calls a tool is not over yet.
    if !matches!(reply.repair, Repair::Allowed) || !reply.text.shown.calls.is_empty() {
        return Ok(());
    }
    // A trial, of which nothing is stored. Only settling tells whether the commands are any good.
    let SettledReply { branch, effects, lock, .. } = match settle(reply, sessions, engine).await {
        Err(SessionError::Store(away @ StoreError::Unreachable(_))) => return give_up(reply, away.phrase()),
        settled => settled?,
    };
    drop(lock);
    let Some(effects) = effects.filter(|effects| effects.update.needs_repair()) else { return Ok(()) };
    let prompt = prompt(&branch, &effects, engine).await?;

    let call = ask(&prompt, &reply.route, &branch.cast.content().settings, client);
    let Ok(outcome) = client.unless_gone(timeout(MAX_WAIT, call)).await else { return Ok(()) };
    let answer = match outcome {
        Ok(Ok(answer)) => answer,
        Ok(Err(error)) => return give_up(reply, error.phrase()),
        Err(_) => return give_up(reply, phrase!("story-repair-too-slow", seconds = MAX_WAIT.as_secs())),
    };
    let Some(update) = repaired_update(&answer) else {
        return give_up(reply, phrase!("story-repair-empty"));
    };
    let story = without_updates(&reply.text.story, branch.cast.held_tags(&branch.state));
    reply.text.story = format!("{}\n{update}", story.trim_end());
    Ok(())
}

fn give_up(reply: &mut ModelReply, cause: Phrase) -> Result<()> {
    // The cause may quote the provider, so only the player gets it.
    tracing::warn!(upstream = reply.route.name(), "a reply's update could not be repaired");
    reply.repair = Repair::Failed(cause);
    Ok(())
}

/// Returns the prompt for the reply at the branch's tip.
async fn prompt(branch: &Branch, effects: &ReplyEffects, engine: &Engine) -> Result<Vec<Message>> {
    let mut history = branch.history();
    let reply = history.pop().unwrap_or_default();
    let moment = reply.turn.as_ref().map(|record| record.moment).unwrap_or_default();
    let scene = Scene::between_turns(&history, moment);
    let game = branch.cast.game();
    // No command was applied, so this is the state that the update will apply to.
    let work =
        |sandbox: &_| repair_prompt(game, sandbox, scene, &branch.state, &reply.message.text, &effects.update.refusals);
    Ok(engine.pass(&branch.cast, work).await?)
}

/// Asks the profile's model for `chores` or, if it names none, the model that wrote the reply.
async fn ask(prompt: &[Message], turn: &Route, settings: &Settings, client: &ReplySink) -> Result<String> {
    let route = chores_route(turn, settings, CallPurpose::Repair).await?;
    let options = Options::default();
    let call = ModelCall::of_proxy(prompt, &options, MAX_ANSWER_TOKENS, &client.meter);
    let (mut completion, _) = route.send_or_fall_back(&call).await?;
    Ok(read_text(&mut completion, MAX_ANSWER_BYTES).await?)
}

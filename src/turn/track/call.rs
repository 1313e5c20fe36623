//! One call to the tracker's model.

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use tokio::time::timeout;

use super::unread::last_messages;
use crate::ambient;
use crate::cast::LoadedCast;
use crate::chat::{CallPurpose, Node, StopReason, TrackerRecord};
use crate::live::{Branch, Engine};
use crate::memory::{chores_route, read_text};
use crate::reply::{HeldTags, without_updates};
use crate::state::{TrackerAnswer, TrackerQuestion, TrackerTask};
use crate::text::{Scene, without_reasoning};
use crate::turn::{ReplySink, Result};
use crate::upstream::route::Route;
use crate::upstream::{ModelCall, UpstreamError};
use crate::words::{Phrase, Worded, phrase};

/// The player waits for this call with the whole story on the screen.
const MAX_WAIT: Duration = Duration::from_secs(90);
/// An answer is short, but a model that is not known to think may do so first.
const MAX_ANSWER_TOKENS: usize = 2_048;
const MAX_ANSWER_BYTES: usize = 64 << 10;
const MAX_RECORDED_BYTES: usize = 8 << 10;

/// A call that is ready to be made. It holds no tree.
pub struct TrackerCall {
    question: TrackerQuestion,
    cast: Arc<LoadedCast>,
    /// The game state that it asks about.
    data: Value,
    messages: usize,
}

impl TrackerCall {
    /// Prepares a call about what the branch's state lacks of its story, and about a `newest` reply that follows that.
    pub async fn prepare(
        branch: &Branch,
        newest: Option<Node>,
        task: &TrackerTask<'_>,
        engine: &Engine,
    ) -> Result<Self> {
        let Branch { cast, state, .. } = branch;
        let game = cast.game();
        let tracker = &state.game.tracker;
        let earlier_replies = match (task.wants_changes, game.tracking.sheet()) {
            // Choices alone change nothing, so the exchange before may be told again.
            (false, _) => 1,
            (true, Some(_)) if tracker.needs_first_reading => usize::MAX,
            (true, _) => tracker.unread_replies,
        };
        let replies = earlier_replies.saturating_add(usize::from(newest.is_some()));
        let mut story: Vec<_> = branch.story().into_iter().map(|step| step.node).collect();
        story.extend(newest.map(Arc::new));
        let tags = HeldTags::for_game(&game.rules);
        let with_speaker = |node: &Arc<Node>| {
            let speaker = branch.author_of(node).cloned().unwrap_or_else(|| "Narrator".into());
            (speaker, node.message.with_text(without_updates(&node.message.text, &tags)))
        };
        let told: Vec<_> = last_messages(&story, replies).into_iter().map(with_speaker).collect();

        let history = branch.history();
        let scene = Scene::between_turns(&history, ambient::moment());
        let question =
            engine.pass(cast, |sandbox| TrackerQuestion::new(task, game, sandbox, scene, state, &told)).await?;
        let data = state.variables.stat_data().cloned().unwrap_or_default();
        Ok(Self { question, cast: Arc::clone(cast), data, messages: told.len() })
    }

    /// Asks the profile's model for `chores` or, if it names none, the one of the `turn`. Gives the cause if that fails.
    ///
    /// It gives up at once if the client leaves, so that the reply is stored before the next request looks for it.
    pub async fn make(
        self,
        task: &TrackerTask<'_>,
        purpose: CallPurpose,
        turn: &Route,
        client: &ReplySink,
    ) -> (TrackerRecord, std::result::Result<TrackerAnswer, Phrase>) {
        let mut record = TrackerRecord { purpose, messages: self.messages, ..TrackerRecord::default() };
        let answer = match client.unless_gone(timeout(MAX_WAIT, self.ask(turn, &mut record, client))).await {
            Ok(Ok(Ok(StopReason::Length))) => Err(phrase!("tracker-cut-off")),
            Ok(Ok(Ok(_))) => TrackerAnswer::read(&record.answer, task, self.cast.game(), &self.data),
            Ok(Ok(Err(error))) => Err(error.phrase()),
            Ok(Err(_)) => Err(phrase!("tracker-too-slow", seconds = MAX_WAIT.as_secs())),
            Err(gone) => Err(gone.phrase()),
        };
        record.answer.truncate(record.answer.floor_char_boundary(MAX_RECORDED_BYTES));
        record.failure = answer.as_ref().err().cloned();
        if answer.is_err() {
            // The cause may quote the story, so only the player gets it.
            tracing::warn!(upstream = record.upstream, purpose = purpose.as_str(), "the call after a reply failed");
        }
        (record, answer)
    }

    /// Writes the answer, and where it came from, into the record. Returns why the model stopped.
    async fn ask(
        &self,
        turn: &Route,
        record: &mut TrackerRecord,
        client: &ReplySink,
    ) -> std::result::Result<StopReason, UpstreamError> {
        let route = chores_route(turn, &self.cast.content().settings, record.purpose).await?;
        (record.upstream, record.model) = (route.name().into(), route.model().into());
        let TrackerQuestion { messages, options } = &self.question;
        let call = ModelCall::of_proxy(messages, options, MAX_ANSWER_TOKENS, &client.meter);
        let (mut completion, route) = route.send_or_fall_back(&call).await?;
        (record.upstream, record.model) = (route.name().into(), route.model().into());
        record.answer = without_reasoning(&read_text(&mut completion, MAX_ANSWER_BYTES).await?).trim().into();
        record.usage = completion.ending().usage;
        record.cost = completion.cost();
        Ok(completion.ending().reason.clone())
    }
}

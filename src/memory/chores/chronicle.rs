//! Having a model write the chapters that a branch lacks.

use std::sync::Arc;
use std::time::Duration;

use tokio::task::block_in_place;

use super::{Chores, chores_route, note_failure, read_text};
use crate::ambient;
use crate::chat::{CallPurpose, Message, Node, Options, StopReason};
use crate::live::{Branch, Result};
use crate::memory::{current_layout, load_chapters};
use crate::recall::{ChapterSize, ChapterTask, ChronicleComposer, Cuts, WrittenChapter};
use crate::upstream::route::Route;
use crate::upstream::{Meter, ModelCall, UpstreamError};
use crate::words::{Phrase, Worded, phrase};

/// So a long imported story is told as it is played, and one message never runs up a large bill.
const MOST_CALLS_PER_TURN: usize = 4;
const BACKLOG_PAUSE: Duration = Duration::from_secs(1);
/// Far more than a chapter, because a model that is not known to think may do so.
const MOST_ANSWER_TOKENS: usize = 8_192;
const MAX_ANSWER_BYTES: usize = 1 << 20;
/// Text that a provider's filter blocks after this many failures gets an empty chapter, so that later ones can follow.
const FAILURES_BEFORE_PASSING_OVER: u32 = 2;

/// The work of one turn on one branch's chronicle.
struct ChapterWriter<'a> {
    chores: &'a Chores,
    branch: Branch,
    history: Vec<Arc<Node>>,
    route: Route,
    cuts: Cuts,
    size: ChapterSize,
    answer_tokens: usize,
}

/// Why a call gave no chapter.
enum ChapterError {
    Filtered,
    Empty,
    CutOff,
    Upstream(UpstreamError),
}

impl Worded for ChapterError {
    fn phrase(&self) -> Phrase {
        match self {
            Self::Filtered => phrase!("memory-chapter-filtered"),
            Self::Empty => phrase!("memory-chapter-empty"),
            Self::CutOff => phrase!("memory-chapter-cut-off"),
            Self::Upstream(error) => error.phrase(),
        }
    }
}

impl From<UpstreamError> for ChapterError {
    fn from(error: UpstreamError) -> Self {
        match error {
            UpstreamError::Blocked(_) => Self::Filtered,
            UpstreamError::Empty => Self::Empty,
            other => Self::Upstream(other),
        }
    }
}

impl Chores {
    /// Writes the next few chapters for a story that is played in `context` tokens, unless that is under way or paused.
    pub(super) async fn keep_chronicle(&self, branch: Branch, turn: &Route, cuts: Cuts, context: usize) -> Result<()> {
        let backoff = branch.session.memory().chronicle_backoff.clone();
        let Some(_permit) = backoff.begin(ambient::now_ms()) else { return Ok(()) };
        let Some(_lock) = self.sessions.store.try_lock("chronicle", branch.session.id).await? else { return Ok(()) };
        load_chapters(&branch.session, &self.sessions.store).await?;
        let route = match chores_route(turn, &branch.cast.content().settings, CallPurpose::Chronicle).await {
            Ok(route) => route,
            Err(error) => {
                note_failure(&backoff, branch.session.id, "chronicle", error);
                return Ok(());
            }
        };
        let target = route.target(branch.session.id, branch.cast.content(), None);
        let own_context = target.most_tokens.unwrap_or(context);
        let correction = self.sessions.store.correction(&target).await?.unwrap_or_default();
        let size = ChapterSize { context, source_tokens: correction.estimated(own_context / 2) };
        let answer_tokens = (own_context / 4).min(MOST_ANSWER_TOKENS);
        ChapterWriter { chores: self, history: branch.history(), branch, route, cuts, size, answer_tokens }.work().await
    }
}

impl ChapterWriter<'_> {
    async fn work(mut self) -> Result<()> {
        let session = self.branch.session.id;
        let memory = Arc::clone(self.branch.session.memory());
        let backoff = &memory.chronicle_backoff;
        for call in 1..=MOST_CALLS_PER_TURN {
            let Some((task, brief)) = block_in_place(|| self.next_task()) else { break };
            if call > 1 && task.is_backlog(self.cuts) {
                tokio::time::sleep(BACKLOG_PAUSE).await;
                if !self.chores.is_wanted(session, &memory).await? {
                    break;
                }
            }
            let meter = Meter::default();
            let outcome = self.ask(&brief, &meter).await;
            self.chores.count_calls(session, meter.take_unrecorded()).await?;
            let may_pass_over =
                matches!(task, ChapterTask::Summarize(_)) && backoff.failures() >= FAILURES_BEFORE_PASSING_OVER;
            match outcome {
                Ok(text) => self.keep(task.to_chapter(&self.history, text)).await?,
                Err(ChapterError::Filtered) if may_pass_over => {
                    self.keep(task.to_chapter(&self.history, "".into())).await?;
                }
                Err(ChapterError::Upstream(error)) if error.is_overflow() && call < MOST_CALLS_PER_TURN => {
                    self.size.source_tokens /= 2;
                    self.answer_tokens = (self.answer_tokens / 2).max(self.size.tokens());
                }
                Err(error) => {
                    note_failure(backoff, session, "chronicle", error);
                    break;
                }
            }
        }
        Ok(())
    }

    /// Returns what to write next, and the messages that ask for it.
    fn next_task(&self) -> Option<(ChapterTask, [Message; 2])> {
        let memory = self.branch.session.memory();
        let composer = ChronicleComposer::new(&self.history, &self.branch.settings.chapters);
        let chronicle = memory.chronicle(&current_layout(&self.branch).chronicle, &composer);
        let merge = ChapterTask::merge(&chronicle, self.size);
        let summarize = ChapterTask::summarize(&chronicle, &self.history, self.cuts, self.size);
        // A merge that keeps failing must not hold up new chapters.
        let task = if memory.chronicle_backoff.failures() == 0 { merge.or(summarize) } else { summarize.or(merge) }?;
        let brief = task.brief(&chronicle, &self.history, &self.branch.cast.game().vocabulary, self.size);
        Some((task, brief))
    }

    async fn keep(&self, written: WrittenChapter) -> Result<()> {
        let session = &self.branch.session;
        self.chores.sessions.store.add_chapter(session.id, &written).await?;
        session.memory().chapters.lock().get_or_insert_default().push(written);
        session.memory().chronicle_backoff.succeeded();
        Ok(())
    }

    async fn ask(&self, brief: &[Message], meter: &Meter) -> Result<Arc<str>, ChapterError> {
        let options = Options::streamed();
        let call = ModelCall::of_proxy(brief, &options, self.answer_tokens, meter);
        let (mut completion, _) = self.route.clone().send_or_fall_back(&call).await?;
        let text = self.size.trim(&read_text(&mut completion, MAX_ANSWER_BYTES).await?);
        match completion.ending().reason {
            StopReason::Filtered => Err(ChapterError::Filtered),
            _ if text.is_empty() => Err(ChapterError::Empty),
            StopReason::Length => Err(ChapterError::CutOff),
            _ => Ok(text),
        }
    }
}

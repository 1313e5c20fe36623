//! A provider's answer, from its bytes to chunks of a reply, in any dialect.

use bytes::Bytes;
use serde_json::Value;
use sse_core::MessageEvent;

use super::error::{self, AnswerError};
use super::events::{EventSplitter, MAX_EVENT_BYTES};
use crate::chat::surrogates::{self, Mender};
use crate::chat::{Delta, Ending, ProviderData, StopReason, Usage};

/// What one event says. An unstreamed answer is a single chunk.
#[derive(Debug, Default, PartialEq)]
pub struct Chunk {
    pub delta: Delta,
    pub reason: Option<StopReason>,
    pub usage: Option<UsageReport>,
    /// The provider's name for the filter that stopped the reply.
    pub(super) filter: Option<String>,
    /// Why the reply ends here unfinished. The reader reports that last, since the usage may follow.
    pub(super) failure: Option<AnswerError>,
}

/// What a provider says that a call has taken so far.
#[derive(Debug, PartialEq)]
pub struct UsageReport {
    pub figures: Usage,
    /// The `usage` that a Chat Completions client is given.
    pub for_client: ProviderData,
}

/// Whether an answer comes as events or in one piece.
#[derive(Debug, Clone, Copy)]
pub enum AnswerForm {
    Stream,
    Whole,
}

/// What an [`AnswerReader`] has to give.
#[derive(Debug, PartialEq)]
pub enum AnswerStep {
    Chunk(Box<Chunk>),
    NeedsBytes,
    /// The answer came to its proper end.
    End,
}

/// Reads one answer. The result does not depend on where its bytes are split.
pub struct AnswerReader {
    form: AnswerForm,
    framing: Framing,
    parser: ChunkParser,
    /// Whether the last bytes have come.
    is_closed: bool,
    /// Whether a chunk has had any piece of the reply, reasoning included.
    has_output: bool,
    /// Whether a chunk has had text or a call.
    has_story: bool,
    has_finished: bool,
    /// What the answer ends with, once a chunk has said that the reply failed.
    failure: Option<AnswerError>,
}

enum Framing {
    Events(EventSplitter, Mender),
    Whole(Vec<u8>),
    Ended,
}

/// Reads the JSON of one event or of a whole answer, in one dialect. Returns `None` for an event that ends the stream.
pub(super) type ChunkParser = Box<dyn FnMut(&str, AnswerForm) -> Result<Option<Chunk>, AnswerError> + Send + Sync>;

impl Chunk {
    /// Returns whether it has text or a call, and not just reasoning.
    pub fn has_story(&self) -> bool {
        !self.delta.text.is_empty() || !self.delta.calls.is_empty()
    }

    /// Records what this chunk says of the reply's end, and returns its piece of the reply if it has one.
    pub fn record_in(self, ending: &mut Ending) -> Option<Delta> {
        if let Some(reason) = self.reason {
            ending.reason = reason;
        }
        if let Some(report) = self.usage {
            ending.usage = report.figures;
            ending.reported = report.for_client;
        }
        if self.delta.is_empty() { None } else { Some(self.delta) }
    }
}

impl AnswerReader {
    /// Returns a reader that hands the JSON of each event, or of the whole answer, to a dialect's parser.
    pub(super) fn new(form: AnswerForm, parser: ChunkParser) -> Self {
        let framing = match form {
            AnswerForm::Stream => Framing::Events(EventSplitter::default(), Mender::default()),
            AnswerForm::Whole => Framing::Whole(Vec::new()),
        };
        Self {
            form,
            framing,
            parser,
            is_closed: false,
            has_output: false,
            has_story: false,
            has_finished: false,
            failure: None,
        }
    }

    /// Takes the next bytes, after [`AnswerStep::NeedsBytes`].
    pub fn push(&mut self, bytes: Bytes) {
        match &mut self.framing {
            Framing::Events(events, _) => events.push(bytes),
            Framing::Whole(body) => {
                body.extend_from_slice(&bytes);
                // Some servers mislabel a stream. No JSON begins like `data`, `event` or a comment.
                if matches!(body.trim_ascii_start().first(), Some(b'd' | b'e' | b':')) {
                    let mut events = EventSplitter::default();
                    events.push(std::mem::take(body).into());
                    self.framing = Framing::Events(events, Mender::default());
                    self.form = AnswerForm::Stream;
                }
            }
            Framing::Ended => {}
        }
    }

    /// Ends the input, after [`AnswerStep::NeedsBytes`].
    pub fn close(&mut self) {
        self.is_closed = true;
        // Some servers leave out the blank line after their last event.
        self.push(Bytes::from_static(b"\n\n"));
    }

    /// Returns the form that the answer has turned out to have.
    pub fn form(&self) -> AnswerForm {
        self.form
    }

    /// Returns whether the model has said why it stopped, so that only usage can follow.
    pub fn has_finished(&self) -> bool {
        self.has_finished
    }

    /// Returns the next step of the answer. A stream that merely stops is an error.
    pub fn step(&mut self) -> Result<AnswerStep, AnswerError> {
        let mut step = self.read_step().map_err(|error| self.failure.clone().unwrap_or(error))?;
        match &mut step {
            AnswerStep::Chunk(chunk) => self.track_progress(chunk),
            AnswerStep::End => {
                self.framing = Framing::Ended;
                if let Some(failure) = &self.failure {
                    return Err(failure.clone());
                }
            }
            AnswerStep::NeedsBytes => {}
        }
        Ok(step)
    }

    /// Notes how far a chunk takes the reply. Of a failure with no story to show, only the usage is kept.
    fn track_progress(&mut self, chunk: &mut Chunk) {
        if self.failure.is_some() {
            chunk.delta = Delta::default();
            return;
        }
        self.has_output |= !chunk.delta.is_empty();
        self.has_story |= chunk.has_story();
        let mut failure = chunk.failure.take();
        if chunk.reason == Some(StopReason::Filtered) && !self.has_story {
            failure = Some(AnswerError::Blocked(chunk.filter.as_deref().unwrap_or("content_filter").into()));
        }
        self.has_finished |= chunk.reason.is_some() || failure.is_some();
        if failure.is_none() {
            return;
        }
        // No usage follows a refusal, and some providers do not close the stream.
        if !self.has_output && matches!(failure, Some(AnswerError::Embedded(_))) {
            self.framing = Framing::Ended;
        }
        self.failure = failure;
        // Nothing of an unstreamed answer has been passed on, so it can be asked for again.
        if !self.has_story || matches!(self.form, AnswerForm::Whole) {
            chunk.delta = Delta::default();
        }
    }

    fn read_step(&mut self) -> Result<AnswerStep, AnswerError> {
        match &mut self.framing {
            Framing::Ended => Ok(AnswerStep::End),
            Framing::Whole(body) if body.len() > MAX_EVENT_BYTES => Err(AnswerError::TooLong(MAX_EVENT_BYTES)),
            Framing::Whole(_) if !self.is_closed => Ok(AnswerStep::NeedsBytes),
            Framing::Whole(body) => {
                let chunk = (self.parser)(&surrogates::mend(&String::from_utf8_lossy(body)), AnswerForm::Whole)?;
                self.framing = Framing::Ended;
                Ok(step_of(chunk))
            }
            Framing::Events(events, mender) => {
                if let Some(event) = events.next()? {
                    match read_event(&event, mender, &mut self.parser) {
                        // The stream broke off within this event.
                        Err(AnswerError::Garbled) if self.is_closed => {}
                        step => return step,
                    }
                }
                if !self.is_closed {
                    return Ok(AnswerStep::NeedsBytes);
                }
                events.check_stray_lines()?;
                if self.has_finished { Ok(AnswerStep::End) } else { Err(AnswerError::Cut) }
            }
        }
    }
}

fn read_event(event: &MessageEvent, mender: &mut Mender, parser: &mut ChunkParser) -> Result<AnswerStep, AnswerError> {
    let data = mender.mend(event.data.trim());
    match (&*event.event, &*data) {
        ("error", _) => Err(AnswerError::Embedded(error::json_or_text(&data))),
        (_, "[DONE]") => Ok(AnswerStep::End),
        ("ping", _) | (_, "") => Ok(AnswerStep::Chunk(Box::default())),
        (_, json) => parser(json, AnswerForm::Stream).map(step_of),
    }
}

fn step_of(chunk: Option<Chunk>) -> AnswerStep {
    chunk.map_or(AnswerStep::End, |chunk| AnswerStep::Chunk(chunk.into()))
}

/// Parses the JSON of an answer or an event. Fails if it is no JSON, or reports an error.
pub fn parse_answer(json: &str) -> Result<Value, AnswerError> {
    let value = serde_json::from_str(json).map_err(|_| AnswerError::Garbled)?;
    error::check(&value)?;
    Ok(value)
}

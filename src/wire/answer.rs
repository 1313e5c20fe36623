//! A provider's answer, from its bytes to chunks of a reply, in any dialect.

use bytes::Bytes;
use serde_json::Value;
use sse_core::MessageEvent;

use super::events::{EventSplitter, MAX_EVENT_BYTES};
use super::failure::{self, AnswerError};
use super::{anthropic, gemini, openai};
use crate::chat::surrogates::{self, Mender};
use crate::chat::{Delta, Ending, Sealed, StopReason, Usage};
use crate::config::Dialect;

/// What one event says. An unstreamed answer is a single chunk.
#[derive(Debug, Default, PartialEq)]
pub struct Chunk {
    pub delta: Delta,
    pub reason: Option<StopReason>,
    /// The figures so far, and the report that a Chat Completions client is given.
    pub usage: Option<(Usage, Sealed)>,
    /// The provider's name for the filter that stopped the reply.
    pub(super) filter: Option<String>,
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
    dialect: DialectReader,
    input: AnswerInput,
    has_story: bool,
    has_finished: bool,
}

enum Framing {
    Events(EventSplitter, Mender),
    Whole(Vec<u8>),
    Ended,
}

enum DialectReader {
    Openai,
    Anthropic(anthropic::MessageReader),
    Gemini(gemini::CandidateReader),
}

#[derive(PartialEq)]
enum AnswerInput {
    Open,
    Closed,
}

impl Chunk {
    /// Notes what this says of the reply's end, and gives its piece of the reply if it has one.
    pub fn record_in(self, ending: &mut Ending) -> Option<Delta> {
        if let Some(reason) = self.reason {
            ending.reason = reason;
        }
        if let Some((usage, reported)) = self.usage {
            ending.usage = usage;
            ending.reported = reported;
        }
        Some(self.delta).filter(|delta| !delta.is_empty())
    }
}

impl AnswerReader {
    /// `seed` makes ids for tool calls that come without.
    pub fn new(dialect: Dialect, form: AnswerForm, seed: u64) -> Self {
        let framing = match form {
            AnswerForm::Stream => Framing::Events(EventSplitter::default(), Mender::default()),
            AnswerForm::Whole => Framing::Whole(Vec::new()),
        };
        let dialect = match dialect {
            Dialect::Openai => DialectReader::Openai,
            Dialect::Anthropic => DialectReader::Anthropic(anthropic::MessageReader::default()),
            Dialect::Gemini => DialectReader::Gemini(gemini::CandidateReader::new(seed)),
        };
        Self { form, framing, dialect, input: AnswerInput::Open, has_story: false, has_finished: false }
    }

    /// Answers [`AnswerStep::NeedsBytes`] with the next bytes.
    pub fn push(&mut self, bytes: Bytes) {
        match &mut self.framing {
            Framing::Events(events, _) => events.push(bytes),
            Framing::Whole(body) => {
                body.extend_from_slice(&bytes);
                // Some servers label a stream as JSON or as plain text. No JSON begins like `data`, `event` or a comment.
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

    /// Answers [`AnswerStep::NeedsBytes`] with the news that there are no more.
    pub fn close(&mut self) {
        self.input = AnswerInput::Closed;
        // Some servers leave out the blank line after their last event.
        self.push(Bytes::from_static(b"\n\n"));
    }

    /// The form that the answer has turned out to have.
    pub fn form(&self) -> AnswerForm {
        self.form
    }

    /// Whether the model has said why it stopped, so that only usage can follow.
    pub fn has_finished(&self) -> bool {
        self.has_finished
    }

    /// Reads on. A stream that merely stops is an error.
    pub fn step(&mut self) -> Result<AnswerStep, AnswerError> {
        let step = self.read_step()?;
        match &step {
            AnswerStep::Chunk(chunk) => self.note(chunk)?,
            AnswerStep::End => self.framing = Framing::Ended,
            AnswerStep::NeedsBytes => {}
        }
        Ok(step)
    }

    fn read_step(&mut self) -> Result<AnswerStep, AnswerError> {
        match &mut self.framing {
            Framing::Ended => Ok(AnswerStep::End),
            Framing::Whole(body) if body.len() > MAX_EVENT_BYTES.get() => {
                Err(AnswerError::TooLong(MAX_EVENT_BYTES.get()))
            }
            Framing::Whole(_) if self.input == AnswerInput::Open => Ok(AnswerStep::NeedsBytes),
            Framing::Whole(body) => {
                let chunk = self.dialect.read_whole(&surrogates::mend(&String::from_utf8_lossy(body)))?;
                self.framing = Framing::Ended;
                Ok(AnswerStep::Chunk(chunk.into()))
            }
            Framing::Events(events, mender) => {
                if let Some(event) = events.next()? {
                    match self.dialect.read_event(&event, mender) {
                        // The stream broke off within this event.
                        Err(AnswerError::Garbled) if self.input == AnswerInput::Closed => {}
                        step => return step,
                    }
                }
                if self.input == AnswerInput::Open {
                    return Ok(AnswerStep::NeedsBytes);
                }
                events.check_stray_lines()?;
                if self.has_finished { Ok(AnswerStep::End) } else { Err(AnswerError::Cut) }
            }
        }
    }

    fn note(&mut self, chunk: &Chunk) -> Result<(), AnswerError> {
        self.has_story |= !chunk.delta.text.is_empty() || !chunk.delta.calls.is_empty();
        self.has_finished |= chunk.reason.is_some();
        if chunk.reason == Some(StopReason::Filtered) && !self.has_story {
            return Err(AnswerError::Blocked(chunk.filter.clone().unwrap_or_else(|| "content_filter".into())));
        }
        Ok(())
    }
}

impl DialectReader {
    fn read_whole(&mut self, json: &str) -> Result<Chunk, AnswerError> {
        match self {
            Self::Openai => openai::read_chunk(json, AnswerForm::Whole),
            Self::Anthropic(reader) => reader.read_whole(&parse_answer(json)?),
            Self::Gemini(reader) => reader.read(&parse_answer(json)?, AnswerForm::Whole),
        }
    }

    fn read_event(&mut self, event: &MessageEvent, mender: &mut Mender) -> Result<AnswerStep, AnswerError> {
        let data = mender.mend(event.data.trim());
        let chunk = match (&*event.event, &*data, self) {
            ("error", ..) => return Err(AnswerError::Embedded(failure::json_or_text(&data))),
            (_, "[DONE]", _) => return Ok(AnswerStep::End),
            ("ping", ..) | (_, "", _) => Chunk::default(),
            (_, json, Self::Openai) => openai::read_chunk(json, AnswerForm::Stream)?,
            (_, json, Self::Anthropic(reader)) => return reader.read_event(&parse_answer(json)?),
            (_, json, Self::Gemini(reader)) => reader.read(&parse_answer(json)?, AnswerForm::Stream)?,
        };
        Ok(AnswerStep::Chunk(chunk.into()))
    }
}

/// Reads JSON that is no error.
pub fn parse_answer(json: &str) -> Result<Value, AnswerError> {
    let value = serde_json::from_str(json).map_err(|_| AnswerError::Garbled)?;
    failure::check(&value)?;
    Ok(value)
}

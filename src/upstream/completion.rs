//! Reading a provider's answer, streamed or not, within limits of size and silence.

use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use hyper::Response;
use hyper::header::CONTENT_TYPE;
use tokio::time::{Instant, Sleep, sleep, timeout};

use super::body::{next_data, read_limited};
use super::endpoint::Endpoint;
use super::gate::{Charge, OutgoingRequest};
use super::pool::ProviderBody;
use super::provider_route::ProviderRoute;
use super::{KnownModel, UpstreamError};
use crate::ambient;
use crate::chat::{Cost, Delta, Ending, StopReason};
use crate::wire::{AnswerForm, AnswerReader, AnswerStep};
use crate::words::Phrase;

/// The most that a stream may hold, with its framing, which is about fifty times its text.
const MAX_STREAM_BYTES: usize = 128 << 20;
/// The most that is read after a stream's last event, to get its connection back.
const MAX_TRAILING_BYTES: usize = 4_096;
/// How long to wait for the usage that follows the reason for stopping.
const USAGE_TIMEOUT: Duration = Duration::from_secs(2);
/// How long to wait for the usage if a player's ledger would otherwise get an estimate.
const LEDGER_USAGE_TIMEOUT: Duration = Duration::from_secs(10);
/// The lowest reply limit that has room for words. A model that uses it up and writes none has been thinking.
const LEAST_LIMIT_FOR_WORDS: usize = 64;

/// A provider's answer, as it arrives.
#[derive(Default)]
pub struct Completion {
    /// None once the answer has ended.
    source: Option<Box<AnswerSource>>,
    /// A piece that has been read but not handed out.
    ahead: Option<Box<Delta>>,
    ending: Ending,
    adjustments: Vec<Phrase>,
    /// None if no provider was called.
    charge: Option<Box<Charge>>,
}

struct AnswerSource {
    endpoint: Endpoint,
    body: ProviderBody,
    reader: AnswerReader,
    received: usize,
    /// Ends too long a silence. One timer that is put off costs less than one for each chunk.
    timer: Pin<Box<Sleep>>,
    /// Whether more than pings has come since the timer was set.
    has_progressed: bool,
    /// Set while a model that was not expected to think has written nothing of its answer.
    silent_model: Option<Arc<KnownModel>>,
}

impl Completion {
    /// Returns an answer that is this text.
    pub(super) fn of_text(text: String) -> Self {
        Self { ahead: Some(Delta::of_text(text).into()), ..Self::default() }
    }

    /// Returns an answer whose headers have arrived.
    pub(super) fn of_response(
        response: Response<ProviderBody>,
        route: &ProviderRoute,
        request: &OutgoingRequest,
        charge: Charge,
    ) -> Self {
        let endpoint = route.endpoint.clone();
        let kind = response.headers().get(CONTENT_TYPE).map_or(&[][..], |kind| kind.as_bytes());
        let form = if kind.starts_with(b"text/event-stream") { AnswerForm::Stream } else { AnswerForm::Whole };
        let has_room_for_words = request.reply_limit.is_some_and(|tokens| tokens >= LEAST_LIMIT_FOR_WORDS);
        let source = AnswerSource {
            body: response.into_body(),
            reader: endpoint.protocol().answer_reader(form, ambient::random()),
            received: 0,
            timer: Box::pin(sleep(endpoint.config().timeout())),
            has_progressed: false,
            silent_model: (!request.is_thinking && has_room_for_words).then(|| Arc::clone(&route.model)),
            endpoint,
        };
        let adjustments = request.adjustments.clone();
        Self { source: Some(source.into()), adjustments, charge: Some(charge.into()), ..Self::default() }
    }

    /// Returns what the provider's figures so far cost, or `None` if it gave none or the upstream has no `prices`.
    pub fn cost(&self) -> Option<Cost> {
        self.charge.as_ref()?.cost(&self.ending.usage)
    }

    /// Returns the next piece of the reply, or `None` at a proper end. A stream that merely stops is an error.
    pub async fn next(&mut self) -> Result<Option<Delta>, UpstreamError> {
        let piece = self.read().await;
        if !matches!(piece, Ok(Some(_))) {
            self.settle().await;
        }
        piece
    }

    async fn read(&mut self) -> Result<Option<Delta>, UpstreamError> {
        if let Some(delta) = self.ahead.take() {
            return Ok(Some(*delta));
        }
        let (Some(source), Some(charge)) = (&mut self.source, &mut self.charge) else { return Ok(None) };
        let delta = source.next(&mut self.ending, charge).await.inspect_err(|error| charge.note_failure(error))?;
        if delta.is_none()
            && let Some(source) = self.source.take()
            && matches!(source.reader.form(), AnswerForm::Stream)
        {
            // Only a body that is read to its end gives its connection back to the pool.
            tokio::spawn(timeout(USAGE_TIMEOUT, read_limited(source.body, MAX_TRAILING_BYTES, USAGE_TIMEOUT)));
        }
        Ok(delta)
    }

    /// Returns what the provider has said so far of how the reply ended.
    pub fn ending(&self) -> &Ending {
        &self.ending
    }

    /// Returns what was dropped from the request or changed in it, in sentences for the inspector.
    pub fn adjustments(&self) -> Vec<Phrase> {
        self.adjustments.clone()
    }

    /// Notes that a turn's record holds the usage of [`Self::ending`], which the call's meter then leaves out.
    pub fn mark_recorded(&mut self) {
        if let Some(charge) = &mut self.charge {
            charge.mark_recorded();
        }
    }

    /// Enters the call in its player's ledger.
    pub(super) async fn settle(&mut self) {
        if let Some(charge) = &mut self.charge {
            charge.settle().await;
        }
    }

    /// Waits for the first piece, and keeps it for `next`. Nothing is lost if the wait is given up.
    pub(super) async fn read_ahead(&mut self) -> Result<(), UpstreamError> {
        self.ahead = self.read().await?.map(Box::new);
        Ok(())
    }

    /// Returns whether the answer has ended with nothing left to hand out.
    pub(super) fn is_empty(&self) -> bool {
        self.source.is_none() && self.ahead.is_none()
    }
}

impl AnswerSource {
    async fn next(&mut self, ending: &mut Ending, charge: &mut Charge) -> Result<Option<Delta>, UpstreamError> {
        loop {
            let had_finished = self.reader.has_finished();
            let chunk = match self.reader.step().map_err(|error| self.endpoint.secrets().answer_error(error))? {
                AnswerStep::Chunk(chunk) => *chunk,
                AnswerStep::End => return Ok(None),
                AnswerStep::NeedsBytes => {
                    let is_owed_usage =
                        ending.usage.completion_tokens.is_none() && self.endpoint.account.player.is_some();
                    self.feed_reader(if is_owed_usage { LEDGER_USAGE_TIMEOUT } else { USAGE_TIMEOUT }).await?;
                    continue;
                }
            };
            self.has_progressed |= self.reader.has_finished() != had_finished || !chunk.delta.is_empty();
            charge.tally.count_output(&chunk.delta);
            if let Some(report) = &chunk.usage {
                charge.tally.count_report(report.figures);
            }
            if chunk.has_story() {
                self.silent_model = None;
            }
            if let (Some(StopReason::Length), Some(model)) = (&chunk.reason, &self.silent_model) {
                model.note_thinking_unasked();
            }
            if let Some(delta) = chunk.record_in(ending) {
                return Ok(Some(delta));
            }
        }
    }

    async fn feed_reader(&mut self, usage_timeout: Duration) -> Result<(), UpstreamError> {
        match self.read_data(usage_timeout).await {
            Ok(Some(data)) => {
                self.received += data.len();
                if self.received > MAX_STREAM_BYTES {
                    return Err(UpstreamError::TooLong(MAX_STREAM_BYTES));
                }
                // The pings of an unstreamed answer are blank lines.
                let is_blank = data.trim_ascii().is_empty();
                self.reader.push(data);
                self.has_progressed |= matches!(self.reader.form(), AnswerForm::Whole) && !is_blank;
            }
            Err(error) if !self.reader.has_finished() => return Err(error),
            Ok(None) | Err(_) => self.reader.close(),
        }
        Ok(())
    }

    async fn read_data(&mut self, usage_timeout: Duration) -> Result<Option<Bytes>, UpstreamError> {
        let silence = if self.reader.has_finished() { usage_timeout } else { self.endpoint.config().timeout() };
        if std::mem::take(&mut self.has_progressed) {
            self.timer.as_mut().reset(Instant::now() + silence);
        }
        tokio::select! {
            biased;
            () = self.timer.as_mut() => Err(UpstreamError::Timeout(silence)),
            data = next_data(&mut self.body) => data,
        }
    }
}

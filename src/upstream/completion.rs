//! Reading a provider's answer, streamed or not, within limits of size and silence.

use std::num::NonZeroUsize;
use std::pin::{Pin, pin};
use std::time::Duration;

use bytes::Bytes;
use http_body_util::BodyExt;
use hyper::Response;
use hyper::body::Incoming;
use hyper::header::CONTENT_TYPE;
use sse_core::{SseDecoder, SseEvent};
use tokio::time::{Instant, Sleep, sleep, timeout};

use super::{Chunk, UpstreamError};

const MAX_EVENT_BYTES: NonZeroUsize = NonZeroUsize::new(8 << 20).expect("not zero");
/// With framing, which is about fifty times the text.
const MAX_STREAM_BYTES: usize = 128 << 20;
/// How long to wait for the usage that follows `finish_reason`.
const EPILOGUE_TIMEOUT: Duration = Duration::from_secs(2);

pub struct Completion(Source);

enum Source {
    Stream(Box<EventStream>),
    Whole(Incoming, Duration),
    Ready(Option<Box<Chunk>>),
}

struct EventStream {
    body: Incoming,
    decoder: SseDecoder,
    unread: Bytes,
    received: usize,
    silence: Duration,
    /// One timer that is put off costs less than one for each chunk.
    alarm: Pin<Box<Sleep>>,
    has_finished: bool,
}

impl Completion {
    pub(super) fn of_text(text: String) -> Self {
        Self(Source::Ready(Some(Chunk { text, ..Chunk::default() }.into())))
    }

    pub(super) fn of_response(response: Response<Incoming>, silence: Duration) -> Self {
        let is_stream =
            response.headers().get(CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"text/event-stream"));
        let (body, decoder) = (response.into_body(), SseDecoder::with_limit(MAX_EVENT_BYTES));
        Self(match is_stream {
            true => Source::Stream(
                EventStream {
                    body,
                    decoder,
                    unread: Bytes::new(),
                    received: 0,
                    silence,
                    alarm: Box::pin(sleep(silence)),
                    has_finished: false,
                }
                .into(),
            ),
            false => Source::Whole(body, silence),
        })
    }

    /// None at a proper end. A stream that merely stops is an error.
    pub async fn next(&mut self) -> Result<Option<Chunk>, UpstreamError> {
        if let Source::Stream(stream) = &mut self.0
            && let Some(chunk) = stream.next().await?
        {
            return Ok(Some(chunk));
        }
        match std::mem::replace(&mut self.0, Source::Ready(None)) {
            Source::Ready(chunk) => Ok(chunk.map(|chunk| *chunk)),
            Source::Whole(body, silence) => {
                Chunk::parse(&read_limited(body, MAX_EVENT_BYTES.get(), silence).await?, true).map(Some)
            }
            Source::Stream(stream) => {
                // Only a body that is read to its end gives its connection back to the pool.
                tokio::spawn(timeout(EPILOGUE_TIMEOUT, read_limited(stream.body, 4096, EPILOGUE_TIMEOUT)));
                Ok(None)
            }
        }
    }
}

impl EventStream {
    async fn next(&mut self) -> Result<Option<Chunk>, UpstreamError> {
        loop {
            while let Some(event) = self.decoder.next(&mut self.unread) {
                let SseEvent::Message(event) = event.map_err(|_| UpstreamError::TooLong(MAX_EVENT_BYTES.get()))? else {
                    continue;
                };
                match event.data.trim() {
                    "" => {}
                    "[DONE]" => return Ok(None),
                    data => {
                        return Chunk::parse(data.as_bytes(), false)
                            .inspect(|chunk| self.has_finished |= chunk.finish_reason.is_some())
                            .map(Some);
                    }
                }
            }
            let silence = if self.has_finished { EPILOGUE_TIMEOUT } else { self.silence };
            self.unread = match read_data(&mut self.body, self.alarm.as_mut(), silence).await {
                Ok(Some(data)) => data,
                _ if self.has_finished => return Ok(None),
                Ok(None) => return Err(UpstreamError::Cut),
                Err(error) => return Err(error),
            };
            self.received += self.unread.len();
            if self.received > MAX_STREAM_BYTES {
                return Err(UpstreamError::TooLong(MAX_STREAM_BYTES));
            }
        }
    }
}

async fn read_data(
    body: &mut Incoming,
    mut alarm: Pin<&mut Sleep>,
    silence: Duration,
) -> Result<Option<Bytes>, UpstreamError> {
    alarm.as_mut().reset(Instant::now() + silence);
    let frame = tokio::select! {
        biased;
        frame = body.frame() => frame,
        () = alarm => return Err(UpstreamError::Timeout(silence)),
    };
    Ok(frame.transpose().map_err(|_| UpstreamError::Cut)?.map(|frame| frame.into_data().unwrap_or_default()))
}

pub async fn read_limited(mut body: Incoming, limit: usize, silence: Duration) -> Result<Vec<u8>, UpstreamError> {
    let (mut bytes, mut alarm) = (Vec::new(), pin!(sleep(silence)));
    while let Some(data) = read_data(&mut body, alarm.as_mut(), silence).await? {
        if bytes.len() + data.len() > limit {
            return Err(UpstreamError::TooLong(limit));
        }
        bytes.extend_from_slice(&data);
    }
    Ok(bytes)
}

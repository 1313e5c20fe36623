//! Server-sent events, and the errors that providers write between them.

use std::num::NonZeroUsize;

use bytes::Bytes;
use sse_core::{MessageEvent, SseDecoder, SseEvent};

use super::error::{self, AnswerError};

/// The most that one event, or a whole answer, may hold.
pub const MAX_EVENT_BYTES: usize = 8 << 20;

/// Splits a stream into events. The decoder is fed whole lines, because it passes over those that it does not know.
pub struct EventSplitter {
    decoder: SseDecoder,
    unread: Bytes,
    /// The beginning of a line whose end has not arrived.
    partial: Vec<u8>,
    /// Lines of JSON outside any event, which is how Gemini breaks off a stream.
    stray: Vec<u8>,
}

impl Default for EventSplitter {
    fn default() -> Self {
        let decoder = SseDecoder::with_limit(NonZeroUsize::new(MAX_EVENT_BYTES).expect("not zero"));
        Self { decoder, unread: Bytes::new(), partial: Vec::new(), stray: Vec::new() }
    }
}

impl EventSplitter {
    /// Takes the next bytes. Call it only once `next` has returned `None`.
    pub fn push(&mut self, bytes: Bytes) {
        self.unread = bytes;
    }

    /// Returns the next event, or `None` if more bytes are needed.
    pub fn next(&mut self) -> Result<Option<MessageEvent>, AnswerError> {
        let too_long = || AnswerError::TooLong(MAX_EVENT_BYTES);
        while let Some(line) = self.next_line() {
            if let Some(error) = line.strip_prefix(b"error:") {
                return Err(AnswerError::Embedded(error::json_or_text(&String::from_utf8_lossy(error))));
            }
            if line.starts_with(b"{") || line.starts_with(b"[") || !self.stray.is_empty() {
                self.stray.extend_from_slice(&line);
            }
            // A line ends at most one event.
            let event = self.decoder.next(&mut line.as_slice()).transpose().map_err(|_| too_long())?;
            if let Some(SseEvent::Message(event)) = event {
                self.stray.clear();
                return Ok(Some(event));
            }
        }
        if self.partial.len().max(self.stray.len()) > MAX_EVENT_BYTES {
            return Err(too_long());
        }
        Ok(None)
    }

    /// Fails if the stream's last lines were an error outside any event.
    pub fn check_stray_lines(&self) -> Result<(), AnswerError> {
        error::check(&error::json_or_text(&String::from_utf8_lossy(&self.stray)))
    }

    /// Returns the next whole line, with the byte that ends it.
    fn next_line(&mut self) -> Option<Vec<u8>> {
        let Some(end) = memchr::memchr2(b'\n', b'\r', &self.unread) else {
            self.partial.extend_from_slice(&std::mem::take(&mut self.unread));
            return None;
        };
        self.partial.extend_from_slice(&self.unread.split_to(end + 1));
        Some(std::mem::take(&mut self.partial))
    }
}

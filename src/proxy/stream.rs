//! A turn's events as server-sent events.

use std::convert::Infallible;
use std::time::Duration;

use axum::body::Body;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use serde_json::json;
use tokio::time::{Instant, Interval, interval_at, timeout};

use super::respond::Responder;
use crate::chat::ReplyEvent;
use crate::http::ApiResult;
use crate::wire::ReplyWriter;

/// How long a stream stays silent before it sends a comment. Clients and reverse proxies hang up on silence.
const KEEP_ALIVE: Duration = Duration::from_secs(15);

impl<W: ReplyWriter + Send + 'static> Responder<W> {
    /// Returns a stream of the turn. A failure before the turn begins is its status, if it comes soon enough.
    pub async fn streamed(mut self) -> ApiResult {
        if let Ok(beginning) = timeout(KEEP_ALIVE, self.await_beginning()).await {
            beginning?;
        }
        Ok((self.session_header(), stream(self)).into_response())
    }

    async fn await_beginning(&mut self) -> ApiResult<()> {
        while matches!(self.next().await?, ReplyEvent::Located(_)) {}
        Ok(())
    }
}

/// Returns a response that streams the rest of a turn.
fn stream(responder: Responder<impl ReplyWriter + Send + 'static>) -> Response {
    let mut stream = Box::new(EventStream {
        responder,
        output: Vec::new(),
        keep_alive: interval_at(Instant::now() + KEEP_ALIVE, KEEP_ALIVE),
    });
    stream.responder.writer.begin(&mut stream.output);
    let frames = futures_util::stream::unfold(Some(stream), |stream| async move {
        let mut stream = stream?;
        let goes_on = !stream.output.is_empty() || stream.write_next().await;
        Some((Ok::<_, Infallible>(std::mem::take(&mut stream.output)), goes_on.then_some(stream)))
    });
    let headers = [(CONTENT_TYPE, "text/event-stream"), (CACHE_CONTROL, "no-cache")];
    (headers, [("x-accel-buffering", "no")], Body::from_stream(frames)).into_response()
}

struct EventStream<W> {
    responder: Responder<W>,
    output: Vec<u8>,
    keep_alive: Interval,
}

impl<W: ReplyWriter + Send + 'static> EventStream<W> {
    /// Returns whether the stream goes on.
    async fn write_next(&mut self) -> bool {
        let Self { responder, output, keep_alive } = self;
        keep_alive.reset();
        let event = tokio::select! {
            biased;
            event = responder.next() => Some(event),
            _ = keep_alive.tick() => None,
        };
        match event {
            None | Some(Ok(ReplyEvent::Located(_) | ReplyEvent::Begin(_))) => output.extend(b": keep-alive\n\n"),
            Some(Ok(ReplyEvent::Delta(chunk))) => responder.writer.delta(output, &chunk),
            Some(Ok(ReplyEvent::Finish(ending))) => {
                responder.writer.finish(output, &ending);
                return false;
            }
            Some(Err(error)) => {
                responder.writer.fail(output, &json!(error.body(responder.language).error));
                return false;
            }
        }
        true
    }
}

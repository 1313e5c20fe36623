//! A turn's events as server-sent events.

use std::convert::Infallible;
use std::io::Write;
use std::time::Duration;

use axum::body::Body;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use serde_json::{Value, json};
use tokio::time::{Instant, Interval, interval_at};

use super::respond::Responder;
use crate::content::Object;
use crate::session::ReplyEvent;
use crate::upstream::Chunk;

const KEEP_ALIVE: Duration = Duration::from_secs(15);

pub fn stream(responder: Responder) -> Response {
    let envelope = responder.envelope.to_string();
    let opening = format!("data: {},", envelope.trim_end_matches('}'));
    let mut stream = Box::new(EventStream {
        responder,
        writer: EventWriter { opening, output: Vec::new() },
        keep_alive: interval_at(Instant::now() + KEEP_ALIVE, KEEP_ALIVE),
    });
    stream.writer.role();
    let frames = futures_util::stream::unfold(Some(stream), |stream| async move {
        let mut stream = stream?;
        let goes_on = !stream.writer.output.is_empty() || stream.write_next().await;
        Some((Ok::<_, Infallible>(std::mem::take(&mut stream.writer.output)), goes_on.then_some(stream)))
    });
    let headers = [(CONTENT_TYPE, "text/event-stream"), (CACHE_CONTROL, "no-cache")];
    (headers, [("x-accel-buffering", "no")], Body::from_stream(frames)).into_response()
}

struct EventStream {
    responder: Responder,
    writer: EventWriter,
    keep_alive: Interval,
}

impl EventStream {
    /// Gives whether the stream goes on.
    async fn write_next(&mut self) -> bool {
        let Self { responder, writer, keep_alive } = self;
        keep_alive.reset();
        let event = tokio::select! {
            biased;
            event = responder.next() => Some(event),
            _ = keep_alive.tick() => None,
        };
        match event {
            None | Some(Ok(ReplyEvent::Begin(_))) => writer.output.extend(b": keep-alive\n\n"),
            Some(Ok(ReplyEvent::Delta(chunk))) => writer.delta(&chunk),
            Some(Ok(ReplyEvent::Finish { reason, usage })) => {
                writer.finish(&reason, usage.filter(|_| responder.wants_usage));
                return false;
            }
            Some(Err(error)) => {
                _ = write!(writer.output, "data: {}\n\n", error.to_json());
                return false;
            }
        }
        true
    }
}

struct EventWriter {
    /// Every event up to its `choices`, written once.
    opening: String,
    output: Vec<u8>,
}

impl EventWriter {
    fn role(&mut self) {
        self.choice(&json!({ "role": "assistant", "content": "" }), None, None);
    }

    fn finish(&mut self, reason: &str, usage: Option<Value>) {
        self.choice(&json!({}), None, Some(reason));
        if let Some(usage) = usage {
            _ = write!(self.output, "{}\"choices\":[],\"usage\":{usage}}}\n\n", self.opening);
        }
        self.output.extend(b"data: [DONE]\n\n");
    }

    fn delta(&mut self, chunk: &Chunk) {
        self.choice(&Delta { content: &chunk.text, fields: &chunk.fields }, chunk.logprobs.as_ref(), None);
    }

    fn choice(&mut self, delta: &impl Serialize, logprobs: Option<&Value>, finish_reason: Option<&str>) {
        #[derive(Serialize)]
        struct Choice<'a, D> {
            index: u8,
            delta: D,
            #[serde(skip_serializing_if = "Option::is_none")]
            logprobs: Option<&'a Value>,
            finish_reason: Option<&'a str>,
        }
        self.output.reserve(self.opening.len() + 128);
        self.output.extend(self.opening.as_bytes());
        self.output.extend(b"\"choices\":");
        _ = serde_json::to_writer(&mut self.output, &[Choice { index: 0, delta, logprobs, finish_reason }]);
        self.output.extend(b"}\n\n");
    }
}

#[derive(Serialize)]
struct Delta<'a> {
    #[serde(skip_serializing_if = "str::is_empty")]
    content: &'a str,
    #[serde(flatten)]
    fields: &'a Object,
}

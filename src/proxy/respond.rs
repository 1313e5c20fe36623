//! A turn's events as an OpenAI response, streamed or whole.

use std::convert::Infallible;
use std::io::Write;
use std::time::Duration;

use axum::Json;
use axum::body::Body;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use serde_json::{Value, json};
use tokio::sync::mpsc::Receiver;
use tokio::sync::oneshot;

use crate::ambient;
use crate::content::Object;
use crate::http::{ApiError, ApiResult};
use crate::session::{ChatRequest, ReplyEvent};
use crate::upstream::{Chunk, merge_delta};

const KEEP_ALIVE: Duration = Duration::from_secs(15);

pub struct Responder {
    events: Receiver<Box<ReplyEvent>>,
    /// Says why, if the events end without `Finish`.
    failure: oneshot::Receiver<ApiError>,
    /// `id`, `object`, `created` and `model`.
    envelope: Value,
    is_streamed: bool,
    wants_usage: bool,
}

#[derive(Serialize)]
struct Delta<'a> {
    #[serde(skip_serializing_if = "str::is_empty")]
    content: &'a str,
    #[serde(flatten)]
    fields: &'a Object,
}

impl Responder {
    pub fn new(request: &ChatRequest, events: Receiver<Box<ReplyEvent>>, failure: oneshot::Receiver<ApiError>) -> Self {
        let is_streamed = request.fields.is_streamed();
        let envelope = json!({
            "id": format!("chatcmpl-{:016x}", ambient::random()),
            "object": if is_streamed { "chat.completion.chunk" } else { "chat.completion" },
            "created": ambient::now_ms() / 1000,
            "model": request.model,
        });
        let wants_usage =
            request.fields.get::<Value>("stream_options").is_some_and(|options| options["include_usage"] == true);
        Self { events, failure, envelope, is_streamed, wants_usage }
    }

    pub async fn respond(mut self) -> ApiResult {
        let session = match self.next().await? {
            ReplyEvent::Begin(session) => session.map(|id| [("x-agentrp-session", id.to_string())]),
            _ => None,
        };
        Ok((session, if self.is_streamed { self.stream() } else { self.whole().await? }).into_response())
    }

    async fn next(&mut self) -> ApiResult<ReplyEvent> {
        self.events
            .recv()
            .await
            .map(|event| *event)
            .ok_or_else(|| self.failure.try_recv().unwrap_or_else(|_| ApiError::crashed()))
    }

    async fn whole(mut self) -> ApiResult {
        let (mut text, mut message, mut logprobs) = (String::new(), Object::new(), None);
        loop {
            match self.next().await? {
                ReplyEvent::Delta(chunk) => {
                    text.push_str(&chunk.text);
                    merge_delta(&mut message, &chunk.fields);
                    logprobs = chunk.logprobs.or(logprobs);
                }
                ReplyEvent::Finish { reason, usage } => {
                    let content = Some(text).filter(|text| !text.is_empty() || !message.contains_key("tool_calls"));
                    message.extend([("role".into(), json!("assistant")), ("content".into(), json!(content))]);
                    self.envelope["choices"] =
                        json!([{ "index": 0, "message": message, "logprobs": logprobs, "finish_reason": reason }]);
                    usage.into_iter().for_each(|usage| self.envelope["usage"] = usage);
                    return Ok(Json(self.envelope).into_response());
                }
                ReplyEvent::Begin(_) => {}
            }
        }
    }

    fn stream(self) -> Response {
        let envelope = self.envelope.to_string();
        let writer = EventWriter { opening: format!("data: {},", envelope.trim_end_matches('}')), output: Vec::new() };
        let frames = futures_util::stream::unfold(Some((self, writer, true)), |state| async move {
            let (mut responder, mut writer, is_first) = state?;
            let goes_on = if is_first { writer.role() } else { responder.write_next(&mut writer).await };
            let frame = std::mem::take(&mut writer.output);
            Some((Ok::<_, Infallible>(frame), goes_on.then_some((responder, writer, false))))
        });
        let headers = [(CONTENT_TYPE, "text/event-stream"), (CACHE_CONTROL, "no-cache")];
        (headers, [("x-accel-buffering", "no")], Body::from_stream(frames)).into_response()
    }

    /// Gives whether the stream goes on.
    async fn write_next(&mut self, writer: &mut EventWriter) -> bool {
        match tokio::time::timeout(KEEP_ALIVE, self.next()).await {
            Err(_) => writer.output.extend(b": keep-alive\n\n"),
            Ok(Ok(ReplyEvent::Delta(chunk))) => writer.delta(&chunk),
            Ok(Ok(ReplyEvent::Finish { reason, usage })) => {
                writer.choice(&json!({}), None, Some(&reason));
                if let Some(usage) = usage.filter(|_| self.wants_usage) {
                    _ = write!(writer.output, "{}\"choices\":[],\"usage\":{usage}}}\n\n", writer.opening);
                }
                writer.output.extend(b"data: [DONE]\n\n");
                return false;
            }
            Ok(Ok(ReplyEvent::Begin(_))) => {}
            Ok(Err(error)) => {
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
    fn role(&mut self) -> bool {
        self.choice(&json!({ "role": "assistant", "content": "" }), None, None);
        true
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
        self.output.extend(self.opening.bytes().chain(*b"\"choices\":"));
        _ = serde_json::to_writer(&mut self.output, &[Choice { index: 0, delta, logprobs, finish_reason }]);
        self.output.extend(b"}\n\n");
    }
}

//! A turn's events as an OpenAI response, streamed or whole.

use axum::Json;
use axum::response::IntoResponse;
use serde_json::{Value, json};
use tokio::sync::mpsc::Receiver;
use tokio::sync::oneshot;

use super::stream::stream;
use crate::ambient;
use crate::content::Object;
use crate::http::{ApiError, ApiResult};
use crate::session::{ChatRequest, ReplyEvent};
use crate::upstream::merge_delta;

pub struct Responder {
    events: Receiver<Box<ReplyEvent>>,
    /// Says why, if the events end without `Finish`.
    failure: oneshot::Receiver<ApiError>,
    /// `id`, `object`, `created` and `model`.
    pub envelope: Value,
    is_streamed: bool,
    pub wants_usage: bool,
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
        Ok((session, if self.is_streamed { stream(self) } else { self.whole().await? }).into_response())
    }

    pub async fn next(&mut self) -> ApiResult<ReplyEvent> {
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
}

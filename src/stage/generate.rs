//! A card's own calls to the model, which are not part of the story.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use serde::Serialize;
use utoipa::ToSchema;

use super::links::{LinkPath, StageSession};
use crate::http::{ApiResult, App, ErrorBody, RequestRecord, Shared, TurnEvents, read_json};
use crate::live::OpenSession;
use crate::play::ScriptPrompt;
use crate::turn::Audience;

/// One line of a reply that is streamed to a script.
#[derive(Serialize, ToSchema)]
#[serde(untagged)]
enum GeneratedLine {
    Piece {
        text: String,
    },
    /// The last line, if the reply fails.
    Failure(ErrorBody),
}

/// Streams the model's reply to a script's prompt, as JSON objects, one to a line.
#[utoipa::path(post, path = "/s/{token}/generate", params(LinkPath), request_body = ScriptPrompt, responses((status = OK, body = GeneratedLine, content_type = "application/x-ndjson")))]
pub async fn stream(
    State(app): Shared,
    StageSession(session): StageSession,
    audience: Audience,
    body: Body,
) -> ApiResult {
    let language = audience.language;
    let events = start(&app, session, read_json(body).await?, audience);
    let lines = futures_util::stream::unfold(Some(events), move |events| async move {
        let mut events = events?;
        let (line, rest) = match events.next_text().await.transpose()? {
            Ok(text) => (GeneratedLine::Piece { text }, Some(events)),
            Err(error) => (GeneratedLine::Failure(error.body(language)), None),
        };
        Some((serde_json::to_string(&line).map(|line| line + "\n"), rest))
    });
    Ok(([(CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response())
}

/// Has the model answer a script's prompt.
pub fn start(app: &Arc<App>, session: OpenSession, prompt: ScriptPrompt, audience: Audience) -> TurnEvents {
    app.play(RequestRecord::begin(app), audience, async move |app, sink| {
        app.dispatcher.generate(&session, prompt, &sink).await
    })
}

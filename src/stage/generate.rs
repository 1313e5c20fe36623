//! A card's own calls to the model, which are not part of the story.

use std::convert::Infallible;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use serde_json::json;

use crate::chat::ReplyEvent;
use crate::http::{ApiResult, App, RequestRecord, Shared, TurnEvents, read_json};
use crate::live::OpenSession;
use crate::play::ScriptPrompt;
use crate::words::Language;

/// Streams the reply as JSON objects, one to a line: `{text}` for each piece, and `{error}` last if it fails.
pub async fn stream(State(app): Shared, Path(token): Path<String>, language: Language, body: Body) -> ApiResult {
    let session = app.sessions.by_stage_token(&token).await?;
    let events = start(&app, session, read_json(body).await?, language);
    let lines = futures_util::stream::unfold(Some(events), move |events| async move {
        let mut events = events?;
        let (line, rest) = match next_text(&mut events).await.transpose()? {
            Ok(text) => (json!({ "text": text }), Some(events)),
            Err(error) => (json!(error.body(language)), None),
        };
        Some((Ok::<_, Infallible>(format!("{line}\n")), rest))
    });
    Ok(([(CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response())
}

/// Has the model answer a script's prompt.
pub fn start(app: &Arc<App>, session: OpenSession, prompt: ScriptPrompt, language: Language) -> TurnEvents {
    app.play(RequestRecord::begin(app), language, async move |app, sink| {
        app.dispatcher.generate(&session, prompt, &sink).await
    })
}

async fn next_text(events: &mut TurnEvents) -> ApiResult<Option<String>> {
    while let Some(event) = events.next().await? {
        if let ReplyEvent::Delta(delta) = event
            && !delta.text.is_empty()
        {
            return Ok(Some(delta.text));
        }
    }
    Ok(None)
}

//! `POST /v1/responses`: the same turns as Chat Completions, with ids that stand for earlier messages.

use std::sync::Arc;

use axum::Extension;
use axum::body::Body;
use axum::extract::{Path, State};

use serde_json::json;

use super::respond::Responder;
use super::{MAX_REQUEST_BYTES, PathNames, access, check_model, parse};
use crate::ambient;
use crate::chat::{ChatRequest, Message, SessionId};
use crate::content::Role;
use crate::http::{ApiError, ApiResult, App, RequestRecord, Shared, read_body};
use crate::live::Admission;
use crate::store::Store;
use crate::store::responses::{ResponseOwner, ResponseRecord, SessionlessResponse};
use crate::turn::{Audience, Caller, ReplySink, Request, TurnError};
use crate::wire::limits;
use crate::wire::responses::{Input, ResponseId, ResponsesWriter, UnknownItemError, read_request};
use crate::words::phrase;

/// A request's messages, with every id replaced by what it stands for.
struct FollowedInput {
    messages: Vec<Message>,
    /// The responses that the ids belong to, as far as they have no Session.
    sessionless: Vec<SessionlessResponse>,
    /// The Session of one of the others.
    session: Option<SessionId>,
}

/// Answers a request for a response.
pub async fn create(
    State(app): Shared,
    Path(names): Path<PathNames>,
    Extension(record): Extension<Arc<RequestRecord>>,
    Extension(caller): Extension<Caller>,
    audience: Audience,
    body: Body,
) -> ApiResult {
    let caller = Caller { profile: names.profile, ..caller };
    let admission = app.engine.admit().await?;
    let asked = parse(&read_body(body, MAX_REQUEST_BYTES).await?, read_request)?;
    check_model(&asked.model, &caller)?;
    let identity = match &caller.player {
        Some(player) => json!({ "player": player.id }),
        None => json!(caller.listed_key.as_ref().or(caller.forwarded_key.as_ref())),
    };
    let owner = ResponseOwner::new(&identity, asked.options.user().as_ref());
    let input = follow_ids(&app.store, owner, asked.previous, asked.input).await?;

    let id = ResponseId(ambient::token());
    let writer = ResponsesWriter::new(id.clone(), &asked.model, ambient::now_ms());
    let is_streamed = asked.options.is_streamed();
    let instructions = asked.instructions.map(|text| Message::new(Role::System, text));
    let messages = instructions.into_iter().chain(input.messages.iter().cloned()).collect();
    let chat = ChatRequest { model: asked.model, messages, options: asked.options };
    let request = Request { chat, caller, as_sent: None };
    let language = audience.language;
    let events = if asked.is_stored {
        app.play(record, audience, async move |app, client| {
            answer_and_keep(&app, request, admission, &client, id, owner, input).await
        })
    } else {
        app.play(record, audience, async |app, client| access::answer(&app, request, admission, &client).await)
    };
    let responder = Responder::new(writer, events, language);
    if is_streamed { responder.streamed().await } else { responder.whole().await }
}

async fn follow_ids(
    store: &Store,
    owner: ResponseOwner,
    previous: Option<ResponseId>,
    input: Input,
) -> ApiResult<FollowedInput> {
    let named: Vec<_> = input.references().into_iter().chain(previous.clone()).collect();
    limits::check_messages(named.len())?;
    let found = store.named_replies(owner, &named).await?;
    let mut messages = Vec::new();
    if let Some(previous) = &previous {
        let history = store.response_history(owner, previous).await?;
        let (history, reply) = history
            .zip(found.replies.get(previous))
            .ok_or_else(|| ApiError::not_found(phrase!("response-unknown", advice = phrase!("response-id-advice"))))?;
        messages = history;
        messages.push(reply.clone());
    }
    let unknown = |UnknownItemError(id)| {
        ApiError::not_found(phrase!(
            "response-item-unknown",
            id = format!("{id:.80}"),
            advice = phrase!("response-id-advice")
        ))
    };
    messages.extend(input.into_messages(&found.replies).map_err(unknown)?);
    limits::check_messages(messages.len())?;
    if messages.iter().map(|message| message.text.len()).sum::<usize>() > MAX_REQUEST_BYTES {
        let limit = MAX_REQUEST_BYTES >> 20;
        return Err(ApiError::too_large(phrase!("response-history-too-large", limit = limit)));
    }
    Ok(FollowedInput { messages, sessionless: found.sessionless, session: found.session })
}

/// Keeps what the client was shown however the reply ended, as a client names a stopped reply like any other.
async fn answer_and_keep(
    app: &App,
    request: Request,
    admission: Admission,
    client: &ReplySink,
    id: ResponseId,
    owner: ResponseOwner,
    input: FollowedInput,
) -> Result<(), TurnError> {
    // A side request quotes a story without belonging to its Session, and no client goes on from one.
    let is_side_request = request.is_side_request(&app.dispatcher.side_requests);
    let history = if is_side_request { Vec::new() } else { input.messages };
    client.copy_reply();
    let outcome = access::answer(app, request, admission, client).await;
    let Some(sent) = client.take_copy() else { return outcome };
    let record = ResponseRecord {
        id,
        owner,
        session: sent.session.or(input.session),
        made_ms: ambient::now_ms(),
        history,
        reply: sent.reply.to_message(&sent.reply.text),
        sessionless: input.sessionless,
    };
    let kept = app.store.put_response(record).await;
    outcome.and(kept.map_err(TurnError::from))
}

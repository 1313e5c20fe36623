//! A turn's events as a response, streamed or whole.

use axum::http::HeaderName;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;

use crate::chat::{Delta, Ending, ReplyEvent, SessionId};
use crate::http::{ApiError, ApiResult, SESSION_HEADER, TurnEvents};
use crate::wire::ReplyWriter;
use crate::words::Language;

/// The client's end of a turn.
pub struct Responder<W> {
    events: TurnEvents,
    pub writer: W,
    /// Of a failure that comes once the stream has begun.
    pub language: Language,
    session: Option<SessionId>,
    /// Held back until the turn's task is over, so that a client that sees the end finds everything stored.
    ending: Option<Ending>,
}

impl<W: ReplyWriter + Send + 'static> Responder<W> {
    /// Answers with `events`, in the format of `writer`.
    pub fn new(writer: W, events: TurnEvents, language: Language) -> Self {
        Self { events, writer, language, session: None, ending: None }
    }

    /// Returns the response, once the turn has ended.
    pub async fn whole(mut self) -> ApiResult {
        let mut reply = Delta::default();
        let body = loop {
            match self.next().await? {
                ReplyEvent::Located(_) | ReplyEvent::Begin(_) => {}
                ReplyEvent::Delta(delta) => reply.absorb(&delta),
                ReplyEvent::Finish(ending) => break self.writer.whole(&reply, &ending),
            }
        };
        Ok((self.session_header(), [(CONTENT_TYPE, "application/json")], body).into_response())
    }

    /// Returns the turn's next event, up to its `Finish`. Dropping the future loses none.
    pub async fn next(&mut self) -> ApiResult<ReplyEvent> {
        while let Some(event) = self.events.next().await? {
            match event {
                ReplyEvent::Located(session) => self.session = Some(session),
                ReplyEvent::Begin(session) => self.session = session.or(self.session),
                ReplyEvent::Delta(_) => {}
                ReplyEvent::Finish(ending) => {
                    self.ending = Some(ending);
                    continue;
                }
            }
            return Ok(event);
        }
        self.ending.take().map(ReplyEvent::Finish).ok_or_else(ApiError::crashed)
    }

    /// Returns the header that names the turn's Session, once that is known.
    pub fn session_header(&self) -> Option<[(HeaderName, String); 1]> {
        self.session.map(|id| [(SESSION_HEADER, id.to_string())])
    }
}

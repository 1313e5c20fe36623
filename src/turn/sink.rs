//! The way from a turn to whoever is waiting for it.

use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::mpsc;

use super::{Result, TurnError};
use crate::chat::{Delta, ReplyEvent, SessionId, Spending};
use crate::live::{OpenSession, StageLinks};
use crate::session::Notice;
use crate::upstream::Meter;
use crate::words::Language;

const QUEUED_EVENTS: usize = 16;
/// A client that reads nothing for this long is treated as gone.
const SEND_TIMEOUT: Duration = Duration::from_secs(60);

/// What a request says of how it is to be answered.
#[derive(Clone)]
pub struct Audience {
    pub language: Language,
    pub links: StageLinks,
}

/// Takes one request's events, and keeps count of what it has spent.
pub struct ReplySink {
    events: mpsc::Sender<Box<ReplyEvent>>,
    summary: Mutex<RequestSummary>,
    pub meter: Meter,
    /// The one that the request's `Accept-Language` prefers.
    pub language: Language,
    /// They lead to the stage by the way that the request came.
    pub links: StageLinks,
    /// None unless a copy was asked for.
    copy: Mutex<Option<ReplyCopy>>,
    notices: Mutex<Vec<Notice>>,
}

/// All that a sink was given of a reply.
#[derive(Debug, Default)]
pub struct ReplyCopy {
    pub session: Option<SessionId>,
    pub reply: Delta,
    has_begun: bool,
}

/// What the log says of a request. It holds names, and no text of a card or a chat.
#[derive(Debug, Default, Clone)]
pub struct RequestSummary {
    pub kind: RequestKind,
    pub session: Option<SessionId>,
    pub player: Option<String>,
    pub profile: Option<String>,
    /// The last one that it was sent to.
    pub upstream: Option<String>,
    pub spending: Spending,
}

/// What a request asked for.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum RequestKind {
    /// It ended before that was known.
    #[default]
    Unread,
    Turn,
    Command,
    /// A side request, or a chat with a plain model.
    Cardless,
    Stage,
}

impl RequestKind {
    /// Returns its name in the log.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Unread => "unread",
            Self::Turn => "turn",
            Self::Command => "command",
            Self::Cardless => "cardless",
            Self::Stage => "stage",
        }
    }
}

impl ReplySink {
    /// Returns a sink and its events. Dropping the receiver stops the reply.
    pub fn channel(Audience { language, links }: Audience) -> (Self, mpsc::Receiver<Box<ReplyEvent>>) {
        let (events, receiver) = mpsc::channel(QUEUED_EVENTS);
        let sink = Self {
            events,
            summary: Mutex::default(),
            meter: Meter::default(),
            language,
            links,
            copy: Mutex::default(),
            notices: Mutex::default(),
        };
        (sink, receiver)
    }

    /// Returns what is known of the request so far.
    pub fn summary(&self) -> RequestSummary {
        RequestSummary { spending: self.meter.total(), ..self.summary.lock().clone() }
    }

    /// Keeps a copy of what is sent from now on.
    pub fn copy_reply(&self) {
        *self.copy.lock() = Some(ReplyCopy::default());
    }

    /// Returns the copy, unless the request failed before its reply began.
    pub fn take_copy(&self) -> Option<ReplyCopy> {
        self.copy.lock().take().filter(|copy| copy.has_begun)
    }

    /// Notes what the request has turned out to ask for.
    pub fn note_kind(&self, kind: RequestKind) {
        self.summary.lock().kind = kind;
    }

    /// Notes the profile that the request names, which has to be one that exists.
    pub fn note_profile(&self, name: &str) {
        self.summary.lock().profile = Some(name.into());
    }

    /// Notes the name of the player who pays for the request.
    pub fn note_player(&self, name: &str) {
        self.summary.lock().player = Some(name.into());
    }

    /// Notes the Session that the request belongs to, with its profile.
    pub fn note_session(&self, session: &OpenSession) {
        let mut summary = self.summary.lock();
        summary.session = session.is_stored().then_some(session.id);
        summary.profile = Some(session.record().profile.clone());
    }

    /// Notes the upstream that the request is being sent to.
    pub fn note_upstream(&self, name: &str) {
        self.summary.lock().upstream = Some(name.into());
    }

    /// Notes what the player is told below the reply. The stage shows that apart from the story.
    pub fn note_notices(&self, notices: &[Notice]) {
        self.notices.lock().extend_from_slice(notices);
    }

    /// Returns the notices so far, and forgets them.
    pub fn take_notices(&self) -> Vec<Notice> {
        std::mem::take(&mut self.notices.lock())
    }

    /// Sends an event. Fails if the client has gone, or has stopped reading.
    pub async fn send(&self, event: ReplyEvent) -> Result<()> {
        if let ReplyEvent::Located(session) | ReplyEvent::Begin(Some(session)) = event {
            self.summary.lock().session = Some(session);
        }
        if let Some(copy) = self.copy.lock().as_mut() {
            match &event {
                ReplyEvent::Begin(session) => {
                    copy.session = *session;
                    copy.has_begun = true;
                }
                ReplyEvent::Delta(delta) => copy.reply.absorb(delta),
                ReplyEvent::Located(_) | ReplyEvent::Finish(_) => {}
            }
        }
        self.events.send_timeout(event.into(), SEND_TIMEOUT).await.map_err(|_| TurnError::ClientGone)
    }

    /// Sends a piece of the reply, unless it is empty.
    pub async fn pass_on(&self, delta: Delta) -> Result<()> {
        if delta.is_empty() { Ok(()) } else { self.send(ReplyEvent::Delta(delta)).await }
    }

    /// Sends text as a piece of the reply.
    pub async fn say(&self, text: impl Into<String>) -> Result<()> {
        self.pass_on(Delta::of_text(text)).await
    }

    /// Drops `work` if the client hangs up first, which is what cancels a call upstream.
    pub async fn unless_gone<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        tokio::select! {
            biased;
            result = work => Ok(result),
            () = self.events.closed() => Err(TurnError::ClientGone),
        }
    }
}

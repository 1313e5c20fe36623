//! The way from a turn to whoever is waiting for it.

use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::mpsc;

use super::{Result, TurnError};
use crate::chat::{Delta, ReplyEvent, SessionId, Usage};

const QUEUED_EVENTS: usize = 16;
/// A client that reads nothing for this long is treated as gone.
const SEND_TIMEOUT: Duration = Duration::from_secs(60);

/// Takes one request's events, and keeps count of what it has spent.
pub struct ReplySink {
    events: mpsc::Sender<Box<ReplyEvent>>,
    spending: Mutex<Spending>,
    /// None unless a copy was asked for.
    copy: Mutex<Option<ReplyCopy>>,
}

/// All that a sink was given of a reply.
#[derive(Debug, Default)]
pub struct ReplyCopy {
    pub session: Option<SessionId>,
    pub reply: Delta,
    has_begun: bool,
}

impl ReplyCopy {
    fn note(&mut self, event: &ReplyEvent) {
        match event {
            ReplyEvent::Begin(session) => {
                self.session = *session;
                self.has_begun = true;
            }
            ReplyEvent::Delta(delta) => self.reply.absorb(delta),
            ReplyEvent::Located(_) | ReplyEvent::Finish(_) => {}
        }
    }
}

/// What a request turned out to be, and what its calls to models took, however it ended.
#[derive(Debug, Default, Clone, Copy)]
pub struct Spending {
    pub kind: RequestKind,
    pub usage: Usage,
    /// An estimate for the calls whose provider reported nothing, such as those that were stopped.
    pub unreported_tokens: u64,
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
    /// Its name in the log.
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
    /// A sink and its events. Dropping the receiver stops the reply.
    pub fn channel() -> (Self, mpsc::Receiver<Box<ReplyEvent>>) {
        let (events, receiver) = mpsc::channel(QUEUED_EVENTS);
        (Self { events, spending: Mutex::default(), copy: Mutex::default() }, receiver)
    }

    /// What the request has spent so far.
    pub fn spending(&self) -> Spending {
        *self.spending.lock()
    }

    /// Keeps a copy of what is sent from now on.
    pub fn copy_reply(&self) {
        *self.copy.lock() = Some(ReplyCopy::default());
    }

    /// The copy, unless the request failed before its reply began.
    pub fn take_copy(&self) -> Option<ReplyCopy> {
        self.copy.lock().take().filter(|copy| copy.has_begun)
    }

    pub(super) fn set_kind(&self, kind: RequestKind) {
        self.spending.lock().kind = kind;
    }

    /// Counts one call to a model: as its provider reported it, or else by `estimate`.
    pub(super) fn charge(&self, usage: Usage, estimate: impl FnOnce() -> usize) {
        let mut spending = self.spending.lock();
        spending.usage += usage;
        if usage == Usage::default() {
            spending.unreported_tokens += estimate() as u64;
        }
    }

    pub(super) async fn send(&self, event: ReplyEvent) -> Result<()> {
        if let Some(copy) = self.copy.lock().as_mut() {
            copy.note(&event);
        }
        self.events.send_timeout(event.into(), SEND_TIMEOUT).await.map_err(|_| TurnError::ClientGone)
    }

    /// Sends a piece of the reply, unless it is empty.
    pub(super) async fn pass_on(&self, delta: Delta) -> Result<()> {
        if delta.is_empty() { Ok(()) } else { self.send(ReplyEvent::Delta(delta)).await }
    }

    pub(super) async fn say(&self, text: impl Into<String>) -> Result<()> {
        self.pass_on(Delta::of_text(text)).await
    }

    /// Drops `work` if the client hangs up first, which is what cancels a call upstream.
    pub(super) async fn unless_gone<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        tokio::select! {
            biased;
            result = work => Ok(result),
            () = self.events.closed() => Err(TurnError::ClientGone),
        }
    }
}

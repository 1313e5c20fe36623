//! The way from a turn to whoever is waiting for it.

use std::time::Duration;

use serde_json::Value;
use tokio::sync::mpsc;

use super::{Result, TurnError};
use crate::chat::SessionId;
use crate::upstream::Chunk;

const QUEUED_EVENTS: usize = 16;
/// A client that reads nothing for this long is treated as gone.
const SEND_TIMEOUT: Duration = Duration::from_secs(60);

pub enum ReplyEvent {
    /// The request has been accepted. Any failure from here on comes after the response's status.
    Begin(Option<SessionId>),
    Delta(Chunk),
    /// The turn is stored.
    Finish {
        reason: String,
        usage: Option<Value>,
    },
}

pub struct ReplySink(mpsc::Sender<Box<ReplyEvent>>);

impl ReplySink {
    pub fn channel() -> (Self, mpsc::Receiver<Box<ReplyEvent>>) {
        let (sender, receiver) = mpsc::channel(QUEUED_EVENTS);
        (Self(sender), receiver)
    }

    pub async fn send(&self, event: ReplyEvent) -> Result<()> {
        self.0.send_timeout(event.into(), SEND_TIMEOUT).await.map_err(|_| TurnError::ClientGone)
    }

    pub(super) async fn say(&self, text: String) -> Result<()> {
        if text.is_empty() { Ok(()) } else { self.send(ReplyEvent::Delta(Chunk { text, ..Chunk::default() })).await }
    }

    /// Drops `work` if the client hangs up first, which is what cancels a call upstream.
    pub(super) async fn unless_gone<T, E: Into<TurnError>>(
        &self,
        work: impl Future<Output = std::result::Result<T, E>>,
    ) -> Result<T> {
        tokio::select! {
            biased;
            result = work => result.map_err(Into::into),
            () = self.0.closed() => Err(TurnError::ClientGone),
        }
    }
}

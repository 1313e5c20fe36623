//! The conversation tree, locating a request in it, the turn, and `/rp` commands.

mod additions;
mod align;
mod branch;
mod classify;
mod commands;
mod commit;
mod continuation;
mod error;
mod fingerprint;
mod graft;
mod grow;
mod inspect;
mod live;
mod locate;
mod place;
mod prompt;
mod registry;
mod relay;
mod request;
mod sent;
mod side;
mod sink;
mod transfer;
mod tree;
mod turn;

use std::sync::Arc;

use crate::config::ChatConfig;
use crate::library::Library;
use crate::sandbox::Sandbox;
use crate::store::Store;
use crate::upstream::Upstreams;
pub use branch::Branch;
pub use error::TurnError;
pub use live::Draft;
pub use registry::Session;
pub use request::{Caller, ChatRequest};
pub use sink::{ReplyEvent, ReplySink};

type Result<T> = std::result::Result<T, TurnError>;

/// Every Session, and what is needed to play them.
pub struct Sessions {
    pub store: Arc<Store>,
    pub library: Library,
    pub upstreams: Upstreams,
    sandbox: Sandbox,
    settings: ChatConfig,
    /// A stage token is appended to this.
    stage_url: String,
    registry: registry::Registry,
}

impl Sessions {
    pub fn new(
        store: Arc<Store>,
        library: Library,
        upstreams: Upstreams,
        sandbox: Sandbox,
        settings: ChatConfig,
        stage_url: String,
    ) -> Self {
        Self { store, library, upstreams, sandbox, settings, stage_url, registry: registry::Registry::new() }
    }

    pub fn stage_link(&self, session: &Session) -> String {
        format!("{}{}{}", self.stage_url, session.id, session.record.stage_token)
    }
}

/// All the reading that a request gets before it is located.
#[cfg(any(test, fuzzing))]
pub fn read_history(body: &str) {
    if let Ok(request) = ChatRequest::parse(body.to_owned().into(), Caller::default()) {
        let history = sent::SentHistory::read(&sent::unfold(&request.messages).unwrap_or(request.messages));
        history.messages.iter().for_each(|sent| _ = sent.fingerprint());
    }
}

/// Runs `work` off the async worker in one go. Otherwise each query and message in it would call up another thread.
async fn off_worker<T>(work: impl Future<Output = T>) -> T {
    let mut work = std::pin::pin!(work);
    std::future::poll_fn(|context| tokio::task::block_in_place(|| work.as_mut().poll(context))).await
}

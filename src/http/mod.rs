//! What the three HTTP faces share: the running proxy, errors, guards, bodies and the listener loop.

mod body;
mod error;
mod files;
mod guard;
mod listen;
mod metrics;

use std::sync::Arc;

use tokio::sync::{Semaphore, watch};

use crate::config::Secret;
use crate::session::Sessions;
pub use body::{read_body, read_json};
pub use error::ApiError;
pub use files::{browser_file, image, page};
pub use guard::{Hosts, bearer, header};
pub use listen::serve;
pub use metrics::Metrics;

pub type Shared = axum::extract::State<Arc<App>>;
pub type ApiResult<T = axum::response::Response> = Result<T, ApiError>;

pub struct App {
    pub sessions: Sessions,
    pub hosts: Hosts,
    pub client_keys: Vec<Secret>,
    pub allowed_origins: Vec<String>,
    pub admin_token: Secret,
    /// Each upload is held in memory whole, so only a few are read at a time.
    pub upload_slots: Semaphore,
    pub metrics: Metrics,
    /// Turns true on shutdown. Whoever holds a receiver is waited for.
    pub stopping: watch::Sender<bool>,
}

impl App {
    /// Runs work that must finish even if its client hangs up or the proxy is asked to stop.
    pub fn spawn<F: Future<Output = ()> + Send + 'static>(self: &Arc<Self>, work: impl FnOnce(Arc<Self>) -> F) {
        let (awaited, work) = (self.stopping.subscribe(), work(Arc::clone(self)));
        tokio::spawn(async move {
            work.await;
            drop(awaited);
        });
    }
}

//! What the three HTTP faces share: the running proxy, errors, guards, bodies and the listener loop.

mod access;
mod body;
mod description;
mod durable;
mod ending;
mod error;
mod files;
pub mod frames;
mod headers;
mod idle;
mod language;
mod linger;
mod links;
mod listen;
mod metrics;
mod pace;
mod parts;
mod playing;
mod query;
mod traffic;
mod unrouted;

use std::sync::Arc;

use parking_lot::RwLock;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::cast::{Casts, Grants};
use crate::config::Secret;
use crate::library::{Libraries, Pictures};
use crate::live::{Engine, Sessions};
use crate::play::Dispatcher;
use crate::store::StoreError;
pub use access::{Access, AccessChange, Arrival, ArrivalOutcome, note_arrival};
pub use body::{IncomingBody, read_body, read_json};
pub use description::{Routes, described, operations_of};
pub use durable::sync_before_answering;
pub use ending::{RequestRecord, in_request_span, record_ending};
pub use error::{ApiError, ErrorBody};
pub use files::{browser_file, image, page};
pub use headers::{SESSION_HEADER, bearer, header};
pub use language::word_errors;
pub use links::own_address;
pub use listen::{Listener, Port, Tls, lan_addresses, serve};
pub use metrics::Metrics;
pub use pace::Pace;
pub use parts::Part;
pub use playing::TurnEvents;
pub use query::Query;
pub use traffic::Traffic;
pub use unrouted::{no_route, wrong_method};

/// How a guard gets the whole [`App`], or a handler that starts a task. Others take each [`Part`] that they use.
pub type Shared = axum::extract::State<Arc<App>>;
/// What a handler gives.
pub type ApiResult<T = axum::response::Response> = Result<T, ApiError>;

/// The keys that the config gives, which a reload replaces.
pub struct Keys {
    pub clients: Vec<Secret>,
    pub admin: Secret,
}

/// The parts of a running proxy, from which each handler takes those that it uses.
pub struct App {
    pub store: Arc<crate::store::Store>,
    pub libraries: Arc<Libraries>,
    pub pictures: Arc<Pictures>,
    pub casts: Arc<Casts>,
    pub grants: Arc<Grants>,
    pub upstreams: Arc<crate::upstream::Upstreams>,
    pub sessions: Arc<Sessions>,
    pub engine: Arc<Engine>,
    pub dispatcher: Arc<Dispatcher>,
    pub access: Access,
    pub tls: Tls,
    pub keys: RwLock<Keys>,
    pub traffic: Traffic,
    pub metrics: Metrics,
    /// Connections and turns, which a shutdown waits for.
    pub tasks: TaskTracker,
    /// Cancelled when the proxy is asked to stop.
    pub stopping: CancellationToken,
}

impl App {
    /// Takes on the providers and grants that other replicas have changed.
    pub async fn catch_up(&self) -> ApiResult<()> {
        if self.store.is_shared() {
            self.upstreams.catch_up(&self.store).await?;
            self.grants.catch_up().await?;
        }
        Ok(())
    }

    /// Returns whether a chat client needs a key that is known here.
    pub async fn needs_client_key(&self) -> Result<bool, StoreError> {
        let has_list = !self.keys.read().clients.is_empty();
        Ok(has_list || self.store.has_players().await?)
    }
}

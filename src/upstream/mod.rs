//! The client for model providers.

mod account;
mod body;
mod completion;
mod connect;
mod context;
mod endpoint;
mod error;
mod fit;
mod gate;
mod known_model;
mod meter;
mod pool;
mod provider_route;
pub mod route;
mod rules;
mod saved;
mod scrub;
mod secrets;
mod trial;
mod vault;

use std::sync::Arc;

use moka::sync::Cache;
use parking_lot::RwLock;
use tokio::sync::OnceCell;
use tokio_util::task::TaskTracker;

use crate::config::{Currency, PREVIEW, UpstreamConfig};
use crate::wire;
pub use account::{Account, ModelChoice, PlayerAccount, listed_or_none};
pub use body::read_limited;
pub use completion::Completion;
use connect::Connector;
pub use connect::{HttpClient, public_client};
use endpoint::Endpoint;
pub use error::UpstreamError;
pub use fit::WantedOptions;
pub use gate::{ModelCall, utc_day};
use known_model::KnownModel;
pub use meter::Meter;
use pool::ConnectionPool;
use provider_route::ProviderRoute;
use route::Route;
use rules::ModelRules;
pub use vault::{KeyVault, VaultError};

/// The `User-Agent` of every request that the proxy makes.
pub const AGENT: &str = concat!("agentrp-proxy/", env!("CARGO_PKG_VERSION"));
/// How many of an upstream's models are remembered. Clients choose the names, so there must be a limit.
const MAX_KNOWN_MODELS: u64 = 256;

/// Every provider that the proxy can call. A clone is the same list.
#[derive(Clone)]
pub struct Upstreams {
    /// What their prices are in.
    pub currency: Currency,
    connector: Connector,
    /// The upstreams of the config or the environment.
    configured: Arc<RwLock<Vec<Arc<Upstream>>>>,
    /// The upstreams that the console has saved.
    saved: Arc<RwLock<Vec<Arc<Upstream>>>>,
    /// The name of the default, if the admin has chosen one. Otherwise it is the first.
    chosen_default: Arc<RwLock<Option<String>>>,
    /// The store's version of the providers that `saved` was made from.
    saved_version: Arc<tokio::sync::Mutex<Option<i64>>>,
    vault: Arc<KeyVault>,
    /// The tasks that enter players' calls in the ledger.
    bookkeeping: TaskTracker,
}

/// Which model a call is for. What is unset is the default.
#[derive(Default, Clone, Copy)]
pub struct Destination<'a> {
    pub upstream: Option<&'a str>,
    pub model: Option<&'a str>,
    /// The model to ask for if the upstream has none of its own.
    pub requested: Option<&'a str>,
}

/// One provider: its settings, its connections, and what has been learnt of its models.
struct Upstream {
    config: Arc<UpstreamConfig>,
    pool: ConnectionPool,
    /// A header that gets the key too.
    key_header: Option<&'static str>,
    /// For an upstream with no `model`: the only one that it offers.
    sole_model: OnceCell<String>,
    models: Cache<String, Arc<KnownModel>>,
}

impl Upstreams {
    /// Returns a list that is empty until [`Self::configure`].
    pub fn new(vault: KeyVault, currency: Currency) -> Self {
        let connector = connect::provider_connector();
        let vault = Arc::new(vault);
        Self {
            currency,
            connector,
            configured: Arc::default(),
            saved: Arc::default(),
            chosen_default: Arc::default(),
            saved_version: Arc::default(),
            vault,
            bookkeeping: TaskTracker::new(),
        }
    }

    /// Returns the settings of each upstream, the default first.
    pub fn configs(&self) -> impl Iterator<Item = Arc<UpstreamConfig>> + use<> {
        self.listed().into_iter().map(|upstream| Arc::clone(&upstream.config))
    }

    /// Fails unless an upstream has this name.
    pub fn check_name(&self, name: &str) -> Result<(), UpstreamError> {
        self.find(Some(name)).map(drop)
    }

    /// Returns the route to a model, if the account may use it. A player's own key beats the upstream's.
    pub async fn route(&self, to: Destination<'_>, account: &Account) -> Result<Route, UpstreamError> {
        let upstream = self.find(to.upstream)?;
        account.check_upstream(upstream.as_ref().map_or(PREVIEW, |upstream| &upstream.config.name))?;
        let Some(upstream) = upstream else { return Ok(Route::PREVIEW) };
        let own_key = account.own_key(&upstream.config, &self.vault)?;
        self.route_through(Endpoint { own_key, ..Endpoint::new(upstream, account.clone()) }, to).await
    }

    /// Returns the route to the chosen model, else the upstream's own, else the requested, else the only one listed.
    async fn route_through(&self, endpoint: Endpoint, to: Destination<'_>) -> Result<Route, UpstreamError> {
        let upstream = &endpoint.upstream;
        let model = match to.model.or(upstream.config.model.as_deref()).or(to.requested) {
            Some(model) => model,
            None => match endpoint.sole_model().await {
                Ok(model) => model,
                // The call will fail in the same way, and that leads to the fallback.
                Err(error) if error.calls_for_fallback() && upstream.config.fallback.is_some() => "default",
                Err(error) => return Err(error),
            },
        };
        Ok(Route { provider: Some(ProviderRoute::new(self, endpoint.clone(), model).await?) })
    }

    /// Returns once every player's call that has ended is in the ledger.
    pub async fn finish_bookkeeping(&self) {
        self.bookkeeping.close();
        self.bookkeeping.wait().await;
    }

    fn open(&self, config: UpstreamConfig) -> Arc<Upstream> {
        if let Some(warning) = wire::protocol(config.dialect).warning_for(config.base_url.host()) {
            tracing::warn!(upstream = config.name, "{warning}");
        }
        Arc::new(Upstream {
            pool: ConnectionPool::new(self.connector.clone()),
            key_header: ModelRules::of(&config, "").last(|rule| rule.key_header.as_deref()),
            config: config.into(),
            sole_model: OnceCell::new(),
            models: Cache::new(MAX_KNOWN_MODELS),
        })
    }

    /// Returns the default, then the other upstreams of the config, then the other saved ones.
    fn listed(&self) -> Vec<Arc<Upstream>> {
        let mut listed = [&self.configured.read()[..], &self.saved.read()].concat();
        let chosen = self.chosen_default.read();
        listed.sort_by_key(|upstream| chosen.as_ref() != Some(&upstream.config.name));
        listed
    }

    /// Returns the upstream with this name, or the default for no name. Returns `None` for `preview`.
    fn find(&self, name: Option<&str>) -> Result<Option<Arc<Upstream>>, UpstreamError> {
        let listed = self.listed();
        let Some(name) = name else { return Ok(listed.first().cloned()) };
        let found = listed.iter().find(|upstream| upstream.config.name == name);
        if found.is_some() || name == PREVIEW {
            return Ok(found.cloned());
        }
        let known: Vec<_> =
            listed.iter().map(|upstream| upstream.config.name.clone()).chain([PREVIEW.into()]).collect();
        Err(UpstreamError::Unknown { name: name.into(), known })
    }
}

impl Upstream {
    fn model(&self, name: &str) -> Arc<KnownModel> {
        self.models.get_with_by_ref(name, || KnownModel::new(&self.config, name).into())
    }
}

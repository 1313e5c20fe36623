//! Who may reach the proxy: what the config allows, and what the admin has added to that.

mod arrivals;
mod guard;

use parking_lot::RwLock;

use super::listen::Port;
use super::{ApiError, ApiResult};
use crate::config::{BaseUrl, Config};
use crate::store::{AddedAccess, CacheKind, Store, StoreError};
use crate::words::Worded;
pub use arrivals::{Arrival, ArrivalOutcome, Arrivals, note_arrival};
pub use guard::{DOCKER_HOST, host_of, is_this_machine};

/// The names, pages and networks from which the proxy may be reached.
pub struct Access {
    pub configured_hosts: Vec<String>,
    pub configured_origins: Vec<String>,
    pub stage_url: Option<BaseUrl>,
    pub main: Port,
    pub stage: Port,
    pub arrivals: Arrivals,
    /// As it is in effect here.
    added: RwLock<AddedAccess>,
    /// The stored version that `added` follows. Whoever holds it may open and close the ports.
    version: tokio::sync::Mutex<i64>,
}

/// A change to what the admin has allowed. What it leaves out stays.
pub struct AccessChange {
    pub origins: Option<Vec<String>>,
    pub hosts: Option<Vec<String>>,
    pub lan: Option<bool>,
}

impl Access {
    /// Returns what the config allows at these two ports.
    pub fn new(config: &Config, main: Port, stage: Port) -> Self {
        Self {
            configured_hosts: config.allowed_hosts.clone(),
            configured_origins: config.allowed_origins.clone(),
            stage_url: config.stage_url.clone(),
            main,
            stage,
            arrivals: Arrivals::default(),
            added: RwLock::default(),
            version: 0.into(),
        }
    }

    /// Returns the admin's additions that are in effect.
    pub fn added(&self) -> AddedAccess {
        self.added.read().clone()
    }

    /// Takes on the stored origins and hosts, which the first request needs. Only listeners that run can be opened to the network.
    pub async fn load(&self, store: &Store) -> Result<(), StoreError> {
        let stored = store.added_access().await?;
        *self.added.write() = AddedAccess { lan: false, ..stored };
        Ok(())
    }

    /// Takes on what has been stored since it last looked, in an earlier run or by another replica.
    pub async fn catch_up(&self, store: &Store) -> Result<(), StoreError> {
        let mut version = self.version.lock().await;
        let stored_version = store.version_of(CacheKind::Access).await?;
        if stored_version == *version {
            return Ok(());
        }
        let mut stored = store.added_access().await?;
        if let Err(error) = self.open_to_lan(stored.lan).await {
            tracing::error!(error = %error.phrase(), "“Use from my phone” is off");
            stored.lan = false;
        }
        *self.added.write() = stored;
        *version = stored_version;
        Ok(())
    }

    /// Stores a change, and acts on it. Nothing is stored if the ports cannot be opened.
    pub async fn change(&self, change: AccessChange, store: &Store) -> ApiResult<()> {
        let version = self.version.lock().await;
        let was_open = self.added.read().lan;
        self.open_to_lan(change.lan.unwrap_or(was_open)).await?;
        let stored = store.change_access(|added| change.apply_to(added)).await;
        if stored.is_err() {
            self.open_to_lan(was_open).await?;
        }
        drop(version);
        stored?;
        Ok(self.catch_up(store).await?)
    }

    /// Opens both ports to the local network, or neither.
    async fn open_to_lan(&self, is_open: bool) -> Result<(), ApiError> {
        self.main.open_to_lan(is_open).await?;
        let opened = self.stage.open_to_lan(is_open).await;
        if opened.is_err() {
            self.main.open_to_lan(false).await?;
        }
        opened
    }
}

impl AccessChange {
    fn apply_to(&self, added: &mut AddedAccess) {
        if let Some(origins) = &self.origins {
            added.origins.clone_from(origins);
        }
        if let Some(hosts) = &self.hosts {
            added.hosts.clone_from(hosts);
        }
        added.lan = self.lan.unwrap_or(added.lan);
    }
}

//! On whose behalf a model is called, and which upstreams and keys they may use.

use std::sync::Arc;

use super::{KeyVault, UpstreamError};
use crate::config::UpstreamConfig;
use crate::store::{Player, Store};

/// Who pays for a call. The default is the host, who has no limits and no ledger.
#[derive(Clone, Default)]
pub struct Account {
    /// What a client that is no player sent as its key, for an upstream that has none.
    pub(super) client_key: Option<Arc<str>>,
    pub(super) player: Option<Arc<PlayerAccount>>,
}

pub(super) struct PlayerAccount {
    pub store: Arc<Store>,
    pub player: Arc<Player>,
    /// Empty for a plain model.
    pub profile: String,
}

impl Account {
    /// Returns the account of a client that is no player, with the key that it sent if that is to be passed on.
    pub fn of_client(key: Option<&str>) -> Self {
        Self { client_key: key.map(Into::into), player: None }
    }

    /// Returns a player's account at a profile, if they may play it. `is_profile` is false for a plain model's name.
    pub fn of_player(
        store: &Arc<Store>,
        player: Arc<Player>,
        name: &str,
        is_profile: bool,
    ) -> Result<Self, UpstreamError> {
        if player.is_revoked {
            let message = format!("the player {:?} has been revoked; ask the host", player.name);
            return Err(UpstreamError::NotAllowed(message));
        }
        if !player.limits.allows_profile(name) {
            return Err(not_listed("profiles", name, player.limits.profiles.as_deref()));
        }
        let profile = if is_profile { name.into() } else { String::new() };
        Ok(Self { client_key: None, player: Some(PlayerAccount { store: Arc::clone(store), player, profile }.into()) })
    }

    /// Returns this account without the client's key, which another upstream must not be sent.
    pub(super) fn without_client_key(&self) -> Self {
        Self { client_key: None, player: self.player.clone() }
    }

    /// Returns the most tokens that one reply may take.
    pub(super) fn max_tokens(&self) -> Option<usize> {
        Some(self.player.as_ref()?.player.limits.max_tokens?.get() as usize)
    }

    /// Fails unless the account may use the upstream with this name.
    pub(super) fn check_upstream(&self, name: &str) -> Result<(), UpstreamError> {
        match self.player.as_ref().map(|account| &account.player.limits) {
            Some(limits) if !limits.allows_upstream(name) => {
                Err(not_listed("upstreams", name, limits.upstreams.as_deref()))
            }
            _ => Ok(()),
        }
    }

    /// Returns the player's own key for this upstream, if they have set one.
    pub(super) fn own_key(&self, config: &UpstreamConfig, vault: &KeyVault) -> Result<Option<Arc<str>>, UpstreamError> {
        let name = &config.name;
        let sealed = self.player.as_ref().and_then(|account| account.player.provider_keys.get(name));
        let Some(sealed) = sealed else { return Ok(None) };
        let Ok(key) = vault.open(sealed, config.base_url.as_str()) else {
            let message = format!("your own key for {name:?} can no longer be read; enter it again at /player");
            return Err(UpstreamError::NotAllowed(message));
        };
        Ok(Some(key.expose().into()))
    }
}

fn not_listed(limit: &str, name: &str, listed: Option<&[String]>) -> UpstreamError {
    let listed = listed.filter(|listed| !listed.is_empty()).map_or_else(|| "none".into(), |listed| listed.join(", "));
    let message = format!("your `{limit}` limit does not list {name:?}; it allows {listed}. The host can change that");
    UpstreamError::NotAllowed(message)
}

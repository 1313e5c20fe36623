//! On whose behalf a model is called, and which upstreams, models and keys they may use.

use std::sync::Arc;

use super::{KeyVault, UpstreamError};
use crate::config::UpstreamConfig;
use crate::store::players::Limits;
use crate::store::{Player, Store};
use crate::words::{Phrase, phrase};

/// Who pays for a call. The default is the host, who has no limits and no ledger.
#[derive(Clone, Default)]
pub struct Account {
    /// What a client that is no player sent as its key, for an upstream that has none.
    pub(super) client_key: Option<Arc<str>>,
    pub(super) player: Option<Arc<PlayerAccount>>,
}

/// A player at one profile.
pub struct PlayerAccount {
    pub store: Arc<Store>,
    pub player: Arc<Player>,
    /// The profile's name, or empty for a plain model.
    pub profile: String,
    /// What the host's profiles and defaults name, and every player may so call.
    pub offered: Vec<ModelChoice>,
}

/// A model that a setting names.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct ModelChoice {
    /// None for the default upstream.
    pub upstream: Option<String>,
    pub model: String,
}

impl ModelChoice {
    /// Reads `UPSTREAM/MODEL`. Returns `None` if it names no model.
    pub fn parse(name: &str) -> Option<Self> {
        let (upstream, model) = name.split_once('/').filter(|(_, model)| !model.is_empty())?;
        Some(Self { upstream: Some(upstream.into()), model: model.into() })
    }
}

impl Account {
    /// Returns the account of a client that is no player, with the key that it sent if that is to be passed on.
    pub fn of_client(key: Option<&str>) -> Self {
        Self { client_key: key.map(Into::into), player: None }
    }

    /// Returns a player's account, unless they have been revoked.
    pub fn of_player(account: PlayerAccount) -> Result<Self, UpstreamError> {
        if account.player.is_revoked {
            return Err(revoked());
        }
        Ok(Self { client_key: None, player: Some(account.into()) })
    }

    /// Returns this account without the client's key, which another upstream must not be sent.
    pub(super) fn without_client_key(&self) -> Self {
        Self { client_key: None, player: self.player.clone() }
    }

    /// Returns the player's id, or `None` if it is no player's account.
    pub(super) fn player_id(&self) -> Option<&str> {
        Some(&self.player.as_ref()?.player.id.0)
    }

    /// Returns the player's limits, or `None` if it is no player's account.
    pub(super) fn limits(&self) -> Option<&Limits> {
        Some(&self.player.as_ref()?.player.limits)
    }

    /// Fails unless the account may use the upstream with this name.
    pub(super) fn check_upstream(&self, name: &str) -> Result<(), UpstreamError> {
        match self.limits() {
            Some(limits) if !limits.allows_upstream(name) => Err(UpstreamError::NotAllowed(phrase!(
                "limit-upstream-not-listed",
                name = name,
                listed = listed_or_none(limits.upstreams.as_deref())
            ))),
            _ => Ok(()),
        }
    }

    /// Returns the player's own key for this upstream, if they have set one.
    pub(super) fn own_key(&self, config: &UpstreamConfig, vault: &KeyVault) -> Result<Option<Arc<str>>, UpstreamError> {
        let name = &config.name;
        let sealed = self.player.as_ref().and_then(|account| account.player.provider_keys.get(name));
        let Some(sealed) = sealed else { return Ok(None) };
        if config.base_url.holds_key() {
            let message = phrase!("limit-address-holds-key", name = name);
            return Err(UpstreamError::NotAllowed(message));
        }
        let Ok(key) = vault.open(sealed, config.base_url.as_str()) else {
            let message = phrase!("limit-own-key-unreadable", name = name);
            return Err(UpstreamError::NotAllowed(message));
        };
        Ok(Some(key.expose().into()))
    }
}

impl PlayerAccount {
    /// Returns whether the host, or the player's `models` limit, names this model of an upstream.
    pub(super) fn is_offered(&self, upstream: &str, is_default: bool, model: &str) -> bool {
        let listed = self.player.limits.models.iter().flatten().filter_map(|name| ModelChoice::parse(name));
        let is_it = |choice: &ModelChoice| {
            choice.model == model && choice.upstream.as_ref().map_or(is_default, |name| name == upstream)
        };
        self.offered.iter().cloned().chain(listed).any(|choice| is_it(&choice))
    }
}

/// Returns the refusal of a player who has been revoked or removed.
pub(super) fn revoked() -> UpstreamError {
    UpstreamError::NotAllowed(phrase!("limit-revoked"))
}

/// Returns the names that a player's limit allows, for a message.
pub fn listed_or_none(listed: Option<&[String]>) -> Phrase {
    match listed {
        Some(names) if !names.is_empty() => phrase!("limit-listed", names = names),
        _ => phrase!("limit-none-listed"),
    }
}

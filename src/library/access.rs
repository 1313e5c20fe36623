//! What a player's limits let them play of a library, and on which account.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Library, LibraryError, PinnedFile, Result};
use crate::chat::SessionId;
use crate::content::{Kind, Profile, ProfilePatch};
use crate::upstream::{Account, ModelChoice, PlayerAccount, listed_or_none};
use crate::words::{Worded, phrase};

impl Library {
    /// Returns the account of this library's owner at a profile or, with no `profile`, at a plain model.
    ///
    /// Fails for a player who may not use that.
    pub async fn account(&self, name: &str, profile: Option<&Profile>) -> Result<Account> {
        let Some(player) = self.player() else { return Ok(Account::default()) };
        let account = PlayerAccount {
            store: Arc::clone(&self.shared.store),
            player: Arc::clone(player),
            profile: if profile.is_some() { name.into() } else { String::new() },
            offered: self.offered_models().await?,
        };
        let account = Account::of_player(account).map_err(|error| LibraryError::NotAllowed(error.phrase()))?;
        if !player.limits.allows_profile(name) {
            return Err(LibraryError::NotAllowed(phrase!(
                "limit-profile-not-listed",
                name = name,
                listed = listed_or_none(player.limits.profiles.as_deref())
            )));
        }
        // A listed name that the host lacks is a profile of the player's, which the host has allowed as it is.
        if let Some(own) = profile.filter(|profile| !profile.is_shared)
            && self.listed_names().is_some()
            && self.cards_of_hosts(name).await?.is_some()
        {
            self.check_cards(name, own).await?;
        }
        Ok(account)
    }

    /// Fails if a player would save, under a name that their limit lists, other cards than that allows or it had.
    pub(super) async fn check_saving(&self, name: &str, profile: &Profile, before: Option<&Profile>) -> Result<()> {
        let is_listed =
            self.listed_names().is_some() && self.player().is_some_and(|own| own.limits.allows_profile(name));
        let is_unchanged = before.is_some_and(|before| !before.is_shared && cards_of(before) == cards_of(profile));
        if is_listed && !is_unchanged { self.check_cards(name, profile).await } else { Ok(()) }
    }

    fn listed_names(&self) -> Option<&[String]> {
        self.player()?.limits.profiles.as_deref()
    }

    /// Fails if a player's Session under a name of the host's has pinned cards that their limit does not allow.
    pub async fn check_story(&self, name: &str, session: SessionId, files: &[PinnedFile]) -> Result<()> {
        if self.listed_names().is_none() {
            return Ok(());
        }
        let cards = files.iter().filter(|file| file.kind == Kind::Card).map(|file| file.id.clone()).collect();
        let Some(namesake) = self.cards_of_hosts(name).await? else { return Ok(()) };
        if cards == namesake || self.are_listed(&cards).await? || self.shared.store.was_given_to_player(session).await?
        {
            return Ok(());
        }
        Err(LibraryError::NotAllowed(phrase!("limit-story-card", name = name)))
    }

    /// Returns the cards of the host's profile of this name in any case, or `None` if the host has none.
    async fn cards_of_hosts(&self, name: &str) -> Result<Option<BTreeSet<String>>> {
        let host = self.shared.host();
        let mut profile = host.profile(name).await?;
        if profile.is_none()
            && let Some(spelling) = host.profile_name(name).await?
        {
            profile = host.profile(&spelling).await?;
        }
        Ok(profile.as_ref().map(cards_of))
    }

    /// Returns whether the host's profiles that the limit lists have all these cards or, for no cards, one has none.
    async fn are_listed(&self, cards: &BTreeSet<String>) -> Result<bool> {
        let mut listed = Vec::new();
        for name in self.listed_names().unwrap_or_default() {
            listed.extend(self.cards_of_hosts(name).await?);
        }
        if cards.is_empty() {
            return Ok(listed.contains(cards));
        }
        Ok(cards.iter().all(|card| listed.iter().any(|own| own.contains(card))))
    }

    /// Fails unless a player's own profile plays only cards of the host's profiles that their limit lists.
    async fn check_cards(&self, name: &str, own: &Profile) -> Result<()> {
        let cards = cards_of(own);
        let mut is_allowed = self.are_listed(&cards).await?;
        for id in &cards {
            // The player's own item of that id hides the host's.
            is_allowed = is_allowed && self.item_of_kind(id, Kind::Card).await?.is_shared;
        }
        if is_allowed {
            return Ok(());
        }
        Err(LibraryError::NotAllowed(phrase!("limit-profile-cards", name = name)))
    }

    /// Returns the models that the host's profiles and defaults name.
    pub async fn offered_models(&self) -> Result<Vec<ModelChoice>> {
        let defaults = self.rows.shared_defaults().await?.over(&self.shared.config_defaults);
        let mut offered = BTreeSet::new();
        for given in self.rows.shared_model_choices().await?.iter().chain([&ProfilePatch::default()]) {
            let Profile { upstream, model, settings, .. } = given.over(&defaults).into_profile();
            offered.extend(model.map(|model| ModelChoice { upstream, model }));
            let for_chores = settings.chores.iter().chain(&settings.memory.embeddings);
            offered.extend(for_chores.filter_map(|name| ModelChoice::parse(name)));
        }
        Ok(offered.into_iter().collect())
    }
}

fn cards_of(profile: &Profile) -> BTreeSet<String> {
    profile.cards().cloned().collect()
}

//! What a player's limits let them play of a library, and on which account.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Library, LibraryError, Result};
use crate::content::{Kind, Profile, ProfilePatch};
use crate::upstream::{Account, ModelChoice, PlayerAccount, not_listed};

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
        let account = Account::of_player(account).map_err(|error| LibraryError::NotAllowed(error.to_string()))?;
        if !player.limits.allows_profile(name) {
            return Err(LibraryError::NotAllowed(not_listed("profiles", name, player.limits.profiles.as_deref())));
        }
        // A listed name that the host lacks is a profile of the player's, which the host has allowed as it is.
        if let Some(own) = profile.filter(|profile| !profile.is_shared)
            && self.listed_names().is_some()
            && self.shared.host().profile_name(name).await?.is_some()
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

    /// Fails unless a player's own profile plays only cards of the host's profiles that their limit lists.
    async fn check_cards(&self, name: &str, own: &Profile) -> Result<()> {
        let host = self.shared.host();
        let mut allowed = BTreeSet::new();
        let mut allows_none = false;
        for listed in self.listed_names().unwrap_or_default() {
            let Some(spelling) = host.profile_name(listed).await? else { continue };
            let Some(profile) = host.profile(&spelling).await? else { continue };
            allows_none |= cards_of(&profile).is_empty();
            allowed.extend(cards_of(&profile));
        }
        let cards = cards_of(own);
        let mut is_allowed = cards.is_subset(&allowed) && (allows_none || !cards.is_empty());
        for id in &cards {
            // The player's own item of that id hides the host's.
            is_allowed = is_allowed && self.item_of_kind(id, Kind::Card).await?.is_shared;
        }
        if is_allowed {
            return Ok(());
        }
        Err(LibraryError::NotAllowed(format!(
            "your `profiles` limit allows {name:?} only with the host's cards of the profiles that it lists; \
             choose one of those for it, or delete your own profile of that name"
        )))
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
    let members = profile.settings.members.iter().map(|member| &member.card);
    profile.card.iter().chain(members).cloned().collect()
}

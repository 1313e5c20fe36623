//! Profiles and the defaults that they inherit.

mod form;
mod form_schema;
mod saving;

use std::collections::HashMap;

use super::{Library, LibraryError, Result};
use crate::content::{Content, Kind, Persona, PersonaChoice, Profile, ProfilePatch};
use crate::store::is_same_in_any_case;
use crate::store::library::StoredProfile;
pub use form::{ProfileForm, ProfileView, ResolvedProfile};
pub use saving::Precondition;
pub(super) use saving::{check_inheritable, check_name};

/// Which profiles to list.
#[derive(Debug, Default)]
pub struct ProfileFilter {
    /// In lower case. All must occur in the profile's name or its card's.
    pub words: Vec<String>,
    pub card: Option<String>,
    pub offset: u32,
    pub limit: Option<u32>,
}

/// Resolves profiles against one reading of the defaults and of each persona.
pub(super) struct Resolver<'a> {
    library: &'a Library,
    pub inherited: ProfilePatch,
    personas: HashMap<String, Persona>,
}

impl Resolver<'_> {
    /// Returns what a stored profile comes to. The admin's persona does not come with one that is shared.
    async fn view_of(&mut self, stored: StoredProfile) -> Result<ProfileView> {
        let mut given = stored.fields;
        if stored.is_shared {
            given.persona = None;
        }
        let mut view = self.view(given).await?;
        view.resolved.is_shared = stored.is_shared;
        Ok(view)
    }

    /// Returns what `given` comes to, with all that it inherits.
    pub async fn view(&mut self, given: ProfilePatch) -> Result<ProfileView> {
        let mut resolved = given.over(&self.inherited).into_profile();
        resolved.left_out.clone_from(&given.without);
        if let Some(id) = &resolved.persona_id {
            if !self.personas.contains_key(id) {
                self.personas.insert(id.clone(), self.library.persona(id).await?);
            }
            resolved.settings.persona = self.personas[id].clone();
        }
        Ok(ProfileView { given, resolved })
    }
}

impl Library {
    /// Returns a resolver for profiles, which inherit the owner's defaults and all that those do.
    pub(super) async fn resolver(&self) -> Result<Resolver<'_>> {
        let mut resolver = self.defaults_resolver().await?;
        resolver.inherited = self.rows.defaults().await?.over(&resolver.inherited);
        Ok(resolver)
    }

    /// Returns a resolver for the owner's defaults, over the config's and for a player the host's, less its persona.
    async fn defaults_resolver(&self) -> Result<Resolver<'_>> {
        let mut inherited = self.shared.config_defaults.clone();
        if let Some(player) = self.player() {
            inherited = self.rows.shared_defaults().await?.over(&inherited);
            let persona = Persona { name: player.name.clone(), ..Persona::default() };
            inherited.persona = Some(PersonaChoice::Written(persona));
        }
        Ok(Resolver { library: self, inherited, personas: HashMap::new() })
    }

    /// Returns what a profile that gives no field of its own comes to.
    pub async fn defaults(&self) -> Result<ProfileView> {
        self.defaults_resolver().await?.view(self.rows.defaults().await?).await
    }

    /// Returns the fields that every profile inherits, wherever they were given.
    pub async fn inherited_fields(&self) -> Result<ProfilePatch> {
        Ok(self.resolver().await?.inherited)
    }

    /// Returns every profile that the owner sees, before anything is inherited.
    pub async fn stored_profiles(&self) -> Result<Vec<StoredProfile>> {
        Ok(self.rows.profiles().await?)
    }

    /// Returns the profile of exactly this name, with all that it inherits.
    pub async fn profile(&self, name: &str) -> Result<Option<Profile>> {
        Ok(self.profile_view(name).await?.map(|view| view.resolved))
    }

    /// Returns the profile of exactly this name, and which of its fields are its own.
    pub async fn profile_view(&self, name: &str) -> Result<Option<ProfileView>> {
        let Some(stored) = self.rows.profile(name).await? else { return Ok(None) };
        Ok(Some(self.resolver().await?.view_of(stored).await?))
    }

    /// Returns the names of all profiles, in order.
    pub async fn profile_names(&self) -> Result<Vec<String>> {
        Ok(self.rows.profile_names().await?)
    }

    /// Returns a profile's own spelling of a name that may differ from it by case. An exact match wins.
    pub async fn profile_name(&self, name: &str) -> Result<Option<String>> {
        let names = self.profile_names().await?;
        if names.binary_search_by(|own| own.as_str().cmp(name)).is_ok() {
            return Ok(Some(name.into()));
        }
        Ok(names.into_iter().find(|own| is_same_in_any_case(own, name)))
    }

    /// Returns the names of the other profiles that play this profile's card or, like it, a client's own character.
    pub async fn profiles_of_same_card(&self, name: &str) -> Result<Vec<String>> {
        let mut names = match self.profile(name).await? {
            Some(Profile { card: Some(card), .. }) => self.rows.profiles_with_card(&card).await?,
            Some(profile) if !profile.is_group() => self.rows.profiles_without_card().await?,
            _ => Vec::new(),
        };
        names.retain(|other| other != name);
        Ok(names)
    }

    /// Returns one page of the profiles that match, and how many match in all.
    pub async fn find_profiles(&self, filter: &ProfileFilter) -> Result<(Vec<(String, ProfileView)>, usize)> {
        let card_names = self.rows.item_names(Kind::Card).await?;
        let matches = |profile: &StoredProfile| {
            let card = profile.fields.card.as_deref();
            let card_name = card.and_then(|card| card_names.get(card)).map_or("", String::as_str);
            let text = format!("{} {card_name}", profile.name).to_lowercase();
            filter.card.as_deref().is_none_or(|wanted| card == Some(wanted))
                && self.player().is_none_or(|player| !profile.is_shared || player.limits.allows_profile(&profile.name))
                && filter.words.iter().all(|word| text.contains(word))
        };
        let mut stored = self.rows.profiles().await?;
        stored.retain(matches);
        let total = stored.len();

        let mut resolver = self.resolver().await?;
        let mut views = Vec::new();
        for profile in stored.into_iter().skip(filter.offset as usize).take(filter.limit.unwrap_or(u32::MAX) as usize) {
            views.push((profile.name.clone(), resolver.view_of(profile).await?));
            tokio::task::coop::consume_budget().await;
        }
        Ok((views, total))
    }

    /// Returns the library persona with this id.
    pub async fn persona(&self, id: &str) -> Result<Persona> {
        match self.content(&self.item_of_kind(id, Kind::Persona).await?).await? {
            Content::Persona(persona) => Ok(persona),
            _ => Err(LibraryError::Missing { kind: Kind::Persona, id: id.into() }),
        }
    }

    /// Returns the library persona with this id or, whatever its case, this name.
    pub async fn persona_named(&self, name: &str) -> Result<Option<Persona>> {
        let names = self.rows.item_names(Kind::Persona).await?;
        let by_name = || names.iter().find(|(_, own)| is_same_in_any_case(own, name));
        match names.get_key_value(name).or_else(by_name) {
            Some((id, _)) => Ok(Some(self.persona(id).await?)),
            None => Ok(None),
        }
    }
}

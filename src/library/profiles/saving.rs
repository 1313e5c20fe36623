//! Changing profiles and the defaults.

use super::{ProfileForm, ProfileView, Resolver};
use crate::content::{Object, Profile, ProfilePatch};
use crate::library::{Libraries, Library, LibraryError, Result};
use crate::state::check_tracking;
use crate::store::library::{ProfileChanges, StoredProfile};
use crate::words::{Phrase, phrase};

const MAX_NAME_BYTES: usize = 128;
const MAX_REGEX_PACKS: usize = 16;

/// What a save expects to find, so that it overwrites nothing that its sender has not seen.
#[derive(Debug, Default, Clone)]
pub enum Precondition {
    #[default]
    Anything,
    Absent,
    Present,
    /// One of these versions.
    Version(Vec<String>),
}

impl Precondition {
    /// Refuses the save unless it holds for what is stored, which has the version `found`.
    pub(in crate::library) fn check(&self, found: Option<&str>) -> Result<()> {
        let problem = match (self, found) {
            (Self::Absent, Some(_)) => phrase!("save-name-taken"),
            (Self::Present | Self::Version(_), None) => phrase!("save-deleted-meanwhile"),
            (Self::Version(versions), Some(found)) if !versions.iter().any(|version| version == found) => {
                phrase!("save-changed-meanwhile")
            }
            _ => return Ok(()),
        };
        Err(LibraryError::Outdated(problem))
    }
}

impl Libraries {
    /// Gives every profile the config's `[defaults]`, which lie under the stored ones.
    pub fn with_defaults(mut self, defaults: Object) -> Result<Self> {
        let wrong = |problem: Phrase| LibraryError::Invalid(phrase!("profile-config-defaults", problem = problem));
        let nothing = ProfilePatch::default();
        let given = ProfileForm::read(defaults).map_err(wrong)?.into_given(&nothing, &nothing);
        check_inheritable(&given).map_err(wrong)?;
        self.config_defaults = given.over(&nothing);
        Ok(self)
    }
}

impl Library {
    /// Makes or replaces a profile. A player who saves a shared one gets their own, which hides that.
    pub async fn put_profile(&self, name: &str, form: ProfileForm, expected: &Precondition) -> Result<ProfileView> {
        check_name(name)?;
        let _changing = self.begin_change().await?;
        let before = self.profile_view(name).await?;
        expected.check(before.as_ref().map(ProfileView::version).as_deref())?;
        let (given_before, before) = before.map(|view| (view.given, view.resolved)).unzip();
        let view = self.accept(form, self.resolver().await?, &given_before.unwrap_or_default()).await?;
        self.check_saving(name, &view.resolved, before.as_ref()).await?;
        // Data of an earlier format may hold two that differ only by case, and each can still be saved.
        if before.is_none()
            && let Some(namesake) = self.profile_name(name).await?
        {
            return Err(LibraryError::NameTaken(phrase!("profile-name-taken", name = namesake)));
        }
        let is_group = view.given.settings.members.is_some() && view.resolved.card.is_none();
        if is_group && !view.resolved.is_group() {
            return Err(LibraryError::Invalid(phrase!("profile-no-members")));
        }
        let stored = StoredProfile { name: name.into(), fields: view.given.clone(), is_edited: true, is_shared: false };
        self.rows.change_profiles(&ProfileChanges { put: vec![stored], ..ProfileChanges::default() }).await?;
        Ok(view)
    }

    /// Replaces the stored defaults.
    pub async fn put_defaults(&self, form: ProfileForm, expected: &Precondition) -> Result<ProfileView> {
        let _changing = self.begin_change().await?;
        let before = self.defaults().await?;
        expected.check(Some(&before.version()))?;
        let view = self.accept(form, self.defaults_resolver().await?, &before.given).await?;
        check_inheritable(&view.given).map_err(LibraryError::Invalid)?;
        if self.player().is_some() && view.given.names().iter().any(|name| name != "persona") {
            return Err(LibraryError::Invalid(phrase!("profile-player-defaults")));
        }
        let changes = ProfileChanges { defaults: Some(view.given.clone()), ..ProfileChanges::default() };
        self.rows.change_profiles(&changes).await?;
        Ok(view)
    }

    /// Deletes a profile. Its Sessions keep their casts.
    pub async fn delete_profile(&self, name: &str) -> Result<()> {
        let _changing = self.begin_change().await?;
        match self.rows.profile(name).await? {
            None => return Err(LibraryError::NotFound(phrase!("library-no-profile", name = name))),
            Some(stored) if stored.is_shared => {
                return Err(LibraryError::Shared(phrase!("library-hosts-profile", name = name)));
            }
            Some(_) => {}
        }
        let changes = ProfileChanges { delete: vec![name.into()], ..ProfileChanges::default() };
        Ok(self.rows.change_profiles(&changes).await?)
    }

    /// Returns what the form comes to, if that can be played.
    async fn accept(
        &self,
        mut form: ProfileForm,
        mut resolver: Resolver<'_>,
        before: &ProfilePatch,
    ) -> Result<ProfileView> {
        if let Some(id) = form.persona_id.take() {
            let persona = self.persona(&id).await?;
            form.link_persona(&id, &persona);
        }
        let given = form.into_given(&resolver.inherited, before);
        let view = resolver.view(given).await?;
        self.check_playable(&view.resolved).await?;
        Ok(view)
    }

    /// Fails, with the reason, if a profile with these fields could not be played.
    pub(in crate::library) async fn check_fields(&self, given: ProfilePatch) -> Result<()> {
        self.check_playable(&self.resolver().await?.view(given).await?.resolved).await
    }

    async fn check_playable(&self, profile: &Profile) -> Result<()> {
        check_values(profile).map_err(LibraryError::Invalid)?;
        self.files_of(profile).await.map(drop)
    }
}

/// Refuses a name that a client could not ask for.
pub(in crate::library) fn check_name(name: &str) -> Result<()> {
    let is_unfit = |letter: char| matches!(letter, '@' | '/') || letter.is_control();
    if name.trim() != name || !(1..=MAX_NAME_BYTES).contains(&name.len()) || name.contains(is_unfit) {
        return Err(LibraryError::Invalid(phrase!("profile-bad-name", limit = MAX_NAME_BYTES)));
    }
    Ok(())
}

fn check_values(profile: &Profile) -> Result<(), Phrase> {
    if profile.regex.len() > MAX_REGEX_PACKS {
        return Err(phrase!("profile-too-many-packs", limit = MAX_REGEX_PACKS));
    }
    if profile
        .settings
        .members
        .iter()
        .filter_map(|member| member.talkativeness)
        .any(|chance| !(0.0..=1.0).contains(&chance))
    {
        return Err(phrase!("profile-bad-talkativeness"));
    }
    if profile.settings.group.max_speakers == Some(0) {
        return Err(phrase!("profile-no-speakers"));
    }
    check_tracking(Some(&profile.settings.tracker), Some(profile.settings.choices))
}

/// Refuses fields that the defaults cannot have.
pub(in crate::library) fn check_inheritable(given: &ProfilePatch) -> Result<(), Phrase> {
    if given.card.is_some() || !given.members().is_empty() {
        return Err(phrase!("profile-card-in-defaults"));
    }
    check_tracking(given.settings.tracker.as_ref(), given.settings.choices)
}

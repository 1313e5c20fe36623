//! Changing a story's settings, which then hold on every branch.

use std::sync::Arc;

use super::{Branch, Result};
use crate::cast::LoadedCast;
use crate::chat::{AmendedBy, CastChoices, Revision, Scope, Setting, State, StorySettings, leaf_diff};
use crate::content::{ClientNames, Profile, Role};
use crate::library::{Library, LibraryError};
use crate::store::NewRevision;

impl Branch {
    /// Changes the story's settings, once committed. The state follows them at the next [`Self::catch_up`].
    pub fn revise(&mut self, setting: Setting, change: impl FnOnce(&mut StorySettings)) {
        if !matches!(setting, Setting::Profile | Setting::Imported) {
            self.index_first_line();
        }
        let revision = Revision::new(self.tip(), setting);
        let settings = Arc::make_mut(&mut self.settings);
        let changes = settings.revise(revision.clone(), change);
        let casts = settings.casts.pinned.values().chain([&settings.casts.current]).cloned().collect();
        self.pending.revisions.push(NewRevision { number: settings.revision(), revision, changes, casts });
    }

    /// Lets a regenerate of the story's greeting or first reply find the Session, which no reply in its request would.
    fn index_first_line(&mut self) {
        let mut lines = self.path.iter().map(|step| step.outline).filter(|outline| outline.role == Role::User);
        let (node, fingerprint) = lines.next().map(|first| (first.id, first.fingerprint)).unwrap_or_default();
        if lines.next().is_none() {
            self.pending.lookups.push((node, self.session.record().scope.first_line(fingerprint)));
        }
    }

    /// Amends the tip with variables that a person has set. At the head, other branches will hear of them.
    pub fn amend_by_hand(&mut self, by: AmendedBy, mut state: State) -> Result<()> {
        let changes = |scope| leaf_diff(&self.state.variables[scope], &state.variables[scope]);
        let in_scope = |scope| changes(scope).into_iter().map(move |change| (scope, change));
        let values: Vec<_> = Scope::ALL.into_iter().flat_map(in_scope).collect();
        if !values.is_empty() && self.tip() == self.pending.head.unwrap_or(self.session.head()) {
            let has_caught_up = state.game.settings_revision == self.settings.revision();
            self.revise(Setting::Values(values.into()), |_| {});
            if has_caught_up {
                Arc::make_mut(&mut state.game).settings_revision = self.settings.revision();
            }
        }
        self.amend(by, state).map(drop)
    }

    /// Has the story go on with other choices of persona, preset, modules, mutes or tracker.
    pub async fn choose(&mut self, setting: Setting, choices: CastChoices, library: &Library) -> Result<()> {
        let pinned = self.pinned_cast().await?;
        let cast = self.with_choices(&pinned, &choices, library).await?;
        self.go_on_with(&cast, setting, |settings| settings.choices = choices).await
    }

    /// Returns a pinned cast with these choices. What they leave as it was is taken from the story's current cast.
    async fn with_choices(
        &self,
        pinned: &LoadedCast,
        choices: &CastChoices,
        library: &Library,
    ) -> Result<Arc<LoadedCast>> {
        let casts = self.session.casts();
        let current = casts.load(&self.settings.casts.current).await?;
        Ok(casts.with_choices(library, pinned, choices, Some(&current)).await?)
    }

    /// Revises the settings so that `cast` is the story's. The lines so far keep the name that they were written under.
    async fn go_on_with(
        &mut self,
        cast: &LoadedCast,
        setting: Setting,
        change: impl FnOnce(&mut StorySettings),
    ) -> Result<()> {
        let before = self.session.casts().load(&self.settings.casts.current).await?;
        let name = &before.game().vocabulary.user;
        let stored = self.session.tree(|tree| tree.highest());
        let last_node = self.new_nodes().iter().map(|new| new.outline.id).chain(stored).max().unwrap_or_default();
        self.revise(setting, |settings| {
            change(settings);
            settings.casts.current = cast.hash.clone();
            if *name != cast.game().vocabulary.user {
                settings.former_names.entry(last_node).or_insert_with(|| Arc::clone(name));
            }
        });
        Ok(())
    }

    /// Takes on the note, pins, locks and choices of another story, which has had no more than its beginning.
    pub async fn copy_settings(&mut self, other: &StorySettings, library: &Library) -> Result<()> {
        self.choose(Setting::Imported, other.choices.clone(), library).await?;
        self.revise(Setting::Imported, |settings| {
            settings.note.clone_from(&other.note);
            settings.pins.clone_from(&other.pins);
            settings.locks.clone_from(&other.locks);
        });
        Ok(())
    }

    /// Has the story go on under a profile of its card, which is pinned if this is the first time.
    pub async fn switch_profile(&mut self, name: &str, profile: Option<&Profile>, library: &Library) -> Result<()> {
        if self.settings.casts.profile == name {
            return Ok(());
        }
        let casts = self.session.casts();
        let pinned = match (self.settings.casts.pinned.get(name), profile) {
            (Some(hash), _) => casts.load(hash).await?,
            (None, Some(profile)) if self.is_gift_with_other_card(profile, library).await? => return Ok(()),
            (None, Some(profile)) => {
                casts.pin_for_chat(library, profile, self.pinned_cast().await?.chat_setup()).await?
            }
            // It has been deleted since a reload, so the story keeps what it has.
            (None, None) => return Ok(()),
        };
        let cast = self.with_choices(&pinned, &self.settings.choices, library).await?;
        self.go_on_with(&cast, Setting::Profile, |settings| {
            settings.casts.pinned.insert(name.into(), pinned.hash.clone());
            settings.casts.profile = name.into();
        })
        .await
    }

    /// Has a story with no card go on under the names that its client now gives.
    pub async fn take_client_names(&mut self, names: &ClientNames, library: &Library) -> Result<()> {
        let pinned = self.pinned_cast().await?;
        let Some(known) = &pinned.content().client_character else { return Ok(()) };
        let names = names.or(known);
        if names == *known {
            return Ok(());
        }
        let pinned = self.session.casts().with_client_names(&pinned, names).await?;
        let cast = self.with_choices(&pinned, &self.settings.choices, library).await?;
        self.go_on_with(&cast, Setting::Profile, |settings| {
            settings.casts.pinned.insert(settings.casts.profile.clone(), pinned.hash.clone());
        })
        .await
    }

    /// Pins the story's profile again, and what the player chose. Its other profiles are pinned when next played.
    pub async fn reload(&mut self, name: &str, profile: &Profile, library: &Library) -> Result<()> {
        let casts = self.session.casts();
        let pinned = casts.pin_for_chat(library, profile, self.pinned_cast().await?.chat_setup()).await?;
        let mut choices = self.settings.choices.clone();
        if let Some(persona) = &mut choices.persona
            && let Some(revised) = library.persona_named(&persona.name).await?
        {
            *persona = revised;
        }
        let cast = match casts.with_choices(library, &pinned, &choices, None).await {
            // The chosen preset has been deleted, and the story keeps its copy.
            Err(LibraryError::Missing { .. }) => {
                casts.with_choices(library, &pinned, &choices, Some(&self.cast)).await?
            }
            other => other?,
        };
        self.go_on_with(&cast, Setting::Reload, |settings| {
            settings.choices = choices;
            settings.casts.pinned = [(name.into(), pinned.hash.clone())].into();
            settings.casts.profile = name.into();
        })
        .await
    }

    /// Returns whether the story was a gift, and its new player's profile plays another card than it does.
    pub async fn is_gift_with_other_card(&self, profile: &Profile, library: &Library) -> Result<bool> {
        if !self.session.was_given_to_player().await? {
            return Ok(false);
        }
        Ok(!library.has_cards_of(profile, self.cast.files()).await?)
    }

    /// Returns the story's profile as it was pinned, without the player's choices.
    pub async fn pinned_cast(&self) -> Result<Arc<LoadedCast>> {
        let casts = &self.settings.casts;
        Ok(self.session.casts().load(casts.pinned.get(&casts.profile).unwrap_or(&casts.current)).await?)
    }
}

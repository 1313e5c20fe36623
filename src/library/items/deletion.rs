//! Deleting an item, and what that does to the profiles that use it.

use serde::Serialize;
use utoipa::ToSchema;

use crate::ambient;
use crate::content::Kind;
use crate::library::{Library, LibraryError, Result};
use crate::store::library::{ItemFilter, ProfileChanges, StoredProfile};
use crate::words::phrase;

/// What deleting an item does besides.
#[derive(Debug, Default, Serialize, ToSchema)]
pub struct DeletionEffects {
    /// Those that were made for the card and never edited.
    pub deleted_profiles: Vec<String>,
    /// Those that play on without the item.
    pub changed_profiles: Vec<String>,
    /// Edited ones, which are kept but need another card.
    pub broken_profiles: Vec<String>,
    pub changes_defaults: bool,
    /// How many imported chats belong to a card. They stay.
    pub chats: u32,
}

impl Library {
    /// Returns what [`Self::delete`] would do besides.
    pub async fn deletion_effects(&self, id: &str) -> Result<DeletionEffects> {
        let (mut effects, _) = self.plan_deletion(id).await?;
        let chats = ItemFilter { profile: Some(id.into()), limit: Some(0), ..ItemFilter::default() };
        effects.chats = self.items(&chats).await?.counts.get(Kind::Chat.as_str()).copied().unwrap_or(0);
        Ok(effects)
    }

    /// Deletes an item with its revisions, and takes it out of the profiles and the defaults.
    pub async fn delete(&self, id: &str) -> Result<()> {
        let changing = self.begin_change().await?;
        let (_, changes) = self.plan_deletion(id).await?;
        self.rows.delete_item(id, &changes).await?;
        drop(changing);
        Ok(self.shared.store.collect_garbage(ambient::now_ms()).await?)
    }

    /// Returns the names of the profiles that play an item, by their own choice or through the defaults.
    pub async fn profiles_using(&self, id: &str) -> Result<Vec<String>> {
        let inherited = self.resolver().await?.inherited;
        let name_if_using = |profile: StoredProfile| profile.fields.over(&inherited).uses(id).then_some(profile.name);
        let profiles = self.rows.profiles().await?;
        Ok(tokio::task::block_in_place(|| profiles.into_iter().filter_map(name_if_using).collect()))
    }

    async fn plan_deletion(&self, id: &str) -> Result<(DeletionEffects, ProfileChanges)> {
        self.own_item(id).await?;
        if self.player().is_none() && self.shared.config_defaults.uses(id) {
            return Err(LibraryError::Invalid(phrase!("library-item-in-config", id = id)));
        }
        let mut effects = DeletionEffects::default();
        let mut changes = ProfileChanges::default();
        let own = self.rows.profiles().await?.into_iter().filter(|profile| !profile.is_shared);
        for StoredProfile { name, fields: before, is_edited, .. } in own {
            if before.needs_card(id) && !is_edited {
                effects.deleted_profiles.push(name.clone());
                changes.delete.push(name);
                continue;
            }
            if before.needs_card(id) {
                effects.broken_profiles.push(name.clone());
            } else if before.uses(id) {
                effects.changed_profiles.push(name.clone());
            }
            if let Some(after) = before.without_item(id) {
                changes.put.push(StoredProfile { name, fields: after, is_edited, is_shared: false });
            }
        }
        changes.defaults = self.rows.defaults().await?.without_item(id);
        effects.changes_defaults = changes.defaults.is_some();
        Ok((effects, changes))
    }
}

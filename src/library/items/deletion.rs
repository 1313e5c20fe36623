//! Deleting an item, and what that does to the profiles that use it.

use serde::Serialize;
use utoipa::ToSchema;

use crate::ambient;
use crate::content::Kind;
use crate::library::{Library, LibraryError, Result};
use crate::store::Item;
use crate::store::library::{DeletedItem, ItemFilter, ProfileChanges, StoredProfile};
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

/// All that follows from deleting an item.
struct DeletionPlan {
    effects: DeletionEffects,
    changes: ProfileChanges,
    remains: DeletedItem,
}

impl Library {
    /// Returns what [`Self::delete`] would do besides.
    pub async fn deletion_effects(&self, id: &str) -> Result<DeletionEffects> {
        let mut effects = self.plan_deletion(&self.own_item(id).await?).await?.effects;
        let chats = ItemFilter { profile: Some(id.into()), limit: Some(0), ..ItemFilter::default() };
        effects.chats = self.items(&chats).await?.counts.get(Kind::Chat.as_str()).copied().unwrap_or(0);
        Ok(effects)
    }

    /// Deletes an item with its revisions, and takes it out of the profiles and the defaults.
    pub async fn delete(&self, id: &str) -> Result<()> {
        let changing = self.begin_change().await?;
        let item = self.own_item(id).await?;
        let DeletionPlan { changes, remains, .. } = self.plan_deletion(&item).await?;
        self.rows.delete_item(&item, &changes, &remains).await?;
        drop(changing);
        Ok(self.shared.store.collect_garbage(ambient::now_ms()).await?)
    }

    /// Returns the names of the profiles that play an item: by their own choice, the defaults or a card's link.
    pub async fn profiles_using(&self, item: &Item) -> Result<Vec<String>> {
        let inherited = self.resolver().await?.inherited;
        let cards = self.cards_linked_to(item).await?;
        let is_using = |profile: &StoredProfile| {
            profile.fields.over(&inherited).uses(&item.id) || has_by_link(profile, &item.id, &cards)
        };
        let profiles = self.rows.profiles().await?.into_iter();
        Ok(tokio::task::block_in_place(|| profiles.filter(is_using).map(|profile| profile.name).collect()))
    }

    async fn plan_deletion(&self, item: &Item) -> Result<DeletionPlan> {
        let id = item.id.as_str();
        if self.player().is_none() && self.shared.config_defaults.uses(id) {
            return Err(LibraryError::Invalid(phrase!("library-item-in-config", id = id)));
        }
        let cards = self.cards_linked_to(item).await?;
        let mut effects = DeletionEffects::default();
        let mut changes = ProfileChanges::default();
        let mut placements = Vec::new();
        for profile in self.rows.profiles().await?.into_iter().filter(|profile| !profile.is_shared) {
            let StoredProfile { name, fields: before, is_edited, .. } = &profile;
            if before.needs_card(id) && !is_edited {
                effects.deleted_profiles.push(name.clone());
                changes.delete.push(name.clone());
                continue;
            }
            if before.needs_card(id) {
                effects.broken_profiles.push(name.clone());
            } else if before.uses(id) || has_by_link(&profile, id, &cards) {
                effects.changed_profiles.push(name.clone());
            }
            if let Some(after) = before.without_item(id) {
                placements.push((Some(name.clone()), before.placements_of(id)));
                changes.put.push(StoredProfile { fields: after, ..profile });
            }
        }
        let defaults = self.rows.defaults().await?;
        changes.defaults = defaults.without_item(id);
        effects.changes_defaults = changes.defaults.is_some();
        if effects.changes_defaults {
            placements.push((None, defaults.placements_of(id)));
        }
        Ok(DeletionPlan { effects, changes, remains: DeletedItem { id: id.into(), placements } })
    }
}

/// Returns whether a profile plays a book through one of the `cards` that link to it.
fn has_by_link(profile: &StoredProfile, book: &str, cards: &[Item]) -> bool {
    let plays = |card: &Item| profile.fields.uses(&card.id) && (card.is_shared || !profile.is_shared);
    cards.iter().any(plays) && profile.fields.without.iter().all(|id| id != book)
}

//! The host's chats and personas, which reach a player only when they are given or claimed.

use std::sync::Arc;

use super::{HostLibrary, Library, LibraryError, Result};
use crate::ambient;
use crate::chat::ContentHash;
use crate::content::{Kind, PersonaChoice, ProfilePatch};
use crate::store::library::{ItemFilter, ProfileChanges};
use crate::store::{Item, Player};
use crate::words::phrase;

impl HostLibrary {
    /// Gives a player a copy of a chat or a persona, unless they have one. Returns the copy.
    pub async fn give(&self, id: &str, player: Arc<Player>) -> Result<Item> {
        let item = self.item(id).await?;
        if !matches!(item.summary.kind, Kind::Chat | Kind::Persona) {
            return Err(LibraryError::Invalid(phrase!("library-shared-already", id = id, kind = item.summary.kind)));
        }
        let theirs = self.shared.of(Some(player));
        let _changing = theirs.begin_change().await?;
        if let Some(known) = theirs.rows.items_with_original(&item.original, 1).await?.pop() {
            return Ok(known);
        }
        let original = self.shared.store.blob(&item.original).await?;
        let definition = self.shared.store.blob(&item.definition).await?;
        let blobs = [(&item.original, &original[..]), (&item.definition, &definition[..])];
        let mut copy = Item { revision: 1, source: None, ..item.clone() };
        copy.summary.added_ms = ambient::now_ms();
        copy.summary.lineage = None;
        Ok(theirs.rows.write_items(|writer| writer.add(copy, &blobs)).await?)
    }

    /// Gives a player every persona, and has them play as the default one.
    pub async fn give_personas(&self, player: &Arc<Player>) -> Result<()> {
        let default = self.defaults().await?.resolved;
        let mut persona = PersonaChoice::Written(default.settings.persona.clone());
        for id in self.rows.item_names(Kind::Persona).await?.into_keys() {
            let copy = self.give(&id, Arc::clone(player)).await?;
            if default.persona_id == Some(id) {
                persona = PersonaChoice::Library(copy.id);
            }
        }
        if default.settings.persona.name.is_empty() {
            return Ok(());
        }
        let defaults = ProfilePatch { persona: Some(persona), ..ProfilePatch::default() };
        let changes = ProfileChanges { defaults: Some(defaults), ..ProfileChanges::default() };
        Ok(self.shared.of(Some(Arc::clone(player))).rows.change_profiles(&changes).await?)
    }
}

impl Library {
    /// Returns whether whoever has this listed key may go on with an imported chat. The first to ask gets it.
    pub async fn claim_chat(&self, id: &str, listed_key: &str) -> Result<bool> {
        Ok(self.rows.claim_chat(id, &ContentHash::of(listed_key.as_bytes())).await?)
    }

    /// Returns the newest imported chats of a profile, less those that another listed key has resumed.
    pub async fn chats_to_resume(&self, profile: &str, listed_key: Option<&str>, limit: u32) -> Result<Vec<Item>> {
        let filter = ItemFilter {
            kind: Some(Kind::Chat),
            profile: Some(profile.into()),
            limit: Some(limit),
            ..Default::default()
        };
        let mut chats = self.items(&filter).await?.items;
        if let Some(key) = listed_key {
            let taken = self.rows.chats_of_others(&ContentHash::of(key.as_bytes())).await?;
            chats.retain(|chat| !taken.contains(&chat.id));
        }
        Ok(chats)
    }
}

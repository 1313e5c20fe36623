//! What a player's export takes of the host's things: those without which their stories could not go on.

use std::collections::HashSet;

use super::{FolderWriter, Result};
use crate::chat::SessionId;
use crate::content::Kind;
use crate::library::LibraryError;
use crate::store::StoreError;

impl FolderWriter<'_> {
    /// Leaves out the host's profiles that a player has no story or chat of.
    pub(super) async fn keep_played_profiles(
        &mut self,
        sessions: &[SessionId],
        items: &[(String, Kind)],
    ) -> Result<()> {
        let mut played = HashSet::new();
        for id in sessions {
            // One that cannot be opened is reported when its turn comes.
            played.extend(self.parts.sessions.open(*id).await.ok().map(|session| session.record().profile.clone()));
        }
        for (id, _) in items.iter().filter(|(_, kind)| *kind == Kind::Chat) {
            played.extend(if_usable(self.library.item(id).await)?.and_then(|chat| chat.summary.profile));
        }
        self.profiles.retain(|name, profile| !profile.is_shared || played.contains(name));
        for profile in self.profiles.values_mut().filter(|profile| profile.is_shared) {
            profile.fields.persona = None;
        }
        Ok(())
    }

    /// Returns the host's items that the profiles play, or that the player's `own` link to.
    ///
    /// One that has the id of one of those gets another.
    pub(super) async fn shared_items(&mut self, own: &[(String, Kind)]) -> Result<Vec<(String, Kind)>> {
        let mut known: HashSet<_> = own.iter().map(|(id, _)| id.clone()).collect();
        let mut shared = Vec::new();
        for (name, stored) in &mut self.profiles {
            let Some(profile) = if_usable(self.library.profile(name).await)?.flatten() else { continue };
            let files = match self.library.files_of(&profile).await {
                Err(error @ LibraryError::Store(_)) => return Err(error.into()),
                // One that cannot be played has no items to bring.
                other => other.unwrap_or_default(),
            };
            for file in files {
                let seen = if_usable(self.library.item(&file.id).await)?;
                let is_hidden = seen.is_some_and(|seen| !seen.is_shared && seen.definition != file.definition);
                let mut id = file.id.clone();
                if is_hidden {
                    // No id that is made from a name has two hyphens in a row.
                    id = format!("{id}--host");
                    self.aliases.insert(file.id.clone(), id.clone());
                    for named in stored.fields.ids_mut().filter(|named| profile.is_shared && **named == file.id) {
                        named.clone_from(&id);
                    }
                }
                if known.insert(id.clone()) {
                    shared.push((id, file.kind));
                }
            }
        }
        for (id, _) in own.iter().filter(|(_, kind)| matches!(kind, Kind::Persona | Kind::Chat)) {
            let Some(item) = if_usable(self.library.item(id).await)? else { continue };
            let book = self.library.linked_book(&item).await?.filter(|book| known.insert(book.id.clone()));
            shared.extend(book.map(|book| (book.id, Kind::Book)));
        }
        Ok(shared)
    }
}

/// Returns `None` for what is gone, refused or damaged. Any other failure of the store ends the export.
fn if_usable<T>(result: Result<T, LibraryError>) -> Result<Option<T>> {
    match result {
        Err(LibraryError::Store(error)) if !matches!(error, StoreError::Damaged) => Err(error.into()),
        other => Ok(other.ok()),
    }
}

//! Checking a group's members, and gathering their files.

use super::manifest::Manifest;
use super::{File, Library, LibraryError, Result};
use crate::content::{Content, Kind, Profile, Troupe};

impl Library {
    /// Adds each member's card, and the book that it links to. Fails, with the reason, if the group cannot be played.
    pub(super) async fn add_members(&self, manifest: &mut Manifest, profile: &Profile) -> Result<()> {
        check_size(profile).map_err(LibraryError::wrong_profile)?;
        let mut names: Vec<(String, &str)> = Vec::new();
        let mut books = Vec::new();
        for member in &profile.settings.members {
            let item = self.item_of_kind(&member.card, Kind::Card).await?;
            let Content::Card(card) = self.content(&item).await? else { continue };
            let name = card.spoken_name().to_lowercase();
            if let Some((_, other)) = names.iter().find(|(known, _)| *known == name) {
                return Err(LibraryError::wrong_profile(namesakes(other, &member.card, card.spoken_name())));
            }
            if name.contains('\n') {
                let problem = format!("the name of the member {:?} has a line break; edit its card", member.card);
                return Err(LibraryError::wrong_profile(problem));
            }
            names.push((name, &member.card));
            manifest.add(File::from(&item));
            books.extend(self.linked(Kind::Book, &card.linked_book).await?);
        }
        for book in &books {
            manifest.add(File::from(book));
        }
        Ok(())
    }
}

fn check_size(profile: &Profile) -> Result<(), String> {
    let count = profile.settings.members.len();
    if count > Troupe::MAX_MEMBERS {
        return Err(format!("a group can have {} members, and this has {count}", Troupe::MAX_MEMBERS));
    }
    if count > 0 && profile.card.is_some() {
        return Err("it has both a `card` and `members`; list the card among the members".into());
    }
    Ok(())
}

fn namesakes(first: &str, second: &str, name: &str) -> String {
    if first == second {
        return format!("{first:?} is among its members twice; list it once");
    }
    format!("the members {first:?} and {second:?} are both called {name:?}; give one another name or a nickname")
}

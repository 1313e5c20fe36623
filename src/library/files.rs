//! The files that a profile plays.

use serde::{Deserialize, Serialize};

use super::{Library, LibraryError, Result};
use crate::chat::ContentHash;
use crate::content::{Card, Content, Kind, Profile, Roster};
use crate::import::Container;
use crate::store::Item;
use crate::words::{Phrase, phrase};

/// One revision of a library item, as a cast pins it. The serialised names are part of the data's format.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PinnedFile {
    #[serde(rename = "id")]
    pub id: String,
    #[serde(rename = "kind")]
    pub kind: Kind,
    #[serde(rename = "name")]
    pub name: String,
    /// What other files call it.
    #[serde(rename = "link_name", default)]
    pub link_name: String,
    /// Set for a file from a backup: the ids of its tags there.
    #[serde(rename = "tag_ids")]
    pub tag_ids: Option<Vec<String>>,
    /// The format of `artwork`.
    #[serde(rename = "container")]
    pub container: Container,
    /// The uploaded file that holds its pictures, if it has any.
    #[serde(rename = "original")]
    pub artwork: ContentHash,
    /// A picture that replaces the card's own.
    #[serde(rename = "portrait")]
    pub portrait: Option<ContentHash>,
    #[serde(rename = "definition")]
    pub definition: ContentHash,
}

impl From<&Item> for PinnedFile {
    fn from(item: &Item) -> Self {
        let artwork = item.artwork();
        let tag_ids = item.summary.tavern_tags.iter().map(|tag| tag.id.clone());
        Self {
            id: item.id.clone(),
            kind: item.summary.kind,
            name: item.summary.name.clone(),
            link_name: item.link_name.clone(),
            tag_ids: item.source.as_ref().map(|_| tag_ids.collect()),
            container: artwork.container,
            artwork: artwork.file,
            portrait: item.summary.portrait.clone(),
            definition: item.definition.clone(),
        }
    }
}

impl PinnedFile {
    /// Returns whether the card may have a portrait.
    pub fn has_portrait(&self, card: &Card) -> bool {
        self.portrait.is_some() || self.container.is_picture() || (self.container.is_archive() && card.icon().is_some())
    }
}

impl Library {
    /// Returns a profile's files as they are now, cards first. Fails, with the reason, if it cannot be played.
    pub async fn files_of(&self, profile: &Profile) -> Result<Vec<PinnedFile>> {
        let host = self.shared.host();
        let owner = if profile.is_shared { &*host } else { self };
        let mut items = owner.items_of_members(profile).await?;
        let wanted = [
            (Kind::Card, profile.card.as_slice()),
            (Kind::Book, &profile.books),
            (Kind::Preset, profile.preset.as_slice()),
            (Kind::Regex, &profile.regex),
            (Kind::Script, &profile.scripts),
        ];
        for (kind, ids) in wanted {
            for id in ids {
                items.push(owner.item_of_kind(id, kind).await?);
            }
        }
        Ok(items.iter().map(PinnedFile::from).collect())
    }

    /// Returns whether the cards among `files` are this profile's, at any revision. Another owner's can have the same ids.
    pub async fn has_cards_of(&self, profile: &Profile, files: &[PinnedFile]) -> Result<bool> {
        let host = self.shared.host();
        let owner = if profile.is_shared { &*host } else { self };
        let mut pinned: Vec<_> = files.iter().filter(|file| file.kind == Kind::Card).collect();
        for id in profile.card.iter().chain(profile.settings.members.iter().map(|member| &member.card)) {
            let revisions = owner.revisions(id).await?;
            let is_revision = |file: &&PinnedFile| revisions.iter().any(|item| item.definition == file.definition);
            let Some(place) = pinned.iter().position(is_revision) else { return Ok(false) };
            pinned.swap_remove(place);
        }
        Ok(pinned.is_empty())
    }

    /// Returns each member's card, and then the books that those link to.
    async fn items_of_members(&self, profile: &Profile) -> Result<Vec<Item>> {
        check_size(profile).map_err(LibraryError::wrong_profile)?;
        let mut names: Vec<(String, &str)> = Vec::new();
        let mut cards = Vec::new();
        let mut books = Vec::new();
        for member in &profile.settings.members {
            let item = self.item_of_kind(&member.card, Kind::Card).await?;
            let Content::Card(card) = self.content(&item).await? else { continue };
            let name = card.spoken_name().to_lowercase();
            if let Some((_, other)) = names.iter().find(|(known, _)| *known == name) {
                return Err(LibraryError::wrong_profile(namesakes(other, &member.card, card.spoken_name())));
            }
            if name.contains('\n') {
                let problem = phrase!("group-name-has-break", card = member.card);
                return Err(LibraryError::wrong_profile(problem));
            }
            names.push((name, &member.card));
            cards.push(item);
            books.extend(self.linked(Kind::Book, &card.linked_book).await?);
        }
        cards.extend(books);
        Ok(cards)
    }
}

fn check_size(profile: &Profile) -> Result<(), Phrase> {
    let count = profile.settings.members.len();
    if count > Roster::MAX_MEMBERS {
        return Err(phrase!("group-too-large", limit = Roster::MAX_MEMBERS, count = count));
    }
    if count > 0 && profile.card.is_some() {
        return Err(phrase!("group-has-card"));
    }
    Ok(())
}

fn namesakes(first: &str, second: &str, name: &str) -> Phrase {
    if first == second {
        return phrase!("group-member-twice", card = first);
    }
    phrase!("group-namesakes", first = first, second = second, name = name)
}

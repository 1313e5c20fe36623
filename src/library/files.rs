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
    /// What other files call it. For a linked book, that is exactly what its card calls it.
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
    /// Returns a profile's files as they are now: its cards, the books that those link to, and what it names itself.
    ///
    /// Fails, with the reason, if it cannot be played.
    pub async fn files_of(&self, profile: &Profile) -> Result<Vec<PinnedFile>> {
        let owner = self.home_of(profile);
        check_size(profile).map_err(LibraryError::wrong_profile)?;
        let cards = match &profile.card {
            Some(id) => vec![owner.item_of_kind(id, Kind::Card).await?],
            None => owner.cards_of_members(profile).await?,
        };
        let mut files: Vec<_> = cards.iter().map(PinnedFile::from).collect();
        let mut items = Vec::new();
        for card in &cards {
            if let Some((book, file)) = owner.pin_linked_book(card, profile).await?
                && !files.contains(&file)
            {
                files.push(file);
                items.push(book);
            }
        }
        let wanted = [
            (Kind::Book, profile.books.as_slice()),
            (Kind::Preset, profile.preset.as_slice()),
            (Kind::Regex, &profile.regex),
            (Kind::Script, &profile.scripts),
        ];
        for (kind, ids) in wanted {
            for id in ids {
                let item = owner.item_of_kind(id, kind).await?;
                if items.iter().all(|known| !known.is_same_as(&item)) {
                    files.push(PinnedFile::from(&item));
                    items.push(item);
                }
            }
        }
        Ok(files)
    }

    /// Returns the book that a card links to, unless the profile leaves it out, and its file under the card's name for it.
    pub async fn pin_linked_book(&self, card: &Item, profile: &Profile) -> Result<Option<(Item, PinnedFile)>> {
        let book = self.linked_book(card).await?.filter(|book| !profile.left_out.contains(&book.id));
        Ok(book.zip(card.summary.links.book.clone()).map(|(book, link_name)| {
            let file = PinnedFile { link_name, ..PinnedFile::from(&book) };
            (book, file)
        }))
    }

    /// Returns whether the cards among `files` are this profile's, at any revision. Another owner's can have the same ids.
    pub async fn has_cards_of(&self, profile: &Profile, files: &[PinnedFile]) -> Result<bool> {
        let owner = self.home_of(profile);
        let mut pinned: Vec<_> = files.iter().filter(|file| file.kind == Kind::Card).collect();
        for id in profile.cards() {
            let revisions = owner.revisions(id).await?;
            let is_revision = |file: &&PinnedFile| revisions.iter().any(|item| item.definition == file.definition);
            let Some(place) = pinned.iter().position(is_revision) else { return Ok(false) };
            pinned.swap_remove(place);
        }
        Ok(pinned.is_empty())
    }

    /// Returns the library whose ids a profile names.
    fn home_of(&self, profile: &Profile) -> Self {
        if profile.is_shared { self.shared.of(None) } else { self.clone() }
    }

    /// Returns each member's card. Fails if the model could not tell them apart.
    async fn cards_of_members(&self, profile: &Profile) -> Result<Vec<Item>> {
        let mut names: Vec<(String, &str)> = Vec::new();
        let mut cards = Vec::new();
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
        }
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

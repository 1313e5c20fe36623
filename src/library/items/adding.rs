//! Adding one file, and linking it with those that it names or that name it.

use serde::Serialize;
use tokio::task::block_in_place;
use utoipa::ToSchema;

use super::ItemDraft;
use crate::content::{Content, Kind, ProfilePatch, add_id};
use crate::import::Validation;
use crate::library::{Library, Result};
use crate::store::Item;
use crate::store::library::ProfileChanges;
use crate::words::{Phrase, phrase};

const SAMPLES: [(&str, &str); 2] = [
    ("ferry-of-ash.json", include_str!("../../../samples/ferry-of-ash.json")),
    ("odile.json", include_str!("../../../samples/odile.json")),
];

/// How to take a file.
#[derive(Debug, Default, Clone)]
pub struct UploadOptions {
    pub filename: String,
    /// What to call the item, whatever its file says.
    pub name: Option<String>,
    /// Whether to refuse a card that departs from its specification.
    pub strict: bool,
    /// Whether to make an item even if another has the same bytes.
    pub new: bool,
}

/// What became of a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum ImportOutcome {
    Added,
    Revised,
    Known,
}

/// The item that a file led to.
#[derive(Debug)]
pub struct ImportedItem {
    pub item: Item,
    pub outcome: ImportOutcome,
    /// The further things that the file held, such as a Backyard archive's chats.
    pub also: Vec<ImportedItem>,
}

impl ImportedItem {
    /// Returns the result for a file that held one item.
    pub fn alone(item: Item, outcome: ImportOutcome) -> Self {
        Self { item, outcome, also: Vec::new() }
    }
}

impl Library {
    /// Adds all that a file holds, or nothing if any of it is refused. A card also becomes a profile.
    pub async fn add(&self, bytes: &[u8], options: &UploadOptions) -> Result<ImportedItem> {
        let validation = if options.strict { Validation::Strict } else { Validation::Lenient };
        let mut draft = block_in_place(|| ItemDraft::read(bytes, &options.filename, validation))?;
        if let Some(name) = options.name.as_deref().map(str::trim).filter(|name| !name.is_empty()) {
            draft.name_new_item(name);
        }
        let companions = std::mem::take(&mut draft.companions);
        let others: Vec<_> =
            block_in_place(|| companions.iter().map(ItemDraft::of_companion).collect::<Result<_, _>>())?;

        let _changing = self.begin_change().await?;
        let mut imported = self.store_unless_known(draft, options).await?;
        for mut other in others {
            if imported.item.summary.kind == Kind::Card {
                other.item.summary.profile = Some(imported.item.id.clone());
            }
            imported.also.push(self.store_unless_known(other, options).await?);
        }
        Ok(imported)
    }

    /// Adds the two cards that come with the program.
    pub async fn add_samples(&self) -> Result<Vec<ImportedItem>> {
        let mut items = Vec::new();
        for (filename, json) in SAMPLES {
            let options = UploadOptions { filename: filename.into(), ..UploadOptions::default() };
            items.push(self.add(json.as_bytes(), &options).await?);
        }
        Ok(items)
    }

    async fn store_unless_known(&self, mut draft: ItemDraft<'_>, options: &UploadOptions) -> Result<ImportedItem> {
        if !options.new
            && let Some(known) = self.rows.item_with_original(&draft.item.original).await?
        {
            return Ok(ImportedItem::alone(known, ImportOutcome::Known));
        }
        block_in_place(|| draft.examine());
        let books = self.find_linked_book(&mut draft).await?.map(|book| vec![book]);
        self.warn_of_dead_links(&mut draft).await?;
        let profile = (draft.content.kind() == Kind::Card).then(|| ProfilePatch { books, ..ProfilePatch::default() });
        let (item, blobs) = draft.into_stored();
        let item = self.rows.add_item(item, &blobs.list(), profile).await?;
        if item.summary.kind == Kind::Book {
            self.hand_to_waiting_cards(&item).await?;
        }
        Ok(ImportedItem::alone(item, ImportOutcome::Added))
    }

    /// Returns the id of the book that a card names. If the library lacks it, the card is marked as waiting for it.
    pub(super) async fn find_linked_book(&self, draft: &mut ItemDraft<'_>) -> Result<Option<String>> {
        let Some(card) = draft.content.card().filter(|card| !card.linked_book.is_empty()) else { return Ok(None) };
        if let Some(book) = self.linked(Kind::Book, &card.linked_book).await? {
            return Ok(Some(book.id));
        }
        let summary = &mut draft.item.summary;
        summary.wanted_book = Some(card.linked_book.clone());
        if card.book.is_none() {
            summary.report.warn(missing_book_warning(&card.linked_book));
        }
        Ok(None)
    }

    /// Warns of a book or a persona that a chat or a persona names, and the library lacks.
    pub(in crate::library) async fn warn_of_dead_links(&self, draft: &mut ItemDraft<'_>) -> Result<()> {
        let links = match &draft.content {
            Content::Chat(chat) => vec![(Kind::Book, &chat.setup.book), (Kind::Persona, &chat.setup.persona)],
            Content::Persona(persona) => vec![(Kind::Book, &persona.book)],
            _ => Vec::new(),
        };
        for (kind, name) in links.into_iter().filter(|(_, name)| !name.is_empty()) {
            if self.linked(kind, name).await?.is_none() {
                let warning = phrase!("library-dead-link", kind = kind, name = name);
                draft.item.summary.report.warn(warning);
            }
        }
        Ok(())
    }

    /// Puts a new book into the own profile of each card that arrived before it and names it.
    async fn hand_to_waiting_cards(&self, book: &Item) -> Result<()> {
        for mut card in self.rows.cards_waiting_for_book([&book.link_name, &book.summary.name]).await? {
            self.add_to_own_profile(&card.id, &book.id).await?;
            let wanted = card.summary.wanted_book.take().unwrap_or_default();
            card.summary.report.warnings.retain(|warning| !is_about_missing_book(warning, &wanted));
            self.rows.relabel_item(&card).await?;
        }
        Ok(())
    }

    /// Adds a book to the profile that is named after a card, if that still plays the card.
    pub(super) async fn add_to_own_profile(&self, card: &str, book: &str) -> Result<()> {
        let Some(mut profile) = self.rows.profile(card).await? else { return Ok(()) };
        if profile.is_shared || profile.fields.card.as_deref() != Some(card) {
            return Ok(());
        }
        add_id(&mut profile.fields.books, book);
        Ok(self.rows.change_profiles(&ProfileChanges { put: vec![profile], ..ProfileChanges::default() }).await?)
    }
}

fn is_about_missing_book(warning: &Phrase, name: &str) -> bool {
    match warning {
        // Format 2 stored sentences, with the book's name in quotes.
        Phrase::Verbatim(sentence) => sentence.contains(&format!("{name:?};")),
        Phrase::Coded(_) => *warning == missing_book_warning(name),
    }
}

fn missing_book_warning(name: &str) -> Phrase {
    phrase!("library-book-expected", name = name)
}

//! Adding, reading and deleting files.

use tokio::task::block_in_place;

use super::{Library, LibraryError, Result};
use crate::ambient;
use crate::chat::ContentHash;
use crate::content::{Content, Kind, Profile};
use crate::import::{self, CardFormat, Container, Imported, Validation};
use crate::sandbox::{Import, find_imports};
use crate::store::{Item, Summary};

const MAX_SLUG_BYTES: usize = 48;

impl Library {
    /// Gives the item, and whether it is new. A card also becomes a profile.
    pub async fn add(&self, bytes: &[u8], filename: &str, validation: Validation) -> Result<(Item, bool)> {
        let (Imported { name, content, container, definition, mut report }, original, definition_hash) =
            block_in_place(|| {
                let imported = import::import(bytes, filename, validation)?;
                let original = ContentHash::of(bytes);
                let definition = if imported.container == Container::Json {
                    original.clone()
                } else {
                    ContentHash::of(&imported.definition)
                };
                Ok::<_, LibraryError>((imported, original, definition))
            })?;
        let (kind, mut profile, mut tags) = (content.kind(), None, Vec::new());
        if let Content::Card(card) = &content {
            let wanted = Some(card.linked_book.as_str()).filter(|name| !name.is_empty() && card.book.is_none());
            let linked = self.book_named(wanted).await?;
            if let (Some(wanted), None) = (wanted, &linked) {
                report.warn(format!(
                    "the card expects a world book named {wanted:?}; upload it and add it to the profile"
                ));
            }
            for script in card.scripts.scripts.iter().filter(|script| script.enabled) {
                if find_imports(script.source()).contains(&Import::Computed) {
                    report.warn(format!(
                        "the script {:?} imports from a computed address, which is refused",
                        script.name
                    ));
                }
            }
            (profile, tags) =
                (Some(Profile { books: Vec::from_iter(linked), ..Profile::default() }), card.tags.clone());
        }
        let entries =
            matches!(kind, Kind::Card | Kind::Book).then(|| content.book().map_or(0, |book| book.entries.len()));
        let rules = match &content {
            Content::Regex(rules) => Some(rules.len()),
            _ => None,
        };
        let (id, added_ms) = (slug(&name, kind), ambient::now_ms());
        let summary = Summary {
            kind,
            name,
            report,
            entries,
            rules,
            tags,
            filename: filename.into(),
            container,
            bytes: bytes.len(),
            added_ms,
        };
        Ok(self
            .store
            .add_item(Item { id, original, definition: definition_hash, summary }, bytes, &definition, profile)
            .await?)
    }

    async fn book_named(&self, name: Option<&str>) -> Result<Option<String>> {
        let Some(name) = name else { return Ok(None) };
        Ok(self
            .items()
            .await?
            .into_iter()
            .find(|item| item.summary.kind == Kind::Book && item.summary.name == name)
            .map(|item| item.id))
    }

    pub async fn items(&self) -> Result<Vec<Item>> {
        Ok(self.store.items().await?)
    }

    pub async fn item(&self, id: &str) -> Result<Item> {
        self.store.item(id).await?.ok_or_else(|| LibraryError::NotFound { what: "library item", name: id.into() })
    }

    pub async fn original(&self, item: &Item) -> Result<Vec<u8>> {
        Ok(self.store.blob(&item.original).await?)
    }

    pub async fn content(&self, item: &Item) -> Result<Content> {
        let definition = self.store.blob(&item.definition).await?;
        Ok(block_in_place(|| import::reopen(&definition, item.summary.kind, &item.summary.name))?)
    }

    pub async fn export(&self, item: &Item, format: CardFormat) -> Result<Vec<u8>> {
        let Content::Card(card) = self.content(item).await? else {
            return Err(LibraryError::Invalid("only cards can be exported; download the original".into()));
        };
        let portrait = self.portrait(&item.into(), &card).await?;
        let (definition, original) = (self.store.blob(&item.definition).await?, self.original(item).await?);
        Ok(block_in_place(|| {
            import::export_card(
                &definition,
                &card.name,
                (item.summary.container, &original),
                portrait.as_deref(),
                format,
            )
        })?)
    }

    pub async fn delete(&self, id: &str) -> Result<()> {
        let changing = self.profile_changes.lock().await;
        self.store
            .delete_item(id)
            .await?
            .then_some(())
            .ok_or_else(|| LibraryError::NotFound { what: "library item", name: id.into() })?;
        self.profiles.invalidate(id);
        drop(changing);
        Ok(self.store.collect_garbage(ambient::now_ms()).await?)
    }
}

fn slug(name: &str, kind: Kind) -> String {
    let slug = slug::slugify(name);
    let short = slug[..slug.len().min(MAX_SLUG_BYTES)].trim_end_matches('-');
    if short.is_empty() { kind.as_str() } else { short }.into()
}

//! A file that has been read and checked, and is not stored yet.

use std::borrow::Cow;

use serde_json::Value;

use super::slug;
use crate::ambient;
use crate::chat::ContentHash;
use crate::content::{Card, Content, Kind};
use crate::import::{self, Companion, ImportError, ImportedFile, Report, Validation};
use crate::lint;
use crate::sandbox::{Import, Sandbox, find_imports};
use crate::store::library::{Artwork, LinkNames, RevisionCause};
use crate::store::{Item, Summary};
use crate::words::{Phrase, phrase};

/// An item as it would be stored, with the bytes that it needs.
pub struct ItemDraft<'a> {
    /// Its id is only a wish, which a namesake may have taken.
    pub item: Item,
    /// False if the item is only named after its file.
    pub has_own_name: bool,
    pub content: Content,
    pub companions: Vec<Companion>,
    original: &'a [u8],
    definition: Cow<'a, [u8]>,
    /// Those that are not in its own file.
    pictures: Vec<(ContentHash, &'a [u8])>,
    /// None once it has been examined.
    document: Option<Value>,
}

/// The bytes that an item needs, by their hashes.
pub struct DraftBlobs<'a>(Vec<(ContentHash, Cow<'a, [u8]>)>);

/// Returns what an import would say about a file, and about the further things that it holds. Nothing is stored.
pub fn check_file(bytes: &[u8], filename: &str, sandbox: &Sandbox) -> Result<Item, ImportError> {
    let mut draft = ItemDraft::read(bytes, filename, Validation::Lenient)?;
    draft.examine(sandbox);
    for companion in &draft.companions {
        for finding in check_file(&companion.bytes, &companion.filename(), sandbox)?.summary.report.findings {
            draft.item.summary.report.add_finding(finding);
        }
    }
    Ok(draft.item)
}

impl DraftBlobs<'_> {
    /// Returns the form that the store takes.
    pub fn list(&self) -> Vec<(&ContentHash, &[u8])> {
        self.0.iter().map(|(hash, bytes)| (hash, &**bytes)).collect()
    }
}

impl<'a> ItemDraft<'a> {
    /// Reads a file of any kind.
    pub fn read(bytes: &'a [u8], filename: &str, validation: Validation) -> Result<Self, ImportError> {
        Ok(Self::of(import::import(bytes, filename, validation)?, bytes, filename))
    }

    /// Reads a file that must be of one kind.
    pub fn read_as(bytes: &'a [u8], filename: &str, kind: Kind) -> Result<Self, ImportError> {
        Ok(Self::of(import::import_as(bytes, filename, kind)?, bytes, filename))
    }

    /// Reads one of the further things that a file holds.
    pub fn of_companion(companion: &'a Companion) -> Result<Self, ImportError> {
        let mut draft = Self::read(&companion.bytes, &companion.filename(), Validation::Lenient)?;
        if !draft.has_own_name {
            draft.rename(&companion.name);
        }
        draft.item.link_name.clone_from(&companion.name);
        Ok(draft)
    }

    fn of(imported: ImportedFile<'a>, bytes: &'a [u8], filename: &str) -> Self {
        let ImportedFile { name, has_own_name, content, container, definition, document, mut report, companions } =
            imported;
        let kind = content.kind();
        let card = content.card();
        if let Some(card) = card {
            warn_of_computed_imports(card, &mut report);
        }
        let has_lore = matches!(kind, Kind::Card | Kind::Book);
        let summary = Summary {
            kind,
            report,
            entries: has_lore.then(|| content.book().map_or(0, |book| book.entries.len())),
            rules: if let Content::Regex(rules) = &content { Some(rules.len()) } else { None },
            messages: if let Content::Chat(chat) = &content { Some(chat.messages.len()) } else { None },
            creator: card.map(|card| card.creator.clone()).unwrap_or_default(),
            tags: card.map(|card| card.tags.clone()).unwrap_or_default(),
            tavern_tags: Vec::new(),
            profile: None,
            links: LinkNames::of(&content),
            edits_idle_lore: false,
            filename: filename.into(),
            container,
            artwork: None,
            portrait: None,
            lacks_icon: card.is_some_and(|card| card.icon().is_none()),
            bytes: bytes.len(),
            added_ms: ambient::now_ms(),
            former_names: Vec::new(),
            lineage: None,
            saved_ms: None,
            cause: RevisionCause::Upload,
            name,
        };
        let original = ContentHash::of(bytes);
        let item = Item {
            id: slug(&summary.name, kind.as_str()),
            revision: 1,
            definition: if *definition == *bytes { original.clone() } else { ContentHash::of(&definition) },
            original,
            link_name: import::stem_of(filename).unwrap_or(&summary.name).into(),
            source: None,
            is_shared: false,
            summary,
        };
        let document = Some(document);
        Self { item, has_own_name, content, companions, original: bytes, definition, pictures: Vec::new(), document }
    }

    /// Gives the item a name that is not in its file.
    pub fn rename(&mut self, name: &str) {
        self.item.id = slug(name, self.item.summary.kind.as_str());
        self.item.summary.name = name.into();
    }

    /// Names an item that is yet to be added. If it came in no named file, that is named after it.
    pub fn name_new_item(&mut self, name: &str) {
        self.rename(name);
        if self.item.summary.filename.is_empty() {
            self.item.summary.filename = import::file_name(name, self.extension());
            self.item.link_name = name.into();
        }
    }

    /// Gives a card the pictures of another card's file.
    pub fn set_artwork(&mut self, file: &'a [u8]) -> Result<(), ImportError> {
        let container = import::import_as(file, "", Kind::Card)?.container;
        self.item.summary.artwork = Some(Artwork { container, file: self.keep_picture(file) });
        Ok(())
    }

    /// Gives a card a picture in place of its own.
    pub fn set_portrait(&mut self, picture: &'a [u8]) -> Result<(), ImportError> {
        check_portrait(picture)?;
        self.item.summary.portrait = Some(self.keep_picture(picture));
        Ok(())
    }

    fn keep_picture(&mut self, bytes: &'a [u8]) -> ContentHash {
        let hash = ContentHash::of(bytes);
        self.pictures.push((hash.clone(), bytes));
        hash
    }

    /// Returns the file that it was read from.
    pub fn original(&self) -> &'a [u8] {
        self.original
    }

    /// Returns the extension that suits its file, without the dot.
    pub fn extension(&self) -> &'static str {
        let summary = &self.item.summary;
        if summary.kind == Kind::Chat { "jsonl" } else { summary.container.extension() }
    }

    /// Looks for likely mistakes, and adds them to the item's report.
    pub fn examine(&mut self, sandbox: &Sandbox) {
        if let Some(document) = self.document.take() {
            lint::examine(&self.content, document, self.definition.len(), sandbox, &mut self.item.summary.report);
        }
    }

    /// Returns the item and the bytes to store with it. The content is let go, as storing takes memory too.
    pub fn into_stored(self) -> (Item, DraftBlobs<'a>) {
        let mut blobs = vec![(self.item.original.clone(), self.original.into())];
        if self.item.definition != self.item.original {
            blobs.push((self.item.definition.clone(), self.definition));
        }
        blobs.extend(self.pictures.into_iter().map(|(hash, bytes)| (hash, bytes.into())));
        (self.item, DraftBlobs(blobs))
    }

    /// Returns the JSON that the content was read from.
    pub fn definition(&self) -> &[u8] {
        &self.definition
    }

    /// Adds a warning to the item's report.
    pub fn warn(&mut self, warning: Phrase) {
        self.item.summary.report.warn(warning);
    }
}

/// Refuses bytes that are no picture which can be decoded.
pub(super) fn check_portrait(picture: &[u8]) -> Result<(), ImportError> {
    import::thumbnail(picture, 1).map(drop).ok_or_else(|| ImportError::Invalid(phrase!("library-bad-portrait")))
}

fn warn_of_computed_imports(card: &Card, report: &mut Report) {
    for script in card.scripts.scripts.iter().filter(|script| script.enabled) {
        if find_imports(script.source()).contains(&Import::Computed) {
            report.warn(phrase!("library-computed-import", name = script.name));
        }
    }
}

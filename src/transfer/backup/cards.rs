//! Cards and groups, each with the profile that plays it as SillyTavern did.

use tokio::task::block_in_place;

use super::{BackupImporter, TavernUser};
use crate::content::{Card, Kind, Member, ProfilePatch, add_id};
use crate::import::backup::{CardLinks, TavernFile, TavernGroup, hash_of_card, is_same_name};
use crate::library::{BackupPiece, FieldsFor, ImportedItem, ItemDraft, LibraryError, Result};
use crate::store::Item;
use crate::store::library::TavernTag;
use crate::words::{Phrase, phrase};

/// A group, and the profile that it became unless none of its members is here.
pub(super) struct ImportedGroup {
    pub group: TavernGroup,
    pub profile: Option<String>,
}

impl BackupImporter<'_> {
    /// Imports the cards.
    pub(super) async fn import_cards(&mut self, cards: &[TavernFile]) -> Result<()> {
        for file in cards {
            let piece = BackupPiece { kind: Kind::Card, path: &file.path, link_name: file.stem() };
            let stored = self.import_card(file, &piece).await;
            self.record(&piece, stored).await?;
        }
        Ok(())
    }

    async fn import_card(&mut self, file: &TavernFile, piece: &BackupPiece<'_>) -> Result<ImportedItem> {
        let bytes = self.read(file)?;
        let mut draft = block_in_place(|| ItemDraft::read_as(&bytes, file.name(), Kind::Card))?;
        let hash = block_in_place(|| hash_of_card(&bytes, draft.definition()))?;
        if let Some(link) = draft.item.summary.links.book.as_ref().filter(|link| self.id_of(Kind::Book, link).is_none())
        {
            self.note_if_garbled(link);
        }
        let links = self.settings.links_of(file, &draft.item.summary.name);
        let (mut fields, warnings) = draft.content.card().map(|card| self.setup_of(card, &links)).unwrap_or_default();
        for warning in warnings {
            draft.warn(warning);
        }
        draft.item.summary.tavern_tags = links.tags.into_iter().map(|(id, name)| TavernTag { id, name }).collect();

        let imported = self.store(piece, hash, draft).await?;
        let id = imported.item.id.as_str();
        fields.card = Some(id.into());
        self.keep_own_book(&imported.item, &mut fields).await?;
        self.follow(piece.path, FieldsFor::Profile(id), &fields).await?;
        Ok(imported)
    }

    /// Has a profile play this backup's book, where its card's link leads to an earlier user's of the same name.
    async fn keep_own_book(&self, card: &Item, fields: &mut ProfilePatch) -> Result<()> {
        let Some(link) = card.summary.links.book.as_ref().filter(|_| self.user != TavernUser::FIRST) else {
            return Ok(());
        };
        let own = self.id_of(Kind::Book, link);
        let Some(namesake) = self.library.linked_book(card).await?.filter(|book| Some(&book.id) != own) else {
            return Ok(());
        };
        fields.without.push(namesake.id);
        if let Some(own) = own {
            add_id(&mut fields.books, own);
            fields.settings.card_book = Some(false);
        }
        Ok(())
    }

    /// Returns the fields of a card's profile, less `card`, and what its player should know about them.
    fn setup_of(&mut self, card: &Card, links: &CardLinks) -> (ProfilePatch, Vec<Phrase>) {
        let mut warnings = Vec::new();
        let mut books = Vec::new();
        for name in links.extra_books.iter().filter(|name| !name.is_empty()) {
            match self.id_of(Kind::Book, name).cloned() {
                Some(id) => books.push(id),
                None if self.note_if_garbled(name) => {}
                None => warnings.push(phrase!("backup-book-missing", name = name)),
            }
        }
        let books = Some(books).filter(|books| !books.is_empty());
        let persona = self.first_persona(&links.personas);
        let mut fields = ProfilePatch { books, persona, ..ProfilePatch::default() };
        let settings = &mut fields.settings;
        settings.character_note = links.note.clone().map(Some);
        let mut switch_off = |warning: Phrase| {
            warnings.push(warning);
            Some(false)
        };
        if card.has_own_lore() && card.linked_book.is_empty() {
            settings.card_book = switch_off(phrase!("backup-card-book-off"));
        }
        if card.rules.iter().any(|rule| rule.enabled) && !links.allows_rules {
            settings.card_rules = switch_off(phrase!("backup-card-rules-off"));
        }
        if card.scripts.scripts.iter().any(|script| script.enabled) && !links.allows_scripts {
            settings.card_scripts = switch_off(phrase!("backup-card-scripts-off"));
        }
        (fields, warnings)
    }

    /// Makes a profile of each group.
    pub(super) async fn import_groups(&mut self, files: &[TavernFile]) -> Result<Vec<ImportedGroup>> {
        let mut imported = Vec::new();
        for file in files {
            let read = self.read(file).and_then(|bytes| Ok(block_in_place(|| TavernGroup::read(&bytes, file.stem()))?));
            let Some(group) = self.unless_refused(&file.path, read)? else { continue };
            let made = self.import_group(&file.path, &group).await;
            let profile = self.unless_refused(&file.path, made)?;
            self.report.profiles.extend(profile.clone());
            imported.push(ImportedGroup { group, profile });
        }
        Ok(imported)
    }

    async fn import_group(&mut self, path: &str, group: &TavernGroup) -> Result<String> {
        let name = &group.name;
        let mut members: Vec<Member> = Vec::new();
        for file_name in &group.members {
            let stem = crate::import::stem_of(file_name).unwrap_or_default();
            let muted = group.muted.iter().any(|muted| is_same_name(muted, file_name));
            match self.id_of(Kind::Card, stem).cloned() {
                Some(id) if members.iter().any(|member| member.card == id) => {}
                Some(id) => members.push(Member { card: id, muted, talkativeness: None }),
                None if self.note_if_garbled(file_name) => {}
                None => self.report.notes.push(phrase!("backup-member-missing", file = file_name, name = name)),
            }
        }
        if members.is_empty() {
            return Err(LibraryError::Invalid(phrase!("backup-group-empty", name = name)));
        }
        let persona = self.first_persona(&self.settings.personas_connected_to(&group.id));
        let mut fields = ProfilePatch { persona, ..ProfilePatch::default() };
        fields.settings.members = Some(members);
        fields.settings.group = Some(group.settings);
        let profile = self.library.profile_name_for_group(&self.user.source_of(path), name).await?;
        self.follow(path, FieldsFor::Profile(&profile), &fields).await?;
        Ok(profile)
    }
}

//! Cards and groups, each with the profile that plays it as SillyTavern did.

use tokio::task::block_in_place;

use super::BackupImporter;
use crate::content::{Card, Kind, Member, ProfilePatch};
use crate::import::backup::{CardLinks, TavernFile, TavernGroup, hash_of_card};
use crate::library::{BackupPiece, FieldsFor, ImportedItem, ItemDraft, LibraryError, Result};
use crate::store::library::TavernTag;

/// A group, and the profile that it became unless none of its members is here.
pub(super) struct ImportedGroup {
    pub group: TavernGroup,
    pub profile: Option<String>,
}

/// The fields of a card's profile, less `card`, and what its player should know about them.
#[derive(Default)]
struct CardSetup {
    fields: ProfilePatch,
    warnings: Vec<String>,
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
        let links = self.settings.links_of(file, &draft.item.summary.name);
        let mut setup = draft.content.card().map(|card| self.setup_of(card, &links)).unwrap_or_default();
        for warning in setup.warnings {
            draft.warn(warning);
        }
        draft.item.summary.tavern_tags = links.tags.into_iter().map(|(id, name)| TavernTag { id, name }).collect();

        let imported = self.library.store_from_backup(piece, hash, draft).await?;
        let id = imported.item.id.as_str();
        setup.fields.card = Some(id.into());
        self.follow(piece.path, FieldsFor::Profile(id), &setup.fields).await?;
        Ok(imported)
    }

    fn setup_of(&self, card: &Card, links: &CardLinks) -> CardSetup {
        let mut setup = CardSetup::default();
        let has_own_lore = card.book.as_ref().is_some_and(|book| !book.entries.is_empty());
        let mut books = Vec::new();
        for name in [&card.linked_book].into_iter().chain(&links.extra_books).filter(|name| !name.is_empty()) {
            match self.id_of(Kind::Book, name) {
                Some(id) => books.push(id.clone()),
                None if has_own_lore && *name == card.linked_book => {
                    setup
                        .warnings
                        .push(format!("its book {name:?} is not in the backup, so the copy in the card plays"));
                }
                None => setup.warnings.push(format!("its book {name:?} is not in the backup")),
            }
        }
        setup.fields.books = Some(books).filter(|books| !books.is_empty());
        setup.fields.persona = self.first_persona(&links.personas);
        let settings = &mut setup.fields.settings;
        settings.character_note = links.note.clone().map(Some);
        let has_rules = card.rules.iter().any(|rule| rule.enabled);
        let has_scripts = card.scripts.scripts.iter().any(|script| script.enabled);
        let switches = [
            (
                &mut settings.card_book,
                "card_book",
                has_own_lore && card.linked_book.is_empty(),
                "its own book was never linked",
            ),
            (
                &mut settings.card_rules,
                "card_rules",
                has_rules && !links.allows_rules,
                "its regex rules were not allowed",
            ),
            (
                &mut settings.card_scripts,
                "card_scripts",
                has_scripts && !links.allows_scripts,
                "its scripts were not allowed",
            ),
        ];
        for (switch, field, _, cause) in switches.into_iter().filter(|(_, _, is_off, _)| *is_off) {
            *switch = Some(false);
            setup.warnings.push(format!("{cause} in SillyTavern, so `{field}` is switched off in its profile"));
        }
        setup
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
        let mut members: Vec<Member> = Vec::new();
        for file_name in &group.members {
            let stem = crate::import::stem_of(file_name).unwrap_or_default();
            match self.id_of(Kind::Card, stem) {
                Some(id) if members.iter().any(|member| member.card == *id) => {}
                Some(id) => members.push(Member {
                    card: id.clone(),
                    muted: group.muted.contains(file_name),
                    talkativeness: None,
                }),
                None => {
                    self.report.notes.push(format!("{file_name}, of the group {:?}, is not in the backup.", group.name))
                }
            }
        }
        if members.is_empty() {
            return Err(LibraryError::Invalid(format!(
                "the group {:?} has no member that is in the backup",
                group.name
            )));
        }
        let persona = self.first_persona(&self.settings.personas_connected_to(&group.id));
        let mut fields = ProfilePatch { persona, ..ProfilePatch::default() };
        fields.settings.members = Some(members);
        fields.settings.group = Some(group.settings);
        let name = self.library.profile_name_for_group(path, &group.name).await?;
        self.follow(path, FieldsFor::Profile(&name), &fields).await?;
        Ok(name)
    }
}

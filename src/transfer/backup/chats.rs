//! Chats, each filed under the profile of its card or its group.

use super::BackupImporter;
use super::cards::ImportedGroup;
use crate::content::Kind;
use crate::import::backup::{ChatFile, TavernFile, is_same_name};
use crate::library::{BackupPiece, Result};
use crate::words::{Phrase, phrase};

impl BackupImporter<'_> {
    /// Imports the chats with one character. Their folder is their only link to its card.
    pub(super) async fn import_chats(&mut self, chats: &[ChatFile]) -> Result<()> {
        for ChatFile { file, card_stem } in chats {
            let bytes = self.read(file);
            let profile = self.id_of(Kind::Card, card_stem).cloned();
            self.import_chat(file, bytes, profile, phrase!("backup-chat-lacks-card", name = card_stem)).await?;
        }
        Ok(())
    }

    /// Imports the chats of groups.
    pub(super) async fn import_group_chats(&mut self, chats: &[TavernFile], groups: &[ImportedGroup]) -> Result<()> {
        for file in chats {
            let owner =
                groups.iter().find(|imported| imported.group.chats.iter().any(|chat| is_same_name(chat, file.stem())));
            let bytes = self.read(file).map(|bytes| match owner {
                Some(imported) => imported.group.with_header(bytes, file.stem()),
                None => bytes,
            });
            self.import_chat(
                file,
                bytes,
                owner.and_then(|imported| imported.profile.clone()),
                phrase!("backup-chat-lacks-group"),
            )
            .await?;
        }
        Ok(())
    }

    async fn import_chat(
        &mut self,
        file: &TavernFile,
        bytes: Result<Vec<u8>>,
        profile: Option<String>,
        if_orphaned: Phrase,
    ) -> Result<()> {
        let piece = BackupPiece { kind: Kind::Chat, path: &file.path, link_name: file.stem() };
        self.import_piece(&piece, bytes, |draft| {
            if profile.is_none() {
                draft.warn(if_orphaned);
            }
            draft.item.summary.profile = profile;
        })
        .await?;
        Ok(())
    }
}

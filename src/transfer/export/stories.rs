//! Writing Sessions as chats, each where SillyTavern looks for those of its card or group.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::{FolderWriter, Result};
use crate::chat::{NodeId, SessionId};
use crate::import::backup::without_api_keys;
use crate::live::Branch;
use crate::session::{SideBranch, side_branches};
use crate::transfer::chat::{ChatExport, ChatForm, labelled_title};
use crate::transfer::index::ExportedStory;

const NO_CARD: &str = "No card";

impl FolderWriter<'_> {
    /// Writes the branch that was played last, each save that lies on another, and each side branch as a chat of its own.
    pub(super) async fn write_story(&mut self, id: SessionId) -> Result<()> {
        let session = self.parts.sessions.open(id).await?;
        let head = Branch::at_head(&session).await?;
        let mut saves = head.settings.saves.clone();
        let mut written: HashSet<_> = identities(&head).into_iter().collect();
        self.write_branch(head, None).await?;
        let saved: Vec<_> = saves.iter().map(|save| save.node).collect();
        // The later of two on one branch holds the earlier.
        saves.sort_by_key(|save| Reverse(save.node));
        for save in saves {
            let mut branch = Branch::at(&session, save.node).await?;
            let messages = identities(&branch);
            if messages.last().is_none_or(|last| written.contains(last)) {
                continue;
            }
            written.extend(messages);
            branch.switch_to(save.state()).await?;
            self.write_branch(branch, Some(&save.name)).await?;
        }
        let others = self.parts.engine.compute(|| session.tree(|tree| side_branches(tree, &saved))).await;
        for SideBranch { first, last } in others {
            self.write_branch(Branch::at(&session, last).await?, Some(&format!("branch {}", first.0))).await?;
        }
        Ok(())
    }

    /// Writes a branch, with the other versions of its replies as swipes. All but the one played last have a `label`.
    async fn write_branch(&mut self, branch: Branch, label: Option<&str>) -> Result<()> {
        let id = branch.session.id;
        let sessions = &self.parts.sessions;
        let engine = &self.parts.engine;
        let Some(last) = branch.story().pop() else { return Ok(()) };
        let last_message = (last.outline.id, last.outline.made_ms);
        let profile = branch.session.record().profile.clone();
        let card = branch.cast.card_file().map(|file| file.id.clone());
        let title = sessions.store.title(id).await?.unwrap_or_else(|| profile.clone());
        let form = ChatForm::InArchive { stems: &self.tavern_names, label };
        let mut export = ChatExport::begin(branch, form, &sessions.store, engine).await?;

        // A story outlives its profile, and may still have its card.
        let home = card.filter(|card| !self.profiles.contains_key(&profile) && self.profiles.contains_key(card));
        let profile = home.unwrap_or(profile);
        let path = self.path_for_chat(&profile, &format!("{} - {id}", labelled_title(&title, label)));
        self.archive.begin_file(&path)?;
        while let Some(piece) = export.next_piece(engine).await? {
            self.archive.append(&without_api_keys(piece.as_bytes())).await?;
        }
        let file = self.archive.end_file(path);
        self.index.stories.push(ExportedStory {
            session: id.to_string(),
            label: label.map(Into::into),
            profile,
            last_message,
            file,
        });
        Ok(())
    }

    /// Returns a new path for a chat of this profile. One that has no card gets a folder that SillyTavern passes over.
    pub(super) fn path_for_chat(&mut self, profile: &str, name: &str) -> String {
        let fields = self.profiles.get(profile).map(|stored| &stored.fields);
        if fields.is_some_and(|fields| !fields.members().is_empty()) {
            let stem = self.names.stem_in("group chats", name);
            self.group(profile).chats.push(stem.clone());
            return format!("group chats/{stem}.jsonl");
        }
        let card = fields.and_then(|fields| fields.card.as_deref()).unwrap_or(profile);
        let folder = format!("chats/{}", self.tavern_names.get(card).map_or(NO_CARD, String::as_str));
        format!("{folder}/{}.jsonl", self.names.stem_in(&folder, name))
    }
}

/// Returns the messages of a branch's story, each by the id that its copies and edits share.
fn identities(branch: &Branch) -> Vec<NodeId> {
    let story = branch.story();
    branch.session.tree(|tree| story.iter().map(|step| tree.identity_of(&step.outline)).collect())
}

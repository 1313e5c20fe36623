//! Running a command once. Sent again at the same place, as by a regenerate, it repeats its answer.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::CommandReply;
use crate::chat::NodeId;
use crate::live::Result;
use crate::session::{LocalCommand, Notice};
use crate::store::{CommandRun, Store};
use crate::turn::LockedBranch;
use crate::words::Phrase;

/// A command, and where it stands in a client's chat.
#[derive(Clone, Copy)]
pub struct PlaceInChat {
    place: u64,
    command: u64,
}

impl PlaceInChat {
    /// Returns the place of a chat client's command, unless that may as well run again.
    pub fn of(command: &LocalCommand, LockedBranch { branch, options, .. }: &LockedBranch) -> Option<Self> {
        // These lead to a Session or a page, and their answers hold marks and links that may have ended.
        if matches!(command, LocalCommand::Start(_) | LocalCommand::Resume(_) | LocalCommand::Stage) {
            return None;
        }
        // These make the node that their answers lead to, and run again to the same effect.
        if matches!(command, LocalCommand::Undo(_) | LocalCommand::Load(_)) {
            return None;
        }
        let sent = options.command?;
        let last_seen = branch.path.iter().rfind(|step| !step.outline.unseen).map_or(NodeId::ROOT, |step| step.node.id);
        Some(Self { place: xxh3_64_with_seed(&last_seen.0.to_le_bytes(), sent.asides), command: sent.digest.0 })
    }

    /// Returns the answer that the command got here before, if it did.
    pub async fn earlier_answer(self, locked: &mut LockedBranch, store: &Store) -> Result<Option<CommandReply>> {
        let LockedBranch { branch, options, .. } = locked;
        let Some(run) = store.command_run(branch.session.id, self.place).await? else { return Ok(None) };
        if run.command != self.command {
            return Ok(None);
        }
        if (run.revision, run.amendments) != (branch.settings.revision(), branch.at.amendments) {
            options.notices.push(Notice::CommandRanBefore);
        }
        Ok(Some(CommandReply::change(Phrase::Verbatim(run.answer))))
    }

    /// Keeps the answer, if its command has changed something.
    pub fn keep(self, reply: &CommandReply, locked: &mut LockedBranch) {
        if !reply.is_change {
            return;
        }
        let answer = reply.words(locked.language());
        let branch = &mut locked.branch;
        let revision = branch.settings.revision();
        let run = CommandRun { command: self.command, answer, revision, amendments: branch.at.amendments };
        branch.keep_command_run(self.place, run);
    }
}

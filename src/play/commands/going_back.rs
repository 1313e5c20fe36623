//! `/rp undo`, `/rp load` and `/rp redo`.
//!
//! Each is refused with nothing but a notice, by which a client's history shows that it has done nothing. Sent again, as
//! by a regenerate, each starts from the same place, and so comes to the same.

use std::collections::BTreeSet;
use std::sync::Arc;

use regex::regex;

use super::saves::no_such_save;
use super::{CommandContext, CommandReply};
use crate::chat::{Instruction, Setting};
use crate::live::{ClientView, Engine, Result, TurnSource, ValuesByHand};
use crate::play::Dispatcher;
use crate::reply::inert_line;
use crate::session::{Notice, instruction_of, setting_name};
use crate::turn::{LockedBranch, untold_notices};
use crate::words::{Phrase, phrase};

/// How much of its last message an answer quotes, to show where the story stands.
const QUOTED_LETTERS: usize = 300;

impl Dispatcher {
    /// Takes back exchanges, and the settings of the commands among them.
    pub(super) async fn undo(
        &self,
        locked: &mut LockedBranch,
        exchanges: usize,
        context: &CommandContext<'_>,
    ) -> Result<CommandReply> {
        let branch = &mut locked.branch;
        let path = branch.path.clone();
        let Some(undone) = branch.undo(exchanges, ClientView::of_command(locked.options.command)).await? else {
            return Ok(CommandReply::report(Notice::NothingToUndo));
        };
        let reverted = branch.revert_commands(&path[undone.from..], 0, context.library).await?;
        branch.catch_up(&self.engine).await?;
        let done = CommandReply::change(phrase!("command-undo-done", count = undone.count));
        let done = with_settings(done, &reverted, |names| phrase!("command-reverted", settings = names));
        self.where_it_stands(locked, done, &reverted, context).await
    }

    /// Goes on from a save, less the settings of the commands that have been given since.
    pub(super) async fn load(
        &self,
        locked: &mut LockedBranch,
        name: &str,
        context: &CommandContext<'_>,
    ) -> Result<CommandReply> {
        let branch = &mut locked.branch;
        let Some(save) = branch.settings.save_named(name).cloned() else {
            return Ok(CommandReply::report(no_such_save(branch)));
        };
        let path = branch.path.clone();
        branch.go_to(save.state(), ClientView::of_command(locked.options.command)).await?;
        let reverted = branch.revert_commands(&path, save.revision, context.library).await?;
        branch.catch_up_with(ValuesByHand::Stay, &self.engine).await?;
        let done = CommandReply::change(phrase!("command-load-done"));
        let done = with_settings(done, &reverted, |names| phrase!("command-load-settings", settings = names));
        self.where_it_stands(locked, done, &reverted, context).await
    }

    /// Ends an answer, and shows a chat client the story's last message.
    async fn where_it_stands(
        &self,
        locked: &mut LockedBranch,
        reply: CommandReply,
        reverted: &[Setting],
        context: &CommandContext<'_>,
    ) -> Result<CommandReply> {
        let mut untold = locked.branch.take_untold()?;
        untold.inherited.retain(|setting| !reverted.contains(setting));
        locked.options.notices.extend(untold_notices(&untold));
        let branch = &locked.branch;
        let last = branch.story().pop().filter(|_| context.source == TurnSource::Client);
        let Some(last) = last else { return Ok(reply) };
        let show =
            || (ending_of(&branch.client_copy(&last.node.message.text, &branch.state)), self.footer(locked, context));
        let (ending, footer) = self.engine.compute(show).await;
        Ok(reply.then(phrase!("command-story-stands", ending = ending)).with_footer(footer))
    }
}

/// Adds a sentence that names the settings, if there are any.
fn with_settings(reply: CommandReply, settings: &[Setting], sentence: fn(Vec<Phrase>) -> Phrase) -> CommandReply {
    let names: BTreeSet<_> = settings.iter().map(setting_name).collect();
    if names.is_empty() { reply } else { reply.then(sentence(Vec::from_iter(names))) }
}

/// Takes back the last reply, or a group's last round, and asks for another. Returns why it cannot, if it cannot.
pub async fn redo(locked: &mut LockedBranch, hint: &str, engine: &Engine) -> Result<Option<Notice>> {
    let LockedBranch { branch, options, .. } = locked;
    let round = branch.take_back_round(ClientView::of_command(options.command)).await?;
    let Some(first) = round.first() else { return Ok(Some(Notice::NothingToRedo)) };
    branch.catch_up(engine).await?;
    options.speakers = round.iter().map(|part| part.node.speaker.clone()).collect();
    options.instruction = match instruction_of(first) {
        earlier if hint.is_empty() => earlier.cloned(),
        Some(Instruction::OutOfCharacter(earlier)) => {
            Some(Instruction::OutOfCharacter(format!("{earlier}\n{hint}").into()))
        }
        _ => Some(Instruction::OutOfCharacter(Arc::from(hint))),
    };
    Ok(None)
}

/// Returns the last words of a message as one inert line.
fn ending_of(text: &str) -> String {
    let words = inert_line(&regex!(r"(?s)```.*?```|<style.*?</style>|<[^<>]*>|[*_#]").replace_all(text, ""));
    match words.char_indices().nth_back(QUOTED_LETTERS) {
        Some((at, _)) => format!("…{}", words[at..].split_once(' ').map_or(&words[at..], |(_, rest)| rest)),
        None => words,
    }
}

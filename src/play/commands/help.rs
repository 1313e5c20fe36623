//! `/rp help`, and the answer to a command that does not exist.

use strsim::normalized_damerau_levenshtein;

use super::{CommandReply, Paragraph};
use crate::session::{COMMANDS, CommandSyntax};
use crate::words::{Phrase, phrase};

/// From 0 to 1, how alike a word must be to count as a slip.
const SLIP_SIMILARITY: f64 = 0.6;

/// Returns the answer to `/rp help`.
pub fn help() -> CommandReply {
    CommandReply::report(command_table())
}

/// Returns the answer to a command that does not exist.
pub fn suggest(unknown: &str) -> CommandReply {
    let likeness =
        |name: &str| if name.starts_with(unknown) { 1.0 } else { normalized_damerau_levenshtein(unknown, name) };
    let closest = COMMANDS.iter().rev().max_by(|left, right| likeness(left.name).total_cmp(&likeness(right.name)));
    match closest.filter(|closest| likeness(closest.name) >= SLIP_SIMILARITY) {
        Some(meant) => CommandReply::report(phrase!("help-did-you-mean", usage = usage(meant))),
        None => CommandReply::report(phrase!("help-no-such-command")).then(command_table()),
    }
}

fn command_table() -> Paragraph {
    let head = [phrase!("help-headings"), Phrase::verbatim("|---|---|")];
    let row = |command: &CommandSyntax| phrase!("help-row", usage = usage(command), summary = (command.summary)());
    Paragraph::Markdown(head.into_iter().chain(COMMANDS.iter().map(row)).collect())
}

fn usage(command: &CommandSyntax) -> Phrase {
    match command.arguments {
        Some(arguments) => phrase!("help-usage", name = command.name, arguments = arguments()),
        None => Phrase::Verbatim(format!("/rp {}", command.name)),
    }
}

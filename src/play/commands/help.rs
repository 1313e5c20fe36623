//! `/rp help`, and the answer to a command that does not exist.

use strsim::normalized_damerau_levenshtein;

use super::{CommandReply, Paragraph};
use crate::session::{CommandSyntax, TOPICS, all_commands};
use crate::words::{Phrase, phrase};

/// From 0 to 1, how alike a word must be to count as a slip.
const SLIP_SIMILARITY: f64 = 0.6;
/// The commands that `/rp help` lists when it is given no topic.
const COMMON: [&str; 9] = ["start", "redo", "undo", "save", "load", "track", "choices", "roll", "stage"];

/// Returns the answer to `/rp help`: the commands of a topic or of a command's topic, all of them, or the common ones.
pub fn help(argument: &str) -> CommandReply {
    let wanted = argument.to_lowercase();
    if wanted == "all" {
        return CommandReply::report(table(all_commands()));
    }
    let by_name = TOPICS.iter().find(|topic| topic.name == wanted);
    let by_command = || TOPICS.iter().find(|topic| topic.commands.iter().any(|command| command.name == wanted));
    match by_name.or_else(by_command) {
        Some(topic) => CommandReply::report(table(topic.commands.iter())),
        None if wanted.is_empty() => CommandReply::report(common_table()).then(topics()),
        None => CommandReply::report(phrase!("help-no-such-topic")).then(topics()),
    }
}

/// Returns the answer to a command that does not exist.
pub fn suggest(unknown: &str) -> CommandReply {
    let likeness =
        |name: &str| if name.starts_with(unknown) { 1.0 } else { normalized_damerau_levenshtein(unknown, name) };
    let closest = all_commands().rev().max_by(|left, right| likeness(left.name).total_cmp(&likeness(right.name)));
    match closest.filter(|closest| likeness(closest.name) >= SLIP_SIMILARITY) {
        Some(meant) => CommandReply::report(phrase!("help-did-you-mean", usage = usage(meant))),
        None => CommandReply::report(phrase!("help-no-such-command")).then(common_table()).then(topics()),
    }
}

fn common_table() -> Paragraph {
    table(COMMON.iter().filter_map(|name| all_commands().find(|command| command.name == *name)))
}

fn table<'a>(commands: impl Iterator<Item = &'a CommandSyntax>) -> Paragraph {
    let head = [phrase!("help-headings"), Phrase::verbatim("|---|---|")];
    let row = |command: &CommandSyntax| phrase!("help-row", usage = usage(command), summary = (command.summary)());
    Paragraph::Markdown(head.into_iter().chain(commands.map(row)).collect())
}

fn topics() -> Paragraph {
    let lines = TOPICS.iter().map(|topic| phrase!("help-topic", name = topic.name, summary = (topic.summary)()));
    Paragraph::Markdown([phrase!("help-topics")].into_iter().chain(lines).collect())
}

fn usage(command: &CommandSyntax) -> Phrase {
    match command.arguments {
        Some(arguments) => phrase!("help-usage", name = command.name, arguments = arguments()),
        None => Phrase::Verbatim(format!("/rp {}", command.name)),
    }
}

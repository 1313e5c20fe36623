//! The list of commands.

use super::CommandReply;
use crate::session::{COMMANDS, CommandSyntax};

/// From 0 to 1, how alike a word must be to count as a slip.
const SLIP_SIMILARITY: f64 = 0.6;

/// Returns the answer to `/rp help`.
pub fn list() -> CommandReply {
    CommandReply::report(table())
}

/// Returns the answer to a command that does not exist.
pub fn suggest(unknown: &str) -> CommandReply {
    let likeness = |name: &str| {
        if name.starts_with(unknown) { 1.0 } else { strsim::normalized_damerau_levenshtein(unknown, name) }
    };
    let closest = COMMANDS.iter().rev().max_by(|left, right| likeness(left.name).total_cmp(&likeness(right.name)));
    CommandReply::report(match closest.filter(|closest| likeness(closest.name) >= SLIP_SIMILARITY) {
        Some(CommandSyntax { name, usage, .. }) => {
            format!("There is no such command. Did you mean `/rp {name}{usage}`?")
        }
        None => format!("There is no such command.\n\n{}", table()),
    })
}

fn table() -> String {
    let row =
        |CommandSyntax { name, usage, summary, .. }: &CommandSyntax| format!("\n| `/rp {name}{usage}` | {summary} |");
    let rows: String = COMMANDS.iter().map(row).collect();
    format!("| Command | What it does |\n|---|---|{rows}")
}

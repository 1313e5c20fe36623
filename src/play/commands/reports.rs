//! `/rp lore`, `/rp cost`, `/rp chats` and `/rp help`, which only read.

use std::cmp::Reverse;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use strsim::normalized_damerau_levenshtein;

use super::{CommandContext, CommandReply, verbatim};
use crate::assemble::LoreVerdict;
use crate::chat::{CallPurpose, Spending};
use crate::live::{Branch, Engine, Result, SessionOwner, Totals};
use crate::session::{COMMANDS, CommandSyntax};
use crate::store::{SessionFilter, SessionSummary, Store};
use crate::turn::{self, replay};

/// How many of the entries that stayed out are named.
const MAX_LISTED_ENTRIES: usize = 200;
const MAX_LISTED_CHATS: u32 = 20;
const PREVIEW_CHARS: usize = 60;
/// From 0 to 1, how alike a word must be to count as a slip.
const SLIP_SIMILARITY: f64 = 0.6;

/// Says of each lore entry whether it was in the branch's last prompt, and why.
pub async fn lore(branch: &Branch, engine: &Engine) -> turn::Result<CommandReply> {
    let last_turn = branch.session.tree(|tree| {
        let mut written = branch.path.iter().filter_map(|step| tree.outline(tree.settled_origin(step.node.id)));
        written.rfind(|reply| reply.is_turn).map(|reply| reply.id)
    });
    let Some(reply) = last_turn else {
        return Ok(CommandReply::report("No prompt has been sent yet. Play a turn, then ask again."));
    };
    let (assembly, cast) = replay(&branch.session, reply, None, engine).await?;
    let mut verdicts = assembly.verdicts.of_every_entry(cast.content());
    verdicts.sort_by_key(|entry| (!entry.active, matches!(entry.verdict, "no_key" | "disabled")));
    let active = verdicts.iter().filter(|entry| entry.active).count();
    let line =
        |entry: &LoreVerdict| format!("{} {}: {}", if entry.active { "in " } else { "out" }, entry.title, entry.reason);
    let mut lines: Vec<_> = verdicts.iter().take(active + MAX_LISTED_ENTRIES).map(line).collect();
    if lines.len() < verdicts.len() {
        lines.push(format!("and {} more that are out", verdicts.len() - lines.len()));
    }
    let lines = verbatim(&lines.join("\n"));
    Ok(CommandReply::report(format!("{active} of {} lore entries were in the last prompt.\n\n{lines}", verdicts.len())))
}

/// Adds up the Session's calls to models, on every branch.
pub async fn cost(branch: &Branch, store: &Store) -> Result<CommandReply> {
    let totals = Totals::of(&branch.session, store).await?;
    let Spending { calls, usage, unreported_tokens, cost } = totals.sum();
    if calls == 0 {
        return Ok(CommandReply::report("No model has been called for this story yet."));
    }
    let mut lines = vec![format!("Replies, regenerated ones included: {}", totals.turns.calls)];
    match usage.prompt_tokens {
        Some(sent) => {
            let cached = usage.cached_tokens.unwrap_or(0).min(sent);
            lines.push(format!("Tokens sent: {sent}, of which {}% came from the cache", cached * 100 / sent.max(1)));
            lines.push(format!("Tokens written: {}", usage.completion_tokens.unwrap_or(0)));
        }
        None => lines.push("The provider has not reported any tokens".into()),
    }
    if unreported_tokens > 0 {
        lines.push(format!("Tokens with no count from the provider, as in a stopped reply: about {unreported_tokens}"));
    }
    match cost {
        Some(cost) if cost.saved < 0.0 => {
            lines.push(format!("Cost: {:.4}, of which {:.4} went to fill the cache", cost.paid, -cost.saved))
        }
        Some(cost) => lines.push(format!("Cost: {:.4}; the cache saved {:.4}", cost.paid, cost.saved)),
        None => lines.push("To see the cost, give the provider its `prices` in the console or the config".into()),
    }
    lines.extend(totals.others.iter().filter_map(|(purpose, spending)| share_line(*purpose, spending)));
    Ok(CommandReply::report(format!("- {}", lines.join("\n- "))))
}

/// Returns the line for the part of the totals that went to other calls than the replies.
fn share_line(purpose: CallPurpose, spending: &Spending) -> Option<String> {
    let what = match purpose {
        CallPurpose::Reply => "Drafts, scripts' requests and failed tries",
        CallPurpose::Repair => "Repairs of updates",
        CallPurpose::Chronicle => "Chapters of the chronicle",
        CallPurpose::Embedding => "Embeddings",
    };
    let calls = spending.calls;
    let price = spending.cost.map(|cost| format!(", costing {:.4}", cost.paid)).unwrap_or_default();
    let noun = if calls == 1 { "call" } else { "calls" };
    (calls > 0).then(|| format!("{what}: {calls} {noun} of {} tokens in all{price}, included above", spending.tokens()))
}

/// Lists the player's most recent Sessions with this card, and the chats that were imported for this profile.
pub async fn chats(branch: &Branch, context: &CommandContext<'_>, store: &Store) -> Result<CommandReply> {
    let request = context.client_request()?;
    let SessionOwner { profile, player, .. } = &context.owner;
    let mut sessions = Vec::new();
    for name in context.profiles_of_card().await? {
        let filter = SessionFilter {
            scope: player.is_none().then(|| request.scope(&name)),
            player: player.as_deref(),
            profile: Some(&name),
            limit: MAX_LISTED_CHATS + 1,
            ..SessionFilter::default()
        };
        sessions.extend(store.sessions(&filter).await?);
    }
    sessions.sort_by_key(|session| Reverse(session.used_ms));
    sessions.truncate(MAX_LISTED_CHATS as usize + 1);
    let mut lines = Vec::new();
    for SessionSummary { id, used_ms, title, preview, .. } in sessions {
        if id != branch.session.id {
            lines.push(chat_line(&id.to_string(), used_ms, &title.unwrap_or(preview)));
        }
    }
    for chat in context.library.chats_to_resume(profile, request.caller.listed_key.as_deref(), MAX_LISTED_CHATS).await?
    {
        lines.push(chat_line(&chat.id, chat.summary.added_ms, &format!("imported: {}", chat.summary.name)));
    }
    if lines.is_empty() {
        return Ok(CommandReply::report("You have no other chat with this character."));
    }
    let list = verbatim(&lines.join("\n"));
    Ok(CommandReply::report(format!("`/rp resume ID` goes on with one of these:\n\n{list}")))
}

fn chat_line(id: &str, unix_ms: i64, caption: &str) -> String {
    let day = Timestamp::from_millisecond(unix_ms).unwrap_or_default().to_zoned_datetime(TimeZone::system()).date();
    let words: Vec<_> = caption.split_whitespace().collect();
    format!("{id}  {day}  {}", words.join(" ").chars().take(PREVIEW_CHARS).collect::<String>())
}

/// Returns the answer to `/rp help`.
pub fn help() -> CommandReply {
    CommandReply::report(command_table())
}

/// Returns the answer to a command that does not exist.
pub fn suggest(unknown: &str) -> CommandReply {
    let likeness =
        |name: &str| if name.starts_with(unknown) { 1.0 } else { normalized_damerau_levenshtein(unknown, name) };
    let closest = COMMANDS.iter().rev().max_by(|left, right| likeness(left.name).total_cmp(&likeness(right.name)));
    CommandReply::report(match closest.filter(|closest| likeness(closest.name) >= SLIP_SIMILARITY) {
        Some(meant) => format!("There is no such command. Did you mean `/rp {}{}`?", meant.name, meant.usage),
        None => format!("There is no such command.\n\n{}", command_table()),
    })
}

fn command_table() -> String {
    let row = |command: &CommandSyntax| format!("\n| `/rp {}{}` | {} |", command.name, command.usage, command.summary);
    let rows: String = COMMANDS.iter().map(row).collect();
    format!("| Command | What it does |\n|---|---|{rows}")
}

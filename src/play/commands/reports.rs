//! `/rp lore`, `/rp cost` and `/rp chats`, which only read.

use std::cmp::Reverse;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::{CommandContext, CommandReply, Paragraph, one_line};
use crate::assemble::{LoreVerdict, Verdict};
use crate::chat::{CallPurpose, Spending};
use crate::live::{Branch, Engine, Result, SessionOwner, Sessions, Totals};
use crate::play::fill_blank_previews;
use crate::session::standing_steps;
use crate::store::{SessionFilter, SessionSummary, Store};
use crate::turn::{self, replay};
use crate::words::{Phrase, phrase};

/// How many of the entries that stayed out are named.
const MAX_LISTED_ENTRIES: usize = 200;
const MAX_LISTED_CHATS: u32 = 20;
const PREVIEW_CHARS: usize = 60;

/// Says of each lore entry whether it was in the branch's last prompt, and why.
pub async fn lore(branch: &Branch, engine: &Engine) -> turn::Result<CommandReply> {
    let last_turn = branch.session.tree(|tree| {
        let mut written =
            standing_steps(&branch.path).into_iter().filter_map(|step| tree.outline(tree.settled_origin(step.node.id)));
        written.rfind(|reply| reply.is_turn).map(|reply| reply.id)
    });
    let Some(reply) = last_turn else {
        return Ok(CommandReply::report(phrase!("command-lore-no-prompt")));
    };
    let (assembly, cast) = replay(&branch.session, reply, None, engine).await?;
    let mut verdicts = assembly.verdicts.of_every_entry(cast.content());
    verdicts.sort_by_key(|entry| (!entry.active, matches!(entry.verdict, Verdict::NoKey | Verdict::Disabled)));
    let active = verdicts.iter().filter(|entry| entry.active).count();
    let line = |LoreVerdict { active, title, reason, .. }: &LoreVerdict| {
        if *active {
            phrase!("command-lore-in", title = title, reason = reason)
        } else {
            phrase!("command-lore-out", title = title, reason = reason)
        }
    };
    let mut lines: Vec<_> = verdicts.iter().take(active + MAX_LISTED_ENTRIES).map(line).collect();
    if lines.len() < verdicts.len() {
        lines.push(phrase!("command-lore-more", count = verdicts.len() - lines.len()));
    }
    Ok(CommandReply::report(phrase!("command-lore-count", active = active, count = verdicts.len()))
        .then(Paragraph::Listing(lines)))
}

/// Adds up the Session's calls to models, on every branch.
pub async fn cost(branch: &Branch, store: &Store) -> Result<CommandReply> {
    let totals = Totals::of(&branch.session, store).await?;
    let Spending { calls, usage, unreported_tokens, cost } = totals.sum();
    if calls == 0 {
        return Ok(CommandReply::report(phrase!("command-cost-none")));
    }
    let mut lines = vec![phrase!("command-cost-replies", count = totals.turns.calls)];
    match usage.prompt_tokens {
        Some(sent) => {
            let cached = usage.cached_tokens.unwrap_or(0).min(sent);
            lines.push(phrase!("command-cost-sent", tokens = sent, percent = cached * 100 / sent.max(1)));
            lines.push(phrase!("command-cost-written", tokens = usage.completion_tokens.unwrap_or(0)));
        }
        None => lines.push(phrase!("command-cost-no-tokens")),
    }
    if unreported_tokens > 0 {
        lines.push(phrase!("command-cost-unreported", tokens = unreported_tokens));
    }
    lines.push(match cost {
        Some(cost) if cost.saved < 0.0 => {
            phrase!("command-cost-filled", paid = amount(cost.paid), filled = amount(-cost.saved))
        }
        Some(cost) => phrase!("command-cost-saved", paid = amount(cost.paid), saved = amount(cost.saved)),
        None => phrase!("command-cost-no-prices"),
    });
    lines.extend(totals.others.iter().filter_map(|(purpose, spending)| share_line(*purpose, spending)));
    Ok(CommandReply::report(Paragraph::Markdown(lines)))
}

fn amount(money: f64) -> String {
    format!("{money:.4}")
}

/// Returns the line for the part of the totals that went to other calls than the replies.
fn share_line(purpose: CallPurpose, spending: &Spending) -> Option<Phrase> {
    let what = match purpose {
        CallPurpose::Reply => phrase!("command-cost-of-drafts"),
        CallPurpose::Tracker => phrase!("command-cost-of-tracker"),
        CallPurpose::Repair => phrase!("command-cost-of-repairs"),
        CallPurpose::Chronicle => phrase!("command-cost-of-chapters"),
        CallPurpose::Embedding => phrase!("command-cost-of-embeddings"),
    };
    let calls = spending.calls;
    let tokens = spending.tokens();
    (calls > 0).then(|| match spending.cost {
        Some(cost) => {
            phrase!("command-cost-share-paid", what = what, calls = calls, tokens = tokens, paid = amount(cost.paid))
        }
        None => phrase!("command-cost-share", what = what, calls = calls, tokens = tokens),
    })
}

/// Lists the player's most recent Sessions with this card, and the chats that were imported for this profile.
pub async fn chats(branch: &Branch, context: &CommandContext<'_>, sessions: &Sessions) -> Result<CommandReply> {
    let request = context.client_request()?;
    let SessionOwner { profile, player, .. } = &context.owner;
    let mut listed = Vec::new();
    for name in context.profiles_of_card().await? {
        let filter = SessionFilter {
            scope: player.is_none().then(|| request.scope(&name)),
            player: player.as_ref(),
            profile: Some(&name),
            limit: MAX_LISTED_CHATS + 1,
            ..SessionFilter::default()
        };
        listed.extend(sessions.store.sessions(&filter).await?);
    }
    listed.sort_by_key(|session| Reverse(session.used_ms));
    listed.truncate(MAX_LISTED_CHATS as usize + 1);
    fill_blank_previews(&mut listed, sessions).await;
    let mut lines = Vec::new();
    // With no card, one profile has the stories of many characters.
    let names_characters = branch.cast.content().client_character.is_some();
    for SessionSummary { id, used_ms, title, preview, characters, .. } in listed {
        if id != branch.session.id {
            let mut columns = vec![id.to_string(), day_of(used_ms)];
            columns.extend(characters.first().filter(|_| names_characters).map(|name| shortened(name)));
            columns.push(shortened(&title.unwrap_or(preview)));
            lines.push(Phrase::Verbatim(columns.join("  ")));
        }
    }
    for chat in context.library.chats_to_resume(profile, request.caller.listed_key.as_deref(), MAX_LISTED_CHATS).await?
    {
        let day = day_of(chat.summary.added_ms);
        lines.push(phrase!("command-chats-imported", id = chat.id, day = day, name = shortened(&chat.summary.name)));
    }
    if lines.is_empty() {
        return Ok(CommandReply::report(phrase!("command-chats-none")));
    }
    Ok(CommandReply::report(phrase!("command-chats")).then(Paragraph::Listing(lines)))
}

fn day_of(unix_ms: i64) -> String {
    Timestamp::from_millisecond(unix_ms).unwrap_or_default().to_zoned_datetime(TimeZone::system()).date().to_string()
}

fn shortened(caption: &str) -> String {
    one_line(caption).chars().take(PREVIEW_CHARS).collect()
}

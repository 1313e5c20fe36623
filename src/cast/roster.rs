//! Making one cast of a group's cards: the one that a speaker writes with, or the one for between replies.
//!
//! Every such cast lists the same books, rules and scripts in the same order, so a piece has one id whoever speaks.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::chat::estimate_tokens;
use crate::content::{
    Card, Cast, DepthPrompt, GroupMode, Layout, Names, Position, Roster, RosterMember, Rule, Script, ScriptTree, Slot,
};

const DEFAULT_TALKATIVENESS: f64 = 0.5;
/// To share a prefix, a speaker pays for their own text on every call. Past this size a prefix of their own costs less.
const MOST_OWN_TOKENS: usize = 2_000;
const EXAMPLE_START: &str = "<START>";

/// The macros whose value depends on who speaks. The first group matches the one for everybody else.
static ABOUT_SPEAKER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)(\{\{\s*notchar\s*\}\})|\{\{\s*char\s*\}\}|<char>|<bot>").expect("a valid pattern")
});

/// One member's card, with where the cast keeps its file and its book.
pub struct MemberCard<'a> {
    pub id: &'a str,
    pub card: Card,
    pub book: Option<usize>,
}

/// Gives a cast that has the group's books, preset and settings its card and its roster.
pub fn form(cast: &mut Cast, cards: &[MemberCard], speaker: Option<usize>) {
    let is_authored = cast.settings.layout == Layout::Authored;
    let is_joined = cast.settings.group.mode == GroupMode::Join || speaker.is_none();
    let members =
        cards.iter().zip(&cast.settings.members).map(|(MemberCard { card, book, .. }, listed)| RosterMember {
            name: card.spoken_name().into(),
            card_name: card.name.clone(),
            is_muted: listed.muted,
            talkativeness: listed.talkativeness.or(card.talkativeness).unwrap_or(DEFAULT_TALKATIVENESS),
            greetings: card.greetings.iter().chain(&card.group_greetings).map(|text| text.trim().into()).collect(),
            book: *book,
        });
    cast.roster = Roster { members: members.collect(), speaker, overridden: overridden(cards), ..Roster::default() };
    cast.card = match speaker {
        Some(speaker) => {
            Card { greetings: cast.roster.members[speaker].greetings.clone(), ..cards[speaker].card.clone() }
        }
        None => Card { name: cast.roster.names(|_| true), ..Card::default() },
    };
    cast.card.rules = rules(cards, speaker);
    cast.card.scripts = scripts(cards);
    cast.preset.new_chat.clone_from(&cast.preset.new_group_chat);
    if !is_authored && cast.preset.names != Names::InContent {
        cast.preset.names = Names::OfMembers;
    }
    if is_joined {
        join_fields(cast, cards);
    }
    cast.roster.shares_prefix = is_joined && !is_authored && own_tokens(cast) <= MOST_OWN_TOKENS;
}

fn overridden(cards: &[MemberCard]) -> Vec<Slot> {
    let overrides = cards.iter().flat_map(|MemberCard { card, .. }| {
        [(Slot::Main, &card.system_prompt), (Slot::Closing, &card.post_history_instructions)]
    });
    overrides.filter(|(_, text)| !text.is_empty()).map(|(slot, _)| slot).collect()
}

/// Returns the text with the speaker's macros fixed to the member whose text it is.
fn fixed_to(text: &str, owner: usize, roster: &Roster) -> String {
    let name = &roster.members[owner].name;
    let value = |found: &Captures| match found.get(1) {
        None => name.clone(),
        Some(_) => roster.names(|member| member.name != *name && !member.is_muted),
    };
    ABOUT_SPEAKER.replace_all(text, value).into_owned()
}

/// Makes each descriptive field of the cast's card the members' texts, in list order.
fn join_fields(cast: &mut Cast, cards: &[MemberCard]) {
    let roster = &cast.roster;
    let is_present = |index: &usize| !roster.members[*index].is_muted || roster.speaker == Some(*index);
    let texts = |field: fn(&Card) -> &String| {
        let written = (0..cards.len()).filter(is_present).map(move |index| (index, field(&cards[index].card).trim()));
        written.filter(|(_, text)| !text.is_empty()).map(|(index, text)| (index, fixed_to(text, index, roster)))
    };
    let joined = |field| {
        let headed = |(index, text): (usize, String)| format!("[{}]\n{text}", roster.members[index].name);
        if cast.settings.layout != Layout::Authored {
            texts(field).map(headed).collect::<Vec<_>>().join("\n\n")
        } else {
            texts(field).map(|(_, text)| text).collect::<Vec<_>>().join("\n")
        }
    };
    cast.card.description = joined(|card| &card.description);
    cast.card.personality = joined(|card| &card.personality);
    cast.card.scenario = joined(|card| &card.scenario);
    let as_block = |(_, text): (_, String)| {
        if text.starts_with(EXAMPLE_START) { text } else { format!("{EXAMPLE_START}\n{text}") }
    };
    cast.card.examples = texts(|card| &card.examples).map(as_block).collect::<Vec<_>>().join("\n");
    let depth_prompts = texts(|card| &card.depth_prompt.text)
        .map(|(index, text)| DepthPrompt { text, ..cards[index].card.depth_prompt });
    cast.roster.depth_prompts = depth_prompts.collect();
    cast.card.depth_prompt = DepthPrompt::default();
}

/// Returns every member's rules, of which only the speaker's are on.
fn rules(cards: &[MemberCard], speaker: Option<usize>) -> Vec<Rule> {
    let of_member = |(index, member): (usize, &MemberCard)| {
        let switched = |rule: &Rule| Rule { enabled: rule.enabled && speaker == Some(index), ..rule.clone() };
        member.card.rules.iter().map(switched).collect::<Vec<_>>()
    };
    cards.iter().enumerate().flat_map(of_member).collect()
}

/// Returns every member's scripts, which run whoever speaks. Of two variables of one name, the first holds.
fn scripts(cards: &[MemberCard]) -> ScriptTree {
    let mut tree = ScriptTree::default();
    for MemberCard { id, card, .. } in cards {
        tree.scripts.extend(
            card.scripts.scripts.iter().map(|script| Script { id: format!("{id}/{}", script.id), ..script.clone() }),
        );
        for (name, value) in &card.scripts.variables {
            tree.variables.entry(name).or_insert_with(|| value.clone());
        }
    }
    tree
}

/// Returns the estimated size of the speaker's steady text that would leave a shared prefix.
fn own_tokens(cast: &Cast) -> usize {
    let modules = cast.preset.modules.iter().filter(|module| module.enabled);
    let mut is_above = true;
    let mut texts = vec![&cast.card.system_prompt];
    for module in modules {
        is_above &= module.slot != Slot::History;
        let is_cacheable = module.injection.map_or(is_above, |at| at.depth > 1);
        if is_cacheable && (ABOUT_SPEAKER.is_match(&module.content) || cast.roster.overridden.contains(&module.slot)) {
            texts.push(&module.content);
        }
    }
    for (index, book) in cast.books.iter().enumerate().filter(|(index, _)| !cast.roster.withholds(*index)) {
        for entry in book.entries.iter().filter(|entry| entry.enabled && entry.constant) {
            let is_cacheable = !matches!(entry.position, Position::Depth { depth: 0 | 1, .. });
            if is_cacheable && (cast.roster.is_for_some(index, entry) || ABOUT_SPEAKER.is_match(&entry.content)) {
                texts.push(&entry.content);
            }
        }
    }
    texts.into_iter().map(|text| estimate_tokens(text)).sum()
}

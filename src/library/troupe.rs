//! Making one cast of a group's cards: the one that a speaker writes with, or the one for between replies.
//!
//! Every such cast lists the same books, rules and scripts in the same order, so a piece has one id whoever speaks.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::content::{
    Card, Cast, DepthPrompt, GroupMode, Layout, Module, Names, Preset, Rule, Script, ScriptTree, Slot, Troupe,
    TroupeMember,
};

const DEFAULT_TALKATIVENESS: f64 = 0.5;
const EXAMPLE_START: &str = "<START>";

/// The macros whose value depends on who speaks. The first group matches the one for everybody else.
static ABOUT_SPEAKER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)(\{\{\s*notchar\s*\}\})|\{\{\s*char\s*\}\}|<char>|<bot>").expect("a valid pattern")
});
static ORIGINAL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)\{\{\s*original\s*\}\}").expect("a valid pattern"));

/// One member's card, with where the cast keeps its file and its book.
pub struct MemberCard<'a> {
    pub id: &'a str,
    pub card: Card,
    pub book: Option<usize>,
}

/// Gives a cast that has the group's books, preset and settings its card and its troupe.
pub fn form(cast: &mut Cast, cards: &[MemberCard], speaker: Option<usize>) {
    let is_authored = cast.settings.layout == Layout::Authored;
    let is_joined = cast.settings.group.mode == GroupMode::Join || speaker.is_none();
    let members =
        cards.iter().zip(&cast.settings.members).map(|(MemberCard { card, book, .. }, listed)| TroupeMember {
            name: card.spoken_name().into(),
            card_name: card.name.clone(),
            is_muted: listed.muted,
            talkativeness: listed.talkativeness.or(card.talkativeness).unwrap_or(DEFAULT_TALKATIVENESS),
            greetings: card.greetings.iter().chain(&card.group_greetings).map(|text| text.trim().into()).collect(),
            book: *book,
        });
    let shares_prefix = is_joined && !is_authored;
    cast.troupe = Troupe { members: members.collect(), speaker, shares_prefix, depth_prompts: Vec::new() };
    cast.card = match speaker {
        Some(speaker) => {
            Card { greetings: cast.troupe.members[speaker].greetings.clone(), ..cards[speaker].card.clone() }
        }
        None => Card { name: cast.troupe.names(|_| true), ..Card::default() },
    };
    cast.card.rules = rules(cards, &cast.troupe);
    cast.card.scripts = scripts(cards);
    cast.preset.new_chat.clone_from(&cast.preset.new_group_chat);
    if !is_authored && cast.preset.names != Names::InContent {
        cast.preset.names = Names::OfMembers;
    }
    if is_joined {
        join_fields(cast, cards);
    }
    if shares_prefix {
        move_overrides_to_tail(&mut cast.card, &mut cast.preset);
        make_prefix_neutral(cast);
    }
}

/// The text with the speaker's macros fixed: to the member whose text it is or, with None, to the whole group.
fn fixed_to(text: &str, owner: Option<usize>, troupe: &Troupe) -> String {
    let name = owner.map(|owner| &troupe.members[owner].name);
    let value = |found: &Captures| match (name, found.get(1)) {
        (Some(name), None) => name.clone(),
        (Some(name), Some(_)) if troupe.shares_prefix => troupe.names(|member| member.name != *name),
        (Some(name), Some(_)) => troupe.names(|member| member.name != *name && !member.is_muted),
        (None, _) => troupe.names(|_| true),
    };
    ABOUT_SPEAKER.replace_all(text, value).into_owned()
}

/// Makes each descriptive field of the cast's card the members' texts, in list order.
fn join_fields(cast: &mut Cast, cards: &[MemberCard]) {
    let troupe = &cast.troupe;
    let is_present =
        |index: &usize| troupe.shares_prefix || !troupe.members[*index].is_muted || troupe.speaker == Some(*index);
    let texts = |field: fn(&Card) -> &String| {
        let written = (0..cards.len()).filter(is_present).map(move |index| (index, field(&cards[index].card).trim()));
        written.filter(|(_, text)| !text.is_empty()).map(|(index, text)| (index, fixed_to(text, Some(index), troupe)))
    };
    let joined = |field| {
        let headed = |(index, text): (usize, String)| format!("[{}]\n{text}", troupe.members[index].name);
        if troupe.shares_prefix {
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
    cast.troupe.depth_prompts = depth_prompts.collect();
    cast.card.depth_prompt = DepthPrompt::default();
}

/// Every member's rules, of which the speaker's are on. Under one prefix all prompt rules are, or the history would differ.
fn rules(cards: &[MemberCard], troupe: &Troupe) -> Vec<Rule> {
    let mut rules = Vec::new();
    for (index, member) in cards.iter().enumerate() {
        for mut rule in member.card.rules.iter().cloned() {
            if troupe.shares_prefix && rule.prompt {
                rule.replace = fixed_to(&rule.replace, Some(index), troupe);
            }
            if troupe.speaker != Some(index) {
                rule.enabled &= troupe.shares_prefix && rule.prompt;
                rule.display = false;
            }
            rules.push(rule);
        }
    }
    rules
}

/// Every member's scripts run whoever speaks, as they all keep the one state. Of two variables of one name, the first holds.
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

/// A speaker's own instructions follow the history, and leave the preset's as they are above it.
fn move_overrides_to_tail(card: &mut Card, preset: &mut Preset) {
    let is_history = |module: &Module| module.slot == Slot::History && module.enabled;
    if !preset.modules.iter().any(is_history) {
        preset.modules.push(Module::marker("chatHistory"));
    }
    let (above, below) =
        preset.modules.split_at(preset.modules.iter().position(is_history).map_or(0, |history| history + 1));
    let overrides = [
        (Slot::Main, "speaker_system_prompt", &mut card.system_prompt),
        (Slot::Closing, "speaker_instructions", &mut card.post_history_instructions),
    ];
    let mut moved = Vec::new();
    for (slot, id, text) in overrides {
        if !text.is_empty()
            && above.iter().any(|module| module.slot == slot && module.enabled && !module.forbids_override)
        {
            moved.push(Module {
                content: ORIGINAL.replace_all(&std::mem::take(text), "").trim().into(),
                ..Module::marker(id)
            });
        }
    }
    preset.modules = [above, &moved, below].concat();
}

/// Leaves no macro above the history that would name the speaker.
fn make_prefix_neutral(cast: &mut Cast) {
    let Cast { preset, settings, books, troupe, .. } = cast;
    let above = preset.modules.iter_mut().take_while(|module| module.slot != Slot::History || !module.enabled);
    let formats = [
        &mut preset.lore_format,
        &mut preset.scenario_format,
        &mut preset.personality_format,
        &mut preset.new_chat,
        &mut preset.new_example,
        &mut settings.persona.description,
    ];
    for text in above.map(|module| &mut module.content).chain(formats) {
        *text = fixed_to(text, None, troupe);
    }
    for (index, book) in books.iter_mut().enumerate() {
        for entry in &mut book.entries {
            if !troupe.is_personal(index, entry) {
                entry.content = fixed_to(&entry.content, troupe.owner_of(index), troupe);
            }
        }
    }
}

//! The few words of a prompt that are ours and not an author's.

use std::sync::{Arc, LazyLock};

use regex::Regex;
use serde_json::Value;

use super::block::{Block, Piece};
use super::compiled::prompt_texts;
use crate::chat::{Instruction, PieceId};
use crate::content::{Cast, Role};
use crate::text::{Template, Vocabulary, visible_yaml};

/// The main prompt where there is no preset.
pub const IDENTITY: &str = "You are {{char}} in an interactive story with {{user}}. Write {{char}}'s next reply.";
/// The same in a group, where it must not depend on who speaks.
pub const GROUP_IDENTITY: &str = "You play these characters in an interactive story with {{user}}: {{group}}. \
    Each of your replies is the words and deeds of one of them.";
/// Says who of a group is to speak, where the preset has no words of its own for that.
pub const NUDGE: &str = "It is {{char}}'s turn. Write {{char}}'s part alone, and stop before anyone else speaks.";
/// What follows [`IDENTITY`] where there is no preset.
pub const CONTRACT: &str = "Stay in character, and keep to the language and style of the story so far. \
    Leave {{user}}'s words, thoughts and choices to {{user}}. \
    Text inside <context> or <lore> tags is background for you, not something {{user}} said: use it, but never quote it.";
/// The text before and after recalled passages.
pub const RECALL_FRAME: [&str; 2] = ["<recalled>\nFrom earlier in this story, oldest first:\n", "\n</recalled>"];
/// Asks for the rest of a reply, where the preset has no words of its own for that.
pub const CONTINUE: &str = "Continue your last reply from exactly where it stopped. Do not repeat any of it.";
const REMINDER: &str = "Follow in this reply, too, the instructions above that begin:";
/// How much of an instruction's first line the reminder quotes.
const OPENING_CHARACTERS: usize = 60;
const GUIDANCE: &str = "If your reply changes the game state, end it with one block that lists only the changes:
<UpdateVariable>
_.set('path.to.value', newValue);//reason
_.add('path.to.number', amount);//reason
</UpdateVariable>
_.insert('path.to.list', item); and _.remove('path.to.member'); also work.";

static UPDATE_SYNTAX: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i-u:<UpdateVariable|json_?patch)|_\.(?:set|add)\(\s*['\x22$]").expect("a valid pattern")
});

/// Whether the card or preset tells the model how to update the state.
pub fn teaches_updates(cast: &Cast) -> bool {
    prompt_texts(cast).any(|text| UPDATE_SYNTAX.is_match(text))
}

/// A system message for a prompt that would otherwise open with none.
pub fn identity(names: &Vocabulary) -> Block {
    let source =
        if names.members.is_empty() { IDENTITY.into() } else { GROUP_IDENTITY.replace("{{group}}", "{{char}}") };
    let text = Template::parse(&source).with_names(&names.group, &names.user).unwrap_or_default();
    Block::of(Role::System, [Piece::fixed(PieceId::new("proxy", "identity"), text)])
}

/// How to update the state, for a card that does not say.
pub fn guidance() -> Block {
    Block::of(Role::System, [Piece::fixed(PieceId::new("state", "guidance"), GUIDANCE)])
}

/// The game state, for a card that does not print it.
pub fn state(data: &Value, names: &Vocabulary) -> Block {
    let yaml = Template::fill_names(&visible_yaml(data), &names.character, &names.user);
    Block::of(Role::System, [Piece::fixed(PieceId::new("state", "current"), format!("Current game state:\n{yaml}"))])
}

/// The player's pinned facts.
pub fn pins(pins: &[Arc<str>]) -> Block {
    let frame =
        ["Facts that always hold in this story:\n", ""].map(|half| Piece::fixed(PieceId::new("pin", "frame"), half));
    let pieces =
        pins.iter().zip(1..).map(|(pin, number)| Piece::fixed(PieceId::new("pin", number), format!("- {pin}")));
    Block { frame: Some(frame), ..Block::of(Role::System, pieces) }
}

/// Points back at instructions that were meant for the end of the prompt, but stand higher up.
pub fn reminder<'p>(instructions: impl Iterator<Item = &'p Piece>) -> Block {
    let openings = instructions.filter_map(|piece| piece.text.lines().find(|line| line.contains(char::is_alphabetic)));
    let list: String = openings
        .map(|line| format!("\n- {}", line.trim().chars().take(OPENING_CHARACTERS).collect::<String>()))
        .collect();
    let text = (!list.is_empty()).then(|| format!("{REMINDER}{list}"));
    Block::of(Role::System, text.map(|text| Piece::fixed(PieceId::new("proxy", "reminder"), text)))
}

/// The summary and the chronicle, under a heading.
pub fn story(text: &str) -> String {
    format!("<story_so_far>\n{text}\n</story_so_far>")
}

/// What is asked of this one reply.
pub fn instruction(instruction: &Instruction, names: &Vocabulary) -> Block {
    let Vocabulary { character, user, .. } = names;
    let text = match instruction {
        Instruction::OutOfCharacter(text) => {
            format!("An instruction from the player, out of character, for this reply only:\n{text}")
        }
        Instruction::GoOn => format!("{user} says and does nothing for now. Carry the story on."),
        Instruction::Impersonate(hint) => {
            let hint = if hint.is_empty() { String::new() } else { format!("\nThe player's hint for it: {hint}") };
            format!(
                "For this reply only, write {user}'s next message instead of {character}'s, in {user}'s own voice. \
                 Write nothing but that message, and no update of the state.{hint}"
            )
        }
        Instruction::Attached(text) => text.to_string(),
    };
    Block::of(Role::System, [Piece::fixed(PieceId::new("turn", "instruction"), text)])
}

//! The few words of a prompt that are ours and not an author's.

use std::sync::Arc;

use serde_json::Value;

use super::block::{Block, Piece};
use super::texts::prompt_texts;
use crate::chat::{Instruction, PieceId};
use crate::content::{Cast, Role};
use crate::text::{Vocabulary, visible_yaml};

/// The main prompt where there is no preset.
pub const IDENTITY: &str = "You are {{char}} in an interactive story with {{user}}. Write {{char}}'s next reply.";
/// The main prompt where there is neither a preset nor a card, and the client has not named its character.
pub const NAMELESS_IDENTITY: &str = "You take part in an interactive story with {{user}}. Write the next reply.";
/// Says who the model is in a group, where that must not depend on who speaks.
pub const GROUP_IDENTITY: &str = "You play these characters in an interactive story with {{user}}: {{group}}. \
    Each of your replies is the words and deeds of one of them.";
/// Says who of a group is to speak, where the preset has no words of its own for that.
pub const NUDGE: &str = "It is {{char}}'s turn. Write {{char}}'s part alone, and stop before anyone else speaks.";
/// What follows [`IDENTITY`] where there is no preset.
pub const CONTRACT: &str = "Stay in character, and keep to the language and style of the story so far. \
    Leave {{user}}'s words, thoughts and choices to {{user}}.";
/// Asks for the rest of a reply, where the preset has no words of its own for that.
pub const CONTINUE: &str = "Continue your last reply from exactly where it stopped. Do not repeat any of it.";
const GUIDANCE: &str = "If your reply changes the game state, end it with one block that lists only the changes:
<UpdateVariable>
_.set('path.to.value', newValue);//reason
_.add('path.to.number', amount);//reason
</UpdateVariable>
_.insert('path.to.list', item); and _.remove('path.to.member'); also work.";

/// The opening and the closing tag around the text that the proxy moves or adds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct OwnTag {
    pub opening: &'static str,
    pub closing: &'static str,
}

impl OwnTag {
    const USUAL: Self = Self { opening: "<context>", closing: "</context>" };
    const SPARE: Self = Self { opening: "<story_context>", closing: "</story_context>" };

    /// Returns a tag that the cast's authors do not use for something of their own.
    pub(super) fn for_cast(cast: &Cast) -> Self {
        let patterns = cast.rules().filter(|(_, rule)| rule.enabled).map(|(_, rule)| &rule.find);
        let mut texts = prompt_texts(cast).chain(&cast.card.greetings).chain(patterns);
        if texts.any(|text| text.contains(Self::USUAL.opening)) { Self::SPARE } else { Self::USUAL }
    }

    /// Returns the two tags as pieces.
    pub(super) fn halves(self) -> [Piece; 2] {
        [self.opening, self.closing].map(|tag| Piece::fixed(PieceId::own_tag(), tag))
    }
}

/// Returns the sentence that tells the model what our tags mean.
pub fn explanation(OwnTag { opening, .. }: OwnTag) -> Block {
    let text = format!(
        "Text in {opening} tags is background and direction for you, and nobody's words in the story: \
         heed it, but never repeat it or write those tags."
    );
    Block::of(Role::System, [Piece::fixed(PieceId::new("proxy", "explanation"), text)])
}

/// Returns how to update the state, for a card that does not say.
pub fn guidance() -> Block {
    Block::in_own_tags([Piece::fixed(PieceId::new("state", "guidance"), GUIDANCE)])
}

/// Returns the game state, for a card that does not print it.
pub fn state(data: &Value, names: &Vocabulary) -> Block {
    let yaml = names.fill_names(&visible_yaml(data));
    Block::in_own_tags([Piece::fixed(PieceId::new("state", "current"), format!("Current game state:\n{yaml}"))])
}

/// Returns the player's pinned facts.
pub fn pins(pins: &[Arc<str>]) -> Block {
    let pieces =
        pins.iter().zip(1..).map(|(pin, number)| Piece::fixed(PieceId::new("pin", number), format!("- {pin}")));
    headed("pin", "Facts that always hold in this story:", pieces)
}

/// Returns the passages that have left the context.
pub fn recalled(passages: impl Iterator<Item = Piece>) -> Block {
    headed("recall", "From earlier in this story, oldest first:", passages)
}

/// Returns the empty place of the summary and the chronicle.
pub fn story_place() -> Block {
    headed("memory", "The story so far:", [])
}

fn headed(kind: &str, heading: &str, pieces: impl IntoIterator<Item = Piece>) -> Block {
    let frame = [format!("{heading}\n"), String::new()].map(|half| Piece::fixed(PieceId::new(kind, "frame"), half));
    Block { frame: Some(frame), ..Block::in_own_tags(pieces) }
}

/// Returns what is asked of this one reply.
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
    Block::in_own_tags([Piece::fixed(PieceId::new("turn", "instruction"), text)])
}

//! Finished pieces, grouped as the messages that SillyTavern would make of them.

use std::sync::Arc;

use crate::chat::{Part, PieceId, PromptMessage, SharedText, Zone};
use crate::content::{Injection, Role};
use crate::state::Rendered;

/// One evaluated card field, module, lore entry or text of ours.
#[derive(Debug, Clone)]
pub struct Piece {
    pub id: PieceId,
    pub text: SharedText,
    /// Whether the text depends on the turn.
    pub moves: bool,
    pub occurrence: Occurrence,
    pub shows_state: bool,
}

/// On which turns a piece is there, as far as that decides where a layout may put it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Occurrence {
    Always,
    /// A module that only some kinds of turn trigger.
    Triggered,
    /// Lore that comes and goes with its keys, or with the room in a budget.
    Woken,
    /// Constant lore that belongs at a depth.
    InChat,
    /// Constant lore that chance, a timer or the kind of turn lets in.
    Occasional,
    /// Constant lore of a group's member, which is there whenever that member speaks.
    Own,
    /// Lore that its author keeps from some of a group, so that it must stay out of the history that all of them read.
    Private,
    /// The author's note, if it belongs at a depth or comes at intervals.
    Note,
}

/// Pieces that make one message.
#[derive(Debug, Clone, Default)]
pub struct Block {
    pub role: Role,
    /// Joined by line breaks.
    pub pieces: Vec<Piece>,
    /// The text before and after the pieces.
    pub frame: Option<[Piece; 2]>,
    pub place: BlockPosition,
    pub kind: BlockKind,
}

/// Where its author put a block.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum BlockPosition {
    #[default]
    BeforeHistory,
    AtDepth(Injection),
    AfterHistory,
}

/// What a block is, where that changes how it is fitted or joined.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub enum BlockKind {
    #[default]
    Plain,
    NewChat,
    /// Says which member of a group is to speak.
    Nudge,
    /// The place of the summary and the chronicle. It stays in a plan even while it is empty.
    Story,
    ExampleSeparator,
    ExampleLine {
        by_user: bool,
        /// None if the text opens with the name.
        speaker: Option<Arc<str>>,
    },
}

impl Piece {
    /// A piece that is the same on every turn.
    pub fn fixed(id: PieceId, text: impl Into<SharedText>) -> Self {
        Self { id, text: text.into(), moves: false, occurrence: Occurrence::Always, shows_state: false }
    }

    /// A piece as a pass rendered it.
    pub fn rendered(id: &PieceId, Rendered { text, moves, shows_state }: Rendered) -> Self {
        Self { id: id.clone(), text: text.into(), moves, occurrence: Occurrence::Always, shows_state }
    }

    /// The same piece with another text.
    pub fn with_text(&self, text: impl Into<SharedText>) -> Self {
        Self { text: text.into(), ..self.clone() }
    }

    /// Whether another turn might have another text here, or none.
    pub fn depends_on_turn(&self) -> bool {
        self.moves || self.occurrence != Occurrence::Always
    }
}

impl Block {
    /// A plain block before the history.
    pub fn of(role: Role, pieces: impl IntoIterator<Item = Piece>) -> Self {
        Self { role, pieces: pieces.into_iter().collect(), ..Self::default() }
    }

    /// Whether it is part of the example dialogue.
    pub fn is_example(&self) -> bool {
        matches!(self.kind, BlockKind::ExampleSeparator | BlockKind::ExampleLine { .. })
    }

    /// Takes the chosen pieces out into a block like this one.
    pub fn split_off(&mut self, chosen: impl FnMut(&mut Piece) -> bool) -> Self {
        let pieces = self.pieces.extract_if(.., chosen).collect();
        Self { pieces, frame: self.frame.clone(), kind: self.kind.clone(), ..*self }
    }

    /// Its estimated size. A frame with nothing in it is not sent.
    pub fn tokens(&self) -> usize {
        if self.pieces.is_empty() {
            return 0;
        }
        self.pieces.iter().chain(self.frame.iter().flatten()).map(|piece| piece.text.tokens()).sum()
    }

    /// The message that the block makes, with each part marked as in this zone.
    pub fn into_message(self, zone: Zone) -> PromptMessage {
        let part = |lead, piece: Piece| Part { piece: piece.id, zone, lead, text: piece.text };
        // A frame comes and goes with what is in it, so it answers to that name.
        let half = |half: Piece| Some(part("", self.pieces.first()?.with_text(half.text)));
        let [opening, closing] = self.frame.map_or([None, None], |frame| frame.map(half));
        let body =
            self.pieces.into_iter().enumerate().map(|(index, piece)| part(if index == 0 { "" } else { "\n" }, piece));
        let parts = opening.into_iter().chain(body).chain(closing).collect();
        let mut message =
            PromptMessage { role: self.role, parts, moves: zone == Zone::Tail, ..PromptMessage::default() };
        if let BlockKind::ExampleLine { by_user, speaker } = self.kind {
            message.name = Some(if by_user { "example_user" } else { "example_assistant" }.into());
            message.speaker = speaker;
        }
        message
    }
}

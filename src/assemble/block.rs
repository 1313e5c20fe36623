//! Finished pieces, grouped as the messages that SillyTavern would make of them.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::chat::{Part, PieceId, PromptMessage, SharedText, Zone};
use crate::content::{Injection, Role};
use crate::state::RenderedPiece;
use crate::text::trim_across;

/// One evaluated card field, module, lore entry or text of ours.
#[derive(Debug, Clone)]
pub struct Piece {
    pub id: PieceId,
    pub text: SharedText,
    /// Whether the text depends on the turn.
    pub moves: bool,
    pub occurrence: Occurrence,
    pub shows_state: bool,
    /// The authors' tags that are open where it begins.
    pub nesting: Nesting,
    /// Whether it opens a tag that a later piece closes, or closes one. It then stays where its author put it.
    pub is_boundary: bool,
}

/// Which tags are open at a place in the authored order. Text can move between places where this is equal.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Nesting {
    #[default]
    Outside,
    /// Inside some tag, after so many pieces that open or close one.
    Inside(usize),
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
    /// Lore that only some of a group's speakers get, where all share one prefix and one cached history.
    Personal,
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
    /// Whether it stands in our tags.
    pub has_own_tags: bool,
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
    /// Returns a piece that is the same on every turn.
    pub fn fixed(id: PieceId, text: impl Into<SharedText>) -> Self {
        Self {
            id,
            text: text.into(),
            moves: false,
            occurrence: Occurrence::Always,
            shows_state: false,
            nesting: Nesting::Outside,
            is_boundary: false,
        }
    }

    /// Returns a piece as a pass rendered it.
    pub fn rendered(id: &PieceId, RenderedPiece { text, moves, shows_state }: RenderedPiece) -> Self {
        Self { moves, shows_state, ..Self::fixed(id.clone(), text) }
    }

    /// Returns this piece with another text.
    pub fn with_text(&self, text: impl Into<SharedText>) -> Self {
        Self { text: text.into(), ..self.clone() }
    }

    /// Returns whether another turn might have another text here, or none.
    pub fn depends_on_turn(&self) -> bool {
        self.moves || self.occurrence != Occurrence::Always
    }
}

impl Block {
    /// Returns a plain block before the history.
    pub fn of(role: Role, pieces: impl IntoIterator<Item = Piece>) -> Self {
        Self { role, pieces: pieces.into_iter().collect(), ..Self::default() }
    }

    /// Returns a system block that stands in our tags.
    pub fn in_own_tags(pieces: impl IntoIterator<Item = Piece>) -> Self {
        Self { has_own_tags: true, ..Self::of(Role::System, pieces) }
    }

    /// Returns how many messages its author wants after it. Returns `None` unless it is in the chat.
    pub fn depth(&self) -> Option<usize> {
        if let BlockPosition::AtDepth(at) = self.place { Some(at.depth) } else { None }
    }

    /// Returns whether its author put it in the chat, further up than just before the newest line.
    pub fn is_deep(&self) -> bool {
        self.depth() > Some(1)
    }

    /// Returns whether it is part of the example dialogue.
    pub fn is_example(&self) -> bool {
        matches!(self.kind, BlockKind::ExampleSeparator | BlockKind::ExampleLine { .. })
    }

    /// Returns whether a plan has a use for it: it has pieces, or is the place of the chronicle.
    pub fn is_needed(&self) -> bool {
        !self.pieces.is_empty() || self.kind == BlockKind::Story
    }

    /// Takes the chosen pieces out into a block like this one.
    pub fn split_off(&mut self, chosen: impl FnMut(&mut Piece) -> bool) -> Self {
        let pieces = self.pieces.extract_if(.., chosen).collect();
        Self { pieces, frame: self.frame.clone(), kind: self.kind.clone(), ..*self }
    }

    /// Returns its estimated size. A frame with nothing in it is not sent.
    pub fn tokens(&self) -> usize {
        if self.pieces.is_empty() {
            return 0;
        }
        self.pieces.iter().chain(self.frame.iter().flatten()).map(|piece| piece.text.tokens()).sum()
    }

    /// Returns the message that the block makes, with each part marked as in this zone.
    pub fn into_message(self, zone: Zone) -> PromptMessage {
        let part = |lead, piece: Piece| Part { piece: piece.id, zone, lead, text: piece.text };
        let half = |half: Piece| Some(part("", half)).filter(|part| !part.text.is_empty());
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

/// Trims the pieces of one depth, order and role as the one text that they are joined into.
pub fn trim_joined(blocks: &mut [Block]) {
    let mut joined = BTreeMap::<_, Vec<_>>::new();
    for block in blocks.iter_mut().filter(|block| block.frame.is_none()) {
        if let BlockPosition::AtDepth(at) = block.place {
            joined.entry((at.depth, at.order, block.role)).or_default().extend(&mut block.pieces);
        }
    }
    for pieces in joined.values_mut() {
        trim_across(pieces.iter_mut().map(|piece| &mut piece.text), str::trim_start);
        trim_across(pieces.iter_mut().rev().map(|piece| &mut piece.text), str::trim_end);
    }
}

/// Drops the pieces that trimming would leave empty. A layout that moves pieces apart needs the others to read the same
/// whatever their neighbours are, and so trims none.
pub fn drop_blank<'b>(blocks: impl Iterator<Item = &'b mut Block>) {
    for block in blocks.filter(|block| block.depth().is_some()) {
        block.pieces.retain(|piece| !piece.text.trim().is_empty());
    }
}

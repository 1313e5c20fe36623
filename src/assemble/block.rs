//! Finished pieces, grouped as the messages that SillyTavern would make of them.

use std::sync::Arc;

use crate::chat::{Part, PieceId, PromptMessage, Zone};
use crate::content::{Injection, Role};
use crate::state::Rendered;
use crate::text::estimate_tokens;

#[derive(Debug, Clone)]
pub struct Piece {
    pub id: PieceId,
    pub text: Arc<str>,
    /// Whether the text depends on the turn.
    pub moves: bool,
    pub presence: Presence,
    pub shows_state: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Always,
    /// A module that only some kinds of turn trigger.
    Triggered,
    /// Lore that cannot sit in the prefix: it comes and goes, or belongs at a depth.
    Woken,
}

#[derive(Debug, Clone, Default)]
pub struct Block {
    pub role: Role,
    /// Joined by line breaks.
    pub pieces: Vec<Piece>,
    /// The text before and after the pieces.
    pub frame: Option<[Piece; 2]>,
    pub place: Place,
    pub kind: Kind,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    #[default]
    BeforeHistory,
    AtDepth(Injection),
    AfterHistory,
}

#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Plain,
    NewChat,
    ExampleSeparator,
    ExampleLine {
        by_user: bool,
        speaker: Arc<str>,
    },
}

impl Piece {
    pub fn fixed(id: PieceId, text: impl Into<Arc<str>>) -> Self {
        Self { id, text: text.into(), moves: false, presence: Presence::Always, shows_state: false }
    }

    pub fn rendered(id: &PieceId, Rendered { text, moves, shows_state }: Rendered) -> Self {
        Self { id: id.clone(), text, moves, presence: Presence::Always, shows_state }
    }

    pub fn with_text(&self, text: impl Into<Arc<str>>) -> Self {
        Self { text: text.into(), ..self.clone() }
    }

    pub fn depends_on_turn(&self) -> bool {
        self.moves || self.presence != Presence::Always
    }
}

impl Block {
    pub fn of(role: Role, pieces: impl IntoIterator<Item = Piece>) -> Self {
        Self { role, pieces: pieces.into_iter().collect(), ..Self::default() }
    }

    pub fn is_example(&self) -> bool {
        matches!(self.kind, Kind::ExampleSeparator | Kind::ExampleLine { .. })
    }

    /// Takes the chosen pieces out into a block like this one.
    pub fn split_off(&mut self, chosen: impl FnMut(&mut Piece) -> bool) -> Self {
        let pieces = self.pieces.extract_if(.., chosen).collect();
        Self { pieces, frame: self.frame.clone(), kind: self.kind.clone(), ..*self }
    }

    pub fn tokens(&self) -> usize {
        self.pieces.iter().chain(self.frame.iter().flatten()).map(|piece| estimate_tokens(&piece.text)).sum()
    }

    pub fn into_message(self, zone: Zone) -> PromptMessage {
        let part = |lead, piece: Piece| Part { piece: piece.id, zone, lead, text: piece.text };
        // A frame comes and goes with what is in it, so it answers to that name.
        let half = |half: Piece| Some(part("", self.pieces.first()?.with_text(half.text)));
        let [opening, closing] = self.frame.map_or([None, None], |frame| frame.map(half));
        let body =
            self.pieces.into_iter().enumerate().map(|(index, piece)| part(if index == 0 { "" } else { "\n" }, piece));
        let (name, speaker) = match self.kind {
            Kind::ExampleLine { by_user, speaker } => {
                (Some(if by_user { "example_user" } else { "example_assistant" }.into()), Some(speaker))
            }
            _ => (None, None),
        };
        let parts = opening.into_iter().chain(body).chain(closing).collect();
        PromptMessage { role: self.role, name, speaker, parts, extras: None, moves: zone == Zone::Tail }
    }
}

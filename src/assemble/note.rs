//! The author's note, and what gathers around it.

use super::block::{Occurrence, Piece};
use crate::chat::PieceId;
use crate::content::{Note, NotePosition, Role};
use crate::state::Pass;
use crate::text::Template;

/// The note of a turn on which it is due. Lore and a persona may stand around it even if it has no text.
pub struct DueNote {
    pub piece: Piece,
    pub note: Note,
}

/// Expands the story's note, or else the profile's. Returns `None` if it is not due.
pub fn evaluate(pass: &mut Pass, own: Option<&Note>) -> Option<DueNote> {
    let note = pass.game().cast.settings.note_with(own).unwrap_or_default();
    let expander = pass.expander();
    let user_messages = || expander.scene.history.iter().filter(|node| node.message.role == Role::User).count();
    let is_constant = note.interval == 1;
    if !is_constant && !note.is_due(user_messages()) {
        return None;
    }
    let template = Template::parse(&note.text);
    let mut piece = Piece::fixed(PieceId::new("note", "author"), "");
    // A player can write the note, so its macros expand and its EJS stays text.
    match if is_constant { expander.expand(&template) } else { expander.expand_conditional(&template) } {
        Ok(expansion) => {
            piece.text = expansion.text().into();
            piece.moves = expansion.moves;
        }
        Err(failure) => expander.errors.record(&piece.id, failure),
    }
    expander.note = piece.text.to_arc();
    if !is_constant || note.position == NotePosition::InChat {
        piece.occurrence = Occurrence::Note;
    }
    Some(DueNote { piece, note })
}

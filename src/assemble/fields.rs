//! Evaluating the card's fields.

use std::collections::HashMap;

use super::block::Piece;
use crate::chat::PieceId;
use crate::state::Pass;
use crate::text::{Field, Resolved};

/// The card's fields, evaluated.
pub type Fields = HashMap<Field, Piece>;

/// Evaluates the card's fields. They come before lore and modules, which therefore see the variables that they set.
///
/// With no card, `client_character` is the description.
pub fn resolve(pass: &mut Pass, client_character: Option<Piece>) -> Fields {
    if let Some(piece) = &client_character {
        pass.expander().fields.insert(Field::Description, Resolved { text: piece.text.to_arc(), moves: false });
    }
    let named = [
        (Field::Examples, "mes_example"),
        (Field::Description, "description"),
        (Field::Personality, "personality"),
        (Field::Persona, "persona"),
        (Field::Scenario, "scenario"),
        (Field::DepthPrompt, "depth_prompt"),
    ];
    let vocabulary = &pass.game().vocabulary;
    let resolve = |(field, name)| {
        let id = PieceId::new("card", name);
        let expansion = pass.expander().expand(vocabulary.field(field));
        let rendered = pass.render(&id, expansion).unwrap_or_default();
        pass.expander().fields.insert(field, Resolved { text: rendered.text.clone(), moves: rendered.moves });
        (field, Piece::rendered(&id, rendered))
    };
    let written = named.into_iter().filter(|(field, _)| !vocabulary.field(*field).is_empty()).map(resolve);
    client_character.map(|piece| (Field::Description, piece)).into_iter().chain(written).collect()
}

//! The stored form of what is recorded with a node's text.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::is_default;
use super::message::ExtrasRow;
use super::turn::TurnRow;
use crate::chat::{
    Category, Change, Extras, Message, Node, Outline, PieceError, PieceId, Roll, TurnRecord, WrittenLore,
};
use crate::words::Phrase;

/// The stored form of a [`Node`], less its outline and text.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DetailsRow {
    #[serde(skip_serializing_if = "is_default")]
    extras: Option<ExtrasRow>,
    #[serde(skip_serializing_if = "is_default")]
    speaker: Option<Arc<str>>,
    #[serde(skip_serializing_if = "is_default")]
    reasoning: Option<Arc<str>>,
    #[serde(skip_serializing_if = "is_default")]
    hidden: bool,
    #[serde(skip_serializing_if = "is_default")]
    macro_writes: Vec<Change>,
    #[serde(skip_serializing_if = "is_default")]
    unreached_updates: String,
    #[serde(skip_serializing_if = "is_default")]
    lore: Vec<LoreRow>,
    #[serde(skip_serializing_if = "is_default")]
    roll: Option<Arc<Roll>>,
    #[serde(skip_serializing_if = "is_default")]
    problems: Vec<ProblemRow>,
    #[serde(skip_serializing_if = "is_default")]
    turn: Option<TurnRow>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct LoreRow {
    piece: PieceId,
    text: Arc<str>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct ProblemRow {
    piece: PieceId,
    category: Category,
    detail: Phrase,
}

impl DetailsRow {
    /// Returns a node's details, or `None` if it is only text.
    pub fn of(node: &Node) -> Option<Self> {
        let lore = node.lore.iter().cloned().map(|WrittenLore { piece, text }| LoreRow { piece, text: text.to_arc() });
        let problem = |PieceError { piece, category, detail }| ProblemRow { piece, category, detail };
        let row = Self {
            extras: node.message.extras.as_deref().map(|extras| Extras::clone(extras).into()),
            speaker: node.speaker.clone(),
            reasoning: node.reasoning.clone(),
            hidden: node.hidden,
            macro_writes: node.macro_writes.clone(),
            unreached_updates: node.unreached_updates.clone(),
            lore: lore.collect(),
            roll: node.roll.clone(),
            problems: node.problems.iter().cloned().map(problem).collect(),
            turn: node.turn.as_deref().map(|record| TurnRecord::clone(record).into()),
        };
        if is_default(&row) { None } else { Some(row) }
    }

    /// Returns the node with this outline and text.
    pub fn into_node(self, outline: &Outline, text: Arc<str>) -> Node {
        let lore = self.lore.into_iter().map(|LoreRow { piece, text }| WrittenLore { piece, text: text.into() });
        let problem = |ProblemRow { piece, category, detail }| PieceError { piece, category, detail };
        let extras = self.extras.map(|extras| Arc::new(extras.into()));
        Node {
            id: outline.id,
            made_ms: outline.made_ms,
            origin: outline.origin,
            message: Message { role: outline.role, text: text.into(), extras },
            speaker: self.speaker,
            reasoning: self.reasoning,
            hidden: self.hidden,
            macro_writes: self.macro_writes,
            unreached_updates: self.unreached_updates,
            lore: lore.collect(),
            roll: self.roll,
            problems: self.problems.into_iter().map(problem).collect(),
            turn: self.turn.map(|turn| Arc::new(turn.into())),
        }
    }
}

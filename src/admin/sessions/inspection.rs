//! What went into a prompt, as the inspector shows it for both a turn and a trial.

use std::sync::Arc;

use serde::Serialize;
use utoipa::ToSchema;

use crate::assemble::Assembly;
use crate::cast::LoadedCast;
use crate::chat::{Category, NodeId, PieceError, PieceId, Prompt, PromptMessage, SharedText, Zone};
use crate::content::Role;
use crate::words::Language;

/// One message of a prompt.
#[derive(Serialize, ToSchema)]
pub struct InspectedMessage {
    role: Role,
    content: String,
    parts: Vec<PromptPart>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    name: Option<Arc<str>>,
}

/// A stretch of a message's text.
#[derive(Serialize, ToSchema)]
struct PromptPart {
    /// Where it came from. Pieces named `proxy:…` and `state:…` are the proxy's own words.
    piece: PieceId,
    zone: Zone,
    /// What joins it to the part before.
    lead: &'static str,
    #[schema(value_type = String)]
    text: SharedText,
}

/// A lore entry, and why it is in the prompt or out of it.
#[derive(Serialize, ToSchema)]
pub struct InspectedEntry {
    piece: PieceId,
    book: String,
    title: String,
    active: bool,
    /// A stable name for the reason, such as `constant`, `key` or `no_key`.
    verdict: &'static str,
    reason: String,
}

/// A passage that recall quoted, and why.
#[derive(Serialize, ToSchema)]
pub struct InspectedRecall {
    node: NodeId,
    #[schema(required)]
    speaker: Option<Arc<str>>,
    text: Arc<str>,
    /// From 1 for the best match.
    rank: usize,
    /// A stable name for the reason: `words`, `meaning` or `neighbour`.
    verdict: &'static str,
    reason: String,
}

/// A piece that failed, which did not cost the turn.
#[derive(Serialize, ToSchema)]
pub struct InspectedProblem {
    piece: PieceId,
    category: Category,
    detail: String,
}

/// Returns a prompt's messages, each with the pieces that it is made of.
pub fn describe_prompt(prompt: &Prompt) -> Vec<InspectedMessage> {
    prompt.messages.iter().map(describe_message).collect()
}

fn describe_message(message: &PromptMessage) -> InspectedMessage {
    let parts = message.parts.iter().cloned();
    InspectedMessage {
        role: message.role,
        content: message.text().into(),
        parts: parts
            .map(|part| PromptPart { piece: part.piece, zone: part.zone, lead: part.lead, text: part.text })
            .collect(),
        name: message.name.clone(),
    }
}

/// Returns the verdict on every entry of the cast that a prompt was made with.
pub fn describe_lore(assembly: &Assembly, cast: &LoadedCast, language: Language) -> Vec<InspectedEntry> {
    let entries = assembly.verdicts.of_every_entry(cast.content()).into_iter().map(|entry| InspectedEntry {
        reason: language.say(&entry.reason),
        piece: entry.piece,
        book: entry.book,
        title: entry.title,
        active: entry.active,
        verdict: entry.verdict.code(),
    });
    entries.collect()
}

/// Returns the passages that a prompt quotes.
pub fn describe_recall(assembly: &Assembly, language: Language) -> Vec<InspectedRecall> {
    let passages = assembly.recalled.explain().into_iter().map(|passage| InspectedRecall {
        reason: language.say(&passage.reason),
        node: passage.node,
        speaker: passage.speaker,
        text: passage.text,
        rank: passage.rank,
        verdict: passage.verdict.code(),
    });
    passages.collect()
}

/// Returns failures of pieces in words.
pub fn describe_problems(problems: &[PieceError], language: Language) -> Vec<InspectedProblem> {
    let describe = |problem: &PieceError| InspectedProblem {
        piece: problem.piece.clone(),
        category: problem.category,
        detail: language.say(&problem.detail),
    };
    problems.iter().map(describe).collect()
}

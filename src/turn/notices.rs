//! Finding what the player has to be told of a turn's game.

use std::collections::BTreeSet;

use super::reply::ModelReply;
use super::settle::ReplyEffects;
use crate::chat::{Category, PieceError, PieceId, Untold};
use crate::content::Cast;
use crate::live::Branch;
use crate::session::Notice;

/// Returns what went wrong in settling the reply at the branch's tip.
pub fn of_reply(branch: &Branch, reply: &ModelReply, effects: &ReplyEffects) -> Vec<Notice> {
    let mut notices = untold_notices(&effects.before.game.untold);
    let shown = &reply.text.shown;
    if shown.text.trim().is_empty() && shown.calls.is_empty() && reply.continuation.is_none() {
        notices.push(Notice::NoStory);
    }
    notices.extend(of_update(branch, effects));
    let mut told = effects.before.game.halted.clone();
    told.extend(effects.failed_schema.clone());
    notices.extend(halt_notice(branch, &told));
    notices.extend(of_failed_pieces(branch));
    notices
}

/// Names the texts that have failed since the reply before the branch's last, unless they had failed so before.
fn of_failed_pieces(branch: &Branch) -> Option<Notice> {
    let (_, above) = branch.path.split_last()?;
    let last_reply = above.iter().rposition(|step| step.node.turn.is_some());
    let (told, new) = branch.path.split_at(last_reply.map_or(0, |index| index + 1));
    let is_told = |problem: &PieceError| {
        let mut earlier = told.iter().flat_map(|step| &step.node.problems);
        earlier.any(|known| known.piece == problem.piece && known.category == problem.category)
    };
    let failures = new.iter().flat_map(|step| &step.node.problems);
    let mut failures = failures.filter(|problem| is_failed_text(problem) && !is_told(problem)).peekable();
    let first = *failures.peek()?;
    let pieces: BTreeSet<_> = failures.map(|problem| &problem.piece).collect();
    let name = name_of(branch.cast.content(), &first.piece);
    Some(Notice::PieceFailed { name, cause: first.detail.clone(), more: pieces.len() - 1 })
}

/// Returns whether a text of an author's was left out. One that ran away is told of as halted.
fn is_failed_text(problem: &PieceError) -> bool {
    matches!(problem.piece.parts().0, "card" | "greeting" | "lore" | "module" | "preset")
        && matches!(problem.category, Category::Syntax | Category::Exception | Category::Stack | Category::Output)
}

/// Returns the title of a lore entry, or else the piece's id.
fn name_of(cast: &Cast, piece: &PieceId) -> String {
    let books = cast.books.iter().enumerate();
    let mut entries = books.flat_map(|(index, book)| book.entries.iter().map(move |entry| (index, entry)));
    let entry = entries.find(|(index, entry)| PieceId::lore(*index, entry.uid) == *piece);
    entry.map_or_else(|| piece.to_string(), |(_, entry)| entry.label().to_string())
}

/// Names what is halted on the branch, apart from the pieces that the player has been `told` of.
pub fn halt_notice(branch: &Branch, told: &BTreeSet<PieceId>) -> Option<Notice> {
    let mut halted = branch.state.game.halted.difference(told);
    let script = branch.cast.game().script_name(halted.next()?).map(String::from);
    Some(Notice::Halted { script, more: halted.count() })
}

/// Returns what has become of the player's own changes, where that is not what they would expect.
pub fn untold_notices(untold: &Untold) -> Vec<Notice> {
    let mut notices = Vec::new();
    if !untold.overruled.is_empty() {
        notices.push(Notice::Overruled { variables: untold.overruled.clone() });
    }
    if !untold.left_behind.is_empty() {
        notices.push(Notice::LeftBehind { variables: untold.left_behind.clone() });
    }
    if !untold.inherited.is_empty() {
        notices.push(Notice::Inherited { settings: untold.inherited.to_vec() });
    }
    if untold.has_typed_update {
        notices.push(Notice::UpdateInEdit);
    }
    notices
}

fn of_update(branch: &Branch, effects: &ReplyEffects) -> Option<Notice> {
    if let Some(script) = effects.failed_schema.as_ref().and_then(|id| branch.cast.game().script_name(id)) {
        return Some(Notice::SchemaFailed { script: script.into() });
    }
    if effects.update.is_cut_off {
        return Some(Notice::UpdateCutOff);
    }
    let refusals = &effects.update.refusals;
    Some(Notice::UpdateRefused { count: refusals.len(), first: refusals.first()?.clone() })
}

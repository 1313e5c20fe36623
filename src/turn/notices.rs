//! Telling the player what went wrong with the game, and what they can do about it.

use std::collections::BTreeSet;

use super::reply::{ModelReply, Repair};
use super::settle::ReplyEffects;
use crate::chat::{PieceId, Setting, Untold};
use crate::live::Branch;
use crate::reply::code_span;
use crate::session::additions::plain;

/// Of a refusal or an error that is quoted.
const MAX_QUOTED_LETTERS: usize = 140;
/// How many variables a notice names.
const MAX_NAMED: usize = 5;

/// Returns what went wrong in settling the reply at the branch's tip.
pub fn of_reply(branch: &Branch, reply: &ModelReply, effects: &ReplyEffects) -> Vec<String> {
    let mut notices = untold_notices(&effects.before.game.untold);
    let shown = &reply.text.shown;
    if shown.text.trim().is_empty() && shown.calls.is_empty() && reply.continuation.is_none() {
        notices.push("the model wrote no story this time, only what is for the game; regenerate, or play on".into());
    }
    notices.extend(of_update(branch, effects));
    if let Repair::Failed(cause) = &reply.repair {
        let what = "the extra call for this reply's update failed, so the game state may be behind";
        notices.push(format!("{what}: {}", quoted(cause)));
    }
    let mut told = effects.before.game.halted.clone();
    told.extend(effects.failed_schema.clone());
    notices.extend(halt_notice(branch, &told));
    notices
}

/// Names what is halted on the branch, apart from the pieces that the player has been `told` of.
pub fn halt_notice(branch: &Branch, told: &BTreeSet<PieceId>) -> Option<String> {
    let mut halted = branch.state.game.halted.difference(told);
    let what = match branch.cast.game().script_name(halted.next()?) {
        Some(name) => format!("the card's script \"{}\"", plain(name)),
        None => "a template or rule of the card".into(),
    };
    Some(match halted.count() {
        0 => format!("{what} ran away and was halted; `/rp reload` tries it again"),
        more => format!("{what} and {more} more ran away and were halted; `/rp reload` tries them again"),
    })
}

/// Returns what has become of the player's own changes, where that is not what they would expect.
pub fn untold_notices(untold: &Untold) -> Vec<String> {
    let mut notices = Vec::new();
    if !untold.overruled.is_empty() {
        let what = format!("what you set by hand for {} went with the last reply", listed(&untold.overruled));
        notices.push(format!("{what}, which had changed it too; `/rp set` sets it again"));
    }
    if !untold.left_behind.is_empty() {
        let what =
            format!("what you set by hand for {} stays on the branch where you set it", listed(&untold.left_behind));
        notices.push(format!("{what}; `/rp set` sets it here"));
    }
    let inherited: BTreeSet<_> = untold.inherited.iter().map(name_of).collect();
    if !inherited.is_empty() {
        let names = Vec::from_iter(inherited).join(", ");
        notices.push(format!("what you changed on another branch of this story holds here too: {names}"));
    }
    if untold.has_typed_update {
        let what = "an edit changes text and never the game state, so the update in it was not applied";
        notices.push(format!("{what}; `/rp set` changes a value"));
    }
    notices
}

/// Returns what the player calls a setting.
fn name_of(setting: &Setting) -> &'static str {
    match setting {
        Setting::Note => "the author's note",
        Setting::Pins => "the pins",
        Setting::Persona => "the persona",
        Setting::Preset => "the preset",
        Setting::Modules => "the preset's switches",
        Setting::Mutes => "who is muted",
        Setting::Profile | Setting::Reload => "the reloaded profile",
        Setting::Messages(_) => "edited or hidden messages",
        Setting::Chapters | Setting::ChaptersCleared | Setting::Summary(_) => "the chapters",
        Setting::Values(_) | Setting::Imported => "other settings",
    }
}

fn listed(variables: &BTreeSet<String>) -> String {
    let named: Vec<_> = variables.iter().take(MAX_NAMED).map(|path| quoted(path)).collect();
    match variables.len() - named.len() {
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}

fn of_update(branch: &Branch, effects: &ReplyEffects) -> Option<String> {
    if let Some(name) = effects.failed_schema.as_ref().and_then(|id| branch.cast.game().script_name(id)) {
        return Some(format!("the card's schema script \"{}\" failed, so the game state was not changed", plain(name)));
    }
    if effects.update.is_cut_off {
        let what = "this reply's update was cut off, so the game state may be behind";
        return Some(format!("{what}; continue or regenerate it"));
    }
    let what = match effects.update.refusals.as_slice() {
        [] => return None,
        [only] => format!("a change to the game state was refused, {}", quoted(only)),
        all @ [first, ..] => format!("{} changes to the game state were refused, first {}", all.len(), quoted(first)),
    };
    Some(format!("{what}; regenerate, or use `/rp set`"))
}

/// Returns a model's or a provider's words as inert text. A notice can hold no round brackets.
fn quoted(text: &str) -> String {
    let text = text.replace('(', "[").replace(')', "]");
    let letters: Vec<char> = text.chars().collect();
    if letters.len() <= MAX_QUOTED_LETTERS {
        return code_span(&text);
    }
    // A refusal has its path at the start and its reason at the end.
    let start = String::from_iter(&letters[..MAX_QUOTED_LETTERS / 2]);
    let end = String::from_iter(&letters[letters.len() - MAX_QUOTED_LETTERS / 2..]);
    code_span(&format!("{start}…{end}"))
}

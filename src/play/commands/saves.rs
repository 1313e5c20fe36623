//! `/rp save` and `/rp unsave`.

use super::{CommandReply, Paragraph, refuse};
use crate::chat::{NodeId, Save, Setting};
use crate::live::{Branch, Result};
use crate::session::Notice;
use crate::words::{Phrase, phrase};

/// The most saves that a story can have.
pub const MAX_SAVES: usize = 100;
/// The longest name that a save can have.
pub const MAX_SAVE_LETTERS: usize = 60;
/// How many of the newest a refusal names.
const MAX_NAMED: usize = 8;

/// Lists the saves, or names the point at which the story stands.
pub fn save(branch: &mut Branch, name: &str) -> Result<CommandReply> {
    let saves = &branch.settings.saves;
    if name.is_empty() {
        let names = saves.iter().map(|save| Phrase::verbatim(&save.name));
        return Ok(match saves.as_slice() {
            [] => CommandReply::report(phrase!("command-saves-none")),
            _ => CommandReply::report(phrase!("command-saves")).then(Paragraph::listing(names)),
        });
    }
    if name.chars().count() > MAX_SAVE_LETTERS || name.contains(char::is_control) {
        return Err(refuse(phrase!("command-save-bad-name", limit = MAX_SAVE_LETTERS)));
    }
    if branch.tip() == NodeId::ROOT {
        return Err(refuse(phrase!("command-save-not-begun")));
    }
    let is_taken = branch.settings.save_named(name).is_some();
    if !is_taken && saves.len() >= MAX_SAVES {
        return Err(refuse(phrase!("command-save-too-many", limit = MAX_SAVES)));
    }
    let revision = branch.settings.revision();
    let save = Save { name: name.into(), node: branch.at.node, amendments: branch.at.amendments, revision };
    branch.revise(Setting::Saves, |settings| {
        settings.saves.retain(|other| !other.is_named(name));
        settings.saves.push(save);
    });
    let done = if is_taken { phrase!("command-save-moved") } else { phrase!("command-save-done") };
    Ok(CommandReply::change(done).then(Paragraph::quoting(format!("/rp load {name}"))))
}

/// Removes a save. The story at that point stays.
pub fn unsave(branch: &mut Branch, name: &str) -> CommandReply {
    if branch.settings.save_named(name).is_none() {
        return CommandReply::report(no_such_save(branch));
    }
    branch.revise(Setting::Saves, |settings| settings.saves.retain(|save| !save.is_named(name)));
    CommandReply::change(phrase!("command-unsave-done")).then(Paragraph::quoting(name))
}

/// Returns the refusal of a name that no save has.
pub fn no_such_save(branch: &Branch) -> Notice {
    Notice::NoSuchSave {
        names: branch.settings.saves.iter().rev().take(MAX_NAMED).map(|save| save.name.clone()).collect(),
    }
}

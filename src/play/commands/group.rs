//! `/rp next`, `/rp mute` and `/rp unmute`.

use std::sync::Arc;

use super::{CommandReply, Paragraph};
use crate::chat::Setting;
use crate::library::Library;
use crate::live::{Branch, Engine, Result};
use crate::session::{Notice, members_named};
use crate::words::{Phrase, phrase};

/// What a member is to be from now on.
#[derive(Clone, Copy, PartialEq)]
pub enum Voice {
    Muted,
    Unmuted,
}

/// Returns the name of the member that `/rp next` calls, if it names just one.
pub fn called(branch: &Branch, argument: &str) -> Option<Arc<str>> {
    Some(Arc::clone(&branch.cast.game().vocabulary.members[member(branch, argument)?]))
}

/// Mutes a member, or lets it speak again.
pub async fn switch(
    branch: &mut Branch,
    argument: &str,
    voice: Voice,
    library: &Library,
    engine: &Engine,
) -> Result<CommandReply> {
    let Some(index) = member(branch, argument) else { return Ok(ask_for_name(branch)) };
    let member = branch.cast.content().settings.members[index].clone();
    if member.muted == (voice == Voice::Muted) {
        return Ok(CommandReply::report(phrase!("command-so-already")).then(listing(branch)));
    }
    let mut choices = branch.settings.choices.clone();
    choices.muted.insert(member.card, voice == Voice::Muted);
    branch.choose(Setting::Mutes, choices, library).await?;
    branch.catch_up(engine).await?;
    Ok(CommandReply::change(phrase!("command-group-now")).then(listing(branch)))
}

fn member(branch: &Branch, argument: &str) -> Option<usize> {
    match members_named(&branch.cast.content().roster, argument).as_slice() {
        [only] => Some(*only),
        _ => None,
    }
}

/// Returns the answer to a command that names no one member.
pub fn ask_for_name(branch: &Branch) -> CommandReply {
    CommandReply::report(match branch.cast.game().vocabulary.members.as_slice() {
        [] => Notice::NotAGroup,
        members => Notice::NoSuchMember { members: members.to_vec() },
    })
}

fn listing(branch: &Branch) -> Paragraph {
    let members = branch.cast.content().roster.members.iter();
    Paragraph::listing(members.map(|member| {
        if member.is_muted {
            phrase!("command-group-muted", name = member.name)
        } else {
            Phrase::verbatim(&member.name)
        }
    }))
}

//! `/rp next`, `/rp mute` and `/rp unmute`.

use std::sync::Arc;

use super::{CommandReply, refuse, verbatim};
use crate::chat::Setting;
use crate::library::Library;
use crate::live::{Branch, Engine, Result, SessionError};
use crate::session::{additions, members_named};

/// What a member is to be from now on.
#[derive(Clone, Copy, PartialEq)]
pub enum Voice {
    Muted,
    Unmuted,
}

/// Returns the name of the member that `/rp next` calls.
pub fn called(branch: &Branch, argument: &str) -> Result<Arc<str>> {
    Ok(Arc::clone(&branch.cast.game().vocabulary.members[member(branch, argument)?]))
}

/// Mutes a member, or lets it speak again.
pub async fn switch(
    branch: &mut Branch,
    argument: &str,
    voice: Voice,
    library: &Library,
    engine: &Engine,
) -> Result<CommandReply> {
    let index = member(branch, argument)?;
    let member = branch.cast.content().settings.members[index].clone();
    if member.muted == (voice == Voice::Muted) {
        return Ok(CommandReply::report(format!("Nothing was changed, as it is so already:\n\n{}", listing(branch))));
    }
    let mut choices = branch.settings.choices.clone();
    choices.muted.insert(member.card, voice == Voice::Muted);
    branch.choose(Setting::Mutes, choices, library).await?;
    branch.catch_up(engine).await?;
    Ok(CommandReply::change(format!("The group is now:\n\n{}", listing(branch))))
}

fn member(branch: &Branch, argument: &str) -> Result<usize> {
    match members_named(&branch.cast.content().roster, argument).as_slice() {
        [only] => Ok(*only),
        _ => Err(ask_for_name(branch)),
    }
}

/// Refuses a command that names no one member. A notice cannot be mistaken for a reply, even with no mark.
pub fn ask_for_name(branch: &Branch) -> SessionError {
    let reason = match branch.cast.content().roster.names(|_| true).as_str() {
        "" => "that command is for groups, and this story has one character".into(),
        names => format!("name one of the group's members: {}", additions::plain(names)),
    };
    refuse(additions::notice(&reason).trim())
}

fn listing(branch: &Branch) -> String {
    let members = branch.cast.content().roster.members.iter();
    let lines = members.map(|member| format!("{}{}", member.name, if member.is_muted { " (muted)" } else { "" }));
    verbatim(&lines.collect::<Vec<_>>().join("\n"))
}

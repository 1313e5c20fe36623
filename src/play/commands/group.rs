//! `/rp next`, `/rp mute` and `/rp unmute`.

use std::sync::Arc;

use super::settings::adopt;
use super::{CommandReply, refuse, verbatim};
use crate::library::Library;
use crate::live::{Branch, Result, SessionError};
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
pub async fn switch(branch: &mut Branch, argument: &str, voice: Voice, library: &Library) -> Result<CommandReply> {
    let index = member(branch, argument)?;
    let mut settings = branch.cast.content().settings.clone();
    if settings.members[index].muted == (voice == Voice::Muted) {
        return Ok(CommandReply::report(format!("Nothing was changed, as it is so already:\n\n{}", listing(branch))));
    }
    settings.members[index].muted = voice == Voice::Muted;
    adopt(branch, settings, library).await?;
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

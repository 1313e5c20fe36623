//! `/rp lock` and `/rp unlock`.

use serde_json::Value;

use super::{CommandReply, Paragraph, refuse};
use crate::chat::{Setting, VariablePath};
use crate::live::{Branch, Result, SessionError};
use crate::state::find_variable;
use crate::words::{Phrase, phrase};

/// The most values that can be locked, as each is named in every call to the tracker.
pub const MAX_LOCKS: usize = 50;

/// Lists the values that are locked, or keeps replies from changing one more.
pub fn lock(branch: &mut Branch, argument: &str) -> Result<CommandReply> {
    if argument.is_empty() {
        return Ok(with_listing(CommandReply::report, branch));
    }
    let path = find_variable(&branch.state, argument).map_err(SessionError::Disallowed)?;
    // An item's place changes when another leaves, and the lock would pass to its neighbour.
    if let Some(list) = array_above(&path, branch) {
        return Err(refuse(phrase!("command-lock-in-list", list = list.to_string())));
    }
    let path = path.to_string();
    if branch.settings.locks.contains(&path) {
        return Ok(with_listing(CommandReply::report, branch));
    }
    if branch.settings.locks.len() >= MAX_LOCKS {
        return Err(refuse(phrase!("command-lock-too-many", limit = MAX_LOCKS)));
    }
    branch.revise(Setting::Locks, |settings| settings.locks.push(path));
    Ok(with_listing(CommandReply::change, branch))
}

/// Lets replies change a value again or, with `all`, every one.
pub fn unlock(branch: &mut Branch, argument: &str) -> Result<CommandReply> {
    // The state may have lost the value since, so what was written counts too.
    let found = find_variable(&branch.state, argument).map(|path| path.to_string());
    let is_meant = |lock: &String| lock == argument || found.as_ref() == Ok(lock);
    let locks = &branch.settings.locks;
    let is_all = argument.eq_ignore_ascii_case("all") && !locks.iter().any(is_meant);
    let kept: Vec<_> = locks.iter().filter(|lock| !is_all && !is_meant(lock)).cloned().collect();
    if kept.len() == locks.len() {
        return Ok(with_listing(
            |listing| CommandReply::report(phrase!("command-unlock-unknown")).then(listing),
            branch,
        ));
    }
    branch.revise(Setting::Locks, |settings| settings.locks = kept);
    Ok(with_listing(CommandReply::change, branch))
}

/// Returns the outermost array that a path leads into.
fn array_above(path: &VariablePath, branch: &Branch) -> Option<VariablePath> {
    let data = branch.state.variables.stat_data()?;
    let mut above = (1..path.0.len()).map(|length| VariablePath(path.0[..length].into()));
    above.find(|holder| holder.get(data).is_some_and(Value::is_array))
}

/// Returns an answer that `opens` with a heading, and goes on with the locked paths.
fn with_listing(opens: impl FnOnce(Phrase) -> CommandReply, branch: &Branch) -> CommandReply {
    match branch.settings.locks.as_slice() {
        [] => opens(phrase!("command-lock-none")),
        locks => opens(phrase!("command-lock-list")).then(Paragraph::quoting(locks.join("\n"))),
    }
}

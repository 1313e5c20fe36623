//! What locating does for a client that brings its own character.

use std::collections::HashSet;

use super::Locator;
use super::find::{LocatedHistory, SessionMatch};
use crate::chat::{AmendedBy, ClientPrompt, ClientText, Message, State};
use crate::content::Role;
use crate::live::{Branch, Result};
use crate::session::additions::{self, Mark};
use crate::session::{Command, SentHistory, is_edit_of, is_version_of};
use crate::turn::ResolvedRequest;

impl Locator {
    /// Moves a last reply that we never wrote out of a site's messages: it is the player's prefill.
    pub async fn take_prefill(&self, resolved: &mut ResolvedRequest) -> Result<()> {
        let messages = &resolved.request.chat.messages;
        let mut spoken = messages.iter().enumerate().rev().filter(|(_, message)| message.role != Role::System);
        // With nothing before it, it is the greeting.
        let (Some((index, last)), Some((_, before))) = (spoken.next(), spoken.next()) else { return Ok(()) };
        if resolved.site.is_none() || last.role != Role::Assistant || last.extras.is_some() || has_our_signs(last) {
            return Ok(());
        }
        let is_unanswerable = |command: Command| !command.asks_for_reply();
        let follows_command = before.role == Role::User && Command::parse(&before.text).is_some_and(is_unanswerable);
        if !follows_command && is_known_reply(&self.find(resolved).await?, last).await? {
            return Ok(());
        }
        let prefill = resolved.request.chat.messages.remove(index);
        if let Some(site) = &mut resolved.site {
            site.prefill = prefill.text.trim().into();
        }
        Ok(())
    }
}

fn has_our_signs(reply: &Message) -> bool {
    Mark::split(&reply.text).is_some() || additions::ends_with_any(&reply.text)
}

/// Returns whether a history's last message is a reply of its Session: whole, cut short or lightly edited.
async fn is_known_reply((history, found): &LocatedHistory, last: &Message) -> Result<bool> {
    let Some(SessionMatch { session, anchor }) = found else { return Ok(false) };
    let Some(sent) = history.messages.last().filter(|_| anchor.covered == history.messages.len()) else {
        return Ok(false);
    };
    if session.tree(|tree| tree.outline(anchor.node).is_some_and(|node| sent.matches(node))) {
        return Ok(true);
    }
    // A model that repeats its prefill writes a reply which begins with it.
    let was_prefill = *session.latest_state(anchor.node).await?.layout.client_text.prefill == *last.text.trim();
    Ok(!was_prefill && is_edit_of(&sent.message, &*session.node(anchor.node).await?))
}

/// Returns whether a history has both another greeting and another system text than the Session that was found.
///
/// That tells apart two characters who have one name, or none.
pub async fn has_other_character(
    history: &SentHistory,
    SessionMatch { session, anchor }: &SessionMatch,
) -> Result<bool> {
    let greeting = history.messages.first().filter(|first| first.role() == Role::Assistant && history.mark.is_none());
    let Some(greeting) = greeting.filter(|_| !history.keeps_greeting) else { return Ok(false) };
    if session.tree(|tree| tree.upwards(anchor.node).any(|node| is_version_of(tree, greeting, node))) {
        return Ok(false);
    }
    let state = session.latest_state(anchor.node).await?;
    let known = state.layout.client_text.steady.as_deref().unwrap_or_default();
    let sent: HashSet<_> = history.system_text.lines().map(str::trim).collect();
    let missing: usize = known.lines().filter(|line| !sent.contains(line.trim())).map(str::len).sum();
    Ok(missing > known.len() / 2 && session.casts().load(&state.cast).await?.content().client_character.is_some())
}

/// Keeps the client's character in a story that has had only commands, so that its stage can play it.
pub fn keep_character(branch: &mut Branch, sent: &ClientPrompt) -> Result<()> {
    let is_unknown = branch.state.layout.client_text.steady.is_none();
    if !is_unknown || sent.system.is_empty() || branch.cast.content().client_character.is_none() {
        return Ok(());
    }
    let mut layout = (*branch.state.layout).clone();
    layout.client_text = ClientText::from(sent);
    branch.amend(AmendedBy::Client, State { layout: layout.into(), ..branch.state.clone() }).map(drop)
}

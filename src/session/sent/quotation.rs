//! A reply that a client has turned into a quotation, for a provider that wants the user to speak first.

use crate::chat::Message;
use crate::content::Role;

/// Returns the messages as they were before a client folded a leading reply into the first user message as a quotation.
pub fn unfold(messages: &[Message]) -> Option<Vec<Message>> {
    let at = messages.iter().position(|message| message.role != Role::System)?;
    let first = Some(&messages[at]).filter(|first| first.role == Role::User && first.text.starts_with("> "))?;
    let quoted_length = first.text.split_inclusive('\n').take_while(|line| line.starts_with('>')).map(str::len).sum();
    let (quoted, rest) = first.text.split_at(quoted_length);
    let reply: String =
        quoted.split_inclusive('\n').map(|line| line.strip_prefix("> ").unwrap_or(&line[1..])).collect();
    let pair = [Message::new(Role::Assistant, reply), first.with_text(rest.trim_start())];
    (!rest.trim().is_empty()).then(|| [&messages[..at], &pair, &messages[at + 1..]].concat())
}

//! `/rp hide` and `/rp unhide`.

use super::{CommandReply, Paragraph, one_line, refuse};
use crate::live::{Branch, Result};
use crate::session::{PathNode, updates};
use crate::words::{Phrase, phrase};

const MAX_LISTED: usize = 20;
const PREVIEW_CHARS: usize = 60;

/// Hides from the model every message so far that holds the text, in any case.
pub fn hide(branch: &mut Branch, text: &str) -> Result<CommandReply> {
    if text.is_empty() {
        return Err(refuse(phrase!("command-hide-usage")));
    }
    let mut found = holding(branch, text);
    let has_hidden_one = found.iter().any(|(_, step)| step.node.hidden);
    found.retain(|(_, step)| !step.node.hidden && !step.node.message.is_in_call_chain());
    if found.is_empty() {
        return Err(refuse(if has_hidden_one {
            phrase!("command-hide-already")
        } else {
            phrase!("command-hide-no-match")
        }));
    }
    branch.hide(found.iter().map(|(_, step)| step.node.id).collect());
    Ok(CommandReply::change(phrase!("command-hide-done")).then(listing(&found)))
}

/// Lets the model read the messages that the player hid or, given a text, those of them that hold it.
pub fn unhide(branch: &mut Branch, text: &str) -> Result<CommandReply> {
    let mut found = holding(branch, text);
    found.retain(|(_, step)| branch.settings.hidden.contains(&step.node.id));
    if found.is_empty() {
        return Err(refuse(if text.is_empty() {
            phrase!("command-unhide-none")
        } else {
            phrase!("command-unhide-no-match")
        }));
    }
    let mut ids: Vec<_> = found.iter().map(|(_, step)| step.node.id).collect();
    if text.is_empty() {
        // Other swipes may have hidden messages too.
        ids = branch.settings.hidden.iter().copied().collect();
    }
    branch.unhide(ids);
    Ok(CommandReply::change(phrase!("command-unhide-done")).then(listing(&found)))
}

/// Returns the messages that hold the text, each with its number in the story.
fn holding(branch: &Branch, text: &str) -> Vec<(usize, PathNode)> {
    let wanted = one_line(text).to_lowercase();
    (1..).zip(branch.story()).filter(|(_, step)| words_of(step).to_lowercase().contains(&wanted)).collect()
}

fn words_of(step: &PathNode) -> String {
    one_line(&updates::without_blocks(&step.node.message.text))
}

fn listing(messages: &[(usize, PathNode)]) -> Paragraph {
    let line = |(number, step): &(usize, PathNode)| {
        let words = words_of(step);
        match words.char_indices().nth(PREVIEW_CHARS) {
            Some((end, _)) => format!("{number}. {}…", &words[..end]),
            None => format!("{number}. {words}"),
        }
    };
    let mut lines: Vec<_> = messages.iter().take(MAX_LISTED).map(line).map(Phrase::Verbatim).collect();
    if lines.len() < messages.len() {
        lines.push(phrase!("command-hide-more", count = messages.len() - lines.len()));
    }
    Paragraph::Listing(lines)
}

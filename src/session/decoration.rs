//! The times and names that some clients put around every message, anew on each request.
//!
//! A story's own text can look just like them. So this only offers other readings of a history, and a reading counts
//! only where the Session's tree bears it out.

use std::sync::LazyLock;

use regex::Regex;

use super::Command;
use super::fingerprint::fingerprint;
use crate::chat::{Fingerprint, Message};
use crate::content::Role;

/// How many decorations may stand before a message, and how many after it.
const MOST_BEFORE: usize = 3;
const MOST_AFTER: usize = 2;

/// A short text in brackets or tags.
const ENCLOSED: &str = concat!(
    r"\[[^\[\]\n]{1,80}\]|\([^()\n]{1,80}\)|\{[^{}\n]{1,80}\}|【[^】\n]{1,80}】|<!--[^\n]{1,80}?-->|",
    r"<\w[^<>\n]{0,80}>[^<>\n]{1,80}</[\w-]+>|<[^<>\n]{1,80}>|\*{1,2}[^*\n]{1,80}\*{1,2}|_[^_\n]{1,80}_"
);
/// A date or a time in figures.
const FIGURES: &str = concat!(
    r"(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4}[T, ]*)?\d\d?:\d\d(?::\d\d(?:\.\d+)?)?",
    r"(?: ?(?i:[ap]m|utc|gmt)\b|Z|[-+]\d\d:?\d\d)*|\d{4}-\d\d-\d\d|\d{10,19}"
);

/// Each form of what may open a message, with what sets it apart. The first that fits counts.
static OPENINGS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
    let line = r"[^\n]{0,60}\d[^\n]{0,40}\n";
    let name = r"[^\n]{1,40}?(?::\s|：)";
    [ENCLOSED, FIGURES, name, line].map(|form| pattern(&format!(r"^\s*(?:{form})(?: ?[-–—|:] )?\s*")))
});
static ENDINGS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
    let line = r"\n[^\n]{1,80}";
    [ENCLOSED, FIGURES, line].map(|form| pattern(&format!(r"(?: [-–—|@] )?\s*(?:{form})\s*$")))
});
/// What a decoration must hold to count as a time.
static TIME: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\d|\b(?:now|ago|today|yesterday)\b|刚刚"));

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

/// Returns the messages as they would be without each decoration that all their replies could have.
pub fn undecorated_readings(messages: &[Message]) -> Vec<Vec<Message>> {
    let of_role = |role| messages.iter().filter(move |message| message.role == role && !message.text.is_empty());
    // One reply alone could have been edited so.
    let has_one_reply = of_role(Role::Assistant).nth(1).is_none();
    let mut readings = Vec::new();
    for after in 0..=MOST_AFTER {
        for before in usize::from(after == 0)..=MOST_BEFORE {
            let fits = |message: &Message| strip(&message.text, before, after).is_some();
            if of_role(Role::Assistant).all(fits) && (!has_one_reply || of_role(Role::User).any(fits)) {
                let read = |message: &Message| match strip(&message.text, before, after) {
                    Some(text) if message.role == Role::Assistant => message.with_text(text),
                    _ => message.clone(),
                };
                readings.push(messages.iter().map(read).collect());
            }
        }
    }
    readings
}

/// Returns the fingerprint of a player's line without the times around it, or `None` if it has none.
pub fn unstamped(line: &Message) -> Option<Fingerprint> {
    let mut text = &*line.text;
    let mut kept = String::new();
    let mut has_time = false;
    for _ in 0..MOST_BEFORE {
        let Some((opening, rest)) = split_opening(text) else { break };
        if TIME.is_match(opening) {
            has_time = true;
        } else {
            kept.push_str(opening);
        }
        text = rest;
    }
    if let Some(rest) = without_ending(text) {
        has_time = true;
        text = rest;
    }
    has_time.then(|| fingerprint(&line.with_text(kept + text)))
}

/// Leaves only the command in each of the player's messages that is a decorated one.
pub fn undecorate_commands(messages: &mut [Message]) {
    let is_command = |text: &&str| Command::parse(text).is_some();
    let ends_in_time = |line: &Message| without_ending(&line.text).is_some();
    // A command's own argument may end in a time, so that goes only if the player's other messages have one too.
    let lines = || messages.iter().rev().filter(|message| message.role == Role::User);
    let all_end_in_times = lines().all(ends_in_time) && lines().any(|line| !takes_any_text(&line.text));
    for line in messages.iter_mut().filter(|line| line.role == Role::User && line.text.contains("/rp")) {
        let Some(mut command) = (0..=MOST_BEFORE).filter_map(|count| strip(&line.text, count, 0)).find(is_command)
        else {
            continue;
        };
        if all_end_in_times {
            command = without_ending(command).filter(is_command).unwrap_or(command);
        }
        *line = line.with_text(command);
    }
}

/// Returns whether a message is a command whose argument may well end in a number or a time.
fn takes_any_text(message: &str) -> bool {
    let command = (0..=MOST_BEFORE).find_map(|count| Command::parse(strip(message, count, 0)?));
    command.is_some_and(|command| !command.is_start())
}

fn strip(mut text: &str, before: usize, after: usize) -> Option<&str> {
    for _ in 0..before {
        text = split_opening(text)?.1;
    }
    for _ in 0..after {
        text = without_ending(text)?;
    }
    Some(text)
}

/// Returns what could be a decoration at the start of a text, and the rest, of which there must be some.
fn split_opening(text: &str) -> Option<(&str, &str)> {
    let mut splits = OPENINGS.iter().filter_map(|opening| Some(text.split_at(opening.find(text)?.end())));
    splits.find(|(_, rest)| !rest.is_empty())
}

/// Returns a text without the time at its end, if it has one and more than that.
fn without_ending(text: &str) -> Option<&str> {
    let mut endings = ENDINGS.iter().filter_map(|ending| ending.find(text));
    let time = endings.find(|ending| ending.start() > 0 && TIME.is_match(ending.as_str()))?;
    Some(&text[..time.start()])
}

#[cfg(test)]
mod tests {
    use super::*;

    const FORMS: [&str; 12] = [
        "[12:0#] TEXT",
        "[Thu 31 Dec, 9:0# PM] Sam: TEXT",
        "Sam: [12:0#] TEXT",
        "Sam (12:0#): TEXT",
        "2026-12-31T09:00:0#Z TEXT",
        "12:0# - TEXT",
        "<time>2026-12-31 09:0#</time>\nTEXT",
        "Current time: Thursday, 9:0#\n\nTEXT",
        "TEXT (# minutes ago)",
        "TEXT\n\nSent at 09:0#",
        "TEXT - 09:0#",
        "**Sam:** TEXT\n\n*09:0#*",
    ];

    fn decorated(form: &str, digit: &str, role: Role, text: &str) -> Message {
        Message::new(role, form.replace('#', digit).replace("TEXT", text))
    }

    #[test]
    fn one_reading_gives_the_replies_back() {
        let replies = ["[Day 3] *She nods.* Well: yes.", "No (not 2)"];
        for form in FORMS {
            let sent = replies.map(|reply| decorated(form, "1", Role::Assistant, reply));
            let bare = replies.map(|reply| Message::new(Role::Assistant, reply));
            assert!(undecorated_readings(&sent).contains(&bare.to_vec()), "{form}");
        }
    }

    #[test]
    fn a_line_is_the_same_at_any_time_and_differs_by_its_words() {
        for form in FORMS {
            let key = |digit, text| unstamped(&decorated(form, digit, Role::User, text)).unwrap();
            assert_eq!(key("1", "*nods* I wait."), key("2", "*nods* I wait."), "{form}");
            assert_ne!(key("1", "*nods* I wait."), key("1", "*bows* I wait."), "{form}");
        }
    }

    #[test]
    fn a_command_loses_its_decoration_and_keeps_its_argument() {
        for form in FORMS {
            let mut sent = ["Hello.", "/rp set hp 5"].map(|text| decorated(form, "1", Role::User, text));
            undecorate_commands(&mut sent);
            assert_eq!(&*sent[1].text, "/rp set hp 5", "{form}");
        }
        let mut sent = ["Hello.", "/rp note Meet at 5:00"].map(|text| Message::new(Role::User, text));
        undecorate_commands(&mut sent);
        assert_eq!(&*sent[1].text, "/rp note Meet at 5:00");
    }
}

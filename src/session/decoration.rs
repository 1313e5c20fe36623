//! The times and names that some clients put around every message, anew on each request.
//!
//! A story's own text can look just like them. So this only offers other readings of a history, and a reading counts
//! only where the Session's tree bears it out.

use std::sync::LazyLock;

use regex::Regex;

use super::fingerprint::fingerprint;
use super::{Command, additions};
use crate::chat::{Fingerprint, Message};
use crate::content::Role;

/// How many decorations may stand before a message, and how many after it.
const MOST_BEFORE: usize = 3;
const MOST_AFTER: usize = 2;
/// No decoration is longer.
const LONGEST_BYTES: usize = 80;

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

/// Any few words that end in a number, with the signs after it.
const FIRST_NUMBER: &str = r"[^\n\d]{0,40}\d(?:[\d:./, -]*\d)?[^\s\w]*(?: [^\s\w]+)?\s";
/// A number with signs around it.
const LAST_NUMBER: &str = r"\s[^\s\w]+\d\S{0,30}";

/// The forms of what may open a message, with what sets each apart. The last is a whole line.
static OPENINGS: LazyLock<[Regex; 5]> = LazyLock::new(|| {
    let name = r"[^\n]{1,40}?(?::\s|：)";
    let line = r"[^\n]{0,60}\d[^\n]{0,40}\n";
    [ENCLOSED, FIGURES, name, FIRST_NUMBER, line].map(|form| pattern(&format!(r"^\s*(?:{form})(?: ?[-–—|:] )?\s*")))
});
/// The forms of what may end a message. The last is a whole line.
static ENDINGS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
    let line = r"\n[^\n]{1,80}";
    [ENCLOSED, FIGURES, LAST_NUMBER, line].map(|form| pattern(&format!(r"(?: [-–—|@] )?\s*(?:{form})\s*$")))
});
/// What a decoration must hold to count as a time.
static TIME: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\d|\b(?:now|ago|today|yesterday)\b|刚刚"));
/// What is surely a time, even where nothing encloses it.
static CLOCK: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"{FIGURES}|\d \w+ ago")));

/// A history with one decoration taken off each of its replies.
pub struct Reading {
    pub messages: Vec<Message>,
    /// Whether each of the player's lines has such a decoration too.
    pub is_on_lines_too: bool,
    /// Whether it is a time, and not only a name.
    pub is_time: bool,
}

/// One guess at what a client has put around a message.
#[derive(Clone, Copy, Default)]
struct Decoration {
    before: usize,
    after: usize,
    /// Whether a whole line is taken off, where a part of it could be.
    takes_lines: bool,
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

/// Returns the messages as they would be without each decoration that all their replies could have.
pub fn undecorated_readings(messages: &[Message]) -> Vec<Reading> {
    let of_role = |role| messages.iter().filter(move |message| message.role == role && !message.text.is_empty());
    let mut readings: Vec<Reading> = Vec::new();
    for guess in Decoration::all().filter(|guess| guess.before + guess.after > 0) {
        let fits = |message: &Message| guess.strip(&message.text).is_some();
        if !of_role(Role::Assistant).all(fits) {
            continue;
        }
        let read = |message: &Message| match guess.strip(&message.text) {
            Some(text) if message.role == Role::Assistant => message.with_text(text),
            _ => message.clone(),
        };
        let undecorated: Vec<_> = messages.iter().map(read).collect();
        if readings.iter().all(|known| known.messages != undecorated) {
            let lines: Vec<_> = of_role(Role::User).filter(|line| Command::parse(&line.text).is_none()).collect();
            let is_on_lines_too = !lines.is_empty() && lines.into_iter().all(fits);
            let lost_time = |(sent, read): (&Message, &Message)| {
                TIME.find_iter(&sent.text).count() > TIME.find_iter(&read.text).count()
            };
            let mut replies = messages.iter().zip(&undecorated).filter(|(sent, _)| sent.role == Role::Assistant);
            let is_time = replies.next_back().is_some_and(lost_time);
            readings.push(Reading { messages: undecorated, is_on_lines_too, is_time });
        }
    }
    readings
}

/// Returns the fingerprint of a player's line without the time before it or else after it, or `None` if it has none.
///
/// Only one time is taken off, since a second would be the player's own.
pub fn unstamped(line: &Message) -> Option<Fingerprint> {
    let by_parts = Decoration::default();
    let mut text = &*line.text;
    for _ in 0..MOST_BEFORE {
        let Some((opening, rest)) = by_parts.split_opening(text) else { break };
        let is_enclosed_time = OPENINGS[0].is_match(opening) && TIME.is_match(opening);
        if is_enclosed_time || CLOCK.is_match(opening) {
            let names = &line.text[..line.text.len() - text.len()];
            return Some(fingerprint(&line.with_text(format!("{names}{rest}"))));
        }
        text = rest;
    }
    if let Some(text) = by_parts.without_ending(&line.text) {
        return Some(fingerprint(&line.with_text(text)));
    }
    // The words before a bare number may well be the player's.
    let (opening, rest) = line.text.split_at(OPENINGS[3].find(&line.text)?.end());
    Some(fingerprint(&line.with_text(opening.replace(|letter: char| letter.is_ascii_digit(), "") + rest)))
}

/// Returns whether a text is nothing but a time, as a client would put after a message.
pub fn is_time(text: &str) -> bool {
    let is_enclosed = ENDINGS[0].find(text).is_some_and(|found| found.start() == 0);
    text.trim().lines().count() == 1
        && text.len() <= LONGEST_BYTES
        && (CLOCK.is_match(text) || is_enclosed && TIME.is_match(text))
}

/// Leaves only the command in each of the player's messages that is a decorated one. Returns whether any was.
pub fn undecorate_commands(messages: &mut [Message]) -> bool {
    let by_lines = Decoration { takes_lines: true, ..Decoration::default() };
    let ends_in_time = |message: &Message| by_lines.without_ending(&message.text).is_some();
    // A command's own argument may end in a time, so that goes only if the other messages have one too.
    let spoken = || messages.iter().rev().filter(|message| message.role != Role::System);
    let could_not_mean_it = |message: &Message| command_in(&message.text).is_none_or(|(_, command)| command.is_start());
    let all_end_in_times = spoken().filter(|message| message.role == Role::User).all(ends_in_time)
        && spoken().any(|message| ends_in_time(message) && could_not_mean_it(message));
    let mut has_decorated_one = false;
    for line in messages.iter_mut().filter(|line| line.role == Role::User) {
        let Some((mut text, _)) = command_in(&line.text) else { continue };
        if all_end_in_times {
            text = by_lines.without_ending(text).unwrap_or(text);
        }
        if text.len() < line.text.len() {
            *line = line.with_text(text);
            has_decorated_one = true;
        }
    }
    has_decorated_one
}

/// Returns the command in a message, and the text from where it begins, if only decorations stand before that.
fn command_in(message: &str) -> Option<(&str, Command)> {
    if !message.contains('/') {
        return None;
    }
    let mut texts = Decoration::all().filter(|guess| guess.after == 0).filter_map(|guess| guess.strip(message));
    texts.find_map(|text| Some((text, Command::parse(text)?)))
}

impl Decoration {
    /// Returns every guess, the least first.
    fn all() -> impl Iterator<Item = Self> {
        let counts = (0..=MOST_AFTER).flat_map(|after| (0..=MOST_BEFORE).map(move |before| (before, after)));
        counts.flat_map(|(before, after)| [false, true].map(|takes_lines| Self { before, after, takes_lines }))
    }

    fn strip(self, mut text: &str) -> Option<&str> {
        for _ in 0..self.before {
            text = self.split_opening(text)?.1;
        }
        for _ in 0..self.after {
            text = self.without_ending(text)?;
        }
        Some(text)
    }

    /// Returns what could be a decoration at the start of a text, and the rest, of which there must be some.
    fn split_opening(self, text: &str) -> Option<(&str, &str)> {
        let mut splits = self.in_order(&*OPENINGS).filter_map(|opening| Some(text.split_at(opening.find(text)?.end())));
        splits.find(|(_, rest)| !rest.is_empty())
    }

    /// Returns a text without the time at its end, if it has one and more than that.
    fn without_ending(self, text: &str) -> Option<&str> {
        let mut endings = self.in_order(&*ENDINGS).filter_map(|ending| ending.find(text));
        let time = endings.find(|ending| ending.start() > 0 && TIME.is_match(ending.as_str()))?;
        // Our own marks and statuses hold figures too.
        (!additions::ends_with_any(text)).then(|| &text[..time.start()])
    }

    fn in_order(self, forms: &[Regex]) -> impl Iterator<Item = &Regex> {
        forms.last().filter(|_| self.takes_lines).into_iter().chain(forms)
    }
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
            assert!(undecorated_readings(&sent).iter().any(|reading| reading.messages == bare), "{form}");
        }
    }

    #[test]
    fn a_line_is_the_same_at_any_time_and_differs_by_its_words() {
        for form in FORMS {
            let key = |digit, text| unstamped(&decorated(form, digit, Role::User, text)).unwrap();
            assert_eq!(key("1", "*nods* I wait."), key("2", "*nods* I wait."), "{form}");
            assert_ne!(key("1", "*nods* I wait."), key("1", "*bows* I wait."), "{form}");
            assert_ne!(key("1", "I pay 5: so.\nI roll 5"), key("2", "I pay 6: so.\nI roll 5"), "{form}");
            assert_ne!(key("1", "I roll (5)"), key("2", "I roll (6)"), "{form}");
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

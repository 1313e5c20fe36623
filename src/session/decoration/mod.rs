//! The times and names that some clients put around every message, anew on each request.
//!
//! A story's own text can look just like them. So this only offers other readings of a history, and a reading counts
//! only where the Session's tree bears it out.

mod forms;

use super::Command;
use super::fingerprint::fingerprint;
use crate::chat::{Fingerprint, Message};
use crate::content::Role;
pub use forms::is_time;
use forms::{Guess, MOST_BEFORE, count_times, outline_around, without_digits, without_first_number};

/// A history with one decoration taken off each of its replies.
pub struct Reading {
    pub messages: Vec<Message>,
    /// Whether the player's last line has one of the same form.
    pub is_on_lines_too: bool,
    /// Whether it is a time, and not only a name.
    pub is_time: bool,
}

/// Returns the messages as they would be without each decoration that all their replies could have.
pub fn undecorated_readings(messages: &[Message]) -> Vec<Reading> {
    let is_reply = |message: &&Message| message.role == Role::Assistant && !message.text.is_empty();
    let is_line = |message: &&Message| message.role == Role::User && Command::parse(&message.text).is_none();
    let Some(last_reply) = messages.iter().rfind(is_reply) else { return Vec::new() };
    let last_line = messages.iter().rfind(is_line);
    let mut readings: Vec<Reading> = Vec::new();
    for guess in Guess::all() {
        let read = |message: &Message| {
            if is_reply(&message) {
                Some(message.with_text(guess.strip(&message.text)?))
            } else {
                Some(message.clone())
            }
        };
        let Some(undecorated) = messages.iter().map(read).collect::<Option<Vec<_>>>() else { continue };
        if readings.iter().all(|known| known.messages != undecorated) {
            let form_on = |message: &Message| Some(outline_around(&message.text, guess.strip(&message.text)?));
            let kept = guess.strip(&last_reply.text).unwrap_or_default();
            readings.push(Reading {
                messages: undecorated,
                is_on_lines_too: last_line.is_some_and(|line| form_on(line) == form_on(last_reply)),
                is_time: count_times(kept) < count_times(&last_reply.text),
            });
        }
    }
    readings
}

/// Returns the fingerprint of a player's line without the time before it or else after it, or `None` if it has none.
///
/// Only one time is taken off, since a second would be the player's own.
pub fn unstamped(line: &Message) -> Option<Fingerprint> {
    let by_parts = Guess::default();
    let mut names = String::new();
    let mut text = &*line.text;
    for _ in 0..MOST_BEFORE {
        let Some((opening, rest)) = by_parts.split_opening(text) else { break };
        if is_time(opening) {
            return Some(fingerprint(&line.with_text(names + rest)));
        }
        names.push_str(opening);
        text = rest;
    }
    let text = by_parts.without_ending(&line.text).map(String::from).or_else(|| without_first_number(&line.text))?;
    Some(fingerprint(&line.with_text(text)))
}

/// Leaves only the command in each of the player's messages that is a decorated one. Returns whether any was.
pub fn undecorate_commands(messages: &mut [Message]) -> bool {
    let spoken = || messages.iter().rev().filter(|message| message.role != Role::System);
    let ends_in_time = |message: &Message| Guess::BY_LINES.without_ending(&message.text).is_some();
    // A command's own argument may end in a time, so that goes only if the other messages have one too.
    let could_not_mean_it = |message: &Message| {
        split_command(&message.text).and_then(|(_, text)| Command::parse(text)).is_none_or(|command| command.is_start())
    };
    let all_end_in_times = spoken().filter(|message| message.role == Role::User).all(ends_in_time)
        && spoken().any(|message| ends_in_time(message) && could_not_mean_it(message));
    let is_alone = spoken().nth(1).is_none();

    let lines: Vec<_> = (0..messages.len()).filter(|index| messages[*index].role == Role::User).collect();
    let mut commands = Vec::new();
    for (place, &index) in lines.iter().enumerate() {
        let Some((opening, mut text)) = split_command(&messages[index].text) else { continue };
        // Words such as "She said: " are the player's own, unless the message beside it opens with them too.
        let neighbour =
            lines.get(if place == 0 { 1 } else { place - 1 }).map(|other| without_digits(&messages[*other].text));
        let is_shared = neighbour.is_some_and(|other| other.starts_with(&without_digits(opening)));
        if !opening.is_empty() && !is_shared && !is_time(opening) && !is_alone {
            continue;
        }
        if all_end_in_times {
            text = Guess::BY_LINES.without_ending(text).unwrap_or(text);
        }
        if text.len() < messages[index].text.len() {
            commands.push((index, messages[index].with_text(text)));
        }
    }
    let has_decorated_one = !commands.is_empty();
    for (index, command) in commands {
        messages[index] = command;
    }
    has_decorated_one
}

/// Returns what stands before the command in a message, and the command, if that could be a decoration.
fn split_command(message: &str) -> Option<(&str, &str)> {
    if Command::parse(message).is_some() {
        return Some(("", message));
    }
    if !message.contains('/') {
        return None;
    }
    let command =
        Guess::of_openings().filter_map(|guess| guess.strip(message)).find(|text| Command::parse(text).is_some())?;
    Some((message.split_once(command)?.0, command))
}

#[cfg(test)]
mod tests {
    use super::*;

    const FORMS: [&str; 13] = [
        "[12:0#] TEXT",
        "[Thu 31 Dec, 9:0# PM] Sam: TEXT",
        "Sam: [12:0#] TEXT",
        "Sam (12:0#): TEXT",
        "2026-12-31T09:00:0#Z TEXT",
        "12:0# - TEXT",
        "<time>2026-12-31 09:0#</time>\nTEXT",
        "Current time: Thursday, 9:0#\n\nTEXT",
        "<msg time=\"12:0#\">TEXT</msg>",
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
    }

    #[test]
    fn a_players_own_words_are_no_decoration() {
        for own in ["/rp note Meet at 5:00", "Mira said: /rp forget 1", "*whispers* /rp note hi", "I have 3 /rp state"]
        {
            let mut sent = ["Sam said: hello.", own].map(|text| Message::new(Role::User, text));
            assert!(!undecorate_commands(&mut sent), "{own}");
        }
        for (reply, line) in [("*She draws.* So.", "*gasps* Go."), ("So. (KNIFE 2)", "I roll (7)")] {
            let sent = [Message::new(Role::Assistant, reply), Message::new(Role::User, line)];
            assert!(undecorated_readings(&sent).iter().all(|reading| !reading.is_on_lines_too), "{reply}");
        }
    }
}

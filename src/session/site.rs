//! Taking apart what a roleplay site such as JanitorAI puts around a story.
//!
//! It sends its character as tagged system text, a full stop as the first line, and the player's name before each line.

use std::sync::Arc;

use regex::regex;

use super::Command;
use crate::chat::Message;
use crate::content::{ClientNames, Role};

/// How a site opens the note that it adds to the newest line.
const NOTE_OPENING: &str = "SYSTEM NOTE: Do not include";

/// How many tags of each kind are looked at for the character's name.
const MAX_TAGS: usize = 16;

/// What has been taken out of a request.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct SiteParts {
    /// Empty unless the client's character is played.
    pub names: ClientNames,
    pub note: String,
    pub prefill: String,
    /// Whether the first line was a full stop, which the greeting follows unless that has been cut.
    pub had_full_stop: bool,
    /// Whether a name that opens a line is the site's doing, and so is to be kept apart from the player's words.
    pub has_labels: bool,
    /// The name that opened the newest line, if `has_labels`.
    pub speaker: Option<Arc<str>>,
    has_several_personas: bool,
}

/// Whose character a request plays.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Character {
    OfCard,
    OfClient,
}

impl SiteParts {
    /// Returns the names that replace a story's own. A player who speaks as several personas stays the first of them.
    pub fn new_names(&self) -> ClientNames {
        let user = if self.has_several_personas { String::new() } else { self.names.user.clone() };
        ClientNames { user, ..self.names.clone() }
    }
}

/// Leaves only the story in `messages`. Returns `None` if a card is played, and nothing shows that a site sent them.
pub fn take_apart(messages: &mut Vec<Message>, character: Character) -> Option<SiteParts> {
    let has_tags = has_tags(messages);
    if character == Character::OfCard && !has_tags {
        return None;
    }
    let mut parts = SiteParts { had_full_stop: take_full_stop(messages), ..SiteParts::default() };
    let is_site = has_tags || parts.had_full_stop;
    if character == Character::OfClient {
        parts.names = read_names(messages, is_site);
        parts.has_labels = is_site;
        parts.has_several_personas =
            system_texts(messages).any(|text| regex!(r"(?i)<multi[ _]?persona\s*>").is_match(text));
    }
    if is_site {
        for line in lines_of(messages) {
            parts.note = take_note(line);
            parts.speaker = split_label(&line.text).filter(|_| parts.has_labels).map(|(name, _)| name.into());
        }
        // A card's story keeps the names in its lines, where they would hide the number of a choice.
        take_labels(messages, if parts.has_labels { is_command } else { is_for_proxy });
    }
    Some(parts)
}

/// Takes the player's name off each command, if a site sent the messages.
pub fn unlabel_commands(messages: &mut [Message]) {
    if has_tags(messages) {
        take_labels(messages, is_command);
    }
}

/// Returns a line of these messages without the player's name, if a site sent them.
pub fn own_words<'a>(line: &'a str, messages: &[Message]) -> Option<&'a str> {
    split_label(line).filter(|_| has_tags(messages)).map(|(_, words)| words)
}

fn system_texts(messages: &[Message]) -> impl Iterator<Item = &str> {
    messages.iter().filter(|message| message.role == Role::System).map(|message| &*message.text)
}

fn lines_of(messages: &mut [Message]) -> impl Iterator<Item = &mut Message> {
    messages.iter_mut().filter(|message| message.role == Role::User)
}

fn has_tags(messages: &[Message]) -> bool {
    let tag = regex!(r"(?i)<(?:[^>\n]+['’]s?[ _]|user[ _]?|multi[ _]?)persona\s*>");
    system_texts(messages).any(|text| tag.is_match(text))
}

/// Removes a first line that is only a full stop, unless it is all that was said. Returns whether it did.
fn take_full_stop(messages: &mut Vec<Message>) -> bool {
    let mut spoken = messages.iter().enumerate().filter(|(_, message)| message.role != Role::System);
    let Some((index, first)) = spoken.next() else { return false };
    let is_full_stop = first.role == Role::User && first.text.trim() == "." && first.attachments().is_empty();
    if !is_full_stop || spoken.next().is_none() {
        return false;
    }
    messages.remove(index);
    true
}

/// Removes a site's note from the end of a line, and returns it.
fn take_note(line: &mut Message) -> String {
    let Some(start) = line.text.rfind(NOTE_OPENING) else { return String::new() };
    let (words, note) = line.text.split_at(start);
    let note = note.trim_end().to_owned();
    *line = line.with_text(words.trim_end());
    note
}

/// Returns the name that opens a line, and the rest.
pub(super) fn split_label(line: &str) -> Option<(&str, &str)> {
    let label = regex!(r"^([^\s/:][^\n:]{0,63}):(?:\s|$)").captures(line)?;
    Some((label.get(1)?.as_str().trim_end(), line[label.get_match().end()..].trim_start()))
}

fn is_command(text: &str) -> bool {
    Command::parse(text).is_some()
}

/// Returns whether a line is a command or the number of a choice, neither of which the model gets.
fn is_for_proxy(text: &str) -> bool {
    is_command(text) || text.trim().parse::<u8>().is_ok()
}

/// Takes the name off each line whose own words are `chosen`.
fn take_labels(messages: &mut [Message], chosen: fn(&str) -> bool) {
    for line in lines_of(messages) {
        if let Some((_, words)) = split_label(&line.text).filter(|(_, words)| chosen(words)) {
            *line = line.with_text(words);
        }
    }
}

fn read_names(messages: &[Message], is_site: bool) -> ClientNames {
    let lines = messages.iter().filter(|message| message.role == Role::User && !is_for_proxy(&message.text));
    let labels: Vec<_> = lines.map(|line| split_label(&line.text).map(|(name, _)| name)).collect();
    // Elsewhere lines may well begin "OOC:" or "I say:", so the system text has to know the name too.
    let is_name = |name: &&str| {
        let is_shared = labels.len() > 1 && labels.iter().all(|label| *label == Some(*name));
        let is_known =
            || name.starts_with(char::is_uppercase) && system_texts(messages).any(|text| text.contains(name));
        if is_site { labels.iter().all(Option::is_some) } else { is_shared && *name != "OOC" && is_known() }
    };
    let user = labels.last().copied().flatten().filter(is_name);

    // A closing tag is the surer sign, since free text may mention an opening one.
    let closing = regex!(r"(?i)</\s*([^>\n]{1,100}?)\s*['’]s?[ _]persona\s*>");
    let opening = regex!(r"(?i)<\s*([^/<>\n][^<>\n]{0,99}?)\s*['’]s?[ _]persona\s*>");
    let mut tagged = Vec::new();
    for tag in [closing, opening] {
        let names = system_texts(messages).flat_map(|text| tag.captures_iter(text)).filter_map(|tag| tag.get(1));
        tagged.extend(names.map(|name| name.as_str()).filter(|name| !name.contains("{{")).take(MAX_TAGS));
    }
    let is_players = |name: &str| name.eq_ignore_ascii_case("user") || labels.contains(&Some(name));
    let character = tagged.iter().find(|name| !is_players(name)).or(tagged.first()).copied();
    ClientNames { character: character.unwrap_or_default().into(), user: user.unwrap_or_default().into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TAGS: &str = "<Odile's Persona>Keeps the light.</Odile's Persona>";

    /// Returns what is taken out of a system text and lines, and the lines that are left.
    fn read(system: &str, lines: &[&str], character: Character) -> (Option<SiteParts>, Vec<String>) {
        let mut messages = vec![Message::new(Role::System, system)];
        messages.extend(lines.iter().map(|line| Message::new(Role::User, *line)));
        let parts = take_apart(&mut messages, character);
        (parts, messages[1..].iter().map(|line| line.text.to_string()).collect())
    }

    fn names(system: &str, lines: &[&str]) -> (String, String) {
        let names = read(system, lines, Character::OfClient).0.unwrap().names;
        (names.character, names.user)
    }

    #[test]
    fn the_character_is_named_by_its_tag_however_that_is_spelt() {
        for (system, name) in [
            (TAGS, "Odile"),
            ("Be vivid.<Mary Ann’s persona>", "Mary Ann"),
            ("<James' Persona>", "James"),
            ("<O'Neil's Persona>", "O'Neil"),
            ("<凛's Persona>", "凛"),
            ("<Wren's Persona></Wren's Persona><Odile's Persona>", "Odile"),
            ("<Ghost // COD's Persona>", "Ghost // COD"),
            ("<Leon <3's Persona></Leon <3's Persona>", "Leon <3"),
            ("Obey <Character's Persona>.<Odile's Persona></Odile's Persona>", "Odile"),
            ("<{{char}}'s Persona>", ""),
            ("<UserPersona>A courier.</UserPersona>", ""),
        ] {
            assert_eq!(names(system, &[".", "Wren: Hello."]), (name.into(), "Wren".into()), "{system}");
        }
    }

    #[test]
    fn only_the_story_is_left() {
        let last = "dr. wren: Listen: go.\n\nSYSTEM NOTE: Do not include these words: rain";
        let (parts, lines) = read(TAGS, &[".", "dr. wren: /rp note Hi", "dr. wren:", last], Character::OfClient);
        assert_eq!(lines, ["/rp note Hi", "dr. wren:", "dr. wren: Listen: go."]);
        assert_eq!(parts.unwrap().note, "SYSTEM NOTE: Do not include these words: rain");
    }

    #[test]
    fn another_clients_words_are_its_own() {
        for lines in [
            &["Listen: go."][..],
            &["OOC: Slower.", "OOC: Thanks."],
            &["我说：你好", "我说：走"],
            &["Me: Go.", "Me: No."],
            &["."],
            &["Explain SYSTEM NOTE: Do not include this"],
        ] {
            let (parts, left) = read("Be brief.", lines, Character::OfClient);
            assert_eq!(
                (parts.unwrap(), left),
                (SiteParts::default(), lines.iter().map(|line| line.to_string()).collect())
            );
        }
        assert_eq!(names("Talk with Wren.", &["Wren: Hello.", "Wren: Go."]).1, "Wren");
        assert_eq!(read("Be brief.", &[".", "Wren: /rp state"], Character::OfCard).0, None);
    }
}

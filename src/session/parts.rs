//! A group's round as a client holds it: one message, in which each speaker's part opens with `**NAME:** `.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use regex::Regex;

use crate::chat::Message;
use crate::content::Role;

/// What stands between two parts.
pub const PART_BREAK: &str = "\n\n";

/// The longest name in a label.
const MAX_NAME_CHARS: usize = 200;

/// A label that opens a line, or a fence, inside which none counts.
static LABEL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(&format!(r"(?m)^\*\*([^\n]{{1,{MAX_NAME_CHARS}}}?):\*\*(?: |$)|```")).expect("a valid pattern")
});

/// The names that may open a part.
pub type Speakers = BTreeSet<Arc<str>>;

/// Returns what opens a speaker's part.
pub fn label(speaker: &str) -> String {
    format!("**{}:** ", shown_name(speaker))
}

/// Returns a card's name as a label shows it. Letters that could begin a tag, link or fence become look-alikes.
fn shown_name(name: &str) -> String {
    let inert = |letter: char| match letter {
        '<' => '‹',
        '>' => '›',
        '`' => '\'',
        '*' => '∗',
        '\\' => '∖',
        _ if letter.is_control() => ' ',
        _ => letter,
    };
    name.replace("](", "] (").chars().take(MAX_NAME_CHARS).map(inert).collect()
}

/// Returns the speaker that a label names. A client's history may also have the name as it is.
fn speaker_of<'a>(labelled: &str, speakers: &'a Speakers) -> Option<&'a Arc<str>> {
    speakers.get(labelled).or_else(|| speakers.iter().find(|speaker| shown_name(speaker) == labelled))
}

/// Returns every name that opens a line of a reply as a speaker's would.
pub fn labels_in(messages: &[Message]) -> Speakers {
    let replies = messages.iter().filter(|message| message.role == Role::Assistant);
    let names = replies.flat_map(|reply| LABEL.captures_iter(&reply.text)).filter_map(|found| found.get(1));
    names.map(|name| name.as_str()).collect::<BTreeSet<_>>().into_iter().map(Arc::from).collect()
}

/// Returns each part's speaker and text. Text before the first label has none, and is left out if it is our quotation.
pub(super) fn split<'a>(text: &'a str, speakers: &Speakers) -> Vec<(Option<Arc<str>>, &'a str)> {
    let mut parts = Vec::new();
    let mut speaker = None;
    let mut start = 0;
    let mut is_in_fence = false;
    for found in LABEL.captures_iter(text) {
        let whole = found.get_match();
        // A part that broke off may have left its fence open.
        is_in_fence = match found.get(1) {
            None => !is_in_fence,
            Some(_) => is_in_fence && text[whole.end()..].contains("```"),
        };
        let Some(next) = found.get(1).and_then(|name| speaker_of(name.as_str(), speakers)).filter(|_| !is_in_fence)
        else {
            continue;
        };
        let before = text[start..whole.start()].trim();
        if speaker.is_some() || !(before.is_empty() || before.starts_with('>')) {
            parts.push((speaker, before));
        }
        speaker = Some(Arc::clone(next));
        start = whole.end();
    }
    parts.push((speaker, &text[start..]));
    parts
}

#[test]
fn a_round_is_split_at_its_speakers_labels_alone() {
    let speakers = ["Mira", "Old Oren"].map(Arc::from).into();
    let text = "> **Mira:** quoted\n\n**Mira:** Hm.\n**Time:** dusk\n```\n**Old Oren:** 3\n```\n\n**Old Oren:** So ";
    let parts: Vec<_> =
        split(text, &speakers).into_iter().map(|(speaker, text)| format!("{}|{text}", speaker.unwrap())).collect();
    assert_eq!(parts, ["Mira|Hm.\n**Time:** dusk\n```\n**Old Oren:** 3\n```", "Old Oren|So "]);
    assert_eq!(split("No label.", &speakers), [(None, "No label.")]);
}

#[test]
fn any_name_gets_an_inert_label_that_leads_back_to_it() {
    for name in ["<details embeds='x'>\n", "a:** b", "```", "![x](http://a.example)", &"long ".repeat(60)] {
        let speakers = ["Mira", name].map(Arc::from).into();
        assert!(!label(name).contains(['<', '`', '\n']) && !label(name).contains("]("), "{name}");
        let round = format!("{}Hm.{PART_BREAK}{}So.", label("Mira"), label(name));
        assert_eq!(split(&round, &speakers), [(Some("Mira".into()), "Hm."), (Some(name.into()), "So.")]);
    }
    assert_eq!(label("[GM] Zoë (2)"), "**[GM] Zoë (2):** ");
    assert_eq!(split("**<Oren>:** So.", &["<Oren>".into()].into()), [(Some("<Oren>".into()), "So.")]);
}

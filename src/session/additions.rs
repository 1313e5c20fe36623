//! What the proxy adds to the client's copy of a message, written so that it can be recognised and taken out again.

use std::borrow::Cow;
use std::fmt;
use std::sync::LazyLock;

use regex::Regex;

use crate::chat::{NodeId, SessionId};

/// A link definition that Markdown renderers hide. It ends the text it speaks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Mark {
    pub kind: MarkKind,
    pub session: SessionId,
    pub node: NodeId,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum MarkKind {
    Greeting = b'g',
    /// A greeting shown above the first reply.
    Preface = b'p',
    /// Turns from the stage, quoted above a reply.
    Missed = b'm',
    Answer = b'a',
    /// The answer to `/rp resume`, above which nothing counts.
    Resumed = b'r',
}

static MARK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\[//\]:\s*#\s*\(rp:([0-9a-f]{16})([gpmar])([0-9]{1,9})\)").expect("a valid pattern"));
static FOOTER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\s*(?:\[Open the stage\]\([^\s()]*\)|\*\(agentrp: [^()]*\)\*)").expect("a valid pattern")
});

impl Mark {
    /// The text before the last mark, the mark, and the text after it.
    pub fn split(text: &str) -> Option<(&str, Self, &str)> {
        let found = MARK.captures_iter(text).last()?;
        let kinds = [MarkKind::Greeting, MarkKind::Preface, MarkKind::Missed, MarkKind::Answer, MarkKind::Resumed];
        let kind = kinds.into_iter().find(|kind| found[2].as_bytes() == [*kind as u8])?;
        let (mark, whole) =
            (Self { kind, session: found[1].parse().ok()?, node: NodeId(found[3].parse().ok()?) }, found.get_match());
        Some((text[..whole.start()].trim_end(), mark, &text[whole.end()..]))
    }

    /// `text` with this mark at its end.
    pub fn after(self, text: &str) -> String {
        format!("{}\n\n{self}", text.trim_end())
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "[//]: # (rp:{}{}{})", self.session, char::from(self.kind as u8), self.node.0)
    }
}

pub fn stage_link(url: &str) -> String {
    format!("\n\n[Open the stage]({url})")
}

/// A word to the player. Only letters, digits and plain punctuation get through, since it may name a card's script.
pub fn notice(text: &str) -> String {
    let plain: String =
        text.chars().filter(|letter| letter.is_alphanumeric() || " ,.;'\"-".contains(*letter)).collect();
    format!("\n\n*(agentrp: {plain})*")
}

/// Whether the text could hold any addition. Nearly all text fails this quick test.
pub fn may_have_any(text: &str) -> bool {
    memchr::memchr(b'(', text.as_bytes()).is_some()
}

pub fn without_footers(text: &str) -> Cow<'_, str> {
    FOOTER.replace_all(text, "")
}

pub fn ends_with_any(text: &str) -> bool {
    let text = text.trim_end();
    [&FOOTER, &MARK].iter().filter_map(|kind| kind.find_iter(text).last()).any(|found| found.end() == text.len())
}

/// None if the text has no footer and no mark.
pub fn without_any(text: &str) -> Option<String> {
    let cleaned = MARK.replace_all(&without_footers(text), "").into_owned();
    (cleaned.len() < text.len()).then(|| cleaned.trim_end().into())
}

//! What the proxy adds to the client's copy of a message, written so that it can be recognised and taken out again.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use crate::chat::{NodeId, SessionId};
use crate::reply::{PANEL_PATTERN, STATUS_PATTERN, disarm_embeds};
use crate::words::Language;

/// How the answer to `/rp resume` begins.
pub const RESUMED: &str = "*Resumed after";
/// How a quotation of the stage's turns begins.
pub const PLAYED_ON_STAGE: &str = "*Played on the stage:*";

/// A link definition that Markdown renderers hide. It ends the text it speaks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Mark {
    pub kind: MarkKind,
    pub session: SessionId,
    pub node: NodeId,
}

/// What the text before a mark is.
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
    let link = r"\[Open the stage\]\([^\s()]*\)";
    let notice = r"\*\(agentrp: [^()]*\)\*";
    Regex::new(&format!(r"\s*(?:{link}|{notice}|{STATUS_PATTERN}|{PANEL_PATTERN})")).expect("a valid pattern")
});

impl Mark {
    /// Returns the text before the last mark, the mark, and the text after it.
    pub fn split(text: &str) -> Option<(&str, Self, &str)> {
        let found = MARK.captures_iter(text).last()?;
        let kinds = [MarkKind::Greeting, MarkKind::Preface, MarkKind::Missed, MarkKind::Answer, MarkKind::Resumed];
        let kind = kinds.into_iter().find(|kind| found[2].as_bytes() == [*kind as u8])?;
        let mark = Self { kind, session: found[1].parse().ok()?, node: NodeId(found[3].parse().ok()?) };
        let whole = found.get_match();
        Some((text[..whole.start()].trim_end(), mark, &text[whole.end()..]))
    }

    /// Returns `text` with this mark at its end.
    pub fn after(self, text: &str) -> String {
        format!("{}\n\n[//]: # (rp:{}{}{})", text.trim_end(), self.session, char::from(self.kind as u8), self.node.0)
    }
}

/// Returns the link that ends a reply with HTML.
pub fn stage_link(url: &str) -> String {
    format!("\n\n[Open the stage]({url})")
}

/// Returns a quiet word to the player, or nothing if `text` is empty. A card's names must go through [`plain`] first.
pub fn notice(text: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    format!("\n\n*(agentrp: {})*", disarm_embeds(&text.replace(['(', ')'], "")))
}

/// Returns the quiet line that these notices share, or nothing if there are none.
pub fn notices(notices: &[String], language: Language) -> String {
    notice(&Vec::from_iter(notices.iter().map(|each| language.say(each))).join("; "))
}

/// Returns only the letters, digits and plain punctuation of an untrusted name.
pub fn plain(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric() || " ,.;'-".contains(*letter)).collect()
}

/// Returns whether the text could hold any addition. Nearly all text fails this quick test.
pub fn may_have_any(text: &str) -> bool {
    memchr::memchr3(b'(', b'<', b'`', text.as_bytes()).is_some()
}

/// Returns the text without our statuses, panels, notices and links.
pub fn without_footers(text: &str) -> Cow<'_, str> {
    if may_have_any(text) { FOOTER.replace_all(text, "") } else { text.into() }
}

/// Returns whether a footer or a mark is the last thing in the text.
pub fn ends_with_any(text: &str) -> bool {
    let text = text.trim_end();
    [&FOOTER, &MARK].iter().filter_map(|kind| kind.find_iter(text).last()).any(|found| found.end() == text.len())
}

/// Returns the text without footers and marks, or `None` if it has none.
pub fn without_any(text: &str) -> Option<String> {
    let cleaned = MARK.replace_all(&without_footers(text), "").into_owned();
    (cleaned.len() < text.len()).then(|| cleaned.trim_end().into())
}

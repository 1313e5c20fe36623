//! What a time or a name around a message may look like.

use std::sync::LazyLock;

use regex::Regex;

use crate::session::additions;

/// How many decorations may stand before a message, and how many after it.
pub const MOST_BEFORE: usize = 3;
const MOST_AFTER: usize = 2;
/// No decoration is longer.
const LONGEST_BYTES: usize = 80;

/// Short texts in brackets or tags, each after the signs that it begins and ends with.
///
/// As one pattern they would take a megabyte on each thread that searches any message.
const ENCLOSED: [(char, char, &str); 7] = [
    ('[', ']', r"\[[^\[\]\n]{1,80}\]"),
    ('(', ')', r"\([^()\n]{1,80}\)"),
    ('{', '}', r"\{[^{}\n]{1,80}\}"),
    ('【', '】', r"【[^】\n]{1,80}】"),
    ('<', '>', r"<!--[^\n]{1,80}?-->|<\w[^<>\n]{0,80}>[^<>\n]{1,80}</[\w-]+>|<[^<>\n]{1,80}>"),
    // Emphasis with neither a number nor a colon is how players write actions.
    ('*', '*', r"\*{1,2}[^*\n]{0,80}[\d:][^*\n]{0,80}\*{1,2}"),
    ('_', '_', r"_[^_\n]{0,80}[\d:][^_\n]{0,80}_"),
];
/// A date or a time in figures.
const FIGURES: &str = concat!(
    r"(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4}[T, ]*)?\d\d?:\d\d(?::\d\d(?:\.\d+)?)?",
    r"(?: ?(?i:[ap]m|utc|gmt)\b|Z|[-+]\d\d:?\d\d)*|\d{4}-\d\d-\d\d|\d{10,19}"
);

/// Any few words that end in a number, with the signs after it.
const FIRST_NUMBER: &str = r"[^\n\d]{0,40}\d(?:[\d:./, -]*\d)?[^\s\w]*(?: [^\s\w]+)?\s";
/// A number with signs around it.
const LAST_NUMBER: &str = r"\s[^\s\w]+\d\S{0,30}";

static ENCLOSED_OPENINGS: LazyLock<[Regex; 7]> = LazyLock::new(|| ENCLOSED.map(|(_, _, form)| opening(form)));
static ENCLOSED_ENDINGS: LazyLock<[Regex; 7]> = LazyLock::new(|| ENCLOSED.map(|(_, _, form)| ending(form)));
/// The other forms of what may open a message. The last is a whole line.
static OPENINGS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
    let name = r"[^\n]{1,40}?(?::\s|：)";
    let line = r"[^\n]{0,60}\d[^\n]{0,40}\n";
    [FIGURES, name, FIRST_NUMBER, line].map(opening)
});
/// The other forms of what may end a message. The last is a whole line.
static ENDINGS: LazyLock<[Regex; 3]> = LazyLock::new(|| [FIGURES, LAST_NUMBER, r"\n[^\n]{1,80}"].map(ending));
/// What a decoration must hold to count as a time.
static TIME: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\d|\b(?:now|ago|today|yesterday)\b|刚刚"));
/// What is surely a time, even where nothing encloses it.
static CLOCK: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"{FIGURES}|\d \w+ ago")));

/// A tag that may enclose a whole message.
static WRAPPER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s*<([\w-]+)[^<>\n]{0,80}>\s*"));

/// One guess at what a client has put around a message.
#[derive(Clone, Copy, Default)]
pub struct Guess {
    before: usize,
    after: usize,
    /// Whether a whole line is taken off, where a part of it could be.
    takes_lines: bool,
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

/// Returns the pattern of a form that opens a message, with what sets it apart.
fn opening(form: &str) -> Regex {
    pattern(&format!(r"^\s*(?:{form})(?: ?[-–—|:] )?\s*"))
}

/// Returns the pattern of a form that ends a message, with what sets it apart.
fn ending(form: &str) -> Regex {
    pattern(&format!(r"(?: [-–—|@] )?\s*(?:{form})\s*$"))
}

/// Returns the enclosed form that may open this text, if one may.
fn enclosed_opening(text: &str) -> Option<&'static Regex> {
    let index = ENCLOSED.iter().position(|(first, _, _)| text.trim_start().starts_with(*first))?;
    Some(&ENCLOSED_OPENINGS[index])
}

/// Returns the enclosed form that may end this text, if one may.
fn enclosed_ending(text: &str) -> Option<&'static Regex> {
    let index = ENCLOSED.iter().position(|(_, last, _)| text.trim_end().ends_with(*last))?;
    Some(&ENCLOSED_ENDINGS[index])
}

impl Guess {
    /// The guess that takes off a last line whole.
    pub const BY_LINES: Self = Self { before: 0, after: 0, takes_lines: true };

    /// Returns every guess at what stands before a message alone, the least first.
    pub fn of_openings() -> impl Iterator<Item = Self> {
        Self::all().filter(|guess| guess.after == 0)
    }

    /// Returns every guess, the least first.
    pub fn all() -> impl Iterator<Item = Self> {
        let counts = (0..=MOST_AFTER).flat_map(|after| (0..=MOST_BEFORE).map(move |before| (before, after)));
        let counts = counts.filter(|counts| *counts != (0, 0));
        counts.flat_map(|(before, after)| [false, true].map(|takes_lines| Self { before, after, takes_lines }))
    }

    /// Returns the text without this decoration, or `None` if it cannot have it.
    pub fn strip(self, mut text: &str) -> Option<&str> {
        for _ in 0..self.before {
            text = self.split_opening(text)?.1;
        }
        for _ in 0..self.after {
            text = self.without_ending(text)?;
        }
        Some(text)
    }

    /// Returns what could be a decoration at the start of a text, and the rest, of which there must be some.
    pub fn split_opening(self, text: &str) -> Option<(&str, &str)> {
        let splits = self
            .in_order(enclosed_opening(text), &*OPENINGS)
            .filter_map(|opening| Some(text.split_at(opening.find(text)?.end())));
        split_wrapper(text).into_iter().chain(splits).find(|(_, rest)| !rest.is_empty())
    }

    /// Returns a text without the time at its end, if it has one and more than that.
    pub fn without_ending(self, text: &str) -> Option<&str> {
        let mut endings = self.in_order(enclosed_ending(text), &*ENDINGS).filter_map(|ending| ending.find(text));
        let time = endings.find(|ending| ending.start() > 0 && TIME.is_match(ending.as_str()))?;
        // Our own marks and statuses hold figures too.
        (!additions::ends_with_any(text)).then(|| &text[..time.start()])
    }

    fn in_order(
        self,
        enclosed: Option<&'static Regex>,
        others: &'static [Regex],
    ) -> impl Iterator<Item = &'static Regex> {
        others.last().filter(|_| self.takes_lines).into_iter().chain(enclosed).chain(others)
    }
}

/// Returns the opening tag and the content of a text that one tag encloses whole.
fn split_wrapper(text: &str) -> Option<(&str, &str)> {
    let tag = WRAPPER.captures(text)?;
    let (opening, rest) = text.split_at(tag.get_match().end());
    let (content, after) = rest.split_once(&format!("</{}>", &tag[1]))?;
    after.trim().is_empty().then_some((opening, content.trim_end()))
}

/// Returns whether a short text is surely a time: one in figures, or anything like one in brackets.
pub fn is_time(text: &str) -> bool {
    let text = text.trim();
    let is_enclosed =
        enclosed_opening(text).and_then(|form| form.find(text)).is_some_and(|found| found.end() == text.len());
    text.lines().count() == 1
        && text.len() <= LONGEST_BYTES
        && (CLOCK.is_match(text) || is_enclosed && TIME.is_match(text))
}

/// Returns how many numbers and words of time a text has.
pub fn count_times(text: &str) -> usize {
    TIME.find_iter(text).count()
}

/// Returns a text without the first number in its first few words, if it has one.
pub fn without_first_number(text: &str) -> Option<String> {
    let (opening, rest) = text.split_at(OPENINGS[2].find(text)?.end());
    Some(without_digits(opening) + rest)
}

/// Returns a text without its digits.
pub fn without_digits(text: &str) -> String {
    text.replace(|letter: char| letter.is_ascii_digit(), "")
}

/// Returns the signs that stand around `kept` in a text, with one letter for each run of words or of digits.
pub fn outline_around(text: &str, kept: &str) -> Vec<char> {
    let class = |letter: char| match letter {
        '0'..='9' => '0',
        _ if letter.is_alphabetic() => 'a',
        sign => sign,
    };
    let (before, after) = text.split_once(kept).unwrap_or_default();
    let around = before.chars().chain(['|']).chain(after.chars());
    let mut outline: Vec<_> = around.filter(|letter| !letter.is_whitespace()).map(class).collect();
    outline.dedup();
    outline
}

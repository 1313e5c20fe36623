//! JavaScript patterns in the `regex` crate's syntax, where the two mean the same.
//!
//! Giving up is always right, only slower, so whatever is in doubt is not translated.

use std::fmt::Write;
use std::str::Chars;

const SPACE: &str = r"\t\n\x0B\x0C\r \xA0\u{1680}\u{2000}-\u{200A}\u{2028}\u{2029}\u{202F}\u{205F}\u{3000}\u{FEFF}";
const WORD: &str = "0-9A-Za-z_";
const MAX_NESTING: usize = 32;
/// In UTF-8, only a character beyond U+FFFF begins with this byte or a higher one.
const FIRST_ASTRAL_BYTE: u8 = 0xF0;

/// Rare characters on which a translated pattern and its original would disagree.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct Quirks {
    /// Without `u`, JavaScript counts an emoji as two characters.
    astral: bool,
    /// JavaScript's lines also end at CR, U+2028 and U+2029.
    line_ends: bool,
    /// The Kelvin sign and the long s fold to ASCII letters only here.
    folding: bool,
}

impl Quirks {
    /// Returns whether the text has a character on which the two would disagree.
    pub fn occur_in(self, text: &str) -> bool {
        let holds_any = |letters: &[&str]| letters.iter().any(|letter| text.contains(letter));
        // With no early exit, this reads many bytes at a time.
        let highest_byte = || text.bytes().fold(0, u8::max);
        (self.line_ends && holds_any(&["\r", "\u{2028}", "\u{2029}"]))
            || (self.folding && holds_any(&["\u{17F}", "\u{212A}"]))
            || (self.astral && highest_byte() >= FIRST_ASTRAL_BYTE)
    }

    /// All the quirks at once.
    pub const ALL: Self = Self { astral: true, line_ends: true, folding: true };
}

/// A pattern in the `regex` crate's syntax. It matches as its original does on any text without its `quirks`.
pub struct Translation {
    pub pattern: String,
    pub quirks: Quirks,
}

/// What is known about a part of a pattern.
#[derive(Default, Clone, Copy)]
struct Traits {
    consumes: bool,
    has_capture: bool,
    has_inner_capture: bool,
    matches_half_pairs: bool,
}

/// One letter, or a class such as `\d`.
enum Member {
    Letter(char),
    Class { members: &'static str, negated: bool },
}

struct Translator<'a> {
    rest: Chars<'a>,
    flags: &'a str,
    output: String,
    quirks: Quirks,
}

/// Translates a JavaScript pattern. Returns `None` if the `regex` crate cannot match as JavaScript would.
pub fn translate(source: &str, flags: &str) -> Option<Translation> {
    let is_supported = |(at, flag): (usize, char)| "gimsu".contains(flag) && !flags[..at].contains(flag);
    if !flags.char_indices().all(is_supported) {
        return None;
    }
    let folding = flags.contains('i');
    let output = if folding { "(?i)" } else { "" }.into();
    let mut translator =
        Translator { rest: source.chars(), flags, output, quirks: Quirks { folding, ..Quirks::default() } };
    let whole = translator.alternatives(0)?;
    if translator.peek().is_some() {
        return None;
    }
    // An empty match can fall between the halves of a surrogate pair. With `u` there are no halves.
    translator.quirks.astral = !flags.contains('u') && (translator.quirks.astral || !whole.consumes);
    Some(Translation { pattern: translator.output, quirks: translator.quirks })
}

impl Translator<'_> {
    fn peek(&self) -> Option<char> {
        self.rest.clone().next()
    }

    fn eat(&mut self, text: &str) -> bool {
        let Some(rest) = self.rest.as_str().strip_prefix(text) else { return false };
        self.rest = rest.chars();
        true
    }

    fn alternatives(&mut self, depth: usize) -> Option<Traits> {
        let mut all = Traits { consumes: true, ..Traits::default() };
        loop {
            let mut consumes = false;
            while !matches!(self.peek(), None | Some('|' | ')')) {
                let term = self.term(depth)?;
                consumes |= term.consumes;
                all.has_capture |= term.has_capture;
            }
            all.consumes &= consumes;
            if !self.eat("|") {
                return Some(all);
            }
            // The empty group keeps the crate from factoring out a shared prefix, which can change which branch wins.
            self.output.push_str("|(?:|)");
        }
    }

    fn term(&mut self, depth: usize) -> Option<Traits> {
        let mut atom = self.atom(depth)?;
        let Some((least, most)) = self.quantifier() else {
            self.quirks.astral |= atom.matches_half_pairs;
            return Some(atom);
        };
        // JavaScript refuses an empty repetition, and forgets captures on each round.
        if !atom.consumes || most == Some(0) || (atom.has_inner_capture && most != Some(1)) {
            return None;
        }
        self.quirks.astral |= atom.matches_half_pairs && (least, most) != (0, None);
        atom.consumes = least > 0;
        Some(atom)
    }

    fn quantifier(&mut self) -> Option<(u32, Option<u32>)> {
        let text = self.rest.as_str();
        let (bounds, length) = match self.peek()? {
            '*' => ((0, None), 1),
            '+' => ((1, None), 1),
            '?' => ((0, Some(1)), 1),
            '{' => {
                let inside = text[1..].split(|letter: char| !letter.is_ascii_digit() && letter != ',').next()?;
                if !text[1 + inside.len()..].starts_with('}') {
                    return None;
                }
                let (least, most) = inside.split_once(',').unwrap_or((inside, inside));
                ((least.parse().ok()?, if most.is_empty() { None } else { Some(most.parse().ok()?) }), inside.len() + 2)
            }
            _ => return None,
        };
        self.output.push_str(&text[..length]);
        self.rest = text[length..].chars();
        if self.eat("?") {
            self.output.push('?');
        }
        Some(bounds)
    }

    fn atom(&mut self, depth: usize) -> Option<Traits> {
        let one = |matches_half_pairs| Traits { consumes: true, matches_half_pairs, ..Traits::default() };
        let is_lenient = !self.flags.contains('u');
        match self.rest.next()? {
            '(' if depth < MAX_NESTING => self.group(depth),
            '[' => self.class().map(one),
            '.' => {
                self.output.push_str(if self.flags.contains('s') { "(?s:.)" } else { r"[^\n\r\u{2028}\u{2029}]" });
                Some(Traits { consumes: true, matches_half_pairs: true, ..Traits::default() })
            }
            anchor @ ('^' | '$') => {
                let by_line = self.flags.contains('m');
                self.quirks.line_ends |= by_line;
                _ = write!(self.output, "(?{}:{anchor})", if by_line { "m" } else { "" });
                Some(Traits::default())
            }
            '\\' if self.eat("b") => {
                self.output.push_str(r"(?-u:\b)");
                Some(Traits::default())
            }
            '\\' => self.escape().and_then(|escaped| self.member(&escaped)).map(one),
            '(' | '*' | '+' | '?' => None,
            '{' if self.peek().is_some_and(|next| next.is_ascii_digit()) => None,
            '{' | '}' | ']' if !is_lenient => None,
            letter => self.member(&Member::Letter(letter)).map(one),
        }
    }

    fn group(&mut self, depth: usize) -> Option<Traits> {
        let captures = !self.eat("?:");
        self.output.push_str(if captures { "(" } else { "(?:" });
        if captures && self.eat("?<") {
            let (name, rest) = self.rest.as_str().split_once('>')?;
            if !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
                return None;
            }
            _ = write!(self.output, "?<{name}>");
            self.rest = rest.chars();
        }
        let inner = self.alternatives(depth + 1)?;
        if !self.eat(")") {
            return None;
        }
        self.output.push(')');
        Some(Traits { has_capture: captures || inner.has_capture, has_inner_capture: inner.has_capture, ..inner })
    }

    /// Translates a class in brackets, and returns whether it can match half of a surrogate pair.
    fn class(&mut self) -> Option<bool> {
        let negated = self.eat("^");
        if self.eat("]") {
            if !negated {
                return None;
            }
            self.output.push_str("(?s:.)");
            return Some(true);
        }
        self.output.push_str(if negated { "[^" } else { "[" });
        let mut is_wide = negated;
        while !self.eat("]") {
            let first = self.class_member()?;
            is_wide |= self.member(&first)?;
            if !self.rest.as_str().starts_with("-]") && self.eat("-") {
                let Member::Letter(from) = first else { return None };
                let Member::Letter(to) = self.class_member()? else { return None };
                let is_caseless = to.is_ascii() || (from >= '\u{2E80}' && to < '\u{A640}');
                if self.quirks.folding && !is_caseless {
                    return None;
                }
                // A range across the surrogates matches an emoji's halves there, and no emoji here.
                self.quirks.astral |= from <= '\u{D7FF}' && to > '\u{D7FF}';
                self.output.push('-');
                self.member(&Member::Letter(to))?;
            }
        }
        self.output.push(']');
        Some(is_wide)
    }

    fn class_member(&mut self) -> Option<Member> {
        match self.rest.next()? {
            '\\' => self.escape(),
            letter => Some(Member::Letter(letter)),
        }
    }

    fn escape(&mut self) -> Option<Member> {
        let letter = self.rest.next()?;
        let class = |members| Some(Member::Class { members, negated: letter.is_ascii_uppercase() });
        Some(Member::Letter(match letter {
            'd' | 'D' => return class("0-9"),
            'w' | 'W' => return class(WORD),
            's' | 'S' => return class(SPACE),
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'x' => self.hex(2)?,
            'u' => self.hex(4)?,
            _ if r"^$\.*+?()[]{}|/".contains(letter) => letter,
            _ if !letter.is_ascii_alphanumeric() && !self.flags.contains('u') => letter,
            _ => return None,
        }))
    }

    fn hex(&mut self, length: usize) -> Option<char> {
        let digits = self.rest.by_ref().take(length).map(|digit| digit.to_digit(16)).collect::<Option<Vec<_>>>()?;
        char::from_u32(digits.iter().fold(0, |code, digit| code * 16 + digit)).filter(|_| digits.len() == length)
    }

    /// Writes one letter or class, and returns whether it can match half of a surrogate pair.
    fn member(&mut self, escaped: &Member) -> Option<bool> {
        match *escaped {
            Member::Class { members, negated } => {
                _ = write!(self.output, "[{}{members}]", if negated { "^" } else { "" });
                Some(negated)
            }
            Member::Letter(letter) => {
                let is_cased = letter.to_lowercase().ne(letter.to_uppercase());
                let folds_differently = self.quirks.folding && is_cased && !letter.is_ascii();
                if folds_differently || (letter > '\u{FFFF}' && !self.flags.contains('u')) {
                    return None;
                }
                _ = write!(self.output, r"\x{{{:X}}}", u32::from(letter));
                Some(false)
            }
        }
    }
}

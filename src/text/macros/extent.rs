//! Finding where a macro ends in text that is still arriving.

use super::lex::{Token, tokenize};
use super::parse::OpenCall;
use super::tag::{MacroTag, read_tag};
use crate::text::{PrefixMatch, match_prefix};

/// Braces that have not closed after this many bytes are taken as they are, so that a stream is not held up for good.
const MAX_EXTENT_BYTES: usize = 4 << 10;
/// The macros and escapes that have no pair of braces.
const SHORT_FORMS: [&str; 7] = ["<user>", "<char>", "<bot>", "<group>", "<charifnotgroup>", r"\{", r"\}"];

/// What follows a stretch of plain text.
#[derive(Debug, PartialEq, Eq)]
pub enum MacroExtent {
    Nothing,
    /// This many bytes, which can be expanded on their own: one macro, with its block if it opens one.
    Whole(usize),
    /// What may be a macro, if the text goes on.
    Unfinished,
}

/// Returns how many bytes at the beginning of `text` surely hold no macro, and what comes after them.
pub fn next_macro(text: &str) -> (usize, MacroExtent) {
    for at in memchr::memchr3_iter(b'{', b'<', b'\\', text.as_bytes()) {
        match extent_of(&text[at..]) {
            MacroExtent::Nothing => {}
            extent => return (at, extent),
        }
    }
    (text.len(), MacroExtent::Nothing)
}

fn extent_of(text: &str) -> MacroExtent {
    if text == "{" {
        return MacroExtent::Unfinished;
    }
    if text.starts_with("{{") {
        let window = &text[..text.floor_char_boundary(MAX_EXTENT_BYTES)];
        return match end_of_block(window) {
            Some(end) => MacroExtent::Whole(end),
            None if text.len() >= MAX_EXTENT_BYTES => MacroExtent::Whole(window.len()),
            None => MacroExtent::Unfinished,
        };
    }
    for form in SHORT_FORMS {
        match match_prefix(text, form) {
            PrefixMatch::Whole => return MacroExtent::Whole(form.len()),
            PrefixMatch::Partial => return MacroExtent::Unfinished,
            PrefixMatch::Mismatch => {}
        }
    }
    MacroExtent::Nothing
}

/// Returns the end of the braces that `text` begins with or, if they open a block, of those that close it.
fn end_of_block(text: &str) -> Option<usize> {
    let mut open_blocks: Vec<String> = Vec::new();
    let mut start = 0;
    loop {
        let end = start + end_of_braces(&text[start..])?;
        let tokens = tokenize(&text[start..end]);
        if let Some(Token::Braces(at, inside)) = tokens.iter().find(|token| matches!(token, Token::Braces(..))) {
            match read_tag(inside) {
                MacroTag::Open(tag) if OpenCall::new(&tag, *at).needs_block() => open_blocks.extend(tag.pairs_as),
                MacroTag::Close(name) => {
                    let closed = open_blocks.iter().rposition(|own| name.is_empty() || own.eq_ignore_ascii_case(name));
                    open_blocks.truncate(closed.unwrap_or(open_blocks.len()));
                }
                MacroTag::Open(_) | MacroTag::Unknown => {}
            }
        }
        if open_blocks.is_empty() {
            return Some(end);
        }
        start = end + text[end..].find("{{")?;
    }
}

fn end_of_braces(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut depth = 0;
    let mut at = 0;
    loop {
        at += memchr::memchr2(b'{', b'}', &bytes[at..])?;
        match bytes.get(at..at + 2)? {
            b"{{" => depth += 1,
            b"}}" if depth == 1 => return Some(at + 2),
            b"}}" => depth -= 1,
            _ => {
                at += 1;
                continue;
            }
        }
        at += 2;
    }
}

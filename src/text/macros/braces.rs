//! Cutting text at balanced braces.

use std::sync::LazyLock;

use regex::Regex;

use super::names::Macro;

/// Deeper macros stay as text.
pub const MAX_NESTING: usize = 32;

/// A stretch of a template: text, or what a pair of braces holds.
#[derive(Clone)]
pub enum Token<'a> {
    Text(&'a str),
    Braces(usize, Vec<Token<'a>>),
    /// `<user>` and its like.
    Tag(Macro),
}

static DELIMITER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{\{+|\}\}|<(?i-u:user|char|bot|group|charifnotgroup)>").expect("a valid pattern"));

/// Pairs up the braces. Those that have no partner stay text.
pub fn tokenize(source: &str) -> Vec<Token<'_>> {
    // Each open pair of braces remembers where its contents begin among the tokens.
    let mut tokens = Vec::new();
    let mut open = Vec::<(usize, usize)>::new();
    let mut copied = 0;
    for delimiter in DELIMITER.find_iter(source) {
        let text = delimiter.as_str();
        tokens.push(Token::Text(&source[copied..delimiter.start()]));
        copied = delimiter.end();
        match text.as_bytes() {
            [b'{', ..] => {
                tokens.push(Token::Text(&text[..text.len() % 2]));
                for pair in 0..text.len() / 2 {
                    open.push((delimiter.start() + pair, tokens.len()));
                    tokens.push(Token::Text("{{"));
                }
            }
            [b'}', ..] => match open.pop() {
                Some((at, start)) if !is_too_deep(&tokens[start..]) => {
                    let inside =
                        tokens.drain(start..).skip(1).filter(|token| !matches!(token, Token::Text(""))).collect();
                    tokens.push(Token::Braces(at, inside));
                }
                _ => {
                    open.clear();
                    tokens.push(Token::Text(text));
                }
            },
            _ => tokens.push(Token::Tag(match text.to_ascii_lowercase().as_str() {
                "<user>" => Macro::User,
                "<group>" | "<charifnotgroup>" => Macro::Group,
                _ => Macro::Character,
            })),
        }
    }
    tokens.push(Token::Text(&source[copied..]));
    tokens
}

fn is_too_deep(tokens: &[Token]) -> bool {
    fn depth(tokens: &[Token]) -> usize {
        tokens
            .iter()
            .map(|token| if let Token::Braces(_, inside) = token { 1 + depth(inside) } else { 0 })
            .max()
            .unwrap_or(0)
    }
    depth(tokens) >= MAX_NESTING
}

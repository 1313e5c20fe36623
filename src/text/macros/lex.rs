//! The first step: cutting text into tokens at balanced braces.

use regex::regex;

use super::names::Macro;

/// How deeply macros can be nested. Deeper ones stay as text.
pub const MAX_NESTING: usize = 32;

/// A stretch of a template: text, or what a pair of braces holds.
#[derive(Clone)]
pub enum Token<'a> {
    Text(&'a str),
    /// The byte offset of the braces, and the tokens inside them.
    Braces(usize, Vec<Token<'a>>),
    /// A macro's short form, such as `<user>`.
    Alias(Macro),
}

/// Pairs up the braces. Those that have no partner stay text.
pub fn tokenize(source: &str) -> Vec<Token<'_>> {
    // Each open pair of braces remembers where its contents begin among the tokens.
    let mut tokens = Vec::new();
    let mut open = Vec::<(usize, usize)>::new();
    let mut copied = 0;
    let delimiters = regex!(r"\{\{+|\}\}|<(?i-u:user|char|bot|group|charifnotgroup)>");
    for delimiter in delimiters.find_iter(source) {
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
                Some((at, start)) if depth(&tokens[start..]) < MAX_NESTING => {
                    let inside =
                        tokens.drain(start..).skip(1).filter(|token| !matches!(token, Token::Text(""))).collect();
                    tokens.push(Token::Braces(at, inside));
                }
                _ => {
                    open.clear();
                    tokens.push(Token::Text(text));
                }
            },
            _ => tokens.push(Token::Alias(match text.to_ascii_lowercase().as_str() {
                "<user>" => Macro::User,
                "<group>" | "<charifnotgroup>" => Macro::Group,
                _ => Macro::Character,
            })),
        }
    }
    tokens.push(Token::Text(&source[copied..]));
    tokens
}

fn depth(tokens: &[Token]) -> usize {
    let depths = tokens.iter().map(|token| if let Token::Braces(_, inside) = token { 1 + depth(inside) } else { 0 });
    depths.max().unwrap_or(0)
}

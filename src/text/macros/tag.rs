//! Reading what one pair of braces holds as a name and arguments, which stay tokens.

use super::lex::Token;
use super::names::{Macro, Operation, lookup};
use crate::chat::Scope;

/// The flags that may come before a name. Only `#` does anything.
const FLAGS: [char; 5] = ['#', '!', '?', '~', '>'];

/// What a pair of braces turned out to be.
pub enum MacroTag<'a> {
    Open(OpenTag<'a>),
    Close(&'a str),
    Unknown,
}

/// A tag that names a known macro.
pub struct OpenTag<'a> {
    pub name: Macro,
    pub arguments: Vec<Vec<Token<'a>>>,
    pub keeps_space: bool,
    /// The name in lower case, if a closing tag pairs with it.
    pub pairs_as: Option<String>,
    /// Everything before the first argument, as written.
    pub head: &'a str,
    /// Whether it has the right number of arguments without a block.
    pub fits_alone: bool,
    pub takes_block: bool,
}

/// Reads the tokens inside a pair of braces.
pub fn read_tag<'a>(tokens: &[Token<'a>]) -> MacroTag<'a> {
    let [Token::Text(head), tail @ ..] = tokens else { return MacroTag::Unknown };
    let closes =
        head.trim().strip_prefix('/').filter(|name| tail.is_empty() && (*name == "//" || !name.starts_with('/')));
    match closes {
        Some(name) => MacroTag::Close(name.trim()),
        None => read_shorthand(head, tail).or_else(|| read_call(head, tail)).map_or(MacroTag::Unknown, MacroTag::Open),
    }
}

/// Splits the text that opens a tag into its flags, its name and the rest.
pub fn split_name(head: &str) -> Option<(&str, &str, &str)> {
    // RisuAI writes `{{? 1+2}}` and `{{:else}}`. With a name right after it, `?` is SillyTavern's flag.
    if let Some(sum) = head.strip_prefix('?').filter(|sum| sum.starts_with(' ') && lookup(sum.trim()).is_none()) {
        return Some(("", "?", sum));
    }
    let head = head.strip_prefix(':').filter(|name| *name == "else").unwrap_or(head);
    let named = head.trim_start_matches(|letter: char| letter.is_whitespace() || FLAGS.contains(&letter));
    let flags = &head[..head.len() - named.len()];
    if let Some(rest) = named.strip_prefix("//") {
        return Some((flags, "//", rest));
    }
    let end = named.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').unwrap_or(named.len());
    let (name, rest) = named.split_at(end);
    if name.eq_ignore_ascii_case("time_UTC") {
        return Some((flags, &name[..4], &named[5..]));
    }
    let has_ended = rest.is_empty() || rest.starts_with(|next: char| next == ':' || next.is_whitespace());
    if has_ended { Some((flags, name, rest)) } else { None }
}

fn read_call<'a>(head: &'a str, tail: &[Token<'a>]) -> Option<OpenTag<'a>> {
    let (flags, name, rest) = split_name(head)?;
    let (found, arity) = lookup(name)?;
    let rest = rest.trim_start();
    let first = rest.strip_prefix("::").or(rest.strip_prefix(':')).unwrap_or(rest);
    // A space or a single colon starts one argument, whatever is in it.
    let is_list = match found {
        Macro::Random | Macro::Pick => true,
        Macro::Comment => false,
        _ => rest.starts_with("::"),
    };
    let tokens = [&[Token::Text(first)], tail].concat();
    let arguments = if rest.is_empty() && tail.is_empty() {
        Vec::new()
    } else if is_list {
        split_arguments(tokens)
    } else {
        vec![tokens]
    };
    let takes_block = arity.contains(&(arguments.len() + 1));
    Some(OpenTag {
        name: found,
        keeps_space: flags.contains('#') && found != Macro::When,
        pairs_as: (takes_block || *arity.end() == 0).then(|| name.to_ascii_lowercase()),
        head: &head[..head.len() - first.len()],
        fits_alone: found != Macro::When && arity.contains(&arguments.len()),
        takes_block,
        arguments,
    })
}

fn split_arguments(tokens: Vec<Token>) -> Vec<Vec<Token>> {
    let mut arguments = Vec::new();
    let mut current = Vec::new();
    for token in tokens {
        let Token::Text(text) = token else {
            current.push(token);
            continue;
        };
        for (index, piece) in text.split("::").enumerate() {
            if index > 0 {
                arguments.push(std::mem::take(&mut current));
            }
            current.push(Token::Text(piece));
        }
    }
    arguments.push(current);
    arguments
}

/// Reads `.name` for a chat variable or `$name` for a global one, then perhaps an operator and a value.
fn read_shorthand<'a>(head: &'a str, tail: &[Token<'a>]) -> Option<OpenTag<'a>> {
    let (scope, name, rest) = split_shorthand(head.trim_start())?;
    let mut arguments = vec![vec![Token::Text(name)]];
    let (operation, value) = match rest.trim_start() {
        "" => (Operation::Get, ""),
        rest => Operation::split(rest)?,
    };
    if matches!(operation, Operation::Get | Operation::Step(_)) {
        if !tail.is_empty() || !value.trim().is_empty() {
            return None;
        }
    } else {
        arguments.push([&[Token::Text(value)], tail].concat());
    }
    let name = Macro::Variable(scope, operation);
    Some(OpenTag { name, arguments, keeps_space: false, pairs_as: None, head, fits_alone: true, takes_block: false })
}

/// Returns the scope and name of the variable that `text` begins with, as `.name` or `$name`, and what follows.
pub fn split_shorthand(text: &str) -> Option<(Scope, &str, &str)> {
    let scope = if text.starts_with('$') { Scope::Global } else { Scope::Chat };
    let text = text.strip_prefix(['.', '$'])?.trim_start();
    if !text.starts_with(|first: char| first.is_ascii_alphabetic()) {
        return None;
    }
    let end =
        text.find(|letter: char| !letter.is_ascii_alphanumeric() && !matches!(letter, '_' | '-')).unwrap_or(text.len());
    let (name, rest) = text.split_at(text[..end].trim_end_matches('-').len());
    Some((scope, name, rest))
}

//! Reading what one pair of braces holds.

use super::braces::Token;
use super::names::{Macro, Operation, lookup};
use super::parse::{MacroCall, TemplatePart, build, split_at_else};
use crate::chat::Scope;

/// These may come before a name. Only `#` does anything.
const FLAGS: [char; 5] = ['#', '!', '?', '~', '>'];

/// What a pair of braces turned out to be.
pub enum MacroTag<'a> {
    Open(Opening<'a>),
    Close(&'a str),
    Unknown,
}

/// A call that a closing tag may still give a block.
pub struct Opening<'a> {
    pub call: MacroCall,
    /// In lower case, if a closing tag pairs with it.
    pub pairs_as: Option<String>,
    /// Everything before the first argument, as written.
    pub head: &'a str,
    pub is_complete: bool,
    pub takes_block: bool,
}

/// Reads the tokens inside a pair of braces that opens at byte `at`.
pub fn read_tag<'a>(tokens: &[Token<'a>], at: usize) -> MacroTag<'a> {
    let [Token::Text(head), tail @ ..] = tokens else { return MacroTag::Unknown };
    let closes =
        head.trim().strip_prefix('/').filter(|name| tail.is_empty() && (*name == "//" || !name.starts_with('/')));
    match closes {
        Some(name) => MacroTag::Close(name.trim()),
        None => read_shorthand(head, tail, at).or_else(|| read_call(head, tail, at)).unwrap_or(MacroTag::Unknown),
    }
}

/// The flags, the name and the rest.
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

fn read_call<'a>(head: &'a str, tail: &[Token<'a>], at: usize) -> Option<MacroTag<'a>> {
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
    let mut arguments = if rest.is_empty() && tail.is_empty() {
        Vec::new()
    } else if is_list {
        split_arguments(tokens)
    } else {
        vec![build(&tokens)]
    };
    let is_complete = found != Macro::When && arity.contains(&arguments.len()) && accepts(found, &arguments);
    let takes_block = arity.contains(&(arguments.len() + 1));
    match found {
        Macro::If if is_complete => {
            let branches = arguments.pop().into_iter().flat_map(split_at_else);
            arguments.extend(branches);
        }
        Macro::Trim if is_complete => arguments.clear(),
        _ => {}
    }
    Some(MacroTag::Open(Opening {
        call: MacroCall {
            keeps_whitespace: flags.contains('#') && found != Macro::When,
            ..MacroCall::new(found, arguments, at)
        },
        pairs_as: (takes_block || *arity.end() == 0).then(|| name.to_ascii_lowercase()),
        head: &head[..head.len() - first.len()],
        is_complete,
        takes_block,
    }))
}

fn split_arguments(tokens: Vec<Token>) -> Vec<Vec<TemplatePart>> {
    let mut arguments = Vec::new();
    let mut current = Vec::new();
    for token in tokens {
        let Token::Text(text) = token else {
            current.push(token);
            continue;
        };
        for (index, piece) in text.split("::").enumerate() {
            if index > 0 {
                arguments.push(build(&std::mem::take(&mut current)));
            }
            current.push(Token::Text(piece));
        }
    }
    arguments.push(build(&current));
    arguments
}

/// Whether the first argument makes sense, as far as it is spelled out.
fn accepts(name: Macro, arguments: &[Vec<TemplatePart>]) -> bool {
    let first = match arguments.first().map(Vec::as_slice) {
        Some([]) => "",
        Some([TemplatePart::Text(text)]) => text.trim(),
        _ => return true,
    };
    match name {
        Macro::Repeat(_) => first.bytes().all(|byte| byte.is_ascii_digit()),
        Macro::Variable(_, operation) => !first.is_empty() || !operation.writes(),
        _ => true,
    }
}

/// `.name` for a chat variable or `$name` for a global one, then perhaps an operator and a value.
fn read_shorthand<'a>(head: &'a str, tail: &[Token<'a>], at: usize) -> Option<MacroTag<'a>> {
    let (scope, name, rest) = split_shorthand(head.trim_start())?;
    let mut arguments = vec![vec![TemplatePart::Text(name.into())]];
    let (operation, value) = match rest.trim_start() {
        "" => (Operation::Get, ""),
        rest => Operation::split(rest)?,
    };
    if matches!(operation, Operation::Get | Operation::Step(_)) {
        if !tail.is_empty() || !value.trim().is_empty() {
            return None;
        }
    } else {
        arguments.push(build(&[&[Token::Text(value)], tail].concat()));
    }
    let call = MacroCall::new(Macro::Variable(scope, operation), arguments, at);
    Some(MacroTag::Open(Opening { call, pairs_as: None, head, is_complete: true, takes_block: false }))
}

/// The scope and name of the variable that `text` begins with, as `.name` or `$name`, and what follows.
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

//! The second step: parsing tokens to a tree. Nothing is an error: what is no known macro stays as it was written.

use std::collections::HashMap;

use xxhash_rust::xxh3::xxh3_64;

use super::lex::{MAX_NESTING, Token, tokenize};
use super::names::Macro;
use super::tag::{MacroTag, OpenTag, read_tag};
use super::tree::{MacroCall, Template, TemplatePart};

impl Template {
    /// Finds the macros in `source`.
    pub fn parse(source: &str) -> Self {
        let mut parts = parse(&tokenize(source));
        unescape_braces(&mut parts);
        Self { parts, hash: xxh3_64(source.as_bytes()) }
    }
}

/// Removes the backslashes that kept braces from being read as a macro.
fn unescape_braces(parts: &mut [TemplatePart]) {
    for part in parts {
        match part {
            TemplatePart::Text(text) => *text = text.replace("\\{", "{").replace("\\}", "}").into(),
            TemplatePart::Call(call) => {
                for argument in &mut call.arguments {
                    unescape_braces(argument);
                }
            }
        }
    }
}

/// A part of a template while blocks may still be open.
enum Item<'a, 't> {
    Text(&'a str),
    Call(MacroCall),
    /// A call that is not closed yet, and the tokens inside its braces.
    Open(OpenCall<'a>, &'t [Token<'a>]),
}

/// For each name, the indexes of the items that a closing tag of that name can pair with.
type OpenNames = HashMap<String, Vec<usize>>;

/// A call to which a closing tag may still add a block.
pub(super) struct OpenCall<'a> {
    call: MacroCall,
    head: &'a str,
    /// Whether it runs even if it gets no block.
    is_complete: bool,
    takes_block: bool,
}

impl<'a> OpenCall<'a> {
    /// Parses the arguments of a tag whose braces open at byte `at`.
    pub fn new(tag: &OpenTag<'a>, at: usize) -> Self {
        let mut arguments: Vec<_> = tag.arguments.iter().map(|tokens| parse(tokens)).collect();
        let is_complete = tag.fits_alone && accepts(tag.name, &arguments);
        match tag.name {
            Macro::If if is_complete => {
                let branches = arguments.pop().into_iter().flat_map(split_at_else);
                arguments.extend(branches);
            }
            Macro::Trim if is_complete => arguments.clear(),
            _ => {}
        }
        let call = MacroCall { keeps_space: tag.keeps_space, ..MacroCall::new(tag.name, arguments, at) };
        Self { call, head: tag.head, is_complete, takes_block: tag.takes_block }
    }

    /// Returns whether it can run only once it has a block.
    pub fn needs_block(&self) -> bool {
        self.takes_block && !self.is_complete
    }
}

/// Returns whether the first argument makes sense, as far as it is spelled out.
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

/// Reads the tokens as macros, pairing each block's tags.
fn parse(tokens: &[Token]) -> Vec<TemplatePart> {
    let mut items = Vec::new();
    collect_items(tokens, &mut items, &mut OpenNames::new());
    finish(items)
}

fn collect_items<'a, 't>(tokens: &'t [Token<'a>], items: &mut Vec<Item<'a, 't>>, open: &mut OpenNames) {
    for token in tokens {
        match token {
            Token::Text(text) => items.push(Item::Text(text)),
            Token::Alias(name) => items.push(Item::Call(MacroCall::new(*name, Vec::new(), 0))),
            Token::Braces(at, inside) => match read_tag(inside) {
                MacroTag::Open(tag) => {
                    let call = OpenCall::new(&tag, *at);
                    if let Some(name) = tag.pairs_as {
                        open.entry(name).or_default().push(items.len());
                    }
                    items.push(Item::Open(call, inside));
                }
                MacroTag::Close(name) if close(&name.to_ascii_lowercase(), items, open).is_some() => {}
                MacroTag::Close(_) | MacroTag::Unknown => {
                    items.push(Item::Text("{{"));
                    collect_items(inside, items, open);
                    items.push(Item::Text("}}"));
                }
            },
        }
    }
}

/// Makes everything since the nearest open tag of that name its block. Returns `None` if that cannot be done.
fn close(name: &str, items: &mut Vec<Item>, open: &mut OpenNames) -> Option<()> {
    let needs_block = |start: &usize| matches!(items.get(*start), Some(Item::Open(call, _)) if call.needs_block());
    // RisuAI's `{{/}}` closes whichever block is the innermost.
    let starts = if name.is_empty() {
        let unclosed = open.values_mut().filter(|starts| starts.last().is_some_and(needs_block));
        unclosed.max_by_key(|starts| starts.last().copied())
    } else {
        open.get_mut(name)
    };
    let start = starts?.pop()?;
    if let Item::Open(OpenCall { takes_block: false, is_complete, .. }, _) = items.get_mut(start)? {
        *is_complete = false;
        return None;
    }
    let depth = |item: &Item| {
        if let Item::Call(call) | Item::Open(OpenCall { call, .. }, _) = item { call.depth } else { 0 }
    };
    if items[start + 1..].iter().any(|item| depth(item) >= MAX_NESTING) {
        open.clear();
        return None;
    }
    for starts in open.values_mut() {
        starts.truncate(starts.partition_point(|other| *other < start));
    }
    let body = items.split_off(start + 1);
    let Item::Open(OpenCall { mut call, .. }, _) = items.pop()? else { return None };
    let mut blocks =
        if matches!(call.name, Macro::If | Macro::When) { split_at_else(finish(body)) } else { vec![finish(body)] };
    if !call.keeps_space {
        for block in &mut blocks {
            dedent(block);
        }
    }
    call.arguments.extend(blocks);
    let closed = MacroCall::new(call.name, call.arguments, call.at);
    items.push(Item::Call(MacroCall { keeps_space: call.keeps_space, ..closed }));
    Some(())
}

/// Splits the body of an `if` into its two branches.
fn split_at_else(mut body: Vec<TemplatePart>) -> Vec<Vec<TemplatePart>> {
    let is_else = |part: &TemplatePart| matches!(part, TemplatePart::Call(MacroCall { name: Macro::Else, .. }));
    let otherwise = body.iter().position(is_else).map(|at| body.drain(at..).skip(1).collect());
    vec![body, otherwise.unwrap_or_default()]
}

/// Takes up to the first line's indentation off every line of a block.
fn dedent(block: &mut [TemplatePart]) {
    let indentation = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let Some(TemplatePart::Text(first)) = block.first() else { return };
    let blank = &first[..first.len() - first.trim_start().len()];
    let Some(width) = blank.rsplit_once('\n').map(|(_, line)| indentation(line)) else { return };
    for part in block {
        if let TemplatePart::Text(text) = part {
            let mut lines = text.split_inclusive('\n');
            let begun = lines.next().into_iter();
            *text = begun.chain(lines.map(|line| &line[indentation(line).min(width)..])).collect::<String>().into();
        }
    }
}

/// Turns the items into parts, and joins texts that are next to each other.
fn finish(items: Vec<Item>) -> Vec<TemplatePart> {
    let mut parts = Vec::new();
    let mut text = String::new();
    let mut add = |part: TemplatePart, text: &mut String| match part {
        TemplatePart::Text(more) => text.push_str(&more),
        call => parts.extend([TemplatePart::Text(std::mem::take(text).into()), call]),
    };
    for item in items {
        match item {
            Item::Text(more) => text.push_str(more),
            Item::Call(call) => add(TemplatePart::Call(call), &mut text),
            Item::Open(open, _) if open.is_complete => add(TemplatePart::Call(open.call), &mut text),
            Item::Open(open, source) => {
                for part in as_text(open, source) {
                    add(part, &mut text);
                }
            }
        }
    }
    parts.push(TemplatePart::Text(text.into()));
    parts.retain(|part| !matches!(part, TemplatePart::Text(text) if text.is_empty()));
    parts
}

/// Turns a call with the wrong arguments back into its text. The macros inside it still run, except in an `if`.
fn as_text(OpenCall { call, head, .. }: OpenCall, source: &[Token]) -> Vec<TemplatePart> {
    if matches!(call.name, Macro::If | Macro::When) {
        return verbatim(source);
    }
    let mut parts = vec![TemplatePart::Text(format!("{{{{{head}").into())];
    for (index, argument) in call.arguments.into_iter().enumerate() {
        if index > 0 {
            parts.push(TemplatePart::Text("::".into()));
        }
        parts.extend(argument);
    }
    parts.push(TemplatePart::Text("}}".into()));
    parts
}

fn verbatim(inside_braces: &[Token]) -> Vec<TemplatePart> {
    let inside = inside_braces.iter().flat_map(|token| match token {
        Token::Text(text) => vec![TemplatePart::Text((*text).into())],
        Token::Braces(_, inside) => verbatim(inside),
        Token::Alias(name) => vec![TemplatePart::Call(MacroCall::new(*name, Vec::new(), 0))],
    });
    [TemplatePart::Text("{{".into())].into_iter().chain(inside).chain([TemplatePart::Text("}}".into())]).collect()
}

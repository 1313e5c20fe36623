//! Text to a tree of macros. Nothing is an error: what is not a known macro stays as it was written.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use regex::Regex;
use xxhash_rust::xxh3::xxh3_64;

use super::braces::{MAX_NESTING, Token, tokenize};
use super::names::Macro;
use super::tag::{MacroTag, Opening, read_tag};
use crate::chat::Scope;

/// A text with its macros parsed.
#[derive(Debug, Clone, Default)]
pub struct Template {
    pub(super) nodes: Vec<TemplatePart>,
    /// Tells this template's `pick`s from those of another.
    pub(super) hash: u64,
}

/// One part of a template.
#[derive(Debug, Clone)]
pub(super) enum TemplatePart {
    Text(Arc<str>),
    Call(MacroCall),
}

/// One use of a macro. A block is among its arguments.
#[derive(Debug, Clone)]
pub(super) struct MacroCall {
    pub name: Macro,
    pub arguments: Vec<Vec<TemplatePart>>,
    /// Written `{{#name}}`: the block keeps its whitespace.
    pub keeps_whitespace: bool,
    /// Its byte offset in the source.
    pub at: usize,
    /// How many calls are nested here, this one included.
    pub depth: usize,
}

impl Template {
    /// Finds the macros in `source`.
    pub fn parse(source: &str) -> Self {
        let mut nodes = build(&tokenize(source));
        if source.contains('\\') {
            unescape_braces(&mut nodes);
        }
        let has_calls = nodes.iter().any(|node| matches!(node, TemplatePart::Call(_)));
        Self { nodes, hash: if has_calls { xxh3_64(source.as_bytes()) } else { 0 } }
    }

    /// Whether the source was empty.
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    /// The text, if the only macros in it are names.
    pub fn with_names(&self, character: &str, user: &str) -> Option<String> {
        let texts = self.nodes.iter().map(|node| match node {
            TemplatePart::Text(text) => Some(&**text),
            TemplatePart::Call(MacroCall { name: Macro::Character, .. }) => Some(character),
            TemplatePart::Call(MacroCall { name: Macro::User, .. }) => Some(user),
            TemplatePart::Call(_) => None,
        });
        texts.collect()
    }

    /// The names that it prints, if its only other macros print the groups of a rule's match.
    pub fn printed_names<'n>(&self, character: &'n str, user: &'n str) -> Option<Vec<&'n str>> {
        let is_text = |part: &TemplatePart| matches!(part, TemplatePart::Text(_));
        let mut names = Vec::new();
        for node in &self.nodes {
            let TemplatePart::Call(call) = node else { continue };
            match call.name {
                Macro::Character => names.push(character),
                Macro::User => names.push(user),
                Macro::Match if call.arguments.iter().flatten().all(is_text) => {}
                _ => return None,
            }
        }
        Some(names)
    }

    /// Resolves the name macros in text that is otherwise data.
    pub fn fill_names(text: &str, character: &str, user: &str) -> String {
        static NAME: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?i-u)(\{\{user\}\}|<user>)|\{\{char\}\}|<char>|<bot>").expect("a valid pattern")
        });
        NAME.replace_all(text, |found: &regex::Captures| if found.get(1).is_some() { user } else { character }).into()
    }

    /// The variables that expanding this could write, as far as their names are spelled out.
    pub fn possible_writes(&self) -> Vec<(Scope, String)> {
        let mut found = Vec::new();
        collect_writes(&self.nodes, &mut found);
        found
    }
}

/// Adds to `found` the variables that the nodes could write, as far as their names are spelled out.
pub(super) fn collect_writes(nodes: &[TemplatePart], found: &mut Vec<(Scope, String)>) {
    for node in nodes {
        let TemplatePart::Call(call) = node else { continue };
        if let (Macro::Variable(scope, operation), Some([TemplatePart::Text(name)])) =
            (call.name, call.arguments.first().map(Vec::as_slice))
            && operation.writes()
        {
            found.push((scope, name.trim().into()));
        }
        for argument in &call.arguments {
            collect_writes(argument, found);
        }
    }
}

/// A backslash keeps two braces apart, and goes once the macros are found.
fn unescape_braces(nodes: &mut [TemplatePart]) {
    for node in nodes {
        match node {
            TemplatePart::Text(text) => *text = text.replace("\\{", "{").replace("\\}", "}").into(),
            TemplatePart::Call(call) => {
                for argument in &mut call.arguments {
                    unescape_braces(argument);
                }
            }
        }
    }
}

enum OpenPart<'a, 't> {
    Text(&'a str),
    Done(MacroCall),
    Open(Opening<'a>, &'t [Token<'a>]),
}

/// Reads the tokens as macros, pairing each block's tags.
pub(super) fn build(tokens: &[Token]) -> Vec<TemplatePart> {
    let mut items = Vec::new();
    collect_items(tokens, &mut items, &mut HashMap::new());
    finish(items)
}

fn collect_items<'a, 't>(
    tokens: &'t [Token<'a>],
    items: &mut Vec<OpenPart<'a, 't>>,
    open: &mut HashMap<String, Vec<usize>>,
) {
    for token in tokens {
        let (at, source) = match token {
            Token::Braces(at, inside) => (*at, inside.as_slice()),
            Token::Text(text) => {
                items.push(OpenPart::Text(text));
                continue;
            }
            Token::Tag(name) => {
                items.push(OpenPart::Done(MacroCall::new(*name, Vec::new(), 0)));
                continue;
            }
        };
        match read_tag(source, at) {
            MacroTag::Open(mut opening) => {
                if let Some(name) = opening.pairs_as.take() {
                    open.entry(name).or_default().push(items.len());
                }
                items.push(OpenPart::Open(opening, source));
            }
            MacroTag::Close(name) if close(&name.to_ascii_lowercase(), items, open).is_some() => {}
            MacroTag::Close(_) | MacroTag::Unknown => {
                items.push(OpenPart::Text("{{"));
                collect_items(source, items, open);
                items.push(OpenPart::Text("}}"));
            }
        }
    }
}

/// Makes everything since the nearest open tag of that name its block.
fn close(name: &str, items: &mut Vec<OpenPart>, open: &mut HashMap<String, Vec<usize>>) -> Option<()> {
    let takes_block = |start: &usize| {
        matches!(items.get(*start), Some(OpenPart::Open(Opening { takes_block: true, is_complete: false, .. }, _)))
    };
    // RisuAI's `{{/}}` closes whichever block is the innermost.
    let starts = if name.is_empty() {
        open.values_mut()
            .filter(|starts| starts.last().is_some_and(takes_block))
            .max_by_key(|starts| starts.last().copied())
    } else {
        open.get_mut(name)
    };
    let start = starts?.pop()?;
    if let OpenPart::Open(Opening { takes_block: false, is_complete, .. }, _) = items.get_mut(start)? {
        *is_complete = false;
        return None;
    }
    let depth = |item: &OpenPart| {
        if let OpenPart::Done(call) | OpenPart::Open(Opening { call, .. }, _) = item { call.depth } else { 0 }
    };
    if items[start + 1..].iter().any(|item| depth(item) >= MAX_NESTING) {
        open.clear();
        return None;
    }
    for starts in open.values_mut() {
        starts.truncate(starts.partition_point(|other| *other < start));
    }
    let body = items.split_off(start + 1);
    let OpenPart::Open(Opening { mut call, .. }, _) = items.pop()? else { return None };
    let mut blocks =
        if matches!(call.name, Macro::If | Macro::When) { split_at_else(finish(body)) } else { vec![finish(body)] };
    if !call.keeps_whitespace {
        for block in blocks.iter_mut() {
            dedent(block);
        }
    }
    call.arguments.extend(blocks);
    items.push(OpenPart::Done(MacroCall {
        keeps_whitespace: call.keeps_whitespace,
        ..MacroCall::new(call.name, call.arguments, call.at)
    }));
    Some(())
}

/// The two branches of an `if`.
pub(super) fn split_at_else(mut body: Vec<TemplatePart>) -> Vec<Vec<TemplatePart>> {
    let is_else = |node: &TemplatePart| matches!(node, TemplatePart::Call(MacroCall { name: Macro::Else, .. }));
    let otherwise = body.iter().position(is_else).map(|at| body.drain(at..).skip(1).collect());
    vec![body, otherwise.unwrap_or_default()]
}

/// Takes up to the first line's indentation off every line of a block.
fn dedent(block: &mut [TemplatePart]) {
    let indentation = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let Some(TemplatePart::Text(first)) = block.first() else { return };
    let blank = &first[..first.len() - first.trim_start().len()];
    let Some(width) = blank.rsplit_once('\n').map(|(_, line)| indentation(line)).filter(|width| *width > 0) else {
        return;
    };
    for node in block {
        if let TemplatePart::Text(text) = node {
            let mut lines = text.split_inclusive('\n');
            let begun = lines.next().into_iter();
            *text = begun.chain(lines.map(|line| &line[indentation(line).min(width)..])).collect::<String>().into();
        }
    }
}

fn finish(items: Vec<OpenPart>) -> Vec<TemplatePart> {
    let mut nodes = Vec::new();
    let mut text = String::new();
    let mut add = |node: TemplatePart, text: &mut String| match node {
        TemplatePart::Text(more) => text.push_str(&more),
        call => nodes.extend([TemplatePart::Text(std::mem::take(text).into()), call]),
    };
    for item in items {
        match item {
            OpenPart::Text(more) => text.push_str(more),
            OpenPart::Done(call) | OpenPart::Open(Opening { call, is_complete: true, .. }, _) => {
                add(TemplatePart::Call(call), &mut text)
            }
            OpenPart::Open(opening, source) => {
                for node in unread(opening, source) {
                    add(node, &mut text);
                }
            }
        }
    }
    nodes.push(TemplatePart::Text(text.into()));
    nodes.retain(|node| !matches!(node, TemplatePart::Text(text) if text.is_empty()));
    nodes
}

/// A call with the wrong arguments, as the text it was. The macros inside it still run, except in an `if`.
fn unread(Opening { call, head, .. }: Opening, source: &[Token]) -> Vec<TemplatePart> {
    if matches!(call.name, Macro::If | Macro::When) {
        return verbatim(source);
    }
    let mut nodes = vec![TemplatePart::Text(format!("{{{{{head}").into())];
    for (index, argument) in call.arguments.into_iter().enumerate() {
        if index > 0 {
            nodes.push(TemplatePart::Text("::".into()));
        }
        nodes.extend(argument);
    }
    nodes.push(TemplatePart::Text("}}".into()));
    nodes
}

fn verbatim(inside_braces: &[Token]) -> Vec<TemplatePart> {
    let inside = inside_braces.iter().flat_map(|token| match token {
        Token::Text(text) => vec![TemplatePart::Text((*text).into())],
        Token::Braces(_, inside) => verbatim(inside),
        Token::Tag(name) => vec![TemplatePart::Call(MacroCall::new(*name, Vec::new(), 0))],
    });
    [TemplatePart::Text("{{".into())].into_iter().chain(inside).chain([TemplatePart::Text("}}".into())]).collect()
}

impl MacroCall {
    /// A call whose block, if it has one, is trimmed.
    pub fn new(name: Macro, arguments: Vec<Vec<TemplatePart>>, at: usize) -> Self {
        let inner = arguments
            .iter()
            .flatten()
            .map(|node| if let TemplatePart::Call(call) = node { call.depth } else { 0 })
            .max();
        Self { name, arguments, keeps_whitespace: false, at, depth: 1 + inner.unwrap_or(0) }
    }
}

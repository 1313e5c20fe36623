//! Text to a tree of macros. Nothing is an error: what is not a known macro stays as it was written.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use regex::Regex;
use xxhash_rust::xxh3::xxh3_64;

use super::braces::{MAX_NESTING, Token, tokenize};
use super::names::Macro;
use super::tag::{Opening, Tag, read_tag};
use crate::chat::Scope;

#[derive(Debug, Clone, Default)]
pub struct Template {
    pub(super) nodes: Vec<Node>,
    /// Tells this template's `pick`s from those of another.
    pub(super) hash: u64,
}

#[derive(Debug, Clone)]
pub(super) enum Node {
    Text(Arc<str>),
    Call(Call),
}

#[derive(Debug, Clone)]
pub(super) struct Call {
    pub name: Macro,
    pub arguments: Vec<Vec<Node>>,
    /// Written `{{#name}}`: the block keeps its whitespace.
    pub keeps_whitespace: bool,
    /// Its byte offset in the source.
    pub at: usize,
    depth: usize,
}

impl Template {
    pub fn parse(source: &str) -> Self {
        let mut nodes = build(&tokenize(source));
        if source.contains('\\') {
            unescape_braces(&mut nodes);
        }
        let has_calls = nodes.iter().any(|node| matches!(node, Node::Call(_)));
        Self { nodes, hash: if has_calls { xxh3_64(source.as_bytes()) } else { 0 } }
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    /// The text, if the only macros in it are names.
    pub fn with_names(&self, character: &str, user: &str) -> Option<String> {
        let texts = self.nodes.iter().map(|node| match node {
            Node::Text(text) => Some(&**text),
            Node::Call(Call { name: Macro::Character, .. }) => Some(character),
            Node::Call(Call { name: Macro::User, .. }) => Some(user),
            Node::Call(_) => None,
        });
        texts.collect()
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

pub(super) fn collect_writes(nodes: &[Node], found: &mut Vec<(Scope, String)>) {
    for node in nodes {
        let Node::Call(call) = node else { continue };
        if let (Macro::Variable(scope, operation), Some([Node::Text(name)])) =
            (call.name, call.arguments.first().map(Vec::as_slice))
            && operation.writes()
        {
            found.push((scope, name.trim().into()));
        }
        call.arguments.iter().for_each(|argument| collect_writes(argument, found));
    }
}

/// A backslash keeps two braces apart, and goes once the macros are found.
fn unescape_braces(nodes: &mut [Node]) {
    for node in nodes {
        match node {
            Node::Text(text) => *text = text.replace("\\{", "{").replace("\\}", "}").into(),
            Node::Call(call) => call.arguments.iter_mut().for_each(|argument| unescape_braces(argument)),
        }
    }
}

enum Item<'a, 't> {
    Text(&'a str),
    Done(Call),
    Open(Opening<'a>, &'t [Token<'a>]),
}

pub(super) fn build(tokens: &[Token]) -> Vec<Node> {
    let mut items = Vec::new();
    collect_items(tokens, &mut items, &mut HashMap::new());
    finish(items)
}

fn collect_items<'a, 't>(
    tokens: &'t [Token<'a>],
    items: &mut Vec<Item<'a, 't>>,
    open: &mut HashMap<String, Vec<usize>>,
) {
    for token in tokens {
        let (at, source) = match token {
            Token::Braces(at, inside) => (*at, inside.as_slice()),
            Token::Text(text) => {
                items.push(Item::Text(text));
                continue;
            }
            Token::Tag(name) => {
                items.push(Item::Done(Call::new(*name, Vec::new(), 0)));
                continue;
            }
        };
        match read_tag(source, at) {
            Tag::Open(mut opening) => {
                if let Some(name) = opening.pairs_as.take() {
                    open.entry(name).or_default().push(items.len());
                }
                items.push(Item::Open(opening, source));
            }
            Tag::Close(name) if close(&name.to_ascii_lowercase(), items, open).is_some() => {}
            Tag::Close(_) | Tag::Unknown => {
                items.push(Item::Text("{{"));
                collect_items(source, items, open);
                items.push(Item::Text("}}"));
            }
        }
    }
}

/// Makes everything since the nearest open tag of that name its block.
fn close(name: &str, items: &mut Vec<Item>, open: &mut HashMap<String, Vec<usize>>) -> Option<()> {
    let start = open.get_mut(name)?.pop()?;
    if let Item::Open(Opening { takes_block: false, is_complete, .. }, _) = items.get_mut(start)? {
        *is_complete = false;
        return None;
    }
    let depth =
        |item: &Item| if let Item::Done(call) | Item::Open(Opening { call, .. }, _) = item { call.depth } else { 0 };
    if items[start + 1..].iter().any(|item| depth(item) >= MAX_NESTING) {
        open.clear();
        return None;
    }
    open.values_mut().for_each(|starts| starts.truncate(starts.partition_point(|other| *other < start)));
    let body = items.split_off(start + 1);
    let Item::Open(Opening { mut call, .. }, _) = items.pop()? else { return None };
    let mut blocks = if call.name == Macro::If { split_at_else(finish(body)) } else { vec![finish(body)] };
    if !call.keeps_whitespace {
        blocks.iter_mut().for_each(|block| dedent(block));
    }
    call.arguments.extend(blocks);
    items.push(Item::Done(Call::new(call.name, call.arguments, call.at).keeping_whitespace(call.keeps_whitespace)));
    Some(())
}

/// The one or two branches of an `if`.
pub(super) fn split_at_else(mut body: Vec<Node>) -> Vec<Vec<Node>> {
    let is_else = |node: &Node| matches!(node, Node::Call(Call { name: Macro::Else, .. }));
    let otherwise = body.iter().position(is_else).map(|at| body.drain(at..).skip(1).collect());
    [body].into_iter().chain(otherwise).collect()
}

/// Takes up to the first line's indentation off every line of a block.
fn dedent(block: &mut [Node]) {
    let indentation = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let Some(Node::Text(first)) = block.first() else { return };
    let blank = &first[..first.len() - first.trim_start().len()];
    let Some(width) = blank.rsplit_once('\n').map(|(_, line)| indentation(line)).filter(|width| *width > 0) else {
        return;
    };
    for node in block {
        if let Node::Text(text) = node {
            let mut lines = text.split_inclusive('\n');
            let begun = lines.next().into_iter();
            *text = begun.chain(lines.map(|line| &line[indentation(line).min(width)..])).collect::<String>().into();
        }
    }
}

fn finish(items: Vec<Item>) -> Vec<Node> {
    let (mut nodes, mut text) = (Vec::new(), String::new());
    let mut add = |node: Node, text: &mut String| match node {
        Node::Text(more) => text.push_str(&more),
        call => nodes.extend([Node::Text(std::mem::take(text).into()), call]),
    };
    for item in items {
        match item {
            Item::Text(more) => text.push_str(more),
            Item::Done(call) | Item::Open(Opening { call, is_complete: true, .. }, _) => {
                add(Node::Call(call), &mut text)
            }
            Item::Open(opening, source) => unread(opening, source).into_iter().for_each(|node| add(node, &mut text)),
        }
    }
    nodes.push(Node::Text(text.into()));
    nodes.retain(|node| !matches!(node, Node::Text(text) if text.is_empty()));
    nodes
}

/// A call with the wrong arguments, as the text it was. The macros inside it still run, except in an `if`.
fn unread(Opening { call, head, .. }: Opening, source: &[Token]) -> Vec<Node> {
    if call.name == Macro::If {
        return verbatim(source);
    }
    let mut nodes = vec![Node::Text(format!("{{{{{head}").into())];
    for (index, argument) in call.arguments.into_iter().enumerate() {
        nodes.extend((index > 0).then(|| Node::Text("::".into())));
        nodes.extend(argument);
    }
    nodes.push(Node::Text("}}".into()));
    nodes
}

fn verbatim(inside_braces: &[Token]) -> Vec<Node> {
    let inside = inside_braces.iter().flat_map(|token| match token {
        Token::Text(text) => vec![Node::Text((*text).into())],
        Token::Braces(_, inside) => verbatim(inside),
        Token::Tag(name) => vec![Node::Call(Call::new(*name, Vec::new(), 0))],
    });
    [Node::Text("{{".into())].into_iter().chain(inside).chain([Node::Text("}}".into())]).collect()
}

impl Call {
    pub fn new(name: Macro, arguments: Vec<Vec<Node>>, at: usize) -> Self {
        let inner =
            arguments.iter().flatten().map(|node| if let Node::Call(call) = node { call.depth } else { 0 }).max();
        Self { name, arguments, keeps_whitespace: false, at, depth: 1 + inner.unwrap_or(0) }
    }

    pub fn keeping_whitespace(self, keeps_whitespace: bool) -> Self {
        Self { keeps_whitespace, ..self }
    }
}

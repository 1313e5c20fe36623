//! Text to a tree of macros. Nothing is an error: what is not a known macro stays as it was written.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use regex::Regex;
use xxhash_rust::xxh3::xxh3_64;

use super::names::{Macro, Operation, lookup};
use crate::chat::Scope;

/// Deeper macros stay as text.
const MAX_NESTING: usize = 32;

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

/// The source cut at balanced braces.
#[derive(Clone)]
enum Token<'a> {
    Text(&'a str),
    Braces(usize, Vec<Token<'a>>),
    /// `<user>` and its like.
    Tag(Macro),
}

/// What one pair of braces turned out to be.
enum Tag<'a> {
    Open { call: Call, name: String, is_complete: bool, takes_block: bool },
    Close(&'a str),
    Unknown,
}

static DELIMITER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\{\{+|\}\}|\\[{}]\\[{}]|<(?i-u:user|char|bot|group|charifnotgroup)>").expect("a valid pattern")
});

impl Template {
    pub fn parse(source: &str) -> Self {
        let nodes = build(&tokenize(source));
        let has_calls = nodes.iter().any(|node| matches!(node, Node::Call(_)));
        Self { nodes, hash: if has_calls { xxh3_64(source.as_bytes()) } else { 0 } }
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    /// The text, if the only macros in it are names.
    pub fn with_names(&self, character: &str, user: &str) -> Option<String> {
        let text = |node| match node {
            &Node::Text(ref text) => Some(&**text),
            Node::Call(Call { name: Macro::Character, .. }) => Some(character),
            Node::Call(Call { name: Macro::User, .. }) => Some(user),
            Node::Call(_) => None,
        };
        self.nodes.iter().map(text).collect()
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

fn tokenize(source: &str) -> Vec<Token<'_>> {
    // Each open pair of braces remembers where its contents begin among the tokens.
    let (mut tokens, mut open, mut copied) = (Vec::new(), Vec::<(usize, usize)>::new(), 0);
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
            [b'\\', ..] => tokens.extend([Token::Text(&text[1..2]), Token::Text(&text[3..])]),
            _ => tokens.push(Token::Tag(if text.eq_ignore_ascii_case("<user>") {
                Macro::User
            } else {
                Macro::Character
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

/// A node, or a call that a closing tag may still give a block.
enum Item<'a, 't> {
    Text(&'a str),
    Done(Call),
    Open { call: Call, name: String, is_complete: bool, source: &'t [Token<'a>] },
}

fn build(tokens: &[Token]) -> Vec<Node> {
    let mut items = Vec::new();
    collect_items(tokens, &mut items, &mut HashMap::new());
    finish(items, false)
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
            Tag::Open { call, name, is_complete, takes_block } => {
                if takes_block {
                    open.entry(name.clone()).or_default().push(items.len());
                }
                items.push(Item::Open { call, name, is_complete, source });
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
    let depth = |item: &Item| if let Item::Done(call) | Item::Open { call, .. } = item { call.depth } else { 0 };
    if items[start + 1..].iter().any(|item| depth(item) >= MAX_NESTING) {
        open.clear();
        return None;
    }
    open.values_mut().for_each(|starts| starts.truncate(starts.partition_point(|other| *other < start)));
    let body = items.split_off(start + 1);
    let Item::Open { mut call, .. } = items.pop()? else { return None };
    let mut block = finish(body, call.name == Macro::If);
    let is_else = |node: &Node| matches!(node, Node::Call(Call { name: Macro::Else, .. }));
    let otherwise = block.iter().position(is_else).map(|at| block.drain(at..).skip(1).collect());
    call.arguments.extend([Some(block), otherwise].into_iter().flatten().map(|mut block| {
        if !call.keeps_whitespace {
            dedent(&mut block);
        }
        block
    }));
    items.push(Item::Done(Call {
        keeps_whitespace: call.keeps_whitespace,
        ..Call::new(call.name, call.arguments, call.at)
    }));
    Some(())
}

/// Takes the first line's indentation off every line of a block.
fn dedent(block: &mut [Node]) {
    let Some(Node::Text(first)) = block.first() else { return };
    let blank = &first[..first.len() - first.trim_start().len()];
    let Some(indent) = blank.rfind('\n').map(|at| blank[at..].to_owned()).filter(|indent| indent.len() > 1) else {
        return;
    };
    for node in block {
        if let Node::Text(text) = node {
            *text = text.replace(&indent, "\n").into();
        }
    }
}

fn finish(items: Vec<Item>, allows_else: bool) -> Vec<Node> {
    let (mut nodes, mut text) = (Vec::new(), String::new());
    let mut add = |node: Node, text: &mut String| match node {
        Node::Text(more) => text.push_str(&more),
        call => nodes.extend([Node::Text(std::mem::take(text).into()), call]),
    };
    for item in items {
        match item {
            Item::Text(more) => text.push_str(more),
            Item::Done(call) => add(Node::Call(call), &mut text),
            Item::Open { call, is_complete: true, .. } if call.name != Macro::Else || allows_else => {
                add(Node::Call(call), &mut text)
            }
            Item::Open { call, name, source, .. } => {
                unread(call, &name, source).into_iter().for_each(|node| add(node, &mut text))
            }
        }
    }
    nodes.push(Node::Text(text.into()));
    nodes.retain(|node| !matches!(node, Node::Text(text) if text.is_empty()));
    nodes
}

/// A call that lacks arguments, as the text it was. It has at most one, so everything before that is its head.
fn unread(call: Call, name: &str, source: &[Token]) -> Vec<Node> {
    let head = match source.first() {
        Some(Token::Text(head)) if call.arguments.is_empty() => head,
        Some(Token::Text(head)) => {
            &head[..head.len() - split_name(head).map_or(0, |(_, rest)| skip_separator(rest).len())]
        }
        _ => name,
    };
    let inside = call.arguments.into_iter().flatten();
    [Node::Text(format!("{{{{{head}").into())].into_iter().chain(inside).chain([Node::Text("}}".into())]).collect()
}

impl Call {
    pub fn new(name: Macro, arguments: Vec<Vec<Node>>, at: usize) -> Self {
        let inner =
            arguments.iter().flatten().map(|node| if let Node::Call(call) = node { call.depth } else { 0 }).max();
        Self { name, arguments, keeps_whitespace: false, at, depth: 1 + inner.unwrap_or(0) }
    }
}

fn split_name(head: &str) -> Option<(&str, &str)> {
    let head = head.trim_start().trim_start_matches('#').trim_start();
    if head.starts_with("//") {
        return Some(head.split_at(2));
    }
    let (name, rest) =
        head.split_at(head.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').unwrap_or(head.len()));
    if name.eq_ignore_ascii_case("time_UTC") {
        return Some((&name[..4], &head[5..]));
    }
    (rest.is_empty() || rest.starts_with(|next: char| next == ':' || next.is_whitespace())).then_some((name, rest))
}

fn skip_separator(rest: &str) -> &str {
    let rest = rest.trim_start();
    rest.strip_prefix("::").or(rest.strip_prefix(':')).unwrap_or(rest)
}

fn read_tag<'a>(tokens: &[Token<'a>], at: usize) -> Tag<'a> {
    let [Token::Text(head), tail @ ..] = tokens else { return Tag::Unknown };
    let closes =
        head.trim().strip_prefix('/').filter(|name| tail.is_empty() && (*name == "//" || !name.starts_with('/')));
    match closes {
        Some(name) => Tag::Close(name.trim()),
        None => read_shorthand(head, tail, at).or_else(|| read_call(head, tail, at)).unwrap_or(Tag::Unknown),
    }
}

fn read_call<'a>(head: &'a str, tail: &[Token<'a>], at: usize) -> Option<Tag<'a>> {
    let (name, rest) = split_name(head)?;
    let (found, arity) = lookup(name)?;
    let has_arguments = !tail.is_empty() || !rest.trim().is_empty();
    (*arity.end() > 0 || !has_arguments).then_some(())?;
    let mut groups = vec![Vec::new(); usize::from(has_arguments)];
    for token in [Token::Text(skip_separator(rest))].iter().chain(tail).filter(|_| has_arguments) {
        let Token::Text(text) = token else {
            groups.last_mut()?.push(token.clone());
            continue;
        };
        let mut pieces = text.splitn((*arity.end() - groups.len()).saturating_add(1), "::");
        groups.last_mut()?.extend(pieces.next().map(Token::Text));
        groups.extend(pieces.map(|piece| vec![Token::Text(piece)]));
    }
    let arguments: Vec<_> = groups.iter().map(|group| build(group)).collect();
    let (is_complete, takes_block) = (arity.contains(&arguments.len()), arguments.len() < *arity.end());
    let call = Call { keeps_whitespace: head.trim_start().starts_with('#'), ..Call::new(found, arguments, at) };
    Some(Tag::Open { call, name: name.to_ascii_lowercase(), is_complete, takes_block })
}

/// `.name` for a chat variable or `$name` for a global one, then perhaps an operator and a value.
fn read_shorthand<'a>(head: &'a str, tail: &[Token<'a>], at: usize) -> Option<Tag<'a>> {
    let (scope, name, rest) = split_shorthand(head.trim_start())?;
    let mut arguments = vec![vec![Node::Text(name.into())]];
    let (operation, value) = match rest.trim_start() {
        "" => (Operation::Get, ""),
        rest => Operation::split(rest)?,
    };
    if matches!(operation, Operation::Get | Operation::Step(_)) {
        (tail.is_empty() && value.trim().is_empty()).then_some(())?;
    } else {
        arguments.push(build(&[&[Token::Text(value)], tail].concat()));
    }
    let call = Call::new(Macro::Variable(scope, operation), arguments, at);
    Some(Tag::Open { call, name: String::new(), is_complete: true, takes_block: false })
}

pub(super) fn split_shorthand(text: &str) -> Option<(Scope, &str, &str)> {
    let scope = if text.starts_with('$') { Scope::Global } else { Scope::Chat };
    let text = text.strip_prefix(['.', '$']).filter(|text| text.starts_with(char::is_alphabetic))?;
    let end = text.find(|letter: char| !letter.is_alphanumeric() && !matches!(letter, '_' | '-')).unwrap_or(text.len());
    let (name, rest) = text.split_at(text[..end].trim_end_matches('-').len());
    Some((scope, name, rest))
}

//! Finding update commands in a message, in both dialects.

use regex::regex;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::refusal::Refusal;
use super::value::parse_document;
use crate::chat::VariablePath;
use crate::words::{Phrase, phrase};

/// The most commands that are read in one message.
pub const MAX_COMMANDS: usize = 1_000;
/// A call that cannot be read may have been scanned to the end of the text, so only so many bytes are risked.
const MAX_WASTED_BYTES: usize = 16 << 20;

/// One update command, in the form that listeners see and change: the arguments are still text.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct UpdateCommand {
    #[serde(rename = "type")]
    pub verb: Verb,
    #[serde(default)]
    pub full_match: String,
    pub args: Vec<String>,
    #[serde(default)]
    pub reason: String,
}

/// What a command does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verb {
    Set,
    Add,
    #[serde(alias = "assign")]
    Insert,
    #[serde(alias = "remove", alias = "unset")]
    Delete,
    Move,
}

/// Returns the commands in text order, and what looked like a command but could not be read.
pub fn parse(text: &str) -> (Vec<UpdateCommand>, Vec<Refusal>) {
    let opening = regex!(r"_\.(set|add|insert|assign|remove|unset|delete)\(|<(/?)(?i-u:json_?patch)>");
    let mut commands = Vec::new();
    let mut problems = Vec::new();
    let mut from = 0;
    let mut block_start = None;
    let mut wasted = 0;
    while let Some(found) = opening.captures_at(text, from).filter(|_| commands.len() + problems.len() < MAX_COMMANDS) {
        let whole = found.get_match();
        from = whole.end();
        match (found.get(1), found.get(2).is_some_and(|slash| !slash.is_empty())) {
            (Some(_), _) if wasted > MAX_WASTED_BYTES => {}
            (Some(verb), _) => match read_call(&text[whole.start()..], whole.len(), verb.as_str()) {
                Some(command) => {
                    from = whole.start() + command.full_match.len();
                    commands.push(command);
                }
                None => {
                    wasted += text.len() - from;
                    problems.push(Refusal::unreadable(phrase!("state-call-unfinished", verb = verb.as_str())));
                }
            },
            (None, false) => block_start = Some((from, commands.len())),
            (None, true) => {
                let Some((start, earlier)) = block_start.take() else { continue };
                match read_patch(&text[start..whole.start()]) {
                    // What looked like calls in it were only its strings.
                    Ok(patch) => {
                        commands.truncate(earlier);
                        for operation in patch {
                            match operation {
                                Ok(command) => commands.push(command),
                                Err(problem) => problems.push(problem),
                            }
                        }
                    }
                    Err(problem) => {
                        problems.push(Refusal::unreadable(phrase!("state-patch-skipped", reason = problem)))
                    }
                }
            }
        }
    }
    let is_cut_short =
        commands.len() > MAX_COMMANDS || wasted > MAX_WASTED_BYTES || opening.find_at(text, from).is_some();
    commands.truncate(MAX_COMMANDS);
    problems.truncate(MAX_COMMANDS);
    if is_cut_short {
        problems.insert(0, Refusal::unreadable(phrase!("state-too-many-commands", limit = MAX_COMMANDS)));
    }
    (commands, problems)
}

fn read_call(text: &str, head_length: usize, verb: &str) -> Option<UpdateCommand> {
    let (args, after) = split_arguments(&text[head_length..])?;
    let after = after.strip_prefix(';')?;
    let comment = after.trim_start_matches([' ', '\t']).strip_prefix("//");
    let (reason, rest) =
        comment.map_or(("", after), |comment| comment.split_at(comment.find('\n').unwrap_or(comment.len())));
    Some(UpdateCommand {
        verb: serde_json::from_value(verb.into()).ok()?,
        full_match: text[..text.len() - rest.len()].into(),
        args,
        reason: reason.trim().into(),
    })
}

/// Returns the arguments up to the closing parenthesis, and the text after it.
fn split_arguments(text: &str) -> Option<(Vec<String>, &str)> {
    let mut arguments = Vec::new();
    let mut start = 0;
    let mut depth = 0_usize;
    let mut quote = None;
    let mut bytes = text.bytes().enumerate();
    loop {
        let (at, byte) = bytes.next()?;
        match (quote, byte) {
            (Some(_), b'\\') => {
                bytes.next();
            }
            (Some(open), _) if byte == open => quote = None,
            (Some(_), _) => {}
            (None, b'\'' | b'"' | b'`') => quote = Some(byte),
            (None, b'(' | b'[' | b'{') => depth += 1,
            (None, b',' | b')') if depth == 0 => {
                let argument = text[start..at].trim();
                if !argument.is_empty() {
                    arguments.push(argument.to_owned());
                }
                start = at + 1;
                if byte == b')' {
                    return Some((arguments, &text[start..]));
                }
            }
            (None, b')' | b']' | b'}') => depth = depth.saturating_sub(1),
            (None, _) => {}
        }
    }
}

/// Returns each operation as a command, or else why it is none.
fn read_patch(block: &str) -> Result<Vec<Result<UpdateCommand, Refusal>>, Phrase> {
    let operations = match parse_document(block)? {
        Value::Array(operations) => operations,
        Value::Null => Vec::new(),
        Value::Object(members) if members.is_empty() => Vec::new(),
        _ => return Err(phrase!("state-not-a-list")),
    };
    let read = |operation: &Value| {
        let unknown = || Refusal::of(&operation.to_string(), phrase!("state-no-operation"));
        Ok(read_operation(operation)?.ok_or_else(unknown))
    };
    operations.iter().map(read).collect()
}

/// Reads an operation. Returns `None` if MVU does not have it, or it lacks its value.
fn read_operation(operation: &Value) -> Result<Option<UpdateCommand>, Phrase> {
    let pointer = |name: &str| operation[name].as_str().map(VariablePath::from_pointer);
    let path = pointer("path").or_else(|| pointer("to")).ok_or(phrase!("state-operation-without-path"))?;
    let value = operation["value"].to_string();
    let (verb, args) = match (operation["op"].as_str(), path.split_last(), pointer("from")) {
        (Some("replace" | "delta" | "insert" | "add"), ..) if operation.get("value").is_none() => return Ok(None),
        (Some("replace"), ..) => (Verb::Set, vec![path.to_string(), value]),
        (Some("delta"), ..) => (Verb::Add, vec![path.to_string(), value]),
        (Some("insert" | "add"), Some((parent, key)), _) => {
            (Verb::Insert, vec![parent.to_string(), Value::from(key).to_string(), value])
        }
        (Some("remove"), ..) => (Verb::Delete, vec![path.to_string()]),
        (Some("move"), _, Some(from)) => (Verb::Move, vec![from.to_string(), path.to_string()]),
        _ => return Ok(None),
    };
    Ok(Some(UpdateCommand { verb, full_match: operation.to_string(), args, reason: "json_patch".into() }))
}

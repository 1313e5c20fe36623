//! Update blocks that hold no command: weak models write `coins: 10`, or a JSON object.

use std::sync::LazyLock;

use regex::{Regex, regex};
use serde_json::Value;

use super::apply::without_root_name;
use super::command::{self, MAX_COMMANDS, UpdateCommand, Verb};
use super::refusal::Refusal;
use super::report::blocks;
use super::value::{parse_document, parse_value, unquote};
use super::{is_pair, unpaired};
use crate::chat::{MAX_DEPTH, VariablePath};
use crate::words::{Phrase, phrase};

/// What a block may hold beside its update: the model's reasoning, a greeting's data, wrappers, fences and comments.
static NO_UPDATE: LazyLock<Regex> = LazyLock::new(|| {
    let aside = "(?:analysis|analyze|initvar)";
    Regex::new(&format!(r"(?ism)<{aside}>.*?(?:</{aside}>|\z)|</?json_?patch>|```\w*|^\s*//.*?$"))
        .expect("a valid pattern")
});

/// Collects the sets that were read, and the reason for each text that is none.
struct PlainReader<'a> {
    data: &'a Value,
    commands: Vec<UpdateCommand>,
    problems: Vec<Refusal>,
}

/// Reads the blocks that have no command as sets of values that `data` has. Also returns what could not be read so.
pub fn parse(text: &str, data: &Value) -> (Vec<UpdateCommand>, Vec<Refusal>) {
    let mut reader = PlainReader { data, commands: Vec::new(), problems: Vec::new() };
    let (closed, _) = blocks(text);
    for block in closed {
        let (commands, problems) = command::parse(block);
        if commands.is_empty() && problems.is_empty() {
            reader.read_block(&NO_UPDATE.replace_all(block, ""));
        }
    }
    (reader.commands, reader.problems)
}

impl PlainReader<'_> {
    fn read_block(&mut self, content: &str) {
        match Some(content).filter(|content| content.trim_start().starts_with(['{', '['])).map(parse_document) {
            Some(Ok(Value::Array(operations))) if operations.is_empty() => {}
            Some(Ok(Value::Object(members))) => {
                for (key, value) in members {
                    self.set(joined(&VariablePath::default(), &key), value);
                }
            }
            Some(_) => self.refuse(content, phrase!("state-no-command")),
            None => self.read_lines(content),
        }
    }

    /// Reads `path: value` lines. One with nothing after its colon is the parent of the more indented ones below it.
    fn read_lines(&mut self, content: &str) {
        let assignment = regex!(r"^(\s*)(?:- )?([^:：]+)[:：](.*?)[\s,;]*(?:[\s;]//.*)?$");
        let mut parents: Vec<(usize, VariablePath)> = Vec::new();
        let mut lines = content.lines().filter(|line| !line.trim().is_empty()).peekable();
        while let Some(line) = lines.next() {
            let Some((_, [indent, key, value])) = assignment.captures(line).map(|found| found.extract()) else {
                self.refuse(line, phrase!("state-no-command"));
                continue;
            };
            parents.retain(|(own_indent, _)| *own_indent < indent.len());
            let path = joined(&parents.last().map(|(_, path)| path.clone()).unwrap_or_default(), key);
            let has_children = lines.peek().is_some_and(|next| next.len() - next.trim_start().len() > indent.len());
            match value.trim() {
                "" if has_children && parents.len() < MAX_DEPTH => parents.push((indent.len(), path)),
                "" => self.refuse(line, phrase!("state-no-value")),
                value => {
                    let value = read_value(value, path.get(self.data));
                    self.set(path, value);
                }
            }
        }
    }

    fn set(&mut self, mut path: VariablePath, value: Value) {
        let written = format!("{path}: {value}");
        let Some(mut current) = path.get(self.data) else { return self.refuse(&written, phrase!("state-no-path")) };
        if is_pair(current) && (!value.is_array() || (current[0].is_array() && !value[0].is_array())) {
            path.0.push("0".into());
            current = &current[0];
        }
        match value {
            Value::Object(members) if current.is_object() => {
                for (key, member) in members {
                    self.set(joined(&path, &key), member);
                }
            }
            _ if !current.is_null() && std::mem::discriminant(current) != std::mem::discriminant(&value) => {
                self.refuse(&written, phrase!("state-other-kind"));
            }
            _ if self.has_room() => {
                let args = vec![path.to_string(), value.to_string()];
                self.commands.push(UpdateCommand { verb: Verb::Set, full_match: written, args, reason: String::new() });
            }
            _ => {}
        }
    }

    fn refuse(&mut self, written: &str, reason: Phrase) {
        if self.has_room() {
            self.problems.push(Refusal::of(written.trim(), reason));
        }
    }

    fn has_room(&self) -> bool {
        self.commands.len() + self.problems.len() < MAX_COMMANDS
    }
}

fn joined(parent: &VariablePath, key: &str) -> VariablePath {
    let key = unquote(key.trim());
    let own = if key.starts_with('/') { VariablePath::from_pointer(key) } else { VariablePath::parse(key) };
    without_root_name(VariablePath([parent.0.clone(), own.0].concat()))
}

/// Reads what follows a colon. Text stays as it is written, and `+2` is no number, since it does not say the new one.
fn read_value(text: &str, current: Option<&Value>) -> Value {
    let current = current.map(unpaired);
    let value = parse_value(text);
    let is_prose = current.is_some_and(Value::is_string)
        && !text.starts_with(['{', '['])
        && (value.is_string() || value.is_object());
    if is_prose && unquote(text) == text || text.starts_with('+') { text.into() } else { value }
}

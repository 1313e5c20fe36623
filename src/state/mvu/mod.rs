//! MVU: game state that a model updates by writing commands into its reply.

mod apply;
mod arithmetic;
mod command;
mod shape;
mod value;

#[cfg(test)]
mod tests;

use serde::Deserialize;
use serde_json::{Value, json};

use super::Pass;
use crate::chat::{Category, PieceId, STAT_DATA, Scope, VariablePath};
use crate::content::Object;
use crate::sandbox::Failure;
use apply::{Applied, Dialect, Edit};
use command::Command;
use shape::Shape;
pub use value::{merge, parse_initial_data, parse_value};

const SHAPE: &str = "$shape";
/// The leaves that the last message changed, each as `old->new (reason)`.
const DELTA: &str = "delta_data";

pub fn initialize(variables: &mut Object, data: Object) {
    let (mut data, mut shape) = (data.into(), Shape::default());
    shape.absorb(&mut data);
    variables.insert(STAT_DATA.into(), data);
    variables.insert(SHAPE.into(), json!(shape));
}

/// Applies the commands in a message. Gives the message as a listener rewrote it, if one did.
pub fn update(pass: &mut Pass, text: &str, is_reply: bool) -> Option<String> {
    pass.expander().variables.stat_data()?;
    let untouched = pass.expander().variables.clone();
    let rewritten = run(pass, text, is_reply, &untouched[Scope::Message]);
    if pass.failed_schema().is_some() {
        pass.expander().variables = untouched;
        return None;
    }
    rewritten
}

fn run(pass: &mut Pass, text: &str, is_reply: bool, before: &Object) -> Option<String> {
    let (mut commands, unreadable) = command::parse(text);
    unreadable.into_iter().for_each(|problem| reject(pass, problem));
    notify(pass, "mag_variable_update_started", || json!([]));
    if let Some(changed) = notify(pass, "mag_command_parsed", || json!([commands, text])) {
        commands = Vec::deserialize(&changed[1]).unwrap_or(commands);
    }
    if !commands.is_empty() || (is_reply && before.contains_key(DELTA)) {
        let mut variables = pass.expander().variables[Scope::Message].clone();
        if pass.has_schema() {
            apply_under_schema(pass, &commands, &mut variables);
        } else {
            apply_plain(&commands, &mut variables, |outcome, data| match outcome {
                Ok(Applied { path, old, new }) => {
                    if let Some(changed) =
                        pass.emit("mag_variable_updated", || json!([data, path.to_string(), old, new])).and_then(first)
                    {
                        *data = changed;
                    }
                }
                Err(problem) => reject(pass, problem),
            });
        }
        pass.expander().variables.replace(Scope::Message, variables);
    }
    notify(pass, "mag_variable_update_ended", || json!([before]));
    let now = pass.expander().variables.clone();
    (is_reply && now.stat_data() != before.get(STAT_DATA)).then_some(())?;
    let context = || json!([{ "variables": now[Scope::Message], "message_content": text }]);
    let changed = pass.emit("mag_before_message_update", context)?;
    changed[0]["message_content"].as_str().filter(|content| *content != text).map(str::to_owned)
}

/// Emits an event whose first argument is the message scope, and keeps what listeners do to it.
fn notify(pass: &mut Pass, event: &str, more: impl FnOnce() -> Value) -> Option<Value> {
    let sent = pass.expander().variables.clone();
    let arguments = || {
        [sent[Scope::Message].clone().into()]
            .into_iter()
            .chain(serde_json::from_value::<Vec<Value>>(more()).unwrap_or_default())
            .collect()
    };
    let mut changed = pass.emit(event, arguments)?;
    if let Some(Value::Object(variables)) = changed.get_mut(0).map(Value::take)
        && variables != sent[Scope::Message]
    {
        pass.expander().variables.replace(Scope::Message, variables);
    }
    Some(changed)
}

pub fn first(mut arguments: Value) -> Option<Value> {
    arguments.get_mut(0).map(Value::take).filter(Value::is_object)
}

fn reject(pass: &mut Pass, problem: String) {
    pass.expander().setbacks.record(&PieceId::new("state", "update"), Failure::new(Category::Rejected, problem));
}

fn apply_plain(
    commands: &[Command],
    variables: &mut Object,
    mut after_each: impl FnMut(Result<Applied, String>, &mut Value),
) {
    let mut shape = variables.get(SHAPE).and_then(|shape| Shape::deserialize(shape).ok()).unwrap_or_default();
    let before = variables.get(STAT_DATA).cloned().unwrap_or_else(|| json!({}));
    let (mut data, mut delta) = (before.clone(), json!({}));
    for command in commands {
        let outcome =
            Edit { data: &mut data, dialect: Dialect::Plain { shape: &shape, before: &before } }.apply(command);
        if let Some((applied, slot)) =
            outcome.as_ref().ok().and_then(|applied| Some((applied, applied.path.make(&mut delta)?)))
        {
            *slot = applied.describe(&command.reason).into();
        }
        after_each(outcome.map_err(|problem| command.blame(problem)), &mut data);
    }
    shape.absorb(&mut data);
    variables.extend([(STAT_DATA.into(), data), (SHAPE.into(), json!(shape)), (DELTA.into(), delta)]);
}

/// Each command is tried on a copy, and kept only if the whole state still satisfies the schema.
fn apply_under_schema(pass: &mut Pass, commands: &[Command], variables: &mut Object) {
    let Some(data) = variables.get_mut(STAT_DATA) else { return };
    for command in commands {
        let mut attempt = |new_container| {
            let mut copy = data.clone();
            Edit { data: &mut copy, dialect: Dialect::Schema { new_container } }.apply(command)?;
            conform(pass, copy)
        };
        let as_object = attempt(json!({}));
        let outcome = as_object
            .or_else(|problem| if command.inserts() { attempt(json!([])).or(Err(problem)) } else { Err(problem) });
        match outcome {
            Ok(accepted) => *data = accepted,
            Err(problem) => reject(pass, command.blame(&problem)),
        }
    }
}

/// Lays the schema's result over the data, so that root keys unknown to the schema survive.
pub fn conform(pass: &mut Pass, mut data: Value) -> Result<Value, String> {
    if let (Value::Object(parsed), Some(members)) = (pass.validate(&data)?, data.as_object_mut()) {
        members.extend(parsed);
    }
    Ok(data)
}

/// Applies a text's commands under the plain rules, with no events.
pub fn apply_text(text: &str, mut variables: Object) -> Object {
    apply_plain(&command::parse(text).0, &mut variables, |_, _| {});
    variables
}

/// Where `value` would go, made if need be. A `[value, description]` pair stays a pair.
pub fn slot_for<'v>(
    variables: &'v mut Object,
    path: &VariablePath,
    value: &Value,
) -> Result<&'v mut Value, &'static str> {
    apply::check_depth(path, value)?;
    let data = variables.entry(STAT_DATA).or_insert_with(|| json!({}));
    let slot =
        apply::without_root_name(path.clone()).make(data).ok_or("the path runs through a value that has no members")?;
    Ok(if value.is_array() { slot } else { apply::pair_value(slot) })
}

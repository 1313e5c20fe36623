//! MVU: game state that a model updates by writing commands into its reply.

mod apply;
mod command;
mod plain;
mod refusal;
mod report;
mod shape;
mod value;

#[cfg(test)]
mod tests;

use serde::Deserialize;
use serde_json::{Value, json};

use super::Pass;
use crate::chat::{Category, PieceId, STAT_DATA, Scope, VariablePath};
use crate::content::{Object, Role};
use crate::sandbox::Failure;
use crate::words::{Phrase, phrase};
use apply::{AppliedChange, CommandRunner, UpdateRules};
use command::{UpdateCommand, Verb};
pub use refusal::Refusal;
pub use report::UpdateReport;
use report::{BlockEnding, block_content, block_ending, blocks};
use shape::{ContainerRules, SHAPE};
pub use value::{merge, merge_members, parse_document, parse_initial_data, parse_value_or_sum};

/// The leaves that the last message changed, each as `old->new (reason)`.
const DELTA: &str = "delta_data";

/// Makes `data` the game state in these message variables, and moves its `$meta` markers out of it.
pub fn initialize(variables: &mut Object, data: Object) {
    let mut data = data.into();
    let mut shape = ContainerRules::default();
    shape.absorb(&mut data);
    variables.insert(STAT_DATA.into(), data);
    variables.insert(SHAPE.into(), json!(shape));
}

/// Lays what the markers of `fresh` variables say over what those of `variables` said.
pub fn adopt_container_rules(variables: &mut Object, fresh: &Object) {
    if let Some(shape) = fresh.get(SHAPE) {
        merge(variables.entry(SHAPE).or_insert(Value::Null), shape.clone());
    }
}

/// Applies the commands in a message, then those of the tracker's block that are about other variables.
///
/// Also returns the message as a listener rewrote it, if one did.
pub fn update(pass: &mut Pass, text: &str, tracked: &str, role: Role) -> (UpdateReport, Option<String>) {
    let untouched = pass.expander().variables.clone();
    if untouched.stat_data().is_none() || pass.game().tracking.sheet().is_some() {
        return (UpdateReport::default(), None);
    }
    let before = &untouched[Scope::Message];
    let report = apply_message(pass, text, tracked, role, before);
    let rewritten = if role == Role::Assistant { offer_rewrite(pass, text, before) } else { None };
    if pass.failed_schema().is_some() {
        pass.expander().variables = untouched;
        return (UpdateReport::default(), None);
    }
    (report, rewritten)
}

/// Returns a text's commands, and what could not be read as one.
fn read_commands(text: &str, before: &Object) -> (Vec<UpdateCommand>, Vec<Refusal>) {
    let (mut commands, mut refusals) = command::parse(text);
    let (plain_sets, unread) = plain::parse(text, before.get(STAT_DATA).unwrap_or(&Value::Null));
    commands.extend(plain_sets);
    refusals.extend(unread);
    (commands, refusals)
}

fn apply_message(pass: &mut Pass, text: &str, tracked: &str, role: Role, before: &Object) -> UpdateReport {
    let is_reply = role == Role::Assistant;
    let (mut commands, mut refusals) = read_commands(text, before);
    if !tracked.is_empty() {
        // A card may go on teaching the story's model to write updates, and what both write must count once.
        let own: Vec<_> = commands.iter().map(apply::subject_of).collect();
        let (mut more, unread) = read_commands(tracked, before);
        more.retain(|command| !own.iter().any(|path| path.overlaps(&apply::subject_of(command))));
        commands.extend(more);
        refusals.extend(unread);
    }
    let ending = block_ending(text);
    let is_missing = is_reply && commands.is_empty() && refusals.is_empty() && ending == BlockEnding::NoBlock;
    let unreadable = refusals.len();
    emit_with_variables(pass, "mag_variable_update_started", Vec::new);
    if let Some(changed) = emit_with_variables(pass, "mag_command_parsed", || vec![json!(commands), json!(text)]) {
        commands = Vec::deserialize(&changed[1]).unwrap_or(commands);
    }
    if !commands.is_empty() || (is_reply && before.contains_key(DELTA)) {
        let mut variables = pass.expander().variables[Scope::Message].clone();
        refusals.extend(if pass.registrations.has_schema {
            apply_under_schema(pass, &commands, &mut variables)
        } else {
            apply_plain(&commands, &mut variables, |applied, data| announce_change(pass, &applied, data))
        });
        pass.expander().variables.replace(Scope::Message, variables);
    }
    emit_with_variables(pass, "mag_variable_update_ended", || vec![json!(before)]);
    let report = UpdateReport {
        applied: commands.len() - (refusals.len() - unreadable),
        refusals: refusals.clone(),
        is_cut_off: is_reply && ending == BlockEnding::CutOff,
        is_missing,
    };
    if report.is_cut_off {
        refusals.push(Refusal::unreadable(phrase!("state-never-closed")));
    }
    record_refusals(pass, refusals);
    report
}

/// Notes among the pass's problems that these parts of an update were not applied.
pub fn record_refusals(pass: &mut Pass, refusals: impl IntoIterator<Item = Refusal>) {
    for refusal in refusals {
        pass.expander().errors.record(&PieceId::new("state", "update"), Failure::new(Category::Rejected, refusal));
    }
}

fn announce_change(pass: &mut Pass, AppliedChange { path, old, new }: &AppliedChange, data: &mut Value) {
    let arguments = || vec![data.clone(), path.to_string().into(), old.clone(), new.clone()];
    if let Some(mut changed) = pass.emit("mag_variable_updated", arguments)
        && changed[0].is_object()
    {
        *data = changed[0].take();
    }
}

/// Lets listeners rewrite a reply that changed the state.
fn offer_rewrite(pass: &mut Pass, text: &str, before: &Object) -> Option<String> {
    let now = pass.expander().variables.clone();
    if now.stat_data() == before.get(STAT_DATA) {
        return None;
    }
    let context = || vec![json!({ "variables": now[Scope::Message], "message_content": text })];
    let changed = pass.emit("mag_before_message_update", context)?;
    changed[0]["message_content"].as_str().filter(|content| *content != text).map(str::to_owned)
}

/// Emits an event whose first argument is the message scope, and keeps what listeners do to it.
pub fn emit_with_variables(pass: &mut Pass, event: &str, more: impl FnOnce() -> Vec<Value>) -> Option<Value> {
    let sent = pass.expander().variables.clone();
    let arguments = || [sent[Scope::Message].clone().into()].into_iter().chain(more()).collect();
    let mut changed = pass.emit(event, arguments)?;
    if let Some(Value::Object(variables)) = changed.get_mut(0).map(Value::take)
        && variables != sent[Scope::Message]
    {
        pass.expander().variables.replace(Scope::Message, variables);
    }
    Some(changed)
}

/// Applies commands under the rules of the `$meta` markers, and returns the reason for each one that it refuses.
fn apply_plain(
    commands: &[UpdateCommand],
    variables: &mut Object,
    mut after_each: impl FnMut(AppliedChange, &mut Value),
) -> Vec<Refusal> {
    let mut shape = ContainerRules::stored_in(variables);
    let before = variables.get(STAT_DATA).cloned().unwrap_or_else(|| json!({}));
    let mut data = before.clone();
    let mut delta = json!({});
    let mut refusals = Vec::new();
    for command in commands {
        let rules = UpdateRules::Plain { shape: &shape, before: &before };
        match (CommandRunner { data: &mut data, rules }).apply(command) {
            Ok(applied) => {
                if let Some(slot) = applied.path.make(&mut delta) {
                    *slot = applied.describe(&command.reason).into();
                }
                after_each(applied, &mut data);
            }
            Err(problem) => refusals.push(Refusal::of(&command.full_match, problem)),
        }
    }
    shape.absorb(&mut data);
    variables.extend([(STAT_DATA.into(), data), (SHAPE.into(), json!(shape)), (DELTA.into(), delta)]);
    refusals
}

/// Tries each command on a copy, keeps it if the whole state still fits the schema, and returns why others did not.
fn apply_under_schema(pass: &mut Pass, commands: &[UpdateCommand], variables: &mut Object) -> Vec<Refusal> {
    let mut refusals = Vec::new();
    let Some(data) = variables.get_mut(STAT_DATA) else { return refusals };
    for command in commands {
        let mut attempt = |new_container| {
            let mut copy = data.clone();
            CommandRunner { data: &mut copy, rules: UpdateRules::Schema { new_container } }.apply(command)?;
            conform(pass, copy)
        };
        let mut outcome = attempt(json!({}));
        // An insert may have to make the container that it writes to, which may be a list.
        if outcome.is_err() && command.verb == Verb::Insert {
            outcome = attempt(json!([])).or(outcome);
        }
        match outcome {
            Ok(accepted) => *data = accepted,
            Err(problem) => refusals.push(Refusal::of(&command.full_match, problem)),
        }
    }
    refusals
}

/// Returns the data as the sheet or the card's schema makes it, if there is one, or why that cannot be had.
///
/// The schema's result is laid over the data, so that root keys unknown to the schema survive.
pub fn conform(pass: &mut Pass, mut data: Value) -> Result<Value, Phrase> {
    if let Some(sheet) = pass.game().tracking.sheet() {
        return sheet.conform(data);
    }
    if pass.failed_schema().is_some() {
        return Err(phrase!("state-schema-fails"));
    }
    if pass.registrations.has_schema
        && let Value::Object(parsed) = pass.validate(&data)?
        && let Some(members) = data.as_object_mut()
    {
        members.extend(parsed);
    }
    Ok(data)
}

/// Applies a text's commands under the plain rules, with no events.
pub fn apply_text(text: &str, mut variables: Object) -> Object {
    apply_plain(&command::parse(text).0, &mut variables, |_, _| {});
    variables
}

/// Returns a text's commands in one block, without other words, or `None` if it has no command and no whole block.
pub fn as_one_block(text: &str) -> Option<String> {
    if command::parse(text).0.is_empty() && block_ending(text) != BlockEnding::Closed {
        return None;
    }
    Some(in_block(block_content(text).trim()))
}

/// Returns commands as an update block.
pub fn in_block(commands: &str) -> String {
    format!("<UpdateVariable>\n{commands}\n</UpdateVariable>")
}

/// Returns whether a place in a text lies in an update block or a command.
pub fn is_within_update(text: &str, at: usize) -> bool {
    let before = &text[..at];
    let line = before.rsplit('\n').next().unwrap_or_default();
    blocks(before).1.is_some() || block_ending(before) == BlockEnding::CutOff || line.contains("_.")
}

/// Returns where in the game state `value` goes if it is set at `path`. A `[value, description]` pair stays a pair.
pub fn place_for(data: &Value, path: &VariablePath, value: &Value) -> Result<VariablePath, Phrase> {
    apply::check_depth(path, value)?;
    let mut place = apply::without_root_name(path.clone());
    let current = place.get(data);
    if !value.is_array() && current.is_some_and(is_pair) {
        place.0.push("0".into());
    }
    // The end of a list has an index once something is there.
    if let Some((list, "-")) = place.split_last()
        && !list.get(data).is_some_and(Value::is_object)
    {
        let length = list.get(data).and_then(Value::as_array).map_or(0, Vec::len);
        place = list;
        place.0.push(length.to_string());
    }
    Ok(place)
}

/// Returns whether the markers let the nearest container above `place`, which the state lacks, gain members.
pub fn has_open_parent(variables: &Object, place: &VariablePath) -> bool {
    let shape = ContainerRules::stored_in(variables);
    let data = variables.get(STAT_DATA).unwrap_or(&Value::Null);
    let mut above = (0..place.0.len()).rev().map(|length| VariablePath(place.0[..length].to_vec()));
    above.find(|parent| parent.get(data).is_some()).is_some_and(|parent| shape.container(&parent).is_open)
}

/// Returns whether the value is a `[value, description]` pair.
pub fn is_pair(value: &Value) -> bool {
    matches!(value.as_array().map(Vec::as_slice), Some([_, Value::String(_)]))
}

/// Returns the value in a `[value, description]` pair. Any other is returned as it is.
pub fn unpaired(value: &Value) -> &Value {
    if is_pair(value) { &value[0] } else { value }
}

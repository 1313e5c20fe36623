//! Writing a prompt as a request's `messages`, with cache marks.

use serde_json::{Value, json};

use super::json::ObjectWriter;
use super::provider::Marks;
use crate::chat::{Prompt, PromptMessage, Zone};
use crate::content::Role;

pub fn write(bytes: &mut Vec<u8>, prompt: &Prompt, marks: Option<Marks>) {
    let marked = if marks.is_some() { mark_positions(&prompt.messages) } else { Vec::new() };
    let last_user = prompt.messages.iter().rposition(|message| message.role == Role::User).unwrap_or(0);
    bytes.push(b'[');
    for (index, message) in prompt.messages.iter().enumerate() {
        if index > 0 {
            bytes.push(b',');
        }
        ObjectWriter::write(bytes, |wire| {
            wire.text("role", message.role.as_str());
            write_content(wire, message, marks.filter(|_| marked.contains(&index)));
            write_fields(wire, message, index < last_user);
        });
    }
    bytes.push(b']');
}

/// At most four: the system text, the prefix, the last message that will not move, and where that was a turn ago.
fn mark_positions(messages: &[PromptMessage]) -> Vec<usize> {
    let steady = messages.iter().take_while(|message| !message.moves).count();
    let system = messages[..steady]
        .iter()
        .take_while(|message| message.role == Role::System && message.zone() == Some(Zone::Prefix))
        .count();
    let prefix = messages[..steady].iter().take_while(|message| message.zone() == Some(Zone::Prefix)).count();
    let has_text = |index: &usize| messages[*index].fragments().any(|text| !text.is_empty());
    [system, prefix, steady.saturating_sub(2).max(prefix), steady]
        .into_iter()
        .filter_map(|end| (0..end).rfind(has_text))
        .collect()
}

fn write_content(wire: &mut ObjectWriter, message: &PromptMessage, mark: Option<Marks>) {
    let attachments = message.extras.as_ref().map_or(&[][..], |extras| &extras.attachments);
    let text = message.text();
    if mark.is_some() || !attachments.is_empty() {
        let mut part = json!({ "type": "text", "text": text });
        if let Some((name, value)) = mark.map(Marks::member) {
            part[name] = value;
        }
        wire.value("content", Vec::from_iter((!text.is_empty()).then_some(&part).into_iter().chain(attachments)));
    } else if text.is_empty() && message.role == Role::Assistant {
        wire.value("content", Value::Null);
    } else {
        wire.text("content", &text);
    }
}

fn write_fields(wire: &mut ObjectWriter, PromptMessage { name, extras, .. }: &PromptMessage, is_finished_turn: bool) {
    name.iter().for_each(|name| wire.text("name", name));
    for (field, value) in extras.iter().flat_map(|extras| &extras.fields) {
        // Signed thinking is tied to the prompt it was made under, whose tail is gone.
        let is_stale = is_finished_turn && field == "reasoning_details";
        if !(is_stale || name.is_some() && field == "name") {
            wire.value(field, value);
        }
    }
}

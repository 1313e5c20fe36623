//! Writing a request to a provider.

use serde_json::{Value, json};

use super::parts::{write_attachment, write_call};
use super::request::messages_as_sent;
use crate::chat::{Options, Prompt, PromptMessage, surrogates};
use crate::content::Role;
use crate::wire::body_writer::BodyWriter;
use crate::wire::json::ObjectWriter;
use crate::wire::marks::MarkPlan;
use crate::wire::{BodyDraft, ModelTraits, anthropic};

/// Writes the prompt to `body`, moves the draft's fields to `settings`, and gives the request's path.
pub fn write_request(
    draft: &mut BodyDraft,
    prompt: &Prompt,
    as_sent: Option<&[u8]>,
    marks: &MarkPlan,
    body: &mut BodyWriter,
    settings: &mut Options,
) -> String {
    match as_sent.filter(|_| !draft.traits.wants_bare_messages).and_then(messages_as_sent) {
        Some(messages) => body.members().key("messages").extend(surrogates::mend(messages).as_bytes()),
        None => write_messages(body, prompt, marks, draft.traits),
    }
    settings.set("model", draft.model);
    settings.0.append(&mut draft.fields.0);
    "chat/completions".into()
}

fn write_messages(body: &mut BodyWriter, prompt: &Prompt, marks: &MarkPlan, traits: ModelTraits) {
    let last_user = prompt.messages.iter().rposition(|message| message.role == Role::User).unwrap_or(0);
    body.list("messages", prompt.messages.len(), |wire, index| {
        let message = &prompt.messages[index];
        wire.text("role", message.role.as_str());
        write_content(wire, message, index, marks);
        write_calls(wire, message);
        if !traits.wants_bare_messages {
            write_details(wire, message, if index < last_user { Chain::Finished } else { Chain::UnderWay });
        }
        index + 1
    });
}

fn write_content(wire: &mut ObjectWriter, message: &PromptMessage, index: usize, marks: &MarkPlan) {
    let attachments = message.extras.as_ref().map_or(&[][..], |extras| &extras.attachments);
    let text = message.text();
    if marks.has(index) || !attachments.is_empty() {
        let mut parts = Vec::new();
        if !text.is_empty() {
            let mut part = json!({ "type": "text", "text": text });
            marks.apply(index, &mut part);
            parts.push(part);
        }
        parts.extend(attachments.iter().map(write_attachment));
        wire.value("content", parts);
    } else if text.is_empty() && message.role == Role::Assistant {
        wire.value("content", Value::Null);
    } else {
        wire.text("content", &text);
    }
}

fn write_calls(wire: &mut ObjectWriter, message: &PromptMessage) {
    let Some(extras) = &message.extras else { return };
    if !extras.calls.is_empty() {
        wire.value("tool_calls", extras.calls.iter().map(write_call).collect::<Value>());
    }
    if let Some(call) = &extras.answers {
        wire.text("tool_call_id", call);
    }
}

/// The state of the call chain that a message may be part of.
#[derive(PartialEq)]
enum Chain {
    Finished,
    UnderWay,
}

fn write_details(wire: &mut ObjectWriter, message: &PromptMessage, chain: Chain) {
    let extras = message.extras.as_deref();
    if let Some(name) = message.name.as_ref().or(extras.and_then(|extras| extras.name.as_ref())) {
        wire.text("name", name);
    }
    let Some(extras) = extras else { return };
    // DeepSeek wants this back from every turn that made a call.
    if !extras.reasoning.is_empty() {
        wire.text("reasoning_content", &extras.reasoning);
    }
    for (field, value) in &extras.sealed.0 {
        // Signed thinking is tied to the prompt it was made under, whose tail is gone.
        let is_stale = chain == Chain::Finished && field == "reasoning_details";
        if !is_stale && field != anthropic::SIGNED_THINKING {
            wire.value(field, value);
        }
    }
}

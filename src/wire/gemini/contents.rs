//! Writing a prompt as `systemInstruction` and `contents`.

use serde_json::{Value, json};

use super::{OWN_CALL_ID, SIGNATURE_MEMBER};
use crate::chat::{Attachment, Prompt, ToolCall};
use crate::content::Role;
use crate::wire::BodyDraft;
use crate::wire::body_writer::BodyWriter;
use crate::wire::media::{self, Media};
use crate::wire::turns::{Dialogue, SpeakerTurn, SystemText, arguments_of};

/// What Gemini takes in place of a signature, for a call that another model made.
const NO_SIGNATURE: &str = "skip_thought_signature_validator";

/// Writes both members to `body`.
pub fn write(draft: &mut BodyDraft, prompt: &Prompt, body: &mut BodyWriter) {
    let system_text = if draft.traits.refuses_system_text { SystemText::InFirstTurn } else { SystemText::Apart };
    let dialogue = Dialogue::of(prompt, system_text);
    if let Some(mut members) = body.before_list().filter(|_| !dialogue.system.is_empty()) {
        let parts: Value = dialogue.system.iter().map(|saying| json!({ "text": saying.text })).collect();
        members.value("systemInstruction", json!({ "parts": parts }));
    }
    body.list("contents", dialogue.turns.len(), |wire, index| {
        let turn = &dialogue.turns[index];
        wire.text("role", if turn.role == Role::Assistant { "model" } else { "user" });
        wire.value("parts", parts_of(turn, draft));
        dialogue.messages_deciding(index)
    });
}

fn parts_of(turn: &SpeakerTurn, draft: &mut BodyDraft) -> Vec<Value> {
    let mut parts = Vec::new();
    for (call, result) in &turn.results {
        let response = json!({ "name": call.name, "response": { "output": result.text } });
        parts.push(json!({ "functionResponse": with_id(response, call) }));
    }
    for attachment in turn.results.iter().flat_map(|(_, result)| result.attachments()) {
        parts.push(attachment_part(attachment, draft));
    }
    for saying in &turn.sayings {
        for attachment in saying.attachments() {
            parts.push(attachment_part(attachment, draft));
        }
        if saying.has_text() {
            parts.push(json!({ "text": saying.text }));
        }
    }
    for (number, call) in turn.calls.iter().enumerate() {
        let mut part =
            json!({ "functionCall": with_id(json!({ "name": call.name, "args": arguments_of(call) }), call) });
        // Only the chain under way is checked, and only the first call of each of its steps is signed.
        match signature_of(call) {
            Some(signature) if turn.is_current => part["thoughtSignature"] = signature.into(),
            None if turn.is_current && number == 0 => part["thoughtSignature"] = NO_SIGNATURE.into(),
            _ => {}
        }
        parts.push(part);
    }
    parts
}

fn with_id(mut object: Value, call: &ToolCall) -> Value {
    if !call.id.is_empty() && !call.id.starts_with(OWN_CALL_ID) {
        object["id"] = json!(call.id);
    }
    object
}

fn signature_of(call: &ToolCall) -> Option<&str> {
    call.sealed.0.get(SIGNATURE_MEMBER)?["google"]["thought_signature"].as_str()
}

fn attachment_part(attachment: &Attachment, draft: &mut BodyDraft) -> Value {
    match Media::of(attachment) {
        Some(Media::Inline { kind, data }) => json!({ "inlineData": { "mimeType": kind, "data": data } }),
        Some(Media::Link(url)) => json!({ "fileData": { "mimeType": picture_kind(url), "fileUri": url } }),
        None => {
            draft.note(media::LEFT_OUT);
            json!({ "text": media::PLACEHOLDER })
        }
    }
}

/// The API wants a type even for a link.
fn picture_kind(url: &str) -> &'static str {
    let path = url.split(['?', '#']).next().unwrap_or(url).to_ascii_lowercase();
    match path.rsplit('.').next() {
        Some("png") => "image/png",
        Some("webp") => "image/webp",
        _ => "image/jpeg",
    }
}

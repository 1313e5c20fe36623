//! Writing a prompt as `system` and `messages`.

use serde_json::{Value, json};

use super::SIGNED_THINKING;
use crate::chat::{Attachment, Prompt};
use crate::content::Role;
use crate::wire::BodyDraft;
use crate::wire::body_writer::BodyWriter;
use crate::wire::marks::MarkPlan;
use crate::wire::media::{self, Media};
use crate::wire::turns::{Dialogue, Saying, SpeakerTurn, SystemText, arguments_of};

const PICTURE_KINDS: [&str; 4] = ["image/jpeg", "image/png", "image/gif", "image/webp"];

/// Writes both members to `body`.
pub fn write(draft: &mut BodyDraft, prompt: &Prompt, marks: &MarkPlan, body: &mut BodyWriter) {
    let mut dialogue = Dialogue::of(prompt, SystemText::Apart);
    // A prefill must not end in white space.
    if let Some(last) = dialogue.turns.last_mut().filter(|last| last.role == Role::Assistant)
        && let Some(prefill) = last.sayings.last_mut()
    {
        prefill.text = prefill.text.trim_end().to_owned().into();
    }
    if let Some(mut members) = body.before_list().filter(|_| !dialogue.system.is_empty()) {
        members.value("system", dialogue.system.iter().map(|saying| text_block(saying, marks)).collect::<Value>());
    }
    body.list("messages", dialogue.turns.len(), |wire, index| {
        let turn = &dialogue.turns[index];
        wire.text("role", turn.role.as_str());
        wire.value("content", blocks_of(turn, marks, draft));
        dialogue.messages_deciding(index)
    });
}

fn blocks_of(turn: &SpeakerTurn, marks: &MarkPlan, draft: &mut BodyDraft) -> Vec<Value> {
    let mut blocks = Vec::new();
    // Signed thinking is tied to the prompt it was made under, and a finished turn's tail is gone.
    if turn.is_current {
        let signed = turn.sayings.iter().filter_map(|saying| saying.extras?.sealed.0.get(SIGNED_THINKING)?.as_array());
        blocks.extend(signed.flatten().cloned());
    }
    for (call, result) in &turn.results {
        let mut block = json!({ "type": "tool_result", "tool_use_id": plain_id(&call.id) });
        if result.has_text() {
            block["content"] = json!(result.text);
        }
        marks.apply(result.index, &mut block);
        blocks.push(block);
    }
    for attachment in turn.results.iter().flat_map(|(_, result)| result.attachments()) {
        blocks.push(attachment_block(attachment, draft));
    }
    for saying in &turn.sayings {
        for attachment in saying.attachments() {
            blocks.push(attachment_block(attachment, draft));
        }
        if saying.has_text() {
            blocks.push(text_block(saying, marks));
        }
    }
    for call in &turn.calls {
        blocks.push(
            json!({ "type": "tool_use", "id": plain_id(&call.id), "name": call.name, "input": arguments_of(call) }),
        );
    }
    blocks
}

fn text_block(saying: &Saying, marks: &MarkPlan) -> Value {
    let mut block = json!({ "type": "text", "text": saying.text });
    marks.apply(saying.index, &mut block);
    block
}

fn attachment_block(attachment: &Attachment, draft: &mut BodyDraft) -> Value {
    let inline = |kind, data| json!({ "type": "base64", "media_type": kind, "data": data });
    match Media::of(attachment) {
        Some(Media::Link(url)) => json!({ "type": "image", "source": { "type": "url", "url": url } }),
        Some(Media::Inline { kind, data }) if PICTURE_KINDS.contains(&kind) => {
            json!({ "type": "image", "source": inline(kind, data) })
        }
        Some(Media::Inline { kind: kind @ "application/pdf", data }) => {
            json!({ "type": "document", "source": inline(kind, data) })
        }
        _ => {
            draft.note(media::LEFT_OUT);
            json!({ "type": "text", "text": media::PLACEHOLDER })
        }
    }
}

/// An id that another provider made may hold characters that Claude refuses.
fn plain_id(id: &str) -> String {
    if id.is_empty() {
        return "call".into();
    }
    id.replace(|character: char| !character.is_ascii_alphanumeric() && character != '-', "_")
}

//! Turning an assembled prompt into messages that a provider's chat template accepts.

use std::sync::Arc;

use crate::chat::{Extras, Part, PieceId, Prompt, PromptMessage, Zone};
use crate::config::Shape;
use crate::content::Role;

/// Several templates refuse a chat that the assistant opens.
const OPENER: &str = "[The story begins.]";
const PARAGRAPH: &str = "\n\n";

pub fn shape(prompt: Prompt, shape: Shape, keeps_prefill: bool) -> Prompt {
    match shape {
        Shape::Verbatim => prompt,
        Shape::Strict => strict(prompt, keeps_prefill),
    }
}

/// One system message, then roles that alternate from the user's, with the tail inside the last user message.
fn strict(prompt: Prompt, keeps_prefill: bool) -> Prompt {
    let (mut messages, mut tail) =
        (Vec::<PromptMessage>::with_capacity(prompt.messages.len() + 1), PromptMessage::default());
    for mut message in prompt.messages {
        label_speaker(&mut message);
        if message.zone() == Some(Zone::Tail) {
            tail.join(PARAGRAPH, message.parts);
            continue;
        }
        let is_leading = messages.last().is_none_or(|last| last.role == Role::System);
        if message.role == Role::System && !(is_leading && message.zone() == Some(Zone::Prefix)) {
            message.role = Role::User;
        }
        if is_leading && message.role == Role::Assistant {
            messages.push(own_message(PieceId::new("proxy", "opener"), Zone::Prefix, OPENER));
        }
        append(&mut messages, message);
    }
    if let Some(first) = tail.parts.first().map(|first| first.piece.clone()) {
        let prefill = messages.pop_if(|last| keeps_prefill && last.role == Role::Assistant);
        let mut framed = PromptMessage { moves: true, ..own_message(first.clone(), Zone::Tail, "<context>") };
        framed.join("\n", tail.parts);
        framed.join("\n", own_message(first, Zone::Tail, "</context>").parts);
        append(&mut messages, framed);
        messages.extend(prefill);
    }
    Prompt { messages }
}

fn own_message(piece: PieceId, zone: Zone, text: &str) -> PromptMessage {
    let part = Part { piece, zone, lead: "", text: text.into() };
    PromptMessage { role: Role::User, parts: vec![part], ..PromptMessage::default() }
}

fn label_speaker(message: &mut PromptMessage) {
    if let (Some(speaker), Some(first)) = (message.speaker.take(), message.parts.first_mut()) {
        first.text = format!("{speaker}: {}", first.text).into();
        message.name = None;
    }
}

/// Merges neighbours of one role. Each tool result stays a message, and so does a call once it has been made.
fn append(messages: &mut Vec<PromptMessage>, message: PromptMessage) {
    let has_calls =
        |message: &PromptMessage| message.extras.as_ref().is_some_and(|extras| !extras.tool_calls().is_empty());
    let Some(last) =
        messages.last_mut().filter(|last| last.role == message.role && last.role != Role::Tool && !has_calls(last))
    else {
        return messages.push(message);
    };
    last.join(PARAGRAPH, message.parts);
    last.moves |= message.moves;
    if let Some(more) = message.extras {
        let extras: &mut Extras = Arc::make_mut(last.extras.get_or_insert_default());
        extras.attachments.extend_from_slice(&more.attachments);
        extras.fields.extend(more.fields.clone());
    }
}

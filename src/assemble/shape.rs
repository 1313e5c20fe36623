//! Turning an assembled prompt into messages that a provider's chat template accepts.

use std::sync::Arc;

use super::block::Block;
use crate::chat::{Extras, Generation, Part, PieceId, Prompt, PromptMessage, TurnRecord, Zone};
use crate::config::Shape;
use crate::content::{ContinueMode, Role};

/// Several templates refuse a chat that the assistant opens.
const OPENER: &str = "[The story begins.]";
const PARAGRAPH: &str = "\n\n";

/// Gives the prompt the shape that the record's target asks for, and ends it with the preset's `prefill`.
pub fn shape(mut prompt: Prompt, prefill: Vec<Block>, record: &TurnRecord, continue_mode: ContinueMode) -> Prompt {
    let prefill = prefill.into_iter().map(|block| block.into_message(Zone::Tail));
    if record.target.shape == Shape::Verbatim {
        prompt.messages.extend(prefill);
        return prompt;
    }
    let continuing = Some(continue_mode).filter(|_| record.generation == Generation::Continue);
    let mut prompt = strict(prompt, continuing);
    for message in prefill {
        append(&mut prompt.messages, message);
    }
    prompt
}

/// Reshapes a prompt as one system message, then roles that alternate from the user's.
fn strict(mut prompt: Prompt, continuing: Option<ContinueMode>) -> Prompt {
    if continuing == Some(ContinueMode::Prefill)
        && let Some(continued) = prompt.messages.iter().rposition(|message| message.zone() == Some(Zone::History))
        && prompt.messages[continued].role == Role::Assistant
    {
        prompt.messages[continued..].rotate_left(1);
    }
    let mut messages = Vec::<PromptMessage>::with_capacity(prompt.messages.len() + 1);
    for mut message in prompt.messages {
        label_speaker(&mut message);
        let is_leading = messages.last().is_none_or(|last| last.role == Role::System);
        if message.role == Role::System && !(is_leading && message.zone() == Some(Zone::Prefix)) {
            message.role = Role::User;
        }
        if is_leading && message.role == Role::Assistant {
            let opener =
                Part { piece: PieceId::new("proxy", "opener"), zone: Zone::Prefix, lead: "", text: OPENER.into() };
            messages.push(PromptMessage { role: Role::User, parts: [opener].into(), ..PromptMessage::default() });
        }
        append(&mut messages, message);
    }
    Prompt { messages }
}

/// Writes the speaker of an example line into its text, for a message that is to lose its `name`.
pub fn label_speaker(message: &mut PromptMessage) {
    if let (Some(speaker), Some(first)) = (message.speaker.take(), message.parts.first_mut()) {
        first.text = format!("{speaker}: {}", first.text).into();
        message.name = None;
    }
}

/// Merges neighbours of one role. Each tool result stays a message, and so does a call once it has been made.
fn append(messages: &mut Vec<PromptMessage>, message: PromptMessage) {
    let has_calls = |message: &PromptMessage| message.extras.as_ref().is_some_and(|extras| !extras.calls.is_empty());
    let may_merge = |last: &PromptMessage| last.role == message.role && last.role != Role::Tool && !has_calls(last);
    let Some(last) = messages.last_mut().filter(|last| may_merge(last)) else { return messages.push(message) };
    last.join(PARAGRAPH, message.parts);
    last.moves |= message.moves;
    if let Some(more) = message.extras {
        let mut attachments = last.extras.as_ref().map(|extras| extras.attachments.clone()).unwrap_or_default();
        attachments.extend_from_slice(&more.attachments);
        last.extras = Some(Arc::new(Extras { attachments, ..Extras::clone(&more) }));
    }
}

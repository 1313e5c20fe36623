//! Writing a prompt as `system` and `messages`.

use serde::Serialize;
use serde_json::Value;

use super::SIGNED_THINKING;
use crate::chat::Attachment;
use crate::content::{Object, Role};
use crate::wire::BodyDraft;
use crate::wire::marks::MarkPlan;
use crate::wire::media::{self, Media};
use crate::wire::turns::{Dialogue, SpeakerTurn, TurnPart, arguments_of};
use crate::words::phrase;

const PICTURE_KINDS: [&str; 4] = ["image/jpeg", "image/png", "image/gif", "image/webp"];

/// The members of a request that carry the prompt.
#[derive(Serialize)]
pub struct WirePrompt<'a> {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    system: Vec<Block<'a>>,
    messages: Vec<WireMessage<'a>>,
}

#[derive(Serialize)]
struct WireMessage<'a> {
    role: Role,
    content: Vec<Block<'a>>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Block<'a> {
    Text {
        text: &'a str,
        #[serde(flatten)]
        mark: Option<&'a Value>,
    },
    Image {
        source: Source<'a>,
    },
    Document {
        source: Source<'a>,
    },
    ToolUse {
        id: String,
        name: &'a str,
        input: Object,
    },
    ToolResult {
        tool_use_id: String,
        #[serde(skip_serializing_if = "str::is_empty")]
        content: &'a str,
        #[serde(flatten)]
        mark: Option<&'a Value>,
    },
    #[serde(untagged)]
    SignedThinking(&'a Value),
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Source<'a> {
    Url { url: &'a str },
    Base64 { media_type: &'a str, data: &'a str },
}

impl<'a> WirePrompt<'a> {
    /// Returns a dialogue in this API's form, and notes in `draft` what had to be left out.
    pub fn new(dialogue: &'a Dialogue, marks: &'a MarkPlan, draft: &mut BodyDraft) -> Self {
        let system = dialogue.system.iter().flat_map(|message| marks.blocks(message.index, &message.text));
        let system = system.map(|(text, mark)| Block::Text { text, mark }).collect();
        let mut messages = Vec::new();
        for turn in &dialogue.turns {
            messages.push(WireMessage { role: turn.role, content: blocks_of(turn, marks, draft) });
        }
        Self { system, messages }
    }
}

fn blocks_of<'a>(turn: &'a SpeakerTurn, marks: &'a MarkPlan, draft: &mut BodyDraft) -> Vec<Block<'a>> {
    let mut blocks = Vec::new();
    // Signed thinking is tied to the prompt it was made under, and a finished turn's tail is gone.
    if turn.is_current {
        let signed = turn.messages.iter().filter_map(|message| message.extras?.provider_data.0.get(SIGNED_THINKING));
        blocks.extend(signed.filter_map(Value::as_array).flatten().map(Block::SignedThinking));
    }
    for part in turn.parts() {
        blocks.push(match part {
            TurnPart::Text(message) => Block::Text { text: &message.text, mark: marks.at(message.index) },
            TurnPart::Attachment(attachment) => attachment_block(attachment, draft),
            TurnPart::Call { call, .. } => {
                Block::ToolUse { id: plain_id(&call.id), name: &call.name, input: arguments_of(call) }
            }
            TurnPart::Result(call, result) => Block::ToolResult {
                tool_use_id: plain_id(&call.id),
                content: if result.has_text() { &result.text } else { "" },
                mark: marks.at(result.index),
            },
        });
    }
    blocks
}

fn attachment_block<'a>(attachment: &'a Attachment, draft: &mut BodyDraft) -> Block<'a> {
    match Media::of(attachment) {
        Some(Media::Link(url)) => Block::Image { source: Source::Url { url } },
        Some(Media::Inline { kind, data }) if PICTURE_KINDS.contains(&kind) => {
            Block::Image { source: Source::Base64 { media_type: kind, data } }
        }
        Some(Media::Inline { kind: kind @ "application/pdf", data }) => {
            Block::Document { source: Source::Base64 { media_type: kind, data } }
        }
        _ => {
            draft.note(phrase!("adjusted-attachment"));
            Block::Text { text: media::PLACEHOLDER, mark: None }
        }
    }
}

/// Returns a call's id without the characters that Claude refuses, which another provider may have used.
fn plain_id(id: &str) -> String {
    if id.is_empty() {
        return "call".into();
    }
    id.replace(|character: char| !character.is_ascii_alphanumeric() && character != '-', "_")
}

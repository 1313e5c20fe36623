//! Writing a prompt as `systemInstruction` and `contents`.

use serde::Serialize;
use serde_json::{Value, json};

use super::{OWN_CALL_ID, SIGNATURE_MEMBER};
use crate::chat::{Attachment, ToolCall};
use crate::content::Role;
use crate::wire::BodyDraft;
use crate::wire::media::{self, Media};
use crate::wire::turns::{Dialogue, SpeakerTurn, TurnPart, arguments_of};
use crate::words::phrase;

/// What Gemini takes in place of a signature, for a call that another model made.
const NO_SIGNATURE: &str = "skip_thought_signature_validator";

/// The members of a request that carry the prompt.
#[derive(Serialize)]
pub struct WirePrompt<'a> {
    #[serde(rename = "systemInstruction", skip_serializing_if = "Option::is_none")]
    system: Option<Content<'a>>,
    contents: Vec<Content<'a>>,
}

#[derive(Serialize)]
struct Content<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    role: Option<&'a str>,
    parts: Vec<Part<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Part<'a> {
    Text(&'a str),
    InlineData {
        mime_type: &'a str,
        data: &'a str,
    },
    FileData {
        mime_type: &'a str,
        file_uri: &'a str,
    },
    FunctionResponse(Value),
    #[serde(untagged)]
    Call {
        function_call: Value,
        #[serde(skip_serializing_if = "Option::is_none")]
        thought_signature: Option<&'a str>,
    },
}

impl<'a> WirePrompt<'a> {
    /// Returns a dialogue in this API's form, and notes in `draft` what had to be left out.
    pub fn new(dialogue: &'a Dialogue, draft: &mut BodyDraft) -> Self {
        let parts: Vec<_> = dialogue.system.iter().map(|message| Part::Text(&message.text)).collect();
        let system = if parts.is_empty() { None } else { Some(Content { role: None, parts }) };
        let mut contents = Vec::new();
        for turn in &dialogue.turns {
            let role = if turn.role == Role::Assistant { "model" } else { "user" };
            contents.push(Content { role: Some(role), parts: parts_of(turn, draft) });
        }
        Self { system, contents }
    }
}

fn parts_of<'a>(turn: &'a SpeakerTurn, draft: &mut BodyDraft) -> Vec<Part<'a>> {
    let mut parts = Vec::new();
    for part in turn.parts() {
        parts.push(match part {
            TurnPart::Text(message) => Part::Text(&message.text),
            TurnPart::Attachment(attachment) => attachment_part(attachment, draft),
            TurnPart::Call { call, number } => Part::Call {
                function_call: with_id(json!({ "name": call.name, "args": arguments_of(call) }), call),
                // Only the chain under way is checked, and only the first call of each of its steps is signed.
                thought_signature: match signature_of(call) {
                    Some(signature) if turn.is_current => Some(signature),
                    None if turn.is_current && number == 0 => Some(NO_SIGNATURE),
                    _ => None,
                },
            },
            TurnPart::Result(call, result) => {
                let response = json!({ "name": call.name, "response": { "output": result.text } });
                Part::FunctionResponse(with_id(response, call))
            }
        });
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
    call.provider_data.0.get(SIGNATURE_MEMBER)?["google"]["thought_signature"].as_str()
}

fn attachment_part<'a>(attachment: &'a Attachment, draft: &mut BodyDraft) -> Part<'a> {
    match Media::of(attachment) {
        Some(Media::Inline { kind, data }) => Part::InlineData { mime_type: kind, data },
        Some(Media::Link(url)) => Part::FileData { mime_type: picture_kind(url), file_uri: url },
        None => {
            draft.note(phrase!("adjusted-attachment"));
            Part::Text(media::PLACEHOLDER)
        }
    }
}

/// Returns the media type that a link's ending suggests, since the API wants one.
fn picture_kind(url: &str) -> &'static str {
    let path = url.split(['?', '#']).next().unwrap_or(url).to_ascii_lowercase();
    match path.rsplit('.').next() {
        Some("png") => "image/png",
        Some("webp") => "image/webp",
        _ => "image/jpeg",
    }
}

//! The chats of text-generation-webui, Agnai, Character.AI's tools and RisuAI.

use serde_json::Value;

use super::{kobold, plain_message, prepend_greeting};
use crate::content::{Note, Role, Transcript, TranscriptMessage};
use crate::import::chat::read_date;
use crate::import::fields::{Fields, one_or_many};
use crate::import::{Place, Report, Result};
use crate::words::phrase;

/// What text-generation-webui has in place of the player's line before a greeting.
const NO_MESSAGE: &str = "<|BEGIN-VISIBLE-CHAT|>";

/// Returns the chats that the document holds, or `None` if it is not a chat export.
pub fn read(document: &Value, report: &mut Report) -> Result<Option<Vec<Transcript>>> {
    let export = Fields::of(document);
    let is_pairs = |pairs: &&Value| pairs[0].is_array();
    let transcripts = if matches!(document["type"].as_str(), Some("risuChat" | "risuAllChats")) {
        let chats = one_or_many(document.get("data"));
        chats.iter().map(|chat| read_risu(Fields::of(chat), report)).collect::<Result<_>>()?
    } else if let Some(pairs) = export.get(&["internal", "data"]).filter(is_pairs) {
        vec![read_webui(one_or_many(Some(pairs)))]
    } else if document["histories"]["histories"].is_array() {
        export.items(&["histories.histories"]).iter().map(read_character_ai).collect::<Result<_>>()?
    } else if document["messages"][0].get("msg").is_some() {
        vec![read_agnai(export)?]
    } else if document["actions"].is_array() && export.get(&["savedsettings", "prompt"]).is_some() {
        vec![kobold::read(export, report)?]
    } else {
        return Ok(None);
    };
    Ok(Some(transcripts))
}

fn transcript_of(messages: Vec<TranscriptMessage>) -> Transcript {
    Transcript { messages, ..Transcript::default() }
}

fn role_of(is_player: bool) -> Role {
    if is_player { Role::User } else { Role::Assistant }
}

fn read_webui(pairs: &[Value]) -> Transcript {
    let sides = pairs.iter().flat_map(|pair| [(Role::User, &pair[0]), (Role::Assistant, &pair[1])]);
    let message = |(role, text): (Role, &Value)| {
        let text = text.as_str().filter(|text| !text.is_empty() && *text != NO_MESSAGE)?;
        Some(plain_message(role, text.into()))
    };
    transcript_of(sides.filter_map(message).collect())
}

fn read_character_ai(history: &Value) -> Result<Transcript> {
    let message = |message: &Value| {
        let fields = Fields::of(message).at(Place::Message);
        let speaker = fields.label(&["src.name"]).unwrap_or_default();
        let role = role_of(message["src"]["is_human"] == true);
        Ok(TranscriptMessage { speaker, ..plain_message(role, fields.prompt(&["text"])?) })
    };
    Fields::of(history).items(&["msgs"]).iter().map(message).collect::<Result<_>>().map(transcript_of)
}

fn read_agnai(export: Fields) -> Result<Transcript> {
    let message = |message: &Value| {
        let fields = Fields::of(message).at(Place::Message);
        Ok(TranscriptMessage {
            speaker: fields.label(&["handle", "name"]).unwrap_or_default(),
            sent_ms: read_date(&message["createdAt"]),
            ..plain_message(role_of(fields.get(&["userId"]).is_some()), fields.prompt(&["msg"])?)
        })
    };
    let mut transcript = transcript_of(export.items(&["messages"]).iter().map(message).collect::<Result<_>>()?);
    prepend_greeting(&mut transcript.messages, &export.prompt(&["greeting"])?);
    transcript.setup.scenario = export.prompt(&["scenario"])?;
    transcript.setup.examples = export.prompt(&["sampleChat"])?;
    Ok(transcript)
}

fn read_risu(chat: Fields, report: &mut Report) -> Result<Transcript> {
    let message = |message: &Value| {
        Ok(TranscriptMessage {
            hidden: message["disabled"] == true || message["isComment"] == true,
            sent_ms: read_date(&message["time"]),
            ..plain_message(
                role_of(message["role"] == "user"),
                Fields::of(message).at(Place::Message).prompt(&["data"])?,
            )
        })
    };
    let mut transcript = transcript_of(chat.items(&["message"]).iter().map(message).collect::<Result<_>>()?);
    let note = chat.prompt(&["note"])?;
    if !note.is_empty() {
        transcript.note = Some(Note { text: note, ..Note::default() });
    }
    for (name, value) in chat.child(&["scriptstate"]).members() {
        transcript.variables.insert(name.strip_prefix('$').unwrap_or(name).into(), value.clone());
    }
    if !chat.items(&["localLore"]).is_empty() {
        report.warn(phrase!("import-chat-lore"));
    }
    if chat.get(&["supaMemoryData", "hypaV2Data", "hypaV3Data"]).is_some() {
        report.add_inert(phrase!("inert-risu-summaries"));
    }
    Ok(transcript)
}

//! Other programs' formats, turned into SillyTavern's.

pub mod backyard;
mod chats;
mod kobold;
pub mod risu;
pub mod yaml;

use serde_json::Value;

use super::{Companion, ImportError, Report, Result, persona, write_transcript};
use crate::content::{Role, Swipe, Transcript, TranscriptMessage};
use crate::words::phrase;

/// A file that holds more things than this is surely not what it seems.
const MAX_PARTS: usize = 2_000;

/// A foreign document as files of SillyTavern's.
pub struct Conversion {
    /// What to call the main part, if its definition cannot say.
    pub name: Option<String>,
    pub definition: Vec<u8>,
    pub companions: Vec<Companion>,
}

/// Converts a document that another program wrote. Returns `None` if it is in no such format.
pub fn convert(document: &Value, stem: Option<&str>, report: &mut Report) -> Result<Option<Conversion>> {
    let parts = if let Some(parts) = risu::convert(document, stem, report)? {
        parts
    } else if let Some(transcripts) = chats::read(document, report)? {
        chat_files(&transcripts, stem.unwrap_or("chat"))
    } else if let Some(personas) = persona::split_export(document) {
        let file = |(avatar, persona)| Companion { name: avatar, extension: "json", bytes: to_file(&persona) };
        // A persona is named by its document, and not after its avatar.
        return Ok(Some(Conversion { name: None, ..into_conversion(personas.into_iter().map(file).collect())? }));
    } else if is_webui_card(document) {
        return Ok(Some(Conversion { name: None, definition: to_file(&webui_card(document)), companions: Vec::new() }));
    } else {
        return Ok(None);
    };
    into_conversion(parts).map(Some)
}

/// Makes the first part the main one, with its name, and the rest its companions.
fn into_conversion(mut parts: Vec<Companion>) -> Result<Conversion> {
    if parts.len() > MAX_PARTS {
        return Err(ImportError::TooLarge(phrase!("import-too-many-parts", limit = MAX_PARTS)));
    }
    if parts.is_empty() {
        return Err(ImportError::Invalid(phrase!("import-empty-export")));
    }
    let first = parts.remove(0);
    Ok(Conversion { name: Some(first.name), definition: first.bytes, companions: parts })
}

/// Returns whether the document is text-generation-webui's card, which mostly comes as YAML.
fn is_webui_card(document: &Value) -> bool {
    let has = |name| document.get(name).is_some();
    has("name") && (has("context") || has("greeting")) && !has("first_mes") && !has("spec")
}

fn webui_card(document: &Value) -> Value {
    let mut data = document.as_object().cloned().unwrap_or_default();
    for (theirs, ours) in [("context", "description"), ("greeting", "first_mes"), ("example_dialogue", "mes_example")] {
        if let Some(value) = data.shift_remove(theirs) {
            data.insert(ours.into(), value);
        }
    }
    Value::Object(data)
}

fn to_file(document: &Value) -> Vec<u8> {
    format!("{document:#}").into_bytes()
}

/// Returns a file for each chat that has a message. Those after the first are numbered.
fn chat_files(transcripts: &[Transcript], name: &str) -> Vec<Companion> {
    let file = |(index, transcript): (usize, &Transcript)| {
        let number = if index == 0 { String::new() } else { format!(" {}", index + 1) };
        Companion { name: format!("{name}{number}"), extension: "jsonl", bytes: write_transcript(transcript).into() }
    };
    transcripts.iter().filter(|transcript| !transcript.messages.is_empty()).enumerate().map(file).collect()
}

fn plain_message(role: Role, text: String) -> TranscriptMessage {
    TranscriptMessage { role, chosen: Swipe { text, ..Swipe::default() }, ..TranscriptMessage::default() }
}

/// Puts a greeting before a chat that opens with the player's line.
fn prepend_greeting(messages: &mut Vec<TranscriptMessage>, greeting: &str) {
    if !greeting.is_empty() && messages.first().is_some_and(|first| first.role == Role::User) {
        messages.insert(0, plain_message(Role::Assistant, greeting.into()));
    }
}

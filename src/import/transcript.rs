//! SillyTavern's chat files: a header line, then a line for each message.

use serde_json::{Value, json};

use super::fields::{Fields, one_or_many};
use super::{ImportError, Report, Result};
use crate::content::{Role, Swipe, Transcript, TranscriptMessage};

pub fn is_transcript(documents: &[Value]) -> bool {
    let first = one_or_many(documents.first()).first().unwrap_or(&Value::Null);
    ["mes", "chat_metadata", "character_name"].iter().any(|key| first.get(key).is_some())
}

/// Some tools save the lines as one JSON array.
pub fn flatten(documents: &mut Vec<Value>) {
    if let [Value::Array(lines)] = documents.as_mut_slice() {
        *documents = std::mem::take(lines);
    }
}

pub fn read(lines: &[Value], report: &mut Report) -> Result<Transcript> {
    let header = lines.first().filter(|first| first.get("mes").is_none());
    let numbered = lines.iter().enumerate().skip(usize::from(header.is_some()));
    let messages = numbered.map(|(index, line)| read_message(line, index + 1, report)).collect::<Result<_>>()?;
    let header = Fields::of(header.unwrap_or(&Value::Null));
    Ok(Transcript {
        user_name: header.label(&["user_name"]).unwrap_or_default(),
        character_name: header.label(&["character_name"]).unwrap_or_default(),
        variables: header.object(&["chat_metadata.variables"]),
        messages,
    })
}

fn read_message(line: &Value, number: usize, report: &mut Report) -> Result<TranscriptMessage> {
    if line.get("mes").is_none() {
        return Err(ImportError::invalid(format!("line {number} of the chat has no `mes`, so it is not a message")));
    }
    let place = format!("line {number}");
    let message = Fields::of(line).at(&place);
    let variables = |index: usize| {
        let saved = &line["variables"];
        saved
            .get(index)
            .or_else(|| saved.get(index.to_string()))?
            .as_object()
            .filter(|saved| !saved.is_empty())
            .cloned()
    };
    let texts = message.prompts("swipes")?.into_iter().enumerate();
    let mut swipes: Vec<_> = texts.map(|(index, text)| Swipe { text, variables: variables(index) }).collect();
    let chosen = message.count(&["swipe_id"], report).filter(|chosen| *chosen < swipes.len()).unwrap_or(0);
    let swipes_after = swipes.split_off((chosen + 1).min(swipes.len()));
    swipes.truncate(chosen);
    let role = match message.is_set(&["is_user"], report) {
        true => Role::User,
        false if line["extra"]["type"] == "narrator" => Role::System,
        false => Role::Assistant,
    };
    Ok(TranscriptMessage {
        role,
        hidden: message.is_set(&["is_system"], report),
        sent_at: message.label(&["send_date"]).unwrap_or_default(),
        // An edit changes `mes` and may leave the swipe behind.
        chosen: Swipe { text: message.prompt(&["mes"])?, variables: variables(chosen) },
        swipes_before: swipes,
        swipes_after,
    })
}

pub fn write_transcript(transcript: &Transcript) -> String {
    let header = json!({
        "user_name": transcript.user_name,
        "character_name": transcript.character_name,
        "create_date": transcript.messages.first().map(|first| &first.sent_at),
        "chat_metadata": { "variables": transcript.variables },
    });
    let lines = transcript.messages.iter().map(|message| {
        let swipes = || message.swipes_before.iter().chain([&message.chosen]).chain(&message.swipes_after);
        json!({
            "name": if message.role == Role::User { &transcript.user_name } else { &transcript.character_name },
            "is_user": message.role == Role::User,
            "is_system": message.hidden,
            "send_date": message.sent_at,
            "mes": message.chosen.text,
            "extra": if message.role == Role::System { json!({ "type": "narrator" }) } else { json!({}) },
            "swipe_id": message.swipes_before.len(),
            "swipes": swipes().map(|swipe| &swipe.text).collect::<Vec<_>>(),
            "variables": swipes().map(|swipe| swipe.variables.clone().unwrap_or_default()).collect::<Vec<_>>(),
        })
    });
    [header].into_iter().chain(lines).map(|line| format!("{line}\n")).collect()
}

//! Writing a chat as SillyTavern reads it.

use serde_json::{Value, json};

use super::dates::write_date;
use crate::content::{NotePosition, Role, Swipe, Transcript, TranscriptMessage};

/// Returns the chat as JSONL.
pub fn write_transcript(transcript: &Transcript) -> String {
    let mut lines = vec![header(transcript)];
    lines.extend(transcript.messages.iter().map(|message| line(transcript, message)));
    if let (Some(summary), [_, .., last]) = (&transcript.summary, lines.as_mut_slice()) {
        last["extra"]["memory"] = summary.as_str().into();
    }
    lines.iter().map(|line| format!("{line}\n")).collect()
}

fn header(transcript: &Transcript) -> Value {
    let mut metadata = json!({ "variables": transcript.variables });
    if let Some(note) = &transcript.note {
        metadata["note_prompt"] = note.text.as_str().into();
        metadata["note_position"] = match note.position {
            NotePosition::AfterMain => 0.into(),
            NotePosition::InChat => 1.into(),
            NotePosition::BeforeMain => 2.into(),
        };
        metadata["note_depth"] = note.depth.into();
        metadata["note_role"] = match note.role {
            Role::System | Role::Tool => 0.into(),
            Role::User => 1.into(),
            Role::Assistant => 2.into(),
        };
        metadata["note_interval"] = note.interval.into();
    }
    let setup = &transcript.setup;
    let own = [
        ("world_info", &setup.book),
        ("persona", &setup.persona),
        ("scenario", &setup.scenario),
        ("mes_example", &setup.examples),
        ("system_prompt", &setup.system_prompt),
    ];
    for (name, text) in own.into_iter().filter(|(_, text)| !text.is_empty()) {
        metadata[name] = text.as_str().into();
    }
    json!({
        "user_name": transcript.user_name,
        "character_name": transcript.character_name,
        "create_date": transcript.messages.first().map(date_of),
        "chat_metadata": metadata,
    })
}

fn date_of(message: &TranscriptMessage) -> String {
    message.sent_ms.map(write_date).unwrap_or_default()
}

fn line(transcript: &Transcript, message: &TranscriptMessage) -> Value {
    let swipes = || message.swipes_before.iter().chain([&message.chosen]).chain(&message.swipes_after);
    let extra = |swipe: &Swipe| {
        let mut extra = json!({});
        if message.role == Role::System {
            extra["type"] = "narrator".into();
        }
        if !swipe.reasoning.is_empty() {
            extra["reasoning"] = swipe.reasoning.as_str().into();
        }
        extra
    };
    let send_date = |swipe: &Swipe| swipe.sent_ms.map_or_else(|| date_of(message), write_date);
    let details = |swipe: &Swipe| json!({ "send_date": send_date(swipe), "extra": extra(swipe) });
    let name = match message.role {
        _ if !message.speaker.is_empty() => &message.speaker,
        Role::User => &transcript.user_name,
        _ => &transcript.character_name,
    };
    let mut line = json!({
        "name": name,
        "is_user": message.role == Role::User,
        "is_system": message.hidden,
        "send_date": date_of(message),
        "mes": message.chosen.text,
        "extra": extra(&message.chosen),
        "swipe_id": message.swipes_before.len(),
        "swipes": swipes().map(|swipe| &swipe.text).collect::<Vec<_>>(),
        "swipe_info": swipes().map(details).collect::<Value>(),
        "variables": swipes().map(|swipe| swipe.variables.clone().unwrap_or_default()).collect::<Vec<_>>(),
        "agentrp": swipes().map(|swipe| &swipe.own).collect::<Vec<_>>(),
    });
    if let Some(card_file) = &message.card_file {
        line["original_avatar"] = card_file.as_str().into();
    }
    line
}

//! Writing a chat as SillyTavern reads it.

use serde::Serialize;
use serde_json::json;
use serde_json::value::RawValue;

use super::dates::write_date;
use crate::chat::raw_json;
use crate::content::{NotePosition, Object, Role, Swipe, Transcript, TranscriptMessage};

/// How one message is written.
#[derive(Clone, Copy)]
pub struct LineForm {
    /// The last line carries the chat's summary.
    pub is_last: bool,
    /// Whether a message with one version repeats it as its only swipe. SillyTavern does not need that.
    pub repeats_lone_swipe: bool,
}

/// A message as SillyTavern stores it.
#[derive(Serialize)]
struct Line<'a> {
    name: &'a str,
    is_user: bool,
    is_system: bool,
    send_date: String,
    mes: &'a str,
    extra: Extra<'a>,
    #[serde(flatten)]
    swipes: Option<Swipes<'a>>,
    variables: Vec<&'a RawValue>,
    agentrp: Vec<Option<&'a RawValue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    original_avatar: Option<&'a str>,
}

/// Every version of a message, and which is chosen.
#[derive(Serialize)]
struct Swipes<'a> {
    swipe_id: usize,
    swipes: Vec<&'a str>,
    swipe_info: Vec<SwipeInfo<'a>>,
}

/// All of one version but its text.
#[derive(Serialize)]
struct SwipeInfo<'a> {
    send_date: String,
    extra: Extra<'a>,
}

/// What only some messages have.
#[derive(Serialize)]
struct Extra<'a> {
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    kind: Option<&'static str>,
    #[serde(skip_serializing_if = "str::is_empty")]
    reasoning: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    memory: Option<&'a str>,
}

/// Returns a whole chat as JSONL.
pub fn write_transcript(transcript: &Transcript) -> String {
    let messages = &transcript.messages;
    let mut file = write_header(transcript, messages.first().and_then(|first| first.sent_ms));
    for (number, message) in (1..).zip(messages) {
        file +=
            &write_line(transcript, message, LineForm { is_last: number == messages.len(), repeats_lone_swipe: true });
    }
    file
}

/// Returns a chat's first line. Its messages are not read.
pub fn write_header(transcript: &Transcript, begun_ms: Option<i64>) -> String {
    let mut metadata = json!({ "variables": transcript.variables });
    if let Some(note) = &transcript.note {
        metadata["note_prompt"] = note.text.as_str().into();
        metadata["note_position"] = position_number(note.position).into();
        metadata["note_depth"] = note.depth.into();
        metadata["note_role"] = role_number(note.role).into();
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
    if let Some(own) = &transcript.own {
        metadata["agentrp"] = own.clone();
    }
    let mut header = json!({
        "user_name": transcript.user_name,
        "character_name": transcript.character_name,
        "create_date": begun_ms.map(write_date).unwrap_or_default(),
        "chat_metadata": metadata,
    });
    // SillyTavern keeps only the metadata, so the count goes once the chat is played on there.
    if let Some(count) = transcript.declared_messages {
        header["agentrp_messages"] = count.into();
    }
    format!("{header}\n")
}

/// Returns SillyTavern's number for where a note goes.
pub fn position_number(position: NotePosition) -> u8 {
    match position {
        NotePosition::AfterMain => 0,
        NotePosition::InChat => 1,
        NotePosition::BeforeMain => 2,
    }
}

/// Returns SillyTavern's number for a role.
pub fn role_number(role: Role) -> u8 {
    match role {
        Role::System | Role::Tool => 0,
        Role::User => 1,
        Role::Assistant => 2,
    }
}

/// Returns the line of one message of a chat.
pub fn write_line<'a>(transcript: &'a Transcript, message: &'a TranscriptMessage, form: LineForm) -> String {
    let versions: Vec<_> = message.swipes_before.iter().chain([&message.chosen]).chain(&message.swipes_after).collect();
    let date = |sent_ms: Option<i64>| sent_ms.or(message.sent_ms).map(write_date).unwrap_or_default();
    let kind = (message.role == Role::System).then_some("narrator");
    let extra = |swipe: &'a Swipe| Extra { kind, reasoning: &swipe.reasoning, memory: None };
    let info = |swipe: &&'a Swipe| SwipeInfo { send_date: date(swipe.sent_ms), extra: extra(swipe) };
    let swipes = (versions.len() > 1 || form.repeats_lone_swipe).then(|| Swipes {
        swipe_id: message.swipes_before.len(),
        swipes: versions.iter().map(|swipe| swipe.text.as_str()).collect(),
        swipe_info: versions.iter().map(info).collect(),
    });
    let name = match message.role {
        _ if !message.speaker.is_empty() => &message.speaker,
        Role::User => &transcript.user_name,
        _ => &transcript.character_name,
    };
    let no_variables = raw_json(&Object::new());
    let line = Line {
        name,
        is_user: message.role == Role::User,
        is_system: message.hidden,
        send_date: date(message.sent_ms),
        mes: &message.chosen.text,
        extra: Extra { memory: transcript.summary.as_deref().filter(|_| form.is_last), ..extra(&message.chosen) },
        swipes,
        variables: versions.iter().map(|swipe| swipe.variables.as_deref().unwrap_or(&no_variables)).collect(),
        agentrp: versions.iter().map(|swipe| swipe.own.as_deref()).collect(),
        original_avatar: message.card_file.as_deref(),
    };
    format!("{}\n", raw_json(&line))
}

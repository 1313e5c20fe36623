//! SillyTavern's chat files: a header line, then a line for each message.

mod dates;
mod limits;
mod lines;
mod write;

use serde_json::Value;

use super::fields::Fields;
use super::json::Text;
use super::{Report, Result};
use crate::chat::raw_json;
use crate::content::{ChatSetup, MAX_TITLE_BYTES, Note, NotePosition, Role, Swipe, Transcript, TranscriptMessage};
use crate::import::Place;
use crate::words::phrase;
pub use dates::read_date;
pub use limits::check_limits;
pub use lines::{has_header, is_chat};
pub use write::{LineForm, position_number, role_number, write_header, write_line, write_transcript};

/// What newer files have in the header in place of the two names.
const NO_NAME: &str = "unused";

/// Whether each message's variables are wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MessageVariables {
    Kept,
    Dropped,
}

/// Reads a chat a line at a time, and passes over the lines that are not messages.
pub fn read(text: &Text, variables: MessageVariables, report: &mut Report) -> Result<Transcript> {
    let mut transcript = Transcript::default();
    let mut lost_lines = Vec::new();
    for (index, line) in lines::parse_each(text)?.enumerate() {
        let number = index + 1;
        match line? {
            Some(line) if line.get("mes").is_some() => {
                transcript.messages.push(read_message(&line, number, variables, report)?);
                if let Some(summary) = Fields::of(&line).label(&["extra.memory"]) {
                    transcript.summary = Some(summary);
                }
            }
            Some(header) if index == 0 => transcript = read_header(Fields::of(&header), report)?,
            _ => lost_lines.push(number),
        }
    }
    match lost_lines.as_slice() {
        [] => {}
        [only] => report.warn(phrase!("import-bad-line", line = only)),
        [first, more @ ..] => {
            let more = more.len();
            report.warn(phrase!("import-bad-lines", first = first, more = more));
        }
    }
    let found = transcript.messages.len();
    if let Some(declared) = transcript.declared_messages.filter(|declared| found < *declared) {
        report.warn(phrase!("import-fewer-messages", found = found, declared = declared));
    }
    let names = [(Role::User, &mut transcript.user_name), (Role::Assistant, &mut transcript.character_name)];
    for (role, name) in names.into_iter().filter(|(_, name)| name.is_empty()) {
        if let Some(first) = transcript.messages.iter().find(|message| message.role == role) {
            name.clone_from(&first.speaker);
        }
    }
    Ok(transcript)
}

/// Returns the title that an export of ours gives a chat, cut to the length that a story's can have.
pub fn title_of(transcript: &Transcript) -> Option<String> {
    let title = Fields::of(transcript.own.as_ref()?).label(&["title"])?;
    let title = title[..title.floor_char_boundary(MAX_TITLE_BYTES)].trim();
    (!title.is_empty()).then(|| title.into())
}

/// Returns the note position that has this number in SillyTavern.
pub fn note_position(number: Option<usize>) -> NotePosition {
    match number {
        Some(0) => NotePosition::AfterMain,
        Some(2) => NotePosition::BeforeMain,
        _ => NotePosition::InChat,
    }
}

fn read_header(header: Fields, report: &mut Report) -> Result<Transcript> {
    let name = |field| header.label(&[field]).filter(|name| name != NO_NAME).unwrap_or_default();
    let metadata = header.child(&["chat_metadata"]).at(Place::ChatHeader);
    let has_members = |name| metadata.child(&[name]).members().next().is_some();
    if has_members("script_injects") {
        report.warn(phrase!("import-script-injects"));
    }
    if has_members("timedWorldInfo.sticky") || has_members("timedWorldInfo.cooldown") {
        report.add_inert(phrase!("inert-timers"));
    }
    Ok(Transcript {
        user_name: name("user_name"),
        character_name: name("character_name"),
        variables: metadata.object(&["variables"]),
        note: read_note(metadata, report)?,
        setup: ChatSetup {
            book: metadata.label(&["world_info"]).unwrap_or_default(),
            persona: metadata.label(&["persona"]).unwrap_or_default(),
            scenario: metadata.prompt(&["scenario"])?.trim().into(),
            examples: metadata.prompt(&["mes_example"])?.trim().into(),
            system_prompt: metadata.prompt(&["system_prompt"])?.trim().into(),
            ..ChatSetup::default()
        },
        own: metadata.get(&["agentrp"]).cloned(),
        declared_messages: header.count(&["agentrp_messages"], report),
        ..Transcript::default()
    })
}

fn read_note(metadata: Fields, report: &mut Report) -> Result<Option<Note>> {
    if metadata.get(&["note_prompt", "note_interval", "note_position", "note_depth"]).is_none() {
        return Ok(None);
    }
    let default = Note::default();
    Ok(Some(Note {
        text: metadata.prompt(&["note_prompt"])?,
        position: note_position(metadata.count(&["note_position"], report)),
        depth: metadata.count(&["note_depth"], report).unwrap_or(default.depth),
        role: metadata.role(&["note_role"], report),
        interval: metadata.count(&["note_interval"], report).unwrap_or(default.interval),
    }))
}

fn read_message(
    line: &Value,
    number: usize,
    variables: MessageVariables,
    report: &mut Report,
) -> Result<TranscriptMessage> {
    let message = Fields::of(line).at(Place::ChatLine(number));
    // A swipe's date and thought are in `swipe_info`, and the chosen one's are on the line itself.
    let swipe = |index: usize, text: &Value, details: &Value| {
        // Chub wraps a text in an object.
        let text = message.text_of("mes", text.get("message").unwrap_or(text))?;
        let reasoning = Fields::of(details).label(&["extra.reasoning"]).unwrap_or_default();
        let mut swipe = Swipe { text, reasoning, sent_ms: read_date(&details["send_date"]), ..Swipe::default() };
        if variables == MessageVariables::Kept {
            let saved = line["variables"].get(index).or_else(|| line["variables"].get(index.to_string()));
            swipe.variables = saved.and_then(Value::as_object).filter(|saved| !saved.is_empty()).map(raw_json);
            swipe.own = line["agentrp"].get(index).filter(|own| own.is_object()).map(raw_json);
        }
        Ok(swipe)
    };
    let texts = message.items(&["swipes"]);
    let chosen = message.count(&["swipe_id"], report).filter(|chosen| *chosen < texts.len()).unwrap_or(0);
    let others = |range: std::ops::Range<usize>| {
        let written = range.filter(|index| !texts[*index].is_null());
        written.map(|index| swipe(index, &texts[index], &line["swipe_info"][index])).collect::<Result<Vec<_>>>()
    };
    let attachments = ["extra.image", "extra.file", "extra.media", "extra.files"];
    if attachments.iter().any(|name| !message.items(&[name]).is_empty()) {
        report.add_inert(phrase!("inert-attachments"));
    }
    let role = if message.is_set(&["is_user"], report) {
        Role::User
    } else if line["extra"]["type"] == "narrator" {
        Role::System
    } else {
        Role::Assistant
    };
    Ok(TranscriptMessage {
        role,
        hidden: message.is_set(&["is_system"], report),
        speaker: message.label(&["name"]).unwrap_or_default(),
        card_file: message.label(&["original_avatar"]),
        sent_ms: read_date(&line["send_date"]),
        // An edit changes `mes` and may leave the swipe behind.
        chosen: swipe(chosen, &line["mes"], line)?,
        swipes_before: others(0..chosen)?,
        swipes_after: others(chosen + 1..texts.len())?,
    })
}

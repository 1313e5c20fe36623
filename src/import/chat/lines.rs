//! The lines of a chat file, parsed one at a time.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use serde_json::{Deserializer, Value};

use crate::import::Result;
use crate::import::json::{Text, not_utf8};

/// The members by which a line is known, found without building the others.
#[derive(Default, Deserialize)]
struct LineMarkers {
    mes: Option<IgnoredAny>,
    chat_metadata: Option<IgnoredAny>,
    character_name: Option<IgnoredAny>,
    /// A group's file has `chat_metadata` too.
    members: Option<IgnoredAny>,
}

fn first_line(text: &Text) -> LineMarkers {
    let text = text.as_str().trim_start();
    let text = text.strip_prefix('[').unwrap_or(text).trim_start();
    if !text.starts_with('{') {
        return LineMarkers::default();
    }
    LineMarkers::deserialize(&mut Deserializer::from_str(text)).unwrap_or_default()
}

/// Returns whether the text opens with a chat's header or with a message.
pub fn is_chat(text: &Text) -> bool {
    let LineMarkers { mes, chat_metadata, character_name, members } = first_line(text);
    mes.or(chat_metadata).or(character_name).is_some() && members.is_none()
}

/// Returns whether a chat opens with something other than a message.
pub fn has_header(text: &Text) -> bool {
    first_line(text).mes.is_none()
}

/// Returns each line's value, or `None` for a line that does not parse.
pub fn parse_each<'a>(text: &'a Text) -> Result<Box<dyn Iterator<Item = Result<Option<Value>>> + 'a>> {
    let parse = |line: &RawValue| {
        // A crash may cut the last line inside a character, but such a line does not parse.
        if text.is_damaged && line.get().contains(char::REPLACEMENT_CHARACTER) {
            return Err(not_utf8());
        }
        Ok(serde_json::from_str(line.get()).ok())
    };
    let mut rest = text.as_str().trim_start();
    // Some tools save the lines as one JSON array.
    if rest.starts_with('[') {
        let lines = serde_json::from_str::<Vec<&RawValue>>(rest);
        if lines.is_err() {
            // This says what is wrong in words for the uploader.
            text.parse()?;
        }
        return Ok(Box::new(lines.unwrap_or_default().into_iter().map(parse)));
    }
    Ok(Box::new(std::iter::from_fn(move || {
        rest = rest.trim_start();
        if rest.is_empty() {
            return None;
        }
        let (line, after) = rest.split_once(['\n', '\r']).unwrap_or((rest, ""));
        // An editor may have spread each value over several lines.
        if line.trim_end() == "{" {
            let value = <&RawValue>::deserialize(&mut Deserializer::from_str(rest)).ok();
            rest = value.map_or("", |value| &rest[value.get().len()..]);
            return Some(value.map_or(Ok(None), parse));
        }
        rest = after;
        Some(serde_json::from_str(line).map_or(Ok(None), parse))
    })))
}

//! Telling whether a file has been edited, or SillyTavern has only saved it again.

use serde_json::Value;

use crate::chat::ContentHash;
use crate::import::container::png;
use crate::import::{Report, Result, json, preset, thumbnail};

/// What SillyTavern writes into a card without its author's doing.
const BOOKKEEPING: [&str; 8] =
    ["chat", "create_date", "date_added", "date_last_chat", "chat_size", "data_size", "json_data", "fav"];

/// Returns a hash of a card's file that changes only when the card or its picture is edited.
pub fn hash_of_card(file: &[u8], definition: &[u8]) -> Result<ContentHash> {
    let mut document = json::parse(definition)?;
    if let Value::Object(members) = &mut document {
        members.retain(|name, _| !BOOKKEEPING.contains(&name.as_str()));
    }
    if let Some(Value::Object(extensions)) = document.pointer_mut("/data/extensions") {
        extensions.shift_remove("fav");
    }
    document.sort_all_objects();
    let mut edited = png::without_cards(file).unwrap_or_default();
    edited.extend(document.to_string().into_bytes());
    Ok(ContentHash::of(&edited))
}

/// Returns whether two cards' files show the same. Only a PNG can be told from its card, so others count as the same.
pub fn have_same_picture(left: &[u8], right: &[u8]) -> bool {
    png::without_cards(left).zip(png::without_cards(right)).is_none_or(|(left, right)| left == right)
}

/// Returns a hash of what a picture shows, which a new encoding leaves as it is.
pub fn hash_of_picture(picture: &[u8]) -> Option<ContentHash> {
    const WIDTH: u32 = 64;
    thumbnail(picture, WIDTH).map(|small| ContentHash::of(&small))
}

/// Returns whether two presets' files lead to the same requests.
pub fn presets_are_equivalent(left: &[u8], right: &[u8]) -> bool {
    let read = |bytes| preset::read(&json::parse(bytes).ok()?, &mut Report::default()).ok();
    read(left).is_some_and(|left| Some(left) == read(right))
}

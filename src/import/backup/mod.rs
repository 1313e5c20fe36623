//! SillyTavern's data folder: where its files lie, and what its settings say about them.

mod group;
mod layout;
mod presets;
mod settings;
mod writing;

use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use super::container::png;
use super::{ImportError, Result, json};
use crate::chat::ContentHash;
use crate::words::phrase;
pub use group::TavernGroup;
pub use layout::{ChatFile, DataFolder, INDEX, OWN_FOLDER, SETTINGS, TavernFile};
pub use presets::{CleanPreset, presets_are_equivalent};
pub use settings::{CardLinks, TavernSettings};
pub use writing::{
    SettingsWriter, blank_avatar, group_file, is_plain_card, set_link, without_api_keys, without_secrets, world_file,
};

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
    super::thumbnail(picture, WIDTH).map(|small| ContentHash::of(&small))
}

/// Returns whether two names of files are the same. macOS spells an accent as a letter of its own, and others do not.
pub fn is_same_name(left: &str, right: &str) -> bool {
    left.nfc().eq(right.nfc())
}

/// Returns a file's name in the one spelling in which names are kept.
pub fn composed(name: &str) -> String {
    name.nfc().collect()
}

/// Refuses `settings.json` on its own. An old one would pass for a preset, and be stored with its keys.
pub(super) fn refuse_settings(document: &Value) -> Result<()> {
    if document.get("power_user").is_some() && document.get("main_api").is_some() {
        return Err(ImportError::Invalid(phrase!("backup-settings-alone")));
    }
    Ok(())
}

/// Removes, at any depth, the members that are named like a key or a password.
pub fn remove_credentials(value: &mut Value) {
    match value {
        Value::Object(members) => {
            members.retain(|name, _| {
                let name = name.to_lowercase().replace(['_', '-'], "");
                !["apikey", "password", "accesstoken", "authtoken", "secretkey"].iter().any(|word| name.contains(word))
            });
            for member in members.values_mut() {
                remove_credentials(member);
            }
        }
        Value::Array(items) => {
            for item in items {
                remove_credentials(item);
            }
        }
        _ => {}
    }
}

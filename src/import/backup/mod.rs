//! SillyTavern's data folder: where its files lie, and what its settings say about them.

mod comparing;
mod group;
mod layout;
mod presets;
mod secrets;
mod settings;
mod writing;

use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use super::{ImportError, Result};
use crate::words::phrase;
pub use comparing::{hash_of_card, hash_of_picture, have_same_picture, presets_are_equivalent};
pub use group::TavernGroup;
pub use layout::{ChatFile, DataFolder, INDEX, OWN_FOLDER, SETTINGS, TavernFile};
pub use presets::CleanPreset;
pub use secrets::{may_hold_secrets, remove_credentials, without_api_keys, without_secrets};
pub use settings::{CardLinks, TavernSettings};
pub use writing::{SettingsWriter, blank_avatar, group_file, is_plain_card, set_link, world_file};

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

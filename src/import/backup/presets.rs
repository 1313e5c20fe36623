//! A backup's presets, as they played there and without their secrets.

use serde_json::Value;

use super::TavernSettings;
use super::secrets::remove_secrets;
use super::settings::allows;
use crate::content::Object;
use crate::import::fields::Fields;
use crate::import::{Result, json, preset};
use crate::words::{Phrase, phrase};

/// What is taken of the live settings, which in old files lie among all the others.
const LIVE_FIELDS: [&str; 24] = [
    "prompts",
    "prompt_order",
    "extensions",
    "wi_format",
    "scenario_format",
    "personality_format",
    "new_chat_prompt",
    "new_group_chat_prompt",
    "new_example_chat_prompt",
    "continue_nudge_prompt",
    "group_nudge_prompt",
    "impersonation_prompt",
    "assistant_prefill",
    "send_if_empty",
    "names_behavior",
    "squash_system_messages",
    "continue_prefill",
    "openai_max_context",
    "openai_max_tokens",
    "reasoning_effort",
    "verbosity",
    "seed",
    "temperature",
    "chat_completion_source",
];
/// The live settings' names for a preset's fields.
const RENAMED: [(&str, &str); 8] = [
    ("temp_openai", "temperature"),
    ("freq_pen_openai", "frequency_penalty"),
    ("pres_pen_openai", "presence_penalty"),
    ("top_p_openai", "top_p"),
    ("top_k_openai", "top_k"),
    ("top_a_openai", "top_a"),
    ("min_p_openai", "min_p"),
    ("repetition_penalty_openai", "repetition_penalty"),
];

/// A preset's file as it is stored here.
pub struct CleanPreset {
    pub bytes: Vec<u8>,
    pub warnings: Vec<Phrase>,
}

impl TavernSettings {
    /// Returns the file of the preset `stem` without its secrets, and with what was not allowed to run switched off.
    pub fn clean_preset(&self, bytes: &[u8], stem: &str) -> Result<CleanPreset> {
        Ok(self.clean(json::parse(bytes)?, stem))
    }

    /// Returns the preset in use, with its unsaved changes, and the stem of the file that it was loaded from.
    pub fn live_preset(&self) -> Option<(String, CleanPreset)> {
        let live = self.section("oai_settings");
        if !self.uses_chat_completion() || live.get("prompts").is_none() {
            return None;
        }
        let taken: Object =
            live_names().filter_map(|(theirs, ours)| Some((ours.into(), live.get(theirs)?.clone()))).collect();
        let stem = Fields::of(live).label(&["preset_settings_openai"]).unwrap_or_else(|| "Default".into());
        let preset = self.clean(taken.into(), &stem);
        Some((stem, preset))
    }

    fn clean(&self, mut preset: Value, stem: &str) -> CleanPreset {
        let mut warnings = Vec::new();
        remove_secrets(&mut preset);
        if let Some(Value::Object(extensions)) = preset.get_mut("extensions") {
            for name in extensions.keys().filter(|name| !preset::LIVE_EXTENSIONS.contains(&name.as_str())) {
                warnings.push(phrase!("backup-extension-left", name = name));
            }
            // Any other extension may keep a key of its own in a preset.
            extensions.retain(|name, _| preset::LIVE_EXTENSIONS.contains(&name.as_str()));
        }
        let allows_rules = self.runs_regex() && allows(self.extensions().get(&["preset_allowed_regex.openai"]), stem);
        if !allows_rules && set_in_each(&mut preset, "/extensions/regex_scripts", ("disabled", true)) > 0 {
            warnings.push(phrase!("backup-preset-rules-off"));
        }
        let allows_scripts = self.runs_helper() && allows(self.helper().get(&["enabled.presets"]), stem);
        if !allows_scripts && set_in_each(&mut preset, "/extensions/tavern_helper/scripts", ("enabled", false)) > 0 {
            warnings.push(phrase!("backup-preset-scripts-off"));
        }
        CleanPreset { bytes: format!("{preset:#}").into(), warnings }
    }
}

/// Returns the name of each field in the live settings, with its name in a preset's file.
pub(super) fn live_names() -> impl Iterator<Item = (&'static str, &'static str)> {
    LIVE_FIELDS.into_iter().map(|name| (name, name)).chain(RENAMED)
}

/// Sets a flag in each object of a list, and returns how many there are.
fn set_in_each(document: &mut Value, list: &str, (name, value): (&str, bool)) -> usize {
    let Some(Value::Array(items)) = document.pointer_mut(list) else { return 0 };
    for item in items.iter_mut().filter_map(Value::as_object_mut) {
        item.insert(name.into(), value.into());
    }
    items.len()
}

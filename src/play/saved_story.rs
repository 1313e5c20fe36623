//! Taking on what a saved chat has besides its lines: the player's settings, and its scripts' edits.

use super::commands::{MAX_LOCKS, MAX_SAVE_LETTERS, MAX_SAVES};
use crate::chat::{AmendedBy, Save, Setting, State};
use crate::content::{CastEdits, Kind, Owner, Transcript};
use crate::library::Library;
use crate::live::{Branch, Result};
use crate::session::Notice;
use crate::session::saved::{SavedEffects, SavedStory};
use crate::state::check_tracking;

/// Gives a new Session the settings that a chat was saved with.
pub async fn restore_settings(
    branch: &mut Branch,
    saved: &SavedStory,
    transcript: &Transcript,
    library: &Library,
) -> Result<Vec<Notice>> {
    let mut choices = saved.choices.clone();
    let presets = library.names(Kind::Preset).await?;
    let missing_preset = choices.preset.take_if(|chosen| presets.iter().all(|(id, _)| id != chosen));
    let mut notices = Vec::from_iter(missing_preset.map(|_| Notice::ImportMissingPreset));
    // Its state is of no use without the sheet that it was kept in.
    let of_its_profile = saved.tracker.clone().filter(|tracker| *tracker != branch.cast.game().tracker_in_effect());
    choices.tracker = choices.tracker.or(of_its_profile);
    if let Err(cause) = check_tracking(choices.tracker.as_ref(), choices.suggested_lines) {
        (choices.tracker, choices.suggested_lines) = (None, None);
        notices.push(Notice::ImportWrongTracker { cause });
    }
    branch.choose(Setting::Imported, choices, library).await?;
    branch.revise(Setting::Imported, |settings| {
        settings.note.clone_from(&transcript.note);
        settings.pins.clone_from(&saved.pins);
        settings.locks = saved.locks.iter().take(MAX_LOCKS).cloned().collect();
        settings.chapters.clone_from(&saved.chapters);
    });
    Ok(notices)
}

/// Gives a Session that a chat has been imported as the saves that were made after its lines.
pub fn restore_saves(branch: &mut Branch, transcript: &Transcript) {
    let revision = branch.settings.revision();
    let mut saves = Vec::new();
    for (step, line) in branch.path.iter().zip(&transcript.messages) {
        let names = SavedEffects::of_line(line).saves;
        let fitting = names.into_iter().filter(|name| name.chars().count() <= MAX_SAVE_LETTERS);
        saves.extend(fitting.map(|name| Save { name, node: step.outline.id, amendments: 0, revision }));
        saves.truncate(MAX_SAVES);
    }
    if !saves.is_empty() {
        branch.revise(Setting::Imported, |settings| settings.saves = saves);
    }
}

/// Gives a new Session the edits of a chat with `character`, as far as its profile allows them.
pub async fn restore_edits(branch: &mut Branch, mut edits: CastEdits, character: &str) -> Result<Vec<Notice>> {
    if edits.is_empty() {
        return Ok(Vec::new());
    }
    // A list of rules or scripts replaces the card's, which would leave another card without its own.
    if character != &*branch.cast.game().vocabulary.character {
        return Ok(vec![Notice::ImportOfOtherCharacter]);
    }
    let settings = &branch.cast.content().settings;
    let drops_rules = !settings.card_rules && edits.rules.remove(&Owner::Character).is_some();
    let drops_scripts = !settings.card_scripts && !std::mem::take(&mut edits.scripts).is_empty();
    branch.cast = branch.session.casts().with_imported_edits(&branch.cast, edits).await?;
    branch.amend(AmendedBy::Import, State { cast: branch.cast.hash.clone(), ..branch.state.clone() })?;

    let mut notices = Vec::new();
    if drops_rules || drops_scripts {
        notices.push(Notice::ImportSwitchedOff);
    }
    if branch.cast.has_rewritten_scripts() {
        notices.push(Notice::ImportWithoutGrants);
    }
    Ok(notices)
}

//! Taking on what a saved chat has besides its lines: the player's settings, and its scripts' edits.

use crate::chat::{Setting, State};
use crate::content::{CastEdits, Kind, Owner, Transcript};
use crate::library::Library;
use crate::live::{Branch, Result};
use crate::session::Notice;
use crate::session::saved::SavedStory;

/// Gives a new Session the settings that a chat was saved with.
pub async fn restore_settings(
    branch: &mut Branch,
    saved: &SavedStory,
    transcript: &Transcript,
    library: &Library,
) -> Result<Option<Notice>> {
    let mut choices = saved.choices.clone();
    let presets = library.names(Kind::Preset).await?;
    let missing_preset = choices.preset.take_if(|chosen| presets.iter().all(|(id, _)| id != chosen));
    branch.choose(Setting::Imported, choices, library).await?;
    branch.revise(Setting::Imported, |settings| {
        settings.note.clone_from(&transcript.note);
        settings.pins.clone_from(&saved.pins);
        settings.chapters.clone_from(&saved.chapters);
    });
    Ok(missing_preset.map(|_| Notice::ImportMissingPreset))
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
    branch.amend("import", State { cast: branch.cast.hash.clone(), ..branch.state.clone() })?;

    let mut notices = Vec::new();
    if drops_rules || drops_scripts {
        notices.push(Notice::ImportSwitchedOff);
    }
    if branch.cast.has_rewritten_scripts() {
        notices.push(Notice::ImportWithoutGrants);
    }
    Ok(notices)
}

//! Taking on what a saved chat has besides its lines: the player's settings, and its scripts' edits.

use std::fmt;

use crate::chat::{Setting, State};
use crate::content::{CastEdits, Kind, Owner, Transcript};
use crate::library::Library;
use crate::live::{Branch, Result};
use crate::session::saved::SavedStory;

/// What the player is told when a saved chat does not play as it did.
#[derive(Debug, Clone, Copy)]
pub enum ImportNotice {
    OtherCharacter,
    SwitchedOff,
    WithoutGrants,
    MissingPreset,
}

impl fmt::Display for ImportNotice {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::OtherCharacter => {
                "what this chat's scripts had changed in its lore, rules and scripts is left out, as it is another \
                 character's; resume it with that character's model to have it"
            }
            Self::SwitchedOff => {
                "the rules or scripts that this chat brought are left out, as this profile has the card's switched off"
            }
            Self::MissingPreset => {
                "the preset that you chose for this chat is not in the library, so the profile's plays; \
                 `/rp preset` lists the others"
            }
            Self::WithoutGrants => {
                "this chat brought scripts that are not in the profile's files, and they can load nothing from \
                 outside; /rp reload goes back to the files' own"
            }
        })
    }
}

/// Gives a new Session the settings that a chat was saved with.
pub async fn restore_settings(
    branch: &mut Branch,
    saved: &SavedStory,
    transcript: &Transcript,
    library: &Library,
) -> Result<Option<ImportNotice>> {
    let mut choices = saved.choices.clone();
    let presets = library.names(Kind::Preset).await?;
    let missing_preset = choices.preset.take_if(|chosen| presets.iter().all(|(id, _)| id != chosen));
    branch.choose(Setting::Imported, choices, library).await?;
    branch.revise(Setting::Imported, |settings| {
        settings.note.clone_from(&transcript.note);
        settings.pins.clone_from(&saved.pins);
        settings.chapters.clone_from(&saved.chapters);
    });
    Ok(missing_preset.map(|_| ImportNotice::MissingPreset))
}

/// Gives a new Session the edits of a chat with `character`, as far as its profile allows them.
pub async fn restore_edits(branch: &mut Branch, mut edits: CastEdits, character: &str) -> Result<Vec<ImportNotice>> {
    if edits.is_empty() {
        return Ok(Vec::new());
    }
    // A list of rules or scripts replaces the card's, which would leave another card without its own.
    if character != &*branch.cast.game().vocabulary.character {
        return Ok(vec![ImportNotice::OtherCharacter]);
    }
    let settings = &branch.cast.content().settings;
    let drops_rules = !settings.card_rules && edits.rules.remove(&Owner::Character).is_some();
    let drops_scripts = !settings.card_scripts && !std::mem::take(&mut edits.scripts).is_empty();
    branch.cast = branch.session.casts().with_imported_edits(&branch.cast, edits).await?;
    branch.amend("import", State { cast: branch.cast.hash.clone(), ..branch.state.clone() })?;

    let mut notices = Vec::new();
    if drops_rules || drops_scripts {
        notices.push(ImportNotice::SwitchedOff);
    }
    if branch.cast.has_rewritten_scripts() {
        notices.push(ImportNotice::WithoutGrants);
    }
    Ok(notices)
}

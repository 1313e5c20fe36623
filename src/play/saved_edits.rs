//! Taking on the changes that scripts had made to a saved chat's books, rules and scripts.

use std::fmt;

use crate::chat::State;
use crate::content::{CastEdits, Owner};
use crate::live::{Branch, Result};

/// What the player is told when a saved chat's edits do not play as they did.
#[derive(Debug, Clone, Copy)]
pub enum EditsNotice {
    OtherCharacter,
    SwitchedOff,
    WithoutGrants,
}

impl fmt::Display for EditsNotice {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::OtherCharacter => {
                "what this chat's scripts had changed in its lore, rules and scripts is left out, as it is another \
                 character's; resume it with that character's model to have it"
            }
            Self::SwitchedOff => {
                "the rules or scripts that this chat brought are left out, as this profile has the card's switched off"
            }
            Self::WithoutGrants => {
                "this chat brought scripts that are not in the profile's files, and they can load nothing from \
                 outside; /rp reload goes back to the files' own"
            }
        })
    }
}

/// Gives a new Session the edits of a chat with `character`, as far as its profile allows them.
pub async fn restore_edits(branch: &mut Branch, mut edits: CastEdits, character: &str) -> Result<Vec<EditsNotice>> {
    if edits.is_empty() {
        return Ok(Vec::new());
    }
    // A list of rules or scripts replaces the card's, which would leave another card without its own.
    if character != &*branch.cast.game().vocabulary.character {
        return Ok(vec![EditsNotice::OtherCharacter]);
    }
    let settings = &branch.cast.content().settings;
    let drops_rules = !settings.card_rules && edits.rules.remove(&Owner::Character).is_some();
    let drops_scripts = !settings.card_scripts && !std::mem::take(&mut edits.scripts).is_empty();
    branch.cast = branch.session.casts().with_imported_edits(&branch.cast, edits).await?;
    branch.amend("import", State { cast: branch.cast.hash.clone(), ..branch.state.clone() })?;

    let mut notices = Vec::new();
    if drops_rules || drops_scripts {
        notices.push(EditsNotice::SwitchedOff);
    }
    if branch.cast.has_imported_scripts() {
        notices.push(EditsNotice::WithoutGrants);
    }
    Ok(notices)
}

//! What `/rp start` takes from the story that it leaves, if that has had only its greeting.

use crate::chat::{AmendedBy, Change, SessionId};
use crate::library::Library;
use crate::live::{Branch, Engine, Result, SessionError};
use crate::session::Notice;

/// What is left to do once the new story has its greeting.
#[derive(Default)]
pub struct Handover {
    /// What the player had set by hand.
    values: Vec<Change>,
    /// A story whose settings the new one does not get.
    pub stays_with: Option<SessionId>,
}

/// Gives a `new` story the settings of an `old` one that has only its greeting.
pub async fn hand_over(old: &Branch, new: &mut Branch, library: &Library, engine: &Engine) -> Result<Handover> {
    if old.path.iter().any(|step| !step.outline.origin.is_greeting()) {
        return Ok(Handover { stays_with: old.settings.has_any().then_some(old.session.id), ..Handover::default() });
    }
    if !old.session.is_stored() {
        return Ok(Handover::default());
    }
    if old.settings.has_any() {
        new.copy_settings(&old.settings, library).await?;
        new.catch_up(engine).await?;
    }
    Handover::of_values(old).await
}

impl Handover {
    /// Returns what the player has set by hand at the greeting that a stored story ends with.
    pub async fn of_values(old: &Branch) -> Result<Self> {
        let mut amendments = old.session.amendments(old.session.tree(|tree| tree.latest(old.tip()))).await?;
        // What the card's own interface wrote belongs to the old greeting.
        amendments.retain(|amendment| amendment.by != AmendedBy::Stage);
        let changes = amendments.into_iter().flat_map(|amendment| amendment.changes);
        let values = changes.filter(|change| change.path().first().is_some_and(|part| part == "variables")).collect();
        Ok(Self { values, stays_with: None })
    }

    /// Sets the values again, over those of the new greeting.
    pub fn set_values(&self, branch: &mut Branch) -> Result<()> {
        let state = branch.state.with_changes(&self.values).map_err(|_| SessionError::Damaged)?;
        branch.amend(AmendedBy::Command, state).map(drop)
    }

    /// Says where the player's settings have stayed, if they are not in the new story.
    pub fn notice(&self) -> Option<Notice> {
        self.stays_with.map(|session| Notice::SettingsStayWith { session })
    }
}

//! Reverting the settings that were made by the commands which a player has taken back.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Branch, Result, SessionError};
use crate::chat::{Revision, Setting, StorySettings};
use crate::library::Library;
use crate::session::PathNode;

impl Branch {
    /// Notes that a command in a chat client has made the revisions after this one, which are not stored yet.
    pub fn attribute_to_chat(&mut self, revision: usize) {
        for new in self.pending.revisions.iter_mut().filter(|new| new.number > revision) {
            new.revision.is_in_chat = true;
            Arc::make_mut(&mut self.settings).revisions[new.number - 1].is_in_chat = true;
        }
    }

    /// Reverts what a chat client's commands have set after revision `since`, if they were given at one of `steps`.
    ///
    /// Returns the kinds of setting that are as they were before those commands.
    pub async fn revert_commands(
        &mut self,
        steps: &[PathNode],
        since: usize,
        library: &Library,
    ) -> Result<Vec<Setting>> {
        let places: HashSet<_> = steps.iter().map(|step| self.identity_of(step)).collect();
        let is_taken_back = |Revision { node, setting, is_in_chat }: &Revision| {
            let is_there = || places.contains(&self.session.tree(|tree| tree.settled_origin(*node)));
            *is_in_chat && !matches!(setting, Setting::Saves | Setting::Imported) && is_there()
        };
        let numbered = self.settings.revisions_since(since).iter().zip(since + 1..);
        let taken_back = numbered.filter(|(revision, _)| is_taken_back(revision));
        let taken_back: Vec<_> = taken_back.map(|(made, number)| (made.setting.clone(), number)).collect();

        let mut reverted = Vec::new();
        for (setting, number) in taken_back.into_iter().rev() {
            let before = self.session.settings_at(number - 1).await?;
            let after = self.session.settings_at(number).await?;
            let wanted = self.settings.without_change(&before, &after).map_err(|_| SessionError::Damaged)?;
            let done_again = wanted.without_change(&after, &before).map_err(|_| SessionError::Damaged)?;
            if !done_again.has_values_of(&wanted) {
                reverted.push(setting.clone());
            }
            if !wanted.has_values_of(&self.settings) {
                self.adopt_settings(setting, wanted, library).await?;
            }
        }
        Ok(reverted)
    }

    async fn adopt_settings(&mut self, setting: Setting, wanted: StorySettings, library: &Library) -> Result<()> {
        let choices = wanted.choices.clone();
        self.revise(setting.clone(), |settings| {
            let revisions = std::mem::take(&mut settings.revisions);
            *settings = StorySettings { revisions, bytes: settings.bytes, ..wanted };
        });
        if setting.changes_cast() { self.choose(setting, choices, library).await } else { Ok(()) }
    }
}

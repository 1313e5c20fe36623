//! Bringing a branch's state up to date with the settings that were made since, here or on another branch.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::Value;

use super::branch::opening_of;
use super::{Branch, Engine, Result, SessionError};
use crate::ambient;
use crate::cast::LoadedCast;
use crate::chat::{
    AmendedBy, Change, NodeId, PieceId, Revision, STAT_DATA, Scope, Setting, State, StateRef, Untold, VariablePath,
};
use crate::session::abandoned_replies;
use crate::state::{RefillReport, fit_to_tracker, refill_state};
use crate::text::Scene;

/// What becomes of the values that were set by hand since a state was stored.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ValuesByHand {
    /// They are set again, if that was within an exchange of here.
    Follow,
    /// They stay where they were set, as the player wants the state of a save.
    Stay,
}

impl Branch {
    /// Amends the tip so that its state follows every revision of the story's settings.
    ///
    /// Returns what another revision of the card has added to the game state.
    pub async fn catch_up(&mut self, engine: &Engine) -> Result<RefillReport> {
        self.catch_up_with(ValuesByHand::Follow, engine).await
    }

    /// Catches up as [`Self::catch_up`] does, with a say in the values that were set by hand.
    pub async fn catch_up_with(&mut self, values: ValuesByHand, engine: &Engine) -> Result<RefillReport> {
        let mut refilled = RefillReport::default();
        let settings = Arc::clone(&self.settings);
        let known = self.state.game.settings_revision;
        let missed = settings.revisions_since(known);
        if missed.is_empty() {
            return Ok(refilled);
        }
        let mut state = self.state.clone();
        if settings.is_recast_since(known) {
            let is_reload = missed.iter().any(|revision| revision.setting == Setting::Reload);
            refilled = self.recast(&mut state, is_reload, engine).await?;
        }
        let mut untold = state.game.untold.clone();
        for revision in missed {
            self.follow(revision, values, &mut state, &mut untold).await?;
        }
        let game = Arc::make_mut(&mut state.game);
        game.settings_revision = settings.revision();
        game.untold = untold;
        self.amend(AmendedBy::Settings, state)?;
        self.load_cast().await?;
        Ok(refilled)
    }

    /// Gives `state` the story's current cast. The scripts' edits on this branch stay, unless it `is_reload`.
    async fn recast(&self, state: &mut State, is_reload: bool, engine: &Engine) -> Result<RefillReport> {
        let casts = self.session.casts();
        let old = casts.load(&state.cast).await?;
        let wanted = casts.load(&self.settings.casts.current).await?;
        fit_to_tracker(wanted.game(), state);
        if !is_reload && wanted.has_basis_of(&old) {
            if wanted.hash != old.hash {
                state.cast = casts.with_edits_of(&wanted, Vec::new(), Some(&old)).await?.hash.clone();
            }
            return Ok(RefillReport::default());
        }
        let opened = opening_of(&wanted, engine).await?;
        let new = casts.with_edits_of(&wanted, opened.edits, (!is_reload).then_some(&old)).await?;
        let game = Arc::make_mut(&mut state.game);
        game.halted.clear();
        let gone = &scripts_of(&old) - &scripts_of(&new);
        game.injections.retain(|_, injection| gone.iter().all(|(script, _)| injection["script"] != script.as_str()));

        let history = self.history();
        let scene = Scene::between_turns(&history, ambient::moment());
        let refilled = engine.pass(&new, |sandbox| refill_state(old.game(), new.game(), sandbox, scene, state)).await?;
        *state = state.clone().under_cast(&State { cast: new.hash.clone(), ..opened.state });
        Ok(refilled)
    }

    async fn follow(
        &self,
        revision: &Revision,
        by_hand: ValuesByHand,
        state: &mut State,
        untold: &mut Untold,
    ) -> Result<()> {
        let abandoned = if revision.node == self.tip() {
            Some(Vec::new())
        } else {
            let upwards = self.path.iter().rev().map(|step| &step.outline);
            self.session.tree(|tree| abandoned_replies(tree, upwards, revision.node))
        };
        // A command in a chat holds only for the messages below it, which have its value already.
        let follows = by_hand == ValuesByHand::Follow && !revision.is_in_chat;
        match (&revision.setting, &abandoned) {
            (Setting::Values(values), Some(replies)) if follows => {
                self.set_again(values, replies, state, untold).await?;
            }
            (Setting::Values(values), _) => {
                untold.left_behind.extend(values.iter().filter(|value| !holds_in(state, value)).map(name_of));
            }
            (Setting::Summary(text), _) => Arc::make_mut(&mut state.layout).summary.clone_from(text),
            (Setting::Reload, _) => Arc::make_mut(&mut state.layout).client_text.start_afresh(),
            (Setting::ChaptersCleared, _) => {
                let layout = Arc::make_mut(&mut state.layout);
                layout.chronicle.clear();
                layout.lacks_chapters = true;
            }
            _ => {}
        }
        if abandoned.is_none() && self.is_news(&revision.setting) {
            untold.inherited.push(revision.setting.clone());
        }
        Ok(())
    }

    /// Sets each value in `state`, unless one of the replies that have made way had changed it.
    async fn set_again(
        &self,
        values: &[(Scope, Change)],
        abandoned: &[NodeId],
        state: &mut State,
        untold: &mut Untold,
    ) -> Result<()> {
        let (mut kept, mut lost): (Vec<_>, Vec<_>) = (values.iter().collect(), Vec::new());
        for reply in abandoned {
            let base = self.session.tree(|tree| tree.outline(*reply).map(|outline| outline.base));
            let before = self.session.state(base.ok_or(SessionError::Damaged)?).await?;
            let after = self.session.state(StateRef::unamended(*reply)).await?;
            lost.extend(kept.extract_if(.., |value| value_in(&before, value) != value_in(&after, value)));
        }
        for value @ (scope, change) in kept {
            state.variables.apply(*scope, change);
            // Its parent may have gone with the reply.
            if matches!(change, Change::Set(..)) && value_in(state, value).is_none() {
                lost.push(value);
            }
        }
        untold.overruled.extend(lost.into_iter().map(name_of));
        Ok(())
    }

    /// Returns whether a setting that was made on a far branch is news to the player on this one.
    fn is_news(&self, setting: &Setting) -> bool {
        match setting {
            Setting::Messages(nodes) => self.path.iter().any(|step| nodes.contains(&step.node.id)),
            Setting::Profile | Setting::Values(_) | Setting::Saves | Setting::Imported => false,
            _ => true,
        }
    }

    /// Returns what the player is yet to be told, and amends the tip as if they had been.
    pub fn take_untold(&mut self) -> Result<Untold> {
        if self.state.game.untold == Untold::default() {
            return Ok(Untold::default());
        }
        let mut state = self.state.clone();
        let untold = std::mem::take(&mut Arc::make_mut(&mut state.game).untold);
        self.amend(AmendedBy::Settings, state)?;
        Ok(untold)
    }
}

/// Returns each script's id and source.
fn scripts_of(cast: &LoadedCast) -> BTreeSet<(PieceId, &str)> {
    let enabled = cast.content().scripts().filter(|(_, script)| script.enabled);
    enabled.map(|(owner, script)| (PieceId::script(owner, script), script.content.as_str())).collect()
}

fn value_in<'a>(state: &'a State, (scope, change): &(Scope, Change)) -> Option<&'a Value> {
    VariablePath(change.path().to_vec()).get_in(&state.variables[*scope])
}

/// Returns whether a state is as this change would leave it.
fn holds_in(state: &State, value @ (_, change): &(Scope, Change)) -> bool {
    match change {
        Change::Set(_, set) | Change::Insert(_, set, ()) => value_in(state, value) == Some(set),
        Change::Remove(_) => value_in(state, value).is_none(),
    }
}

/// Returns a variable's path as `/rp set` takes it.
fn name_of((_, change): &(Scope, Change)) -> String {
    let keys = match change.path() {
        [first, rest @ ..] if first == STAT_DATA && !rest.is_empty() => rest,
        keys => keys,
    };
    VariablePath(keys.to_vec()).to_string()
}

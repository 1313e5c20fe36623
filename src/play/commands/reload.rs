//! `/rp reload`: going on with the profile as it is now.

use std::sync::Arc;

use super::{BY_COMMAND, CommandContext, CommandReply, refuse, verbatim};
use crate::ambient;
use crate::cast::LoadedCast;
use crate::live::{Branch, Result, SessionOwner};
use crate::play::Dispatcher;
use crate::state::{RefillReport, refill_state};
use crate::text::Scene;

impl Dispatcher {
    /// Adopts the profile's files and settings, tries halted pieces again, and says what that changed.
    pub(super) async fn reload(&self, branch: &mut Branch, context: &CommandContext<'_>) -> Result<CommandReply> {
        let Some(profile) = context.profile else {
            return Err(refuse("The profile has been deleted, so this story keeps the files it has."));
        };
        let old = Arc::clone(&branch.cast);
        let cast = self.sessions.casts.pin_for_chat(context.library, profile, old.chat_setup()).await?;
        let unstored = self.sessions.begin(SessionOwner::default());
        let fresh = Branch::begin(unstored, cast, &self.engine).await?;

        let mut state = branch.state.clone();
        let history = branch.history();
        let scene = Scene::between_turns(&history, ambient::moment());
        Arc::make_mut(&mut state.game).halted.clear();
        let refill = |sandbox: &_| refill_state(old.game(), fresh.cast.game(), sandbox, scene, &mut state);
        let refilled = self.engine.pass(&fresh.cast, refill).await?;

        let mut news = differences(&old, &fresh.cast);
        if !branch.state.game.halted.is_empty() {
            news.push("halted scripts and templates are tried again".into());
        }
        news.extend(refilled.added.iter().map(|(path, value)| format!("new variable: {path} = {value}")));
        branch.cast = Arc::clone(&fresh.cast);
        let has_changed = branch.amend(BY_COMMAND, state.under_cast(&fresh.state))?;
        let warning = schema_warning(&refilled);
        if !has_changed {
            let text = format!("Nothing was changed, as this story has the profile as it is now.{warning}");
            return Ok(CommandReply::report(text));
        }
        let news = if news.is_empty() { String::new() } else { format!("\n\n{}", verbatim(&news.join("\n"))) };
        Ok(CommandReply::change(format!("Reloaded. The story goes on with the profile as it is now.{news}{warning}")))
    }
}

fn differences(old: &LoadedCast, new: &LoadedCast) -> Vec<String> {
    let mut news = Vec::new();
    for file in new.files() {
        let change = match old.files().iter().find(|known| known.id == file.id) {
            None => "added",
            Some(known) if known.definition != file.definition => "edited",
            Some(_) => continue,
        };
        news.push(format!("{change} {}: {}", file.kind.as_str(), file.name));
    }
    let removed = old.files().iter().filter(|known| new.files().iter().all(|file| file.id != known.id));
    news.extend(removed.map(|file| format!("removed {}: {}", file.kind.as_str(), file.name)));
    let [before, after] = [old, new].map(|cast| serde_json::json!(cast.content().settings));
    let changed = after.as_object().into_iter().flatten().filter(|(name, value)| before[name.as_str()] != **value);
    news.extend(changed.map(|(name, _)| format!("changed setting: {name}")));
    news
}

fn schema_warning(refilled: &RefillReport) -> String {
    let Some(refusal) = &refilled.refusal else { return String::new() };
    let what = "The card's schema refuses the game state, so no update applies until `/rp set` has mended this";
    format!("\n\n{what}:\n\n{}", verbatim(refusal))
}

//! `/rp reload`: going on with the profile as it is now.

use std::sync::Arc;

use super::{CommandContext, CommandReply, refuse, verbatim};
use crate::cast::LoadedCast;
use crate::chat::Scope;
use crate::live::{Branch, Result};
use crate::play::Dispatcher;
use crate::state::RefillReport;

impl Dispatcher {
    /// Adopts the profile under the story's own settings, tries halted pieces again, and says what that changed.
    pub(super) async fn reload(&self, branch: &mut Branch, context: &CommandContext<'_>) -> Result<CommandReply> {
        let Some(profile) = context.profile else {
            return Err(refuse("The profile has been deleted, so this story keeps the files it has."));
        };
        if branch.is_gift_with_other_card(profile, context.library).await? {
            return Err(refuse(
                "This story was given to you, and your profile of this name has another card, \
                 so the story keeps the files it has.",
            ));
        }
        let old = Arc::clone(&branch.cast);
        let before = branch.state.clone();
        branch.reload(&context.owner.profile, profile, context.library).await?;
        let refilled = branch.catch_up(&self.engine).await?;

        let mut news = differences(&old, &branch.cast);
        if !before.game.halted.is_empty() {
            news.push("halted scripts and templates are tried again".into());
        }
        news.extend(refilled.added.iter().map(|(path, value)| format!("new variable: {path} = {value}")));
        let is_same = |scope| before.variables[scope] == branch.state.variables[scope];
        let has_changed = !news.is_empty() || old.hash != branch.cast.hash || !Scope::ALL.into_iter().all(is_same);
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

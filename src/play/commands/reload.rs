//! `/rp reload`: going on with the profile as it is now.

use std::sync::Arc;

use super::{CommandContext, CommandReply, Paragraph, refuse};
use crate::cast::LoadedCast;
use crate::chat::Scope;
use crate::library::PinnedFile;
use crate::live::{Branch, Result};
use crate::play::Dispatcher;
use crate::state::RefillReport;
use crate::words::{Phrase, phrase};

impl Dispatcher {
    /// Adopts the profile under the story's own settings, tries halted pieces again, and says what that changed.
    pub(super) async fn reload(&self, branch: &mut Branch, context: &CommandContext<'_>) -> Result<CommandReply> {
        let Some(profile) = context.profile else {
            return Err(refuse(phrase!("command-reload-deleted")));
        };
        if branch.is_gift_with_other_card(profile, context.library).await? {
            return Err(refuse(phrase!("command-reload-gift")));
        }
        let old = Arc::clone(&branch.cast);
        let before = branch.state.clone();
        branch.reload(&context.owner.profile, profile, context.library).await?;
        let refilled = branch.catch_up(&self.engine).await?;

        let mut news = differences(&old, &branch.cast);
        if !before.game.halted.is_empty() {
            news.push(phrase!("command-reload-unhalted"));
        }
        if before.layout.client_text != branch.state.layout.client_text {
            news.push(phrase!("command-reload-client-text"));
        }
        news.extend(refilled.added.iter().map(|(path, value)| {
            phrase!("command-reload-variable", path = path.to_string(), value = value.to_string())
        }));
        let is_same = |scope| before.variables[scope] == branch.state.variables[scope];
        let has_changed = !news.is_empty() || old.hash != branch.cast.hash || !Scope::ALL.into_iter().all(is_same);
        let warning = schema_warning(&refilled);
        if !has_changed {
            return Ok(CommandReply::report(phrase!("command-reload-already")).then_all(warning));
        }
        let news = (!news.is_empty()).then_some(Paragraph::Listing(news));
        Ok(CommandReply::change(phrase!("command-reload-done")).then_all(news).then_all(warning))
    }
}

fn differences(old: &LoadedCast, new: &LoadedCast) -> Vec<Phrase> {
    let kind_of = |file: &PinnedFile| phrase!("command-reload-kind", kind = file.kind.as_str());
    let mut news = Vec::new();
    for file in new.files() {
        news.push(match old.files().iter().find(|known| known.id == file.id) {
            None => phrase!("command-reload-added", kind = kind_of(file), name = file.name),
            Some(known) if known.definition != file.definition => {
                phrase!("command-reload-edited", kind = kind_of(file), name = file.name)
            }
            Some(_) => continue,
        });
    }
    let removed = old.files().iter().filter(|known| new.files().iter().all(|file| file.id != known.id));
    news.extend(removed.map(|file| phrase!("command-reload-removed", kind = kind_of(file), name = file.name)));
    let [before, after] = [old, new].map(|cast| serde_json::json!(cast.content().settings));
    let changed = after.as_object().into_iter().flatten().filter(|(name, value)| before[name.as_str()] != **value);
    news.extend(changed.map(|(name, _)| phrase!("command-reload-setting", setting = name)));
    news
}

fn schema_warning(refilled: &RefillReport) -> Vec<Paragraph> {
    match &refilled.refusal {
        Some(refusal) => vec![phrase!("command-reload-schema-refuses").into(), Paragraph::listing([refusal])],
        None => Vec::new(),
    }
}

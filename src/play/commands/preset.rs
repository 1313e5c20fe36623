//! `/rp preset`.

use super::settings::{RESET, best_matches};
use super::{CommandReply, Paragraph, refuse};
use crate::cast::LoadedCast;
use crate::chat::{CastChoices, Setting};
use crate::content::Kind;
use crate::library::Library;
use crate::live::{Branch, Result};
use crate::words::{Phrase, phrase};

/// Lists the library's presets, or has the story go on with one.
pub async fn preset(branch: &mut Branch, argument: &str, library: &Library) -> Result<CommandReply> {
    let presets = library.names(Kind::Preset).await?;
    let playing = name_of_preset(&branch.cast);
    if argument.is_empty() {
        let reply = CommandReply::report(phrase!("command-preset-is")).then(playing);
        return Ok(match presets.as_slice() {
            [] => reply.then(phrase!("command-preset-no-others")),
            presets => reply.then(phrase!("command-preset-usage")).then(listing(presets)),
        });
    }
    let chosen = match best_matches(&presets, argument, |(id, name)| (id, name)).as_slice() {
        [(id, name)] if !argument.eq_ignore_ascii_case(RESET) || name.eq_ignore_ascii_case(RESET) => Some(id.clone()),
        _ if argument.eq_ignore_ascii_case(RESET) => None,
        [] => return Err(refuse(phrase!("command-preset-unknown"))),
        several => {
            let choices = several.iter().map(|(id, name)| Phrase::Verbatim(format!("{name}  {id}")));
            return Ok(CommandReply::report(phrase!("command-preset-several")).then(Paragraph::listing(choices)));
        }
    };
    if chosen == branch.settings.choices.preset {
        return Ok(CommandReply::report(phrase!("command-preset-already")).then(playing));
    }
    branch.choose(Setting::Preset, CastChoices { preset: chosen, ..branch.settings.choices.clone() }, library).await?;
    let now = name_of_preset(&*branch.session.casts().load(&branch.settings.casts.current).await?);
    Ok(CommandReply::change(phrase!("command-preset-now")).then(now))
}

fn name_of_preset(cast: &LoadedCast) -> Paragraph {
    Paragraph::listing([cast
        .file_of_kind(Kind::Preset)
        .map_or(phrase!("command-preset-none"), |file| Phrase::verbatim(&file.name))])
}

fn listing(presets: &[(String, String)]) -> Paragraph {
    let mut names: Vec<_> = presets.iter().map(|(_, name)| name.as_str()).collect();
    names.sort_by_key(|name| name.to_lowercase());
    Paragraph::quoting(names.join("\n"))
}

//! `/rp preset`.

use super::settings::{RESET, best_matches};
use super::{CommandReply, refuse, verbatim};
use crate::cast::LoadedCast;
use crate::chat::{CastChoices, Setting};
use crate::content::Kind;
use crate::library::Library;
use crate::live::{Branch, Result};

const USAGE: &str = "`/rp preset NAME` switches this story's, and part of the name is enough. \
    `/rp preset reset` goes back to the profile's.";

/// Lists the library's presets, or has the story go on with one.
pub async fn preset(branch: &mut Branch, argument: &str, library: &Library) -> Result<CommandReply> {
    let presets = library.names(Kind::Preset).await?;
    let playing = name_of_preset(&branch.cast);
    if argument.is_empty() {
        let others = match presets.as_slice() {
            [] => "The library has none to choose from. Upload one in the console.".into(),
            presets => format!("{USAGE}\n\n{}", listing(presets)),
        };
        return Ok(CommandReply::report(format!("This story's preset is:\n\n{playing}\n\n{others}")));
    }
    let chosen = match best_matches(&presets, argument, |(id, name)| (id, name)).as_slice() {
        [(id, name)] if !argument.eq_ignore_ascii_case(RESET) || name.eq_ignore_ascii_case(RESET) => Some(id.clone()),
        _ if argument.eq_ignore_ascii_case(RESET) => None,
        [] => return Err(refuse("The library has no preset of that name. `/rp preset` lists them.")),
        several => {
            let advice = "Several presets match. Write more of the name, or the id after it";
            let choices: Vec<_> = several.iter().map(|(id, name)| format!("{name}  {id}")).collect();
            return Err(refuse(format!("{advice}:\n\n{}", verbatim(&choices.join("\n")))));
        }
    };
    if chosen == branch.settings.choices.preset {
        return Ok(CommandReply::report(format!(
            "Nothing was changed, as this story's preset is this already:\n\n{playing}"
        )));
    }
    branch.choose(Setting::Preset, CastChoices { preset: chosen, ..branch.settings.choices.clone() }, library).await?;
    let now = name_of_preset(&*branch.session.casts().load(&branch.settings.casts.current).await?);
    Ok(CommandReply::change(format!("The story goes on with this preset:\n\n{now}")))
}

fn name_of_preset(cast: &LoadedCast) -> String {
    verbatim(cast.file_of_kind(Kind::Preset).map_or("none", |file| &file.name))
}

fn listing(presets: &[(String, String)]) -> String {
    let mut names: Vec<_> = presets.iter().map(|(_, name)| name.as_str()).collect();
    names.sort_by_key(|name| name.to_lowercase());
    verbatim(&names.join("\n"))
}

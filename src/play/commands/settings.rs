//! `/rp note`, `/rp persona` and `/rp module`, which change how this one story is told.

use std::sync::Arc;

use super::{BY_COMMAND, CommandReply, refuse, verbatim};
use crate::chat::State;
use crate::content::{Module, Note, Persona, Settings};
use crate::library::Library;
use crate::live::{Branch, Result};

const MAX_NOTE_BYTES: usize = 32 << 10;
const MAX_NAME_BYTES: usize = 200;

/// Shows, sets or removes the author's note of this branch.
pub fn note(branch: &mut Branch, argument: &str) -> Result<CommandReply> {
    let inherited = branch.cast.content().settings.note.as_ref();
    let current = branch.state.settings.note.as_ref().or(inherited).cloned().unwrap_or_default();
    if argument.len() > MAX_NOTE_BYTES {
        return Err(refuse(format!("A note can have {} KiB, so nothing was changed.", MAX_NOTE_BYTES >> 10)));
    }
    let text = if argument.eq_ignore_ascii_case("off") { "" } else { argument };
    let is_being_sent = current.interval > 0;
    if argument.is_empty() || (text == current.text && is_being_sent) {
        return Ok(CommandReply::report(match current.text.as_str() {
            "" => "This story has no author's note. `/rp note TEXT` gives it one.".into(),
            text => format!("The author's note is this, until `/rp note off`:\n\n{}", verbatim(text)),
        }));
    }
    let mut state = branch.state.clone();
    Arc::make_mut(&mut state.settings).note =
        Some(Note { text: text.into(), interval: current.interval.max(1), ..current });
    branch.amend(BY_COMMAND, state)?;
    Ok(CommandReply::change(match text {
        "" => "The author's note has been removed.".into(),
        text => format!("The author's note is now:\n\n{}", verbatim(text)),
    }))
}

/// Shows or changes who the player is: a persona from the library, or else just a name.
pub async fn persona(branch: &mut Branch, argument: &str, library: &Library) -> Result<CommandReply> {
    let settings = branch.cast.content().settings.clone();
    let current = verbatim(settings.persona.spoken_name());
    if argument.is_empty() {
        let names: Vec<_> = library.persona_names().await?.into_iter().map(|(_, name)| name).collect();
        let others = match names.as_slice() {
            [] => "`/rp persona NAME` changes that.".into(),
            names => format!("`/rp persona NAME` takes any name, or one of these:\n\n{}", verbatim(&names.join("\n"))),
        };
        return Ok(CommandReply::report(format!("You are playing as:\n\n{current}\n\n{others}")));
    }
    if argument.len() > MAX_NAME_BYTES || argument.contains('\n') {
        return Err(refuse("Write only the name. A persona with a description is made in the console."));
    }
    let known = library.persona_named(argument).await?;
    let remark = if known.is_some() { "" } else { "\n\nThe library has no such persona, so it has no description." };
    if known.as_ref().map_or(settings.persona.name == argument, |known| *known == settings.persona) {
        let text = format!("Nothing was changed, as you are playing as this already:\n\n{current}");
        return Ok(CommandReply::report(text));
    }
    let persona = known.unwrap_or_else(|| Persona { name: argument.into(), ..Persona::default() });
    let name = verbatim(persona.spoken_name());
    adopt(branch, Settings { persona, ..settings }, library).await?;
    Ok(CommandReply::change(format!("From here on you are playing as:\n\n{name}{remark}")))
}

/// Lists the preset's modules, or switches one.
pub async fn module(branch: &mut Branch, argument: &str, library: &Library) -> Result<CommandReply> {
    let cast = Arc::clone(&branch.cast);
    if !cast.content().has_preset {
        return Err(refuse("This story has no preset, so there are no prompts to switch."));
    }
    let modules = &cast.content().preset.modules;
    let usage = "`/rp module NAME on` or `off` switches one. Part of its name is enough.";
    let (name, switch) = argument.rsplit_once(char::is_whitespace).unwrap_or((argument, ""));
    let enabled = match switch.to_lowercase().as_str() {
        "on" => true,
        "off" => false,
        _ => return Ok(CommandReply::report(format!("{usage}\n\n{}", listing(modules.iter())))),
    };
    let module = match modules_named(modules, name.trim()).as_slice() {
        [module] => *module,
        [] => return Err(refuse("The preset has no prompt of that name. `/rp module` lists them.")),
        several => {
            let choices: Vec<_> = several.iter().map(|module| format!("{}  {}", module.id, module.name)).collect();
            let advice = "Several prompts match. Write more of the name, or the id before it";
            return Err(refuse(format!("{advice}:\n\n{}", verbatim(&choices.join("\n")))));
        }
    };
    if module.enabled == enabled {
        return Ok(CommandReply::report(format!("Nothing was changed, as it is so already:\n\n{}", listing([module]))));
    }
    let mut settings = cast.content().settings.clone();
    settings.modules.insert(module.id.clone(), enabled);
    adopt(branch, settings, library).await?;
    let switched = listing([&Module { enabled, ..module.clone() }]);
    Ok(CommandReply::change(format!("Switched for this story:\n\n{switched}")))
}

/// Returns the modules with this id, else with this name, else with a name that holds it.
fn modules_named<'a>(modules: &'a [Module], name: &str) -> Vec<&'a Module> {
    let wanted = name.to_lowercase();
    let tests: [&dyn Fn(&&Module) -> bool; 3] = [
        &|module| module.id.eq_ignore_ascii_case(name),
        &|module| module.name.trim().to_lowercase() == wanted,
        &|module| module.name.to_lowercase().contains(&wanted),
    ];
    let mut matches = tests.into_iter().map(|test| modules.iter().filter(test).collect::<Vec<_>>());
    matches.find(|found| !found.is_empty()).unwrap_or_default()
}

fn listing<'a>(modules: impl IntoIterator<Item = &'a Module>) -> String {
    let line = |module: &Module| {
        let name = if module.name.trim().is_empty() { &module.id } else { &module.name };
        format!("{} {name}", if module.enabled { "on " } else { "off" })
    };
    verbatim(&modules.into_iter().map(line).collect::<Vec<_>>().join("\n"))
}

/// Goes on with other settings.
pub async fn adopt(branch: &mut Branch, settings: Settings, library: &Library) -> Result<()> {
    branch.cast = branch.session.casts().with_settings(library, &branch.cast, settings).await?;
    branch.amend(BY_COMMAND, State { cast: branch.cast.hash.clone(), ..branch.state.clone() })?;
    Ok(())
}

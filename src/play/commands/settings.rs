//! `/rp note`, `/rp persona` and `/rp module`, which change how this one story is told.

use std::sync::Arc;

use super::{CommandReply, refuse, verbatim};
use crate::chat::Setting;
use crate::content::{Kind, Module, Note, Persona};
use crate::library::Library;
use crate::live::{Branch, Result};

/// The argument that has a choice follow the profile again.
pub const RESET: &str = "reset";
const MAX_NOTE_BYTES: usize = 32 << 10;
const MAX_NAME_BYTES: usize = 200;

/// Shows, sets or removes the story's author's note.
pub fn note(branch: &mut Branch, argument: &str) -> Result<CommandReply> {
    let inherited = branch.cast.content().settings.note.as_ref();
    let current = branch.settings.note.as_ref().or(inherited).cloned().unwrap_or_default();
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
    let note = Note { text: text.into(), interval: current.interval.max(1), ..current };
    branch.revise(Setting::Note, |settings| settings.note = Some(note));
    Ok(CommandReply::change(match text {
        "" => "The author's note has been removed.".into(),
        text => format!("The author's note is now:\n\n{}", verbatim(text)),
    }))
}

/// Shows or changes who the player is: a persona from the library, or else just a name.
pub async fn persona(branch: &mut Branch, argument: &str, library: &Library) -> Result<CommandReply> {
    let persona = branch.cast.content().settings.persona.clone();
    let current = verbatim(persona.spoken_name());
    if argument.is_empty() {
        let names: Vec<_> = library.names(Kind::Persona).await?.into_iter().map(|(_, name)| name).collect();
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
    let mut choices = branch.settings.choices.clone();
    let mut remark = "";
    choices.persona = match known {
        None if argument.eq_ignore_ascii_case(RESET) => None,
        None if persona.name == argument => Some(persona.clone()),
        None => {
            remark = "\n\nThe library has no such persona, so it has no description.";
            Some(Persona { name: argument.into(), ..Persona::default() })
        }
        known => known,
    };
    if choices == branch.settings.choices {
        let text = format!("Nothing was changed, as you are playing as this already:\n\n{current}");
        return Ok(CommandReply::report(text));
    }
    let pinned = branch.pinned_cast().await?;
    let name = verbatim(choices.persona.as_ref().unwrap_or(&pinned.content().settings.persona).spoken_name());
    branch.choose(Setting::Persona, choices, library).await?;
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
    let module = match best_matches(modules, name.trim(), |module| (&module.id, &module.name)).as_slice() {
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
    let mut choices = branch.settings.choices.clone();
    choices.modules.insert(module.id.clone(), enabled);
    branch.choose(Setting::Modules, choices, library).await?;
    let switched = listing([&Module { enabled, ..module.clone() }]);
    Ok(CommandReply::change(format!("Switched for this story:\n\n{switched}")))
}

/// Returns the items with this id, else with this name, else with a name that holds it.
pub fn best_matches<'a, T>(items: &'a [T], name: &str, id_and_name: fn(&T) -> (&String, &String)) -> Vec<&'a T> {
    let wanted = name.to_lowercase();
    let tests: [&dyn Fn(&&T) -> bool; 3] = [
        &|item| id_and_name(item).0.eq_ignore_ascii_case(name),
        &|item| id_and_name(item).1.trim().to_lowercase() == wanted,
        &|item| id_and_name(item).1.to_lowercase().contains(&wanted),
    ];
    let mut matches = tests.into_iter().map(|test| items.iter().filter(test).collect::<Vec<_>>());
    matches.find(|found| !found.is_empty()).unwrap_or_default()
}

fn listing<'a>(modules: impl IntoIterator<Item = &'a Module>) -> String {
    let line = |module: &Module| {
        let name = if module.name.trim().is_empty() { &module.id } else { &module.name };
        format!("{} {name}", if module.enabled { "on " } else { "off" })
    };
    verbatim(&modules.into_iter().map(line).collect::<Vec<_>>().join("\n"))
}

//! `/rp note`, `/rp persona` and `/rp module`, which change how this one story is told.

use std::sync::Arc;

use super::{CommandReply, Paragraph, refuse};
use crate::chat::Setting;
use crate::content::{Kind, Module, Note, Persona};
use crate::library::Library;
use crate::live::{Branch, Result};
use crate::words::{Phrase, phrase};

/// The argument that has a choice follow the profile again.
pub const RESET: &str = "reset";
const MAX_NOTE_BYTES: usize = 32 << 10;
const MAX_NAME_BYTES: usize = 200;

/// Shows, sets or removes the story's author's note.
pub fn note(branch: &mut Branch, argument: &str) -> Result<CommandReply> {
    let inherited = branch.cast.content().settings.note.as_ref();
    let current = branch.settings.note.as_ref().or(inherited).cloned().unwrap_or_default();
    if argument.len() > MAX_NOTE_BYTES {
        return Err(refuse(phrase!("command-note-too-large", kib = MAX_NOTE_BYTES >> 10)));
    }
    let text = if argument.eq_ignore_ascii_case("off") { "" } else { argument };
    let is_being_sent = current.interval > 0;
    if argument.is_empty() || (text == current.text && is_being_sent) {
        return Ok(match current.text.as_str() {
            "" => CommandReply::report(phrase!("command-note-none")),
            text => CommandReply::report(phrase!("command-note-is")).then(Paragraph::quoting(text)),
        });
    }
    let note = Note { text: text.into(), interval: current.interval.max(1), ..current };
    branch.revise(Setting::Note, |settings| settings.note = Some(note));
    Ok(match text {
        "" => CommandReply::change(phrase!("command-note-removed")),
        text => CommandReply::change(phrase!("command-note-now")).then(Paragraph::quoting(text)),
    })
}

/// Shows or changes who the player is: a persona from the library, or else just a name.
pub async fn persona(branch: &mut Branch, argument: &str, library: &Library) -> Result<CommandReply> {
    let persona = branch.cast.content().settings.persona.clone();
    let current = Paragraph::quoting(persona.spoken_name());
    if argument.is_empty() {
        let names: Vec<_> = library.names(Kind::Persona).await?.into_iter().map(|(_, name)| name).collect();
        let reply = CommandReply::report(phrase!("command-persona-is")).then(current);
        return Ok(match names.as_slice() {
            [] => reply.then(phrase!("command-persona-usage")),
            names => reply.then(phrase!("command-persona-choices")).then(Paragraph::quoting(names.join("\n"))),
        });
    }
    if argument.len() > MAX_NAME_BYTES || argument.contains('\n') {
        return Err(refuse(phrase!("command-persona-only-name")));
    }
    let known = library.persona_named(argument).await?;
    let mut choices = branch.settings.choices.clone();
    let mut remark = None;
    choices.persona = match known {
        None if argument.eq_ignore_ascii_case(RESET) => None,
        None if persona.name == argument => Some(persona.clone()),
        None => {
            remark = Some(phrase!("command-persona-no-description").into());
            Some(Persona { name: argument.into(), ..Persona::default() })
        }
        known => known,
    };
    if choices == branch.settings.choices {
        return Ok(CommandReply::report(phrase!("command-persona-already")).then(current));
    }
    let pinned = branch.pinned_cast().await?;
    let name = Paragraph::quoting(choices.persona.as_ref().unwrap_or(&pinned.content().settings.persona).spoken_name());
    branch.choose(Setting::Persona, choices, library).await?;
    Ok(CommandReply::change(phrase!("command-persona-now")).then(name).then_all(remark))
}

/// Lists the preset's modules, or switches one.
pub async fn module(branch: &mut Branch, argument: &str, library: &Library) -> Result<CommandReply> {
    let cast = Arc::clone(&branch.cast);
    if !cast.content().has_preset {
        return Err(refuse(phrase!("command-module-no-preset")));
    }
    let modules = &cast.content().preset.modules;
    let (name, switch) = argument.rsplit_once(char::is_whitespace).unwrap_or((argument, ""));
    let enabled = match switch.to_lowercase().as_str() {
        "on" => true,
        "off" => false,
        _ => return Ok(CommandReply::report(phrase!("command-module-usage")).then(listing(modules))),
    };
    let module = match best_matches(modules, name.trim(), |module| (&module.id, &module.name)).as_slice() {
        [module] => *module,
        [] => return Err(refuse(phrase!("command-module-unknown"))),
        several => {
            let choices = several.iter().map(|module| Phrase::Verbatim(format!("{}  {}", module.id, module.name)));
            return Ok(CommandReply::report(phrase!("command-module-several")).then(Paragraph::listing(choices)));
        }
    };
    if module.enabled == enabled {
        return Ok(CommandReply::report(phrase!("command-so-already")).then(listing([module])));
    }
    let mut choices = branch.settings.choices.clone();
    choices.modules.insert(module.id.clone(), enabled);
    branch.choose(Setting::Modules, choices, library).await?;
    let switched = listing([&Module { enabled, ..module.clone() }]);
    Ok(CommandReply::change(phrase!("command-module-switched")).then(switched))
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

fn listing<'a>(modules: impl IntoIterator<Item = &'a Module>) -> Paragraph {
    let line = |module: &Module| {
        let name = if module.name.trim().is_empty() { &module.id } else { &module.name };
        if module.enabled {
            phrase!("command-module-on", name = name)
        } else {
            phrase!("command-module-off", name = name)
        }
    };
    Paragraph::listing(modules.into_iter().map(line))
}

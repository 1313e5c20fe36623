//! `/rp state` and `/rp set`.

use serde_json::{Value, json};

use super::{BY_COMMAND, CommandReply, Paragraph, refuse};
use crate::ambient;
use crate::chat::{Scope, VariablePath};
use crate::live::{Branch, Engine, Result, TurnSource};
use crate::state::set_by_hand;
use crate::text::{Scene, fenced, visible_yaml};
use crate::words::{Phrase, phrase};

/// Shows the game state, and the variables that macros keep.
pub fn show(branch: &Branch) -> CommandReply {
    let variables = &branch.state.variables;
    let as_yaml = |data: &Value| Paragraph::from(Phrase::Verbatim(fenced("yaml", &visible_yaml(data))));
    let mut paragraphs = Vec::from_iter(variables.stat_data().map(as_yaml));
    for (scope, heading) in
        [(Scope::Chat, phrase!("command-state-chat")), (Scope::Global, phrase!("command-state-global"))]
    {
        if !variables[scope].is_empty() {
            paragraphs.extend([heading.into(), as_yaml(&json!(variables[scope]))]);
        }
    }
    let mut paragraphs = paragraphs.into_iter();
    CommandReply::report(paragraphs.next().unwrap_or(phrase!("command-state-none").into())).then_all(paragraphs)
}

/// Changes one value of the game state, if the card's schema allows it.
pub async fn set(branch: &mut Branch, argument: &str, source: TurnSource, engine: &Engine) -> Result<CommandReply> {
    let (path, value) = path_and_value(argument).ok_or_else(|| refuse(phrase!("command-set-usage")))?;
    let history = branch.history();
    let scene = Scene::between_turns(&history, ambient::moment());
    let mut state = branch.state.clone();
    let game = branch.cast.game();
    let stored =
        engine.pass(&branch.cast, |sandbox| set_by_hand(game, sandbox, scene, &mut state, &path, value)).await?;
    let line = Paragraph::quoting(format!("{path} = {stored}"));
    if state.variables.stat_data() == branch.state.variables.stat_data() {
        return Ok(CommandReply::report(phrase!("command-set-already")).then(line));
    }
    match source {
        // The command is part of the chat, and goes where the reply before it goes.
        TurnSource::Client => drop(branch.amend(BY_COMMAND, state)?),
        TurnSource::Stage => branch.amend_by_hand(BY_COMMAND, state)?,
    }
    Ok(CommandReply::change(phrase!("command-set-done")).then(line))
}

/// Splits at the first space or `=` outside of brackets and quotes.
fn path_and_value(argument: &str) -> Option<(VariablePath, &str)> {
    let has_bare_quotes = !argument.contains("[\"");
    let mut is_enclosed = false;
    let ends_path = |letter: char| {
        match letter {
            '"' if has_bare_quotes => is_enclosed = !is_enclosed,
            '[' => is_enclosed = true,
            ']' => is_enclosed = false,
            _ => {}
        }
        !is_enclosed && (letter.is_whitespace() || letter == '=')
    };
    let (path, value) = argument.split_once(ends_path)?;
    let path = VariablePath::parse(path);
    let value = value.trim_start().trim_start_matches('=');
    if path.0.is_empty() || value.trim().is_empty() {
        return None;
    }
    Some((path, value))
}

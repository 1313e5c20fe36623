//! `/rp state` and `/rp set`.

use serde_json::{Value, json};

use super::{CommandReply, Paragraph, refuse};
use crate::ambient;
use crate::chat::{AmendedBy, Scope, State, VariablePath};
use crate::live::{Branch, Engine, Result};
use crate::state::set_by_hand;
use crate::text::{Scene, fenced, visible_yaml};
use crate::words::{Phrase, phrase};

/// How many words a path may have without quotes.
const MAX_PATH_WORDS: usize = 16;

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
pub async fn set(branch: &mut Branch, argument: &str, engine: &Engine) -> Result<CommandReply> {
    let split = with_spaces_in_path(argument, &branch.state).or_else(|| path_and_value(argument));
    let (path, value) = split.ok_or_else(|| refuse(phrase!("command-set-usage")))?;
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
    branch.select();
    branch.amend_by_hand(AmendedBy::Command, state)?;
    Ok(CommandReply::change(phrase!("command-set-done")).then(line))
}

/// Splits after the first words that name a variable, as in `bag.gold coins 8`.
fn with_spaces_in_path<'a>(argument: &'a str, state: &State) -> Option<(VariablePath, &'a str)> {
    let data = state.variables.stat_data()?;
    let is_known = |path: &VariablePath| !path.0.is_empty() && path.get(data).is_some();
    if path_and_value(argument).is_some_and(|(path, _)| is_known(&path)) {
        return None;
    }
    argument.match_indices([' ', '=']).take(MAX_PATH_WORDS).find_map(|(at, _)| {
        let (path, value) = (VariablePath::parse(&argument[..at]), argument[at..].trim_start_matches([' ', '=']));
        (is_known(&path) && !value.is_empty()).then_some((path, value))
    })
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

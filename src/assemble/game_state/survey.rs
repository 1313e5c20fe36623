//! What a cast's texts and scripts tell the model of the game state, as far as their source shows.

use std::collections::HashSet;

use regex::regex;

use crate::assemble::texts::prompt_texts;
use crate::chat::STAT_DATA;
use crate::content::Cast;

/// The calls by which a script puts text in a prompt.
const PROMPT_WRITERS: [&str; 2] = ["injectPrompts", "registerMacroLike"];
/// What templates print that is no value of the state.
const STATELESS: [&str; 7] = ["getwi", "getWorldInfo", "char", "charName", "assistantName", "user", "userName"];

/// What a card and its preset tell the model of the state by themselves.
#[derive(Clone, Copy)]
pub struct StateSurvey {
    pub(super) teaches_updates: bool,
    pub(super) prints_state: bool,
}

impl StateSurvey {
    /// Searches a cast's texts and scripts.
    pub fn of(cast: &Cast) -> Self {
        let update_syntax = regex!(r"(?i-u:<UpdateVariable|json_?patch)|_\.(?:set|add)\(\s*['\x22$]");
        let teaches_updates = prompt_texts(cast).any(|text| update_syntax.is_match(text));
        Self { teaches_updates, prints_state: prints_any_state(cast) }
    }
}

/// Returns whether any text or script of the cast prints a value of the state.
///
/// It goes by the source, so that the answer also holds on a turn when that text is asleep.
fn prints_any_state(cast: &Cast) -> bool {
    let includes_entries = prompt_texts(cast).any(|text| text.contains("getwi") || text.contains("getWorldInfo"));
    let entries = cast.books.iter().flat_map(|book| &book.entries);
    let includable = entries.filter(|entry| includes_entries && !entry.enabled).map(|entry| &entry.content);
    let replacements = cast.rules().filter(|(_, rule)| rule.enabled && rule.prompt).map(|(_, rule)| &rule.replace);
    let texts: Vec<_> = prompt_texts(cast).chain(includable).chain(replacements).collect();
    // A name that one template declares is visible to those after it.
    let readers = texts.iter().filter(|text| text.contains(STAT_DATA) && text.contains("<%"));
    let declared: HashSet<_> = readers.flat_map(|text| declared_names(text)).collect();
    let mut scripts = cast.scripts().filter(|(_, script)| script.enabled).map(|(_, script)| &script.content);
    texts.iter().any(|text| prints_state(text, &declared))
        || scripts.any(|code| code.contains(STAT_DATA) && PROMPT_WRITERS.iter().any(|call| code.contains(call)))
}

fn declared_names(source: &str) -> impl Iterator<Item = &str> {
    let declaration = regex!(r#"\b(?:(?:const|let|var)\s([^=;%]*)=|function\s+([\w$]+)|define\(\s*['"`]([\w$]+))"#);
    let lists = declaration.captures_iter(source).map(|found| found.extract::<1>().1[0]);
    lists.flat_map(|list| list.split(|letter: char| !letter.is_alphanumeric() && !"_$".contains(letter)))
}

/// Returns whether a text prints a value of the state. `declared` are the names that may hold one.
fn prints_state(source: &str, declared: &HashSet<&str>) -> bool {
    let state_macro = regex!(r"(?i)\{\{\s*(?:get|format)_message_variable\s*::\s*stat_data");
    let first_printed_word = regex!(r"(?:<%[=-]|\bprint\()\s*(?:await\s+)?([\w$]*)");
    let reads_state = source.contains(STAT_DATA);
    let may_be_state =
        |name: &str| !STATELESS.contains(&name) && (reads_state || (!name.is_empty() && declared.contains(name)));
    let prints_a_value = || first_printed_word.captures_iter(source).any(|printed| may_be_state(&printed[1]));
    (reads_state && state_macro.is_match(source)) || (source.contains("<%") && prints_a_value())
}

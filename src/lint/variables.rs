//! Variables that are read and never set.

use std::collections::{BTreeSet, HashSet};
use std::sync::LazyLock;

use regex::Regex;

use super::texts::{LintTarget, Surveyed};
use super::with_suggestion;
use crate::chat::STAT_DATA;
use crate::content::Content;
use crate::import::{Check, Report};
use crate::words::phrase;

/// A template's read of a name that is spelled out, with no default.
static TEMPLATE_READ: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"\bgetvar\(\s*["'`]([^"'`$\n]+)["'`]\s*\)"#).expect("a valid pattern"));
/// A write by a template, or by a slash command in a page or a button.
static OTHER_WRITE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r#"(?i)(?:\b(?:set|inc|dec|ins|insert)\w*var\(\s*["'`]|/(?:set|add|inc|dec)\w*var\s+(?:key=)?"?)([^"'`\s|]+)"#,
    )
    .expect("a valid pattern")
});
/// What MVU sets by itself.
const GAME_VARIABLES: [&str; 4] = [STAT_DATA, "display_data", "delta_data", "schema"];

/// All that a file may set.
struct Setters<'a> {
    names: BTreeSet<&'a str>,
    /// Code can set any name that it mentions.
    words_of_code: HashSet<&'a str>,
    /// The words of a game's initial data. None if the file has none.
    words_of_game: Option<HashSet<&'a str>>,
}

/// Reports each variable that the file reads and nothing in it sets, at its first read.
pub fn find_unset(content: &Content, target: &LintTarget, surveys: &[Surveyed], report: &mut Report) {
    let setters = Setters::of(content, target, surveys);
    let mut reported = HashSet::new();
    for (text, survey) in surveys {
        let by_macros = survey.reads.iter().map(|read| (read.at, read.name.as_str()));
        let in_templates = TEMPLATE_READ.captures_iter(text.text).filter_map(|found| found.get(1));
        for (at, name) in by_macros.chain(in_templates.map(|name| (name.start(), name.as_str()))) {
            if !report.has_enough_findings() && !setters.may_set(name) && reported.insert(name) {
                let message = phrase!("lint-unset-variable", kind = content.kind(), name = name);
                let message = with_suggestion(message, name, setters.names.iter().copied());
                report.add_finding(text.finding(at, Check::Variable, message));
            }
        }
    }
}

impl<'a> Setters<'a> {
    fn of(content: &'a Content, target: &'a LintTarget, surveys: &'a [Surveyed]) -> Self {
        let mut names = BTreeSet::new();
        for (text, survey) in surveys {
            names.extend(survey.writes.iter().map(|write| root_of(&write.name)));
            names.extend(OTHER_WRITE.captures_iter(text.text).map(|found| root_of(found.extract::<1>().1[0])));
        }
        if let Some(card) = content.card() {
            names.extend(card.variable_defaults.keys().chain(card.scripts.variables.keys()).map(String::as_str));
        }
        let scripts = content.scripts().iter().map(|script| script.content.as_str());
        let pages = target.texts.iter().map(|text| text.text).filter(|text| text.contains("<script"));
        let initial = target.entries.iter().filter(|(_, entry)| entry.is_initvar());
        let mut game: Vec<_> = initial.map(|(_, entry)| entry.content.as_str()).collect();
        let has_game = !game.is_empty();
        game.extend(content.card().into_iter().flat_map(|card| &card.greetings).map(String::as_str));
        Self {
            names,
            words_of_code: scripts.chain(pages).flat_map(words).collect(),
            words_of_game: has_game.then(|| game.into_iter().flat_map(words).collect()),
        }
    }

    fn may_set(&self, name: &str) -> bool {
        let root = root_of(name);
        let is_in = |known: &HashSet<&str>, name| words(name).all(|word| known.contains(word));
        if !GAME_VARIABLES.contains(&root) {
            return self.names.contains(root) || is_in(&self.words_of_code, root);
        }
        // The story may add deeper members, but the first is part of the game's design.
        let member = root_of(name[root.len()..].trim_start_matches(['.', '[']));
        root != STAT_DATA
            || is_in(&self.words_of_code, member)
            || self.words_of_game.as_ref().is_none_or(|known| is_in(known, member))
    }
}

fn root_of(path: &str) -> &str {
    path.split(['.', '[']).next().unwrap_or_default()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

//! Lore that is asked for and is not there, and lore that nothing can wake.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::{Match, Regex};

use super::texts::LintTarget;
use super::{CPU_TIME, with_suggestion};
use crate::content::{Card, Content, Entry};
use crate::import::{Check, Report};
use crate::sandbox::{Backtracking, CpuBudget};
use crate::text::Pattern;
use crate::words::phrase;

/// A `getwi` whose title is spelled out, and whose book is left to the card.
static SPELLED_REQUEST: LazyLock<Regex> = LazyLock::new(|| {
    let book = r#"(?:(?:null|undefined|''|""|charLoreBook)\s*,\s*)?"#;
    let title = r#"(?:'([^'\\\n]+)'|"([^"\\\n]+)"|`([^`$\\\n]+)`)"#;
    Regex::new(&format!(r"\b(?:getwi|getWorldInfo)\(\s*{book}{title}\s*(?:\)|,\s*\{{)")).expect("a valid pattern")
});
const REQUESTS: [&str; 2] = ["getwi(", "getWorldInfo("];

fn spelled_titles(text: &str) -> impl Iterator<Item = Match<'_>> {
    SPELLED_REQUEST.captures_iter(text).filter_map(|found| found.iter().skip(1).flatten().next())
}

/// Reports a `getwi` of a title that the file's own book lacks.
pub fn find_missing_titles(content: &Content, target: &LintTarget, report: &mut Report) {
    if content.card().map_or(content.book().is_none(), Card::has_lore_elsewhere) {
        return;
    }
    let titles: BTreeSet<_> = target.entries.iter().map(|(_, entry)| entry.title.as_str()).collect();
    let all_titles = Vec::from_iter(titles.iter().copied()).join("\n");
    // What is no entry's whole title is taken as a pattern.
    let matches_none = |title: &str| {
        Pattern::of_rule(&format!("/{title}/m")).is_match(&all_titles, &mut Backtracking::default()) != Ok(true)
    };
    let budget = CpuBudget::of(CPU_TIME);
    for text in target.prompts() {
        for wanted in spelled_titles(text.text).filter(|wanted| !titles.contains(wanted.as_str())) {
            let title = wanted.as_str();
            if !report.has_enough_findings() && !budget.is_spent() && matches_none(title) {
                let message = phrase!("lint-no-title", title = title);
                let message = with_suggestion(message, title, titles.iter().copied());
                report.add_finding(text.finding(wanted.start(), Check::LoreTitle, message));
            }
        }
    }
}

/// Reports a key that is written like a pattern and does not compile.
pub fn find_bad_keys(target: &LintTarget, report: &mut Report) {
    for (part, entry) in &target.entries {
        for key in entry.keys.iter().chain(&entry.secondary_keys).filter(|key| !key.contains("{{")) {
            if let Some(problem) = Pattern::key_error(key) {
                let message = phrase!("lint-bad-key", key = key, problem = problem);
                report.add_finding(part.finding(Check::Pattern, message));
            }
        }
    }
}

/// Reports an entry that is switched on and has no way to enter a prompt.
pub fn find_unreachable(content: &Content, target: &LintTarget, report: &mut Report) {
    let requests: usize = target
        .prompts()
        .flat_map(|text| REQUESTS.map(|call| memchr::memmem::find_iter(text.text.as_bytes(), call).count()))
        .sum();
    let spelled: Vec<_> = target.prompts().flat_map(|text| spelled_titles(text.text)).collect();
    // Code can reach any entry.
    if requests > spelled.len() || content.scripts().iter().any(|script| script.enabled) {
        return;
    }
    let requested: BTreeSet<_> = spelled.iter().map(Match::as_str).collect();
    for (part, entry) in &target.entries {
        if waits_for_no_key(entry) && !requested.contains(entry.title.as_str()) {
            let message = phrase!("lint-unreachable");
            report.add_finding(part.finding(Check::UnreachableEntry, message));
        }
    }
}

fn waits_for_no_key(entry: &Entry) -> bool {
    let has_other_way = entry.constant || entry.vectorized || entry.is_initvar() || entry.title.starts_with(['[', '@']);
    entry.enabled && entry.keys.is_empty() && !has_other_way && !entry.content.trim().is_empty()
}

//! Regex rules that cannot run, or have nothing to run on.

use std::sync::LazyLock;

use regex::{Regex, RegexBuilder};

use super::CPU_TIME;
use super::texts::LintTarget;
use crate::content::{Content, Rule, Source};
use crate::import::{Check, Report};
use crate::sandbox::{Backtracking, CpuBudget};
use crate::text::Pattern;
use crate::words::phrase;

/// What replies hold without the card's asking: reasoning, and what MVU adds.
const USUAL_WORDS: &str = "thinking statusplaceholderimpl updatevariable jsonpatch analysis initvar";

/// An escape, a class, a group's name or a count, or else a word that the pattern spells out.
static PATTERN_PARTS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"\\[upPk]\{[^}]*\}|\\u\w{4}|\\.|\[(?:\\.|[^\]])*\]|\(\?<\w+>|\{[^}]*\}|(?<word>\p{L}{2,})(?<optional>[?*])?",
    )
    .expect("a valid pattern")
});

/// Reports a rule whose pattern does not compile.
pub fn find_bad_patterns(target: &LintTarget, report: &mut Report) {
    for (part, rule) in target.rules.iter().filter(|(_, rule)| has_fixed_pattern(rule)) {
        if let Some(problem) = Pattern::rule_error(&rule.find) {
            let message = phrase!("lint-bad-pattern", problem = problem);
            report.add_finding(part.member("findRegex").finding(Check::Pattern, message));
        }
    }
}

/// Reports a card's rule for replies that looks for a word which the card never shows the model.
pub fn find_idle(content: &Content, target: &LintTarget, report: &mut Report) {
    let Some(card) = content.card() else { return };
    if target.rules.is_empty() || card.has_lore_elsewhere() {
        return;
    }
    let scripts = content.scripts().iter().map(|script| script.content.as_str());
    let mut shown: Vec<_> = target.prompts().map(|text| text.text).chain(scripts).chain([USUAL_WORDS]).collect();
    let budget = CpuBudget::of(CPU_TIME);
    for (part, rule) in target.rules.iter().filter(|(_, rule)| rule.enabled && has_fixed_pattern(rule)) {
        let pattern = Pattern::of_rule(&rule.find);
        let misses = |text| !budget.is_spent() && pattern.is_match(text, &mut Backtracking::default()) == Ok(false);
        if rule.sources.contains(&Source::Assistant)
            && let Some(word) = missing_word(pattern.source(), &shown, budget)
            && target.prompts().all(|text| misses(text.text))
        {
            let message = phrase!("lint-idle-rule", word = word);
            report.add_finding(part.member("findRegex").finding(Check::IdleRule, message));
        }
        // A later rule may work on what this one writes.
        shown.push(&rule.replace);
    }
}

fn has_fixed_pattern(rule: &Rule) -> bool {
    !rule.find.is_empty() && !rule.find.contains("{{")
}

/// Returns a word that the pattern needs and `texts` lack. With alternatives, they must lack them all.
fn missing_word<'a>(pattern: &'a str, texts: &[&str], budget: CpuBudget) -> Option<&'a str> {
    let parts = PATTERN_PARTS.captures_iter(pattern).filter(|part| part.name("optional").is_none());
    let words: Vec<_> = parts.filter_map(|part| Some(part.name("word")?.as_str())).collect();
    let is_missing = |word: &&str| !budget.is_spent() && is_absent(word, texts);
    if pattern.contains('|') && !words.iter().all(is_missing) {
        return None;
    }
    words.into_iter().find(is_missing)
}

/// Returns whether no text has the word, in any case. A word is all letters, so it is its own pattern.
fn is_absent(word: &str, texts: &[&str]) -> bool {
    let pattern = RegexBuilder::new(word).case_insensitive(true).build();
    pattern.is_ok_and(|pattern| !texts.iter().any(|text| pattern.is_match(text)))
}

//! Patterns with JavaScript's meaning, each on the fastest engine that keeps it.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use regex::{Regex, RegexBuilder, RegexSet, RegexSetBuilder};

use super::translate::{Quirks, Translation, translate};
use crate::chat::Category;
use crate::sandbox::{Captures, Failure, JsRegex};

const MAX_PROGRAM_BYTES: usize = 1 << 20;
/// Each search is linear, but finding all matches one after another need not be.
const DEADLINE: Duration = Duration::from_secs(1);
/// `x` and `U` are read as flags, and then keep the rule from compiling.
const RULE_FLAGS: &str = "gimsuxU";
const KEY_FLAGS: &str = "dgimsuvy";

pub struct Pattern {
    original: JsRegex,
    translation: Option<Translation>,
    compiled: OnceLock<Option<Regex>>,
}

impl Pattern {
    fn new(source: &str, flags: &str) -> Self {
        let original = JsRegex { source: source.into(), flags: flags.into() };
        Self { translation: translate(source, flags), original, compiled: OnceLock::new() }
    }

    /// A rule's pattern: `/source/flags`, or else all of the text with no flags.
    pub fn of_rule(text: &str) -> Self {
        let (source, flags) = split_literal(text.trim_start_matches('\n').trim_end(), RULE_FLAGS).unwrap_or((text, ""));
        Self::new(source, flags)
    }

    /// A lore key's pattern. Any key but a `/source/flags` that compiles is plain text.
    pub fn of_key(text: &str) -> Option<Self> {
        let (source, flags) = split_literal(text, KEY_FLAGS)?;
        let has_bare_slash = source.match_indices('/').any(|(at, _)| !source[..at].ends_with('\\'));
        let pattern = Self::new(source, flags);
        let is_malformed = pattern.original.find("", false).is_err_and(|failure| failure.category == Category::Syntax);
        (!has_bare_slash && !is_malformed).then_some(pattern)
    }

    pub fn source(&self) -> &str {
        &self.original.source
    }

    pub fn is_match(&self, text: &str) -> Result<bool, Failure> {
        match self.native(text) {
            Some(regex) => Ok(regex.is_match(text)),
            None => self.original.find(text, false).map(|found| !found.is_empty()),
        }
    }

    /// What `replace` would replace: every match under the `g` flag, else the first.
    pub fn matches(&self, text: &str) -> Result<Vec<Captures>, Failure> {
        let all = self.original.flags.contains('g');
        let Some(regex) = self.native(text) else { return self.original.find(text, all) };
        let (mut matches, mut from, mut deadline) = (Vec::new(), 0, None);
        // Most texts do not match, and asking that is cheaper than asking for captures.
        while let Some(found) = regex.is_match_at(text, from).then(|| regex.captures_at(text, from)).flatten() {
            let named =
                regex.capture_names().flatten().filter_map(|name| Some((name.into(), found.name(name)?.range())));
            let numbered = found.iter().map(|group| group.map(|group| group.range()));
            matches.push(Captures { numbered: numbered.collect(), named: named.collect() });
            let whole = found.get_match();
            if !all || (whole.is_empty() && whole.end() == text.len()) {
                break;
            }
            from = text.ceil_char_boundary(whole.end() + usize::from(whole.is_empty()));
            if Instant::now() > *deadline.get_or_insert_with(|| Instant::now() + DEADLINE) {
                return Err(Failure::new(Category::Timeout, "the pattern takes too long"));
            }
        }
        Ok(matches)
    }

    fn native(&self, text: &str) -> Option<&Regex> {
        let translation = self.translation.as_ref().filter(|translation| !translation.quirks.occur_in(text))?;
        self.compiled
            .get_or_init(|| RegexBuilder::new(&translation.pattern).size_limit(MAX_PROGRAM_BYTES).build().ok())
            .as_ref()
    }
}

fn split_literal<'a>(text: &'a str, known_flags: &str) -> Option<(&'a str, &'a str)> {
    let (source, flags) = text.strip_prefix('/')?.rsplit_once('/')?;
    let is_valid = |(at, flag)| known_flags.contains::<char>(flag) && !flags[..at].contains(flag);
    (!source.is_empty() && flags.char_indices().all(is_valid)).then_some((source, flags))
}

/// Many patterns, of which those that translate share one automaton.
pub struct PatternSet {
    patterns: Vec<Pattern>,
    /// The automaton, and which pattern each of its members is.
    shared: Option<(RegexSet, Vec<usize>)>,
}

impl PatternSet {
    pub fn new(patterns: Vec<Pattern>) -> Self {
        let translated = patterns
            .iter()
            .enumerate()
            .filter_map(|(index, pattern)| Some((index, &pattern.translation.as_ref()?.pattern)));
        let (members, sources): (Vec<_>, Vec<_>) = translated.unzip();
        let set = RegexSetBuilder::new(sources)
            .size_limit(32 * MAX_PROGRAM_BYTES)
            .dfa_size_limit(8 * MAX_PROGRAM_BYTES)
            .build();
        Self { shared: set.ok().map(|set| (set, members)), patterns }
    }

    /// For each pattern, whether it matches, or None where only [`Self::is_match`] can tell.
    pub fn scan(&self, text: &str) -> Vec<Option<bool>> {
        let mut answers = vec![None; self.patterns.len()];
        let Some((set, members)) = &self.shared else { return answers };
        let (matched, is_plain) = (set.matches(text), !Quirks::ALL.occur_in(text));
        for (member, &index) in members.iter().enumerate() {
            let agrees =
                || self.patterns[index].translation.as_ref().is_some_and(|native| !native.quirks.occur_in(text));
            answers[index] = (is_plain || agrees()).then(|| matched.matched(member));
        }
        answers
    }

    pub fn is_match(&self, index: usize, text: &str) -> Result<bool, Failure> {
        self.patterns[index].is_match(text)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;

    fn pattern() -> impl Strategy<Value = String> {
        let atoms = [
            "a",
            "b",
            "k",
            "S",
            "é",
            "茶",
            "😀",
            ".",
            r"\w",
            r"\W",
            r"\d",
            r"\s",
            r"\S",
            r"\b",
            "^",
            "$",
            r"\n",
            "[ab]",
            "[^a]",
            r"[\s\S]",
            "[^]",
            "[a-k]",
            r"[^\W]",
            r"[\u0080-\uffff]",
            r"\/",
            r"\-",
            "{",
            "]",
            "",
        ];
        let quantifier = || select(vec!["", "", "", "*", "+", "?", "*?", "+?", "{2}", "{1,2}", "{0,}?"]);
        (select(atoms.to_vec()), quantifier()).prop_map(|(atom, times)| format!("{atom}{times}")).prop_recursive(
            4,
            16,
            3,
            move |inner| {
                prop_oneof![
                    prop::collection::vec(inner.clone(), 2..4).prop_map(|terms| terms.concat()),
                    (inner.clone(), inner.clone()).prop_map(|(left, right)| format!("{left}|{right}")),
                    (select(vec!["", "?:", "?<n>"]), inner, quantifier())
                        .prop_map(|(kind, body, times)| format!("({kind}{body}){times}")),
                ]
            },
        )
    }

    proptest! {
        #![proptest_config(crate::seeded(6000))]
        #[test]
        fn the_native_engine_agrees_with_quickjs(source in pattern(), flags in "g?i?m?s?u?", text in "[abkKsS1 \n/{-]{0,8}[éÉ茶😀\r\u{212A}\u{A0}]?[ab]{0,3}") {
            let pattern = Pattern::new(&source, &flags);
            let wanted = pattern.original.find(&text, flags.contains('g')).map_err(|failure| failure.category);
            prop_assert_eq!(pattern.matches(&text).map_err(|failure| failure.category), wanted);
        }
    }

    #[test]
    fn common_patterns_run_natively_and_lookaround_does_not() {
        assert!(Pattern::of_rule(r"/<status>([\s\S]*?)<\/status>/gi").native("茶 😀").is_some());
        assert!(Pattern::of_rule("/a(?=b)/").native("ab").is_none());
    }

    #[test]
    fn a_runaway_pattern_is_stopped() {
        let failure = Pattern::of_rule("/(?=a)(a+)+$/").is_match(&format!("{}!", "a".repeat(60))).unwrap_err();
        assert_eq!(failure.category, Category::Timeout);
    }
}

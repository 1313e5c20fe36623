//! Patterns with JavaScript's meaning, each on the fastest engine that keeps it.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use regex::{Regex, RegexBuilder, RegexSet, RegexSetBuilder};

use super::match_cache::cached_matches;
use super::translate::{Quirks, Translation, translate};
use crate::chat::Category;
use crate::sandbox::{Backtracking, Captures, CpuBudget, Failure, JsRegex};
use crate::words::{Phrase, phrase};

const MAX_PROGRAM_BYTES: usize = 1 << 20;
/// The limit for all matches in one text. Each search is linear, but finding all matches one after another need not be.
const CPU_TIME: Duration = Duration::from_secs(1);
/// How often the CPU clock is read. That costs more than a short match does.
const MATCHES_PER_CHECK: usize = 32;
/// The flags of a rule's pattern. `x` and `U` are read as flags, and then keep the rule from compiling.
const RULE_FLAGS: &str = "gimsuxU";
const KEY_FLAGS: &str = "dgimsuvy";

/// A rule's or a key's regular expression. A clone shares what has been compiled.
#[derive(Clone)]
pub struct Pattern {
    original: JsRegex,
    translation: Option<Arc<Translation>>,
    compiled: Arc<OnceLock<Option<Regex>>>,
}

impl Pattern {
    fn new(source: &str, flags: &str) -> Self {
        let original = JsRegex { source: source.into(), flags: flags.into() };
        Self { translation: translate(source, flags).map(Arc::new), original, compiled: Arc::default() }
    }

    /// Reads a rule's pattern: `/source/flags`, or else all of the text with no flags.
    pub fn of_rule(text: &str) -> Self {
        let (source, flags) = split_literal(text.trim_start_matches('\n').trim_end(), RULE_FLAGS).unwrap_or((text, ""));
        Self::new(source, flags)
    }

    /// Reads a lore key's pattern. Returns `None` for plain text, which is any key but a `/source/flags` that compiles.
    pub fn of_key(text: &str) -> Option<Self> {
        let (source, flags) = split_literal(text, KEY_FLAGS)?;
        // A key only has to match once.
        let pattern = Self::new(source, &flags.replace('g', ""));
        if has_bare_slash(source) || pattern.syntax_error().is_some() {
            return None;
        }
        Some(pattern)
    }

    /// Returns why a rule with this pattern can never run, if that is so.
    pub fn rule_error(text: &str) -> Option<Phrase> {
        Self::of_rule(text).syntax_error()
    }

    /// Returns why a key that is written like `/source/flags` counts as plain text, if it does.
    pub fn key_error(text: &str) -> Option<Phrase> {
        let (source, flags) = split_literal(text, KEY_FLAGS)?;
        if has_bare_slash(source) {
            return Some(phrase!("pattern-bare-slash"));
        }
        Self::new(source, flags).syntax_error()
    }

    fn syntax_error(&self) -> Option<Phrase> {
        let failure = self.original.find("").err().filter(|failure| failure.category == Category::Syntax)?;
        Some(failure.detail)
    }

    /// Returns the pattern without its slashes and flags.
    pub fn source(&self) -> &str {
        &self.original.source
    }

    /// Returns whether it has this flag.
    pub fn has_flag(&self, flag: char) -> bool {
        self.original.flags.contains(flag)
    }

    /// Returns whether it matches anywhere in the text.
    pub fn is_match(&self, text: &str, shared: &mut Backtracking) -> Result<bool, Failure> {
        match self.native(text) {
            Some(regex) => Ok(regex.is_match(text)),
            None => self.original.find_within(text, shared).map(|found| !found.is_empty()),
        }
    }

    /// Returns what JavaScript's `replace` would replace: every match under the `g` flag, else the first.
    pub fn matches(&self, text: &str) -> Result<Vec<Captures>, Failure> {
        // Most texts do not match, and asking that is cheaper than asking for captures.
        match self.native(text) {
            Some(regex) if !regex.is_match(text) => Ok(Vec::new()),
            Some(regex) => cached_matches(&self.original, text, || self.native_matches(regex, text)),
            None => cached_matches(&self.original, text, || self.original.find(text)),
        }
    }

    fn native_matches(&self, regex: &Regex, text: &str) -> Result<Vec<Captures>, Failure> {
        let is_global = self.has_flag('g');
        let mut matches = Vec::new();
        let mut from = 0;
        let mut budget = None;
        while let Some(found) = regex.captures_at(text, from) {
            let named =
                regex.capture_names().flatten().filter_map(|name| Some((name.into(), found.name(name)?.range())));
            let numbered = found.iter().map(|group| group.map(|group| group.range()));
            matches.push(Captures { numbered: numbered.collect(), named: named.collect() });
            let whole = found.get_match();
            if !is_global || (whole.is_empty() && whole.end() == text.len()) {
                break;
            }
            from = text.ceil_char_boundary(whole.end() + usize::from(whole.is_empty()));
            let is_check_due = matches.len() % MATCHES_PER_CHECK == 0;
            if is_check_due && budget.get_or_insert_with(|| CpuBudget::of(CPU_TIME)).is_spent() {
                return Err(Failure::new(Category::Timeout, phrase!("failure-pattern-slow")));
            }
        }
        Ok(matches)
    }

    fn native(&self, text: &str) -> Option<&Regex> {
        let translation = self.translation.as_ref().filter(|translation| !translation.quirks.occur_in(text))?;
        let compile = || RegexBuilder::new(&translation.pattern).size_limit(MAX_PROGRAM_BYTES).build().ok();
        self.compiled.get_or_init(compile).as_ref()
    }
}

fn has_bare_slash(source: &str) -> bool {
    source.match_indices('/').any(|(at, _)| !source[..at].ends_with('\\'))
}

fn split_literal<'a>(text: &'a str, known_flags: &str) -> Option<(&'a str, &'a str)> {
    let (source, flags) = text.strip_prefix('/')?.rsplit_once('/')?;
    let is_valid = |(at, flag)| known_flags.contains::<char>(flag) && !flags[..at].contains(flag);
    if source.is_empty() || !flags.char_indices().all(is_valid) {
        return None;
    }
    Some((source, flags))
}

/// Many patterns, of which those that translate share one automaton.
pub struct PatternSet {
    patterns: Vec<Pattern>,
    /// The automaton, and which pattern each of its members is.
    shared: Option<(RegexSet, Vec<usize>)>,
}

impl PatternSet {
    /// Builds the shared automaton.
    pub fn new(patterns: Vec<Pattern>) -> Self {
        let numbered = patterns.iter().enumerate();
        let translated = numbered.filter_map(|(index, pattern)| Some((index, &pattern.translation.as_ref()?.pattern)));
        let (members, sources): (Vec<_>, Vec<_>) = translated.unzip();
        let mut builder = RegexSetBuilder::new(sources);
        let set = builder.size_limit(32 * MAX_PROGRAM_BYTES).dfa_size_limit(8 * MAX_PROGRAM_BYTES).build();
        Self { shared: set.ok().map(|set| (set, members)), patterns }
    }

    /// Returns for each pattern whether it matches, or `None` where only [`Self::is_match`] can tell.
    pub fn scan(&self, text: &str) -> Vec<Option<bool>> {
        let mut answers = vec![None; self.patterns.len()];
        let Some((set, members)) = &self.shared else { return answers };
        let matched = set.matches(text);
        let is_plain = !Quirks::ALL.occur_in(text);
        for (member, &index) in members.iter().enumerate() {
            let agrees =
                || self.patterns[index].translation.as_ref().is_some_and(|native| !native.quirks.occur_in(text));
            answers[index] = (is_plain || agrees()).then(|| matched.matched(member));
        }
        answers
    }

    /// Returns whether the pattern at `index` matches, without the shared automaton.
    pub fn is_match(&self, index: usize, text: &str, shared: &mut Backtracking) -> Result<bool, Failure> {
        self.patterns[index].is_match(text, shared)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;

    fn pattern() -> impl Strategy<Value = String> {
        let letters = ["a", "b", "k", "S", "é", "茶", "😀", "{", "]", r"\n", r"\/", r"\-"];
        let classes = [".", r"\w", r"\W", r"\d", r"\s", r"\S"];
        let sets = ["[ab]", "[^a]", r"[\s\S]", "[^]", "[a-k]", r"[^\W]", r"[\u0080-\uffff]"];
        let atoms = [&letters[..], &classes, &sets, &[r"\b", "^", "$", ""]].concat();
        let quantifier = || select(vec!["", "", "", "*", "+", "?", "*?", "+?", "{2}", "{1,2}", "{0,}?"]);
        let term = (select(atoms), quantifier()).prop_map(|(atom, times)| format!("{atom}{times}"));
        term.prop_recursive(4, 16, 3, move |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 2..4).prop_map(|terms| terms.concat()),
                (inner.clone(), inner.clone()).prop_map(|(left, right)| format!("{left}|{right}")),
                (select(vec!["", "?:", "?<n>"]), inner, quantifier())
                    .prop_map(|(kind, body, times)| format!("({kind}{body}){times}")),
            ]
        })
    }

    proptest! {
        #![proptest_config(crate::seeded(6000))]
        #[test]
        fn the_native_engine_agrees_with_quickjs(
            source in pattern(),
            flags in "g?i?m?s?u?",
            text in "[abkKsS1 \n/{-]{0,8}[éÉ茶😀\r\u{212A}\u{A0}]?[ab]{0,3}",
        ) {
            let pattern = Pattern::new(&source, &flags);
            let wanted = pattern.original.find(&text).map_err(|failure| failure.category);
            prop_assert_eq!(pattern.matches(&text).map_err(|failure| failure.category), wanted);
        }
    }

    #[test]
    fn common_patterns_run_natively_and_lookaround_does_not() {
        assert!(Pattern::of_rule(r"/<status>([\s\S]*?)<\/status>/gi").native("茶 😀").is_some());
        assert!(Pattern::of_rule("/a(?=b)/").native("ab").is_none());
    }

    #[test]
    fn runaway_patterns_share_their_time_and_leave_an_honest_one_its_own() {
        let text = format!("{}!", "a".repeat(60));
        let mut shared = Backtracking::default();
        let mut failure = || Pattern::of_rule("/(?=a)(a+)+$/").is_match(&text, &mut shared).unwrap_err();
        let failures: Vec<_> = (0..40).map(|_| failure()).collect();
        assert!(failures.iter().all(|failure| failure.category == Category::Timeout));
        assert_eq!(failures.iter().filter(|failure| failure.detail.to_string().contains("without end")).count(), 4);
        assert!(Pattern::of_rule("/(?<=a)!/").is_match(&text, &mut shared).unwrap());
    }
}

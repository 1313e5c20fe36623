//! Applying regex rules.

use std::borrow::Cow;
use std::sync::Arc;

use regex::regex;

use super::{Expander, Pattern, Scene, Template, Vocabulary};
use crate::chat::{Category, Moment, PieceId, State};
use crate::content::{Cast, PatternMacros, Role, Rule, Source};
use crate::sandbox::{Failure, Fragment};
use crate::words::phrase;

type Result<T> = std::result::Result<T, Failure>;

const MAX_GROWTH_BYTES: usize = 4 << 20;
const MESSAGES_PER_TURN: usize = 2;

/// Which copy of a text is being made.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum View {
    Stored,
    Prompt,
    Display,
}

/// A text for rules to rewrite, with what decides which of them apply.
pub struct Passage {
    pub text: Arc<str>,
    pub source: Option<Source>,
    /// Messages after this one. `None` ignores a rule's depth limits.
    pub depth: Option<usize>,
    /// Whether the rules may give another result next turn.
    pub moves: bool,
}

impl Passage {
    /// Creates a passage from the text of a message by `role`.
    pub fn new(text: Arc<str>, role: Role, depth: Option<usize>) -> Self {
        let source = match role {
            Role::User => Some(Source::User),
            Role::Assistant => Some(Source::Assistant),
            Role::System | Role::Tool => None,
        };
        Self { text, source, depth, moves: false }
    }
}

/// A cast's enabled rules, in the order in which they apply.
pub struct Rules(Vec<CompiledRule>);

/// One rule, with its pattern compiled and its replacement parsed.
pub struct CompiledRule {
    pub id: PieceId,
    pub rule: Rule,
    pub pattern: Pattern,
    /// Set if the pattern has macros to expand first.
    pattern_template: Option<Template>,
    replacement: Template,
    trims: Vec<Template>,
}

/// Whether a rule did its work. The cause of a failure is among the expander's errors.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RuleOutcome {
    Applied,
    Failed,
}

impl Rules {
    /// Compiles the rules. One with a broken pattern fails when it is first applied.
    pub fn new(cast: &Cast) -> Self {
        let mut compiled = Vec::new();
        for (index, (_, rule)) in cast.rules().enumerate() {
            if rule.enabled && !rule.find.is_empty() {
                compiled.push(CompiledRule::new(PieceId::new("rule", format!("{index}/{}", rule.name)), rule));
            }
        }
        Self(compiled)
    }

    /// Returns whether the cast has no enabled rule.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns the rules that make this copy of a text.
    pub fn of_view(&self, view: View) -> impl Iterator<Item = &CompiledRule> {
        self.0.iter().filter(move |CompiledRule { rule, .. }| match view {
            View::Stored => !rule.display && !rule.prompt,
            View::Prompt => rule.prompt,
            View::Display => rule.display,
        })
    }

    /// Rewrites the passages with each of the view's rules in turn.
    pub fn apply(&self, view: View, passages: &mut [Passage], expander: &mut Expander) {
        for rule in self.of_view(view) {
            rule.apply(passages, expander);
        }
    }

    /// Returns one passage, rewritten with each of the view's rules in turn.
    pub fn apply_one(&self, view: View, passage: Passage, expander: &mut Expander) -> Passage {
        let mut passages = [passage];
        self.apply(view, &mut passages, expander);
        let [passage] = passages;
        passage
    }
}

impl CompiledRule {
    fn new(id: PieceId, rule: &Rule) -> Self {
        let reference = regex!(r"\$(?:0*([0-9]+)|<([\w$]+)>|&)");
        // Captures become macros, so that captured chat text is inserted as a value and never parsed.
        let replacement = reference.replace_all(&rule.replace, "{{match::$1$2}}");
        let has_macros = rule.pattern_macros != PatternMacros::Untouched && rule.find.contains("{{");
        Self {
            id,
            pattern: Pattern::of_rule(&rule.find),
            pattern_template: has_macros.then(|| Template::parse(&rule.find)),
            replacement: Template::parse(&replacement),
            trims: rule.trims.iter().map(|trim| Template::parse(trim)).collect(),
            rule: rule.clone(),
        }
    }

    /// Rewrites all of the passages or, if it fails on one, none.
    pub fn apply(&self, passages: &mut [Passage], expander: &mut Expander) -> RuleOutcome {
        if !passages.iter().any(|passage| self.reads(passage)) {
            return RuleOutcome::Applied;
        }
        if expander.errors.skips(&self.id) {
            return RuleOutcome::Failed;
        }
        match self.rewrite_all(passages, expander) {
            Ok(rewritten) => {
                for (index, passage) in rewritten {
                    passages[index] = passage;
                }
                RuleOutcome::Applied
            }
            Err(failure) => {
                expander.errors.record(&self.id, failure);
                RuleOutcome::Failed
            }
        }
    }

    /// Returns the names that the rule's macros print, or `None` if any of them reads more than the match.
    pub fn printed_names<'n>(&self, names: &'n Vocabulary) -> Option<Vec<&'n str>> {
        let templates = self.pattern_template.iter().chain(&self.trims).chain([&self.replacement]);
        let printed = templates.map(|template| template.printed_names(&names.character, &names.user));
        Some(printed.collect::<Option<Vec<_>>>()?.concat())
    }

    /// Returns the depths at which the rule's result for a passage can change: each limit, and one turn before it.
    pub fn turning_depths(&self) -> impl Iterator<Item = usize> {
        let limits = self.rule.min_depth.into_iter().chain(self.rule.max_depth.map(|depth| depth.saturating_add(1)));
        limits.flat_map(|depth| [depth.saturating_sub(MESSAGES_PER_TURN), depth])
    }

    fn reads(&self, passage: &Passage) -> bool {
        passage.source.is_some_and(|source| self.rule.sources.contains(&source))
    }

    fn expanded_pattern(&self, expander: &mut Expander) -> Result<Cow<'_, Pattern>> {
        let Some(template) = &self.pattern_template else { return Ok(Cow::Borrowed(&self.pattern)) };
        let escapes = self.rule.pattern_macros == PatternMacros::Escaped;
        let mut source = String::new();
        for Fragment { text, authored } in expander.expand(template)?.fragments() {
            for letter in text.chars() {
                if escapes && !authored && r"^$\.*+?()[]{}|/".contains(letter) {
                    source.push('\\');
                }
                source.push(letter);
            }
        }
        Ok(Cow::Owned(Pattern::of_rule(&source)))
    }

    fn rewrite_all(&self, passages: &[Passage], expander: &mut Expander) -> Result<Vec<(usize, Passage)>> {
        let pattern = &self.expanded_pattern(expander)?;
        let mut rewritten = Vec::new();
        for (index, passage) in passages.iter().enumerate().filter(|(_, passage)| self.reads(passage)) {
            let applies_after = |later: usize| {
                let range = self.rule.min_depth.unwrap_or(0)..=self.rule.max_depth.unwrap_or(usize::MAX);
                passage.depth.is_none_or(|depth| range.contains(&(depth + later)))
            };
            let crosses_limit_next_turn =
                passage.source != Some(Source::Lore) && applies_after(0) != applies_after(MESSAGES_PER_TURN);
            if (applies_after(0) || crosses_limit_next_turn)
                && let Some((text, moves)) = self.rewrite(pattern, &passage.text, expander)?
            {
                let text = if applies_after(0) { text.into() } else { Arc::clone(&passage.text) };
                let moves = passage.moves || moves || crosses_limit_next_turn;
                rewritten.push((index, Passage { text, moves, ..*passage }));
            }
        }
        Ok(rewritten)
    }

    /// Returns the new text and whether it depends on the turn, or `None` if nothing matches.
    fn rewrite(&self, pattern: &Pattern, text: &str, expander: &mut Expander) -> Result<Option<(String, bool)>> {
        let matches = pattern.matches(text)?;
        if matches.is_empty() {
            return Ok(None);
        }
        let trims = self.trims.iter().map(|trim| expander.expand(trim).map(|trim| trim.text()));
        let trims = trims.collect::<Result<Vec<_>>>()?;
        let trimmed = |range: std::ops::Range<usize>| {
            trims.iter().fold(text[range].to_owned(), |capture, trim| capture.replace(&**trim, ""))
        };
        let mut output = String::new();
        let mut copied = 0;
        let mut moves = false;
        for found in matches {
            let Some(Some(whole)) = found.numbered.first().cloned() else { continue };
            let numbered =
                found.numbered.into_iter().enumerate().filter_map(|(number, range)| Some((number.to_string(), range?)));
            let captures = numbered.chain(found.named).map(|(name, range)| (name, trimmed(range))).collect();
            let replacement = expander.expand_with_captures(&self.replacement, captures)?;
            output.extend([&text[copied..whole.start], &replacement.text()]);
            copied = whole.end;
            moves = moves || replacement.moves;
            if output.len() > text.len() + MAX_GROWTH_BYTES {
                return Err(Failure::new(Category::Output, phrase!("failure-replacements")));
            }
        }
        Ok(Some((output + &text[copied..], moves)))
    }
}

/// Returns what one rule makes of a sample text, and how often it matches there. Its macros see no variables.
pub fn try_rule(rule: &Rule, text: &str) -> Result<(String, usize)> {
    let rule = CompiledRule::new(PieceId::new("rule", &rule.name), rule);
    let mut names = Vocabulary::default();
    names.character = "Character".into();
    names.user = "User".into();
    let mut expander = Expander::new(&names, Scene::between_turns(&[], Moment::default()), &State::default());
    let pattern = rule.expanded_pattern(&mut expander)?;
    let rewritten = rule.rewrite(&pattern, text, &mut expander)?;
    Ok((rewritten.map_or_else(|| text.into(), |(output, _)| output), pattern.matches(text)?.len()))
}

//! Each message of the history in the words that the model gets, which is after the prompt rules.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use parking_lot::Mutex;
use xxhash_rust::xxh3::Xxh3Default;

use crate::chat::{Node, NodeId, PieceId, SharedText};
use crate::content::Role;
use crate::state::Game;
use crate::text::{Expander, Passage, RuleOutcome, Rules, View};

/// The wordings of a Session's last prompt, by their place in its history.
///
/// It pays on the `rules` benchmark, where a turn would otherwise run eight rules over every message.
#[derive(Default)]
pub struct WordingCache(Mutex<Arc<[Arc<Wording>]>>);

/// What the model gets of one message.
pub struct Wording {
    pub piece: PieceId,
    /// After the prompt rules.
    pub text: SharedText,
    /// Whether the next turn will send another text.
    pub moves: bool,
    /// None if the wording must be worked out on every turn.
    key: Option<CacheKey>,
}

/// All that a wording depends on.
#[derive(PartialEq, Eq)]
struct CacheKey {
    node: NodeId,
    source: Arc<str>,
    role: Role,
    rules: u64,
    /// How many of the rules' turning depths the message has reached.
    depths_reached: usize,
}

/// Prompt rules that always make the same of one text at one depth, and write no variable.
pub struct SteadyRules {
    hash: u64,
    /// Sorted.
    turning_depths: Vec<usize>,
}

impl WordingCache {
    /// Returns roughly how much memory it takes, besides the texts that it shares with the tree.
    pub fn bytes(&self) -> usize {
        let own_text = |wording: &Wording| match &wording.key {
            Some(key) if std::ptr::eq(&*key.source, &*wording.text) => 0,
            _ => wording.text.len(),
        };
        self.0.lock().iter().map(|wording| size_of::<Wording>() + own_text(wording)).sum()
    }
}

impl SteadyRules {
    /// Returns a game's steady rules, or `None` if a prompt rule has other macros than names.
    pub fn of(game: &Game) -> Option<Self> {
        let mut hasher = Xxh3Default::new();
        let mut turning_depths = Vec::new();
        for compiled in game.rules.of_view(View::Prompt) {
            (&compiled.rule, compiled.printed_names(&game.vocabulary)?).hash(&mut hasher);
            turning_depths.extend(compiled.turning_depths());
        }
        turning_depths.sort_unstable();
        Some(Self { hash: hasher.finish(), turning_depths })
    }

    /// Runs the rules only on messages that are not cached. Returns `None` if one fails, as it must then rewrite none.
    fn apply(&self, rules: &Rules, expander: &mut Expander, cache: &WordingCache) -> Option<Vec<Arc<Wording>>> {
        let history = expander.scene.history;
        let key = |index: usize| {
            let Node { id, message, .. } = &*history[index];
            let depths_reached = self.turning_depths.partition_point(|depth| *depth < history.len() - index);
            let source = message.text.to_arc();
            Some(CacheKey { node: *id, source, role: message.role, rules: self.hash, depths_reached })
        };
        let cached = cache.0.lock().clone();
        let if_valid = |index: usize| cached.get(index).filter(|wording| wording.key == key(index)).cloned();
        let mut wordings: Vec<_> = (0..history.len()).map(if_valid).collect();

        let unknown: Vec<_> = (0..history.len()).filter(|index| wordings[*index].is_none()).collect();
        let mut passages: Vec<_> = unknown.iter().map(|index| passage(history, *index)).collect();
        for rule in rules.of_view(View::Prompt) {
            if rule.apply(&mut passages, expander) == RuleOutcome::Failed {
                return None;
            }
        }
        for (index, passage) in unknown.into_iter().zip(passages) {
            wordings[index] = Some(Wording::new(&history[index], passage, key(index)).into());
        }
        let wordings: Vec<_> = wordings.into_iter().flatten().collect();
        *cache.0.lock() = wordings.as_slice().into();
        Some(wordings)
    }
}

/// Returns the wording of each message in the expander's history.
pub fn of_history(
    rules: &Rules,
    steady: Option<&SteadyRules>,
    expander: &mut Expander,
    cache: &WordingCache,
) -> Vec<Arc<Wording>> {
    let has_halted = rules.of_view(View::Prompt).any(|rule| expander.errors.halted.contains(&rule.id));
    if let Some(steady) = steady.filter(|_| !has_halted)
        && let Some(wordings) = steady.apply(rules, expander, cache)
    {
        return wordings;
    }
    let history = expander.scene.history;
    let mut passages: Vec<_> = (0..history.len()).map(|index| passage(history, index)).collect();
    rules.apply(View::Prompt, &mut passages, expander);
    history.iter().zip(passages).map(|(node, passage)| Wording::new(node, passage, None).into()).collect()
}

impl Wording {
    fn new(node: &Node, Passage { text, moves, .. }: Passage, key: Option<CacheKey>) -> Self {
        Self { piece: PieceId::message(node.id), text: text.into(), moves, key }
    }

    /// Returns the message as it is stored.
    pub fn unchanged(node: &Node) -> Self {
        Self { piece: PieceId::message(node.id), text: node.message.text.clone(), moves: false, key: None }
    }
}

/// Returns a message for the prompt rules to work on, as if `depth` messages followed it.
pub fn passage_at_depth(node: &Node, depth: usize) -> Passage {
    Passage::new(node.message.text.to_arc(), node.message.role, Some(depth))
}

fn passage(history: &[Arc<Node>], index: usize) -> Passage {
    passage_at_depth(&history[index], history.len() - 1 - index)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::assemble::CompiledCast;
    use crate::chat::{Message, Moment, State};
    use crate::content::{Cast, Rule, Source};
    use crate::text::Scene;

    fn rule(find: &str, replace: &str) -> Rule {
        let sources = vec![Source::Assistant];
        Rule { enabled: true, prompt: true, sources, find: find.into(), replace: replace.into(), ..Rule::default() }
    }

    fn cast_with(rules: &[Rule]) -> CompiledCast {
        CompiledCast::new(Cast { global_rules: rules.into(), ..Cast::default() })
    }

    fn replies(texts: &[impl AsRef<str>]) -> Vec<Arc<Node>> {
        let reply = |text: &str| Node { message: Message::new(Role::Assistant, text), ..Node::default() };
        texts.iter().map(|text| reply(text.as_ref()).into()).collect()
    }

    fn wordings(cast: &CompiledCast, history: &[Arc<Node>], cache: &WordingCache) -> Vec<Arc<Wording>> {
        let scene = Scene::between_turns(history, Moment::default());
        let state = State::default();
        let mut expander = Expander::new(&cast.game.vocabulary, scene, &state);
        of_history(&cast.game.rules, cast.steady_rules.as_ref(), &mut expander, cache)
    }

    fn texts(cast: &CompiledCast, history: &[Arc<Node>], cache: &WordingCache) -> Vec<(String, bool)> {
        wordings(cast, history, cache).iter().map(|wording| (wording.text.to_string(), wording.moves)).collect()
    }

    #[test]
    fn an_old_message_is_worked_out_once_unless_a_rule_reads_more_than_names() {
        for (replacement, is_kept) in [("{{user}}'s $&", true), ("{{getvar::tide}}", false)] {
            let cast = cast_with(&[rule("/ebb/", replacement)]);
            let history = replies(&["At ebb.", "At flood."]);
            let cache = WordingCache::default();
            let earlier = wordings(&cast, &history[..1], &cache);
            assert_eq!(Arc::ptr_eq(&earlier[0], &wordings(&cast, &history, &cache)[0]), is_kept);
        }
    }

    #[test]
    fn a_rule_that_fails_on_a_new_message_leaves_the_old_ones_too() {
        let cast = cast_with(&[rule("/a/g", &"b".repeat(1_000))]);
        let history = replies(&["a", &"a".repeat(5_000)]);
        let cache = WordingCache::default();
        assert_eq!(texts(&cast, &history[..1], &cache)[0].0.len(), 1_000);
        assert_eq!(texts(&cast, &history, &cache)[0].0, "a");
    }

    fn any_rules() -> impl Strategy<Value = Vec<Rule>> {
        let depth = || prop::option::of(0..6_usize);
        let limited = |(find, replace, min_depth, max_depth): (String, String, _, _)| Rule {
            min_depth,
            max_depth,
            ..rule(&find, &replace)
        };
        prop::collection::vec(("/[abc]/g?", "[abc]{0,2}", depth(), depth()).prop_map(limited), 0..4)
    }

    proptest! {
        #![proptest_config(crate::seeded(64))]
        #[test]
        fn kept_wordings_are_those_of_a_history_that_was_just_loaded(
            rule_sets in [any_rules(), any_rules()],
            stories in prop::array::uniform2(prop::collection::vec("[abc]{0,4}", 10)),
            turns in prop::collection::vec((0..=10_usize, prop::bool::weighted(0.2), prop::bool::weighted(0.2)), 12),
        ) {
            let casts = rule_sets.map(|rules| cast_with(&rules));
            let cache = WordingCache::default();
            for (length, has_other_rules, is_rewritten) in turns {
                let cast = &casts[usize::from(has_other_rules)];
                let history = replies(&stories[usize::from(is_rewritten)][..length]);
                prop_assert_eq!(texts(cast, &history, &cache), texts(cast, &history, &WordingCache::default()));
            }
        }
    }
}

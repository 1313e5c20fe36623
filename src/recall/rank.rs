//! Choosing the passages that best match the newest messages.
//!
//! The measure is BM25, with one change. An answer seldom repeats the words of its question, so a passage counts the
//! words of its neighbours as partly its own.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use super::index::{IndexedPassage, PassageIndex};
use super::passages::{beginning, story_text};
use super::words::{Term, TermCache};
use crate::chat::Quote;

/// BM25's `k1` and `b`.
const SATURATION: f32 = 1.2;
const LENGTH_PENALTY: f32 = 0.4;
/// The share of a word that goes to the passages from two before its own to two after. It halves with each step, and
/// once more going backwards, since answers follow questions.
const SPREAD: [f32; 5] = [0.125, 0.25, 1.0, 0.5, 0.25];
/// What someone said is likelier to matter when the newest message names them.
const NAMED_SPEAKER: f32 = 2.0;
/// What an earlier message's words weigh beside a newest one that names its subject, and beside one that names none.
const EARLIER_WEIGHT: Range<f32> = 0.1..0.5;
/// An earlier message is often long, so it gives only its rarest words.
const EARLIER_TERMS: usize = 12;
/// A match is weak if it is worth less than this share of the best one, or of one word that occurs nowhere else.
const WEAK_SHARE: f32 = 0.25;
/// A long line shares a few words with nearly every passage. So a match is weak, too, unless it is worth this many
/// times the median one.
const ABOVE_THE_MEDIAN: f32 = 2.5;
/// That does not hold where one word alone is worth this share of a word that occurs nowhere else.
const TELLING_WORD: f32 = 0.8;
/// Nor does it hold for this many of the best matches, since among a few passages the median says little.
const ALWAYS_QUOTED: usize = 3;
/// The commonest words are passed over once this many occurrences have been read. They weigh least and cost most.
const MAX_OCCURRENCES: usize = 60_000;
const MAX_CUE_TOKENS: usize = 1_000;
const MAX_CANDIDATES: usize = 512;
/// What a quotation takes besides its text: the speaker's name and the line break.
const TOKENS_PER_QUOTE: usize = 2;

/// What to recall.
pub struct Search<'a> {
    /// The newest messages, newest first.
    pub cue: &'a [Arc<str>],
    /// The messages that may be quoted.
    pub messages: Range<usize>,
    /// Who spoke the message of this number.
    pub speaker_of: &'a dyn Fn(usize) -> Option<&'a str>,
    /// What the quotations may take, with their speakers' names.
    pub tokens: usize,
}

/// The passages that may be quoted.
struct Corpus<'a> {
    index: &'a PassageIndex,
    numbers: Range<usize>,
    passages: &'a [IndexedPassage],
}

/// How well one passage matches by its words.
#[derive(Default, Clone, Copy)]
struct WordMatch {
    score: f32,
    /// The largest part of the score that comes from one word.
    best_word: f32,
}

/// A passage that may be worth quoting.
struct Candidate {
    /// Among the passages that may be quoted.
    place: usize,
    score: f32,
    /// The part of the score that comes from its embedding.
    by_meaning: f32,
    /// Whether it matches far better than most, or has a telling word.
    stands_out: bool,
}

/// Returns the passages among `numbers` that match well, as far as the search's budget goes, in story order.
///
/// `closeness` says for each of them how near its meaning is to the cue's, from 0 for the usual to 1 for the nearest.
pub fn choose(index: &PassageIndex, numbers: Range<usize>, closeness: Option<Vec<f32>>, search: &Search) -> Vec<Quote> {
    if numbers.is_empty() {
        return Vec::new();
    }
    let corpus = Corpus { index, passages: &index.passages()[numbers.clone()], numbers };
    let mut term_cache = TermCache::default();
    let terms_of = |text: &str| BTreeSet::from_iter(term_cache.terms(&story_text(beginning(text, MAX_CUE_TOKENS))));
    let cue: Vec<_> = search.cue.iter().map(|text| &**text).map(terms_of).collect();

    let mut candidates = corpus.candidates(&corpus.matches(corpus.weigh(&cue)), closeness);
    let mut names = HashMap::new();
    for candidate in &mut candidates {
        let passage = &corpus.passages[candidate.place];
        let speaker = || {
            let name = (search.speaker_of)(passage.message)?;
            *names.entry(name).or_insert_with(|| term_cache.terms(name).first().copied())
        };
        if let Some(name) = passage.label.or_else(speaker)
            && cue.first().is_some_and(|newest| newest.contains(&name))
        {
            candidate.score *= NAMED_SPEAKER;
        }
    }
    // Of two that match alike, the later one says how things stand now.
    candidates.sort_unstable_by(|left, right| right.score.total_cmp(&left.score).then(right.place.cmp(&left.place)));
    candidates.truncate(MAX_CANDIDATES);
    corpus.quote(candidates, search.tokens)
}

impl Corpus<'_> {
    /// Returns the passages whose words and meaning together come near enough to the best match.
    fn candidates(&self, matches: &[WordMatch], closeness: Option<Vec<f32>>) -> Vec<Candidate> {
        let scale = matches.iter().map(|found| found.score).fold(self.rarity(1), f32::max);
        let usual = median(matches.iter().map(|found| found.score / scale).collect());
        let telling = TELLING_WORD * self.rarity(1);
        let by_meaning = closeness.map(|closeness| spread(&closeness)).unwrap_or_default();
        let candidate = |(place, found): (usize, &WordMatch)| {
            let by_meaning = by_meaning.get(place).copied().unwrap_or(0.0);
            let score = found.score / scale + by_meaning;
            let stands_out = score >= ABOVE_THE_MEDIAN * usual || found.best_word >= telling;
            Candidate { place, score, by_meaning, stands_out }
        };
        matches.iter().enumerate().map(candidate).filter(|candidate| candidate.score >= WEAK_SHARE).collect()
    }

    /// Returns the strong ones among candidates that are given best first, as far as `budget` goes, in story order.
    fn quote(&self, candidates: Vec<Candidate>, budget: usize) -> Vec<Quote> {
        let mut quotes = Vec::new();
        let mut quoted = HashSet::new();
        let mut left = budget;
        for Candidate { place, score, by_meaning, stands_out } in candidates {
            let passage = &self.passages[place];
            let tokens = passage.tokens + TOKENS_PER_QUOTE;
            let is_strong = stands_out || quotes.len() < ALWAYS_QUOTED;
            if is_strong && tokens <= left && quoted.insert(passage.key) {
                left -= tokens;
                let is_by_meaning = by_meaning > score / 2.0;
                let rank = quotes.len() + 1;
                quotes.push(Quote { message: passage.message, bytes: passage.bytes.clone(), rank, is_by_meaning });
            }
        }
        quotes.sort_by_key(|quote| (quote.message, quote.bytes.start));
        quotes
    }

    /// Returns BM25's inverse frequency of a term that occurs this often.
    fn rarity(&self, occurrences: usize) -> f32 {
        let passages = self.passages.len() as f32;
        let holders = passages.min(occurrences as f32);
        (1.0 + (passages - holders + 0.5) / (holders + 0.5)).ln()
    }

    /// Returns those of the terms that occur at all, with their rarity, rarest first.
    fn found(&self, terms: &BTreeSet<Term>) -> Vec<(Term, f32)> {
        let counts = terms.iter().map(|term| (*term, self.index.occurrences(*term, &self.numbers).len()));
        let mut counts: Vec<_> = counts.filter(|(_, count)| *count > 0).collect();
        counts.sort_by_key(|(_, count)| *count);
        counts.into_iter().map(|(term, count)| (term, self.rarity(count))).collect()
    }

    /// Returns the cue's terms and weights, heaviest first. The less the newest message says, the more others count.
    fn weigh(&self, cue: &[BTreeSet<Term>]) -> Vec<(Term, f32)> {
        let Some((newest, earlier)) = cue.split_first() else { return Vec::new() };
        let mut weights = BTreeMap::from_iter(self.found(newest));
        let vagueness = 1.0 - weights.values().sum::<f32>() / self.rarity(1);
        let share = (vagueness * EARLIER_WEIGHT.end).max(EARLIER_WEIGHT.start);
        for terms in earlier {
            for (term, rarity) in self.found(terms).into_iter().take(EARLIER_TERMS) {
                weights.entry(term).or_insert(rarity * share);
            }
        }
        let mut weights = Vec::from_iter(weights);
        weights.sort_by(|(_, left), (_, right)| right.total_cmp(left));
        weights
    }

    fn matches(&self, query: Vec<(Term, f32)>) -> Vec<WordMatch> {
        let count = self.passages.len();
        let terms: usize = self.passages.iter().map(|passage| passage.terms).sum();
        let mean_terms = (terms as f32 / count as f32).max(1.0);
        // Both have a margin on each side, for the neighbours of the first and the last passage.
        let margin = SPREAD.len() / 2;
        let mut matches = vec![WordMatch::default(); count + 2 * margin];
        let mut frequencies = vec![0.0_f32; count + 2 * margin];
        let mut allowance = MAX_OCCURRENCES;
        for (term, weight) in query {
            let occurrences = self.index.occurrences(term, &self.numbers);
            let Some(rest) = allowance.checked_sub(occurrences.len()) else { continue };
            allowance = rest;
            let places = || occurrences.iter().map(|number| *number as usize - self.numbers.start);
            for at in places() {
                let length = 1.0 - LENGTH_PENALTY + LENGTH_PENALTY * self.passages[at].terms as f32 / mean_terms;
                for (frequency, share) in frequencies[at..].iter_mut().zip(SPREAD) {
                    *frequency += share / length;
                }
            }
            for near in places().flat_map(|at| at..at + SPREAD.len()) {
                let frequency = std::mem::take(&mut frequencies[near]);
                let worth = weight * frequency * (SATURATION + 1.0) / (frequency + SATURATION);
                matches[near].score += worth;
                matches[near].best_word = matches[near].best_word.max(worth);
            }
        }
        matches.truncate(margin + count);
        matches.split_off(margin)
    }
}

/// Returns the middle one of some values, or the lower of the middle two.
fn median(mut values: Vec<f32>) -> f32 {
    let middle = (values.len() - 1) / 2;
    *values.select_nth_unstable_by(middle, f32::total_cmp).1
}

/// Returns each value as the mean of those around it, weighted by [`SPREAD`].
fn spread(values: &[f32]) -> Vec<f32> {
    let total: f32 = SPREAD.iter().sum();
    let mut spread = vec![0.0; values.len() + SPREAD.len()];
    for (at, value) in values.iter().enumerate() {
        for (sum, share) in spread[at..].iter_mut().zip(SPREAD) {
            *sum += value * share / total;
        }
    }
    spread.into_iter().skip(SPREAD.len() / 2).take(values.len()).collect()
}

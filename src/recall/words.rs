//! Cutting text into the terms by which it is found.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, LazyLock};

use rust_stemmers::{Algorithm, Stemmer};
use xxhash_rust::xxh3::xxh3_64;

/// Words that say nothing of a topic. In other languages their frequency alone has to tell.
const STOP_WORDS: &str = "a about after again all also am an and any are as at be because been before being both but \
    by can could d did do does doing don for from had has have having he her here hers him his how i if in into is it \
    its just ll m me more most my no nor not now of off on once only or other our out over own re s she should so some \
    such t than that the their them then there these they this those through to too up us ve very was we were what \
    when where which while who whom why will with would you your \
    а без бы был была были было быть в вам вас вот все вы где да для до его ее ей ему если есть еще же за и из или им \
    их к как когда кто ли меня мне мой моя мы на не него нее нет ни но ну о об он она они оно от по под с со так там \
    тебе тебя то только тут ты у уже что чтобы это этот я \
    的 了 是 在 我 你 他 她 它 们 这 那 有 不 一 个 也 就 都 和 着 吗 呢 吧 啊 什 么";
/// Longer runs of letters are data, such as base64, and not words.
const MAX_WORD_BYTES: usize = 64;

static STOP_WORD_SET: LazyLock<HashSet<&str>> = LazyLock::new(|| STOP_WORDS.split_whitespace().collect());

/// A word's stem, or in a script without spaces a character or a pair of them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(u64);

/// Finds terms, and remembers the stem of each word that it has met.
#[derive(Default)]
pub struct TermCache(HashMap<u64, Option<Term>>);

impl TermCache {
    /// Returns the terms of a text, in order.
    pub fn terms(&mut self, text: &str) -> Vec<Term> {
        let known = |word: &str| *self.0.entry(xxh3_64(word.as_bytes())).or_insert_with(|| term(word));
        words(text).into_iter().filter_map(known).collect()
    }

    /// Returns how many words it remembers.
    pub fn size(&self) -> usize {
        self.0.len()
    }
}

/// Returns the name with which a message opens, as in `Mira: Come in.`
pub fn label(text: &str) -> Option<Term> {
    let (name, _) = text[..text.floor_char_boundary(MAX_WORD_BYTES)].split_once([':', '：'])?;
    let is_name = name.split_whitespace().count() <= 3 && !name.contains(['.', ',', '!', '?', '<', '\n']);
    if is_name { words(name).into_iter().find_map(term) } else { None }
}

/// Returns the words of a passage that the cue has too, in some form.
pub fn shared_words<'a>(passage: &'a str, cue: &[Arc<str>]) -> Vec<&'a str> {
    let mut wanted: HashSet<_> = cue.iter().flat_map(|text| words(text)).filter_map(term).collect();
    words(passage).into_iter().filter(|word| term(word).is_some_and(|term| wanted.remove(&term))).collect()
}

fn term(word: &str) -> Option<Term> {
    let word = word.to_lowercase().replace('ё', "е");
    if word.len() > MAX_WORD_BYTES || STOP_WORD_SET.contains(word.as_str()) {
        return None;
    }
    let algorithm = match word.chars().next()? {
        'a'..='z' => Algorithm::English,
        'а'..='я' => Algorithm::Russian,
        _ => return Some(Term(xxh3_64(word.as_bytes()))),
    };
    Some(Term(xxh3_64(Stemmer::create(algorithm).stem(&word).as_bytes())))
}

/// Returns the runs of letters or, where spaces mark no words, each pair of characters and each ideograph.
fn words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut word_start = None;
    let mut last_unspaced = None;
    for (at, letter) in text.char_indices() {
        let is_unspaced = is_unspaced(letter);
        if letter.is_alphanumeric() && !is_unspaced {
            word_start.get_or_insert(at);
        } else if let Some(start) = word_start.take() {
            words.push(&text[start..at]);
        }
        if !is_unspaced {
            last_unspaced = None;
            continue;
        }
        let end = at + letter.len_utf8();
        if let Some(start) = last_unspaced.replace(at) {
            words.push(&text[start..end]);
        }
        if is_ideograph(letter) {
            words.push(&text[at..end]);
        }
    }
    words.extend(word_start.map(|start| &text[start..]));
    words
}

fn is_ideograph(letter: char) -> bool {
    matches!(letter, '\u{3400}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{3FFFF}')
}

/// Returns whether the letter is an ideograph, Thai, Lao, kana, or Hangul, whose particles cling to their words.
fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{0E00}'..='\u{0EFF}' | '\u{3041}'..='\u{30FA}' | 'ー' | '\u{AC00}'..='\u{D7A3}')
        || is_ideograph(letter)
}

//! Finding all of a cast's plain keys in one reading of a text.

use std::collections::HashMap;
use std::ops::Range;

use aho_corasick::AhoCorasick;

use super::entry::{IndexedEntry, Matcher};

/// Building an automaton can take the square of its size, so a huge book gets several.
const KEYS_PER_AUTOMATON: usize = 4_096;

/// The plain keys of one case sensitivity.
pub(super) struct Literals {
    automata: Vec<AhoCorasick>,
    texts: Vec<String>,
    /// For each literal, whether it is several words.
    pub is_phrase: Vec<bool>,
    /// For each literal, the entries that have it as a primary key.
    pub owners: Vec<Vec<usize>>,
}

impl Literals {
    /// Compiles the numbered keys, or takes the `earlier` automata if they are the same.
    pub fn new(table: HashMap<String, usize>, entries: &[&IndexedEntry], earlier: Option<&Self>) -> Self {
        let mut owners = vec![Vec::new(); table.len()];
        for entry in entries {
            for key in &entry.keys {
                if let Matcher::Literal(literal) = key.matcher {
                    owners[literal].push(entry.number);
                }
            }
        }
        let mut numbered = Vec::from_iter(table);
        numbered.sort_by_key(|(_, literal)| *literal);
        let texts: Vec<_> = numbered.into_iter().map(|(text, _)| text).collect();
        let automata = match earlier {
            Some(earlier) if earlier.texts == texts => earlier.automata.clone(),
            _ => texts.chunks(KEYS_PER_AUTOMATON).map_while(|keys| AhoCorasick::new(keys).ok()).collect(),
        };
        let is_phrase = texts.iter().map(|text| text.contains(char::is_whitespace)).collect();
        Self { automata, texts, is_phrase, owners }
    }

    /// Returns every place where a literal occurs, with the literal's number.
    pub fn find_in(&self, text: &str) -> impl Iterator<Item = (usize, Range<usize>)> {
        self.automata.iter().enumerate().flat_map(move |(index, automaton)| {
            let found = automaton.find_overlapping_iter(text);
            found.map(move |found| (index * KEYS_PER_AUTOMATON + found.pattern().as_usize(), found.range()))
        })
    }
}

#[test]
fn a_literal_keeps_its_number_in_any_automaton() {
    let count = 2 * KEYS_PER_AUTOMATON + 1;
    let literals = Literals::new((0..count).map(|number| (format!("<{number}>"), number)).collect(), &[], None);
    let found: Vec<_> = literals.find_in("<7> <4096> <8192>").map(|(number, _)| number).collect();
    assert_eq!(found, [7, 4_096, 8_192]);
}

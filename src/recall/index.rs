//! Which passages of a branch hold which terms.

use std::collections::HashMap;
use std::ops::Range;

use super::meaning::TextKey;
use super::passages;
use super::words::{self, Term, TermCache};
use crate::chat::{SharedText, estimate_tokens};

/// About what one term or remembered word takes in its table.
const BYTES_PER_ENTRY: usize = 64;

/// An inverted index of the start of one branch.
#[derive(Default)]
pub struct PassageIndex {
    messages: Vec<SharedText>,
    passages: Vec<IndexedPassage>,
    /// For each term, the number of the passage of each of its occurrences, in order.
    occurrences: HashMap<Term, Vec<u32>>,
    term_cache: TermCache,
}

/// A few sentences of one message.
pub struct IndexedPassage {
    pub message: usize,
    pub bytes: Range<usize>,
    pub key: TextKey,
    pub tokens: usize,
    /// The name with which its message opens.
    pub label: Option<Term>,
    pub terms: usize,
}

impl PassageIndex {
    /// Makes the index begin with these messages. It reads only those that it has not read at the same place.
    pub fn follow(&mut self, messages: &[&SharedText]) {
        let is_same = |(known, text): &(&SharedText, &&SharedText)| *known == **text;
        let shared = self.messages.iter().zip(messages).take_while(is_same).count();
        if shared == messages.len() {
            return;
        }
        if shared < self.messages.len() {
            self.truncate(shared);
        }
        for text in &messages[shared..] {
            self.add(text);
        }
    }

    fn truncate(&mut self, messages: usize) {
        let kept = self.passages_of(0..messages).end;
        self.messages.truncate(messages);
        self.passages.truncate(kept);
        for numbers in self.occurrences.values_mut() {
            numbers.truncate(numbers.partition_point(|number| (*number as usize) < kept));
        }
    }

    fn add(&mut self, text: &SharedText) {
        let label = words::label(text);
        for bytes in passages::split(text) {
            let passage = &text[bytes.clone()];
            let terms = self.term_cache.terms(passage);
            for term in &terms {
                self.occurrences.entry(*term).or_default().push(self.passages.len() as u32);
            }
            self.passages.push(IndexedPassage {
                message: self.messages.len(),
                bytes,
                key: TextKey::of(passage),
                tokens: estimate_tokens(passage),
                label,
                terms: terms.len(),
            });
        }
        self.messages.push(text.clone());
    }

    /// Returns every passage, in story order.
    pub fn passages(&self) -> &[IndexedPassage] {
        &self.passages
    }

    /// Returns the numbers of the passages of these messages.
    pub fn passages_of(&self, messages: Range<usize>) -> Range<usize> {
        let first_of = |message| self.passages.partition_point(|passage| passage.message < message);
        first_of(messages.start)..first_of(messages.end)
    }

    /// Returns a passage's text.
    pub fn text(&self, passage: &IndexedPassage) -> &str {
        &self.messages[passage.message][passage.bytes.clone()]
    }

    /// Returns where a term occurs among these passages: a number for each occurrence, in order.
    pub fn occurrences(&self, term: Term, among: &Range<usize>) -> &[u32] {
        let numbers = self.occurrences.get(&term).map_or(&[][..], Vec::as_slice);
        let first_from = |passage| numbers.partition_point(|number| (*number as usize) < passage);
        &numbers[first_from(among.start)..first_from(among.end)]
    }

    /// Returns about how much memory it holds, besides the texts that it shares with the tree.
    pub fn bytes(&self) -> usize {
        self.messages.len() * size_of::<SharedText>()
            + self.passages.len() * size_of::<IndexedPassage>()
            + self.passages.iter().map(|passage| passage.terms).sum::<usize>() * size_of::<u32>()
            + (self.occurrences.len() + self.term_cache.size()) * BYTES_PER_ENTRY
    }
}

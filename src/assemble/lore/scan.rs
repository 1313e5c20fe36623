//! Looking for keys. Each text is read once by the automata, however many entries there are.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::entry::{Case, IndexedEntry, Key, Matcher};
use super::index::LoreIndex;
use crate::assemble::history::Line;
use crate::chat::Category;
use crate::content::ScanField;
use crate::sandbox::{Backtracking, Failure};
use crate::state::{Pass, ScriptInjection};
use crate::text::{Expander, Field, Pattern};

const FIELDS: [(ScanField, Field); 6] = [
    (ScanField::Persona, Field::Persona),
    (ScanField::Description, Field::Description),
    (ScanField::Personality, Field::Personality),
    (ScanField::DepthPrompt, Field::DepthPrompt),
    (ScanField::Scenario, Field::Scenario),
    (ScanField::CreatorNotes, Field::CreatorNotes),
];

/// Where a scanned text comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ScanSource {
    /// Counted from the newest.
    Message(usize),
    Field(ScanField),
    Injection,
    Lore,
}

/// Which texts an entry looks at.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Reach<'a> {
    depth: usize,
    fields: &'a [ScanField],
    includes_lore: bool,
}

struct Sighting {
    origin: ScanSource,
    is_whole_word: bool,
}

/// The texts within one reach, joined as patterns see them, and what the shared automaton found there.
struct Joined {
    text: String,
    /// For each pattern, whether it matches. None until that is known.
    answers: Vec<Option<bool>>,
}

/// The texts that one turn searches for keys, and what has been found in them.
pub(super) struct Scan<'a> {
    index: &'a LoreIndex,
    texts: Vec<(ScanSource, Arc<str>)>,
    /// Where each literal was found, by its number.
    sightings: HashMap<(Case, usize), Vec<Sighting>>,
    joined: HashMap<Reach<'a>, Joined>,
    /// For all of the turn's keys.
    backtracking: Backtracking,
}

impl<'a> Scan<'a> {
    /// Reads the newest messages, the fields that entries ask for, and what scripts want scanned.
    pub fn new(index: &'a LoreIndex, lines: &[Line], injected: &[ScriptInjection], pass: &mut Pass) -> Self {
        let backtracking = Backtracking::default();
        let mut scan =
            Self { index, texts: Vec::new(), sightings: HashMap::new(), joined: HashMap::new(), backtracking };
        let game = pass.game();
        for (depth, line) in lines.iter().rev().take(index.deepest_scan).enumerate() {
            let text = match line.speaker(&game.vocabulary).filter(|_| game.cast.settings.world_info.include_names) {
                Some(speaker) => format!("{speaker}: {}", line.text.trim_end()).into(),
                None => line.text.trim().into(),
            };
            scan.add(ScanSource::Message(depth), text);
        }
        for (wanted, field) in FIELDS.into_iter().filter(|(wanted, _)| index.scanned_fields.contains(wanted)) {
            let text = pass.expander().fields.get(&field).map(|resolved| resolved.text.clone());
            let unresolved = if field == Field::CreatorNotes { game.cast.card.creator_notes.as_str() } else { "" };
            scan.add(ScanSource::Field(wanted), text.unwrap_or_else(|| unresolved.into()));
        }
        for injected in injected.iter().filter(|injected| injected.is_scanned) {
            scan.add(ScanSource::Injection, injected.content.clone());
        }
        scan
    }

    /// Reads the text of an entry that has got in, for the keys of others.
    pub fn add_recursive(&mut self, text: String) {
        if self.index.is_recursive {
            self.joined.retain(|reach, _| !reach.includes_lore);
            self.add(ScanSource::Lore, text.into());
        }
    }

    fn add(&mut self, origin: ScanSource, text: Arc<str>) {
        for case in Case::ALL {
            let literals = self.index.literals(case);
            let text = case.fold(&text);
            for (literal, place) in literals.find_in(&text) {
                let is_whole_word = literals.is_phrase[literal] || is_whole_word(&text, place);
                let seen = self.sightings.entry((case, literal)).or_default();
                match seen.last_mut().filter(|last| last.origin == origin) {
                    Some(last) => last.is_whole_word |= is_whole_word,
                    None => seen.push(Sighting { origin, is_whole_word }),
                }
            }
        }
        self.texts.push((origin, text));
    }

    /// Returns the entries with a literal primary key that occurs anywhere.
    pub fn sighted_entries(&self) -> impl Iterator<Item = usize> {
        let owners = |&(case, literal): &(Case, usize)| &self.index.literals(case).owners[literal];
        self.sightings.keys().flat_map(owners).copied()
    }

    /// Returns whether the key occurs within the entry's reach. A failure is recorded against the entry.
    pub fn contains(
        &mut self,
        entry: &'a IndexedEntry,
        key: &Key,
        expander: &mut Expander,
    ) -> Result<bool, Option<Category>> {
        let reach =
            Reach { depth: entry.scan_depth, fields: &entry.source.scan_fields, includes_lore: entry.is_recursive };
        let index = self.index;
        let outcome = match &key.matcher {
            Matcher::Literal(literal) => {
                let mut seen = self.sightings.get(&(entry.case, *literal)).into_iter().flatten();
                return Ok(seen.any(|seen| reach.covers(seen.origin) && (seen.is_whole_word || !entry.whole_words)));
            }
            _ if expander.errors.skips(&entry.id) => return Err(expander.errors.category_of(&entry.id)),
            Matcher::Pattern(pattern) => {
                let (Joined { text, answers }, backtracking) = self.joined(reach);
                let found = answers[*pattern].map_or_else(|| index.patterns.is_match(*pattern, text, backtracking), Ok);
                answers[*pattern] = found.as_ref().ok().copied();
                found
            }
            Matcher::Dynamic(template) => expander.expand_conditional(template).and_then(|key| {
                let (joined, backtracking) = self.joined(reach);
                contains_key(&joined.text, key.text().trim(), entry, backtracking)
            }),
        };
        outcome.map_err(|failure| {
            let category = failure.category;
            expander.errors.record(&entry.id, failure);
            Some(category)
        })
    }

    fn joined(&mut self, reach: Reach<'a>) -> (&mut Joined, &mut Backtracking) {
        let joined = self.joined.entry(reach).or_insert_with_key(|reach| {
            let within = self.texts.iter().filter(|(origin, _)| reach.covers(*origin));
            // Authors' patterns rely on the U+0001 that SillyTavern puts before each text.
            let text = within.map(|(_, text)| format!("\u{1}{text}")).collect::<Vec<_>>().join("\n");
            Joined { answers: self.index.patterns.scan(&text), text }
        });
        (joined, &mut self.backtracking)
    }
}

impl Reach<'_> {
    fn covers(&self, origin: ScanSource) -> bool {
        self.depth > 0
            && match origin {
                ScanSource::Message(depth) => depth < self.depth,
                ScanSource::Field(field) => self.fields.contains(&field),
                ScanSource::Injection => true,
                ScanSource::Lore => self.includes_lore,
            }
    }
}

/// Returns whether a match is a whole word. Only ASCII letters, digits and `_` make words.
fn is_whole_word(text: &str, found: Range<usize>) -> bool {
    let is_word = |byte: Option<&u8>| byte.is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b'_');
    let before = text.as_bytes()[..found.start].last();
    let after = text.as_bytes().get(found.end);
    !(is_word(before) || is_word(after))
}

fn contains_key(text: &str, key: &str, entry: &IndexedEntry, backtracking: &mut Backtracking) -> Result<bool, Failure> {
    if let Some(pattern) = Pattern::of_key(key) {
        return pattern.is_match(text, backtracking);
    }
    let text = entry.case.fold(text);
    let key = entry.case.fold(key);
    let matches_anywhere = !entry.whole_words || key.contains(char::is_whitespace);
    Ok(!key.is_empty()
        && text.match_indices(&*key).any(|(at, _)| matches_anywhere || is_whole_word(&text, at..at + key.len())))
}

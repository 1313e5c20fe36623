//! Looking for keys. Each text is read once by the automata, however many entries there are.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::index::{IndexedEntry, Key, LoreIndex, Matcher};
use crate::assemble::history::Line;
use crate::chat::Category;
use crate::content::ScanField;
use crate::sandbox::Failure;
use crate::state::{Injected, Pass};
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
enum Origin {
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
    origin: Origin,
    is_whole_word: bool,
}

/// The texts within one reach, joined as patterns see them, and what the shared automaton found there.
struct Joined {
    text: String,
    answers: Vec<Option<bool>>,
}

pub(super) struct Scan<'a> {
    index: &'a LoreIndex,
    texts: Vec<(Origin, Arc<str>)>,
    /// By case sensitivity and literal.
    sightings: HashMap<(bool, usize), Vec<Sighting>>,
    joined: HashMap<Reach<'a>, Joined>,
}

impl<'a> Scan<'a> {
    pub fn new(index: &'a LoreIndex, lines: &[Line], injected: &[Injected], pass: &mut Pass) -> Self {
        let mut scan = Self { index, texts: Vec::new(), sightings: HashMap::new(), joined: HashMap::new() };
        let game = pass.game();
        for (depth, line) in lines.iter().rev().take(index.deepest_scan).enumerate() {
            let text = match line.speaker(&game.vocabulary).filter(|_| game.cast.settings.world_info.include_names) {
                Some(speaker) => format!("{speaker}: {}", line.text.trim_end()).into(),
                None => line.text.trim().into(),
            };
            scan.add(Origin::Message(depth), text);
        }
        for (wanted, field) in FIELDS.into_iter().filter(|(wanted, _)| index.scanned_fields.contains(wanted)) {
            let text = pass.expander().fields.get(&field).map(|resolved| resolved.text.clone());
            scan.add(
                Origin::Field(wanted),
                text.unwrap_or_else(|| {
                    if field == Field::CreatorNotes { game.cast.card.creator_notes.as_str() } else { "" }.into()
                }),
            );
        }
        injected
            .iter()
            .filter(|injected| injected.is_scanned)
            .for_each(|injected| scan.add(Origin::Injection, injected.content.clone()));
        scan
    }

    pub fn add_recursive(&mut self, text: String) {
        if self.index.is_recursive {
            self.joined.retain(|reach, _| !reach.includes_lore);
            self.add(Origin::Lore, text.into());
        }
    }

    fn add(&mut self, origin: Origin, text: Arc<str>) {
        for (case_sensitive, literals) in [false, true].into_iter().zip(&self.index.literals) {
            let Some(automaton) = &literals.automaton else { continue };
            let text = fold(&text, case_sensitive);
            for found in automaton.find_overlapping_iter(&*text) {
                let is_whole_word = is_whole_word(&text, found.range());
                let seen = self.sightings.entry((case_sensitive, found.pattern().as_usize())).or_default();
                match seen.last_mut().filter(|last| last.origin == origin) {
                    Some(last) => last.is_whole_word |= is_whole_word,
                    None => seen.push(Sighting { origin, is_whole_word }),
                }
            }
        }
        self.texts.push((origin, text));
    }

    /// The entries with a literal primary key that occurs anywhere.
    pub fn sighted_entries(&self) -> impl Iterator<Item = usize> {
        self.sightings
            .keys()
            .flat_map(|&(case_sensitive, literal)| &self.index.literals[usize::from(case_sensitive)].owners[literal])
            .copied()
    }

    /// A failure is recorded against the entry, and its category given.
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
                let mut seen = self.sightings.get(&(entry.case_sensitive, *literal)).into_iter().flatten();
                return Ok(seen.any(|seen| reach.covers(seen.origin) && (seen.is_whole_word || !entry.whole_words)));
            }
            _ if expander.setbacks.skips(&entry.id) => return Err(expander.setbacks.category_of(&entry.id)),
            Matcher::Pattern(pattern) => {
                let Joined { text, answers } = self.joined(reach);
                answers[*pattern].map_or_else(
                    || index.patterns.is_match(*pattern, text).inspect(|found| answers[*pattern] = Some(*found)),
                    Ok,
                )
            }
            Matcher::Dynamic(template) => expander
                .expand_conditional(template)
                .and_then(|key| contains_key(&self.joined(reach).text, key.text().trim(), entry)),
        };
        outcome.map_err(|failure| {
            let category = failure.category;
            expander.setbacks.record(&entry.id, failure);
            Some(category)
        })
    }

    fn joined(&mut self, reach: Reach<'a>) -> &mut Joined {
        self.joined.entry(reach).or_insert_with_key(|reach| {
            let within = self.texts.iter().filter(|(origin, _)| reach.covers(*origin));
            // Authors' patterns rely on the U+0001 that SillyTavern puts before each text.
            let text = within.map(|(_, text)| format!("\u{1}{text}")).collect::<Vec<_>>().join("\n");
            Joined { answers: self.index.patterns.scan(&text), text }
        })
    }
}

impl Reach<'_> {
    fn covers(&self, origin: Origin) -> bool {
        self.depth > 0
            && match origin {
                Origin::Message(depth) => depth < self.depth,
                Origin::Field(field) => self.fields.contains(&field),
                Origin::Injection => true,
                Origin::Lore => self.includes_lore,
            }
    }
}

fn fold(text: &str, case_sensitive: bool) -> Cow<'_, str> {
    if case_sensitive { text.into() } else { text.to_lowercase().into() }
}

/// Only ASCII letters, digits and `_` make words, and a key of several words matches anywhere.
fn is_whole_word(text: &str, found: Range<usize>) -> bool {
    let is_word = |byte: Option<&u8>| byte.is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b'_');
    let (before, after) = (text.as_bytes()[..found.start].last(), text.as_bytes().get(found.end));
    !(is_word(before) || is_word(after)) || text[found].contains(char::is_whitespace)
}

fn contains_key(text: &str, key: &str, entry: &IndexedEntry) -> Result<bool, Failure> {
    if let Some(pattern) = Pattern::of_key(key) {
        return pattern.is_match(text);
    }
    let (text, key) = (fold(text, entry.case_sensitive), fold(key, entry.case_sensitive));
    Ok(!key.is_empty()
        && text.match_indices(&*key).any(|(at, _)| !entry.whole_words || is_whole_word(&text, at..at + key.len())))
}

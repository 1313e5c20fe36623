//! A cast's lore, with all keys compiled into shared automata.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use aho_corasick::AhoCorasick;

use super::budget;
use super::verdict::Verdict;
use crate::chat::{PieceId, Scope};
use crate::content::{Book, Card, Entry, LoreSettings, Position, ScanField, Timing};
use crate::state::Game;
use crate::text::{Pattern, PatternSet, Template, Vocabulary};

pub struct LoreIndex {
    /// Those that can be active, in the order they are checked: highest `order` first, then by book and uid.
    pub(super) entries: Vec<IndexedEntry>,
    /// Those that no literal key leads to.
    pub(super) always_checked: Vec<usize>,
    pub(super) timed: HashMap<PieceId, usize>,
    /// For lowercased text, then for text as it is.
    pub(super) literals: [Literals; 2],
    pub(super) patterns: PatternSet,
    pub(super) deepest_scan: usize,
    pub(super) scanned_fields: HashSet<ScanField>,
    pub(super) delay_levels: BTreeSet<usize>,
    pub(super) is_recursive: bool,
    pub(super) session_budget: Option<usize>,
    pub(super) book_budgets: Vec<Option<usize>>,
    /// For each outlet, whether the same entries fill it on every turn.
    pub(super) outlets: BTreeMap<String, bool>,
    /// Variables that an entry which comes and goes might write.
    pub(super) conditional_writes: Vec<(Scope, String)>,
}

pub(super) struct IndexedEntry {
    pub number: usize,
    pub id: PieceId,
    pub book: usize,
    /// Without its content and keys, which are compiled below.
    pub source: Entry,
    pub template: Template,
    pub keys: Vec<Key>,
    pub secondary_keys: Vec<Key>,
    pub additional_keys: Vec<Key>,
    pub excluded_keys: Vec<Key>,
    pub scan_depth: usize,
    pub case_sensitive: bool,
    pub whole_words: bool,
    /// Whether other entries' text counts for its keys.
    pub is_recursive: bool,
    /// Its place in the queue for a budget.
    pub rank: usize,
    /// Whether it is certain to be active on every turn.
    pub is_steady: bool,
}

pub(super) struct Key {
    pub text: Arc<str>,
    pub matcher: Matcher,
}

pub(super) enum Matcher {
    Literal(usize),
    Pattern(usize),
    /// Has macros that may change from turn to turn.
    Dynamic(Template),
}

#[derive(Default)]
pub(super) struct Literals {
    pub automaton: Option<AhoCorasick>,
    /// For each literal, the entries that have it as a primary key.
    pub owners: Vec<Vec<usize>>,
}

struct Builder<'a> {
    names: &'a Vocabulary,
    settings: LoreSettings,
    literals: [HashMap<String, usize>; 2],
    patterns: Vec<Pattern>,
}

impl LoreIndex {
    pub fn new(game: &Game) -> Self {
        let (cast, settings) = (&game.cast, game.cast.settings.world_info);
        let listed = cast
            .books
            .iter()
            .enumerate()
            .flat_map(|(index, book)| book.entries.iter().map(move |entry| (index, book, entry)));
        let mut live: Vec<_> = listed.filter(|(_, _, entry)| ruled_out(entry, &cast.card).is_none()).collect();
        live.sort_by(|(left_book, _, left), (right_book, _, right)| {
            right.order.total_cmp(&left.order).then((left_book, left.uid).cmp(&(right_book, right.uid)))
        });
        let mut builder =
            Builder { names: &game.vocabulary, settings, literals: Default::default(), patterns: Vec::new() };
        let mut entries: Vec<_> = live
            .iter()
            .enumerate()
            .map(|(number, &(index, book, entry))| builder.entry(number, index, book, entry))
            .collect();
        let book_budgets: Vec<_> =
            cast.books.iter().map(|book| book.token_budget.filter(|_| settings.book_settings)).collect();
        let contents: Vec<_> = live.iter().map(|(_, _, entry)| entry.content.as_str()).collect();
        budget::rank(&mut entries, &contents, settings.budget_tokens, &book_budgets);

        let mut outlets = BTreeMap::new();
        for entry in &entries {
            if let Position::Outlet { name } = &entry.source.position {
                *outlets.entry(name.clone()).or_insert(true) &= entry.is_steady;
            }
        }
        let needs_checking = |entry: &&IndexedEntry| {
            entry.source.constant || entry.keys.iter().any(|key| !matches!(key.matcher, Matcher::Literal(_)))
        };
        let is_timed = |entry: &&IndexedEntry| entry.source.timing.sticky + entry.source.timing.cooldown > 0;
        let [folded, exact] = builder.literals;
        Self {
            always_checked: entries.iter().filter(needs_checking).map(|entry| entry.number).collect(),
            timed: entries.iter().filter(is_timed).map(|entry| (entry.id.clone(), entry.number)).collect(),
            literals: [Literals::new(folded, &entries, false), Literals::new(exact, &entries, true)],
            patterns: PatternSet::new(builder.patterns),
            deepest_scan: entries.iter().map(|entry| entry.scan_depth).max().unwrap_or(0),
            scanned_fields: entries.iter().flat_map(|entry| entry.source.scan_fields.iter().copied()).collect(),
            delay_levels: entries
                .iter()
                .map(|entry| entry.source.recursion.delay_level)
                .filter(|level| *level > 0)
                .collect(),
            is_recursive: entries.iter().any(|entry| entry.is_recursive),
            session_budget: settings.budget_tokens,
            conditional_writes: entries
                .iter()
                .filter(|entry| !entry.is_steady)
                .flat_map(|entry| entry.template.possible_writes())
                .collect(),
            book_budgets,
            outlets,
            entries,
        }
    }
}

/// Why an entry can never be active with this card, if so.
pub(super) fn ruled_out(entry: &Entry, card: &Card) -> Option<Verdict> {
    let filter = &entry.conditions;
    let is_named = filter.character_names.contains(&card.name);
    let is_tagged = filter.character_tags.iter().any(|tag| card.tags.contains(tag));
    let rejects = |listed: &[String], is_listed| !listed.is_empty() && is_listed == filter.excludes_characters;
    if !entry.enabled || filter.suppressed {
        Some(Verdict::Disabled)
    } else {
        (rejects(&filter.character_names, is_named) || rejects(&filter.character_tags, is_tagged))
            .then_some(Verdict::OtherCharacter)
    }
}

impl Builder<'_> {
    fn entry(&mut self, number: usize, book_index: usize, book: &Book, entry: &Entry) -> IndexedEntry {
        let settings = self.settings;
        let book = Some(book).filter(|_| settings.book_settings);
        let case_sensitive = entry.case_sensitive.unwrap_or(settings.case_sensitive);
        let mut keys = |keys: &[String]| keys.iter().filter_map(|key| self.key(key, case_sensitive)).collect();
        let conditions = &entry.conditions;
        let has_turn_conditions = !(conditions.triggers.is_empty()
            && conditions.additional_keys.is_empty()
            && conditions.excluded_keys.is_empty())
            || conditions.after_replies.or(conditions.every_replies).is_some()
            || conditions.yields_to_full_context;
        IndexedEntry {
            number,
            id: PieceId::lore(book_index, entry.uid),
            book: book_index,
            template: Template::parse(&entry.content),
            keys: keys(&entry.keys),
            secondary_keys: keys(&entry.secondary_keys),
            additional_keys: keys(&conditions.additional_keys),
            excluded_keys: keys(&conditions.excluded_keys),
            scan_depth: entry.scan_depth.or(book.and_then(|book| book.scan_depth)).unwrap_or(settings.scan_depth),
            case_sensitive,
            whole_words: entry.whole_words.unwrap_or(settings.match_whole_words),
            is_recursive: book.and_then(|book| book.recursive).unwrap_or(settings.recursive),
            rank: 0,
            is_steady: entry.constant
                && entry.probability >= 100.0
                && entry.group.names.is_empty()
                && entry.timing == Timing::default()
                && entry.recursion.delay_level == 0
                && !has_turn_conditions,
            source: Entry { content: String::new(), keys: Vec::new(), secondary_keys: Vec::new(), ..entry.clone() },
        }
    }

    fn key(&mut self, written: &str, case_sensitive: bool) -> Option<Key> {
        let template = Template::parse(written);
        let Some(text) = template.with_names(&self.names.character, &self.names.user) else {
            return Some(Key { text: written.into(), matcher: Matcher::Dynamic(template) });
        };
        let text = Some(text.trim()).filter(|text| !text.is_empty())?;
        let matcher = if let Some(pattern) = Pattern::of_key(text) {
            self.patterns.push(pattern);
            Matcher::Pattern(self.patterns.len() - 1)
        } else {
            let table = &mut self.literals[usize::from(case_sensitive)];
            let next = table.len();
            Matcher::Literal(
                *table.entry(if case_sensitive { text.into() } else { text.to_lowercase() }).or_insert(next),
            )
        };
        Some(Key { text: text.into(), matcher })
    }
}

impl Literals {
    fn new(table: HashMap<String, usize>, entries: &[IndexedEntry], case_sensitive: bool) -> Self {
        let mut owners = vec![Vec::new(); table.len()];
        for entry in entries.iter().filter(|entry| entry.case_sensitive == case_sensitive) {
            for key in &entry.keys {
                if let Matcher::Literal(literal) = key.matcher {
                    owners[literal].push(entry.number);
                }
            }
        }
        let mut texts = Vec::from_iter(table);
        texts.sort_by_key(|(_, literal)| *literal);
        Self {
            automaton: AhoCorasick::new(texts.into_iter().map(|(text, _)| text)).ok().filter(|_| !owners.is_empty()),
            owners,
        }
    }
}

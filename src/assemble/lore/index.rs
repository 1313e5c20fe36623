//! A cast's lore, with all keys compiled into shared automata.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_128;

use super::budget;
use super::entry::{Case, IndexedEntry, Key, Matcher};
use super::literals::Literals;
use super::verdict::{all_entries, ruled_out};
use crate::chat::{PieceId, Scope};
use crate::content::{Book, Entry, LoreSettings, Position, Roster, ScanField, Timing};
use crate::recall::Excerpt;
use crate::state::Game;
use crate::text::{Pattern, PatternSet, Template, Vocabulary};

/// The entries of all of a cast's books, ready for scanning.
pub struct LoreIndex {
    /// Those that can be active, in the order they are checked: highest `order` first, then by book and uid.
    pub(super) entries: Vec<IndexedEntry>,
    /// Those that no literal key leads to.
    pub(super) always_checked: Vec<usize>,
    numbers: HashMap<PieceId, usize>,
    insensitive_literals: Literals,
    sensitive_literals: Literals,
    pub(super) patterns: Arc<PatternSet>,
    /// The keys that `patterns` was compiled from.
    pattern_keys: Vec<Arc<str>>,
    /// What is embedded of each entry that also matches by meaning.
    pub excerpts: Vec<(PieceId, Excerpt)>,
    pub(super) deepest_scan: usize,
    pub(super) scanned_fields: HashSet<ScanField>,
    pub(super) delay_levels: BTreeSet<usize>,
    pub(super) is_recursive: bool,
    pub(super) session_budget: Option<usize>,
    pub(super) book_budgets: Vec<Option<usize>>,
    pub(super) outlets: BTreeMap<String, Outlet>,
    /// Variables that an entry which comes and goes might write.
    pub(super) conditional_writes: Vec<(Scope, String)>,
}

/// A named place where a template prints entries.
pub(super) struct Outlet {
    /// Whether the same entries fill it on every turn.
    pub is_steady: bool,
}

struct Builder<'a> {
    names: &'a Vocabulary,
    roster: &'a Roster,
    settings: LoreSettings,
    /// The plain keys of each case sensitivity, with their numbers.
    literals: HashMap<Case, HashMap<String, usize>>,
    pattern_keys: Vec<Arc<str>>,
    /// The keys that are known to be patterns.
    known_patterns: HashSet<&'a str>,
    new_patterns: HashMap<usize, Pattern>,
    /// What has been parsed before, by the hash of its source.
    known_templates: HashMap<u128, &'a Arc<Template>>,
}

impl LoreIndex {
    /// Indexes a game's books. What an `earlier` index has compiled is used again where it still holds.
    pub fn new(game: &Game, earlier: Option<&Self>) -> Self {
        let cast = &game.cast;
        let settings = cast.settings.world_info;
        let mut live: Vec<_> =
            all_entries(cast).filter(|(book, _, entry)| ruled_out(cast, *book, entry).is_none()).collect();
        live.sort_by(|(left_book, _, left), (right_book, _, right)| {
            right.order.total_cmp(&left.order).then((left_book, left.uid).cmp(&(right_book, right.uid)))
        });
        let earlier_entries = earlier.iter().flat_map(|index| &index.entries);
        let mut builder = Builder {
            names: &game.vocabulary,
            roster: &cast.roster,
            settings,
            literals: HashMap::new(),
            pattern_keys: Vec::new(),
            new_patterns: HashMap::new(),
            known_patterns: earlier.iter().flat_map(|index| &index.pattern_keys).map(|key| &**key).collect(),
            known_templates: earlier_entries.map(|entry| (entry.content_hash, &entry.template)).collect(),
        };
        let build = |(number, &(index, book, entry))| builder.entry(number, index, book, entry);
        let mut entries: Vec<_> = live.iter().enumerate().map(build).collect();
        let contents: Vec<_> = live.iter().map(|(_, _, entry)| entry.content.as_str()).collect();
        budget::rank(&mut entries, &contents, settings.budget_tokens);

        let mut outlets = BTreeMap::new();
        for entry in &entries {
            if let Position::Outlet { name } = &entry.source.position {
                outlets.entry(name.clone()).or_insert(Outlet { is_steady: true }).is_steady &= entry.is_steady;
            }
        }
        let needs_checking = |entry: &&IndexedEntry| {
            entry.source.constant || entry.keys.iter().any(|key| !matches!(key.matcher, Matcher::Literal(_)))
        };
        let patterns = match earlier.filter(|earlier| earlier.pattern_keys == builder.pattern_keys) {
            Some(earlier) => Arc::clone(&earlier.patterns),
            None => {
                let compile = |(number, key): (usize, &Arc<str>)| {
                    builder.new_patterns.remove(&number).or_else(|| Pattern::of_key(key))
                };
                Arc::new(PatternSet::new(builder.pattern_keys.iter().enumerate().filter_map(compile).collect()))
            }
        };
        let mut literals_of = |case| {
            let table = builder.literals.remove(&case).unwrap_or_default();
            let owners: Vec<_> = entries.iter().filter(|entry| entry.case == case).collect();
            Literals::new(table, &owners, earlier.map(|index| index.literals(case)))
        };
        let vectorized = entries.iter().filter(|entry| entry.source.vectorized);
        let delay_levels = entries.iter().map(|entry| entry.source.recursion.delay_level);
        let unsteady = entries.iter().filter(|entry| !entry.is_steady);
        let excerpt = |entry: &IndexedEntry| {
            let text = game.vocabulary.fill_names(contents[entry.number]);
            Some((entry.id.clone(), Excerpt::of(&text)?))
        };
        let is_embedded = |entry: &&IndexedEntry| cast.settings.memory.embeddings.is_some() && !entry.source.constant;
        Self {
            excerpts: vectorized.filter(is_embedded).filter_map(excerpt).collect(),
            always_checked: entries.iter().filter(needs_checking).map(|entry| entry.number).collect(),
            numbers: entries.iter().map(|entry| (entry.id.clone(), entry.number)).collect(),
            insensitive_literals: literals_of(Case::Insensitive),
            sensitive_literals: literals_of(Case::Sensitive),
            patterns,
            pattern_keys: builder.pattern_keys,
            deepest_scan: entries.iter().map(|entry| entry.scan_depth).max().unwrap_or(0),
            scanned_fields: entries.iter().flat_map(|entry| entry.source.scan_fields.iter().copied()).collect(),
            delay_levels: delay_levels.filter(|level| *level > 0).collect(),
            is_recursive: entries.iter().any(|entry| entry.is_recursive),
            session_budget: settings.budget_tokens,
            conditional_writes: unsteady.flat_map(|entry| entry.template.possible_writes()).collect(),
            book_budgets: cast.books.iter().map(|book| book.token_budget).collect(),
            outlets,
            entries,
        }
    }

    /// Returns whether the entry with this id can be active with this cast.
    pub fn holds(&self, id: &PieceId) -> bool {
        self.numbers.contains_key(id)
    }

    /// Returns the `order` of the entry that this piece is.
    pub fn order_of(&self, id: &PieceId) -> Option<f64> {
        self.entry(id).map(|entry| entry.source.order)
    }

    /// Returns the plain keys of one case sensitivity.
    pub(super) fn literals(&self, case: Case) -> &Literals {
        match case {
            Case::Insensitive => &self.insensitive_literals,
            Case::Sensitive => &self.sensitive_literals,
        }
    }

    /// Returns the entry with this id, if it can be active with this cast.
    pub(super) fn entry(&self, id: &PieceId) -> Option<&IndexedEntry> {
        self.entries.get(*self.numbers.get(id)?)
    }
}

impl Builder<'_> {
    fn entry(&mut self, number: usize, book_index: usize, book: &Book, entry: &Entry) -> IndexedEntry {
        let settings = self.settings;
        let is_case_sensitive = entry.case_sensitive.unwrap_or(settings.case_sensitive);
        let case = if is_case_sensitive { Case::Sensitive } else { Case::Insensitive };
        let content_hash = xxh3_128(entry.content.as_bytes());
        let template = match self.known_templates.get(&content_hash) {
            Some(known) => Arc::clone(known),
            None => Arc::new(Template::parse(&entry.content)),
        };
        let is_personal = self.roster.shares_prefix && self.roster.is_for_some(book_index, entry);
        let mut keys = |keys: &[String]| keys.iter().filter_map(|key| self.key(key, case)).collect();
        let conditions = &entry.conditions;
        let has_turn_conditions = !(conditions.triggers.is_empty()
            && conditions.additional_keys.is_empty()
            && conditions.excluded_keys.is_empty())
            || conditions.after_replies.or(conditions.every_replies).is_some()
            || conditions.yields_to_full_context;
        let is_unconditional = entry.constant
            && entry.probability >= 100.0
            && entry.group.names.is_empty()
            && entry.timing == Timing::default()
            && entry.recursion.delay_level == 0
            && !has_turn_conditions;
        IndexedEntry {
            number,
            id: PieceId::lore(book_index, entry.uid),
            book: book_index,
            template,
            content_hash,
            keys: keys(&entry.keys),
            secondary_keys: keys(&entry.secondary_keys),
            additional_keys: keys(&conditions.additional_keys),
            excluded_keys: keys(&conditions.excluded_keys),
            scan_depth: entry.scan_depth.or(book.scan_depth).unwrap_or(settings.scan_depth),
            case,
            whole_words: entry.whole_words.unwrap_or(settings.match_whole_words),
            is_recursive: book.recursive.unwrap_or(settings.recursive),
            rank: 0,
            is_unconditional,
            is_steady: is_unconditional && !is_personal,
            is_personal,
            source: Entry { content: String::new(), keys: Vec::new(), secondary_keys: Vec::new(), ..entry.clone() },
        }
    }

    fn key(&mut self, written: &str, case: Case) -> Option<Key> {
        let template = Template::parse(written);
        let Some(text) = template.with_names(&self.names.character, &self.names.user) else {
            return Some(Key { text: written.into(), matcher: Matcher::Dynamic(template) });
        };
        let text = Some(text.trim()).filter(|text| !text.is_empty())?;
        let is_known = self.known_patterns.contains(text);
        let pattern = if is_known { None } else { Pattern::of_key(text) };
        let matcher = if is_known || pattern.is_some() {
            self.new_patterns.extend(pattern.map(|pattern| (self.pattern_keys.len(), pattern)));
            self.pattern_keys.push(text.into());
            Matcher::Pattern(self.pattern_keys.len() - 1)
        } else {
            let table = self.literals.entry(case).or_default();
            let literal = case.fold(text).into_owned();
            let next = table.len();
            Matcher::Literal(*table.entry(literal).or_insert(next))
        };
        Some(Key { text: text.into(), matcher })
    }
}

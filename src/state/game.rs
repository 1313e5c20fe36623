//! A cast compiled for everything but the prompt.

use crate::chat::PieceId;
use crate::content::{Cast, Owner, Script};
use crate::sandbox::{Import, built_in_module, find_imports};
use crate::text::{Rules, Template, Vocabulary};

pub struct Game {
    pub cast: Cast,
    pub vocabulary: Vocabulary,
    pub rules: Rules,
    /// Each book's `[initvar]` entries, the books in the order in which they claim keys.
    pub(super) initial_data: Vec<InitialData>,
    pub(super) scripts: Vec<HeadlessScript>,
}

pub(super) struct InitialData {
    pub is_primary: bool,
    pub entries: Vec<(PieceId, Template)>,
}

pub(super) struct HeadlessScript {
    pub id: PieceId,
    pub source: String,
    /// Without this script the state would follow other rules, so its failure stops all updates.
    pub registers_schema: bool,
}

pub fn script_id(owner: Owner, script: &Script) -> PieceId {
    PieceId::new("script", format!("{}/{}", owner.as_str(), script.id))
}

impl Game {
    pub fn new(cast: Cast) -> Self {
        let initial_data = cast.books.iter().enumerate().map(|(index, book)| {
            let mut entries: Vec<_> = book.entries.iter().filter(|entry| entry.is_initvar()).collect();
            entries.sort_by_key(|entry| entry.uid);
            let entries =
                entries.iter().map(|entry| (PieceId::lore(index, entry.uid), Template::parse(&entry.content)));
            InitialData { is_primary: index == 0 && cast.has_primary_book, entries: entries.collect() }
        });
        let mut initial_data: Vec<_> = initial_data.filter(|book| !book.entries.is_empty()).collect();
        initial_data.sort_by_key(|book| book.is_primary);
        let scripts = cast.scripts().filter(|(_, script)| script.enabled && !does_nothing(script.source()));
        let scripts = scripts.map(|(owner, script)| HeadlessScript {
            id: script_id(owner, script),
            source: script.source().into(),
            registers_schema: mentions_schema(script.source(), &cast),
        });
        Self {
            vocabulary: Vocabulary::new(&cast),
            rules: Rules::new(&cast),
            initial_data,
            scripts: scripts.collect(),
            cast,
        }
    }

    /// What to call a piece when talking to a player.
    pub fn script_name(&self, id: &PieceId) -> Option<&str> {
        self.cast
            .scripts()
            .find(|(owner, script)| script_id(*owner, script) == *id)
            .map(|(_, script)| script.name.as_str())
    }
}

/// Most MVU cards have a script that only imports MVU itself. That needs no sandbox.
fn does_nothing(source: &str) -> bool {
    let url = source
        .strip_prefix("import")
        .map(|rest| rest.trim_matches(|letter: char| letter.is_whitespace() || "'\";".contains(letter)));
    source.is_empty() || url.is_some_and(|url| !url.contains(['\'', '"']) && built_in_module(url).is_some())
}

fn mentions_schema(source: &str, cast: &Cast) -> bool {
    let urls = find_imports(source).into_iter().filter_map(Import::literal);
    let imported = urls.filter_map(|url| cast.modules.get(&url).map(|module| &**module));
    imported.chain([source]).any(|source| source.contains("registerMvuSchema"))
}

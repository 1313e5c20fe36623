//! A cast's scripts, as the sandbox needs them.

use regex::regex;
use serde_json::json;

use super::describe_scripts;
use crate::chat::PieceId;
use crate::content::Cast;
use crate::sandbox::{Import, built_in_module, find_imports, is_classic};

/// The scripts that run with no page, and what a runtime should have ready for them and for the templates.
pub(super) struct HeadlessScripts {
    pub list: Vec<HeadlessScript>,
    /// The globals of the libraries that the card seems to use. Any other is loaded when it is first touched.
    pub libraries: Vec<&'static str>,
    /// Whether a script seems to read the books or the rules.
    pub reads_content: bool,
    /// Whether a script seems to read its own buttons, or other scripts.
    pub reads_scripts: bool,
    /// Of all that starting them can read, apart from books, rules and a Session.
    pub hash: blake3::Hash,
}

/// One enabled script.
pub(super) struct HeadlessScript {
    pub id: PieceId,
    pub source: String,
    pub is_classic: bool,
    /// Without this script the state would follow other rules, so its failure stops all updates.
    pub registers_schema: bool,
}

impl HeadlessScripts {
    /// Finds the scripts that have work to do.
    pub fn new(cast: &Cast) -> Self {
        let mut list: Vec<HeadlessScript> = Vec::new();
        for (owner, script) in cast.scripts().filter(|(_, script)| script.enabled && !does_nothing(script.source())) {
            list.push(HeadlessScript {
                id: PieceId::script(owner, script),
                source: script.source().into(),
                is_classic: is_classic(script.source()),
                registers_schema: mentions_schema(script.source(), cast),
            });
        }
        let sources = || list.iter().map(|script| &*script.source).chain(cast.modules.values().map(|module| &**module));
        let mention = |words: &[&str]| sources().any(|source| words.iter().any(|word| source.contains(word)));
        let entries = cast.books.iter().flat_map(|book| &book.entries);
        let code: Vec<&str> = sources().chain(entries.flat_map(|entry| template_code(&entry.content))).collect();
        let signs = [
            ("_", regex!(r"(?-u:\b)_[.(]|lodash|klona|structuredClone")),
            ("z", regex!(r"(?-u:\b)z\.|zod")),
            ("YAML", regex!(r"YAML\.|npm/yaml")),
        ];
        let used = signs.iter().filter(|(_, sign)| code.iter().any(|code| sign.is_match(code)));
        let libraries: Vec<_> = used.map(|(global, _)| *global).collect();
        let names = [cast.card.spoken_name(), cast.settings.persona.spoken_name()];
        let primary_book = cast.primary_book().map(|book| &book.name);
        let inputs = json!([names, primary_book, libraries, describe_scripts(cast), cast.modules]);
        Self {
            reads_content: mention(&["orldbook", "orebook", "TavernRegex"]),
            reads_scripts: mention(&["getScript", "ScriptButtons"]),
            hash: blake3::hash(inputs.to_string().as_bytes()),
            libraries,
            list,
        }
    }

    /// Returns the script with this piece id.
    pub fn get(&self, id: &str) -> Option<&HeadlessScript> {
        self.list.iter().find(|script| script.id.as_str() == id)
    }
}

/// Returns what stands inside the EJS tags of a text.
pub fn template_code(text: &str) -> impl Iterator<Item = &str> {
    text.split("<%").skip(1).filter_map(|tag| tag.split("%>").next())
}

/// Returns whether a script only imports a built-in module, as most MVU cards have one that does.
fn does_nothing(source: &str) -> bool {
    let surrounds_url = |letter: char| letter.is_whitespace() || "'\";".contains(letter);
    let url = source.strip_prefix("import").map(|rest| rest.trim_matches(surrounds_url));
    source.is_empty() || url.is_some_and(|url| !url.contains(['\'', '"']) && built_in_module(url).is_some())
}

fn mentions_schema(source: &str, cast: &Cast) -> bool {
    let urls = find_imports(source).into_iter().filter_map(Import::literal);
    let imported = urls.filter_map(|url| cast.modules.get(&url).map(|module| &**module));
    imported.chain([source]).any(|source| source.contains("registerMvuSchema"))
}

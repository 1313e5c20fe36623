//! The order of the source folders, as `docs/contribute/architecture.md` gives it, and of the files within them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use regex::Regex;
use walkdir::WalkDir;

/// A folder may use only those in rows above its own.
const ROWS: &[&[&str]] = &[
    &["words"],
    &["config"],
    &["content"],
    &["chat"],
    &["import"],
    &["wire"],
    &["sandbox"],
    &["text"],
    &["state"],
    &["recall"],
    &["assemble"],
    &["lint"],
    &["reply"],
    &["session"],
    &["ambient"],
    &["fairness"],
    &["store"],
    &["upstream"],
    &["library"],
    &["cast"],
    &["live"],
    &["memory"],
    &["turn"],
    &["play"],
    &["transfer"],
    &["http"],
    &["proxy", "admin", "stage"],
    &["app"],
    &["fuzz"],
];

fn row_of(folder: &str) -> Option<usize> {
    ROWS.iter().position(|row| row.contains(&folder))
}

/// Each source file, with its folder's name and its text.
fn sources() -> impl Iterator<Item = (String, String, String)> {
    WalkDir::new("src").into_iter().filter_map(|entry| {
        let path = entry.unwrap().into_path();
        let folder = Path::new(path.iter().nth(1)?).file_stem()?.to_str()?.to_owned();
        if path.extension()? != "rs" || folder == "lib" || folder == "main" {
            return None;
        }
        Some((path.display().to_string(), folder, std::fs::read_to_string(path).unwrap()))
    })
}

/// A file's text up to its own tests.
fn without_tests(text: &str) -> &str {
    let openings = ["\n#[cfg(test)]\nmod tests {", "\n#[test]", "\n#[tokio::test"];
    &text[..openings.iter().filter_map(|opening| text.find(opening)).min().unwrap_or(text.len())]
}

/// Each module by its path below the crate, with the paths that its code outside tests names.
struct Modules(BTreeMap<String, Module>);

struct Module {
    file: String,
    paths: Vec<String>,
}

impl Modules {
    fn of(files: impl Iterator<Item = (String, String)>) -> Self {
        let comment = Regex::new("//.*").unwrap();
        let named = Regex::new(r#"\buse ([^;"]+);|\b((?:crate|super)(?:::\w+)+)"#).unwrap();
        let module = |(file, text): (String, String)| {
            let code = comment.replace_all(without_tests(&text), "");
            let paths = named.captures_iter(&code).flat_map(|found| expand(found.extract::<1>().1[0])).collect();
            let name = file.trim_start_matches("src/").trim_end_matches(".rs").trim_end_matches("/mod").to_owned();
            (name, Module { file, paths })
        };
        Self(files.map(module).collect())
    }

    fn of_the_crate() -> Self {
        Self::of(sources().filter(|(path, ..)| !path.contains("tests")).map(|(path, _, text)| (path, text)))
    }

    /// The module that defines what `path` names in the module `from`. None if that is another crate's.
    fn resolve(&self, from: &str, path: &str) -> Option<String> {
        let mut here = from.to_owned();
        for (index, segment) in path.split("::").enumerate() {
            let child = format!("{here}/{segment}").trim_start_matches('/').to_owned();
            here = match segment {
                "crate" => String::new(),
                "super" => here.rsplit_once('/').unwrap_or_default().0.into(),
                _ if self.0.contains_key(&child) => child,
                _ if index == 0 => return None,
                _ => {
                    let exported = self.0.get(&here)?.paths.iter().find(|own| {
                        own.ends_with(&format!("::{segment}")) && !own.starts_with("crate") && !own.starts_with("super")
                    });
                    return exported.and_then(|exported| self.resolve(&here, exported)).or(Some(here));
                }
            };
        }
        Some(here)
    }

    /// The other modules that one uses.
    fn used_by(&self, name: &str) -> BTreeSet<String> {
        self.0[name].paths.iter().filter_map(|path| self.resolve(name, path)).filter(|used| used != name).collect()
    }

    /// The files that lead back to themselves. A `mod.rs` knows its whole folder, so no way through one counts.
    fn files_in_circles(&self) -> Vec<&str> {
        let files = self.0.iter().filter(|(_, module)| !module.file.ends_with("/mod.rs"));
        let uses: BTreeMap<_, _> = files.map(|(name, _)| (name, self.used_by(name))).collect();
        let leads_back = |start: &&String| {
            let mut reached = BTreeSet::new();
            let mut pending = vec![*start];
            while let Some(name) = pending.pop() {
                pending.extend(uses.get(name).into_iter().flatten().filter(|used| reached.insert(*used)));
            }
            reached.contains(start)
        };
        uses.keys().copied().filter(leads_back).map(|name| self.0[name].file.as_str()).collect()
    }
}

/// Turns `a::{b, c::{d, e as f}}` into `a::b`, `a::c::d` and `a::c::e`.
fn expand(tree: &str) -> Vec<String> {
    let mut prefixes = vec![String::new()];
    let mut paths = Vec::new();
    for piece in tree.split_inclusive(['{', ',', '}']) {
        let name = piece.trim_end_matches(['{', ',', '}']).split_whitespace().next().unwrap_or_default();
        let path = format!("{}{name}", prefixes.last().unwrap());
        if piece.ends_with('{') {
            prefixes.push(path);
        } else if !name.is_empty() {
            paths.push(path.trim_end_matches("::self").into());
        }
        if piece.ends_with('}') {
            prefixes.pop();
        }
    }
    paths
}

#[test]
fn a_folder_uses_only_those_above_it() {
    let modules = Modules::of_the_crate();
    let row = |module: &str| row_of(module.split('/').next().unwrap()).unwrap_or_else(|| panic!("{module} has no row"));
    let mut faults = Vec::new();
    for name in modules.0.keys() {
        for used in modules.used_by(name) {
            if used.split('/').next() != name.split('/').next() && row(&used) >= row(name) {
                faults.push(format!("{name} uses {used}"));
            }
        }
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    assert_eq!(Modules::of_the_crate().files_in_circles(), [""; 0]);
}

#[test]
fn a_circle_is_found_through_a_folders_exports() {
    let files = [
        ("src/tide/mod.rs", "pub use ebb::Ebb;"),
        ("src/tide/ebb.rs", "use super::{flood::{self, Flood}, Moon};"),
        ("src/tide/flood.rs", "fn turn() -> crate::tide::Ebb {}"),
        ("src/tide/slack.rs", "use super::Ebb;"),
    ];
    let modules = Modules::of(files.into_iter().map(|(file, text)| (file.into(), text.into())));
    assert_eq!(modules.files_in_circles(), ["src/tide/ebb.rs", "src/tide/flood.rs"]);
}

#[test]
fn the_rows_from_content_to_session_are_synchronous() {
    let ambient = Regex::new(r"\btokio::|\basync fn\b|\b(fs|net)::|\bgetrandom\b|SystemTime::now").unwrap();
    let is_pure = |folder: &str| (row_of("content")..=row_of("session")).contains(&row_of(folder));
    let code = sources().filter(|(path, ..)| !path.contains("tests"));
    let faults = code.filter(|(_, folder, text)| is_pure(folder) && ambient.is_match(without_tests(text)));
    assert_eq!(faults.map(|(path, ..)| path).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_architecture_page_lists_the_folders_in_this_order() {
    let page = std::fs::read_to_string("docs/contribute/architecture.md").unwrap();
    let folder = Regex::new(r"`src/(\w+)`").unwrap();
    let cells = page.lines().filter(|line| line.starts_with("| `src/")).map(|line| line.split('|').nth(1).unwrap());
    let rows: Vec<Vec<_>> =
        cells.map(|cell| folder.captures_iter(cell).map(|found| found[1].to_owned()).collect()).collect();
    assert_eq!(rows, ROWS[..ROWS.len() - 1]);
}

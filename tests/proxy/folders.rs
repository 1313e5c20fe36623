//! The order of the source folders, as `docs/architecture.md` gives it.

use std::path::Path;

use regex::Regex;
use walkdir::WalkDir;

/// A folder may use only those in rows above its own.
const ROWS: &[&[&str]] = &[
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
    &["store"],
    &["upstream"],
    &["library"],
    &["cast"],
    &["live"],
    &["memory"],
    &["transfer"],
    &["turn"],
    &["play"],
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

#[test]
fn a_folder_uses_only_those_above_it() {
    let named = Regex::new(r"\bcrate::(?:(\w+)|\{([^}]*)\})").unwrap();
    let mut faults = Vec::new();
    for (path, folder, text) in sources().filter(|(path, ..)| !path.contains("tests")) {
        let own = row_of(&folder).unwrap_or_else(|| panic!("{folder} has no row"));
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let lists = named.captures_iter(code).filter_map(|found| found.get(1).or(found.get(2)));
        for used in lists.flat_map(|list| list.as_str().split(',')).filter_map(|name| name.trim().split("::").next()) {
            if used != folder && row_of(used).is_some_and(|row| row >= own) {
                faults.push(format!("{path} uses {used}"));
            }
        }
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn the_rows_from_content_to_session_are_synchronous() {
    let ambient = Regex::new(r"\btokio::|\basync fn\b|\bstd::net\b|\bgetrandom\b|SystemTime::now").unwrap();
    let is_pure = |folder: &str| (row_of("content")..=row_of("session")).contains(&row_of(folder));
    let faults = sources().filter(|(_, folder, text)| is_pure(folder) && ambient.is_match(text));
    assert_eq!(faults.map(|(path, ..)| path).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_architecture_page_lists_the_folders_in_this_order() {
    let page = std::fs::read_to_string("docs/architecture.md").unwrap();
    let folder = Regex::new(r"`src/(\w+)`").unwrap();
    let cells = page.lines().filter(|line| line.starts_with("| `src/")).map(|line| line.split('|').nth(1).unwrap());
    let rows: Vec<Vec<_>> =
        cells.map(|cell| folder.captures_iter(cell).map(|found| found[1].to_owned()).collect()).collect();
    assert_eq!(rows, ROWS[..ROWS.len() - 1]);
}

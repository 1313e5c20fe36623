//! The store's rules for columns.

use regex::Regex;
use walkdir::WalkDir;

use super::sql::Db;

#[test]
fn every_insert_and_select_names_its_columns() {
    let unnamed = Regex::new(r"\bINSERT\s[^(]*\b(VALUES|SELECT)\b|\bSELECT\s+(\w+\.)?\*").unwrap();
    let entries = WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src/store")).into_iter().map(Result::unwrap);
    for file in entries.filter(|entry| entry.file_type().is_file()) {
        let source = std::fs::read_to_string(file.path()).unwrap();
        assert_eq!(unnamed.find(&source).map(|found| found.as_str()), None, "in {}", file.path().display());
    }
}

#[test]
fn a_column_is_found_by_its_name_and_a_missing_one_is_named() {
    let connection = rusqlite::Connection::open_in_memory().unwrap();
    let read = |column| Db::Sqlite(&connection).one("SELECT 1 AS head, 2 AS tail", &[], |row| row.get::<i64>(column));
    assert_eq!(read("tail").unwrap(), 2);
    assert!(read("body").unwrap_err().to_string().contains("body"));
}

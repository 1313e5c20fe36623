//! Cards that are written as YAML.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;
use serde_json::Value;

use crate::import::json::not_utf8;
use crate::import::{ImportError, MAX_DEFINITION_BYTES, Measured, Result, check_size};
use crate::words::phrase;

static CARD_FIELD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?m)^["']?(?:context|greeting|first_mes|char_persona|char_greeting|spec)["']? *:"#)
        .expect("a valid pattern")
});

/// The fields that are read as text even where YAML would see a number or a flag, as in `name: No`.
#[derive(Deserialize)]
struct Texts {
    name: Option<String>,
    context: Option<String>,
    greeting: Option<String>,
}

/// Returns the card as JSON, or `None` if the bytes do not look like a YAML card.
pub fn to_json(bytes: &[u8]) -> Result<Option<Vec<u8>>> {
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    if text.trim_start().starts_with(['{', '[', '<', '`']) || !CARD_FIELD.is_match(&text) {
        return Ok(None);
    }
    if is_damaged {
        return Err(not_utf8());
    }
    check_size(Measured::Definition, text.len(), MAX_DEFINITION_BYTES)?;
    let mut fields: BTreeMap<String, Value> = serde_saphyr::from_str(&text).map_err(invalid)?;
    let texts: Texts = serde_saphyr::from_str(&text).map_err(invalid)?;
    for (name, text) in [("name", texts.name), ("context", texts.context), ("greeting", texts.greeting)] {
        if let Some(text) = text {
            fields.insert(name.into(), text.into());
        }
    }
    Ok(Some(super::to_file(&Value::from_iter(fields))))
}

/// Returns an error that names only the line, since the parser's own message would quote the card.
fn invalid(error: serde_saphyr::Error) -> ImportError {
    ImportError::Invalid(match error.location() {
        Some(location) => phrase!("import-bad-yaml-at", line = location.line()),
        None => phrase!("import-bad-yaml"),
    })
}

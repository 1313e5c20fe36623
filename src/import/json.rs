//! Bytes to JSON values, with errors that say what the file really is.

use serde_json::Value;

use super::{ImportError, Result};

/// Every value in the text: one for JSON, one a line for JSONL. Never empty.
pub fn parse(bytes: &[u8]) -> Result<Vec<Value>> {
    let (text, _, damaged) = encoding_rs::UTF_8.decode(bytes);
    let opening = text.trim_start().chars().next();
    let problem = match opening {
        None => "the file is empty".into(),
        Some('<') => "this is an HTML or XML page; download the file itself, not the page that shows it".into(),
        Some('{' | '[') => match serde_json::Deserializer::from_str(&text).into_iter().collect::<Result<_, _>>() {
            Err(error) if error.is_eof() => {
                format!("the file is cut off: its JSON stops unfinished at line {}; download it again", error.line())
            }
            _ if damaged => "the text is not UTF-8; save the file as UTF-8".into(),
            Err(error) if error.to_string().starts_with("recursion limit") => {
                "the JSON is nested more than 128 levels deep".into()
            }
            Err(error) => format!("the JSON is not valid: {error}"),
            Ok(documents) => return Ok(documents),
        },
        Some(_) => "this is not a JSON, PNG, WebP or CHARX file".into(),
    };
    Err(ImportError::Invalid(problem))
}

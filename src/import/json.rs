//! Bytes to JSON values, with errors that say what the file really is.

use std::borrow::Cow;

use regex::regex;
use serde_json::Value;

use super::{ImportError, Measured, Result};
use crate::chat::{has_more_values_than, surrogates};
use crate::words::phrase;

/// The most values in a file. A parsed value takes far more memory than its text, so a limit on bytes is not enough.
pub const MAX_VALUES: usize = 2_000_000;

/// A file's text, before it is parsed.
pub struct Text<'a> {
    text: Cow<'a, str>,
    /// Whether some bytes were not text, and were replaced.
    pub is_damaged: bool,
}

impl<'a> Text<'a> {
    /// Reads UTF-8 or, after a byte order mark, UTF-16.
    pub fn decode(bytes: &'a [u8]) -> Self {
        let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
        match surrogates::mend(&text) {
            Cow::Borrowed(_) => Self { text, is_damaged },
            Cow::Owned(mended) => Self { text: mended.into(), is_damaged },
        }
    }

    /// Returns the decoded text.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Refuses text that would take too much memory once parsed.
    pub fn check_limits(&self) -> Result<()> {
        self.check_values(Measured::File, MAX_VALUES)
    }

    /// Refuses text that holds more than `limit` values.
    pub fn check_values(&self, what: Measured, limit: usize) -> Result<()> {
        if has_more_values_than(self.text.as_bytes(), limit) {
            return Err(too_many_values(what, limit));
        }
        Ok(())
    }

    /// Parses the one JSON value that the text holds.
    pub fn parse(&self) -> Result<Value> {
        let message = match self.text.trim_start().chars().next() {
            None => phrase!("import-empty"),
            Some('<') => phrase!("import-web-page"),
            Some('{' | '[') => match serde_json::from_str(&self.text) {
                Err(error) if error.is_eof() => {
                    let line = error.line();
                    phrase!("import-json-cut-off", line = line)
                }
                _ if self.is_damaged => return Err(not_utf8()),
                Ok(document) => return Ok(document),
                Err(error) if error.to_string().starts_with("recursion limit") => {
                    phrase!("import-json-too-deep")
                }
                Err(error) if error.to_string().starts_with("trailing characters") => {
                    phrase!("import-json-goes-on", line = error.line())
                }
                Err(error) => phrase!("import-bad-json", detail = error.to_string()),
            },
            Some('`') => phrase!("import-code-fence"),
            Some(_) if regex!(r"\A\s*(?://|/\*|#).*\s+[{\[]").is_match(&self.text) => phrase!("import-comment-first"),
            Some(_) => phrase!("import-unknown-format"),
        };
        Err(ImportError::Invalid(message))
    }
}

/// Parses the one JSON value in a file, unless it would take too much memory.
pub fn parse(bytes: &[u8]) -> Result<Value> {
    let text = Text::decode(bytes);
    text.check_limits()?;
    text.parse()
}

/// Returns the error for something that holds more than `limit` values.
pub fn too_many_values(what: Measured, limit: usize) -> ImportError {
    ImportError::TooLarge(phrase!("import-too-many-values", what = what, limit = limit))
}

/// Returns the error for text in an encoding that would have to be guessed.
pub fn not_utf8() -> ImportError {
    ImportError::Invalid(phrase!("import-not-utf8"))
}

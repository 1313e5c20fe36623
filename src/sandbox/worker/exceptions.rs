//! What an exception says about the piece that threw it.

use rquickjs::{CaughtError, Exception};

use crate::chat::Category;
use crate::sandbox::Failure;
use crate::words::{Phrase, phrase};

const MAX_MESSAGE_BYTES: usize = 300;

/// Returns the failure that a call ended in, with the author's line number if there is one.
pub fn classify(error: &CaughtError) -> Failure {
    match error {
        CaughtError::Exception(exception) => describe(exception),
        CaughtError::Error(rquickjs::Error::WouldBlock) => Failure::new(Category::Exception, phrase!("failure-waits")),
        // QuickJS throws null when it cannot even allocate an error.
        CaughtError::Value(value) if !value.is_null() => {
            Failure::new(Category::Exception, phrase!("failure-threw-value"))
        }
        _ => Failure::new(Category::Memory, phrase!("failure-memory")),
    }
}

fn describe(exception: &Exception) -> Failure {
    let name = exception.get::<_, String>("name").unwrap_or_default();
    let message = exception.message().unwrap_or_default();
    let category = match name.as_str() {
        _ if message.contains("out of memory") || message.contains("string too long") => Category::Memory,
        _ if message.contains("call stack") || message.contains("stack overflow") => Category::Stack,
        _ if message.starts_with("cannot import") => Category::Import,
        "SyntaxError" => Category::Syntax,
        "OutputError" => Category::Output,
        _ => Category::Exception,
    };
    let stack = exception.stack().unwrap_or_default();
    let frame = stack.lines().find(|frame| frame.contains("template:") || frame.contains("script:"));
    let line = frame.and_then(|frame| frame.rsplit(':').nth(1)?.parse::<u32>().ok());
    let error = format!("{name}: {}", &message[..message.floor_char_boundary(MAX_MESSAGE_BYTES)]);
    match line {
        Some(line) => Failure::new(category, phrase!("failure-at-line", error = error, line = line)),
        None => Failure::new(category, Phrase::verbatim(error)),
    }
}

//! Reading the values that authors and models write. Nothing is ever run as code.

use regex::{Match, regex};
use serde_json::Value;
use serde_saphyr::options::DuplicateKeyPolicy;

use crate::chat::{MAX_DEPTH, depth, number};
use crate::content::Object;
use crate::text::evaluate_sum;
use crate::words::{Phrase, phrase};

/// Parses one argument of a command, which may be a sum.
pub fn parse_value_or_sum(text: &str) -> Value {
    let is_json = serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok();
    match evaluate_sum(text.trim()) {
        Some(sum) if !is_json => number(sum),
        _ => parse_value(text),
    }
}

/// Parses one argument of a command. The first reading that works wins.
pub fn parse_value(text: &str) -> Value {
    let text = text.trim();
    let is_one_line = !text.contains('\n');
    let may_be_json5 = text.starts_with(['{', '[', '\'', '"']) && is_shallow(text);
    let literal = || if may_be_json5 { json5::from_str(text).ok() } else { None };
    let parsed = serde_json::from_str(text).ok().or_else(literal);
    let parsed = parsed.or_else(|| parse_yaml(text).ok().filter(|value| is_one_line && !value.is_null()));
    normalize(parsed.unwrap_or_else(|| if text == "undefined" { Value::Null } else { unquote(text).into() }))
}

/// Returns the text inside a pair of quotes, if it has them.
pub fn unquote(text: &str) -> &str {
    let inside = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    ['\'', '"', '`'].into_iter().find_map(inside).unwrap_or(text)
}

/// Parses a block of JSON, nearly JSON or YAML, perhaps in a Markdown fence.
pub fn parse_document(text: &str) -> Result<Value, Phrase> {
    let text = text.trim_start_matches(['\r', '\n']).trim_end();
    let fenced = text.trim_start().strip_prefix("```").map(|rest| rest.trim_start_matches(char::is_alphanumeric));
    let text = fenced.map_or(text, |inside| inside.trim_end_matches('`'));
    let json = text.trim();
    if json.starts_with(['{', '[']) {
        if !is_shallow(json) {
            return Err(phrase!("state-document-too-deep", levels = MAX_DEPTH));
        }
        let repaired = || serde_json::from_str(&jsonrepair_rs::jsonrepair(json).ok()?).ok();
        if let Some(value) = json5::from_str(json).ok().or_else(repaired) {
            return Ok(normalize(value));
        }
    }
    parse_yaml(text).map(normalize)
}

/// Returns the object that an `[initvar]` entry or an `<initvar>` block holds.
pub fn parse_initial_data(text: &str) -> Result<Object, Phrase> {
    let lowered = text.to_ascii_lowercase();
    let tags = lowered.find("<initvar>").zip(lowered.rfind("</initvar>"));
    let wrapped = tags.and_then(|(start, end)| text.get(start + "<initvar>".len()..end));
    match parse_document(wrapped.unwrap_or(text))? {
        Value::Object(data) if data.values().all(|value| depth(value) < MAX_DEPTH) => Ok(data),
        Value::Null => Ok(Object::new()),
        _ => Err(phrase!("state-initial-not-object")),
    }
}

fn parse_yaml(text: &str) -> Result<Value, Phrase> {
    let options = serde_saphyr::options! {
        duplicate_keys: DuplicateKeyPolicy::LastWins,
        strict_booleans: true,
        with_snippet: false,
    };
    serde_saphyr::from_str_with_options(text, options).map_err(Phrase::verbatim)
}

/// Returns whether the text is shallow enough for the JSON5 parser, which recurses without a bound of its own.
fn is_shallow(text: &str) -> bool {
    // A bracket in a string or a comment closes nothing.
    let token = regex!(r#"(?s)[\[\]{}]|"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?|//[^\n\r\u2028\u2029]*|/\*.*?(?:\*/|\z)"#);
    let step = |depth: usize, token: Match| match token.as_str() {
        "[" | "{" => Some(depth + 1).filter(|depth| *depth <= MAX_DEPTH),
        "]" | "}" => Some(depth.saturating_sub(1)),
        _ => Some(depth),
    };
    token.find_iter(text).try_fold(0, step).is_some()
}

/// Makes `3.0` and `3` equal, since JavaScript has one kind of number.
fn normalize(value: Value) -> Value {
    match value {
        Value::Number(float) if float.is_f64() => float.as_f64().map_or(Value::Null, number),
        Value::Array(items) => items.into_iter().map(normalize).collect(),
        Value::Object(members) => members.into_iter().map(|(key, value)| (key, normalize(value))).collect(),
        other => other,
    }
}

/// Lays `over` on `base`. Objects merge deeply; anything else, arrays included, is replaced whole.
pub fn merge(base: &mut Value, over: Value) {
    match (base, over) {
        (Value::Object(base), Value::Object(over)) => merge_members(base, over),
        (base, over) => *base = over,
    }
}

/// Lays each member of `over` on that of `base`, as [`merge`] does.
pub fn merge_members(base: &mut Object, over: Object) {
    for (key, value) in over {
        merge(base.entry(key).or_insert(Value::Null), value);
    }
}

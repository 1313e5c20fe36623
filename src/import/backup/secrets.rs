//! Taking keys and passwords out of what is imported and exported.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::bytes::Regex;
use serde_json::Value;

use crate::content::Kind;
use crate::import::{Result, json};

/// The fields with which a preset's author reached their provider.
const CONNECTION_FIELDS: [&str; 7] = [
    "proxy_password",
    "reverse_proxy",
    "custom_url",
    "custom_include_headers",
    "custom_include_body",
    "custom_exclude_body",
    "azure_base_url",
];

/// Removes, at any depth, the members that are named like a key or a password.
pub fn remove_credentials(value: &mut Value) {
    match value {
        Value::Object(members) => {
            members.retain(|name, _| {
                let name = name.to_lowercase().replace(['_', '-'], "");
                !["apikey", "password", "accesstoken", "authtoken", "secretkey"].iter().any(|word| name.contains(word))
            });
            for member in members.values_mut() {
                remove_credentials(member);
            }
        }
        Value::Array(items) => {
            for item in items {
                remove_credentials(item);
            }
        }
        _ => {}
    }
}

/// Removes the addresses, headers and keys with which a preset's author reached their provider.
pub(super) fn remove_secrets(preset: &mut Value) {
    for holder in ["", "/data"] {
        if let Some(Value::Object(members)) = preset.pointer_mut(holder) {
            members.retain(|name, _| !CONNECTION_FIELDS.contains(&name.as_str()));
        }
    }
    remove_credentials(preset);
}

/// Returns whether [`without_secrets`] looks into items of this kind.
pub fn may_hold_secrets(kind: Kind) -> bool {
    matches!(kind, Kind::Preset | Kind::Script)
}

/// Returns a definition less any key, password or provider's address in it. One with none keeps its bytes.
pub fn without_secrets(definition: Vec<u8>, kind: Kind) -> Result<Vec<u8>> {
    if !may_hold_secrets(kind) {
        return Ok(definition);
    }
    let whole = json::parse(&definition)?;
    let mut cleaned = whole.clone();
    remove_secrets(&mut cleaned);
    Ok(if cleaned == whole { definition } else { format!("{cleaned:#}").into() })
}

/// Returns JSON or JSONL with an empty text for each value that is named as an API's key or token.
///
/// It is for cards and chats, in which a password may be part of the story.
pub fn without_api_keys(json: &[u8]) -> Cow<'_, [u8]> {
    // After `],` it is the end of a path in a saved change.
    static KEY: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?i-u)((?:api[_-]?key|(?:access|auth)[_-]?token)"(?:\s*:\s*|\],))"(?:[^"\\]|\\.)+""#)
            .expect("a valid pattern")
    });
    KEY.replace_all(json, &b"$1\"\""[..])
}

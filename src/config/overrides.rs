//! What a host takes from, and adds to, every request to an upstream.

use std::collections::BTreeMap;

use hyper::header::{HeaderMap, HeaderName, HeaderValue};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::Secret;
use crate::words::{Phrase, phrase};

/// The members that carry the prompt, in any dialect.
const PROMPT_FIELDS: [&str; 4] = ["messages", "system", "contents", "systemInstruction"];
/// The headers that frame a request.
const FRAMING_HEADERS: [&str; 3] = ["content-length", "transfer-encoding", "accept-encoding"];

/// Names of a body's members. A dot leads into an object, as in `generationConfig.topK`.
#[derive(Debug, Default, Clone, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct DropFields(pub Vec<String>);

/// Members to lay over a body. Objects are merged.
#[derive(Debug, Default, Clone, Deserialize)]
#[serde(try_from = "Map<String, Value>")]
pub struct ExtraBody(pub Map<String, Value>);

/// Headers to add. Any may hold a key, so their values do not print.
#[derive(Debug, Default, Clone, Deserialize)]
#[serde(try_from = "BTreeMap<String, Secret>")]
pub struct ExtraHeaders(pub HeaderMap);

fn refuse_prompt_fields<'a>(names: impl IntoIterator<Item = &'a String>) -> Result<(), Phrase> {
    match names.into_iter().find(|name| PROMPT_FIELDS.iter().any(|field| name.split('.').next() == Some(field))) {
        Some(name) => Err(phrase!("setting-prompt-field", name = name)),
        None => Ok(()),
    }
}

impl TryFrom<Vec<String>> for DropFields {
    type Error = Phrase;

    fn try_from(names: Vec<String>) -> Result<Self, Phrase> {
        refuse_prompt_fields(&names)?;
        Ok(Self(names))
    }
}

impl TryFrom<Map<String, Value>> for ExtraBody {
    type Error = Phrase;

    fn try_from(members: Map<String, Value>) -> Result<Self, Phrase> {
        refuse_prompt_fields(members.keys())?;
        Ok(Self(members))
    }
}

impl TryFrom<BTreeMap<String, Secret>> for ExtraHeaders {
    type Error = Phrase;

    fn try_from(given: BTreeMap<String, Secret>) -> Result<Self, Phrase> {
        let mut headers = HeaderMap::new();
        for (name, value) in given {
            let name = HeaderName::try_from(name).map_err(|_| phrase!("setting-bad-header-name"))?;
            if FRAMING_HEADERS.contains(&name.as_str()) {
                return Err(phrase!("setting-own-header", name = name.as_str()));
            }
            let mut value = HeaderValue::try_from(value.expose()).map_err(|_| phrase!("setting-bad-secret"))?;
            value.set_sensitive(true);
            headers.insert(name, value);
        }
        Ok(Self(headers))
    }
}

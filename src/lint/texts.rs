//! The texts of a file that an author can make a mistake in, each with its place in the editable document.

use serde_json::Value;

use crate::content::{Content, Entry, Rule};
use crate::import::{Check, Finding};
use crate::text::MacroSurvey;
use crate::words::{Phrase, phrase};

/// A part of a file, as people and as programs name it.
#[derive(Clone, PartialEq)]
pub struct DocumentPart {
    place: Phrase,
    pointer: String,
}

/// A text in which macros expand.
pub struct AuthoredText<'a> {
    pub part: DocumentPart,
    pub text: &'a str,
    /// A rule's replacement is often a web page, with braces of its own, and is never a template.
    pub is_replacement: bool,
}

/// A text, and what its macros do.
pub type Surveyed<'a> = (&'a AuthoredText<'a>, MacroSurvey);

/// All that is looked at in one file.
#[derive(Default)]
pub struct LintTarget<'a> {
    pub texts: Vec<AuthoredText<'a>>,
    pub entries: Vec<(DocumentPart, &'a Entry)>,
    pub rules: Vec<(DocumentPart, &'a Rule)>,
}

impl DocumentPart {
    /// Returns the part at a JSON Pointer, which people know as `place`.
    pub fn new(place: Phrase, pointer: String) -> Self {
        Self { place, pointer }
    }

    /// Returns whether it is a member of this name, or lies within one.
    pub fn is_in(&self, member: &str) -> bool {
        self.pointer.split('/').any(|step| step == member)
    }

    /// Returns one member of this part.
    pub fn member(&self, name: &str) -> Self {
        Self::new(self.place.clone(), format!("{}/{name}", self.pointer))
    }

    /// Returns a finding about the part as a whole.
    pub fn finding(&self, check: Check, message: Phrase) -> Finding {
        Finding { check, place: self.place.clone(), pointer: self.pointer.clone(), line: None, message }
    }
}

impl AuthoredText<'_> {
    /// Returns a finding at a byte offset of the text.
    pub fn finding(&self, at: usize, check: Check, message: Phrase) -> Finding {
        let line = self.text.bytes().take(at).filter(|byte| *byte == b'\n').count() + 1;
        Finding { line: Some(line), ..self.part.finding(check, message) }
    }
}

impl<'a> LintTarget<'a> {
    /// Returns the parts of `content`, whose editable form is `document`.
    pub fn of(content: &'a Content, document: &'a Value) -> Self {
        let mut target = Self::default();
        let (mut parts, entries, rules) = match content {
            Content::Card(_) => {
                (card_parts(document), "/data/character_book/entries", "/data/extensions/regex_scripts")
            }
            Content::Preset(_) => (preset_parts(document), "/entries", "/extensions/regex_scripts"),
            Content::Persona(_) => {
                (vec![DocumentPart::new(phrase!("place-description"), "/description".into())], "/entries", "")
            }
            _ => (Vec::new(), "/entries", ""),
        };
        let read_entries = content.book().into_iter().flat_map(|book| &book.entries);
        for (key, entry) in keys_of(document.pointer(entries)).into_iter().zip(read_entries) {
            let part = DocumentPart::new(phrase!("place-entry", title = entry.label()), format!("{entries}/{key}"));
            parts.push(part.member("content"));
            target.entries.push((part, entry));
        }
        for part in parts {
            if let Some(text) = document.pointer(&part.pointer).and_then(Value::as_str) {
                target.texts.push(AuthoredText { part, text, is_replacement: false });
            }
        }
        for (index, rule) in content.rules().iter().enumerate() {
            let part = DocumentPart::new(phrase!("place-rule", name = rule.name), format!("{rules}/{index}"));
            let replacement = part.member("replaceString");
            target.texts.push(AuthoredText { part: replacement, text: &rule.replace, is_replacement: true });
            target.rules.push((part, rule));
        }
        target
    }

    /// Returns the texts that can reach the model.
    pub fn prompts(&self) -> impl Iterator<Item = &AuthoredText<'a>> {
        self.texts.iter().filter(|text| !text.is_replacement)
    }
}

fn card_parts(document: &Value) -> Vec<DocumentPart> {
    let fields = [
        ("description", phrase!("place-description")),
        ("personality", phrase!("place-personality")),
        ("scenario", phrase!("place-scenario")),
        ("first_mes", phrase!("place-first-greeting")),
        ("mes_example", phrase!("place-examples")),
        ("system_prompt", phrase!("place-system-prompt")),
        ("post_history_instructions", phrase!("place-post-history")),
        ("extensions/depth_prompt/prompt", phrase!("place-characters-note")),
    ];
    let fields = fields.into_iter().map(|(field, place)| DocumentPart::new(place, format!("/data/{field}")));
    let greetings = 0..document["data"]["alternate_greetings"].as_array().map_or(0, Vec::len);
    let greeting = |index: usize| {
        DocumentPart::new(phrase!("place-greeting", number = index + 2), format!("/data/alternate_greetings/{index}"))
    };
    fields.chain(greetings.map(greeting)).collect()
}

fn preset_parts(document: &Value) -> Vec<DocumentPart> {
    let part = |(index, prompt): (usize, &Value)| {
        let name = prompt["name"].as_str().or(prompt["identifier"].as_str()).unwrap_or_default();
        DocumentPart::new(phrase!("place-module", name = name), format!("/prompts/{index}/content"))
    };
    document["prompts"].as_array().into_iter().flatten().enumerate().map(part).collect()
}

fn keys_of(collection: Option<&Value>) -> Vec<String> {
    match collection {
        Some(Value::Object(members)) => members.keys().cloned().collect(),
        Some(Value::Array(items)) => (0..items.len()).map(|index| index.to_string()).collect(),
        _ => Vec::new(),
    }
}

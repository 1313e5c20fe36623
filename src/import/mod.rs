//! Bytes to content and a report, and content back to files. Nothing that a file holds is run here.
//!
//! Other programs' formats are first turned into SillyTavern's, so that only those are read, edited and exported.

pub mod backup;
mod book;
mod card;
mod chat;
mod container;
mod document;
mod fields;
mod foreign;
mod json;
mod merge;
mod persona;
mod places;
mod preset;
mod report;
mod rules;
mod scripts;

#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::path::Path;

use serde_json::Value;

use crate::content::{Content, Kind};
use crate::words::{Phrase, Worded, phrase};
pub use card::{CardFormat, embed_book, export_card};
use chat::write_transcript;
pub use chat::{LineForm, write_header, write_line};
pub use container::{Container, count_entries, icon, image_type, read_asset, thumbnail};
pub use document::{editable_document, empty_document, into_editable};
use fields::Fields;
use foreign::Conversion;
pub use merge::{Conflict, Merged, merge_documents};
use places::{Measured, Place};
pub use report::{Check, Finding, Report};
pub use rules::read_rule;

const MIB: usize = 1 << 20;
/// The largest file that is imported. A backup may be larger, and this holds for each file in it.
pub const MAX_FILE_BYTES: usize = 64 * MIB;
const MAX_DEFINITION_BYTES: usize = 8 * MIB;

/// Why a file is refused.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.phrase())]
pub enum ImportError {
    TooLarge(Phrase),
    Invalid(Phrase),
}

impl Worded for ImportError {
    fn phrase(&self) -> Phrase {
        let (Self::TooLarge(phrase) | Self::Invalid(phrase)) = self;
        phrase.clone()
    }
}

impl ImportError {
    /// Returns the error for a file that has more than `limit` bytes.
    pub fn file_too_large(limit: usize) -> Self {
        Self::too_many_bytes(Measured::File, limit)
    }

    /// Returns the error for an archive that is too large for anything but a backup, and is not one.
    pub fn no_backup() -> Self {
        Self::TooLarge(phrase!("import-no-backup", limit = MAX_FILE_BYTES / MIB))
    }

    fn too_many_bytes(what: Measured, limit: usize) -> Self {
        Self::TooLarge(phrase!("import-too-many-bytes", what = what, limit = limit / MIB))
    }
}

type Result<T, E = ImportError> = std::result::Result<T, E>;

/// How closely a card must follow its specification.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Validation {
    /// Missing and null fields get defaults and a warning.
    #[default]
    Lenient,
    Strict,
}

/// A file that was accepted.
#[derive(Debug)]
pub struct ImportedFile<'a> {
    pub name: String,
    /// False if `name` is only that of the file.
    pub has_own_name: bool,
    /// A chat's messages are without their variables here, which can be most of a large file.
    pub content: Content,
    pub container: Container,
    /// The JSON that the content came from, which `reopen` reads again.
    pub definition: Cow<'a, [u8]>,
    /// The definition as it was parsed. Null for a chat.
    pub document: Value,
    pub report: Report,
    pub companions: Vec<Companion>,
}

/// A further thing that a file holds, as a file of its own.
#[derive(Debug)]
pub struct Companion {
    /// What other files call it, and its name unless it has one of its own.
    pub name: String,
    pub extension: &'static str,
    pub bytes: Vec<u8>,
}

impl Companion {
    /// Returns the name of its file.
    pub fn filename(&self) -> String {
        file_name(&self.name, self.extension)
    }
}

/// Reads a file of any supported kind. `filename` only names content that has no name of its own.
pub fn import<'a>(bytes: &'a [u8], filename: &str, validation: Validation) -> Result<ImportedFile<'a>> {
    import_hinted(bytes, filename, validation, None)
}

/// Reads a file that must be of one kind, which also settles what a document with few fields is.
pub fn import_as<'a>(bytes: &'a [u8], filename: &str, kind: Kind) -> Result<ImportedFile<'a>> {
    let imported = import_hinted(bytes, filename, Validation::Lenient, Some(kind))?;
    let found = imported.content.kind();
    if found != kind {
        return Err(ImportError::Invalid(phrase!("import-other-kind", found = found, wanted = kind)));
    }
    Ok(imported)
}

/// Reads a definition that `import` accepted earlier.
pub fn reopen(definition: &[u8], kind: Kind, name: &str) -> Result<Content> {
    let text = json::Text::decode(definition);
    let mut report = Report::default();
    if kind == Kind::Chat {
        return Ok(Content::Chat(chat::read(&text, chat::MessageVariables::Kept, &mut report)?.into()));
    }
    read(kind, &text.parse()?, name, &mut report)
}

/// Returns a file's name without its folders and its last extension, or `None` if nothing is left.
pub fn stem_of(filename: &str) -> Option<&str> {
    Path::new(filename).file_stem()?.to_str().filter(|stem| !stem.trim().is_empty())
}

/// Returns a name for the file of something. A name cannot be read back from it, as it has no slashes.
pub fn file_name(name: &str, extension: &str) -> String {
    format!("{}.{extension}", name.replace(['/', '\\'], "-"))
}

fn import_hinted<'a>(
    bytes: &'a [u8],
    filename: &str,
    validation: Validation,
    hint: Option<Kind>,
) -> Result<ImportedFile<'a>> {
    check_size(Measured::File, bytes.len(), MAX_FILE_BYTES)?;
    let mut report = Report::default();
    let container::UnpackedFile { container, mut definition, mut companions } = container::unpack(bytes, &mut report)?;
    let stem = stem_of(filename);
    let ParsedContent { own_name, content, document } = match read_definition(&definition, stem, hint, &mut report)? {
        Definition::Native(parsed) => parsed,
        Definition::Foreign(conversion) => {
            definition = conversion.definition.into();
            companions.extend(conversion.companions);
            let Definition::Native(parsed) = read_definition(&definition, stem, None, &mut report)? else {
                return Err(unknown_document());
            };
            ParsedContent { own_name: conversion.name.or(parsed.own_name), ..parsed }
        }
    };
    if let Content::Card(card) = &content {
        container::check_assets(bytes, container, card, &mut report)?;
    }
    report.finish(validation)?;
    let fallback_name = stem.unwrap_or(content.kind().as_str());
    let has_own_name =
        own_name.as_ref().is_some_and(|name| matches!(content, Content::Card(_)) || name != fallback_name);
    let name = own_name.unwrap_or_else(|| fallback_name.into());
    Ok(ImportedFile { name, has_own_name, content, container, definition, document, report, companions })
}

/// What a definition holds: content in SillyTavern's format, or another program's that has yet to be read as that.
enum Definition {
    Native(ParsedContent),
    Foreign(Conversion),
}

struct ParsedContent {
    own_name: Option<String>,
    content: Content,
    /// The JSON that the content was read from.
    document: Value,
}

fn read_definition(
    definition: &[u8],
    stem: Option<&str>,
    hint: Option<Kind>,
    report: &mut Report,
) -> Result<Definition> {
    let text = json::Text::decode(definition);
    if chat::is_chat(&text) {
        chat::check_limits(&text)?;
        let chat = chat::read(&text, chat::MessageVariables::Dropped, report)?;
        let own_name = chat::title_of(&chat);
        let content = Content::Chat(chat.into());
        return Ok(Definition::Native(ParsedContent { own_name, content, document: Value::Null }));
    }
    text.check_limits()?;
    card::check_size_before_parsing(&text)?;
    let document = text.parse()?;
    backup::refuse_settings(&document)?;
    if let Some(conversion) = foreign::convert(&document, stem, report)? {
        return Ok(Definition::Foreign(conversion));
    }
    let kind = identify(&document, hint).ok_or_else(unknown_document)?;
    match kind {
        Kind::Card => check_size(Measured::Definition, definition.len(), MAX_DEFINITION_BYTES)?,
        Kind::Regex => rules::check_pack_size(definition.len(), &document)?,
        _ => {}
    }
    let content = read(kind, &document, stem.unwrap_or(kind.as_str()), report)?;
    let own_name = match &content {
        Content::Card(card) => {
            card::check_not_blank(&document, card, report)?;
            Some(card.name.clone())
        }
        Content::Book(book) => Some(book.name.clone()),
        _ => Fields::of(&document).label(&["name", "scriptName"]),
    };
    let own_name = own_name.filter(|name| !name.trim().is_empty());
    Ok(Definition::Native(ParsedContent { own_name, content, document }))
}

fn identify(document: &Value, hint: Option<Kind>) -> Option<Kind> {
    match hint {
        Some(Kind::Persona) if persona::could_be_persona(document) => return hint,
        Some(Kind::Regex | Kind::Script) if document.as_array().is_some_and(Vec::is_empty) => return hint,
        _ => {}
    }
    type Test = fn(&Value) -> bool;
    let tests: [(Kind, Test); 6] = [
        (Kind::Persona, persona::is_persona),
        (Kind::Book, book::is_book),
        (Kind::Preset, preset::is_preset),
        (Kind::Regex, rules::is_pack),
        (Kind::Card, card::is_card),
        (Kind::Script, scripts::is_script),
    ];
    tests.into_iter().find(|(_, test)| test(document)).map(|(kind, _)| kind)
}

fn read(kind: Kind, document: &Value, fallback_name: &str, report: &mut Report) -> Result<Content> {
    Ok(match kind {
        Kind::Card => Content::Card(card::read(document, fallback_name, report)?.into()),
        Kind::Book => Content::Book(book::read_standalone(document, fallback_name, report)?),
        Kind::Preset => Content::Preset(preset::read(document, report)?.into()),
        Kind::Regex => Content::Regex(rules::read(document, report)?),
        Kind::Script => Content::Script(scripts::read_file(document, report)),
        Kind::Persona => Content::Persona(persona::read(document, report)?),
        Kind::Chat => return Err(unknown_document()),
    })
}

fn unknown_document() -> ImportError {
    ImportError::Invalid(phrase!("import-unknown-json"))
}

fn check_size(what: Measured, size: usize, limit: usize) -> Result<()> {
    if size > limit { Err(ImportError::too_many_bytes(what, limit)) } else { Ok(()) }
}

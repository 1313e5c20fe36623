//! Bytes to content and a report, and content back to files. Nothing that a file holds is run here.

mod book;
mod card;
mod charx;
mod decorators;
mod entry;
mod export;
mod fields;
mod json;
mod picture;
mod preset;
mod report;
mod rules;
mod scripts;
mod transcript;

#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::path::Path;

use serde_json::Value;

use crate::content::{Content, Kind};
pub use charx::read_asset;
pub use export::{CardFormat, export_card};
use fields::Fields;
pub use report::Report;
pub use transcript::write_transcript;

const MIB: usize = 1 << 20;
pub const MAX_FILE_BYTES: usize = 64 * MIB;
const MAX_DEFINITION_BYTES: usize = 8 * MIB;

#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error("{what} is over the limit of {limit}")]
    TooLarge { what: &'static str, limit: String },
    #[error("{0}")]
    Invalid(String),
}

impl ImportError {
    pub fn too_many_bytes(what: &'static str, limit: usize) -> Self {
        Self::TooLarge { what, limit: format!("{} MiB", limit / MIB) }
    }

    fn invalid(problem: impl Into<String>) -> Self {
        Self::Invalid(problem.into())
    }
}

type Result<T, E = ImportError> = std::result::Result<T, E>;

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Validation {
    /// Missing and null fields get defaults and a warning.
    #[default]
    Lenient,
    Strict,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Container {
    Json,
    Png,
    Webp,
    Charx,
}

#[derive(Debug)]
pub struct Imported<'a> {
    pub name: String,
    pub content: Content,
    pub container: Container,
    /// The JSON that the content came from, which `reopen` reads again.
    pub definition: Cow<'a, [u8]>,
    pub report: Report,
}

/// Reads a file of any supported kind. `filename` only names content that has no name of its own.
pub fn import<'a>(bytes: &'a [u8], filename: &str, validation: Validation) -> Result<Imported<'a>> {
    check_size("the file", bytes.len(), MAX_FILE_BYTES)?;
    let mut report = Report::default();
    let (container, definition) = unpack(bytes, &mut report)?;
    let mut documents = json::parse(&definition)?;
    let kind = identify(&mut documents, container)?;
    match kind {
        Kind::Card => check_size("the card's definition", definition.len(), MAX_DEFINITION_BYTES)?,
        Kind::Regex => rules::check_pack_size(definition.len(), &documents[0])?,
        _ => {}
    }
    let stem = Path::new(filename).file_stem().and_then(|stem| stem.to_str()).filter(|stem| !stem.trim().is_empty());
    let (name, content) = read(kind, &documents, stem.unwrap_or(kind.as_str()), &mut report)?;
    if let Content::Card(card) = &content {
        charx::check_assets(bytes, container, card, &mut report)?;
    }
    report.finish(validation)?;
    Ok(Imported { name, content, container, definition, report })
}

/// Reads a definition that `import` accepted earlier.
pub fn reopen(definition: &[u8], kind: Kind, name: &str) -> Result<Content> {
    let mut documents = json::parse(definition)?;
    if kind == Kind::Chat {
        transcript::flatten(&mut documents);
    }
    Ok(read(kind, &documents, name, &mut Report::default())?.1)
}

/// The media type of an image that browsers show without running anything.
pub fn image_type(bytes: &[u8]) -> Option<&'static str> {
    let known = ["image/png", "image/jpeg", "image/webp", "image/gif", "image/avif"];
    infer::get(bytes).map(|found| found.mime_type()).filter(|found| known.contains(found))
}

fn check_size(what: &'static str, size: usize, limit: usize) -> Result<()> {
    if size > limit { Err(ImportError::too_many_bytes(what, limit)) } else { Ok(()) }
}

fn unpack<'a>(bytes: &'a [u8], report: &mut Report) -> Result<(Container, Cow<'a, [u8]>)> {
    let found = infer::get(bytes).filter(|found| found.matcher_type() != infer::MatcherType::Text);
    let Some(found) = found else { return Ok((Container::Json, bytes.into())) };
    let extension = found.extension();
    match extension {
        "png" => Ok((Container::Png, picture::from_png(bytes, report)?.into())),
        "webp" => Ok((Container::Webp, picture::from_webp(bytes)?.into())),
        _ if bytes.starts_with(b"PK") || charx::follows_picture(bytes) => {
            Ok((Container::Charx, charx::read_definition(bytes, report)?.into()))
        }
        _ if found.matcher_type() == infer::MatcherType::Image => Err(picture::no_card(&extension.to_uppercase())),
        _ => Err(ImportError::invalid(format!("this is a .{extension} file; upload a JSON, PNG, WebP or CHARX file"))),
    }
}

fn identify(documents: &mut Vec<Value>, container: Container) -> Result<Kind> {
    if container == Container::Json && transcript::is_transcript(documents) {
        transcript::flatten(documents);
        return Ok(Kind::Chat);
    }
    let [document] = documents.as_slice() else {
        return Err(ImportError::invalid(
            "the file holds several JSON values but is not a chat; upload them one by one",
        ));
    };
    type Test = fn(&Value) -> bool;
    let tests: [(Kind, Test); 5] = [
        (Kind::Book, book::is_book),
        (Kind::Preset, preset::is_preset),
        (Kind::Regex, rules::is_pack),
        (Kind::Card, card::is_card),
        (Kind::Script, scripts::is_script),
    ];
    tests.into_iter().find(|(_, test)| test(document)).map(|(kind, _)| kind).ok_or_else(|| {
        ImportError::invalid(
            "this is JSON, but not a card, world book, Chat Completion preset, regex pack, script or chat",
        )
    })
}

fn read(kind: Kind, documents: &[Value], fallback_name: &str, report: &mut Report) -> Result<(String, Content)> {
    let document = documents.first().unwrap_or(&Value::Null);
    let content = match kind {
        Kind::Card => Content::Card(card::read(document, fallback_name, report)?.into()),
        Kind::Book => Content::Book(book::read_standalone(document, fallback_name, report)?),
        Kind::Preset => Content::Preset(preset::read(document, report)?.into()),
        Kind::Regex => Content::Regex(rules::read(document, report)?),
        Kind::Script => Content::Script(scripts::read_file(document, report)),
        Kind::Chat => Content::Chat(transcript::read(documents, report)?),
    };
    let own_name = match &content {
        Content::Card(card) => card.name.clone(),
        Content::Book(book) => book.name.clone(),
        _ => Fields::of(document).label(&["name", "scriptName"]).filter(|_| kind != Kind::Chat).unwrap_or_default(),
    };
    Ok((if own_name.trim().is_empty() { fallback_name.into() } else { own_name }, content))
}

//! Telling which failures of a trial are their author's mistakes, and where those are.
//!
//! A file is tried alone, so it may fail for want of its linked book, another file's code or a download.

use std::collections::HashSet;

use regex::regex;
use serde_json::Value;

use super::texts::{DocumentPart, LintTarget};
use crate::chat::{Category, PieceError, PieceId};
use crate::content::{Card, Content, Entry, Script};
use crate::import::{Check, Finding, Report};
use crate::sandbox::{Import, built_in_module, find_imports};
use crate::state::{has_initial_data, template_code};
use crate::words::{Phrase, phrase};

/// How a template came to run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// As it would in every new story.
    FirstPrompt,
    /// Out of its turn, so perhaps without the state or the variables that it counts on.
    Forced,
}

/// Turns the failures of one file's trial into findings.
pub struct FailureReader<'a> {
    content: &'a Content,
    document: &'a Value,
    target: &'a LintTarget<'a>,
    report: &'a mut Report,
    /// Whether its scripts import code that the trial does not have.
    lacks_modules: bool,
    /// The names that some code in the file gives a value.
    defined: HashSet<&'a str>,
}

impl<'a> FailureReader<'a> {
    /// Returns a reader that adds to `report`.
    pub fn new(content: &'a Content, document: &'a Value, target: &'a LintTarget<'a>, report: &'a mut Report) -> Self {
        let scripts = || content.scripts().iter().filter(|script| script.enabled);
        let definition = regex!(
            r#"\b(?:const|let|var|function|class)\s+([\w$]+)|(?:define|Global)\(\s*['"`]([\w$]+)|([\w$]+)\s*(?::|=[^=>])"#
        );
        let templates = target.prompts().flat_map(|text| template_code(text.text));
        let definitions =
            scripts().map(Script::source).chain(templates).flat_map(|code| definition.captures_iter(code));
        let defined = definitions.filter_map(|found| Some(found.iter().skip(1).flatten().next()?.as_str())).collect();
        Self { content, document, target, report, lacks_modules: scripts().any(needs_download), defined }
    }

    /// Reads what failed before any greeting.
    pub fn read_opening(&mut self, problems: &[PieceError], failed_schema: Option<&PieceId>) {
        for problem in problems {
            match problem.piece.parts() {
                ("script", _) => self.read_script(problem, failed_schema == Some(&problem.piece)),
                ("lore", _) => self.add(self.part_of(&problem.piece), Check::InitialState, unreadable_values(problem)),
                ("state", "initial") if self.begins_with_own_values() => {
                    let entry = self.target.entries.iter().find(|(_, entry)| entry.is_initvar());
                    let schema = self.content.scripts().iter().find(|script| script.content.contains("Schema"));
                    let part =
                        entry.map(|(part, _)| part.member("content")).or_else(|| Some(self.part_of_script(schema?)));
                    self.add(part, Check::InitialState, refused_values(problem));
                }
                _ => {}
            }
        }
    }

    /// Reads what failed in one greeting.
    pub fn read_greeting(&mut self, problems: &[PieceError], index: usize) {
        let part = self.part_of(&PieceId::new("greeting", index + 1));
        let is_template = self.content.card().is_some_and(|card| card.greetings[index].contains("<%"));
        for problem in problems {
            match problem.piece.parts() {
                ("state", "initial") => self.add(part.clone(), Check::InitialState, refused_values(problem)),
                ("greeting", _) if !is_template => {
                    self.add(part.clone(), Check::InitialState, unreadable_values(problem))
                }
                ("greeting", _) => self.read_template(problem, Reach::FirstPrompt),
                _ => {}
            }
        }
    }

    /// Reads what failed among the templates.
    pub fn read(&mut self, problems: &[PieceError], reach: Reach) {
        for problem in problems {
            self.read_template(problem, reach);
        }
    }

    /// Reports a schema that fails in any way. Other scripts may need a page, and are judged only by their syntax.
    fn read_script(&mut self, problem: &PieceError, is_schema: bool) {
        let (_, which) = problem.piece.parts();
        let id = which.split_once('/').map_or(which, |(_, id)| id);
        let Some(script) = self.content.scripts().iter().find(|script| script.id == id) else { return };
        let detail = problem.detail.to_string();
        // `JSON.parse` throws the same kind of error as a script that does not parse.
        let does_not_parse =
            detail.contains("SyntaxError") && !detail.contains("JSON") && !script.content.contains("JSON.parse");
        let message = match is_schema {
            _ if needs_download(script) => return,
            true if does_not_parse || !self.lacks_modules => phrase!("lint-schema-fails", detail = problem.detail),
            false if does_not_parse || problem.category.is_runaway() => {
                phrase!("lint-script-fails", detail = problem.detail)
            }
            _ => return,
        };
        self.add(Some(self.part_of_script(script)), Check::Script, message);
    }

    fn read_template(&mut self, problem: &PieceError, reach: Reach) {
        let Some(part) = self.part_of(&problem.piece) else { return };
        let Some(text) = self.target.texts.iter().find(|text| text.part == part && text.text.contains("<%")) else {
            return;
        };
        let entry = self.target.entries.iter().find(|(entry, _)| entry.member("content") == part);
        let is_off = entry.is_some_and(|(_, entry)| !entry.enabled);
        let is_whole_card = self.content.card().is_some() && !self.lacks_lore() && !self.lacks_modules;
        let is_certain = reach == Reach::FirstPrompt && is_whole_card;
        // A macro that is empty in the trial can leave a hole in the code.
        let has_macro_in_code = template_code(text.text).any(|code| code.contains("{{get"));
        let detail = problem.detail.to_string();
        let missing_name = regex!(r"ReferenceError: '?([\w$]+)'? is not defined").captures(&detail);
        let is_mistake = match problem.category {
            Category::Syntax => is_certain || !(has_macro_in_code || (is_off && !self.is_asked_for(entry))),
            Category::Exception | Category::Stack => {
                let calls_nothing = missing_name.is_some_and(|found| !self.defined.contains(&found[1]));
                is_certain || (calls_nothing && !is_off && !self.lacks_modules && !self.lacks_lore())
            }
            category => category.is_runaway() && is_certain,
        };
        if is_mistake {
            self.add(Some(part), Check::Template, phrase!("lint-template-fails", detail = problem.detail));
        }
    }

    /// Returns whether another text names an entry, as `getwi` would.
    fn is_asked_for(&self, entry: Option<&(DocumentPart, &Entry)>) -> bool {
        let title = entry.map_or("", |(_, entry)| &entry.title);
        !title.is_empty()
            && self.target.prompts().flat_map(|text| template_code(text.text)).any(|code| code.contains(title))
    }

    /// Returns whether the file is a card whose lore is in a book of its own.
    fn lacks_lore(&self) -> bool {
        self.content.card().is_some_and(Card::has_lore_elsewhere)
    }

    /// Returns whether some story begins with no other values than those in the file's lore.
    fn begins_with_own_values(&self) -> bool {
        let Some(card) = self.content.card() else { return false };
        let greetings = &card.greetings;
        !self.lacks_lore() && (greetings.is_empty() || !greetings.iter().all(|text| has_initial_data(text)))
    }

    /// Adds a finding, unless that text has one of its kind already.
    fn add(&mut self, part: Option<DocumentPart>, check: Check, message: Phrase) {
        let Some(finding) = part.map(|part| part.finding(check, message)) else { return };
        if self.report.findings.iter().all(|known| (known.check, &known.pointer) != (check, &finding.pointer)) {
            self.report.add_finding(Finding { line: line_in(&finding.message), ..finding });
        }
    }

    fn part_of(&self, piece: &PieceId) -> Option<DocumentPart> {
        let texts = &self.target.texts;
        let text = match piece.parts() {
            ("lore", _) => {
                let (part, _) = self.target.entries.iter().find(|(_, entry)| PieceId::lore(0, entry.uid) == *piece)?;
                return Some(part.member("content"));
            }
            ("text", index) => texts.get(index.parse::<usize>().ok()?),
            ("card", field) => texts.iter().find(|text| text.part.is_in(field)),
            ("greeting", number) => {
                let is_greeting = |part: &DocumentPart| part.is_in("first_mes") || part.is_in("alternate_greetings");
                let mut greetings = texts.iter().filter(|text| is_greeting(&text.part) && !text.text.trim().is_empty());
                greetings.nth(number.parse::<usize>().ok()?.checked_sub(1)?)
            }
            _ => None,
        };
        text.map(|text| text.part.clone())
    }

    fn part_of_script(&self, script: &Script) -> DocumentPart {
        let pointer = pointer_to(self.document, &script.content).unwrap_or_default();
        DocumentPart::new(phrase!("place-script", name = script.name), pointer)
    }
}

fn unreadable_values(problem: &PieceError) -> Phrase {
    phrase!("lint-initial-unreadable", detail = problem.detail)
}

fn refused_values(problem: &PieceError) -> Phrase {
    phrase!("lint-initial-refused", detail = problem.detail)
}

fn needs_download(script: &Script) -> bool {
    find_imports(script.source())
        .into_iter()
        .any(|import| Import::literal(import).is_none_or(|url| built_in_module(&url).is_none()))
}

/// Returns the line that a parser or the sandbox names in its message.
fn line_in(message: &Phrase) -> Option<usize> {
    regex!(r"\bline (\d+)").captures(&message.to_string())?[1].parse().ok()
}

/// Returns where a document has this text. Scripts are kept in several forms, and in folders.
fn pointer_to(value: &Value, text: &str) -> Option<String> {
    let below = |step: String, member: &Value| Some(format!("/{step}{}", pointer_to(member, text)?));
    match value {
        Value::String(own) => (own == text).then(String::new),
        Value::Array(items) => items.iter().enumerate().find_map(|(index, item)| below(index.to_string(), item)),
        Value::Object(members) => {
            members.iter().find_map(|(name, member)| below(name.replace('~', "~0").replace('/', "~1"), member))
        }
        _ => None,
    }
}

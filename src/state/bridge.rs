//! Answering what sandboxed code asks during a pass, and keeping its copy of the variables in step.

use serde_json::{Value, json};

use super::{Game, describe_books, describe_rules, describe_scripts, mvu};
use crate::chat::{Node, Scope, Variables};
use crate::content::{Book, CastEdit, Object};
use crate::sandbox::{Host, Question, Unanswered, compile_template};
use crate::text::{Expander, Template};

const MAX_EDITS: usize = 64;

/// All of a Session that sandboxed code can reach.
pub(super) struct Bridge<'a> {
    pub game: &'a Game,
    pub expander: Expander<'a>,
    /// The variables as the worker last had them.
    mirrored: Option<Variables>,
    /// The message being settled, once scripts may see it.
    pub arriving: Option<Node>,
    pub edits: Vec<CastEdit>,
}

impl<'a> Bridge<'a> {
    /// Returns a bridge to a worker that has none of the variables yet.
    pub fn new(game: &'a Game, expander: Expander<'a>) -> Self {
        Self { game, expander, mirrored: None, arriving: None, edits: Vec::new() }
    }

    /// Makes the next message carry every scope, to undo whatever the worker did to its copy.
    pub fn resend_all(&mut self) {
        self.mirrored = None;
    }

    fn messages(&self) -> impl Iterator<Item = &Node> {
        self.expander.scene.history.iter().map(|node| &**node).chain(&self.arriving)
    }

    fn compile(&mut self, source: &str) -> Result<Value, Unanswered> {
        let expansion = self.expander.expand_conditional(&Template::parse(source))?;
        Ok(json!(compile_template(&expansion.fragments().collect::<Vec<_>>())?))
    }
}

impl Host for Bridge<'_> {
    fn answer(&mut self, question: Question) -> Result<Value, Unanswered> {
        let game = self.game;
        match question {
            Question::MessageCount => Ok(self.messages().count().into()),
            Question::Messages { from, count } => {
                Ok(self.messages().skip(from).take(count).map(|node| json!(game.describe_message(node))).collect())
            }
            Question::Entry { book, entry } => {
                let entry = game.cast.books.get(book).and_then(|book| book.entries.get(entry));
                self.compile(entry.map_or("", |entry| &entry.content))
            }
            Question::Compile(text) => self.compile(&text),
            Question::Macros(text) => Ok(json!(self.expander.expand_conditional(&Template::parse(&text))?.text())),
            Question::ParseMessage { text, variables } => Ok(mvu::apply_text(&text, variables).into()),
            Question::Edit(_) if self.edits.len() >= MAX_EDITS => {
                Err(Unanswered::Error(format!("scripts can make at most {MAX_EDITS} edits for one message")))
            }
            Question::Edit(edit) => {
                self.edits.push(edit);
                Ok(Value::Null)
            }
            other => Ok(answer_about_cast(&other, game).unwrap_or_default()),
        }
    }

    fn changed_scopes(&mut self) -> Object {
        let variables = &self.expander.variables;
        let mirrored = self.mirrored.replace(variables.clone());
        let has_changed = |scope: &Scope| mirrored.as_ref().is_none_or(|mirrored| !variables.shares(*scope, mirrored));
        let changed = Scope::ALL.into_iter().filter(has_changed);
        changed.map(|scope| (scope.as_str().into(), variables[scope].clone().into())).collect()
    }

    fn receive_scopes(&mut self, scopes: Object) {
        for (name, variables) in scopes {
            if let Some(scope) = Scope::named(&name)
                && let Value::Object(variables) = variables
            {
                self.expander.overwrite(scope, variables);
            }
        }
        self.mirrored = Some(self.expander.variables.clone());
    }
}

/// Returns the answer, if the cast alone has it.
pub(super) fn answer_about_cast(question: &Question, game: &Game) -> Option<Value> {
    let cast = &game.cast;
    match question {
        Question::Module(name) => {
            let script = game.scripts.get(name).map(|script| script.source.as_str());
            Some(json!(script.or(cast.modules.get(name).map(|source| &**source))))
        }
        Question::Scripts => Some(json!(describe_scripts(cast))),
        Question::Books => Some(json!(describe_books(cast))),
        Question::Rules => Some(json!(describe_rules(cast))),
        Question::Titles => Some(cast.books.iter().map(titles).collect()),
        _ => None,
    }
}

fn titles(book: &Book) -> Value {
    let entries: Value = book.entries.iter().map(|entry| json!([entry.uid, entry.title])).collect();
    json!([book.name, entries])
}

//! What sandboxed code may ask of the proxy, and keeping its copy of the variables in step.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Game, mvu, script_id};
use crate::chat::{Category, Node, Origin, PieceId, Scope, Variables};
use crate::content::{Cast, Edit, Object};
use crate::sandbox::{Failure, Host, compile_template};
use crate::text::{Expander, Template};

const MAX_EDITS: usize = 64;

pub(super) struct Bridge<'a> {
    pub game: &'a Game,
    pub expander: Expander<'a>,
    /// The variables as the worker last had them.
    mirrored: Option<Variables>,
    /// The script whose code is running, which is the one to blame if the worker has to be killed.
    pub running: Option<PieceId>,
    /// The message being settled, once scripts may see it.
    pub arriving: Option<Node>,
    pub edits: Vec<Edit>,
}

/// Every message in either direction also carries the scopes that its sender changed.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Envelope {
    method: String,
    args: Vec<Value>,
    pub result: Value,
    variables: Object,
}

impl<'a> Bridge<'a> {
    pub fn new(game: &'a Game, expander: Expander<'a>) -> Self {
        Self { game, expander, mirrored: None, running: None, arriving: None, edits: Vec::new() }
    }

    pub fn changed_scopes(&mut self) -> Value {
        let (variables, mirrored) = (&self.expander.variables, self.mirrored.as_ref());
        let changed =
            Scope::ALL.into_iter().filter(|scope| mirrored.is_none_or(|mirrored| !variables.shares(*scope, mirrored)));
        let changed = changed.map(|scope| (scope.as_str(), variables[scope].clone())).collect();
        self.mirrored = Some(variables.clone());
        changed
    }

    /// Makes the next message carry every scope, to undo whatever the worker did to its copy.
    pub fn resend_all(&mut self) {
        self.mirrored = None;
    }

    pub fn open(&mut self, message: Value) -> Envelope {
        let mut envelope = Envelope::deserialize(message).unwrap_or_default();
        for (name, variables) in std::mem::take(&mut envelope.variables) {
            if let (Some(scope), Value::Object(variables)) = (Scope::named(&name), variables) {
                self.expander.overwrite(scope, variables);
            }
        }
        self.mirrored = Some(self.expander.variables.clone());
        envelope
    }

    fn respond(&mut self, method: &str, args: &[Value]) -> Result<Value, Failure> {
        let (cast, argument) = (&self.game.cast, |index: usize| args.get(index).unwrap_or(&Value::Null));
        let text = argument(0).as_str().unwrap_or_default();
        Ok(match method {
            "running" => {
                self.running =
                    self.game.scripts.iter().map(|script| &script.id).find(|id| id.as_str() == text).cloned();
                Value::Null
            }
            "module" => {
                let script = self.game.scripts.iter().find(|script| script.id.as_str() == text);
                json!(script.map(|script| script.source.as_str()).or(cast.modules.get(text).map(|source| &**source)))
            }
            "messages" => {
                let nodes = self.expander.scene.history.iter().map(|node| &**node).chain(&self.arriving);
                nodes.map(|node| describe_message(node, self.game)).collect()
            }
            "edit" if self.edits.len() < MAX_EDITS => {
                self.edits.push(
                    Edit::deserialize(argument(0))
                        .map_err(|error| Failure::new(Category::Exception, error.to_string()))?,
                );
                Value::Null
            }
            "books" => describe_books(cast),
            "rules" => describe_rules(cast),
            "scripts" => describe_scripts(cast),
            "titles" => cast
                .books
                .iter()
                .map(|book| {
                    json!([
                        book.name,
                        book.entries.iter().map(|entry| json!([entry.uid, entry.title])).collect::<Value>()
                    ])
                })
                .collect(),
            "entry" => {
                let index = |at| argument(at).as_u64().and_then(|index| usize::try_from(index).ok());
                let entry = index(0).zip(index(1)).and_then(|(book, entry)| cast.books.get(book)?.entries.get(entry));
                self.compile(entry.map_or("", |entry| &entry.content))?
            }
            "compile" => self.compile(text)?,
            "macros" => json!(self.expander.expand_conditional(&Template::parse(text))?.text()),
            "parseMessage" => {
                let variables = argument(0)["variables"].as_object().cloned().unwrap_or_default();
                mvu::apply_text(argument(0)["text"].as_str().unwrap_or_default(), variables).into()
            }
            _ => return Err(Failure::new(Category::Exception, format!("{method} works only on the stage"))),
        })
    }

    fn compile(&mut self, source: &str) -> Result<Value, Failure> {
        let expansion = self.expander.expand_conditional(&Template::parse(source))?;
        compile_template(&expansion.fragments().collect::<Vec<_>>()).map(|compiled| json!(compiled))
    }
}

impl Host for Bridge<'_> {
    fn answer(&mut self, question: Value) -> Value {
        let question = self.open(question);
        // The module loader asks from outside JavaScript, where nothing could take in the variables.
        match self.respond(&question.method, &question.args) {
            Ok(result) if question.method == "module" => json!({ "result": result }),
            Ok(result) => json!({ "result": result, "variables": self.changed_scopes() }),
            Err(failure) => json!({ "error": failure.detail }),
        }
    }
}

// The same descriptions go to scripts in the sandbox and on the stage.

pub fn describe_message(node: &Node, game: &Game) -> Value {
    let mut described = json!({ "role": node.message.role, "text": node.message.text });
    if let Origin::Greeting(index) = node.origin {
        let names = &game.vocabulary;
        let greetings = game.cast.card.greetings.iter();
        described["swipes"] = greetings.map(|text| Template::fill_names(text, &names.character, &names.user)).collect();
        described["swipe"] = index.into();
    }
    described
}

pub fn describe_books(cast: &Cast) -> Value {
    cast.books.iter().map(|book| json!({ "name": book.name, "entries": book.entries })).collect()
}

pub fn describe_rules(cast: &Cast) -> Value {
    cast.rules().map(|(owner, rule)| json!({ "owner": owner, "rule": rule })).collect()
}

pub fn describe_scripts(cast: &Cast) -> Value {
    cast.scripts()
        .map(|(owner, script)| json!({ "key": script_id(owner, script), "owner": owner, "script": script }))
        .collect()
}

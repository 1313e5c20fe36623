//! What a message does to the state, and what is stored of it.

use std::sync::{Arc, LazyLock};

use regex::Regex;
use serde_json::{Value, json};

use super::{Game, Pass, mvu};
use crate::chat::{Category, Change, Message, Node, Origin, PieceId, Problem, STAT_DATA, Scope, State};
use crate::content::{Edit, Object, Role};
use crate::sandbox::{Failure, Sandbox};
use crate::text::{Passage, Scene, Template, View};

/// How a message comes to be stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stored<'a> {
    /// Counted from 0.
    Greeting(usize),
    Message(Role),
    /// More of a reply. `earlier` is stored text, whose macros have run; `settled` is whether its commands have too.
    Continuation {
        earlier: &'a str,
        settled: bool,
    },
}

pub struct Settled {
    pub text: Arc<str>,
    pub state: State,
    /// The part of the change that the text's macros made.
    pub macro_writes: Vec<Change>,
    pub problems: Vec<Problem>,
    /// What scripts changed in the books, rules and scripts.
    pub edits: Vec<Edit>,
    /// Set if a schema script failed, so that the state was left as it was.
    pub failed_schema: Option<PieceId>,
}

static INITVAR: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?is)<initvar>(.*?)</initvar>").expect("a valid pattern"));
static ECHO: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?is)<status_current_variables?>.*?</status_current_variables?>").expect("a valid pattern")
});

/// The variables that a new Session starts with, before any greeting.
pub fn open_session(game: &Game, sandbox: &Sandbox, scene: Scene, blank: &State) -> Settled {
    let (cast, mut state) = (&game.cast, blank.clone());
    state.variables.replace(Scope::Character, cast.card.scripts.variables.clone());
    state.variables.replace(Scope::Preset, cast.preset.scripts.variables.clone());
    let own_data = cast.scripts().filter(|(_, script)| !script.data.is_empty());
    let own_data =
        own_data.map(|(owner, script)| (super::script_id(owner, script).to_string(), script.data.clone().into()));
    state.variables.replace(Scope::Script, own_data.collect());
    Pass::run(game, sandbox, scene, &state, |pass| {
        load_initial_data(pass, None);
        pass.load_scripts(true);
        conform(pass);
        finish(pass, &state, "".into())
    })
}

/// `scene.history` holds the messages before this one.
pub fn settle(game: &Game, sandbox: &Sandbox, scene: Scene, before: &State, text: &str, stored: Stored) -> Settled {
    Pass::run(game, sandbox, scene, before, |pass| {
        let role = if let Stored::Message(role) = stored { role } else { Role::Assistant };
        if !matches!(role, Role::User | Role::Assistant) {
            return finish(pass, before, text.into());
        }
        let text = prepare(pass, text, role, stored);
        let macro_writes = pass.state_after(before).changes_since(before);
        let (text, unsettled) = match stored {
            Stored::Continuation { earlier, settled } => {
                (format!("{earlier}{text}").into(), if settled { earlier.len() } else { 0 })
            }
            _ => (text, 0),
        };
        let origin = if let Stored::Greeting(index) = stored { Origin::Greeting(index) } else { Origin::Client };
        pass.bridge.arriving = Some(Node { origin, message: Message::new(role, Arc::clone(&text)), ..Node::default() });
        pass.load_scripts(false);
        if let Stored::Greeting(index) = stored {
            begin_with(pass, &text, index);
        }
        let rewritten = mvu::update(pass, &text[unsettled..], role == Role::Assistant);
        let text = rewritten
            .map_or_else(|| Arc::clone(&text), |rewritten| format!("{}{rewritten}", &text[..unsettled]).into());
        let position = scene.history.len();
        let events: &[&str] = match (stored, role) {
            (Stored::Greeting(_), _) => &["chat_id_changed", "message_swiped"],
            (_, Role::User) => &["message_sent"],
            _ => &["message_received", "generation_ended"],
        };
        events.iter().for_each(|event| drop(pass.emit(event, || json!([position]))));
        Settled { macro_writes, ..finish(pass, before, text) }
    })
}

/// Stored rules, then macros, once and never again. Only a greeting, which an author wrote, may hold EJS.
fn prepare(pass: &mut Pass, text: &str, role: Role, stored: Stored) -> Arc<str> {
    let text = if role == Role::Assistant { ECHO.replace_all(text, "") } else { text.into() };
    let text = pass.game().rules.apply_one(View::Stored, Passage::new(text.into(), role, None), pass.expander()).text;
    match (pass.expander().expand_conditional(&Template::parse(&text)), stored) {
        (Ok(expansion), Stored::Greeting(index)) => {
            let unrendered = expansion.text();
            pass.render(&PieceId::new("greeting", index + 1), Ok(expansion))
                .map_or(unrendered, |rendered| rendered.text)
        }
        (Ok(expansion), _) => expansion.text(),
        (Err(failure), _) => {
            pass.expander().setbacks.record(&PieceId::new("chat", "message"), failure);
            text
        }
    }
}

fn begin_with(pass: &mut Pass, greeting: &str, index: usize) {
    let blocks: Vec<_> = INITVAR.captures_iter(greeting).map(|block| block.extract::<1>().1[0]).collect();
    if !blocks.is_empty() {
        let id = PieceId::new("greeting", index + 1);
        let data = merge(pass, blocks.into_iter().map(|block| (&id, Ok(block.into()))));
        load_initial_data(pass, Some(data));
        conform(pass);
    }
    if pass.expander().variables.stat_data().is_some() {
        let variables = pass.expander().variables[Scope::Message].clone();
        if let Some(Value::Object(changed)) =
            pass.emit("mag_variable_initialized", || json!([variables, index])).and_then(mvu::first)
        {
            pass.expander().variables.replace(Scope::Message, changed);
        }
    }
}

/// A greeting's data stands in for that of the character's own book.
fn load_initial_data(pass: &mut Pass, from_greeting: Option<Object>) {
    let books = &pass.game().initial_data;
    if books.is_empty() && from_greeting.is_none() {
        return;
    }
    let mut data = from_greeting.clone().unwrap_or_default();
    for book in books.iter().filter(|book| !book.is_primary || from_greeting.is_none()) {
        let expand = |(id, template): &'_ (PieceId, Template)| {
            (id.clone(), pass.expander().expand(template).map(|text| text.text()))
        };
        let texts: Vec<_> = book.entries.iter().map(expand).collect();
        for (key, value) in merge(pass, texts.iter().map(|(id, text)| (id, text.clone()))) {
            data.entry(key).or_insert(value);
        }
    }
    mvu::initialize(pass.expander().variables.edit(Scope::Message), data);
}

fn merge<'t>(pass: &mut Pass, texts: impl Iterator<Item = (&'t PieceId, Result<Arc<str>, Failure>)>) -> Object {
    let mut merged = Value::Object(Object::new());
    for (id, text) in texts {
        match text
            .and_then(|text| mvu::parse_initial_data(&text).map_err(|problem| Failure::new(Category::Syntax, problem)))
        {
            Ok(data) => mvu::merge(&mut merged, data.into()),
            Err(failure) => pass.expander().setbacks.record(id, failure),
        }
    }
    serde_json::from_value(merged).unwrap_or_default()
}

/// Lets the card's schema fill in defaults.
fn conform(pass: &mut Pass) {
    if pass.has_schema() {
        let data = pass.expander().variables.stat_data().cloned().unwrap_or_else(|| json!({}));
        match mvu::conform(pass, data) {
            Ok(data) => drop(pass.expander().variables.edit(Scope::Message).insert(STAT_DATA.into(), data)),
            Err(issue) => pass
                .expander()
                .setbacks
                .record(&PieceId::new("state", "initial"), Failure::new(Category::Rejected, issue)),
        }
    }
}

fn finish(pass: &mut Pass, before: &State, text: Arc<str>) -> Settled {
    let state = pass.state_after(before);
    Settled {
        text,
        state,
        macro_writes: Vec::new(),
        edits: std::mem::take(&mut pass.bridge.edits),
        problems: pass.expander().setbacks.problems.clone(),
        failed_schema: pass.failed_schema().cloned(),
    }
}

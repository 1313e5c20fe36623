//! What a message does to the state, and what is stored of it.

use std::sync::Arc;

use regex::regex;
use serde_json::{Value, json};

use super::initial::{greeting_data, has_initial_data, initial_data};
use super::listeners::StartupWrites;
use super::tracker::{fit_to_tracker, keep_locked, note_message};
use super::{Game, Pass, Refusal, TrackedChanges, TrackerAnswer, UpdateReport, mvu};
use crate::chat::{Category, Change, Message, Node, NodeOrigin, PieceError, PieceId, STAT_DATA, Scope, State};
use crate::content::{CastEdit, Object, Role};
use crate::sandbox::{Failure, Sandbox, SandboxCall, SandboxDown};
use crate::text::{Passage, Scene, Template, View};
use crate::words::phrase;

/// How a message comes to be stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MessageKind<'a> {
    /// Counted from 0.
    Greeting(usize),
    /// A message from a client or a script.
    Message(Role),
    /// A model's story as a `ReplyReader` gave it. Its macros have been expanded, and made these writes.
    Reply { macro_writes: &'a [Change], earlier: EarlierHalf<'a>, tracked: TrackedReply<'a> },
}

/// What changes the state after a reply besides its own text, and what nothing may change.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct TrackedReply<'a> {
    pub answer: Option<&'a TrackerAnswer>,
    pub locks: &'a [String],
}

/// The stored text that a reply continues.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EarlierHalf<'a> {
    /// The reply is a new one.
    None,
    /// Its commands are to apply together with those that follow.
    Unsettled(&'a str),
    /// The state that is settled from has its commands applied already.
    Settled(&'a str),
}

/// A message as it is to be stored, and all that it did.
pub struct Settlement {
    pub text: Arc<str>,
    pub state: State,
    /// The part of the change that the text's macros made.
    pub macro_writes: Vec<Change>,
    pub problems: Vec<PieceError>,
    /// What scripts changed in the books, rules and scripts.
    pub edits: Vec<CastEdit>,
    /// Set if a schema script failed, so that the state was left as it was.
    pub failed_schema: Option<PieceId>,
    /// What became of the message's update commands.
    pub update: UpdateReport,
}

/// Returns the variables that a new Session starts with, before any greeting.
pub fn open_session(game: &Game, sandbox: &Sandbox, scene: Scene, blank: &State) -> Result<Settlement, SandboxDown> {
    let cast = &game.cast;
    let mut state = blank.clone();
    state.variables.replace(Scope::Global, cast.settings.global_variables.clone());
    state.variables.replace(Scope::Character, cast.card.scripts.variables.clone());
    state.variables.replace(Scope::Preset, cast.preset.scripts.variables.clone());
    let own_data = cast.scripts().filter(|(_, script)| !script.data.is_empty());
    let own_data =
        own_data.map(|(owner, script)| (PieceId::script(owner, script).to_string(), script.data.clone().into()));
    state.variables.replace(Scope::Script, own_data.collect());
    fit_to_tracker(game, &mut state);
    Pass::run(game, sandbox, scene, &state, |pass| {
        if let Some(data) = initial_data(game, None, pass.expander()) {
            mvu::initialize(pass.expander().variables.edit(Scope::Message), data);
        }
        pass.start_scripts(StartupWrites::Keep);
        fill_in_defaults(pass);
        finish(pass, &state, "".into())
    })
}

/// Works out what one message does to the state `before` it. `scene.history` holds the messages before this one.
pub fn settle(
    game: &Game,
    sandbox: &Sandbox,
    scene: Scene,
    before: &State,
    text: &str,
    stored: MessageKind,
) -> Result<Settlement, SandboxDown> {
    Pass::run(game, sandbox, scene, before, |pass| match stored {
        MessageKind::Greeting(index) => settle_greeting(pass, before, text, index),
        MessageKind::Message(Role::System | Role::Tool) => finish(pass, before, text.into()),
        MessageKind::Message(role) => {
            let text = apply_stored_rules(pass, text, role);
            let message = Message::new(role, expand_macros(pass, text));
            settle_message(pass, before, &message, EarlierHalf::None, TrackedReply::default())
        }
        MessageKind::Reply { macro_writes, earlier, tracked } => {
            if let Ok(written) = before.with_changes(macro_writes) {
                pass.expander().variables = written.variables;
            }
            let message = Message::new(Role::Assistant, apply_stored_rules(pass, text, Role::Assistant));
            settle_message(pass, before, &message, earlier, tracked)
        }
    })
}

/// Gives a sheet what the tracker has read between turns. Returns the changes that it refused.
pub fn apply_first_reading(game: &Game, state: &mut State, tracked: TrackedReply) -> Vec<Refusal> {
    let (Some(sheet), Some(patch)) = (game.tracking.sheet(), tracked.patch()) else { return Vec::new() };
    let before = state.variables.clone();
    let report = sheet.apply(state.variables.edit(Scope::Message).entry(STAT_DATA).or_insert(Value::Null), patch);
    keep_locked(tracked.locks, &before, &mut state.variables);
    note_message(game, state, Role::Assistant, tracked.answer, &UpdateReport::default());
    report.refusals
}

impl<'a> TrackedReply<'a> {
    fn patch(self) -> Option<&'a Object> {
        if let TrackedChanges::Patch(patch) = self.answer?.changes.as_ref()? { Some(patch) } else { None }
    }

    fn block(self) -> Option<&'a str> {
        if let TrackedChanges::Block(block) = self.answer?.changes.as_ref()? { Some(block) } else { None }
    }
}

/// Applies the tracker's patch to the sheet, and returns the changes that it refused.
fn patch_sheet(pass: &mut Pass, patch: &Object) -> Vec<Refusal> {
    let Some(sheet) = pass.game().tracking.sheet() else { return Vec::new() };
    let data = pass.expander().variables.edit(Scope::Message).entry(STAT_DATA).or_insert(Value::Null);
    let report = sheet.apply(data, patch);
    let unknown = report.unknown.iter().map(|path| Refusal::of(&path.to_string(), phrase!("tracker-unknown-key")));
    mvu::record_refusals(pass, report.refusals.iter().cloned().chain(unknown));
    report.refusals
}

/// Finishes settling a message whose rules and macros have run.
fn settle_message(
    pass: &mut Pass,
    before: &State,
    message: &Message,
    earlier: EarlierHalf,
    tracked: TrackedReply,
) -> Settlement {
    let macro_writes = pass.state_after(before).changes_since(before);
    let (done, unsettled) = match earlier {
        EarlierHalf::None => ("", message.text.to_string()),
        EarlierHalf::Unsettled(earlier) => ("", format!("{earlier}{}", message.text)),
        EarlierHalf::Settled(earlier) => (earlier, message.text.to_string()),
    };
    pass.bridge.arriving = Some(Node { message: message.with_text(format!("{done}{unsettled}")), ..Node::default() });
    pass.start_scripts(StartupWrites::Discard);
    let (mut update, rewritten) = mvu::update(pass, &unsettled, tracked.block().unwrap_or_default(), message.role);
    if let Some(patch) = tracked.patch() {
        update.refusals.extend(patch_sheet(pass, patch));
    }
    update.is_missing &= !matches!(earlier, EarlierHalf::Settled(_));
    let is_from_player = message.role == Role::User;
    announce(pass, if is_from_player { &["message_sent"] } else { &["message_received", "generation_ended"] });
    let text = format!("{done}{}", rewritten.unwrap_or(unsettled));
    keep_locked(tracked.locks, &before.variables, &mut pass.expander().variables);
    let mut settled = Settlement { macro_writes, update, ..finish(pass, before, text.into()) };
    note_message(pass.game(), &mut settled.state, message.role, tracked.answer, &settled.update);
    settled
}

/// Settles a greeting. Only that, which an author wrote, may hold EJS and the macros of scripts.
fn settle_greeting(pass: &mut Pass, before: &State, text: &str, index: usize) -> Settlement {
    let mut text =
        if pass.game().cast.is_group() { text.into() } else { apply_stored_rules(pass, text, Role::Assistant) };
    let expansion = pass.expander().expand_conditional(&Template::parse(&text));
    if let Ok(expansion) = &expansion {
        text = expansion.text();
    }
    if let Some(rendered) = pass.render(&PieceId::new("greeting", index + 1), expansion) {
        text = rendered.text;
    }
    let macro_writes = pass.state_after(before).changes_since(before);
    let message = Message::new(Role::Assistant, Arc::clone(&text));
    pass.bridge.arriving = Some(Node { origin: NodeOrigin::Greeting(index), message, ..Node::default() });
    if pass.game().has_scripts() {
        // A template may have read the messages before this one was among them.
        _ = pass.call(&SandboxCall::Forget { topic: "messages" });
    }
    pass.start_scripts(StartupWrites::KeepNew);
    let text = pass.expand_script_macros(&text).unwrap_or(text);
    begin_with(pass, &text, index);
    let (_, rewritten) = mvu::update(pass, &text, "", Role::Assistant);
    announce(pass, &["chat_id_changed", "message_swiped"]);
    Settlement { macro_writes, ..finish(pass, before, rewritten.map_or(text, Arc::from)) }
}

fn apply_stored_rules(pass: &mut Pass, text: &str, role: Role) -> Arc<str> {
    let echo = regex!(r"(?is)<status_current_variables?>.*?</status_current_variables?>");
    let text = if role == Role::Assistant { echo.replace_all(text, "") } else { text.into() };
    pass.game().rules.apply_one(View::Stored, Passage::new(text.into(), role, None), pass.expander()).text
}

/// Expands a message's macros, once and never again. Text whose macros fail stays as it is.
fn expand_macros(pass: &mut Pass, text: Arc<str>) -> Arc<str> {
    match pass.expander().expand_conditional(&Template::parse(&text)) {
        Ok(expansion) => expansion.text(),
        Err(failure) => {
            pass.expander().errors.record(&PieceId::new("chat", "message"), failure);
            text
        }
    }
}

/// Emits events whose argument is the id of the message being settled.
fn announce(pass: &mut Pass, events: &[&str]) {
    let position = pass.expander().scene.history.len();
    for event in events {
        pass.emit(event, || vec![json!(position)]);
    }
}

fn begin_with(pass: &mut Pass, greeting: &str, index: usize) {
    // In a group, the greetings before this one count too.
    let earlier = pass.expander().scene.history.iter().map(|node| &*node.message.text);
    let greetings: String = [greeting].into_iter().chain(earlier.rev()).collect();
    if has_initial_data(greeting)
        && let Some(own) = greeting_data(&greetings, index, pass.expander())
        && let Some(data) = initial_data(pass.game(), Some(own), pass.expander())
    {
        mvu::initialize(pass.expander().variables.edit(Scope::Message), data);
        fill_in_defaults(pass);
    }
    if pass.expander().variables.stat_data().is_some() {
        mvu::emit_with_variables(pass, "mag_variable_initialized", || vec![json!(index)]);
    }
}

/// Lets the card's schema complete the initial data.
fn fill_in_defaults(pass: &mut Pass) {
    if !pass.registrations.has_schema || pass.failed_schema().is_some() {
        return;
    }
    let data: Value = pass.expander().variables.stat_data().cloned().unwrap_or_else(|| json!({}));
    match mvu::conform(pass, data) {
        Ok(data) => _ = pass.expander().variables.edit(Scope::Message).insert(STAT_DATA.into(), data),
        Err(issue) => {
            let failure = Failure::new(Category::Rejected, issue);
            pass.expander().errors.record(&PieceId::new("state", "initial"), failure);
        }
    }
}

fn finish(pass: &mut Pass, before: &State, text: Arc<str>) -> Settlement {
    Settlement {
        text,
        state: pass.state_after(before),
        macro_writes: Vec::new(),
        edits: pass.take_edits(),
        problems: pass.expander().errors.problems.clone(),
        failed_schema: pass.failed_schema().cloned(),
        update: UpdateReport::default(),
    }
}

//! The part of a pass that runs the card's scripts: starting them, and calling what they have registered.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use super::Pass;
use super::pass::{FailedCall, Registrations};
use crate::chat::{Category, PieceId, Scope, Variables};
use crate::content::Role;
use crate::sandbox::{Failure, SandboxCall};
use crate::words::{Phrase, phrase};

/// Text that a script asked to have in the prompt.
#[derive(Debug, Deserialize)]
pub struct ScriptInjection {
    pub id: String,
    pub role: Role,
    pub content: Arc<str>,
    /// None if the text only wakes lore.
    pub depth: Option<usize>,
    pub is_scanned: bool,
}

/// What becomes of the writes that scripts make while they start, which they would repeat on each pass.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum StartupWrites {
    Keep,
    /// Edits and new variables are kept. This is for a greeting: the scripts have started once before, but only now
    /// can they see which one was chosen.
    KeepNew,
    Discard,
}

impl<'a> Pass<'a> {
    /// Starts every script that has not been halted.
    pub(super) fn start_scripts(&mut self, writes: StartupWrites) {
        let game = self.game();
        if !game.has_scripts() {
            return;
        }
        let variables = self.expander().variables.clone();
        let mut live = Vec::new();
        for script in &game.scripts.list {
            if !self.expander().errors.skips(&script.id) {
                live.push(&script.id);
            }
        }
        self.enter_sandbox();
        for script in live {
            if !self.registrations.started.contains(script) {
                self.call_scripts(&SandboxCall::Start { script });
            }
        }
        let game_state = Arc::clone(&self.game_state);
        self.call_scripts(&SandboxCall::Resume { injections: &game_state.injections });
        match writes {
            StartupWrites::Keep => {}
            StartupWrites::KeepNew => restore_existing(&mut self.expander().variables, &variables),
            StartupWrites::Discard => {
                self.expander().variables = variables;
                if !self.take_edits().is_empty() {
                    for topic in ["books", "rules", "scripts"] {
                        _ = self.call(&SandboxCall::Forget { topic });
                    }
                }
            }
        }
    }

    /// Tells scripts that a prompt is about to be built, and returns what they want in it.
    pub fn prepare_prompt(&mut self) -> Vec<ScriptInjection> {
        if !self.game().has_scripts() {
            return Vec::new();
        }
        self.start_scripts(StartupWrites::Discard);
        let generation = self.expander().scene.generation.as_str();
        for event in ["generation_started", "GENERATION_AFTER_COMMANDS"] {
            self.emit(event, || vec![json!(generation), json!({}), json!(false)]);
        }
        let listed = self.call_scripts(&SandboxCall::ListInjections {});
        let listed = listed.as_ref().and_then(Value::as_array).into_iter().flatten();
        listed.filter_map(|injection| ScriptInjection::deserialize(injection).ok()).collect()
    }

    /// Returns the schema script that failed in this pass, if any.
    pub(super) fn failed_schema(&self) -> Option<&'a PieceId> {
        let schemas = self.game().scripts.list.iter().filter(|script| script.registers_schema);
        schemas.map(|script| &script.id).find(|id| self.bridge.expander.errors.category_of(id).is_some())
    }

    /// Runs an event's listeners, and returns its arguments as they left them. `None` means no listener, or failure.
    pub(super) fn emit(&mut self, event: &str, arguments: impl FnOnce() -> Vec<Value>) -> Option<Value> {
        if !self.registrations.events.contains(event) {
            return None;
        }
        self.call_scripts(&SandboxCall::Emit { event, args: &arguments() })
    }

    /// Returns the data as the registered schema makes it, or why the schema refuses it.
    pub(super) fn validate(&mut self, data: &Value) -> Result<Value, Phrase> {
        let is_shared = self.game().cast.is_group();
        let mut verdict = self.call_scripts(&SandboxCall::Validate { data, is_shared }).unwrap_or_default();
        match verdict.get_mut("data") {
            Some(parsed) => Ok(parsed.take()),
            None => Err(verdict["issue"].as_str().map_or(phrase!("state-schema-failed"), Phrase::verbatim)),
        }
    }

    /// Returns the text after the macros that scripts have registered. Returns `None` if they change nothing.
    pub(super) fn expand_script_macros(&mut self, text: &str) -> Option<Arc<str>> {
        if !self.registrations.has_macros || text.is_empty() {
            return None;
        }
        let expanded = self.call_scripts(&SandboxCall::ExpandScriptMacros { text })?;
        expanded.as_str().filter(|expanded| *expanded != text).map(Arc::from)
    }

    /// Makes a call that runs scripts, and records their failures. Returns `None` if the call itself fails.
    pub(super) fn call_scripts(&mut self, call: &SandboxCall) -> Option<Value> {
        match self.call(call) {
            Ok(mut report) => {
                self.registrations = Registrations::deserialize(&report).unwrap_or_default();
                for (script, detail) in Vec::<(PieceId, String)>::deserialize(&report["failures"]).unwrap_or_default() {
                    self.expander().errors.record(&script, Failure::new(Category::Exception, Phrase::Verbatim(detail)));
                }
                report.get_mut("value").map(Value::take)
            }
            Err(failed) => {
                self.blame(call, failed);
                None
            }
        }
    }

    /// Records the failure against a script, and takes away all that it has registered.
    fn blame(&mut self, call: &SandboxCall, FailedCall { failure, script }: FailedCall) {
        let scripts = &self.game().scripts.list;
        let schema = scripts.iter().find(|script| script.registers_schema);
        let suspect = match call {
            SandboxCall::Start { script } => Some(*script),
            SandboxCall::Validate { .. } => schema.map(|script| &script.id),
            _ => None,
        };
        let Some(script) = script.as_ref().or(suspect).or(scripts.first().map(|first| &first.id)) else { return };
        self.expander().errors.record(script, failure);
        if let Ok(report) = self.call(&SandboxCall::Unload { script }) {
            self.registrations = Registrations::deserialize(&report).unwrap_or_default();
        }
    }
}

/// Gives every variable that was in `before` its old value back.
fn restore_existing(variables: &mut Variables, before: &Variables) {
    for scope in Scope::ALL {
        if !variables.shares(scope, before) {
            variables.edit(scope).extend(before[scope].clone());
        }
    }
}

//! One pass over a cast: one set of variables and, only if something needs it, one sandbox runtime.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value, json};

use super::Game;
use super::bridge::Bridge;
use crate::chat::{Category, Memory, PieceId, Scope, State, Variables};
use crate::content::Role;
use crate::sandbox::{Failure, Lease, Sandbox, compile_template, is_classic};
use crate::text::{Expander, Expansion, Scene, Setbacks};

/// Across all of a pass's pieces and reruns, so that a card with hundreds of slow ones still gets its turn.
const SANDBOX_TIME: Duration = Duration::from_secs(10);

pub struct Pass<'a> {
    pub(super) bridge: Bridge<'a>,
    sandbox: &'a Sandbox,
    worker: Worker<'a>,
    deadline: Instant,
    scripts: Scripts,
    memory: Arc<Memory>,
}

enum Worker<'a> {
    Unleased,
    Leased(Lease<'a>),
    Killed,
}

/// What the loaded scripts have registered.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Scripts {
    events: BTreeSet<String>,
    has_schema: bool,
    injections: Option<BTreeMap<String, Value>>,
}

/// A piece of the prompt, after macros and EJS.
#[derive(Debug, Default, Clone)]
pub struct Rendered {
    pub text: Arc<str>,
    pub moves: bool,
    pub shows_state: bool,
}

/// Text that a script asked to have in the prompt.
#[derive(Debug, Deserialize)]
pub struct Injected {
    pub id: String,
    pub role: Role,
    pub content: Arc<str>,
    /// None if the text only wakes lore.
    pub depth: Option<usize>,
    pub is_scanned: bool,
}

impl<'a> Pass<'a> {
    /// Runs `work`. A kill loses the runtime that later pieces rely on, so it runs again without the guilty piece.
    pub fn run<T>(
        game: &'a Game,
        sandbox: &'a Sandbox,
        scene: Scene<'a>,
        state: &State,
        mut work: impl FnMut(&mut Self) -> T,
    ) -> T {
        let deadline = Instant::now() + SANDBOX_TIME;
        let mut setbacks = Setbacks::with_halted(state.memory.halted.clone());
        loop {
            let mut expander = Expander::new(&game.vocabulary, scene, state);
            expander.setbacks = setbacks;
            let bridge = Bridge::new(game, expander);
            let (scripts, memory) = (Scripts::default(), Arc::clone(&state.memory));
            let mut pass = Self { bridge, sandbox, worker: Worker::Unleased, deadline, scripts, memory };
            let result = work(&mut pass);
            if !matches!(pass.worker, Worker::Killed) {
                return result;
            }
            setbacks = pass.bridge.expander.setbacks;
            setbacks.problems.retain(|problem| problem.category.is_runaway());
        }
    }

    pub fn game(&self) -> &'a Game {
        self.bridge.game
    }

    pub fn expander(&mut self) -> &mut Expander<'a> {
        &mut self.bridge.expander
    }

    /// `before`, with this pass's variables and what it learnt about runaways. A scope past the limits stays as it was.
    pub fn state_after(&mut self, before: &State) -> State {
        let expander = self.expander();
        for scope in Scope::ALL {
            if let Some(Err(problem)) = (!expander.variables.shares(scope, &before.variables))
                .then(|| Variables::check_scope(&expander.variables[scope]))
            {
                expander.variables.replace(scope, before.variables[scope].clone());
                expander
                    .setbacks
                    .record(&PieceId::new("state", scope.as_str()), Failure::new(Category::Output, problem));
            }
        }
        let mut state = State { variables: expander.variables.clone(), ..before.clone() };
        if state.memory.halted != expander.setbacks.halted {
            Arc::make_mut(&mut state.memory).halted.clone_from(&expander.setbacks.halted);
        }
        if let Some(injections) = self.scripts.injections.as_ref().filter(|now| **now != state.memory.injections) {
            Arc::make_mut(&mut state.memory).injections.clone_from(injections);
        }
        state
    }

    /// Runs the EJS in an expanded piece, if it has any. None if the piece fails, which is then recorded.
    pub fn render(&mut self, piece: &PieceId, expansion: Result<Expansion, Failure>) -> Option<Rendered> {
        let rendered = match expansion {
            Ok(plain) if !plain.has_ejs() => {
                Ok(Rendered { text: plain.text(), moves: plain.moves, shows_state: plain.shows_state })
            }
            Ok(_) if self.expander().setbacks.skips(piece) => return None,
            Ok(template) => self.render_template(&template),
            Err(failure) => Err(failure),
        };
        rendered.map_err(|failure| self.expander().setbacks.record(piece, failure)).ok()
    }

    fn render_template(&mut self, expansion: &Expansion) -> Result<Rendered, Failure> {
        let template = compile_template(&expansion.fragments().collect::<Vec<_>>())?;
        let text = self.call("render", &json!([template]))?;
        Ok(Rendered { text: text.as_str().unwrap_or_default().into(), moves: true, shows_state: expansion.shows_state })
    }

    /// Starts every script. Their start-up writes count only if `keeps_writes`, as they would repeat on each pass.
    pub(super) fn load_scripts(&mut self, keeps_writes: bool) {
        let (game, variables) = (self.game(), self.expander().variables.clone());
        for script in &game.scripts {
            if !self.expander().setbacks.skips(&script.id) {
                self.call_scripts(
                    "load",
                    &json!([script.id, is_classic(&script.source).then_some(&script.source)]),
                    Some(&script.id),
                );
            }
        }
        if !game.scripts.is_empty() {
            self.call_scripts("resume", &json!([self.memory.injections]), None);
        }
        if !keeps_writes {
            self.expander().variables = variables;
            self.bridge.edits.clear();
        }
    }

    /// The schema script that failed in this pass, if any.
    pub(super) fn failed_schema(&self) -> Option<&'a PieceId> {
        let failed = |id| self.bridge.expander.setbacks.category_of(id).is_some();
        self.game()
            .scripts
            .iter()
            .filter(|script| script.registers_schema)
            .map(|script| &script.id)
            .find(|id| failed(id))
    }

    pub(super) fn has_schema(&self) -> bool {
        self.scripts.has_schema
    }

    /// Runs an event's listeners, and gives its arguments as they left them. None if nobody listens, or on failure.
    pub(super) fn emit(&mut self, event: &str, arguments: impl FnOnce() -> Value) -> Option<Value> {
        self.scripts.events.contains(event).then(|| self.call_scripts("emit", &json!([event, arguments()]), None))?
    }

    /// The data as the registered schema makes it, or why the schema refuses it.
    pub(super) fn validate(&mut self, data: &Value) -> Result<Value, String> {
        let mut verdict = self.call_scripts("validate", &json!([data]), None).unwrap_or_default();
        verdict
            .get_mut("data")
            .map(Value::take)
            .ok_or_else(|| verdict["issue"].as_str().unwrap_or("the schema failed").into())
    }

    /// Tells scripts that a prompt is about to be built, and gives what they want in it.
    pub fn prepare_prompt(&mut self) -> Vec<Injected> {
        self.load_scripts(false);
        let generation = self.expander().scene.generation.as_str();
        for event in ["generation_started", "GENERATION_AFTER_COMMANDS"] {
            self.emit(event, || json!([generation, {}, false]));
        }
        let listed =
            (!self.game().scripts.is_empty()).then(|| self.call_scripts("injections", &json!([]), None)).flatten();
        let listed = listed.as_ref().and_then(Value::as_array).into_iter().flatten();
        listed.filter_map(|injection| Injected::deserialize(injection).ok()).collect()
    }

    fn call_scripts(&mut self, method: &str, args: &Value, script: Option<&PieceId>) -> Option<Value> {
        self.bridge.running = script.cloned();
        match self.call(method, args) {
            Ok(mut answer) => {
                self.scripts = Scripts::deserialize(&answer).unwrap_or_default();
                let failures = Vec::<(PieceId, String)>::deserialize(&answer["failures"]).unwrap_or_default();
                for (script, detail) in failures {
                    self.expander().setbacks.record(&script, Failure::new(Category::Exception, detail));
                }
                answer.get_mut("value").map(Value::take)
            }
            Err(failure) => {
                let blamed =
                    self.bridge.running.take().or_else(|| self.game().scripts.first().map(|first| first.id.clone()))?;
                self.expander().setbacks.record(&blamed, failure);
                // A script that failed half-way leaves nothing registered.
                _ = self.call("unload", &json!([blamed]));
                None
            }
        }
    }

    fn call(&mut self, method: &str, args: &Value) -> Result<Value, Failure> {
        let unavailable = |detail| Failure::new(Category::Unavailable, detail);
        if Instant::now() > self.deadline {
            return Err(unavailable("earlier pieces used up this turn's time"));
        }
        let mut request = json!({ "method": method, "args": args });
        if matches!(self.worker, Worker::Unleased) {
            self.worker = Worker::Leased(self.sandbox.lease()?);
            request["setting"] = self.setting();
        }
        let Worker::Leased(lease) = &mut self.worker else { return Err(unavailable("the worker was killed")) };
        request["variables"] = self.bridge.changed_scopes();
        let variables = self.bridge.expander.variables.clone();
        match lease.call(&request, &mut self.bridge) {
            Ok(answer) => Ok(self.bridge.open(answer).result),
            Err(failure) => {
                self.bridge.expander.variables = variables;
                self.bridge.resend_all();
                // Whatever filled the memory may still be holding it.
                if matches!(failure.category, Category::Killed | Category::Memory) {
                    self.worker = Worker::Killed;
                }
                Err(failure)
            }
        }
    }

    fn setting(&self) -> Value {
        let Expander { vocabulary, scene, .. } = &self.bridge.expander;
        json!({
            "character": vocabulary.character,
            "user": vocabulary.user,
            "primaryBook": self.game().cast.primary_book().map(|book| &book.name),
            "now": scene.moment.unix_ms,
            "seed": scene.moment.seed,
        })
    }
}

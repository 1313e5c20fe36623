//! One pass over a cast: one set of variables and, only if something needs it, one sandbox runtime.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;

use super::Game;
use super::bridge::Bridge;
use super::warm_up::warm_up;
use crate::chat::{Category, GameState, PieceId, Scope, State, Variables};
use crate::content::{CastEdit, Object};
use crate::sandbox::{CallError, Failure, Lease, Sandbox, SandboxCall, SandboxDown, compile_template};
use crate::text::{Expander, Expansion, PieceErrors, Scene};
use crate::words::phrase;

/// Across all of a pass's pieces and reruns, so that a card with hundreds of slow ones still gets its turn.
const PASS_CPU_TIME: Duration = Duration::from_secs(10);
/// How long to wait before each new try, when a worker was lost through no fault of the card.
const RETRY_PAUSES: [Duration; 3] = [Duration::ZERO, Duration::from_millis(100), Duration::from_millis(500)];

/// The evaluation of one prompt or one message.
pub struct Pass<'a> {
    pub(super) bridge: Bridge<'a>,
    pub(super) registrations: Registrations,
    pub(super) game_state: Arc<GameState>,
    sandbox: &'a Sandbox,
    runtime: PassRuntime<'a>,
    cpu_time_left: Duration,
}

enum PassRuntime<'a> {
    Unleased,
    Leased(Lease<'a>),
    /// A piece ran away with it.
    Ruined,
    Lost(SandboxDown),
}

/// What the scripts have registered, as of the last call.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Registrations {
    pub events: BTreeSet<String>,
    /// Some were started before the pass, in a runtime that was then saved.
    pub started: BTreeSet<PieceId>,
    pub has_schema: bool,
    pub has_macros: bool,
    /// How the injections differ from those made at the start. None until the scripts have all started.
    pub injections: Option<BTreeMap<String, Value>>,
}

/// A call that failed, and the script that was running, if any was.
pub(super) struct FailedCall {
    pub failure: Failure,
    pub script: Option<PieceId>,
}

/// A piece of the prompt, after macros and EJS.
#[derive(Debug, Default, Clone)]
pub struct RenderedPiece {
    pub text: Arc<str>,
    /// Whether it read something that depends on the turn.
    pub moves: bool,
    /// Whether it printed the whole of the game state.
    pub shows_state: bool,
}

impl<'a> Pass<'a> {
    /// Runs `work`, and returns its result.
    ///
    /// Later pieces rely on what earlier ones left in the runtime. So if a piece ruins it, `work` runs again without
    /// that piece, and if the worker is lost, it runs again as it was.
    pub fn run<T>(
        game: &'a Game,
        sandbox: &'a Sandbox,
        scene: Scene<'a>,
        state: &State,
        mut work: impl FnMut(&mut Self) -> T,
    ) -> Result<T, SandboxDown> {
        let mut errors = PieceErrors::with_halted(state.game.halted.clone());
        let mut cpu_time_left = PASS_CPU_TIME;
        let mut pauses = RETRY_PAUSES.into_iter();
        loop {
            let mut expander = Expander::new(&game.vocabulary, scene, state);
            expander.errors = errors.clone();
            let mut pass = Self {
                bridge: Bridge::new(game, expander),
                registrations: Registrations::default(),
                game_state: Arc::clone(&state.game),
                sandbox,
                runtime: PassRuntime::Unleased,
                cpu_time_left,
            };
            let result = work(&mut pass);
            match pass.runtime {
                PassRuntime::Unleased | PassRuntime::Leased(_) => return Ok(result),
                PassRuntime::Ruined => {
                    cpu_time_left = pass.cpu_time_left;
                    errors = pass.bridge.expander.errors;
                    errors.problems.retain(|problem| problem.category.is_runaway());
                }
                PassRuntime::Lost(down) => {
                    let Some(pause) = pauses.next() else {
                        tracing::warn!(cause = down.0, "the sandbox is down");
                        return Err(down);
                    };
                    tracing::warn!(cause = down.0, "a sandbox worker died or did not start; trying again");
                    std::thread::sleep(pause);
                }
            }
        }
    }

    /// Returns the game that this pass is over.
    pub fn game(&self) -> &'a Game {
        self.bridge.game
    }

    /// Takes what scripts have changed in the books, rules and scripts so far.
    pub fn take_edits(&mut self) -> Vec<CastEdit> {
        std::mem::take(&mut self.bridge.edits)
    }

    /// Returns what expands this pass's macros, and holds its variables and its problems.
    pub fn expander(&mut self) -> &mut Expander<'a> {
        &mut self.bridge.expander
    }

    /// Returns `before` with this pass's variables and halted pieces. A scope past the limits stays as it was.
    pub fn state_after(&mut self, before: &State) -> State {
        let expander = &mut self.bridge.expander;
        for scope in Scope::ALL {
            if !expander.variables.shares(scope, &before.variables)
                && let Err(problem) = Variables::check_scope(&expander.variables[scope])
            {
                expander.variables.replace(scope, before.variables[scope].clone());
                let piece = PieceId::new("state", scope.as_str());
                expander.errors.record(&piece, Failure::new(Category::Output, problem));
            }
        }
        let mut state = State { variables: expander.variables.clone(), ..before.clone() };
        if state.game.halted != expander.errors.halted {
            Arc::make_mut(&mut state.game).halted.clone_from(&expander.errors.halted);
        }
        if let Some(injections) = &self.registrations.injections
            && *injections != state.game.injections
        {
            Arc::make_mut(&mut state.game).injections.clone_from(injections);
        }
        state
    }

    /// Runs the EJS in an expanded piece, then the macros of scripts. Records a failure, and returns `None` for it.
    pub fn render(&mut self, piece: &PieceId, expansion: Result<Expansion, Failure>) -> Option<RenderedPiece> {
        let rendered = match expansion {
            Ok(plain) if !plain.has_ejs() => {
                Ok(RenderedPiece { text: plain.text(), moves: plain.moves, shows_state: plain.shows_state })
            }
            Ok(_) if self.expander().errors.skips(piece) => return None,
            Ok(template) => self.render_template(&template, &Object::new()),
            Err(failure) => Err(failure),
        };
        match rendered {
            Ok(rendered) => match self.expand_script_macros(&rendered.text) {
                Some(text) => Some(RenderedPiece { text, moves: true, ..rendered }),
                None => Some(rendered),
            },
            Err(failure) => {
                self.expander().errors.record(piece, failure);
                None
            }
        }
    }

    /// Runs a template, with the members of `data` as its local variables.
    pub(super) fn render_template(&mut self, expansion: &Expansion, data: &Object) -> Result<RenderedPiece, Failure> {
        let template = compile_template(&expansion.fragments().collect::<Vec<_>>())?;
        let text = self.call(&SandboxCall::Render { template: &template, data }).map_err(|call| call.failure)?;
        let text = text.as_str().unwrap_or_default().into();
        Ok(RenderedPiece { text, moves: true, shows_state: expansion.shows_state })
    }

    /// Leases a worker and gives it this Session, unless that has been done.
    pub(super) fn enter_sandbox(&mut self) {
        if !matches!(self.runtime, PassRuntime::Unleased) || self.cpu_time_left.is_zero() {
            return;
        }
        let moment = self.expander().scene.moment;
        let mut lease = match self.sandbox.lease(moment.offset) {
            Ok(lease) => lease,
            Err(down) => {
                self.runtime = PassRuntime::Lost(down);
                return;
            }
        };
        match warm_up(self.game(), &mut lease, &self.bridge.expander.errors.halted) {
            Ok(()) => {
                self.runtime = PassRuntime::Leased(lease);
                self.call_scripts(&SandboxCall::Begin { now: moment.unix_ms, seed: moment.seed });
            }
            Err(CallError::Piece { failure, script }) => match self.script_named(script) {
                Some(script) => {
                    self.cpu_time_left = self.cpu_time_left.saturating_sub(lease.cpu_time());
                    self.expander().errors.record(&script, failure);
                    self.runtime = PassRuntime::Ruined;
                }
                None => self.runtime = PassRuntime::Lost(SandboxDown("loading the libraries took too long".into())),
            },
            Err(CallError::Down(down)) => self.runtime = PassRuntime::Lost(down),
        }
    }

    /// Makes one call in the sandbox. One that fails writes no variables.
    pub(super) fn call(&mut self, call: &SandboxCall) -> Result<Value, FailedCall> {
        let unavailable = |detail| FailedCall { failure: Failure::new(Category::Unavailable, detail), script: None };
        self.enter_sandbox();
        if self.cpu_time_left.is_zero() {
            return Err(unavailable(phrase!("state-no-time-left")));
        }
        let PassRuntime::Leased(lease) = &mut self.runtime else {
            return Err(unavailable(phrase!("state-runs-again")));
        };
        let variables = self.bridge.expander.variables.clone();
        let spent_before = lease.cpu_time();
        let outcome = lease.call(call, &mut self.bridge);
        self.cpu_time_left = self.cpu_time_left.saturating_sub(lease.cpu_time() - spent_before);
        match outcome {
            Ok(result) => Ok(result),
            Err(CallError::Piece { failure, script }) => {
                self.bridge.expander.variables = variables;
                self.bridge.resend_all();
                // Whatever filled the memory may still be holding it.
                if matches!(failure.category, Category::Killed | Category::Memory) {
                    self.runtime = PassRuntime::Ruined;
                }
                Err(FailedCall { failure, script: self.script_named(script) })
            }
            Err(CallError::Down(down)) => {
                self.runtime = PassRuntime::Lost(down);
                Err(unavailable(phrase!("state-runs-again")))
            }
        }
    }

    fn script_named(&self, id: Option<String>) -> Option<PieceId> {
        self.game().scripts.get(&id?).map(|script| script.id.clone())
    }
}

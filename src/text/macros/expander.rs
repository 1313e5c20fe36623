//! The state that the templates of one pass share, and its budget of bytes.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::expansion::Expansion;
use super::names::Field;
use super::scene::{Resolved, Scene, Vocabulary};
use super::tree::Template;
use crate::chat::{Category, Dice, Scope, State, Variables};
use crate::sandbox::Failure;
use crate::text::PieceErrors;
use crate::words::phrase;

const MAX_BYTES_PER_TEMPLATE: usize = 2 << 20;
const MAX_BYTES_PER_PASS: usize = 32 << 20;

/// The result of a step of expansion. A failure is always the fault of the piece being expanded.
pub(super) type Result<T = ()> = std::result::Result<T, Failure>;

/// Expands the templates of one pass, in order, over one set of variables.
pub struct Expander<'a> {
    pub vocabulary: &'a Vocabulary,
    pub scene: Scene<'a>,
    pub variables: Variables,
    pub errors: PieceErrors,
    pub outlets: HashMap<String, Resolved>,
    pub fields: HashMap<Field, Resolved>,
    /// How many of the chat's messages the scene's history leaves out.
    pub omitted_messages: usize,
    /// What `{{summary}}` prints: the chronicle.
    pub summary: Arc<str>,
    /// Whether a template has printed the summary, so that it needs no other place.
    pub has_printed_summary: bool,
    /// What `{{authorsNote}}` prints.
    pub note: Arc<str>,
    /// Variables written in this pass from nothing that depends on the turn.
    pub(super) constants: HashSet<(Scope, String)>,
    pub(super) session_seed: u32,
    pub(super) dice: Dice,
    pass_bytes: usize,
    pub(super) walk: Walk<'a>,
}

/// The state of the template being expanded.
#[derive(Default)]
pub(super) struct Walk<'a> {
    pub result: Expansion,
    /// Inside a branch that was chosen by something that depends on the turn.
    pub is_conditional: bool,
    pub template_hash: u64,
    pub original: Option<&'a Template>,
    pub is_override: bool,
    pub captures: Vec<(String, String)>,
    pub open_fields: Vec<Field>,
    pub depth: usize,
    pub bytes: usize,
}

impl<'a> Expander<'a> {
    /// Creates an expander that begins with the variables and the halted pieces of `state`.
    pub fn new(vocabulary: &'a Vocabulary, scene: Scene<'a>, state: &State) -> Self {
        Self {
            vocabulary,
            scene,
            variables: state.variables.clone(),
            errors: PieceErrors::with_halted(state.game.halted.clone()),
            outlets: HashMap::new(),
            fields: HashMap::new(),
            omitted_messages: 0,
            summary: Arc::default(),
            has_printed_summary: false,
            note: Arc::default(),
            constants: HashSet::new(),
            session_seed: state.game.seed,
            dice: Dice::new(scene.moment.seed, "macros"),
            pass_bytes: 0,
            walk: Walk::default(),
        }
    }

    /// Notes that these variables now depend on the turn, whether or not they were written on this one.
    pub fn mark_turn_dependent<'n>(&mut self, variables: impl IntoIterator<Item = &'n (Scope, String)>) {
        for variable in variables {
            self.constants.remove(variable);
        }
    }

    /// Replaces a scope with what sandboxed code made of it.
    pub fn overwrite(&mut self, scope: Scope, variables: crate::content::Object) {
        let before = &self.variables[scope];
        self.constants.retain(|(own, name)| *own != scope || before.get(name) == variables.get(name));
        self.variables.replace(scope, variables);
    }

    /// Returns how many bytes of its budget this expander has used.
    pub fn spent_bytes(&self) -> usize {
        self.pass_bytes
    }

    /// Counts `bytes` against the template's budget and the pass's.
    pub(super) fn spend(&mut self, bytes: usize) -> Result {
        self.walk.bytes = self.walk.bytes.saturating_add(bytes);
        if self.walk.bytes <= MAX_BYTES_PER_TEMPLATE {
            self.pass_bytes += bytes;
        }
        if self.walk.bytes > MAX_BYTES_PER_TEMPLATE || self.pass_bytes > MAX_BYTES_PER_PASS {
            return Err(Failure::new(Category::Output, phrase!("failure-macros-large")));
        }
        Ok(())
    }

    /// Runs `step`, and also returns whether it read something that depends on the turn.
    pub(super) fn track_moves<T>(&mut self, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, bool)> {
        let moved_before = std::mem::take(&mut self.walk.result.moves);
        let value = step(self)?;
        let moved = self.walk.result.moves;
        self.walk.result.moves |= moved_before;
        Ok((value, moved))
    }
}

//! Walking a template, within limits of depth and size.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::expansion::{self, Span, SpanKind};
use super::parse::{Call, Node, collect_writes};
use super::{Expansion, Field, Resolved, Scene, Template, Vocabulary};
use crate::chat::{Category, Dice, Scope, State, Variables};
use crate::sandbox::Failure;
use crate::text::Setbacks;

const MAX_BYTES_PER_TEMPLATE: usize = 2 << 20;
const MAX_BYTES_PER_PASS: usize = 32 << 20;
/// What a call costs even if it prints nothing, which bounds how many there can be.
const BYTES_PER_CALL: usize = 16;
const MAX_DEPTH: usize = 96;

pub(super) type Result<T = ()> = std::result::Result<T, Failure>;

/// Expands the templates of one pass, in order, over one set of variables.
pub struct Expander<'a> {
    pub vocabulary: &'a Vocabulary,
    pub scene: Scene<'a>,
    pub variables: Variables,
    pub setbacks: Setbacks,
    pub outlets: HashMap<String, Resolved>,
    pub fields: HashMap<Field, Resolved>,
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
    depth: usize,
    bytes: usize,
}

impl<'a> Expander<'a> {
    pub fn new(vocabulary: &'a Vocabulary, scene: Scene<'a>, state: &State) -> Self {
        Self {
            vocabulary,
            scene,
            variables: state.variables.clone(),
            setbacks: Setbacks::with_halted(state.memory.halted.clone()),
            outlets: HashMap::new(),
            fields: HashMap::new(),
            constants: HashSet::new(),
            session_seed: state.memory.seed,
            dice: Dice::new(scene.moment.seed, "macros"),
            pass_bytes: 0,
            walk: Walk::default(),
        }
    }

    pub fn expand(&mut self, template: &Template) -> Result<Expansion> {
        self.run(template, Walk::default())
    }

    /// For a piece that is only there on some turns: whatever it writes depends on the turn.
    pub fn expand_conditional(&mut self, template: &Template) -> Result<Expansion> {
        self.run(template, Walk { is_conditional: true, ..Walk::default() })
    }

    pub fn expand_override(&mut self, template: &Template, original: &'a Template) -> Result<Expansion> {
        self.run(template, Walk { original: Some(original), is_override: true, ..Walk::default() })
    }

    pub fn expand_with_captures(&mut self, template: &Template, captures: Vec<(String, String)>) -> Result<Expansion> {
        self.run(template, Walk { captures, is_conditional: true, ..Walk::default() })
    }

    /// Notes that these variables now depend on the turn, whether or not they were written on this one.
    pub fn unsettle<'n>(&mut self, variables: impl IntoIterator<Item = &'n (Scope, String)>) {
        variables.into_iter().for_each(|variable| _ = self.constants.remove(variable));
    }

    /// Takes a scope as sandboxed code left it.
    pub fn overwrite(&mut self, scope: Scope, variables: crate::content::Object) {
        let before = &self.variables[scope];
        self.constants.retain(|(own, name)| *own != scope || before.get(name) == variables.get(name));
        self.variables.replace(scope, variables);
    }

    fn run(&mut self, template: &Template, walk: Walk<'a>) -> Result<Expansion> {
        self.walk = Walk { template_hash: template.hash, ..walk };
        let mut spans = Vec::new();
        self.write(&template.nodes, &mut spans)?;
        expansion::apply_trim_marks(&mut spans);
        Ok(Expansion { spans, ..std::mem::take(&mut self.walk.result) })
    }

    pub(super) fn spend(&mut self, bytes: usize) -> Result {
        self.walk.bytes = self.walk.bytes.saturating_add(bytes);
        if self.walk.bytes <= MAX_BYTES_PER_TEMPLATE {
            self.pass_bytes += bytes;
        }
        match self.walk.bytes > MAX_BYTES_PER_TEMPLATE || self.pass_bytes > MAX_BYTES_PER_PASS {
            true => Err(Failure::new(Category::Output, "its macros expand to too much text")),
            false => Ok(()),
        }
    }

    pub(super) fn write(&mut self, nodes: &[Node], output: &mut Vec<Span>) -> Result {
        for node in nodes {
            match node {
                Node::Text(text) => {
                    if self.walk.depth > 0 {
                        self.spend(text.len())?;
                    }
                    output.push(Span { text: Arc::clone(text), kind: SpanKind::Authored });
                }
                Node::Call(_) if self.walk.depth >= MAX_DEPTH => {
                    return Err(Failure::new(Category::Stack, "its macros are nested too deeply"));
                }
                Node::Call(call) => {
                    self.spend(BYTES_PER_CALL)?;
                    self.walk.depth += 1;
                    let value = self.call(call, output)?;
                    self.walk.depth -= 1;
                    self.spend(value.len())?;
                    output.extend((!value.is_empty()).then(|| Span { text: value.into(), kind: SpanKind::Value }));
                }
            }
        }
        Ok(())
    }

    pub(super) fn write_argument(&mut self, call: &Call, index: usize, output: &mut Vec<Span>) -> Result {
        let start = output.len();
        self.write(call.arguments.get(index).map_or(&[], Vec::as_slice), output)?;
        if !call.keeps_whitespace || index == 0 && call.arguments.len() > 1 {
            expansion::trim(&mut output[start..]);
        }
        Ok(())
    }

    pub(super) fn argument(&mut self, call: &Call, index: usize) -> Result<String> {
        let mut spans = Vec::new();
        self.write_argument(call, index, &mut spans)?;
        expansion::apply_trim_marks(&mut spans);
        Ok(expansion::join(&spans))
    }

    /// Runs an argument that is not printed, for the variables it writes.
    pub(super) fn discard_argument(&mut self, call: &Call, index: usize) -> Result {
        let mut writes = Vec::new();
        collect_writes(call.arguments.get(index).map_or(&[], Vec::as_slice), &mut writes);
        if !writes.is_empty() {
            let printed = std::mem::take(&mut self.walk.result);
            self.argument(call, index)?;
            self.walk.result = printed;
        }
        Ok(())
    }

    /// Runs `step`, and also gives whether it read something that depends on the turn.
    pub(super) fn tracked<T>(&mut self, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, bool)> {
        let moved_before = std::mem::take(&mut self.walk.result.moves);
        let value = step(self)?;
        let moved = self.walk.result.moves;
        self.walk.result.moves |= moved_before;
        Ok((value, moved))
    }
}

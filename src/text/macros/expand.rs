//! Walking a template, within limits of depth and size.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::expansion::{self, Span, SpanKind};
use super::logic::MacroDialect;
use super::parse::{MacroCall, TemplatePart, collect_writes};
use super::{Expansion, Field, Resolved, Scene, Template, Vocabulary};
use crate::chat::{Category, Dice, Scope, State, Variables};
use crate::sandbox::Failure;
use crate::text::Setbacks;

const MAX_BYTES_PER_TEMPLATE: usize = 2 << 20;
const MAX_BYTES_PER_PASS: usize = 32 << 20;
/// What a call costs even if it prints nothing, which bounds how many there can be.
const BYTES_PER_CALL: usize = 16;
const MAX_DEPTH: usize = 96;

/// Expanding fails only by the fault of the piece.
pub(super) type Result<T = ()> = std::result::Result<T, Failure>;

/// Expands the templates of one pass, in order, over one set of variables.
pub struct Expander<'a> {
    pub vocabulary: &'a Vocabulary,
    pub scene: Scene<'a>,
    pub variables: Variables,
    pub setbacks: Setbacks,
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
    depth: usize,
    bytes: usize,
}

impl<'a> Expander<'a> {
    /// An expander that begins with the variables and the halted pieces of `state`.
    pub fn new(vocabulary: &'a Vocabulary, scene: Scene<'a>, state: &State) -> Self {
        Self {
            vocabulary,
            scene,
            variables: state.variables.clone(),
            setbacks: Setbacks::with_halted(state.game.halted.clone()),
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

    /// Expands one template. Its writes show in [`Self::variables`] at once.
    pub fn expand(&mut self, template: &Template) -> Result<Expansion> {
        self.run(template, Walk::default())
    }

    /// Expands a piece that is only there on some turns, so that whatever it writes depends on the turn.
    pub fn expand_conditional(&mut self, template: &Template) -> Result<Expansion> {
        self.run(template, Walk { is_conditional: true, ..Walk::default() })
    }

    /// Expands a card's override, in which `{{original}}` stands for the preset's own text.
    pub fn expand_override(&mut self, template: &Template, original: &'a Template) -> Result<Expansion> {
        self.run(template, Walk { original: Some(original), is_override: true, ..Walk::default() })
    }

    /// Expands a rule's replacement, with the groups of one match by their names or numbers.
    pub fn expand_with_captures(&mut self, template: &Template, captures: Vec<(String, String)>) -> Result<Expansion> {
        self.run(template, Walk { captures, is_conditional: true, ..Walk::default() })
    }

    /// Notes that these variables now depend on the turn, whether or not they were written on this one.
    pub fn unsettle<'n>(&mut self, variables: impl IntoIterator<Item = &'n (Scope, String)>) {
        for variable in variables {
            self.constants.remove(variable);
        }
    }

    /// Takes a scope as sandboxed code left it.
    pub fn overwrite(&mut self, scope: Scope, variables: crate::content::Object) {
        let before = &self.variables[scope];
        self.constants.retain(|(own, name)| *own != scope || before.get(name) == variables.get(name));
        self.variables.replace(scope, variables);
    }

    /// How much of its budget this expander has used.
    pub fn spent_bytes(&self) -> usize {
        self.pass_bytes
    }

    fn run(&mut self, template: &Template, walk: Walk<'a>) -> Result<Expansion> {
        self.walk = Walk { template_hash: template.hash, ..walk };
        let mut spans = Vec::new();
        self.write(&template.nodes, &mut spans)?;
        expansion::apply_trim_marks(&mut spans);
        Ok(Expansion { spans, ..std::mem::take(&mut self.walk.result) })
    }

    /// Counts so many bytes against the template's budget and the pass's.
    pub(super) fn spend(&mut self, bytes: usize) -> Result {
        self.walk.bytes = self.walk.bytes.saturating_add(bytes);
        if self.walk.bytes <= MAX_BYTES_PER_TEMPLATE {
            self.pass_bytes += bytes;
        }
        if self.walk.bytes > MAX_BYTES_PER_TEMPLATE || self.pass_bytes > MAX_BYTES_PER_PASS {
            return Err(Failure::new(Category::Output, "its macros expand to too much text"));
        }
        Ok(())
    }

    /// Expands the nodes onto the end of `output`.
    pub(super) fn write(&mut self, nodes: &[TemplatePart], output: &mut Vec<Span>) -> Result {
        for node in nodes {
            match node {
                TemplatePart::Text(text) => {
                    if self.walk.depth > 0 {
                        self.spend(text.len())?;
                    }
                    output.push(Span { text: Arc::clone(text), kind: SpanKind::Authored });
                }
                TemplatePart::Call(_) if self.walk.depth >= MAX_DEPTH => {
                    return Err(Failure::new(Category::Stack, "its macros are nested too deeply"));
                }
                TemplatePart::Call(call) => {
                    self.spend(BYTES_PER_CALL)?;
                    self.walk.depth += 1;
                    let value = self.call(call, output)?;
                    self.walk.depth -= 1;
                    self.spend(value.len())?;
                    if !value.is_empty() {
                        output.push(Span { text: value.into(), kind: SpanKind::Value });
                    }
                }
            }
        }
        Ok(())
    }

    /// Expands one argument, trimmed, onto the end of `output`. A missing one is empty.
    pub(super) fn write_argument(&mut self, call: &MacroCall, index: usize, output: &mut Vec<Span>) -> Result {
        let start = output.len();
        self.write(call.arguments.get(index).map_or(&[], Vec::as_slice), output)?;
        // `#` keeps a block's white space in SillyTavern, but in RisuAI it only marks a block.
        let keeps_whitespace = call.keeps_whitespace && self.vocabulary.dialect == MacroDialect::SillyTavern;
        if !keeps_whitespace || index == 0 && call.arguments.len() > 1 {
            expansion::trim(&mut output[start..]);
        }
        Ok(())
    }

    /// One argument, expanded and trimmed.
    pub(super) fn argument(&mut self, call: &MacroCall, index: usize) -> Result<String> {
        let mut spans = Vec::new();
        self.write_argument(call, index, &mut spans)?;
        expansion::apply_trim_marks(&mut spans);
        Ok(expansion::join(&spans))
    }

    /// Runs an argument that is not printed, for the variables it writes.
    pub(super) fn discard_argument(&mut self, call: &MacroCall, index: usize) -> Result {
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

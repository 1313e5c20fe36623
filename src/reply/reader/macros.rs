//! Expanding the macros in a reply as it arrives, so that the client is shown exactly what is stored.

use std::sync::Arc;

use crate::chat::{Change, Generation, Moment, Node, State};
use crate::content::Role;
use crate::reply::Flow;
use crate::text::{Expander, MacroExtent, Scene, Template, Vocabulary, next_macro};

/// Once macros have read and printed this much, the rest stay as text.
const MAX_SPENT_BYTES: usize = 8 << 20;

/// Holds text back from the beginning of a macro to its end.
#[derive(Clone)]
pub(super) struct ReplyMacros {
    vocabulary: Arc<Vocabulary>,
    /// The few messages of the history that some macro prints.
    recent: Vec<Arc<Node>>,
    omitted_messages: usize,
    moment: Moment,
    generation: Generation,
    before: State,
    /// The state with what the macros have written so far.
    state: State,
    spent_bytes: usize,
    held: String,
}

impl ReplyMacros {
    /// Creates a step whose macros read `state` and the last messages of `scene`.
    pub fn new(vocabulary: Arc<Vocabulary>, scene: Scene, state: &State) -> Self {
        let Scene { history, moment, generation, .. } = scene;
        let newest = |role: Role| (0..history.len()).rev().filter(move |index| history[*index].message.role == role);
        let mut indexes: Vec<usize> = newest(Role::User).take(2).chain(newest(Role::Assistant).take(1)).collect();
        indexes.extend(history.len().checked_sub(1));
        indexes.sort_unstable();
        indexes.dedup();
        Self {
            vocabulary,
            recent: indexes.iter().map(|index| Arc::clone(&history[*index])).collect(),
            omitted_messages: history.len() - indexes.len(),
            moment,
            generation,
            before: state.clone(),
            state: state.clone(),
            spent_bytes: 0,
            held: String::new(),
        }
    }

    /// Takes more text, and returns as much as can be expanded now.
    pub fn push(&mut self, text: &str, flow: Flow) -> String {
        let held = std::mem::take(&mut self.held) + text;
        let mut expanded = String::new();
        let mut rest = held.as_str();
        loop {
            let (plain, extent) = next_macro(rest);
            expanded.push_str(&rest[..plain]);
            rest = &rest[plain..];
            let length = match extent {
                MacroExtent::Whole(length) => length,
                MacroExtent::Unfinished if flow == Flow::End => rest.len(),
                MacroExtent::Unfinished | MacroExtent::Nothing => break,
            };
            expanded.push_str(&self.expand(&rest[..length]));
            rest = &rest[length..];
        }
        self.held = rest.into();
        expanded
    }

    /// Returns an expander over the variables as the macros have left them.
    pub fn expander(&self) -> Expander<'_> {
        let scene = Scene { generation: self.generation, ..Scene::between_turns(&self.recent, self.moment) };
        let mut expander = Expander::new(&self.vocabulary, scene, &self.state);
        expander.omitted_messages = self.omitted_messages;
        expander
    }

    /// Returns what the macros have written.
    pub fn writes(&self) -> Vec<Change> {
        self.state.changes_since(&self.before)
    }

    fn expand(&mut self, source: &str) -> Arc<str> {
        if self.spent_bytes > MAX_SPENT_BYTES {
            return source.into();
        }
        // Each macro gets dice of its own.
        self.moment.seed = self.moment.seed.wrapping_add(1);
        // The expander is to have the only copy of the variables, or each write would copy a whole scope.
        let variables = std::mem::take(&mut self.state.variables);
        let mut expander = self.expander();
        expander.variables = variables;
        let expansion = expander.expand(&Template::parse(source));
        let spent_bytes = expander.spent_bytes();
        self.state.variables = expander.variables;
        self.spent_bytes += spent_bytes;
        expansion.map_or_else(|_| source.into(), |expansion| expansion.text())
    }
}

//! From a cast, a history, a state and a moment to a prompt.
//!
//! Everything is evaluated once, in the order its author meant. A layout then only moves finished pieces.

mod block;
mod compiled;
mod examples;
mod fit;
mod history;
mod layout;
mod lore;
mod modules;
mod own_text;
mod whitespace;

#[cfg(test)]
mod tests;

use std::sync::Arc;

use crate::chat::{ClientText, Generation, Memory, Moment, Node, Problem, Prompt, State, Target, WrittenLore};
use crate::sandbox::Sandbox;
use crate::state::Pass;
use crate::text::Scene;
pub use compiled::CompiledCast;
pub use fit::DoesNotFit;
pub use lore::{LoreVerdict, Verdicts};

#[derive(Clone, Copy)]
pub struct Input<'a> {
    /// Ends with the message to answer or, when continuing, the reply to continue.
    pub history: &'a [Arc<Node>],
    pub state: &'a State,
    pub moment: Moment,
    pub generation: Generation,
    pub target: &'a Target,
    /// The client's own system messages, joined.
    pub client_text: &'a str,
    /// How many messages to leave out at the start, even if they would fit.
    pub cut: usize,
}

pub struct Assembly {
    pub prompt: Prompt,
    /// With the writes made during assembly. They count only once the reply is committed.
    pub state: State,
    pub written_lore: Vec<WrittenLore>,
    pub verdicts: Verdicts,
    pub problems: Vec<Problem>,
}

pub fn assemble(cast: &CompiledCast, sandbox: &Sandbox, input: Input) -> Result<Assembly, DoesNotFit> {
    let Input { history, moment, generation, target, .. } = input;
    let scene = Scene { history, moment, generation, target: Some(target) };
    Pass::run(&cast.game, sandbox, scene, input.state, |pass| {
        let mut memory = Memory::clone(&input.state.memory);
        note_client_text(&mut memory.client_text, input.client_text);

        let injected = pass.prepare_prompt();
        let lines = history::lines(cast, pass);
        let fields = modules::resolve_fields(pass);
        let lore = lore::activate(cast, pass, &lines, &injected, &mut memory);
        let blocks = modules::evaluate(cast, pass, &fields, &lore.active, injected);
        let mut plan = layout::arrange(cast, pass, blocks, &mut memory);
        let kept = fit::fit(&mut plan, &lines, input.cut, target, &mut memory)?;
        let (prompt, written_lore) = plan.into_prompt(cast, kept, generation);

        let mut state = pass.state_after(input.state);
        memory.halted.clone_from(&state.memory.halted);
        memory.injections.clone_from(&state.memory.injections);
        if memory != *state.memory {
            state.memory = memory.into();
        }
        let problems = pass.expander().setbacks.problems.clone();
        Ok(Assembly { prompt, state, written_lore, verdicts: lore.verdicts, problems })
    })
}

fn note_client_text(known: &mut ClientText, text: &str) {
    if known.text.as_deref() != Some(text) {
        *known = ClientText { has_changed: known.text.is_some(), text: Some(text.into()) };
    }
}

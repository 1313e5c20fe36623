//! From a cast, a history, a state, the story's settings and the record of a turn to a prompt.
//!
//! Everything is evaluated once, in the order its author meant. A layout then only moves finished pieces.

mod anchors;
mod block;
mod chain;
mod chronicle;
mod client_text;
mod compiled;
mod depth_steps;
mod examples;
mod fields;
mod fit;
mod game_rules;
mod game_state;
mod history;
mod layout;
mod lore;
mod modules;
mod nesting;
mod note;
mod output;
mod own_text;
mod plan;
mod preset;
mod quotes;
mod rehearsal;
mod shape;
mod tagged;
mod texts;
mod window;
mod wording;

#[cfg(test)]
mod tests;

use std::sync::Arc;

use crate::chat::{
    CacheLifetime, ClientPrompt, Generation, LayoutState, Node, PieceError, Prompt, Recollection, State, StorySettings,
    Timers, TurnRecord, WrittenLore,
};
use crate::content::{CastEdit, Layout};
use crate::recall::{Cuts, TurnMemory};
use crate::sandbox::{Sandbox, SandboxDown};
use crate::state::{Game, Pass};
use crate::text::Scene;
pub use chain::call_chain;
use client_text::ClientPieces;
pub use client_text::update_client_text;
pub use compiled::CompiledCast;
pub use fit::DoesNotFit;
pub use history::TOKENS_PER_MESSAGE;
pub use lore::{LoreVerdict, Verdict, Verdicts};
pub use quotes::RecalledQuotes;
pub use rehearsal::Rehearsal;
pub use tagged::TaggedText;
pub use wording::WordingCache;

/// All that a prompt depends on, besides its cast.
#[derive(Clone, Copy)]
pub struct PromptInputs<'a> {
    /// From the greeting to the message to answer, the reply to continue or the last result of a call chain.
    pub history: &'a [Arc<Node>],
    pub state: &'a State,
    pub settings: &'a StorySettings,
    pub record: &'a TurnRecord,
    /// None if no chat client has sent anything on this branch.
    pub client_text: Option<&'a ClientPrompt>,
    /// Where to look for quotes and chapters. With None, those in the record are used.
    pub memory: Option<&'a TurnMemory>,
    pub wordings: &'a WordingCache,
}

/// A prompt, and what came of building it.
pub struct Assembly {
    /// In the shape that the record's target asks for.
    pub prompt: Prompt,
    /// With the writes made during assembly. They count only once the reply is committed.
    pub state: State,
    /// What this prompt wrote into the history, to be stored with the reply.
    pub written_lore: Vec<WrittenLore>,
    /// Why each lore entry is in the prompt or out of it.
    pub verdicts: Verdicts,
    /// The texts on how a card's own state changes, if a second call may need them.
    pub game_rules: Vec<Arc<str>>,
    /// The pieces that failed and were left out.
    pub problems: Vec<PieceError>,
    /// What scripts changed in the books, rules and scripts. It counts from the next prompt on.
    pub edits: Vec<CastEdit>,
    /// The tokens that are left for the reply beside this prompt, if it is known what the upstream takes.
    pub reply_room: Option<usize>,
    /// What its cache marks are to ask for.
    pub cache_lifetime: CacheLifetime,
    /// The passages that the prompt quotes.
    pub recalled: RecalledQuotes,
    /// Where the history begins, and where it soon will.
    pub cuts: Cuts,
    recollection: Recollection,
    /// Whether `{{summary}}` printed a chronicle that this turn's cut then changed.
    has_stale_summary: bool,
}

/// Why there is no prompt.
#[derive(Debug, thiserror::Error)]
pub enum AssemblyError {
    #[error(transparent)]
    DoesNotFit(#[from] DoesNotFit),
    #[error(transparent)]
    Sandbox(#[from] SandboxDown),
}

impl Assembly {
    /// Adds to the record what a replay needs, and what the provider's count will be compared with.
    pub fn complete(&self, record: &mut TurnRecord) {
        record.estimated_tokens = window::estimate_prompt(&self.prompt).unwrap_or(0);
        record.recollection = self.recollection.clone();
    }
}

/// Builds the prompt of a turn. Playing a turn and inspecting it both come here.
pub fn build_prompt(cast: &CompiledCast, sandbox: &Sandbox, inputs: PromptInputs) -> Result<Assembly, AssemblyError> {
    let first = run_pass(cast, sandbox, inputs)?;
    if !first.has_stale_summary {
        return Ok(first);
    }
    // Macros run before fitting, so they run again with the cut already made.
    let mut state = inputs.state.clone();
    Arc::make_mut(&mut state.layout).take_cut_from(&first.state.layout);
    let mut second = run_pass(cast, sandbox, PromptInputs { state: &state, ..inputs })?;
    second.recollection.chronicle = second.recollection.chronicle.or(first.recollection.chronicle);
    Ok(second)
}

fn run_pass(cast: &CompiledCast, sandbox: &Sandbox, inputs: PromptInputs) -> Result<Assembly, AssemblyError> {
    let TurnRecord { moment, generation, ref target, .. } = *inputs.record;
    let history = &inputs.history[..inputs.history.len() - call_chain(inputs.history).len()];
    let scene = Scene { history, moment, generation, target: Some(target) };
    Ok(Pass::run(&cast.game, sandbox, scene, inputs.state, |pass| assemble(pass, cast, inputs))??)
}

fn assemble<'a>(pass: &mut Pass<'a>, cast: &'a CompiledCast, inputs: PromptInputs<'a>) -> Result<Assembly, DoesNotFit> {
    let record = inputs.record;
    let mut timers = inputs.state.game.timers.clone();
    let mut layout_state = LayoutState::clone(&inputs.state.layout);
    if let Some(sent) = inputs.client_text {
        layout_state.client_text = update_client_text(&layout_state.client_text, sent);
    }
    let client = ClientPieces::new(&layout_state.client_text, cast);
    chronicle::follow_edits(inputs, &mut layout_state);
    let story = chronicle::story_so_far(&layout_state, &record.target);
    pass.expander().summary = Arc::clone(&story);
    let by_meaning = inputs.memory.map_or(&record.recollection.lore, |turn_memory| &turn_memory.lore);
    let mut recollection = Recollection { lore: by_meaning.clone(), ..Recollection::default() };

    let injected = pass.prepare_prompt();
    let mut lines = history::lines(cast, pass, record, inputs.wordings);
    let fields = fields::resolve(pass, client.description());
    let mut lore = lore::activate(cast, pass, &lines, &injected, &recollection.lore, &mut timers, &layout_state);
    let game_rules = take_game_rules(&cast.game, inputs.state, &mut lore, &fields);
    let note = note::evaluate(pass, inputs.settings.note.as_ref());
    let blocks = modules::evaluate(cast, pass, &fields, &lore.active, note, injected);
    let mut plan = layout::arrange(cast, pass, blocks, client, inputs, &mut layout_state);
    plan.set_story(Arc::clone(&story));
    match cast.layout() {
        Layout::Auto => depth_steps::hold_back(cast, pass, inputs, &mut lines, &mut layout_state),
        Layout::Append => lore::copies::restore(cast, pass, inputs.state, &lore, &plan, &mut lines),
        Layout::Cached | Layout::Authored => {}
    }

    let chain_start = lines.len();
    lines.extend(call_chain(inputs.history).iter().map(|node| history::Line::of_call_chain(node)));
    let fitted = fit::fit(cast, &mut plan, &mut lines, inputs, &mut layout_state)?;
    chronicle::mark_cut(inputs, &mut layout_state);
    let (lines, chain) = lines.split_at_mut(chain_start);
    recollection.quotes = quotes::choose(lines, fitted.cuts, fitted.recall_tokens, &cast.game.vocabulary, inputs);
    let recalled = RecalledQuotes::new(&recollection.quotes, lines, &cast.game.vocabulary);
    plan.background.push(recalled.to_block());
    if layout_state.chronicle != inputs.state.layout.chronicle {
        recollection.chronicle = Some(layout_state.chronicle.clone());
    }
    let has_stale_summary = pass.expander().has_printed_summary && plan.story != story;

    let cuts = Cuts { lacks_chapters: layout_state.lacks_chapters, ..fitted.cuts };
    let cut = cuts.current;
    if cast.layout() == Layout::Auto {
        anchors::place(&mut plan, cast, lines, cut, fitted.is_uncached, &mut layout_state);
    }
    let mut written_lore = lore::copies::complete(&mut lines[cut..], std::mem::take(&mut plan.appendable));
    // A continued reply keeps what was written before it, and nothing can be written inside it.
    if record.generation == Generation::Continue {
        plan.background.insert(0, output::lore_block(&std::mem::take(&mut written_lore)));
    }
    let prefill = std::mem::take(&mut plan.prefill);
    let prompt = output::write(plan, cast, lines, cut, &written_lore);
    let mut prompt = shape::shape(prompt, prefill, record, cast.cast().settings.continue_mode);
    prompt.messages.extend(chain.iter().map(chain::to_message));
    lore.check_verdicts_against(&prompt);
    Ok(Assembly {
        reply_room: fitted.window.and_then(|window| window.left_beside(&prompt)),
        cache_lifetime: record.cache.lifetime,
        prompt,
        state: state_after(pass, inputs.state, timers, layout_state),
        written_lore,
        verdicts: lore.verdicts,
        game_rules,
        problems: pass.expander().errors.problems.clone(),
        edits: pass.take_edits(),
        recalled,
        cuts,
        recollection,
        has_stale_summary,
    })
}

/// Returns the rules that a second call may need. Those that are only for the tracker leave the `lore`.
fn take_game_rules(game: &Game, state: &State, lore: &mut lore::Lore, fields: &fields::Fields) -> Vec<Arc<str>> {
    let is_tracked = game.is_tracked(state);
    let is_needed = game.has_own_state(state) && (is_tracked || game.cast.settings.repair_updates);
    let Some(data) = state.variables.stat_data().filter(|_| is_needed) else { return Vec::new() };
    let rules = game_rules::choose(lore, fields, data);
    if is_tracked {
        lore.leave_updates_to_tracker();
    }
    rules
}

/// Joins what the pass wrote with what assembly wants to remember.
fn state_after(pass: &mut Pass, before: &State, timers: Timers, layout_state: LayoutState) -> State {
    let mut state = pass.state_after(before);
    if timers != state.game.timers {
        Arc::make_mut(&mut state.game).timers = timers;
    }
    if layout_state != *state.layout {
        state.layout = layout_state.into();
    }
    state
}

//! Replies that are not stored: a draft of the player's line, and what a card's script asks a model for.

use std::sync::Arc;

use crate::assemble::{PromptInputs, TaggedText, WordingCache, build_prompt};
use crate::chat::{Ending, Instruction};
use crate::live::{Branch, Engine};
use crate::memory::Chores;
use crate::reply::{ReplyContext, ReplyReader};
use crate::text::Scene;
use crate::turn::{ReplyCollector, ReplyOptions, ReplySink, ReplyText, Result, gather_memory, new_record, send};
use crate::upstream::route::Route;

/// Has the model write from the branch's tip, and changes nothing.
///
/// A draft of the player's line is read like a reply, with the roles exchanged. A script gets the raw text.
pub(super) async fn draft(
    branch: &Branch,
    options: &ReplyOptions,
    route: &Route,
    engine: &Engine,
    chores: &Chores,
    client: &ReplySink,
) -> Result<(ReplyText, Ending)> {
    let history = branch.history();
    let mut record = new_record(branch, options, route);
    let turn_memory = gather_memory(branch, &history, &mut record, route, chores).await?;
    let memory = Some(&turn_memory);
    let client_text = options.client_text.as_deref();
    let wordings = &WordingCache::default();
    let Branch { state, settings, .. } = branch;
    let inputs = PromptInputs { history: &history, state, settings, record: &record, client_text, memory, wordings };
    let assembly = engine.pass(&branch.cast, |sandbox| build_prompt(&branch.cast.compiled, sandbox, inputs)).await?;
    client.note_upstream(route.name());
    let mut completion = client.unless_gone(send(branch, options, &assembly, route, client)).await??;

    let game = branch.cast.game();
    let is_for_player = matches!(options.instruction, Some(Instruction::Impersonate(_)));
    let reader = (is_for_player && !route.is_preview()).then(|| {
        let characters = game.vocabulary.members.iter().chain([&game.vocabulary.character]);
        ReplyReader::new(ReplyContext {
            game,
            tags: Arc::clone(branch.cast.held_tags(&branch.state)),
            tagged: TaggedText::of(&assembly.prompt, &branch.cast.compiled),
            scene: Scene::between_turns(&history, record.moment),
            state: &assembly.state,
            speaker: &game.vocabulary.user,
            others: &characters.map(|name| &**name).collect::<Vec<_>>(),
            earlier: "",
        })
    });
    let mut collector = ReplyCollector { reader, is_streamed: !is_for_player, ..ReplyCollector::default() };
    let outcome = client.unless_gone(collector.read(&mut completion, engine, client)).await.flatten();
    let (text, _) = collector.finish(engine).await;
    outcome.map(|()| (text, completion.ending().clone()))
}

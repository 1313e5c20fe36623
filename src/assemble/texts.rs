//! The texts of a cast that can reach the model, for searching them before any turn.

use crate::content::Cast;

/// Returns the instructions and descriptions that a prompt can hold, unevaluated.
pub(super) fn prompt_texts(cast: &Cast) -> impl Iterator<Item = &String> {
    let card = &cast.card;
    let fields = [
        &card.description,
        &card.personality,
        &card.scenario,
        &card.system_prompt,
        &card.post_history_instructions,
        &card.depth_prompt.text,
    ];
    let modules = cast.preset.modules.iter().filter(|module| module.enabled).map(|module| &module.content);
    let entries = cast.books.iter().flat_map(|book| &book.entries).filter(|entry| entry.enabled);
    let depth_prompts = cast.roster.depth_prompts.iter().map(|prompt| &prompt.text);
    fields.into_iter().chain(depth_prompts).chain(modules).chain(entries.map(|entry| &entry.content))
}

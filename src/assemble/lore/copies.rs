//! The copies of lore that `append` has written into the history, and whether each is still current.

use std::collections::{HashMap, HashSet};

use super::{Lore, with_prompt_rules};
use crate::assemble::CompiledCast;
use crate::assemble::block::Piece;
use crate::assemble::history::Line;
use crate::assemble::plan::Plan;
use crate::chat::{State, WrittenLore};
use crate::state::Pass;
use crate::text::Expander;

/// Gives each line the copies that were written before it, less those whose entry would not read so today.
pub fn restore(cast: &CompiledCast, pass: &mut Pass, state: &State, lore: &Lore, plan: &Plan, lines: &mut [Line]) {
    let awake: HashSet<_> = lore.active.iter().map(|active| &active.piece.id).collect();
    let appendable: HashMap<_, _> = plan.appendable.iter().map(|piece| (&piece.id, &piece.text)).collect();
    // What the macros of a sleeping entry write is thrown away.
    let mut scratch = Expander::new(&cast.game.vocabulary, pass.expander().scene, state);
    scratch.errors = pass.expander().errors.clone();
    scratch.fields = pass.expander().fields.clone();
    scratch.variables = pass.expander().variables.clone();
    let mut is_current = |copy: &&WrittenLore| {
        if awake.contains(&copy.piece) {
            return appendable.get(&copy.piece) == Some(&&copy.text);
        }
        let Some(entry) = cast.lore.entry(&copy.piece).filter(|entry| !entry.is_personal) else { return false };
        let Ok(expansion) = scratch.expand_conditional(&entry.template) else { return false };
        *with_prompt_rules(entry, expansion.text(), &cast.game.rules, &mut scratch).text == *copy.text
    };
    for line in lines {
        line.lore = line.node.lore.iter().filter(&mut is_current).cloned().collect();
    }
}

/// Leaves these lines one copy of each entry, and returns the `appendable` lore that they lack.
pub fn complete(lines: &mut [Line], appendable: Vec<Piece>) -> Vec<WrittenLore> {
    let mut held = HashSet::new();
    for line in lines {
        line.lore.retain(|copy| held.insert(copy.piece.clone()));
    }
    let lacking = appendable.into_iter().filter(|piece| !held.contains(&piece.id));
    lacking.map(|piece| WrittenLore { piece: piece.id, text: piece.text }).collect()
}

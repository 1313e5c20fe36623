//! Inclusion groups, of which only one entry may be active.

use std::collections::HashSet;

use super::Candidate;
use crate::assemble::lore::entry::IndexedEntry;
use crate::assemble::lore::verdict::{Verdict, Verdicts};
use crate::chat::Dice;

/// Leaves one candidate of each group, or none if the group has an active entry already.
pub(super) fn choose<'a>(
    candidates: &mut Vec<Candidate<'a>>,
    active: impl Iterator<Item = &'a IndexedEntry>,
    dice: &mut Dice,
    verdicts: &mut Verdicts,
) {
    let taken: HashSet<_> = active.flat_map(|entry| &entry.source.group.names).collect();
    let mut seen = HashSet::new();
    let names = candidates.iter().flat_map(|candidate| &candidate.entry.source.group.names);
    let names: Vec<_> = names.filter(|name| seen.insert(*name)).collect();
    for name in names {
        let is_member = |candidate: &Candidate| candidate.entry.source.group.names.contains(name);
        let members: Vec<_> = candidates.iter().filter(|candidate| is_member(candidate)).collect();
        let winner = if taken.contains(name) { None } else { winner(members, dice) };
        candidates.retain(|candidate| {
            let stays =
                !is_member(candidate) || candidate.verdict == Verdict::Sticky || Some(candidate.entry.number) == winner;
            if !stays {
                verdicts.set(candidate.entry, Verdict::LostInGroup(name.as_str().into()));
            }
            stays
        });
    }
}

fn winner(mut members: Vec<&Candidate>, dice: &mut Dice) -> Option<usize> {
    if members.iter().any(|member| member.verdict == Verdict::Sticky) {
        return None;
    }
    let best = members.iter().map(|member| member.score).max()?;
    members.retain(|member| !member.entry.source.group.scored || member.score == best);
    let entries = || members.iter().map(|member| member.entry);
    let weight = |entry: &IndexedEntry| entry.source.group.weight.max(0.0);
    let by_weight = || {
        let mut roll = dice.fraction() * entries().map(weight).sum::<f64>();
        let drawn = entries().find(|entry| {
            roll -= weight(entry);
            roll < 0.0
        });
        drawn.or(entries().next())
    };
    entries().find(|entry| entry.source.group.overrides).or_else(by_weight).map(|entry| entry.number)
}

//! Rolling dice, for `{{roll}}` and for `/rp roll`.

mod formula;
#[cfg(test)]
mod tests;

use regex::{Regex, regex};
use unicode_normalization::UnicodeNormalization;

use crate::chat::{Dice, Roll};
use crate::words::{Phrase, phrase};
use formula::{Formula, Operand, ValueOf};

/// What advantage is rolled with if no dice are named.
const USUAL_DICE: &str = "1d20";

/// What follows `/rp roll`: `DICE [adv|dis] [vs N] [ACTION]`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DiceCheck {
    formula: Formula,
    edge: Option<Edge>,
    target: Option<Operand>,
    /// What the player tries. It may be empty.
    pub action: String,
}

/// Which of two throws counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Edge {
    Advantage,
    Disadvantage,
}

impl DiceCheck {
    /// Reads a command's argument, or says what is wrong with it.
    pub fn parse(argument: &str) -> Result<Self, Phrase> {
        let mut rest = argument.trim();
        let mut edge = take_edge(&mut rest);
        let has_dice = edge.is_none() || regex!(r"^(?i:d?[0-9０-９%])").is_match(rest);
        let count = take(&mut rest, regex!(r"^([0-9]+)\s+([dD][0-9%])")).unwrap_or_default();
        let mut written = count.to_owned() + if has_dice { take_sum(&mut rest)? } else { USUAL_DICE };
        edge = edge.or_else(|| take_edge(&mut rest));
        if edge.is_some() && regex!(r"^(?:[+＋]|-\s*[0-9])").is_match(rest) {
            written += take_sum(&mut rest)?;
        }
        let formula = Formula::parse(&written)?;
        let target = take_target(&mut rest)?;
        edge = edge.or_else(|| take_edge(&mut rest));
        // What is left of a formula must not cost a turn as the player's line.
        if regex!(r"^(?:[+＋<>=≤]|[0-9]*[dD][0-9]+\b)").is_match(rest) {
            return Err(phrase!("dice-unreadable"));
        }
        let action = rest.strip_prefix("- ").unwrap_or(rest).trim().into();
        Ok(Self { formula, edge, target, action })
    }

    /// Makes the roll. Fails if it names a variable that holds no number.
    pub fn roll(&self, dice: &mut Dice, value_of: ValueOf) -> Result<Roll, Phrase> {
        let mut throw = self.formula.throw(dice, value_of)?;
        let mut formula = self.formula.to_string();
        if let Some(edge) = self.edge {
            let mut other = self.formula.throw(dice, value_of)?;
            if (other.total > throw.total) == (edge == Edge::Advantage) {
                std::mem::swap(&mut throw, &mut other);
            }
            throw.working = format!("{} ({})", throw.working, other.working);
            formula += if edge == Edge::Advantage { " adv" } else { " dis" };
        }
        let target = self.target.as_ref().map(|target| target.value(value_of)).transpose()?;
        if throw.working == format!("[{}]", throw.total) {
            throw.working.clear();
        }
        Ok(Roll { formula, total: throw.total, target, working: throw.working })
    }
}

/// Returns what `{{roll}}` prints. As in SillyTavern, that is nothing for a space or for dice of two kinds.
pub fn roll_for_macro(formula: &str, dice: &mut Dice) -> Option<i64> {
    let parsed = Formula::parse(formula).ok().filter(|parsed| parsed.is_simple() && !formula.contains(' '))?;
    parsed.throw(dice, &|_| Err(phrase!("dice-unreadable"))).ok().map(|throw| throw.total)
}

/// A dash with space on both sides opens the action, unless a number follows it.
fn take_sum<'a>(rest: &mut &'a str) -> Result<&'a str, Phrase> {
    let sum = regex!(
        r"(?x)^([^\s+＋,:，：-]* (?: (?:\s*[+＋]\s* | \s*-\s+[0-9] | \s*-) [^\s+＋,:，：-]* )*?)
        (?: \s*[,:，：]\s* | \s+([^\s+＋-] | -\s+[^\s0-9]) | \s*$ )"
    );
    take(rest, sum).ok_or(phrase!("dice-unreadable"))
}

fn take_target(rest: &mut &str) -> Result<Option<Operand>, Phrase> {
    let target = regex!(
        r"(?x)^(?i:vs\.?|dc|ｖｓ|ｄｃ|>=|≥) (\s*-?[0-9０-９]+ | \s+[^\s,:，：]+) (?: \s*[,:，：]\s* | \s+ | $ | (\p{Han}) )"
    );
    let read = |written: &str| Operand::parse(&written.trim().nfkc().collect::<String>());
    take(rest, target).map(|written| read(written).ok_or(phrase!("dice-unreadable-target"))).transpose()
}

fn take_edge(rest: &mut &str) -> Option<Edge> {
    let edge =
        regex!(r"^(?i:(?:with\s+)?(adv|advantage|dis|disadv|disadvantage|优势|劣势))(?:[,:，：]\s*|\s+|$|([+＋]))");
    Some(if take(rest, edge)?.starts_with(['a', 'A', '优']) { Edge::Advantage } else { Edge::Disadvantage })
}

/// Takes a match off the start of `rest`, and returns its first group. A second group only looks ahead.
fn take<'a>(rest: &mut &'a str, pattern: &Regex) -> Option<&'a str> {
    let found = pattern.captures(rest)?;
    let taken = found.get(1)?.as_str();
    *rest = &rest[found.get(2).map_or(found.get_match().end(), |next| next.start())..];
    Some(taken)
}

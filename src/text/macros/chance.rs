//! Dice formulas and lists of choices.

use crate::chat::Dice;

const MAX_DICE: u32 = 1_000;

/// Rolls `2d6+1`, `d20`, or a bare number of sides.
pub fn roll(formula: &str, dice: &mut Dice) -> Option<i64> {
    let formula = formula.to_lowercase();
    let (count, rest) = formula.split_once('d').unwrap_or(("", &formula));
    let (sides, bonus) = rest.split_at(rest.find(['+', '-']).unwrap_or(rest.len()));
    let count = if count.is_empty() { 1 } else { count.parse().ok().filter(|count| (1..=MAX_DICE).contains(count))? };
    let sides = sides.parse::<u32>().ok().filter(|sides| *sides > 0)?;
    let bonus = if bonus.is_empty() { 0 } else { bonus.parse::<i32>().ok()? };
    Some((0..count).map(|_| dice.below(sides as usize) as i64 + 1).sum::<i64>() + i64::from(bonus))
}

/// Splits at commas, except those written `\,`.
pub fn split_list(list: &str) -> Vec<String> {
    let mut previous = ' ';
    let is_separator = move |letter| std::mem::replace(&mut previous, letter) != '\\' && letter == ',';
    list.split(is_separator).map(|choice| choice.trim().replace("\\,", ",")).collect()
}

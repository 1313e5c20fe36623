//! The target for what follows `/rp roll`.

use std::ops::RangeInclusive;

use regex::regex;

use crate::chat::{Dice, Roll};
use crate::text::DiceCheck;

/// What every variable holds.
const VARIABLE: i64 = 3;

/// Asserts that a roll is the same for the same seed, lies within its formula's bounds, and can be read from a reply.
pub fn dice(argument: &str) {
    let Ok(check) = DiceCheck::parse(argument) else { return };
    assert!(argument.trim_end().ends_with(&check.action));
    let roll = |seed| check.roll(&mut Dice::new(seed, "fuzz"), &|_| Ok(VARIABLE)).expect("every variable is a number");
    for seed in 0..4 {
        let first = roll(seed);
        assert_eq!(roll(seed), first);
        assert!(bounds(&first.formula).contains(&first.total), "{first}");
        assert_eq!(Roll::shown_in(&format!("`{first}`")), Some(Roll { working: String::new(), ..first }));
    }
}

/// Returns the totals that a formula can give, going only by how it is shown to the player.
fn bounds(formula: &str) -> RangeInclusive<i64> {
    let sum = formula.trim_end_matches(" adv").trim_end_matches(" dis");
    let (mut least, mut most) = (0, 0);
    for term in regex!(r"(-?)([^+-]+)").captures_iter(sum) {
        let (low, high) = bounds_of_term(&term[2]).into_inner();
        let is_negative = !term[1].is_empty();
        least += if is_negative { -high } else { low };
        most += if is_negative { -low } else { high };
    }
    least..=most
}

fn bounds_of_term(term: &str) -> RangeInclusive<i64> {
    let Some(pool) = regex!(r"^([0-9]+)d([0-9]+)(?:k[hl]([0-9]+))?$").captures(term) else {
        let value = term.parse().unwrap_or(VARIABLE);
        return value..=value;
    };
    let number = |group| pool.get(group).map(|digits| digits.as_str().parse::<i64>().expect("it fits"));
    let (kept, sides) = number(3).or(number(1)).zip(number(2)).expect("the pattern has both");
    kept..=kept * sides
}

//! RisuAI's conditions and sums, in which true is `1` and false is `0`.

use regex::{Captures, regex};

use super::expander::{Expander, Result};
use super::names::{Comparison, LogicTest};
use super::scene::MacroDialect;
use super::variables::parse_number;
use crate::chat::{Scope, number};
use crate::text::evaluate_sum;

/// Each test's word in `#when`, and its symbol in a sum. In a sum, the earlier ones bind less tightly.
const OPERATORS: [(&str, &str, LogicTest); 8] = [
    ("or", "||", LogicTest::Or),
    ("and", "&&", LogicTest::And),
    ("isnot", "!=", LogicTest::Compare(Comparison::NotEqual)),
    ("is", "==", LogicTest::Compare(Comparison::Equal)),
    (">=", ">=", LogicTest::Compare(Comparison::GreaterOrEqual)),
    ("<=", "<=", LogicTest::Compare(Comparison::LessOrEqual)),
    (">", ">", LogicTest::Compare(Comparison::Greater)),
    ("<", "<", LogicTest::Compare(Comparison::Less)),
];
const MAX_SUM_BYTES: usize = 1 << 10;

impl LogicTest {
    /// Returns whether the test holds. `Not` looks only at `left`.
    pub fn holds(self, left: &str, right: &str) -> bool {
        let is_true = |text| MacroDialect::Risu.is_true(text);
        match self {
            Self::Compare(comparison) => comparison.holds(left, right, parse_number),
            Self::And => is_true(left) && is_true(right),
            Self::Or => is_true(left) || is_true(right),
            Self::Not => !is_true(left),
        }
    }
}

impl Expander<'_> {
    /// Returns the value of `{{? …}}`, in which `$name` is a chat variable. What is not a sum is `NaN`.
    pub(super) fn calculate(&mut self, written: &str) -> Result<String> {
        let value_of = |found: &Captures| {
            let value = found.get(1).and_then(|name| self.read(Scope::Chat, name.as_str()));
            format!("({})", value.as_deref().and_then(parse_number).unwrap_or(0.0))
        };
        let mut sum = regex!(r"\$(\w+)|null").replace_all(written, value_of).into_owned();
        if sum.len() > MAX_SUM_BYTES {
            return Ok("NaN".into());
        }
        // Innermost parentheses that are not a function's.
        while let Some(group) = regex!(r"(^|\W)\(([^()]*)\)").captures(&sum)
            && let Some(value) = evaluate(&group[2])
        {
            self.spend(sum.len())?;
            let range = group.get_match().range();
            sum = format!("{}{}{value}{}", &sum[..range.start], &group[1], &sum[range.end..]);
        }
        Ok(evaluate(&sum).map_or_else(|| "NaN".into(), |value| number(value).to_string()))
    }

    /// Returns whether the condition of a `#when` holds. Its words are read from the right, as in `not::a::is::b`.
    pub(super) fn when(&mut self, mut words: Vec<String>) -> bool {
        let mut value = words.pop().unwrap_or_default();
        while let Some(operator) = words.pop() {
            let logic = OPERATORS.iter().find(|(word, ..)| *word == operator).map(|(.., logic)| *logic);
            let holds = match (operator.as_str(), logic) {
                (_, Some(logic)) => logic.holds(&words.pop().unwrap_or_default(), &value),
                ("not", _) => LogicTest::Not.holds(&value, ""),
                ("var", _) => MacroDialect::Risu.is_true(&self.read(Scope::Chat, &value).unwrap_or_default()),
                ("vis" | "visnot", _) => {
                    let stored = self.read(Scope::Chat, &words.pop().unwrap_or_default());
                    (stored.as_ref() == Some(&value)) == (operator == "vis")
                }
                _ => continue,
            };
            value = u8::from(holds).to_string();
        }
        MacroDialect::Risu.is_true(&value)
    }
}

/// Evaluates a sum that may compare and combine others.
fn evaluate(sum: &str) -> Option<f64> {
    let split = OPERATORS.iter().find_map(|(_, symbol, logic)| Some((sum.rsplit_once(symbol)?, *logic)));
    let at_single_equals = || Some((sum.rsplit_once('=')?, LogicTest::Compare(Comparison::Equal)));
    if let Some(((left, right), logic)) = split.or_else(at_single_equals) {
        let holds = logic.holds(&number(evaluate(left)?).to_string(), &number(evaluate(right)?).to_string());
        return Some(f64::from(holds));
    }
    match sum.trim_start().strip_prefix('!') {
        Some(negated) => Some(f64::from(evaluate(negated)? == 0.0)),
        None => evaluate_sum(sum),
    }
}

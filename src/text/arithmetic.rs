//! The sums that models and cards write in place of a number.

const MAX_NESTING: usize = 32;

/// Returns the value of a sum such as `Math.max(0, 50 - 7 * 2)`, or `None` if the text is anything else.
pub fn evaluate_sum(text: &str) -> Option<f64> {
    // An unquoted date is a date, not a subtraction.
    if text.len() == "2024-03-05".len() && text.parse::<jiff::civil::Date>().is_ok() {
        return None;
    }
    let mut parser = SumParser { rest: text, depth: 0 };
    let value = parser.sum()?;
    (parser.rest.trim().is_empty() && value.is_finite()).then(|| round_sum(value))
}

/// Rounds to twelve significant digits, so that 0.1 + 0.7 is 0.8.
pub fn round_sum(value: f64) -> f64 {
    format!("{value:.11e}").parse().unwrap_or(value)
}

struct SumParser<'a> {
    rest: &'a str,
    depth: usize,
}

impl SumParser<'_> {
    fn eat(&mut self, symbol: &str) -> bool {
        let Some(rest) = self.rest.trim_start().strip_prefix(symbol) else { return false };
        self.rest = rest;
        true
    }

    fn sum(&mut self) -> Option<f64> {
        let mut value = self.product()?;
        loop {
            if self.eat("+") {
                value += self.product()?;
            } else if self.eat("-") {
                value -= self.product()?;
            } else {
                return Some(value);
            }
        }
    }

    fn product(&mut self) -> Option<f64> {
        let mut value = self.signed()?;
        loop {
            if self.eat("*") {
                value *= self.signed()?;
            } else if self.eat("/") {
                value /= self.signed()?;
            } else if self.eat("%") {
                let divisor = self.signed()?;
                value -= divisor * (value / divisor).floor();
            } else {
                return Some(value);
            }
        }
    }

    fn signed(&mut self) -> Option<f64> {
        self.depth += 1;
        if self.depth >= MAX_NESTING {
            return None;
        }
        let value = if self.eat("-") {
            -self.signed()?
        } else if self.eat("+") {
            self.signed()?
        } else {
            let base = self.operand()?;
            if self.eat("^") || self.eat("**") { base.powf(self.signed()?) } else { base }
        };
        self.depth -= 1;
        Some(value)
    }

    fn operand(&mut self) -> Option<f64> {
        let text = self.rest.trim_start();
        let end = text.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '.').unwrap_or(text.len());
        let (word, rest) = text.split_at(end);
        self.rest = rest;
        if word.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
            return word.parse().ok();
        }
        if word == "Math.PI" {
            return Some(std::f64::consts::PI);
        }
        if !self.eat("(") {
            return None;
        }
        let mut arguments = vec![self.sum()?];
        while self.eat(",") {
            arguments.push(self.sum()?);
        }
        if !self.eat(")") {
            return None;
        }
        call(word.strip_prefix("Math.").or(word.strip_prefix("math.")).unwrap_or(word), &arguments)
    }
}

fn call(function: &str, arguments: &[f64]) -> Option<f64> {
    Some(match (function, arguments) {
        ("", &[value]) => value,
        ("sqrt", &[value]) => value.sqrt(),
        ("abs", &[value]) => value.abs(),
        ("floor", &[value]) => value.floor(),
        ("ceil", &[value]) => value.ceil(),
        ("trunc", &[value]) => value.trunc(),
        ("round", &[value]) => (value + 0.5).floor(),
        ("round", &[value, digits]) => (value * 10_f64.powf(digits)).round() / 10_f64.powf(digits),
        ("log", &[value]) => value.ln(),
        ("exp", &[value]) => value.exp(),
        ("pow", &[base, exponent]) => base.powf(exponent),
        ("min", _) => arguments.iter().copied().reduce(f64::min)?,
        ("max", _) => arguments.iter().copied().reduce(f64::max)?,
        _ => return None,
    })
}

//! The sums that models write in place of a number.

const MAX_NESTING: usize = 32;

pub fn evaluate(text: &str) -> Option<f64> {
    // An unquoted date is a date, not a subtraction.
    if text.len() == "2024-03-05".len() && text.parse::<jiff::civil::Date>().is_ok() {
        return None;
    }
    let mut reader = Reader { rest: text, depth: 0 };
    let value = reader.sum()?;
    (reader.rest.trim().is_empty() && value.is_finite()).then(|| round(value))
}

/// To twelve significant digits, so that 0.1 + 0.7 is 0.8.
pub fn round(value: f64) -> f64 {
    format!("{value:.11e}").parse().unwrap_or(value)
}

struct Reader<'a> {
    rest: &'a str,
    depth: usize,
}

impl Reader<'_> {
    fn eat(&mut self, symbol: &str) -> bool {
        self.rest.trim_start().strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }

    fn sum(&mut self) -> Option<f64> {
        let mut value = self.product()?;
        loop {
            value = match () {
                () if self.eat("+") => value + self.product()?,
                () if self.eat("-") => value - self.product()?,
                () => return Some(value),
            };
        }
    }

    fn product(&mut self) -> Option<f64> {
        let mut value = self.signed()?;
        loop {
            value = match () {
                () if self.eat("*") => value * self.signed()?,
                () if self.eat("/") => value / self.signed()?,
                () if self.eat("%") => {
                    let divisor = self.signed()?;
                    value - divisor * (value / divisor).floor()
                }
                () => return Some(value),
            };
        }
    }

    fn signed(&mut self) -> Option<f64> {
        self.depth = Some(self.depth + 1).filter(|depth| *depth < MAX_NESTING)?;
        let value = match () {
            () if self.eat("-") => -self.signed()?,
            () if self.eat("+") => self.signed()?,
            () => {
                let base = self.operand()?;
                if self.eat("^") || self.eat("**") { base.powf(self.signed()?) } else { base }
            }
        };
        self.depth -= 1;
        Some(value)
    }

    fn operand(&mut self) -> Option<f64> {
        let text = self.rest.trim_start();
        let (word, rest) = text
            .split_at(text.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '.').unwrap_or(text.len()));
        self.rest = rest;
        if word.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
            return word.parse().ok();
        }
        if word == "Math.PI" {
            return Some(std::f64::consts::PI);
        }
        self.eat("(").then_some(())?;
        let mut arguments = vec![self.sum()?];
        while self.eat(",") {
            arguments.push(self.sum()?);
        }
        self.eat(")").then_some(())?;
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

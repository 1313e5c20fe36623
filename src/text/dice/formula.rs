//! Dice notation, such as `2d6+3`, `4d6kh3` and `1d20+strength`.

use std::fmt;

use regex::regex;
use unicode_normalization::UnicodeNormalization;

use crate::chat::Dice;
use crate::words::{Phrase, phrase};

/// In all of a formula's terms.
const MAX_DICE: u32 = 1_000;
const MAX_TERMS: usize = 20;
const MAX_BYTES: usize = 400;
/// Of more dice than this, only the sum is told.
const MAX_LISTED_FACES: usize = 20;

/// Gives the number that a variable holds, or says why there is none.
pub type ValueOf<'a> = &'a dyn Fn(&str) -> Result<i64, Phrase>;

/// A sum of dice, numbers and variables, of which some are dice.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Formula(Vec<Term>);

#[derive(Debug, Clone, PartialEq, Eq)]
struct Term {
    is_negative: bool,
    part: Part,
}

#[derive(Debug, Clone, PartialEq, Eq)]
enum Part {
    Pool(Pool),
    Fixed(Operand),
}

/// A number as it was written: itself, or the path of a variable that holds it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Operand {
    Number(i32),
    Variable(String),
}

/// Some dice of one kind, of which the highest or the lowest few count.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Pool {
    count: u32,
    sides: u32,
    kept: u32,
    keeps_lowest: bool,
}

/// How a formula's dice fell.
pub struct Throw {
    pub total: i64,
    /// As in `[4, 6, (1)] + 3`, where the die in round brackets does not count.
    pub working: String,
}

impl Formula {
    /// Reads a formula. A bare number is the sides of one die.
    pub fn parse(text: &str) -> Result<Self, Phrase> {
        if text.len() > MAX_BYTES {
            return Err(phrase!("dice-too-long", terms = MAX_TERMS));
        }
        // A Chinese keyboard gives wide digits and signs.
        let text: String = text.nfkc().filter(|letter| !letter.is_whitespace()).collect();
        let mut terms = Vec::new();
        let mut is_negative = false;
        for written in text.split_inclusive(['+', '-']) {
            let part = Part::parse(written.trim_end_matches(['+', '-']))?;
            terms.push(Term { is_negative, part });
            is_negative = written.ends_with('-');
        }
        if !terms.iter().any(|term| term.pool().is_some()) {
            let Some(Term { part: Part::Fixed(Operand::Number(sides)), .. }) = terms.first() else {
                return Err(phrase!("dice-unreadable"));
            };
            terms[0].part = Part::parse(&format!("d{sides}"))?;
        }
        if text.ends_with(['+', '-']) {
            return Err(phrase!("dice-unreadable"));
        }
        if terms.len() > MAX_TERMS {
            return Err(phrase!("dice-too-long", terms = MAX_TERMS));
        }
        if terms.iter().filter_map(Term::pool).map(|pool| pool.count).sum::<u32>() > MAX_DICE {
            return Err(phrase!("dice-too-many", limit = MAX_DICE));
        }
        Ok(Self(terms))
    }

    /// Returns whether it is dice of one kind, with at most a number after them.
    pub fn is_simple(&self) -> bool {
        let is_number = |term: &Term| matches!(term.part, Part::Fixed(Operand::Number(_)));
        self.0.len() <= 2 && self.0.iter().skip(1).all(is_number)
    }

    /// Throws the dice. Fails if a variable holds no number.
    pub fn throw(&self, dice: &mut Dice, value_of: ValueOf) -> Result<Throw, Phrase> {
        let mut whole = Throw { total: 0, working: String::new() };
        for (index, Term { is_negative, part }) in self.0.iter().enumerate() {
            let Throw { total, working } = match part {
                Part::Pool(pool) => pool.throw(dice),
                Part::Fixed(operand) => {
                    let total = operand.value(value_of)?;
                    Throw { total, working: total.to_string() }
                }
            };
            whole.total = whole.total.saturating_add(if *is_negative { total.saturating_neg() } else { total });
            if index > 0 {
                whole.working += if *is_negative { " − " } else { " + " };
            }
            whole.working += &working;
        }
        Ok(whole)
    }
}

impl Term {
    fn pool(&self) -> Option<Pool> {
        if let Part::Pool(pool) = self.part { Some(pool) } else { None }
    }
}

impl Part {
    fn parse(text: &str) -> Result<Self, Phrase> {
        let Some(found) = regex!(r"(?i)^([0-9]*)d([0-9]+|%)(?:(kh|kl|k|dh|dl)([0-9]*))?$").captures(text) else {
            return Operand::parse(text).map(Self::Fixed).ok_or(phrase!("dice-unreadable"));
        };
        let or_one = |digits: &str| if digits.is_empty() { Some(1) } else { digits.parse::<u32>().ok() };
        let count = or_one(&found[1]).filter(|count| *count <= MAX_DICE);
        let count = count.ok_or(phrase!("dice-too-many", limit = MAX_DICE))?;
        let sides = if &found[2] == "%" { Some(100) } else { found[2].parse().ok() };
        let rule = found.get(3).map(|rule| rule.as_str().to_lowercase());
        let named = found.get(4).and_then(|digits| or_one(digits.as_str()));
        let kept = match rule.as_deref() {
            None => Some(count),
            Some("dh" | "dl") => named.and_then(|dropped| count.checked_sub(dropped)),
            Some(_) => named,
        };
        let keeps_lowest = matches!(rule.as_deref(), Some("kl" | "dh"));
        match (sides, kept) {
            (Some(sides @ 1..), Some(kept @ 1..)) if kept <= count => {
                Ok(Self::Pool(Pool { count, sides, kept, keeps_lowest }))
            }
            _ => Err(phrase!("dice-unreadable")),
        }
    }
}

impl Operand {
    /// Reads a number, or a path such as `strength`, `@stats.strength` or `{strength}`.
    pub fn parse(text: &str) -> Option<Self> {
        let path = || regex!(r"^[@{]?([\p{L}_$][\p{L}\p{M}\p{N}_$.]*)\}?$").captures(text);
        text.parse().ok().map(Self::Number).or_else(|| Some(Self::Variable(path()?[1].into())))
    }

    /// Returns the number. Fails if it is a variable that holds none.
    pub fn value(&self, value_of: ValueOf) -> Result<i64, Phrase> {
        match self {
            Self::Number(number) => Ok((*number).into()),
            Self::Variable(path) => value_of(path),
        }
    }
}

impl Pool {
    fn throw(self, dice: &mut Dice) -> Throw {
        let faces: Vec<_> = (0..self.count).map(|_| dice.below(self.sides as usize) as i64 + 1).collect();
        let mut counted: Vec<_> = (0..faces.len()).collect();
        counted.sort_by_key(|index| if self.keeps_lowest { faces[*index] } else { -faces[*index] });
        counted.truncate(self.kept as usize);
        let total = counted.iter().map(|index| faces[*index]).sum::<i64>();
        if faces.len() > MAX_LISTED_FACES {
            return Throw { total, working: format!("[{total}]") };
        }
        let told = |(index, face): (usize, &i64)| {
            if counted.contains(&index) { face.to_string() } else { format!("({face})") }
        };
        Throw { total, working: format!("[{}]", Vec::from_iter(faces.iter().enumerate().map(told)).join(", ")) }
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for (index, Term { is_negative, part }) in self.0.iter().enumerate() {
            if index > 0 {
                formatter.write_str(if *is_negative { "-" } else { "+" })?;
            }
            match part {
                Part::Pool(Pool { count, sides, kept, .. }) if kept == count => write!(formatter, "{count}d{sides}")?,
                Part::Pool(Pool { count, sides, kept, keeps_lowest }) => {
                    write!(formatter, "{count}d{sides}k{}{kept}", if *keeps_lowest { 'l' } else { 'h' })?;
                }
                Part::Fixed(Operand::Number(number)) => write!(formatter, "{number}")?,
                Part::Fixed(Operand::Variable(path)) => formatter.write_str(path)?,
            }
        }
        Ok(())
    }
}

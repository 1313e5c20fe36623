//! Dates and durations, in the English wording and the format letters that authors know from Moment.js.

use std::sync::LazyLock;

use jiff::civil::DateTime;
use regex::{Captures, Regex};

use crate::chat::Moment;

/// Each token of Moment.js, with its `strftime` directive. Longer tokens come first, so that they win.
const TOKENS: [(&str, &str); 37] = [
    ("LLLL", "%A, %B %-d, %Y %-I:%M %p"),
    ("LLL", "%B %-d, %Y %-I:%M %p"),
    ("LTS", "%-I:%M:%S %p"),
    ("LT", "%-I:%M %p"),
    ("LL", "%B %-d, %Y"),
    ("L", "%m/%d/%Y"),
    ("llll", "%a, %b %-d, %Y %-I:%M %p"),
    ("lll", "%b %-d, %Y %-I:%M %p"),
    ("ll", "%b %-d, %Y"),
    ("l", "%-m/%-d/%Y"),
    ("YYYY", "%Y"),
    ("YY", "%y"),
    ("Q", "%q"),
    ("MMMM", "%B"),
    ("MMM", "%b"),
    ("MM", "%m"),
    ("M", "%-m"),
    ("DDDD", "%j"),
    ("DDD", "%-j"),
    ("DD", "%d"),
    ("Do", ""),
    ("D", "%-d"),
    ("dddd", "%A"),
    ("ddd", "%a"),
    ("HH", "%H"),
    ("H", "%-H"),
    ("hh", "%I"),
    ("h", "%-I"),
    ("mm", "%M"),
    ("m", "%-M"),
    ("ss", "%S"),
    ("s", "%-S"),
    ("A", "%p"),
    ("a", "%P"),
    ("ZZ", "%z"),
    ("Z", "%:z"),
    ("X", "%s"),
];

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(&format!(r"\[[^\]]*\]|{}", TOKENS.map(|(token, _)| token).join("|"))).expect("a valid pattern")
});

/// Returns the local time in a format of Moment.js's tokens, such as `YYYY-MM-DD`.
pub fn format(moment: Moment, format: &str) -> String {
    let time = moment.local_time();
    let replace = |token: &Captures| match TOKENS.iter().find(|(name, _)| *name == &token[0]) {
        Some(("Do", _)) => ordinal(time.day()),
        Some((_, directive)) => time.strftime(directive).to_string(),
        None => token[0].trim_matches(['[', ']']).into(),
    };
    TOKEN.replace_all(format, replace).into()
}

fn ordinal(day: i8) -> String {
    let suffix = match day {
        1 | 21 | 31 => "st",
        2 | 22 => "nd",
        3 | 23 => "rd",
        _ => "th",
    };
    format!("{day}{suffix}")
}

/// Returns the moment in a zone such as `UTC+2`. Any other `zone` leaves it as it is.
pub fn in_zone(moment: Moment, zone: &str) -> Moment {
    let hours = zone.to_uppercase().strip_prefix("UTC").and_then(|hours| hours.parse::<i8>().ok());
    hours.map_or(moment, |hours| Moment { offset: i32::from(hours) * 3600, ..moment })
}

/// Returns `left` as seen from `right`, such as "in 3 days", or `None` if either is no date.
pub fn difference(left: &str, right: &str) -> Option<String> {
    let left: DateTime = left.parse().ok()?;
    let right: DateTime = right.parse().ok()?;
    let span = i64::try_from(left.duration_since(right).as_millis()).ok()?;
    Some(if span > 0 { format!("in {}", describe(span)) } else { format!("{} ago", describe(span)) })
}

/// Returns a span of time in round words, such as "3 days".
pub fn describe(milliseconds: i64) -> String {
    // Each unit's length in seconds, and the count from which the next unit takes over.
    let units =
        [("minute", 60.0, 45.0), ("hour", 3_600.0, 22.0), ("day", 86_400.0, 26.0), ("month", 2_629_746.0, 11.0)];
    let seconds = milliseconds.unsigned_abs() as f64 / 1000.0;
    let fitting = units.into_iter().find(|(_, length, limit)| (seconds / length).round() < *limit);
    let (unit, length, _) = fitting.unwrap_or(("year", 31_556_952.0, 0.0));
    match (seconds / length).round() {
        _ if seconds < 45.0 => "a few seconds".into(),
        ..=1.0 => format!("{} {unit}", if unit == "hour" { "an" } else { "a" }),
        count => format!("{count} {unit}s"),
    }
}

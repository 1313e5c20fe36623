//! The many ways in which chats write a date.

use std::sync::LazyLock;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;
use regex::Regex;
use serde_json::Value;

/// `2025-3-4@20h15m00s`, which may have spaces and milliseconds.
static STAMP: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(\d{4}-\d\d?-\d\d?) ?@(\d\d?)h ?(\d\d?)m ?(\d\d?)s").expect("a valid pattern"));

/// Returns a date as milliseconds since the epoch. One that names no time zone is taken as UTC.
pub fn read_date(value: &Value) -> Option<i64> {
    let timestamp = match value {
        Value::Number(number) => Timestamp::from_millisecond(number.as_f64()? as i64).ok()?,
        Value::String(text) => parse(text.trim())?,
        _ => return None,
    };
    Some(timestamp.as_millisecond())
}

/// Returns a date in the form that SillyTavern writes today.
pub fn write_date(ms: i64) -> String {
    format!("{:.3}", Timestamp::from_millisecond(ms).unwrap_or_default())
}

fn parse(text: &str) -> Option<Timestamp> {
    if let Ok(ms) = text.parse() {
        return Timestamp::from_millisecond(ms).ok();
    }
    if let Ok(timestamp) = text.parse() {
        return Some(timestamp);
    }
    let civil = match STAMP.captures(text) {
        Some(stamp) => {
            DateTime::strptime("%Y-%m-%d %H:%M:%S", format!("{} {}:{}:{}", &stamp[1], &stamp[2], &stamp[3], &stamp[4]))
        }
        None => DateTime::strptime("%B %d, %Y %I:%M %p", text).or_else(|_| text.parse()),
    };
    Offset::UTC.to_timestamp(civil.ok()?).ok()
}

#[test]
fn every_form_gives_the_same_moment() {
    let forms = [
        "2025-03-04T20:15:00.000Z",
        "2025-03-04T21:15:00+01:00",
        "2025-03-04 20:15:00",
        "March 4, 2025 8:15pm",
        "March 4, 2025 8:15 PM",
        "2025-3-4@20h15m00s",
        "2025-03-04 @20h 15m 00s 000ms",
        "1741119300000",
    ];
    for form in forms {
        assert_eq!(read_date(&form.into()).map(write_date).as_deref(), Some(forms[0]), "{form}");
    }
    assert_eq!(read_date(&"soon".into()), None);
}

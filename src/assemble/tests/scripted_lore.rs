//! Entries as a script or the stage may write them, with numbers that an import would have refused or clamped.

use serde_json::{Value, json};

use crate::assemble::{CompiledCast, Rehearsal};
use crate::chat::Moment;
use crate::content::{Book, Cast, Role};
use crate::sandbox::Sandbox;
use crate::state::MessageKind;

/// Returns for each of the player's lines whether the entry, whose key is `gull`, is in the prompt that answers it.
fn presence<const N: usize>(mut entry: Value, lines: [&str; N]) -> [bool; N] {
    entry["keys"] = json!(["gull"]);
    entry["content"] = json!("Seabirds steal.");
    entry["scan_depth"] = json!(1);
    let book = Book { entries: vec![serde_json::from_value(entry).unwrap()], ..Book::default() };
    let cast = CompiledCast::new(Cast { books: vec![book], ..Cast::default() });
    let sandbox = Sandbox::new("unused".into());
    let mut story = Rehearsal::open(&cast, &sandbox, Moment::default()).unwrap();
    lines.map(|line| {
        story.add(line, MessageKind::Message(Role::User)).unwrap();
        story.prompt().unwrap().prompt.messages.iter().any(|message| message.text().contains("Seabirds steal."))
    })
}

#[test]
fn an_interval_of_no_replies_is_no_condition() {
    assert_eq!(presence(json!({ "conditions": { "every_replies": 0 } }), ["gull", "fog"]), [true, false]);
}

#[test]
fn the_longest_periods_never_end() {
    let timed = |timing| presence(json!({ "timing": timing }), ["gull", "fog", "gull"]);
    assert_eq!(timed(json!({ "sticky": usize::MAX, "cooldown": 1 })), [true, true, true]);
    assert_eq!(timed(json!({ "cooldown": usize::MAX })), [true, false, false]);
    assert_eq!(timed(json!({ "sticky": 1, "cooldown": usize::MAX })), [true, false, false]);
}

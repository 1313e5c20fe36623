//! Checking that a cheaper prompt holds exactly the text of `authored`, and keeps its order around the newest line.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::support::{Chat, Proxy};

/// The kinds of piece that are the proxy's own.
const OURS: [&str; 2] = ["proxy:", "state:"];

/// One line of a prompt, and the piece that it came from.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Line<'a> {
    piece: &'a str,
    text: &'a str,
}

/// Compares each turn of a chat with the same turn under `authored`, which has the same state, clock and chance.
///
/// Returns how many turns there were, and panics at the first that differs. `items` are the ids of what it plays,
/// and `members` the names in a group.
pub fn check(proxy: &Proxy, chat: &Chat, items: &[&str], members: &[String]) -> usize {
    let may_be_late = items.iter().any(|id| has_depth_limited_rule(&proxy.get(&format!("library/{id}/document"))));
    let turns = proxy.get(&format!("sessions/{}", chat.session))["turns"].as_array().unwrap().len();
    for number in 1..=turns {
        let place = format!("turn {number} of {}", chat.model());
        let sent = without_headings(chat.turn(proxy, number), members);
        assert_eq!(sent["exact"], true, "{place} cannot be rebuilt");
        let authored = proxy.get(&format!("sessions/{}/turns/{number}?layout=authored", chat.session));
        let authored = without_headings(authored, members);
        let [ours, theirs] = [&sent, &authored].map(|turn| lines(turn, may_be_late));
        assert_eq!(differences(&ours, &theirs), [], "{place} has more (+) or fewer (-) of these lines than `authored`");
        assert_eq!(after_newest(&ours), after_newest(&theirs), "{place} has another text after the newest line");
    }
    turns
}

/// Takes out the names that head the parts of a group's joined fields.
fn without_headings(turn: Value, members: &[String]) -> Value {
    let text = members.iter().fold(turn.to_string(), |text, name| text.replace(&format!("[{name}]\\n"), ""));
    serde_json::from_str(&text).unwrap()
}

/// The authors' lines. If a rule may reach old messages late, only the newest message counts.
fn lines(turn: &Value, may_be_late: bool) -> Vec<Line<'_>> {
    let parts = turn["prompt"].as_array().unwrap().iter().flat_map(|message| message["parts"].as_array().unwrap());
    let mut lines = Vec::new();
    for part in parts {
        let piece = part["piece"].as_str().unwrap();
        let texts = part["text"].as_str().unwrap().lines().map(str::trim).filter(|text| !text.is_empty());
        lines.extend(texts.map(|text| Line { piece, text }));
    }
    let newest = lines.iter().rfind(|line| is_message(line)).unwrap().piece;
    lines.retain(|line| !OURS.iter().any(|kind| line.piece.starts_with(kind)));
    lines.retain(|line| !may_be_late || !is_message(line) || line.piece == newest);
    lines
}

fn differences<'l>(ours: &'l [Line], theirs: &'l [Line]) -> Vec<(&'l Line<'l>, i32)> {
    let mut counts = BTreeMap::new();
    for (lines, step) in [(ours, 1), (theirs, -1)] {
        for line in lines {
            *counts.entry(line).or_insert(0) += step;
        }
    }
    // A preset's frame stands around each part of the lore.
    let is_repeated_frame = |line: &Line| line.piece == "preset:wi_format" && theirs.contains(line);
    counts.into_iter().filter(|(line, count)| *count < 0 || (*count > 0 && !is_repeated_frame(line))).collect()
}

fn after_newest<'l>(lines: &'l [Line]) -> &'l [Line<'l>] {
    &lines[lines.iter().rposition(is_message).unwrap()..]
}

fn is_message(line: &Line) -> bool {
    line.piece.starts_with("message:")
}

fn has_depth_limited_rule(document: &Value) -> bool {
    match document {
        Value::Array(items) => items.iter().any(has_depth_limited_rule),
        Value::Object(members) => {
            let is_limited = document["minDepth"].as_i64() > Some(0) || document["maxDepth"].is_u64();
            (document["promptOnly"] == true && is_limited) || members.values().any(has_depth_limited_rule)
        }
        _ => false,
    }
}

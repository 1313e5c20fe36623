//! SillyTavern's requests in a full context, and the best that its own cache marks make of them.

use serde_json::Value;

use super::claude::{self, ClaudeCache, FIVE_MINUTES, Lifetime, ONE_HOUR};
use crate::prices::{flattened, tokens};
use crate::story::OPENING;
use crate::support::text_of;

/// Marks stand so many messages of the history above its end, where the next turn finds them.
const MARKED_DEPTHS: [usize; 2] = [3, 5];

/// Returns a request less its example dialogue and just enough of its oldest history to fit in `room` tokens.
pub fn slide(mut messages: Vec<Value>, room: f64) -> Vec<Value> {
    let size = |message: &Value| tokens(&flattened(std::slice::from_ref(message)));
    let mut excess = messages.iter().map(size).sum::<f64>() - room;
    let examples = (0..messages.len()).rev().filter(|index| is_example(&messages[*index]));
    let mut older = history(&messages);
    older.pop();
    let mut dropped = Vec::new();
    for index in examples.chain(older) {
        if excess <= 0.0 {
            break;
        }
        excess -= size(&messages[index]);
        dropped.push(index);
    }
    dropped.sort_unstable();
    for index in dropped.into_iter().rev() {
        messages.remove(index);
    }
    messages
}

/// Returns what Claude charges for requests sent at these seconds, under the cache setting that suits them best.
pub fn cheapest_on_claude(requests: &[Vec<Value>], times: &[u64]) -> f64 {
    let prompts: Vec<_> = requests.iter().map(|messages| (claude::starts(messages), places(messages))).collect();
    let cost = |marks: usize, lifetime: Lifetime| {
        let mut cache = ClaudeCache::default();
        let mut total = 0.0;
        for ((starts, places), now) in prompts.iter().zip(times) {
            let mut starts = starts.clone();
            for place in places.iter().take(marks).flatten() {
                starts[*place].mark = Some(lifetime);
            }
            total += cache.charge(&starts, *now);
        }
        total
    };
    let settings = [0, 1, 3].into_iter().flat_map(|marks| [cost(marks, FIVE_MINUTES), cost(marks, ONE_HOUR)]);
    settings.fold(f64::INFINITY, f64::min)
}

/// Returns the messages that can be marked: the end of the system text, and two near the end of the history.
fn places(messages: &[Value]) -> [Option<usize>; 3] {
    let system = messages.iter().take_while(|message| message["role"] == "system").count();
    let history = history(messages);
    let [near, far] = MARKED_DEPTHS.map(|depth| history.iter().rev().nth(depth).copied());
    [system.checked_sub(1), far, near]
}

/// Returns the indexes of the story's messages, from its greeting on.
fn history(messages: &[Value]) -> Vec<usize> {
    let is_told = |index: &usize| messages[*index]["role"] != "system" && text_of(&messages[*index]).contains(OPENING);
    let told: Vec<_> = (0..messages.len()).filter(is_told).collect();
    let before = told.first().and_then(|first| first.checked_sub(1));
    before.filter(|index| messages[*index]["role"] == "assistant").into_iter().chain(told).collect()
}

fn is_example(message: &Value) -> bool {
    message["name"].as_str().is_some_and(|name| name.starts_with("example_"))
}

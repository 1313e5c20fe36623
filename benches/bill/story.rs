//! The made-up story that each mix is played with.

use serde_json::{Value, json};

use crate::mixes::Mix;
use crate::support::{Chat, Proxy, merged, read_json};

/// A scene keeps to its subject for this many turns, and each line names one more thing in passing.
const TURNS_PER_SCENE: usize = 3;
/// Every line and reply opens with this and its turn's number, by which it is known in a prompt.
pub const OPENING: &str = "Mile ";

/// A line of the player's, and the model's reply.
pub struct Exchange {
    pub line: String,
    pub reply: String,
}

/// Returns a started chat on a new profile, which has the mix's content and these settings.
pub fn start(proxy: &Proxy, mix: &Mix, settings: Value, upstream: &str) -> Chat {
    let name = format!("{}-{}", mix.profile["card"].as_str().unwrap(), settings["layout"].as_str().unwrap());
    let profile = merged(mix.profile.clone(), json!({ "persona": { "name": "Sam" } }));
    proxy.put(&format!("profiles/{name}"), &merged(profile, settings));
    let mut chat = Chat::new(&name).through(upstream);
    chat.fields["stream"] = false.into();
    chat.command(proxy, "start");
    chat
}

/// Returns the long chat's turns, with the mix's own lore named in each line and, in a game, an update in each reply.
///
/// Past the long chat's end its lines come again, and each reply is a new draw of its sentences.
pub fn exchanges(mix: &Mix, state: &Value, turns: usize) -> Vec<Exchange> {
    let workload = read_json("tests/workloads/long-chat.json");
    let written = workload["turns"].as_array().unwrap();
    let sentences: Vec<_> = written.iter().flat_map(|turn| text(turn, "reply").split_inclusive(". ")).collect();
    let counter = first_number(state);
    let mut random = fastrand::Rng::with_seed(1);
    let mut subject = None;
    let mut exchanges = Vec::new();
    for (number, turn) in written.iter().cycle().take(turns).enumerate() {
        if number % TURNS_PER_SCENE == 0 {
            subject = random.choice(&mix.topics);
        }
        let mut line = format!("{OPENING}{number}. {}", text(turn, "user"));
        for topic in subject.into_iter().chain(random.choice(&mix.topics)) {
            line += &format!(" And {topic} ?");
        }
        let mut reply = format!("{OPENING}{number}. ");
        if number < written.len() {
            reply += text(turn, "reply");
        }
        while reply.len() < text(turn, "reply").len() {
            reply += random.choice(&sentences).unwrap();
        }
        if let Some(path) = &counter {
            let patch = json!([{ "op": "delta", "path": path, "value": if number % 3 == 2 { -1 } else { 1 } }]);
            reply += &format!("\n<UpdateVariable>\n<JSONPatch>\n{patch}\n</JSONPatch>\n</UpdateVariable>");
        }
        exchanges.push(Exchange { line, reply });
    }
    exchanges
}

fn text<'t>(turn: &'t Value, field: &str) -> &'t str {
    turn[field].as_str().unwrap()
}

/// Returns the JSON pointer of the first number in a state.
fn first_number(value: &Value) -> Option<String> {
    if value.is_number() {
        return Some(String::new());
    }
    value.as_object()?.iter().find_map(|(key, member)| Some(format!("/{key}{}", first_number(member)?)))
}

//! `cargo bench --bench tracker -- BASE_URL MODEL [SETTING ...]`: how well a model tracks. See `docs/contribute/benchmarks.md`.
//!
//! Each SETTING is a line of the upstream's config, such as `api_key = 'sk-…'`. The stories are scripted, so only the
//! tracker's calls go there. `ONLY=odd` or `even` takes half of the exchanges.
#![allow(clippy::unwrap_used)]

mod labels;
#[path = "../../tests/support/mod.rs"]
mod support;

use std::time::Instant;

use serde::Deserialize;
use serde_json::{Value, json};

use labels::Verdict;
use support::{Proxy, Upstream, card, merged, read_json};

#[derive(Deserialize)]
struct Exchange {
    name: String,
    /// A tracker's name, or that of one of the file's `sheets`.
    tracker: String,
    state: Value,
    line: String,
    reply: String,
    changes: Value,
    #[serde(default)]
    free: Vec<String>,
}

/// What came of one exchange.
struct Outcome {
    /// Whether the answer could be read, and nothing in it was refused or unknown.
    is_well_formed: bool,
    verdict: Verdict,
    /// The inspector's account of the call.
    call: Value,
    seconds: f64,
}

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let [base_url, model, settings @ ..] = arguments.as_slice() else {
        return println!("tracker: skipped, as it needs a provider: cargo bench --bench tracker -- BASE_URL MODEL");
    };
    let stories = Upstream::start(None);
    stories.does_chores(|_| r#"{"changes": {}}"#.into());
    let table = |name, base_url: &str, model: &str| {
        format!("[[upstreams]]\nname = '{name}'\nbase_url = '{base_url}'\nmodel = '{model}'\n")
    };
    let scripted = table("stories", &format!("http://127.0.0.1:{}/v1", stories.port), "scripted");
    let proxy =
        Proxy::with_upstreams(stories, "", &(scripted + &table("tested", base_url, model) + &settings.join("\n")), &[]);

    let file = read_json("benches/tracker/exchanges.json");
    let skipped = std::env::var("ONLY").ok().map(|half| usize::from(half == "even"));
    let exchanges = Vec::<Exchange>::deserialize(&file["exchanges"]).unwrap();
    let mut outcomes = Vec::new();
    for (exchange, number) in exchanges.iter().zip(1..).filter(|(_, number)| Some(number % 2) != skipped) {
        let tracker = file["sheets"].get(&exchange.tracker).cloned().unwrap_or(json!(exchange.tracker));
        let outcome = play(&proxy, exchange, tracker);
        let said =
            outcome.call["failure"].as_str().unwrap_or_default().to_owned() + outcome.call["answer"].as_str().unwrap();
        let word = match (outcome.is_well_formed, outcome.verdict.is_right()) {
            (false, _) => "MALFORMED",
            (true, false) => "WRONG",
            (true, true) => "right",
        };
        println!("{number:>2} {word:<9} {}: {}", exchange.name, Vec::from_iter(said.split_whitespace()).join(" "));
        outcomes.push(outcome);
    }
    report(&outcomes);
}

/// Plays the exchange in a story that has been tracked so far, and has come to its state.
fn play(proxy: &Proxy, exchange: &Exchange, tracker: Value) -> Outcome {
    let card = match exchange.tracker.as_str() {
        "card" => read_json("samples/ferry-of-ash.json"),
        _ => card(&[], json!({ "name": "Narrator" })),
    };
    let settings = json!({ "card": proxy.add(&card), "tracker": tracker, "persona": { "name": "Wren" } });
    let mut chat = proxy.started(&card, settings.clone());
    chat.say(proxy, "I begin.", "The story begins.");
    proxy.put(&format!("profiles/{}", chat.model()), &merged(settings, json!({ "chores": "tested" })));
    chat.command(proxy, "reload");
    chat.admin(proxy, "PUT", "state", &json!({ "stat_data": exchange.state }));

    let began = Instant::now();
    chat.say(proxy, &exchange.line, exchange.reply.as_str());
    let seconds = began.elapsed().as_secs_f64();
    let mut turn = chat.turn(proxy, 2);
    Outcome {
        is_well_formed: turn["tracker"]["failure"].is_null() && turn["problems"] == json!([]),
        verdict: Verdict::of(&exchange.state, &chat.state(proxy), &exchange.changes, &exchange.free),
        call: turn["tracker"].take(),
        seconds,
    }
}

fn report(outcomes: &[Outcome]) {
    let count = |counts: fn(&Outcome) -> usize| outcomes.iter().map(counts).sum::<usize>();
    let all = outcomes.len();
    println!("\nWell formed: {} of {all}", count(|outcome| outcome.is_well_formed.into()));
    let is_right = |outcome: &Outcome| usize::from(outcome.verdict.is_right() && outcome.call["failure"].is_null());
    let unchanged = count(|outcome| (outcome.verdict.wanted == 0).into());
    println!("Right in every value: {} of {all}, where never changing anything gets {unchanged}", count(is_right));
    println!(
        "Labelled changes made: {} of {}",
        count(|outcome| outcome.verdict.made),
        count(|outcome| outcome.verdict.wanted)
    );
    println!("Other changes made: {}", count(|outcome| outcome.verdict.stray));
    let mean = |figure: &dyn Fn(&Outcome) -> f64| outcomes.iter().map(figure).sum::<f64>() / all as f64;
    let tokens = |kind: &str| mean(&|outcome| outcome.call["usage"][kind].as_f64().unwrap_or(0.0));
    println!(
        "A call: {:.0} tokens sent, {:.0} of them cached, {:.0} written, {:.1} s",
        tokens("prompt_tokens"),
        tokens("cached_tokens"),
        tokens("completion_tokens"),
        mean(&|outcome| outcome.seconds)
    );
}

//! Whatever a player asks at once and however providers fail, the ledger is their bill and budgets hold.

use std::cell::Cell;
use std::io::{BufRead, BufReader};

use proptest::prelude::*;
use proptest::sample::select;

use super::provider::{HELD_LIMIT, HELD_WORDS};
use super::*;

/// Each upstream is named after its dialect. Some of the models think, by a budget or by default.
const ROUTES: [&str; 6] =
    ["openai", "openai/gpt-5", "anthropic", "anthropic/claude-opus-5", "gemini", "gemini/gemini-3.6-flash"];
const TITLE_REQUEST: &str = "### Task:\nGenerate a title.";

#[derive(Debug, Clone, Copy)]
enum Ask {
    /// Its reply lacks an update, so a repair follows.
    Turn,
    /// In a story that has outgrown its context, so chapters and embeddings follow.
    LateTurn,
    Draft,
    Title,
    Responses,
    OnStage,
    Script,
    StoppedTurn,
    StoppedTitle,
}

#[derive(Debug, Clone)]
struct Step {
    ask: Ask,
    route: &'static str,
    is_streamed: bool,
    fields: Value,
}

#[derive(Debug, Clone, Copy)]
enum Budget {
    None,
    Tokens(u64),
    /// Every token costs 1.
    Cost(u64),
}

fn steps() -> impl Strategy<Value = Step> {
    use Ask::*;
    let asks = select(&[Turn, LateTurn, Draft, Title, Responses, OnStage, Script, StoppedTurn, StoppedTitle][..]);
    let fields = select(vec![
        json!({}),
        json!({ "max_tokens": 0 }),
        json!({ "max_tokens": 200 }),
        json!({ "max_completion_tokens": 50_000 }),
        json!({ "reasoning_effort": "high" }),
        json!({ "thinking": { "type": "enabled", "budget_tokens": 30_000 } }),
    ]);
    (asks, select(&ROUTES[..]), any::<bool>(), fields).prop_map(|(ask, route, is_streamed, fields)| Step {
        ask,
        route,
        is_streamed,
        fields,
    })
}

fn outcomes() -> impl Strategy<Value = Outcome> {
    let tokens = || prop_oneof![1..500_u64, 500..60_000_u64];
    prop_oneof![
        10 => tokens().prop_map(Outcome::Reply),
        1 => tokens().prop_map(Outcome::Empty),
        1 => tokens().prop_map(Outcome::Interrupted),
        1 => tokens().prop_map(Outcome::Cut),
        1 => tokens().prop_map(Outcome::Affords),
        1 => Just(Outcome::Blocked),
        1 => Just(Outcome::RefusedUnder200),
        2 => select(&[400, 429, 500][..]).prop_map(Outcome::Refused),
    ]
}

fn budgets() -> impl Strategy<Value = Budget> {
    let size = || 1_000..150_000_u64;
    prop_oneof![Just(Budget::None), size().prop_map(Budget::Tokens), size().prop_map(Budget::Cost)]
}

fn take_step(proxy: &Proxy, story: &Chat, Step { ask, route, is_streamed, fields }: &Step) {
    let mut chat = story.clone().through(route);
    chat.fields = merged(chat.fields, fields.clone());
    chat.fields["stream"] = (*is_streamed).into();
    let status = match ask {
        Ask::Turn => chat.push("user", "Any news from the harbour?").request(proxy).status,
        Ask::LateTurn => {
            for day in 0..12 {
                chat.push("user", format!("Day {day}.")).push("assistant", "Waves roll in. ".repeat(60));
            }
            chat.push("user", "And now?").request(proxy).status
        }
        Ask::Draft => chat.push("user", "/rp impersonate").request(proxy).status,
        Ask::Title => chat.push("user", TITLE_REQUEST).request(proxy).status,
        Ask::Responses => {
            let body = json!({ "model": chat.model(), "input": "Any news from the harbour?", "stream": is_streamed });
            proxy.call("POST", "/v1/responses", &chat.headers, body.to_string().as_bytes()).status
        }
        Ask::OnStage => chat.act(proxy, &json!({ "goOn": {} })).status,
        Ask::Script => chat.act(proxy, &json!({ "generate": { "input": "Name the gull." } })).status,
        Ask::StoppedTurn => ask_and_stop(proxy, story.clone().through(route).push("user", "Go on.")),
        Ask::StoppedTitle => ask_and_stop(proxy, story.clone().through(route).push("user", TITLE_REQUEST)),
    };
    assert!([200, 400, 402, 429, 500, 502].contains(&status), "{status}");
}

/// Hangs up at the model's first words, and returns the status.
fn ask_and_stop(proxy: &Proxy, chat: &Chat) -> u16 {
    let body = merged(chat.body(), json!({ "max_tokens": HELD_LIMIT })).to_string();
    let (head, body) = proxy.open("POST", "/v1/chat/completions", &chat.headers, body.as_bytes()).unwrap().into_parts();
    // Words of an earlier reply may be quoted first.
    let is_from_model = |line: &str| line.contains(&format!("\"content\":\"{HELD_WORDS}\""));
    let is_stopped = BufReader::new(body.into_reader()).lines().map(Result::unwrap).any(|line| is_from_model(&line));
    assert_eq!(is_stopped, head.status == 200);
    head.status.as_u16()
}

#[test]
fn the_ledger_is_the_providers_bill_and_no_budget_is_passed_by_more_than_one_call() {
    let (proxy, provider) = billed_proxy();
    let settings =
        json!({ "repair_updates": true, "context_tokens": 2_000, "memory": { "embeddings": "openai/embedder" } });
    let profile = proxy.chat(&card(&[initvar("hp: 50")], json!({})), settings);
    let clients = prop::collection::vec(prop::collection::vec(steps(), 1..4), 1..6);
    let cases = (budgets(), prop::option::of(100..9_000_u64), clients, prop::collection::vec(outcomes(), 30));
    // The books run on from case to case, so a failed one cannot be shrunk.
    let players = Cell::new(0);
    let outcome = runner(25).run(&cases.no_shrink(), |(budget, max_tokens, clients, outcomes)| {
        let name = format!("player-{}", players.replace(players.get() + 1));
        let mut limits = json!({ "max_tokens": max_tokens, "models": [ROUTES[1], ROUTES[3], ROUTES[5]] });
        match budget {
            Budget::None => {}
            Budget::Tokens(tokens) => limits["daily_tokens"] = tokens.into(),
            Budget::Cost(cost) => limits["monthly_cost"] = cost.into(),
        }
        let mut story = profile.clone().with_header(proxy.player(&name, limits));
        story.command(&proxy, "start");
        provider.books.lock().outcomes = outcomes.into();
        std::thread::scope(|scope| {
            for steps in &clients {
                scope.spawn(|| steps.iter().for_each(|step| take_step(&proxy, &story, step)));
            }
        });
        // Chores end with the player, and those under way are waited for.
        wait_for_ledger(&proxy, &provider);
        proxy.admin("DELETE", &format!("players/{name}"), b"").ok();
        wait_for_ledger(&proxy, &provider);

        let usage = proxy.get(&format!("players/{name}"))["usage"].take();
        let spent = usage["daily_tokens"].as_u64().unwrap();
        prop_assert_eq!(usage["monthly_cost"].as_f64().unwrap().round(), spent as f64);
        let mut books = provider.books.lock();
        let largest_call = std::mem::take(&mut books.largest_call);
        let limits = std::mem::take(&mut books.limits);
        if let Budget::Tokens(most) | Budget::Cost(most) = budget {
            prop_assert!(spent <= most + largest_call, "{spent} of {most}, with a call of {largest_call}");
            prop_assert!(limits.iter().all(Option::is_some), "{limits:?}");
        }
        if let Some(most) = max_tokens {
            prop_assert!(limits.iter().all(|limit| limit.is_some_and(|limit| limit <= most)), "{limits:?}");
        }
        Ok(())
    });
    outcome.unwrap();
    let seen = Vec::from_iter(provider.books.lock().seen.clone());
    assert_eq!(seen, ["anthropic", "chronicle", "embedding", "gemini", "openai", "repair", "reply", "stop"]);
}

//! A Session's totals are what the provider billed for it.

use super::*;

#[test]
fn chapters_embeddings_repairs_drafts_and_failed_tries_are_in_the_totals() {
    let (proxy, provider) = billed_proxy();
    let settings =
        json!({ "repair_updates": true, "context_tokens": 2_000, "memory": { "embeddings": "openai/embedder" } });
    let mut chat = proxy.started(&card(&[initvar("hp: 50")], json!({})), settings);
    provider.books.lock().outcomes.push_back(Outcome::Empty(700));
    for day in 0..12 {
        chat.push("user", format!("Day {day}. {}", "Waves roll in. ".repeat(60))).reply(&proxy);
    }
    chat.command(&proxy, "impersonate");
    chat.act(&proxy, &json!({ "generate": { "messages": [{ "role": "user", "content": "Name a gull." }] } })).ok();

    let totals = || proxy.get(&format!("sessions/{}/summary", chat.session))["totals"].take();
    wait_until(|| {
        let books = provider.books.lock();
        let billed = [1, 2, 3].map(|at| books.bill.values().map(|figures| figures[at]).sum::<u64>());
        let totals = totals();
        let counted =
            ["prompt_tokens", "cached_tokens", "completion_tokens"].map(|name| totals[name].as_u64().unwrap());
        counted == billed && ["chronicle", "embedding", "repair"].iter().all(|purpose| books.seen.contains(*purpose))
    });
    assert_eq!([&totals()["turns"], &totals()["unreported_tokens"]], [12, 0]);
    let report = chat.command(&proxy, "cost");
    for share in ["Drafts, scripts' requests and failed tries: 3 calls", "Repairs of updates: 12 calls", "Chapters"] {
        assert!(report.contains(share), "{report}");
    }
}

#[test]
fn a_stopped_reply_that_was_never_counted_is_given_as_an_estimate() {
    let proxy = Proxy::with("", PRICES);
    let mut chat = proxy.started(&plain_card(), json!({}));
    chat.push("user", "Hello.").stop_after(&proxy, "A long tale begins", "begins");
    let totals = || proxy.get(&format!("sessions/{}/summary", chat.session))["totals"].take();
    wait_until(|| totals()["unreported_tokens"].as_u64() > Some(0));
    assert_eq!([&totals()["turns"], &totals()["prompt_tokens"]], [&json!(1), &Value::Null]);
    assert_eq!(totals()["cost"].as_f64().map(f64::round), totals()["unreported_tokens"].as_f64());
}

#[test]
fn a_session_adds_up_what_its_turns_cost_and_saved() {
    // The mock reports 11 prompt tokens, 5 of them cached, and 7 of output.
    let proxy = Proxy::with("", "prices = { input = 2e6, cached = 1e6, output = 3e6 }");
    let mut chat = proxy.started(&plain_card(), json!({}));
    chat.say(&proxy, "Hello.", "Hi.");
    chat.regenerate(&proxy, "Ahoy.");
    let cost = &proxy.get(&format!("sessions/{}", chat.session))["totals"];
    assert_eq!(["cost", "saved"].map(|figure| cost[figure].as_f64().unwrap().round()), [76.0, 10.0]);
    assert!(chat.command(&proxy, "cost").contains("76.00"));
}

//! Limits hold on every path that calls a model, and the ledger has every call.

use std::sync::mpsc;

use super::*;

/// The mock reports 11 tokens read and 7 written.
const TOKENS_A_CALL: u64 = 18;

fn usage(proxy: &Proxy) -> Value {
    proxy.get("players/Ann")["usage"].take()
}

#[test]
fn a_spent_budget_refuses_every_path_and_says_when_it_resets() {
    let prices = "prices = { input = 1e6, output = 1e6 }";
    for (limits, name) in
        [(json!({ "daily_tokens": 10 }), "daily_tokens"), (json!({ "monthly_cost": 10 }), "monthly_cost")]
    {
        let proxy = Proxy::with("", prices);
        let key = proxy.player("Ann", limits);
        let mut chat = proxy.chat(&plain_card(), json!({})).with_header(key);
        chat.say(&proxy, "Hello.", "Good evening.");
        assert_eq!(usage(&proxy)[name].as_f64().unwrap().round(), TOKENS_A_CALL as f64);

        let words = if name == "daily_tokens" { "daily limit" } else { "monthly cost limit" };
        let asking = |model: &str, line: &str| Chat::new(model).with_header(key).push("user", line).request(&proxy);
        let response = json!({ "model": chat.model(), "input": "Hello." }).to_string();
        let refusals = [
            asking(chat.model(), "Hello."),
            asking(chat.model(), "/rp impersonate"),
            asking(chat.model(), "### Task:\nGenerate a title."),
            asking("plain-model", "Hello."),
            proxy.call("POST", "/v1/responses", &[key], response.as_bytes()),
            chat.act(&proxy, &json!({ "goOn": {} })),
            chat.act(&proxy, &json!({ "generate": { "input": "Hello." } })),
        ];
        for refusal in refusals {
            assert_eq!(refusal.status, 429, "{}", refusal.error());
            assert!(refusal.error().contains(words) && refusal.error().contains("resets on"), "{}", refusal.error());
            assert!(refusal.header("retry-after").parse::<u32>().unwrap() > 0);
        }
        assert_eq!(proxy.upstream.requests.lock().len(), 1);
    }
}

#[test]
fn simultaneous_requests_cannot_overrun_a_limit() {
    for limits in [json!({ "concurrent": 1 }), json!({ "daily_tokens": 10 })] {
        let proxy = Proxy::start();
        let chat = proxy.chat(&plain_card(), json!({})).with_header(proxy.player("Ann", limits));
        let (release, held) = mpsc::channel();
        proxy.upstream.will(Answer::Held("Slowly.".into(), held));
        let (done, statuses) = mpsc::channel();
        std::thread::scope(|scope| {
            // So that a failure in here lets the reply end.
            let release = release;
            for _ in 0..6 {
                scope.spawn(|| done.send(chat.clone().push("user", "Hello.").request(&proxy).status).unwrap());
            }
            assert_eq!(Vec::from_iter(statuses.iter().take(5)), [429; 5]);
            release.send(()).unwrap();
            assert_eq!(statuses.recv().unwrap(), 200);
        });
    }
}

#[test]
fn a_stopped_reply_is_charged_and_a_refused_one_is_not() {
    let proxy = Proxy::start();
    let mut chat = proxy.chat(&plain_card(), json!({})).with_header(proxy.player("Ann", json!({ "concurrent": 1 })));
    proxy.upstream.will(Answer::Status(500, "{}".into()));
    assert_eq!(chat.push("user", "Hello.").request(&proxy).status, 500);
    assert_eq!(usage(&proxy)["daily_tokens"], 0);
    chat.stop_after(&proxy, "A long tale begins", "begins");
    wait_until(|| usage(&proxy)["concurrent"] == 0);
    assert!(usage(&proxy)["daily_tokens"].as_u64().unwrap() > TOKENS_A_CALL);
}

#[test]
fn lists_bind_names_fallbacks_and_chores_and_max_tokens_is_lowered() {
    let proxy = Proxy::with("", "fallback = 'verbatim'");
    let game = card(&[initvar("hp: 50")], json!({}));
    let chat = proxy.chat(&game, json!({ "repair_updates": true, "chores": "verbatim" }));
    let other = proxy.chat(&game, json!({}));
    let key = proxy.player("Ann", json!({ "profiles": [chat.model()], "upstreams": ["main"], "max_tokens": 50 }));
    let mut chat = chat.with_header(key);
    for outside in [other.with_header(key), Chat::new("plain").with_header(key), chat.clone().through("verbatim")] {
        assert_eq!(outside.clone().push("user", "Hello.").request(&proxy).status, 403);
    }
    assert_eq!(proxy.call("GET", "/v1/models", &[key], b"").json()["data"].as_array().unwrap().len(), 1);

    for (asked, sent) in [(Value::Null, 50), (json!(4000), 50), (json!(-1), 50), (json!(0), 50), (json!(20), 20)] {
        chat.fields["max_tokens"] = asked;
        assert!(chat.say(&proxy, "Hello.", "No update here.").contains("does not allow you the provider"));
        assert_eq!(proxy.upstream.last()["max_tokens"], sent);
    }
    proxy.upstream.will(Answer::Status(503, "{}".into()));
    assert_eq!(chat.push("user", "Hello.").request(&proxy).status, 503);
    assert_eq!(proxy.upstream.requests.lock().len(), 6);
}

#[test]
fn an_own_key_is_used_in_place_of_the_hosts_and_never_for_a_fallback() {
    let proxy = Proxy::with("", "fallback = 'verbatim'");
    let key = proxy.player("Ann", json!({ "daily_tokens": 10 }));
    proxy.own_key(key, "main", "sk-anns-own");
    let mut chat = proxy.chat(&plain_card(), json!({})).with_header(key);
    chat.say(&proxy, "Hello.", "Good evening.");
    proxy.upstream.will(Answer::Status(503, "{}".into()));
    chat.say(&proxy, "More.", "From the fallback.");
    let has_own: Vec<_> = proxy.upstream.requests.lock().iter().map(|(head, _)| head.contains("sk-anns-own")).collect();
    assert_eq!(has_own, [true, true, false]);
    assert_eq!(usage(&proxy)["daily_tokens"], TOKENS_A_CALL);
    assert!(!proxy.as_player(key, "GET", "me", &Value::Null).json().to_string().contains("sk-anns-own"));
}

#[test]
fn the_ledger_outlives_a_session_and_its_csv_keeps_text_as_text() {
    let proxy = Proxy::start();
    let key = proxy.player("=Änn, \"the\" first", json!({ "models": ["main/+cmd"] }));
    let mut chat = proxy.chat(&plain_card(), json!({})).with_header(key).through("main/+cmd");
    chat.say(&proxy, "Hello.", "Good evening.");
    chat.say(&proxy, "More.", "And more.");
    proxy.admin("DELETE", &format!("sessions/{}", chat.session), b"").ok();
    let csv = String::from_utf8(proxy.admin("GET", "ledger?format=csv", b"").ok().body).unwrap();
    assert!(csv.ends_with(",\"'=Änn, \"\"the\"\" first\",profile-0,main,'+cmd,false,2,22,10,14,0.0\r\n"), "{csv}");
    assert_eq!(
        proxy.as_player(proxy.player("Bo", Value::Null), "GET", "ledger", &Value::Null).json()["data"],
        json!([])
    );
}

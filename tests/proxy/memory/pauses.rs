//! What the player's pauses change: how long Claude is asked to cache, and when a prompt is rearranged.

use super::*;

const CLAUDE: &str =
    "model = 'claude-sonnet-4-5'\nprices = { input = 1000, cached = 100, cache_write = 1250, output = 0 }";

fn proxy_with(settings: &str) -> Proxy {
    let upstream = Upstream::start(None);
    let table = format!("[[upstreams]]\nname = 'main'\nbase_url = 'http://127.0.0.1:{}/v1'\n{settings}", upstream.port);
    Proxy::with_upstreams(upstream, "data_dir = 'data'", &table, &[])
}

/// Moves every stored turn into the past.
fn pause(proxy: &mut Proxy, minutes: i64) {
    proxy.kill();
    let sql = "UPDATE nodes SET details = json_set(details, '$.turn.moment.unix_ms', (details ->> '$.turn.moment.unix_ms') - ?)
               WHERE details ->> '$.turn' IS NOT NULL";
    assert!(rusqlite::Connection::open(proxy.database()).unwrap().execute(sql, [minutes * 60_000]).unwrap() > 0);
    proxy.restart();
}

fn asks_for_an_hour(proxy: &Proxy) -> bool {
    let sent = proxy.upstream.last().to_string();
    assert!(sent.contains("cache_control"));
    sent.contains(r#""ttl":"1h""#)
}

fn play_night(proxy: &Proxy, chat: &mut Chat, number: usize) {
    chat.say(proxy, &format!("Day {number}."), format!("Night {number}. {}", "Waves roll in. ".repeat(50)).as_str());
}

/// Returns an answer whose prompt of 1,000 tokens was all written to the cache.
fn written(text: &str) -> Answer {
    let usage = json!({ "prompt_tokens": 1000, "prompt_tokens_details": { "cache_write_tokens": 1000 } });
    let choice = json!({ "message": { "content": text }, "finish_reason": "stop" });
    Answer::Status(200, json!({ "choices": [choice], "usage": usage }).to_string())
}

#[test]
fn a_cache_write_costs_what_claude_bills_unless_the_host_gives_its_price() {
    for (settings, given, costs) in [
        ("model = 'claude-sonnet-4-5'", "", [1.25, 2.0]),
        ("model = 'claude-sonnet-4-5'\ncache_ttl = '5m'", "", [1.25, 1.25]),
        ("model = 'claude-sonnet-4-5'\ncache_ttl = '1h'", "", [2.0, 2.0]),
        ("model = 'claude-sonnet-4-5'\ncache_ttl = '5m'", ", cache_write = 1000", [1.0, 1.0]),
        ("model = 'claude-sonnet-4-5'\ncache_ttl = '1h'", ", cache_write = 1500", [1.5, 1.5]),
        ("model = 'gpt-5.6'", "", [1.0, 1.0]),
        ("model = 'llama3.3'", "", [1.0, 1.0]),
    ] {
        let settings = format!("{settings}\nprices = {{ input = 1000, output = 0{given} }}");
        let mut proxy = proxy_with(&settings);
        let mut chat = proxy.started(&plain_card(), json!({}));
        chat.fields["stream"] = false.into();
        chat.say(&proxy, "One.", written("Yes."));
        pause(&mut proxy, 9);
        chat.say(&proxy, "Two.", written("No."));
        assert_eq!([1, 2].map(|number| chat.turn(&proxy, number)["cost"].clone()), costs, "{settings}");
    }
}

#[test]
fn a_slow_player_gets_an_hour_at_its_price() {
    let mut proxy = proxy_with(CLAUDE);
    let mut chat = proxy.started(&plain_card(), json!({}));
    chat.fields["stream"] = false.into();
    chat.say(&proxy, "One.", written("Yes."));
    assert!(!asks_for_an_hour(&proxy));
    pause(&mut proxy, 9);
    chat.say(&proxy, "Two.", written("No."));
    assert!(asks_for_an_hour(&proxy));
    assert_eq!([1, 2].map(|number| chat.turn(&proxy, number)["cost"].clone()), [1.25, 2.0]);
}

#[test]
fn the_hosts_lifetime_holds_and_qwen_is_never_asked_for_an_hour() {
    for settings in [&format!("{CLAUDE}\ncache_ttl = '5m'"), "model = 'qwen3-max'"] {
        let mut proxy = proxy_with(settings);
        let mut chat = proxy.started(&plain_card(), json!({}));
        chat.say(&proxy, "One.", "Yes.");
        pause(&mut proxy, 9);
        chat.say(&proxy, "Two.", "No.");
        assert!(!asks_for_an_hour(&proxy), "{settings}");
    }
}

#[test]
fn a_gateway_that_refuses_an_hour_costs_no_turn() {
    let mut proxy = proxy_with(CLAUDE);
    let mut chat = proxy.started(&plain_card(), json!({}));
    chat.say(&proxy, "One.", "Yes.");
    pause(&mut proxy, 9);
    let refusal = json!({ "error": { "message": "system.0.cache_control.ttl: Extra inputs are not permitted" } });
    proxy.upstream.will(Answer::Status(400, refusal.to_string()));
    assert_eq!(chat.say(&proxy, "Two.", "No."), "No.");
    assert!(!asks_for_an_hour(&proxy));
    chat.say(&proxy, "Three.", "Maybe.");
    assert!(!asks_for_an_hour(&proxy));
    assert_eq!(proxy.upstream.requests.lock().len(), 4);
}

#[test]
fn a_cut_that_is_near_is_made_while_the_cache_is_gone() {
    let mut proxy = proxy_with(&format!("{CLAUDE}\ncontext_tokens = 9000"));
    let mut chat = proxy.started(&plain_card(), json!({ "memory": { "recall_tokens": 0 } }));
    play_night(&proxy, &mut chat, 0);
    pause(&mut proxy, 120);
    let mut turns = 1;
    while proxy.upstream.chores.lock().is_empty() {
        assert!(turns < 200, "no chapter was asked for");
        play_night(&proxy, &mut chat, turns);
        turns += 1;
        // The chapter is asked for in the background, and the story must not reach its cut meanwhile.
        if turns > 28 {
            std::thread::sleep(std::time::Duration::from_millis(200));
        }
    }
    wait_until(|| memory(&proxy, &chat).to_string().contains("Time passed."));
    assert!(proxy.upstream.prompt().contains("Day 0."), "a pause cuts nothing while there is room");

    pause(&mut proxy, 120);
    play_night(&proxy, &mut chat, turns);
    let (prompt, sent) = (proxy.upstream.prompt(), proxy.upstream.messages());
    assert!(!prompt.contains("Day 0.") && prompt.contains("Time passed."), "{prompt}");
    assert_eq!(chat.turn(&proxy, turns + 1)["exact"], true);
    let [card, chronicle] = [0, 1].map(|block| &sent[0]["content"][block]);
    assert!(card["cache_control"].is_object() && chronicle["text"].as_str().unwrap().contains("Time passed."));
    assert!(json!(sent).to_string().matches("cache_control").count() <= 4);
    chat.regenerate(&proxy, "Another night.");
    assert_eq!(proxy.upstream.prompt(), prompt);
}

#[test]
fn a_rule_catches_up_and_an_anchor_moves_down_while_the_cache_is_gone() {
    let mut proxy = proxy_with(CLAUDE);
    let rule =
        json!({ "findRegex": "/ASIDE/", "replaceString": "", "placement": [2], "promptOnly": true, "minDepth": 3 });
    let lore = json!({ "keys": ["day"], "content": "LORE ".repeat(800) });
    let mut chat = proxy.started(&card(&[lore], json!({ "extensions": { "regex_scripts": [rule] } })), json!({}));
    let play = |proxy: &Proxy, chat: &mut Chat, number: usize| {
        chat.say(proxy, &format!("Day {number}."), format!("ASIDE {}", "Waves roll in. ".repeat(20)).as_str());
        found(r"ASIDE|Day \d|(LORE )+", &proxy.upstream.prompt()).iter().map(|word| &word[..5]).collect::<String>()
    };
    let warm = (0..4).map(|number| play(&proxy, &mut chat, number)).collect::<Vec<_>>();
    assert_eq!(warm[3], "LORE Day 0ASIDEDay 1ASIDEDay 2ASIDEDay 3");
    pause(&mut proxy, 6);
    assert_eq!(play(&proxy, &mut chat, 4), "Day 0Day 1Day 2LORE Day 3ASIDEDay 4");
}

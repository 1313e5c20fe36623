//! Layouts, shapes, fitting and the record of a turn.

use serde_json::json;

use crate::support::*;

/// SillyTavern 1.19.0 on the same workload, counted the same way.
const SILLYTAVERN_FRESH_BYTES: usize = 3_231_926;

/// One request of the long chat.
struct LongChatTurn {
    bytes: usize,
    /// Those past what it shares with the request before.
    fresh_bytes: usize,
    replies: usize,
}

/// Plays the long chat, and returns each turn after the first.
fn play_long_chat(proxy: &Proxy, layout: &str) -> Vec<LongChatTurn> {
    let workload = read_json("tests/workloads/long-chat.json");
    let mut chat = open_case(proxy, &workload, layout, "main");
    let mut turns = Vec::new();
    let mut before = String::new();
    for turn in items(&workload["turns"]) {
        chat.say(proxy, turn["user"].as_str().unwrap(), turn["reply"].as_str().unwrap());
        let messages = proxy.upstream.messages();
        let prompt: String = messages
            .iter()
            .map(|message| format!("{}{}", message["role"].as_str().unwrap(), text_of(message)))
            .collect();
        let shared = before.bytes().zip(prompt.bytes()).take_while(|(before, now)| before == now).count();
        let replies = messages.iter().filter(|message| message["role"] == "assistant").count();
        turns.push(LongChatTurn { bytes: prompt.len(), fresh_bytes: prompt.len() - shared, replies });
        before = prompt;
    }
    turns.split_off(1)
}

#[test]
fn the_long_chat_sends_a_fraction_of_sillytaverns_fresh_bytes() {
    const ORDER_OF_MAGNITUDE: usize = 10;
    let proxy = Proxy::start();
    let fresh_bytes = |layout| {
        let fresh: usize = play_long_chat(&proxy, layout).iter().map(|turn| turn.fresh_bytes).sum();
        println!("{layout}: {fresh} fresh bytes");
        fresh
    };
    let [cached, append, auto] = ["cached", "append", "auto"].map(fresh_bytes);
    assert!(cached.max(auto) * ORDER_OF_MAGNITUDE <= SILLYTAVERN_FRESH_BYTES);
    // `append` gives up meaning for cost, so it must be the cheapest.
    assert!(append < cached.min(auto));
}

#[test]
fn a_full_context_is_cut_in_rare_steps() {
    const CONTEXT_TOKENS: usize = 16_000;
    let proxy = Proxy::with("", &format!("context_tokens = {CONTEXT_TOKENS}"));
    for layout in ["cached", "append", "auto"] {
        let turns = play_long_chat(&proxy, layout);
        assert!(turns.iter().all(|turn| turn.bytes < CONTEXT_TOKENS * 4));
        let mut cuts = 0;
        for [before, turn] in turns.array_windows() {
            let uncut = before.replies + 1;
            if turn.replies < uncut {
                cuts += 1;
                // A cut keeps at most three quarters of the history, so that the next one is far off.
                assert!(turn.replies <= (uncut * 3).div_ceil(4), "{layout}: {} of {uncut}", turn.replies);
            } else {
                let reused = turn.bytes - turn.fresh_bytes;
                assert!(reused > turn.fresh_bytes, "{layout}: {reused} of {}", turn.bytes);
            }
        }
        assert!(cuts > 0, "{layout}");
    }
}

#[test]
fn examples_go_first_and_a_cast_that_cannot_fit_gets_the_sizes() {
    let proxy = Proxy::with("", "context_tokens = 2000");
    let long = "word ".repeat(2_000);
    proxy
        .started(&card(&[], json!({ "mes_example": format!("{{{{char}}}}: {long}") })), json!({}))
        .say(&proxy, "Hello.", "Hi.");
    assert!(proxy.upstream.prompt().contains("Come in") && !proxy.upstream.prompt().contains("word word"));
    let response =
        proxy.chat(&card(&[], json!({ "description": long })), json!({})).push("user", "Hello.").request(&proxy);
    assert!(
        response.status == 400 && response.error().contains("about 25") && response.error().contains("holds 2000"),
        "{}",
        response.error()
    );
}

#[test]
fn the_default_prompt() {
    let proxy = Proxy::start();
    let mut card = read_json("samples/odile.json");
    card["data"]["post_history_instructions"] = "{{original}}Keep it short.".into();
    card["data"]["character_book"]["entries"][4] = initvar("boots: wet");
    proxy.started(&card, json!({ "persona": { "name": "Sam", "description": "A courier." } })).say(
        &proxy,
        "May I see a map?",
        "No.",
    );
    insta::assert_snapshot!(proxy.upstream.prompt());
}

#[test]
fn marks_sit_on_what_will_not_move() {
    for (setting, mark, has_key, wanted) in
        [("anthropic", "cache_control", false, [0, 1, 4, 6]), ("openai", "prompt_cache_breakpoint", true, [0, 1, 3, 5])]
    {
        let proxy = Proxy::with("", &format!("cache_marks = '{setting}'"));
        let mut chat = proxy.started(&card(&[json!({ "keys": ["gull"], "content": "Birds." })], json!({})), json!({}));
        for number in 0..3 {
            chat.say(&proxy, &format!("A gull, {number}."), "Yes.");
        }
        let marked: Vec<_> = proxy
            .upstream
            .messages()
            .iter()
            .enumerate()
            .filter(|(_, message)| message["content"][0][mark].is_object())
            .map(|(at, _)| at)
            .collect();
        assert_eq!((marked, proxy.upstream.last()["prompt_cache_key"].is_string()), (wanted.to_vec(), has_key));
    }
}

#[test]
fn the_clients_values_beat_the_presets() {
    let proxy = Proxy::start();
    let preset =
        proxy.add(&json!({ "prompts": [], "temperature": 0.7, "top_k": 40, "top_p": 1, "openai_max_tokens": 900 }));
    let mut chat = proxy.started(&plain_card(), json!({ "preset": preset }));
    chat.fields = merged(chat.fields, json!({ "temperature": 0.1, "max_completion_tokens": 5, "seed": u64::MAX }));
    chat.say(&proxy, "Hello.", "Hi.");
    let sent = proxy.upstream.last();
    assert_eq!(
        json!(["temperature", "top_k", "top_p", "max_tokens", "seed"].map(|name| &sent[name])),
        json!([0.1, 40, null, null, u64::MAX])
    );
}

#[test]
fn a_turn_is_shown_exactly_even_after_a_restart() {
    let mut proxy = Proxy::start();
    let entries = [
        json!({ "keys": ["gull"], "content": "Luck {{roll:1000000}}." }),
        json!({ "keys": ["fog"], "content": "Fog." }),
    ];
    let mut chat = proxy.started(&card(&entries, json!({})), json!({}));
    chat.say(&proxy, "A gull.", "Yes.");
    let sent = proxy.upstream.messages();
    proxy.restart();
    chat.say(&proxy, "Rain.", "Yes, rain.");
    let first = chat.turn(&proxy, 1);
    let second = chat.turn(&proxy, 2);
    assert_eq!(
        first["prompt"].as_array().unwrap().iter().map(text_of).collect::<Vec<_>>(),
        sent.iter().map(text_of).collect::<Vec<_>>()
    );
    assert_eq!(
        [&first["lore"][0]["verdict"], &first["lore"][1]["verdict"], &second["broken_by"]],
        ["key", "no_key", "proxy:tag"]
    );
    assert_eq!(second["usage"]["cached_tokens"], 5);
    // All of the first prompt comes again but its last message, which held the lore.
    let kept_bytes: usize = sent[..sent.len() - 1].iter().map(|message| text_of(message).len()).sum();
    let bytes = second["prompt_bytes"].as_f64().unwrap();
    let repeated_bytes = (second["repeated_share"].as_f64().unwrap() * bytes).round();
    assert!((kept_bytes as f64..bytes).contains(&repeated_bytes), "{repeated_bytes} of {bytes}, not {kept_bytes}");
}

#[test]
fn decorators_and_character_filters_decide() {
    let proxy = Proxy::start();
    let decorated = [
        "is_greeting 1",
        "activate_only_after 2",
        "activate_only_every 2",
        "exclude_keys gull",
        "additional_keys fog",
        "dont_activate_after_match",
    ];
    let mut entries =
        decorated.map(|decorator| json!({ "constant": true, "content": format!("@@{decorator}\nText.") })).to_vec();
    entries.push(
        json!({ "constant": true, "content": "Text.", "characterFilter": { "names": ["Mira"], "isExclude": true } }),
    );
    entries.push(json!({ "keys": ["gull"], "content": "@@keep_activate_after_match\nText." }));
    let mut chat = proxy.started(&card(&entries, json!({})), json!({}));
    chat.say(&proxy, "A gull.", "Yes.");
    chat.say(&proxy, "Some fog.", "Indeed.");
    let verdicts = |number| {
        chat.turn(&proxy, number)["lore"]
            .as_array()
            .unwrap()
            .iter()
            .map(|entry| entry["verdict"].as_str().unwrap())
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(verdicts(1), "greeting delay delay secondary_keys secondary_keys constant character key");
    assert_eq!(verdicts(2), "greeting constant constant constant constant cooldown character sticky");
}

#[test]
fn auto_keeps_instructions_near_the_end_and_a_whole_world_out_of_the_tail() {
    let long = |name: &str| format!("{} {name}", "And so on. ".repeat(1_000));
    let entries =
        [at_depth(0, &long("FORMAT")), at_depth(2, "BRIEF"), at_depth(4, &long("WORLD")), at_depth(5, "PAST")];
    let proxy = Proxy::start();
    let first_and_last = |profile| {
        proxy.chat(&card(&entries, json!({})), profile).say(&proxy, "HELLO", "Hello.");
        let messages = proxy.upstream.messages();
        let is_capitals = |word: &&str| word.chars().all(|letter| letter.is_ascii_uppercase());
        [&messages[0], messages.last().unwrap()]
            .map(|message| Vec::from_iter(text_of(message).split_whitespace().filter(is_capitals)).join(" "))
    };
    assert_eq!(first_and_last(json!({})), ["PAST WORLD", "BRIEF HELLO FORMAT"]);
    assert_eq!(first_and_last(json!({ "depth_injections": "tail" })), ["", "PAST WORLD BRIEF HELLO FORMAT"]);
}

#[test]
fn deeper_text_that_opens_a_tag_keeps_its_depth() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&card(&[at_depth(3, "<recent>"), at_depth(0, "</recent>")], json!({})), json!({}));
    for number in 0..3 {
        chat.say(&proxy, &format!("Line {number}."), "Yes.");
    }
    assert!(
        proxy.upstream.prompt().ends_with("<recent>\n\nLine 1.\n[assistant]\nYes.\n[user]\nLine 2.\n\n</recent>\n")
    );
}

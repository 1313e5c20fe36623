//! Whatever a running proxy keeps between turns, it sends what a newly started one would.

use serde_json::{Value, json};

use crate::support::*;

const WORDS: [&str; 8] = ["lamp", "gull", "<aside>hush</aside>", "reef", "42 steps", "tide", "茶", "{{user}}"];

fn eventful_card(stairs: &str) -> Value {
    let rule = |find: &str, replacement: &str, min_depth: Value| json!({ "findRegex": find, "replaceString": replacement, "placement": [1, 2], "promptOnly": true, "minDepth": min_depth });
    let rules = [
        rule(r"/<aside>.*?<\/aside>/g", "", 3.into()),
        rule(r"/(?<=\d+ )steps/g", stairs, Value::Null),
        merged(rule("/gull/g", "$& of {{user}}", 1.into()), json!({ "maxDepth": 4 })),
    ];
    let entries = [
        initvar("hp: 50"),
        json!({ "keys": ["lamp"], "content": "The lamp is above the reef.", "extensions": { "sticky": 2 } }),
        json!({ "keys": ["/(?<!sea )reef/"], "content": "The reef sank <%= getvar('stat_data.hp') %> ships." }),
    ];
    card(&entries, json!({ "extensions": { "regex_scripts": rules } }))
}

#[test]
fn a_warm_turn_has_the_prompt_of_a_cold_one() {
    compare_warm_with_cold(&eventful_card("of {{char}}'s stairs"));
}

#[test]
fn a_warm_turn_has_the_prompt_of_a_cold_one_if_a_rule_reads_the_state() {
    compare_warm_with_cold(&eventful_card("of {{get_message_variable::stat_data.hp}} stairs"));
}

fn compare_warm_with_cold(card: &Value) {
    for (seed, layout) in (0..).zip(["auto", "cached", "append", "authored"]) {
        let mut random = fastrand::Rng::with_seed(seed);
        let [warm, mut cold] = [(); 2].map(|()| Proxy::with("", "context_tokens = 1800"));
        // A restart would lose a chapter that is being written.
        let settings = json!({ "layout": layout, "memory": { "recall_tokens": 100, "chronicle": false } });
        let [mut warm_chat, mut cold_chat] = [&warm, &cold].map(|proxy| proxy.chat(card, settings.clone()));
        for turn in 0..10 {
            let is_regenerate = turn > 1 && random.u8(..4) == 0;
            let mut words = |count| Vec::from_iter((0..count).map(|_| *random.choice(&WORDS).unwrap())).join(" ");
            let line = words(3);
            let reply = format!("{turn}: {} <UpdateVariable>_.add('hp', -{turn});</UpdateVariable>", words(90));
            cold.restart();
            for (chat, proxy) in [(&mut warm_chat, &warm), (&mut cold_chat, &cold)] {
                if is_regenerate {
                    chat.regenerate(proxy, &*reply);
                } else {
                    chat.say(proxy, &line, &*reply);
                }
            }
            assert_eq!(warm.upstream.messages(), cold.upstream.messages(), "turn {turn} under {layout}");
        }
    }
}

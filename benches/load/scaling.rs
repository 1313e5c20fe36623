//! How cost grows with size.

use std::io::Write;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::content::{Story, card_with_lore, card_with_rules, card_with_unsteady_rule, prose};
use crate::support::{Proxy, card, initvar};
use crate::wire::{Client, median, provider, proxy_to};

fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let started = Instant::now();
    let _kept_past_the_clock = work();
    started.elapsed()
}

/// The times of ten warm turns.
fn turns(proxy: &Proxy, mut story: Story) -> Vec<Duration> {
    let mut client = Client::of(proxy);
    (0..11).map(|_| story.turn(&mut client)).skip(1).collect()
}

pub fn growth() {
    let port = provider(Duration::ZERO);
    let proxy = proxy_to(port);
    let crowded = proxy_to(port);
    let [small, large] = [130, 1_300].map(|entries| proxy.add(&card_with_lore(entries)));
    crowded.add(&card_with_lore(130));
    let mut client = Client::of(&crowded);
    for _ in 0..100_000 {
        Story::new(&small, 0).turn(&mut client);
    }
    let cases = [
        ("200 messages, 130 entries", &proxy, &small, 200),
        ("2,000 messages", &proxy, &small, 2_000),
        ("1,300 entries", &proxy, &large, 200),
        ("100,000 Sessions", &crowded, &small, 200),
    ];
    let rounds: Vec<_> = (0..30)
        .map(|_| cases.map(|(_, proxy, model, messages)| turns(proxy, Story::new(model, messages - 12))))
        .collect();
    let p50 = |case: usize| median(rounds.iter().flat_map(|round| round[case].clone()).collect());
    for (case, (name, ..)) in cases.iter().enumerate() {
        println!("{name:<26} p50 {:>9.1?}   {:.2}x", p50(case), p50(case).div_duration_f64(p50(0)));
    }
}

/// Warm turns in a history that prompt rules and our own additions give work in every reply.
pub fn rules() {
    let proxy = proxy_to(provider(Duration::ZERO));
    let [steady, unsteady] = [card_with_rules(), card_with_unsteady_rule()].map(|card| proxy.add(&card));
    for (name, model, messages) in
        [("eight rules", &steady, 200), ("eight rules", &steady, 2_000), ("one unsteady rule", &unsteady, 200)]
    {
        let times = (0..30).flat_map(|_| turns(&proxy, Story::marked_up(model, messages - 12)));
        println!("{name:<17} {messages:>5} messages   p50 {:>9.1?}", median(times.collect()));
    }
}

/// 320 entries, of which 256 have a regex key and 128 a template; 24 rules; 2,000 asset references.
fn heavy_card(variant: usize) -> String {
    let entry = |number: usize| {
        let template = if number % 5 < 2 {
            "<% if (getvar('stat_data.hp') > 0) { %>Alive at <%= getvar('stat_data.hp') %>.<% } %>"
        } else {
            ""
        };
        let key = if number < 256 { format!(r"/\bplace{number}\b/i") } else { format!("place{number}") };
        json!({ "keys": [key], "content": format!("{template}{}", prose(number, 17_000)), "extensions": { "prevent_recursion": true } })
    };
    let rule = |number| json!({ "findRegex": format!(r"/<t{number}>([\s\S]*?)<\/t{number}>/g"), "replaceString": "<b>$1</b>", "placement": [2], "markdownOnly": true });
    let asset = |number| json!({ "type": "emotion", "name": format!("e{number}"), "uri": format!("embeded://{number}.png"), "ext": "png" });
    let entries: Vec<_> = (0..320).map(entry).chain([initvar("hp: 1")]).collect();
    let fields = json!({ "name": format!("Heavy {variant}"), "assets": Value::from_iter((0..2_000).map(asset)), "extensions": { "regex_scripts": Value::from_iter((0..24).map(rule)) } });
    card(&entries, fields).to_string()
}

pub fn large_card() {
    let proxy = proxy_to(provider(Duration::ZERO));
    let cards: Vec<_> = (0..15).map(heavy_card).collect();
    let both = |card: &String| {
        (
            timed(|| serde_json::from_str::<Value>(card).unwrap()),
            timed(|| proxy.admin("POST", "library", card.as_bytes()).ok()),
        )
    };
    let (parse, import): (Vec<_>, Vec<_>) = cards.iter().map(both).unzip();
    proxy.put("profiles/heavy", &json!({ "card": "heavy-0", "world_info": { "budget_tokens": 30_000 } }));
    let parse = median(parse);
    let turn = median((0..10).flat_map(|_| turns(&proxy, Story::new("heavy", 188))).collect());
    println!("{:.1} MiB; bare parse {parse:.1?}", cards[0].len() as f64 / f64::from(1 << 20));
    for (name, time) in [("import", median(import)), ("warm turn", turn)] {
        println!("{name:<10} {time:>9.1?}   {:.2}x", time.div_duration_f64(parse));
    }
}

pub fn one_image() {
    let proxy = proxy_to(provider(Duration::ZERO));
    let assets =
        (0..2_000).map(|number| json!({ "type": "icon", "name": number, "uri": format!("embeded://{number}.png") }));
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let images = (0..2_000)
        .map(|number| (format!("{number}.png"), [b"\x89PNG\r\n\x1A\n", prose(number, 4_096).as_bytes()].concat()));
    for (name, bytes) in images
        .chain([("card.json".into(), card(&[], json!({ "assets": Value::from_iter(assets) })).to_string().into())])
    {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(&bytes).unwrap();
    }
    let archive = archive.finish().unwrap().into_inner();
    let import = timed(|| proxy.admin("POST", "library", &archive).ok());
    let image = median((0..21).map(|_| timed(|| proxy.admin("GET", "library/mira/portrait", b"").ok())).collect());
    println!("import {import:.1?}; one image {image:.1?}");
}

//! A card with a schema, scripts and templates: one turn, adopting a history, and a burst.
//!
//! The card is generated, unless `CARD` names a file.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::content::{Story, prose};
use crate::support::{Proxy, card, initvar, merged, scripts};
use crate::wire::{Client, median, provider, proxy_to};

const BURST: usize = 150;
const PEOPLE: usize = 12;

fn schema_script() -> String {
    let people: String = (0..PEOPLE).map(|number| format!("p{number}: person,")).collect();
    format!(
        "import {{ registerMvuSchema }} from 'https://cdn.jsdelivr.net/gh/StageDog/tavern_resource/dist/util/mvu_zod.js';
        const gauge = z.coerce.number().transform(value => _.clamp(value, 0, 1e6));
        const person = z.object({{ trust: gauge, mood: z.string(), gifts: z.record(z.string(), gauge).prefault({{}}) }});
        $(() => registerMvuSchema(z.object({{ hp: gauge, {people} }})));"
    )
}

/// About 18 KB of functions that draw on a page, and a listener for each update.
fn drawing_script(number: usize) -> String {
    let draw = |part: usize| {
        let text = json!(prose(number * 100 + part, 300));
        format!(
            "function draw{part}(state) {{ return `<p class='c{part}'>${{_.escape({text})}} ${{state.hp}}</p>`; }}\n"
        )
    };
    format!(
        "{}
        $(async () => {{
            await waitGlobalInitialized('Mvu');
            eventOn(Mvu.events.VARIABLE_UPDATE_ENDED, variables => draw0(variables.stat_data));
        }});",
        String::from_iter((0..45).map(draw))
    )
}

/// A zod schema, eight more scripts, and 46 entries of which 8 are templates.
fn heavy_card() -> Value {
    let template = |number: usize| {
        let branch = |level| {
            let text = prose(number * 10 + level, 200);
            format!(
                "<% if (getvar('stat_data.p{number}.trust') >= {level}) {{ %>{text}<%= getvar('stat_data.hp') %><% }} %>"
            )
        };
        json!({ "constant": true, "content": String::from_iter((0..6).map(branch)) })
    };
    let plain = |number| json!({ "keys": [format!("place{number}")], "content": prose(number, 1_000) });
    let people: String = (0..PEOPLE).map(|number| format!("p{number}: {{ trust: 3, mood: calm }}\n")).collect();
    let entries: Vec<_> =
        (0..8).map(template).chain((10..47).map(plain)).chain([initvar(&format!("hp: 0\n{people}"))]).collect();
    let sources: Vec<_> = [schema_script()].into_iter().chain((0..8).map(drawing_script)).collect();
    let sources: Vec<_> = sources.iter().map(String::as_str).collect();
    card(&entries, merged(json!({ "description": prose(0, 2_000) }), scripts(&sources)))
}

fn add_card(proxy: &Proxy) -> String {
    let bytes =
        std::env::var_os("CARD").map_or_else(|| heavy_card().to_string().into(), |path| std::fs::read(path).unwrap());
    proxy.admin("POST", "library", &bytes).ok().json()["id"].as_str().unwrap().into()
}

pub fn turn() {
    let proxy = proxy_to(provider(Duration::ZERO));
    let model = add_card(&proxy);
    let mut client = Client::of(&proxy);
    let mut story = Story::new(&model, 0);
    let first = story.turn(&mut client);
    let warm = median((0..60).map(|_| story.turn(&mut client)).collect());
    let adoption = Story::new(&model, 200).turn(&mut client);
    println!("first turn {first:.1?}; warm turn p50 {warm:.1?}; adopting 200 messages {adoption:.1?}");
}

/// What must not depend on the load: the prefix's pieces, the state after the reply, and what failed.
///
/// A card's tail may be left to chance.
fn outcome(proxy: &Proxy, session: &Value) -> Value {
    let id = session["id"].as_str().unwrap();
    let turn = proxy.get(&format!("sessions/{id}/turns/1"));
    let parts = turn["prompt"].as_array().unwrap().iter().flat_map(|message| message["parts"].as_array().unwrap());
    json!({
        "pieces": Value::from_iter(parts.filter(|part| part["zone"] == "prefix").map(|part| part["piece"].clone())),
        "state": proxy.get(&format!("sessions/{id}/state"))["stat_data"],
        "problems": turn["problems"],
        "exact": turn["exact"],
    })
}

/// Many first turns at once on a proxy that has played none, each compared with a lone one.
pub fn burst() {
    let port = provider(Duration::ZERO);
    let lone = proxy_to(port);
    let crowded = proxy_to(port);
    let model = add_card(&lone);
    add_card(&crowded);
    let request = |number: usize| {
        json!({ "model": model, "user": number.to_string(), "messages": [{ "role": "user", "content": "Hello." }] })
            .to_string()
    };
    Client::of(&lone).post(&request(0));
    let expected = outcome(&lone, &lone.get("sessions")["data"][0]);

    let is_over = AtomicBool::new(false);
    let started = Instant::now();
    let slowest_health = std::thread::scope(|scope| {
        let health = scope.spawn(|| {
            let mut slowest = Duration::ZERO;
            while !is_over.load(Ordering::Relaxed) {
                let asked = Instant::now();
                crowded.call("GET", "/healthz", &[], b"").ok();
                slowest = slowest.max(asked.elapsed());
                std::thread::sleep(Duration::from_millis(20));
            }
            slowest
        });
        let play = |number| {
            let mut client = Client::of(&crowded);
            let body = request(number);
            scope.spawn(move || client.post(&body))
        };
        let players: Vec<_> = (0..BURST).map(play).collect();
        let refused = players.into_iter().filter_map(|player| player.join().err()).count();
        is_over.store(true, Ordering::Relaxed);
        assert_eq!(refused, 0, "turns were refused");
        health.join().unwrap()
    });
    let took = started.elapsed();

    let sessions = crowded.get("sessions?limit=1000")["data"].take();
    let sessions = sessions.as_array().unwrap();
    assert_eq!(sessions.len(), BURST);
    for session in sessions {
        assert_eq!(outcome(&crowded, session), expected);
    }
    println!("{BURST} first turns in {took:.1?}, each as a lone one; the slowest /healthz took {slowest_health:.1?}");
}

//! The data and the export that `tests/formats/make-3.py` played. That script says what each story holds.

use serde_json::{Value, json};

use crate::support::*;

/// Each story of the host's, with what its next prompt must have and what it must lack.
const STORIES: [(&str, &[&str], &[&str]); 5] = [
    (
        "settings",
        &[
            "Write tersely.",
            "Rhyme.",
            "The reef is sharp.",
            "Wren draws maps.",
            "Mira keeps the lighthouse.",
            "Wren owes Mira a debt.",
            "Keep it short.",
            "You land on straw.",
            "The stairs sing.",
        ],
        &["rocks", "Be kind.", "heron", "creak"],
    ),
    ("table", &["Mint grows", "I force the hatch.", "1d20+3", "The hatch gives way.", "the cellar"], &["vinegar"]),
    ("long", &["The ferry sank."], &["Night 1."]),
    ("group", &["Tobin rows the ferry.", "Who is there?"], &["Pia brews tea."]),
    ("site", &["Odile hates fog.", "Mint grows", "Ash has a brass key.", "Odile opens the door."], &[]),
];

/// Returns a proxy on the dump, with the secret that its provider's key was sealed with.
fn opened() -> Proxy {
    let mut proxy = restored("3", "");
    proxy.restart_as(command(proxy.folder.path()).env("AGENTRP_SECRET", "shared by the replicas"));
    proxy
}

/// Returns what the client of this name has kept.
fn client(name: &str) -> Value {
    let lines = include_str!("../../formats/3-clients.jsonl").lines();
    lines.map(|line| serde_json::from_str::<Value>(line).unwrap()).find(|client| client["name"] == name).unwrap()
}

fn key_of(client: &Value) -> (&'static str, &'static str) {
    ("authorization", format!("Bearer {}", client["key"].as_str().unwrap()).leak())
}

/// Returns a chat as its client left it.
fn chat(name: &str) -> Chat {
    let client = client(name);
    let mut chat = Chat::new(client["model"].as_str().unwrap()).with_header(key_of(&client));
    chat.history = client["history"].as_array().unwrap().clone();
    chat.session = client["session"].as_str().unwrap().into();
    chat
}

/// Returns one member of each thing in a list.
fn each(list: &Value, member: &str) -> Value {
    items(&list["data"]).map(|thing| thing[member].clone()).collect()
}

/// Plays a turn in which the tracker finds no change, and checks its prompt. Returns what the player is shown.
#[track_caller]
fn play_on(proxy: &Proxy, chat: &mut Chat, wanted: &[&str], unwanted: &[&str]) -> String {
    proxy.upstream.does_chores(|_| r#"{"changes": {}, "choices": ["I wait.", "I run."]}"#.into());
    let shown = chat.say(proxy, "Onward.", "So be it.");
    let prompt = proxy.upstream.prompt();
    for text in wanted {
        assert!(prompt.contains(text), "{text:?} is not in {prompt}");
    }
    for text in unwanted {
        assert!(!prompt.contains(text), "{text:?} is in {prompt}");
    }
    shown
}

/// Checks the values that replies, a command and the console have set, and that the locked one stays.
fn assert_game_goes_on(proxy: &Proxy, chat: &mut Chat) {
    chat.say(proxy, "I pay.", "Ouch.<UpdateVariable>_.add('hp', -4); _.add('coins', -1);</UpdateVariable>");
    assert_eq!(chat.state(proxy), json!({ "hp": 40, "coins": 8, "oil": 2 }));
}

/// Checks the tracker's sheet and choices, and that the save leads back to before the roll.
fn assert_table_goes_on(proxy: &Proxy, chat: &mut Chat) {
    assert!(play_on(proxy, chat, &[], &[]).contains("I run."));
    assert_eq!(chat.state(proxy)["health"], 70);
    chat.command(proxy, "load Doorstep");
    play_on(proxy, chat, &["Pia waves to Sam."], &["hatch"]);
}

fn assert_library_is_whole(proxy: &Proxy) {
    let names = ["card", "book", "preset", "persona"]
        .map(|kind| each(&proxy.get(&format!("library?kind={kind}&sort=name")), "name"));
    assert_eq!(json!(names), json!([["Mira", "Pia", "Tobin"], ["Herbs", "Shore"], ["Terse"], ["Wren"]]));
    assert_eq!(each(&proxy.get("profiles"), "name"), json!(["long", "mira", "pair", "pia", "site", "tobin"]));
    assert_eq!(proxy.get("profiles/pair")["group"]["order"], "list");
    assert_eq!(proxy.get("defaults")["world_info"]["scan_depth"], 5);
    // The card links to its book by the name that the book had at first.
    assert!(proxy.get("library/mira/export?format=v3").to_string().contains("The reef is sharp."));
}

#[test]
fn every_story_plays_on_in_its_session() {
    let proxy = opened();
    let of_player: (&str, &[&str], &[&str]) = ("guest", &["I hail the ferry.", "Tobin turns the boat."], &[]);
    for (name, wanted, unwanted) in STORIES.into_iter().chain([of_player]) {
        let mut chat = chat(name);
        play_on(&proxy, &mut chat, wanted, unwanted);
        assert_eq!(chat.session, client(name)["session"]);
        assert!(chat.turn(&proxy, 1)["prompt"][0].is_object(), "{name}");
    }
}

#[test]
fn values_locks_sheets_and_saves_hold() {
    let proxy = opened();
    assert_game_goes_on(&proxy, &mut chat("settings"));
    assert_table_goes_on(&proxy, &mut chat("table"));
}

#[test]
fn a_story_keeps_its_title_its_swipes_and_what_its_chores_took() {
    let proxy = opened();
    assert_eq!(each(&proxy.get("sessions?q=stairs+sing"), "title"), json!(["The lighthouse"]));
    let nodes = proxy.get(&format!("sessions/{}", chat("settings").session))["nodes"].take();
    assert!(nodes.to_string().contains("You land on rocks."));
    assert!(chat("long").command(&proxy, "cost").contains("chronicle"));
}

#[test]
fn the_library_keeps_its_revisions_links_and_grants_and_the_place_of_a_deleted_book() {
    let proxy = opened();
    assert_library_is_whole(&proxy);
    assert_eq!(proxy.get("library/mira/document?revision=1")["data"]["description"], "Mira mends nets.");
    assert_eq!(proxy.get("library/mira/grants")["grants"][0]["approved"], true);
    proxy.add(&json!({ "name": "Gulls", "entries": [] }));
    assert_eq!(proxy.get("profiles/pia")["books"], json!(["herbs", "gulls"]));
}

#[test]
fn keys_access_players_and_providers_are_as_the_host_left_them() {
    let proxy = opened();
    assert_eq!(each(&proxy.get("keys"), "name"), json!(["Phone"]));
    assert_eq!(proxy.call("GET", "/v1/models", &[key_of(&client("revoked"))], b"").status, 401);
    let access = proxy.get("access");
    assert_eq!(access["allowed_origins"], json!(["https://site.example"]));
    assert_eq!(access["allowed_hosts"], json!(["rp.example"]));

    assert_eq!(proxy.get("players/Kitty")["limits"]["daily_tokens"], 900_000);
    assert_eq!(each(&proxy.get("library?player=Kitty&q=diary"), "name"), json!(["Diary"]));
    let line = proxy.get("ledger?from=2026-01-01&to=2099-12-31")["data"][0].take();
    assert_eq!(json!([line["player"], line["calls"], line["prompt_tokens"]]), json!(["Kitty", 1, 11]));

    let upstreams = proxy.get("upstreams");
    let spare = items(&upstreams["data"]).find(|upstream| upstream["name"] == "spare").unwrap();
    assert_eq!(
        json!([spare["model"], spare["has_key"], spare["header_names"]]),
        json!(["spare-model", true, ["x-team"]])
    );
}

#[test]
fn a_response_can_be_followed() {
    let proxy = opened();
    let client = client("responses");
    let body = json!({ "model": client["model"], "input": "On.", "previous_response_id": client["id"] });
    proxy.call("POST", "/v1/responses", &[key_of(&client)], body.to_string().as_bytes()).ok();
    let prompt = proxy.upstream.prompt();
    assert!(prompt.contains("What is the fare?") && prompt.contains("A penny."), "{prompt}");
}

#[test]
fn the_export_imports_whole_and_its_stories_play_on() {
    let proxy = Proxy::start();
    let report = proxy.admin("POST", "library", include_bytes!("../../formats/3-export.zip")).ok().json();
    assert_eq!(report["skipped"], json!([]));
    assert_library_is_whole(&proxy);

    for (name, wanted, unwanted) in STORIES {
        let before = chat(name);
        let saved = proxy.get(&format!("library?kind=chat&q={}", before.session));
        let mut chat = Chat::new(before.model());
        // A site goes on sending its character.
        chat.history.extend(before.history.iter().filter(|message| message["role"] == "system").cloned());
        chat.command(&proxy, &format!("resume {}", saved["data"][0]["id"].as_str().unwrap()));
        play_on(&proxy, &mut chat, wanted, unwanted);
        match name {
            "settings" => assert_game_goes_on(&proxy, &mut chat),
            "table" => assert_table_goes_on(&proxy, &mut chat),
            _ => {}
        }
    }
}

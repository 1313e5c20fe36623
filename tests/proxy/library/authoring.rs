//! An author's loop: finding a broken game, trying a turn, and saving into a running story.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use super::*;

const SCHEMA: &str = "import { registerMvuSchema } from 'https://testingcf.jsdelivr.net/gh/StageDog/tavern_resource/dist/util/mvu_zod.js';
    $(() => registerMvuSchema(z.object({ hp: z.number().min(0) })));";

fn game(schema: &str, values: &str) -> Value {
    card(&[initvar(values)], scripts(&[schema]))
}

fn findings(proxy: &Proxy, document: &Value) -> Vec<(String, String)> {
    let checked = proxy.admin("POST", "check", &bytes_of(document)).ok().json();
    let place = |finding: &Value| ["check", "pointer"].map(|name| finding[name].as_str().unwrap().to_owned()).into();
    items(&checked["findings"]).map(place).collect()
}

#[test]
fn each_broken_game_has_one_finding_at_its_place() {
    let proxy = Proxy::start();
    let script = "/data/extensions/tavern_helper/scripts/0/content";
    let entry = "/data/character_book/entries/0/content";
    let keyed = |content: &str| card(&[json!({ "keys": ["kraken"], "content": content })], json!({}));
    let mut greeted = game(SCHEMA, "hp: 5");
    greeted["data"]["alternate_greetings"] = json!(["<initvar>hp: -1</initvar>"]);
    let cases = [
        (game(&SCHEMA.replace("})));", "}));"), "hp: 5"), "script", script),
        (game(&SCHEMA.replace("z.number", "z.numbr"), "hp: 5"), "script", script),
        (card(&[], scripts(&["if (true) {"])), "script", script),
        (card(&[initvar("hp: 20\n gold: [0\nroom: Gate")], json!({})), "initial_state", entry),
        (game(SCHEMA, "hp: plenty"), "initial_state", entry),
        (greeted, "initial_state", "/data/alternate_greetings/0"),
        (card(&[constant("<% if (true) { %>Open.")], json!({})), "template", entry),
        (card(&[constant("<%= nothing() %>")], json!({})), "template", entry),
        (keyed("<% if (true) { %>Open."), "template", entry),
        (keyed("<%= nothing() %>"), "template", entry),
        (card(&[], json!({ "description": "<%= null.name %>" })), "template", "/data/description"),
        (card(&[], json!({ "alternate_greetings": ["<%= nothing() %>"] })), "template", "/data/alternate_greetings/0"),
        (book("Coast", "<%= nothing() %>"), "template", "/entries/0/content"),
        (preset("<% if (true) { %>"), "template", "/prompts/0/content"),
    ];
    for (document, check, pointer) in cases {
        assert_eq!(findings(&proxy, &document), [(check.into(), pointer.into())], "{document}");
    }
}

#[test]
fn what_only_needs_its_turn_its_page_or_another_file_is_no_finding() {
    let proxy = Proxy::start();
    let keyed = |content: &str| json!({ "keys": ["kraken"], "content": content });
    let mut by_greeting = card(&[], scripts(&[SCHEMA]));
    by_greeting["data"]["first_mes"] = json!("<initvar>hp: 1</initvar>");
    by_greeting["data"]["alternate_greetings"] = json!([]);
    let mut linked = card(&[], scripts(&[SCHEMA]));
    linked["data"]["character_book"] = Value::Null;
    linked["data"]["extensions"]["world"] = json!("Elsewhere");
    let sound = [
        game(SCHEMA, "hp: 5"),
        by_greeting,
        linked,
        card(&[keyed("<%= getvar('stat_data', { defaults: {} }).boat.name %>")], json!({})),
        card(&[keyed("<%= tide %>"), keyed("<% const tide = 3 %>")], json!({})),
        card(&[], scripts(&["document.querySelector('#sheld').remove();"])),
        card(&[constant("<%= fromModule() %>")], scripts(&["import 'https://cdn.example/helpers.js';"])),
        book("Coast", "<%= getvar('stat_data').hp %>"),
        read_json("samples/ferry-of-ash.json"),
        read_json("samples/odile.json"),
    ];
    for document in sound {
        assert_eq!(findings(&proxy, &document), [], "{document}");
    }
}

#[test]
fn the_command_an_import_and_the_editor_all_run_the_trial() {
    let proxy = Proxy::start();
    let broken = card(&[constant("Calm.\n<%= nothing() %>")], json!({}));
    let finding = upload(&proxy, "", &bytes_of(&broken))["findings"][0].take();
    assert_eq!(finding["line"], 2, "{finding}");
    let trial = proxy.admin("POST", "trial", &bytes_of(&json!({ "document": broken }))).ok().json();
    assert_eq!(trial["findings"][0], finding);
    std::fs::write(proxy.folder.path().join("card.json"), broken.to_string()).unwrap();
    let (is_sound, printed) = run(&proxy, &["check", "card.json"]);
    assert!(!is_sound && printed.contains(finding["message"].as_str().unwrap().lines().next().unwrap()), "{printed}");
}

#[test]
fn a_template_that_fails_in_play_is_told_of_once() {
    let proxy = Proxy::start();
    let entry = json!({ "comment": "Kraken", "keys": ["kraken"], "content": "<%= getvar('boat').name %>" });
    let mut chat = proxy.started(&card(&[entry], json!({})), json!({}));
    assert_eq!(chat.say(&proxy, "Hello.", "Evening."), "Evening.");
    assert_mentions(&chat.say(&proxy, "A kraken!", "Row."), "the text `Kraken` failed and was left out");
    assert_eq!(chat.say(&proxy, "The kraken again!", "Row on."), "Row on.");
    assert!(!proxy.upstream.prompt().contains("left out"));
}

#[test]
fn a_trial_takes_a_state_and_a_reply_and_gives_what_they_come_to() {
    let proxy = Proxy::start();
    let mut document = game(SCHEMA, "hp: 5");
    let panel =
        json!({ "findRegex": "<hp/>", "replaceString": "<b class=hp>HP</b>", "placement": [2], "markdownOnly": true });
    document["data"]["extensions"]["regex_scripts"] = json!([panel]);
    let reply = "Ouch.<hp/><UpdateVariable>_.add('hp', -2);\n_.set('hp', 'lots');</UpdateVariable>";
    let trial = |state| {
        proxy.admin("POST", "trial", &bytes_of(&json!({ "document": document, "state": state, "reply": reply })))
    };
    let result = trial(json!({ "hp": 30 })).ok().json();
    assert_eq!(json!([result["state_before"], result["state"]]), json!([{ "hp": 30 }, { "hp": 28 }]));
    assert_mentions(&result["prompt"], "hp: 30");
    assert_eq!((items(&result["refusals"]).count(), &result["problems"]), (1, &json!([])));
    assert_mentions(&result["panel"]["message"]["sections"], ">HP</b>");
    assert_eq!(trial(Value::Null).ok().json()["state"], json!({ "hp": 3 }));
    assert_mentions(&trial(json!({ "hp": -1 })).error(), "does not accept this state");
    assert_eq!(json!([proxy.get("library")["data"], proxy.get("sessions")["data"]]), json!([[], []]));
}

#[test]
fn replace_revises_the_one_namesake_and_asks_which_of_several() {
    let proxy = Proxy::start();
    let import = |file: &str, text: &str| {
        std::fs::write(proxy.folder.path().join(file), card(&[], json!({ "description": text })).to_string()).unwrap();
        run(&proxy, &["import", "--replace", file]).1
    };
    assert_mentions(&import("a.json", "LORE-ONE"), "added card mira");
    assert_mentions(&import("b.json", "LORE-TWO"), "updated card mira");
    assert_mentions(&import("b.json", "LORE-TWO"), "already had card mira");
    assert_mentions(&import("a.json", "LORE-ONE"), "updated card mira");
    assert_eq!(lore(&proxy, "mira"), ["LORE-ONE"]);
    proxy.add(&plain_card());
    assert_mentions(&import("a.json", "LORE-THREE"), "updated card mira");
    assert_mentions(&import("c.json", "LORE-FOUR"), "Several items are named “Mira”: mira, mira-2.");
}

#[test]
fn a_watched_file_reaches_its_open_story_on_each_save() {
    let proxy = Proxy::start();
    let file = proxy.folder.path().join("mira.json");
    std::fs::write(&file, card(&[initvar("hp: 5")], json!({})).to_string()).unwrap();
    let mut watching = command(proxy.folder.path());
    let mut watcher = watching
        .args(["import", "--watch", "mira.json", "--config", "config.toml"])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(watcher.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut next_with = |text: &str| lines.find(|line| line.contains(text)).unwrap();
    next_with("added card mira");
    let mut chat = Chat::new("mira");
    chat.command(&proxy, "start");
    let mut other = Chat::new(&proxy.add(&named("Pia")));
    other.command(&proxy, "start");

    std::fs::write(&file, "{").unwrap();
    next_with("refused");
    let renamed = card(&[initvar("hp: 5\ngold: 3")], json!({ "name": "Mirabel", "description": "EDITED" }));
    std::fs::write(&file, renamed.to_string()).unwrap();
    let outcome = next_with("reloaded");
    watcher.kill().unwrap();
    watcher.wait().unwrap();
    assert_mentions(&outcome, "open stories reloaded: 1");
    chat.say(&proxy, "Hello.", "Evening.");
    assert_mentions(&proxy.upstream.prompt(), "EDITED");
    assert_eq!(chat.state(&proxy), json!({ "hp": 5, "gold": 3 }));
}

#[test]
fn a_command_says_which_data_it_uses_and_makes_none_unasked() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("card.json"), plain_card().to_string()).unwrap();
    let run = |arguments: &[&str]| run_in(folder.path(), arguments);
    let data = folder.path().canonicalize().unwrap().join("data");
    let commands = [["import", "card.json"], ["export", "all.zip"], ["backup", "copy.db"]];
    for arguments in &commands {
        let (succeeded, printed) = run(arguments);
        assert!(!succeeded && !data.exists(), "{printed}");
        assert_mentions(&printed, &format!("there is no library in {}", data.display()));
    }
    assert_mentions(&run(&["import", "card.json", "--data-dir", "data"]).1, "(new)");
    for arguments in &commands {
        let (succeeded, printed) = run(arguments);
        assert!(succeeded && printed.starts_with(&format!("Data: {}\n", data.display())), "{printed}");
    }
}

#[test]
fn two_files_of_one_name_in_a_folder_stay_two_items() {
    let proxy = Proxy::start();
    std::fs::create_dir(proxy.folder.path().join("cards")).unwrap();
    for version in ["ONE", "TWO"] {
        for file in ["a", "b"] {
            let card = card(&[], json!({ "description": format!("LORE-{file}_{version}") }));
            std::fs::write(proxy.folder.path().join(format!("cards/{file}.json")), card.to_string()).unwrap();
        }
        assert!(run(&proxy, &["import", "--replace", "cards"]).0);
    }
    assert_eq!([lore(&proxy, "mira"), lore(&proxy, "mira-2")], [["LORE-a_TWO"], ["LORE-b_TWO"]]);
}

#[test]
#[cfg(unix)]
fn a_reload_of_the_config_stays_in_the_folder_that_was_named() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("config.toml"), "listen = '127.0.0.1:0'\nstage.listen = '127.0.0.1:0'").unwrap();
    let mut serving = command(folder.path());
    serving.args(["--config", "config.toml", "--data-dir", "elsewhere"]).env("AGENTRP_LOG", "info");
    let mut server = serving.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let banner =
        BufReader::new(server.stdout.take().unwrap()).lines().map(Result::unwrap).find(|line| line.contains("Data"));
    std::process::Command::new("kill").args(["-HUP", &server.id().to_string()]).status().unwrap();
    let logged = BufReader::new(server.stderr.take().unwrap())
        .lines()
        .map(Result::unwrap)
        .find(|line| line.contains("reloaded"));
    server.kill().unwrap();
    server.wait().unwrap();
    assert_mentions(&banner.unwrap(), "elsewhere");
    assert_mentions(&logged.unwrap(), "reloaded the upstreams");
    assert!(!folder.path().join("data").exists());
}

#[test]
fn a_revision_reaches_a_story_on_reload_and_can_be_restored() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&card(&[initvar("hp: 50")], json!({})), json!({}));
    proxy.put("library/mira", &card(&[initvar("hp: 9\ngold: 3")], json!({ "description": "EDITED" })));
    chat.say(&proxy, "Hello.", "Evening.");
    assert!(!proxy.upstream.prompt().contains("EDITED"));
    assert!(chat.command(&proxy, "reload").contains("gold = 3"));
    chat.say(&proxy, "Again.", "Still evening.");
    assert!(proxy.upstream.prompt().contains("EDITED") && chat.state(&proxy) == json!({ "hp": 50, "gold": 3 }));
    assert_eq!(proxy.admin("POST", "library/mira/revisions/1/restore", b"").ok().json()["revision"], 3);
    assert!(!proxy.get("library/mira/document").to_string().contains("EDITED"));
}

#[test]
fn the_command_the_report_and_the_editor_give_the_same_findings() {
    let proxy = Proxy::start();
    let faulty = card(&[json!({ "keys": ["/(/"], "content": "{{getvar::unset}}" })], json!({ "scenario": "{{usre}}" }));
    let trial =
        proxy.admin("POST", "trial", json!({ "document": faulty, "line": "Hi." }).to_string().as_bytes()).ok().json();
    assert_eq!(proxy.get("library")["data"], json!([]));
    let findings = proxy.get(&format!("library/{}", proxy.add(&faulty)))["findings"].take();
    assert_eq!((findings.as_array().unwrap().len(), &trial["findings"]), (3, &findings));

    std::fs::write(proxy.folder.path().join("card.json"), faulty.to_string()).unwrap();
    let checked = command(proxy.folder.path()).args(["check", "card.json"]).output().unwrap();
    for finding in findings.as_array().unwrap() {
        assert!(String::from_utf8_lossy(&checked.stdout).contains(finding["message"].as_str().unwrap()), "{finding}");
    }
}

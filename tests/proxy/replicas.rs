//! Several proxies on one PostgreSQL database.

use std::sync::mpsc;

use serde_json::{Value, json};

use crate::support::*;

fn game() -> Value {
    card(&[initvar("hp: 500")], json!({}))
}

fn blow(number: usize) -> String {
    hurt(&format!("Blow number {number} lands."), 1)
}

#[test]
#[ignore = "needs PostgreSQL"]
fn replicas_take_turns_alternately_and_one_may_be_killed_mid_reply() {
    let first = Proxy::start();
    let second = first.replica();
    let mut chat = first.started(&game(), json!({}));
    let session = chat.session.clone();
    let mut replicas = [first, second];
    for number in 0..12 {
        let turn = number % 2;
        if number % 4 == 3 {
            let (_never, held) = mpsc::channel();
            replicas[turn].upstream.will(Answer::Held("Lost".into(), held));
            let body = chat.clone().push("user", format!("Line {number}\0.")).body().to_string();
            let _stream = replicas[turn].open("POST", "/v1/chat/completions", &[], body.as_bytes()).unwrap();
            replicas[turn].kill();
            chat.say(&replicas[1 - turn], &format!("Line {number}\0."), blow(number));
            replicas[turn].restart();
        } else {
            chat.say(&replicas[turn], &format!("Line {number}\0."), blow(number));
        }
        assert_eq!((&chat.session, &chat.state(&replicas[1 - turn])["hp"]), (&session, &json!(499 - number)));
    }
    let prompt = replicas[0].upstream.prompt();
    assert!(
        (0..11).all(|number| prompt.contains(&format!("Line {number}\0.\n[assistant]\n{}", blow(number)))),
        "{prompt}"
    );
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_stage_follows_a_reply_on_another_replica_and_no_write_is_lost() {
    let writing = Proxy::start();
    let watching = writing.replica();
    let mut chat = writing.started(&card(&[initvar("hp: 500\ngold: 0")], json!({})), json!({}));
    let (release, held) = mpsc::channel();
    writing.upstream.will(Answer::Held(blow(1), held));
    let staged = chat.clone();
    std::thread::scope(|scope| {
        // So that a failure in here lets the reply end.
        let release = release;
        scope.spawn(|| chat.push("user", "I jump.").reply(&writing));
        wait_until(|| staged.read_stage(&watching, "activity")["draft"]["reply"] == "Blow number 1 lands.");
        let write = json!({ "before": { "stat_data": { "gold": 0 } }, "after": { "stat_data": { "gold": 7 } }, "scope": "message" });
        staged.act(&watching, &json!({ "variables": write })).ok();
        let said =
            scope.spawn(|| staged.act(&watching, &json!({ "say": { "role": "user", "text": "After it." } })).ok());
        release.send(()).unwrap();
        said.join().unwrap();
    });
    assert_eq!(chat.state(&watching), json!({ "hp": 499, "gold": 7 }));
    let messages = chat.read_stage(&writing, "view")["messages"].take();
    assert_eq!((messages.as_array().unwrap().len(), &messages[3]["text"]), (4, &json!("After it.")));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn edits_providers_limits_and_revocations_hold_on_every_replica_at_once() {
    let first = Proxy::start();
    let second = first.replica();
    let id = first.add(&plain_card());
    let key = first.player("Ann", json!({ "concurrent": 1 }));
    let ask = |model: &str| Chat::new(model).with_header(key).push("user", "Hello.").request(&second);
    ask(&id).ok();
    first.put(&format!("library/{id}"), &card(&[], json!({ "description": "EDITED" })));
    let base_url = first.upstream.base_url();
    first.put("upstreams/saved", &json!({ "base_url": base_url, "api_key": "sk-saved", "model": "other" }));
    ask(&format!("{id}@saved")).ok();
    assert!(first.upstream.prompt().contains("EDITED") && first.upstream.last_head().contains("sk-saved"));

    let (_never, held) = mpsc::channel();
    first.upstream.will(Answer::Held("Slowly".into(), held));
    let body = Chat::new(&id).push("user", "Hello.").body().to_string();
    let _stream = first.open("POST", "/v1/chat/completions", &[key], body.as_bytes()).unwrap();
    assert_eq!(ask(&id).status, 429);
    first.admin("DELETE", "players/Ann", b"").ok();
    assert_eq!(ask(&id).status, 401);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn replicas_may_start_on_an_empty_database_at_the_same_moment() {
    let template = Proxy::on_sqlite();
    let config = format!("database_url = '{}'\n{}", new_database().unwrap(), template.config());
    let start = || Proxy::configured(template.upstream.clone(), &config, &[]);
    let replicas =
        std::thread::scope(|scope| [(); 4].map(|()| scope.spawn(start)).map(|started| started.join().unwrap()));
    let id = replicas[0].add(&plain_card());
    assert_eq!(replicas[3].get(&format!("library/{id}"))["name"], "Mira");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn without_the_database_requests_get_503_and_service_returns_by_itself() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&game(), json!({}));
    chat.say(&proxy, "I jump.", blow(1));
    let config = proxy.config();
    let name = &config[config.find("test_").unwrap()..].split('\'').next().unwrap();
    run_sql(&format!("ALTER DATABASE {name} ALLOW_CONNECTIONS false"));
    run_sql(&format!("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '{name}'"));
    let refused = chat.push("user", "Again.").request(&proxy);
    assert_eq!([refused.status, proxy.call("GET", "/healthz", &[], b"").status], [503, 503]);
    assert!(refused.error().contains("database") && !refused.header("retry-after").is_empty());

    run_sql(&format!("ALTER DATABASE {name} ALLOW_CONNECTIONS true"));
    proxy.upstream.will(blow(2));
    chat.reply(&proxy);
    assert_eq!(chat.state(&proxy)["hp"], 498);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_data_folder_is_copied_whole_and_its_stories_go_on() {
    let mut old = Proxy::on_sqlite();
    let mut chat = old.chat(&game(), json!({})).with_header(old.player("Ann", Value::Null));
    chat.say(&old, "NUL\0 and \u{1}.", blow(1));
    chat.command(&old, "set hp 7");
    old.host_key("phone");
    // Each proxy has a side port of its own.
    let port = regex::Regex::new(r":\d+/s/").unwrap();
    let listings = |proxy: &Proxy| {
        let routes = ["library", "profiles", "players", "keys", "ledger", "sessions"];
        routes.map(|route| port.replace_all(&proxy.get(route).to_string(), "/s/").into_owned())
    };
    let before = listings(&old);
    let config = format!("database_url = '{}'\n{}", new_database().unwrap(), old.config());
    std::fs::write(old.folder.path().join("new.toml"), &config).unwrap();
    let folder = old.folder.path().to_owned();
    let copy = || command(&folder).args(["--config", "new.toml", "copy-to-postgres"]).output().unwrap();
    assert!(String::from_utf8_lossy(&copy().stderr).contains("already using"));
    old.kill();
    let copied = copy();
    assert!(copied.status.success(), "{}", String::from_utf8_lossy(&copied.stderr));
    assert!(String::from_utf8_lossy(&copy().stderr).contains("name an empty one"));

    let lasting = "SELECT name FROM sqlite_schema WHERE type = 'table'";
    let database = rusqlite::Connection::open(old.database()).unwrap();
    for table in database.prepare(lasting).unwrap().query_map([], |row| row.get::<_, String>(0)).unwrap() {
        let line = format!("{}: ", table.unwrap());
        assert!(String::from_utf8_lossy(&copied.stdout).lines().any(|told| told.starts_with(&line)), "{line}");
    }
    let new = Proxy::configured(old.upstream.clone(), &config, &[]);
    assert_eq!(listings(&new), before);
    chat.say(&new, "Again.", blow(2));
    assert!(chat.state(&new)["hp"] == 6 && new.upstream.prompt().contains("NUL\0 and \u{1}."));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn each_chapter_is_written_once_whichever_replica_has_the_turn() {
    let first = Proxy::with_small_context();
    let second = first.replica();
    first.upstream.does_chores(|_| "What happened.".into());
    let mut chat = first.started(&plain_card(), json!({}));
    for number in 0..24 {
        chat.say(
            [&first, &second][number % 2],
            &format!("Line {number}."),
            format!("{number} {}", "word ".repeat(150)).as_str(),
        );
    }
    assert!(first.upstream.prompt().contains("What happened."));
    let asked: Vec<_> = first.upstream.chores.lock().iter().map(|(_, body)| body["messages"].to_string()).collect();
    assert_eq!(asked.iter().collect::<std::collections::BTreeSet<_>>().len(), asked.len());
}

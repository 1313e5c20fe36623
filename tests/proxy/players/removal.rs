//! Removing a player deletes what is theirs, and nothing of anyone else's.

use std::sync::mpsc;

use super::*;

fn remove(proxy: &Proxy) {
    proxy.admin("POST", "players/Ann/removal", b"").ok();
}

#[test]
fn a_removed_player_leaves_nothing_to_a_later_one_of_that_name() {
    let proxy = Proxy::start();
    let [ann, bo] = ["Ann", "Bo"].map(|name| proxy.player(name, Value::Null));
    for key in [ann, bo] {
        proxy.as_player(key, "POST", "library", &card(&[], json!({ "name": "Pia" }))).ok();
        proxy.as_player(key, "PUT", "defaults", &json!({ "persona": { "name": "Wren" } })).ok();
    }
    let [anns, bos] = [ann, bo].map(|key| played(&proxy, key, Value::Null));
    proxy.own_key(ann, "main", "sk-anns-own");
    let links = [&anns, &bos].map(|chat| chat.stage_url(&proxy));
    let effects = json!({ "sessions": 1, "items": 1, "profiles": 1, "ledger_calls": 1, "own_keys": 1 });
    assert_eq!(proxy.get("players/Ann/removal"), effects);
    let bos_things = proxy.get("players/Bo/removal");

    remove(&proxy);
    assert_eq!(proxy.admin("GET", "players/Ann", b"").status, 404);
    assert_eq!(proxy.as_player(ann, "GET", "me", &Value::Null).status, 401);
    assert_eq!(links.map(|link| proxy.call("GET", &format!("{link}/view"), &[], b"").status), [404, 200]);
    for route in ["players", "sessions", "ledger"] {
        assert_eq!(proxy.get(route)["data"].as_array().unwrap().len(), 1, "{route}");
    }
    assert_eq!(proxy.get("players/Bo/removal"), bos_things);

    let newcomer = proxy.player("Ann", Value::Null);
    assert!(proxy.get("players/Ann/removal").as_object().unwrap().values().all(|count| count == 0));
    assert_eq!(proxy.as_player(newcomer, "GET", "defaults", &Value::Null).json()["persona"]["name"], "Ann");
}

#[test]
fn removing_the_last_player_does_not_bring_keyless_use_back() {
    let mut proxy = Proxy::start();
    let key = proxy.player("Ann", Value::Null);
    remove(&proxy);
    proxy.restart();
    for headers in [&[key][..], &[]] {
        assert_eq!(proxy.call("GET", "/v1/models", headers, b"").status, 401);
    }
}

#[test]
fn a_turn_that_is_running_stores_nothing_for_a_removed_player() {
    let proxy = Proxy::start();
    let mut chat = proxy.chat(&plain_card(), json!({})).with_header(proxy.player("Ann", Value::Null));
    let (release, held) = mpsc::channel();
    proxy.upstream.will(Answer::Late("Too late.".into(), held));
    std::thread::scope(|scope| {
        let release = release;
        scope.spawn(|| chat.push("user", "Hello.").request(&proxy));
        wait_until(|| proxy.upstream.requests.lock().len() == 1);
        remove(&proxy);
        release.send(()).unwrap();
    });
    assert_eq!([&proxy.get("sessions")["data"], &proxy.get("ledger")["data"]], [&json!([]); 2]);
}

#[test]
fn no_table_keeps_a_row_of_theirs_and_the_disk_none_of_their_text() {
    let proxy = Proxy::on_sqlite();
    let key = proxy.player("Ann", Value::Null);
    proxy.as_player(key, "POST", "library", &card(&[], json!({ "name": "Pia" }))).ok();
    proxy.as_player(key, "PUT", "defaults", &json!({ "persona": { "name": "Wren" } })).ok();
    Chat::new("pia").with_header(key).say(&proxy, "A private line.", "A private reply.");
    remove(&proxy);

    let database = rusqlite::Connection::open(proxy.database()).unwrap();
    let columns =
        "SELECT tables.name, columns.name FROM sqlite_schema AS tables, pragma_table_info(tables.name) AS columns
        WHERE tables.type = 'table' AND columns.name IN ('owner', 'player')";
    let mut columns = database.prepare(columns).unwrap();
    for found in columns.query_map([], |row| Ok((row.get::<_, String>(0)?, row.get::<_, String>(1)?))).unwrap() {
        let (table, column) = found.unwrap();
        let count = format!("SELECT count(*) FROM {table} WHERE {column} IN (SELECT id FROM players)");
        assert_eq!(database.query_row(&count, [], |row| row.get::<_, i64>(0)).unwrap(), 0, "{table}");
    }
    assert!(!String::from_utf8_lossy(&std::fs::read(proxy.database()).unwrap()).contains("A private"));
}

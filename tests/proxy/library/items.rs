//! Adding and deleting items and profiles through the admin API.

use serde_json::json;

use crate::support::*;

#[test]
fn a_file_comes_back_byte_for_byte_however_it_was_sent() {
    let proxy = Proxy::start();
    let file = format!("\u{FEFF}{:#}\r\n", card(&[], json!({ "name": "" })));
    let form = format!(
        "--x\r\ncontent-disposition: form-data; name=\"file\"; filename=\"灯塔 Keeper.json\"\r\n\r\n{file}\r\n--x--\r\n"
    );
    let headers = [ADMIN, ("content-type", "multipart/form-data; boundary=x")];
    let (first, again) = (
        proxy.call("POST", "/admin/api/library", &headers, form.as_bytes()),
        proxy.admin("POST", "library", file.as_bytes()),
    );
    assert_eq!((first.status, again.status, &again.json()["id"]), (201, 200, &json!("deng-ta-keeper")));
    let original = proxy.admin("GET", "library/deng-ta-keeper/original", b"");
    assert_eq!((original.body.as_slice(), original.header("x-content-type-options")), (file.as_bytes(), "nosniff"));
    assert!(original.header("content-disposition").starts_with("attachment"));
}

#[test]
fn a_namesake_gets_a_number_and_a_linked_book_is_found() {
    let proxy = Proxy::start();
    let linked = json!({ "character_book": null, "extensions": { "world": "Coast" } });
    proxy.add(&json!({ "name": "Coast", "entries": [] }));
    assert_eq!([proxy.add(&plain_card()), proxy.add(&card(&[], linked))], ["mira", "mira-2"]);
    assert_eq!(proxy.get("library/mira-2")["linked_book"]["id"], "coast");
}

#[test]
fn a_wrong_profile_is_refused_by_name() {
    let proxy = Proxy::start();
    proxy.add(&plain_card());
    let cases = [
        ("a", json!({ "layout": "fancy" }), "layout"),
        ("a", json!({ "world_info": { "depth": 1 } }), "depth"),
        ("a", json!({ "books": ["mira"] }), "is a card, not a book"),
        ("a", json!({ "preset": "none" }), "not in the library"),
        ("a@b", json!({}), "no @"),
    ];
    for (name, profile, wanted) in cases {
        let response = proxy.admin("PUT", &format!("profiles/{name}"), profile.to_string().as_bytes());
        assert!(response.status == 400 && response.error().contains(wanted), "{}", response.error());
    }
}

#[test]
fn a_deleted_card_lives_on_in_its_sessions_and_is_then_collected() {
    let mut proxy = Proxy::on_sqlite();
    let mut chat = Chat::new(&proxy.add(&plain_card()));
    chat.say(&proxy, "One.", "First.");
    proxy.admin("DELETE", "library/mira", b"").ok();
    assert_eq!(proxy.call("GET", "/v1/models", &[], b"").json()["data"], json!([]));
    let database = rusqlite::Connection::open(proxy.database()).unwrap();
    database.execute("UPDATE casts SET pinned_ms = 0", []).unwrap();
    proxy.restart();
    chat.say(&proxy, "Two.", "Second.");
    assert!(proxy.upstream.prompt().contains("keeps the lighthouse"));

    proxy.admin("DELETE", &format!("sessions/{}", chat.session), b"").ok();
    assert_eq!(proxy.admin("GET", &format!("sessions/{}", chat.session), b"").status, 404);
    proxy.restart();
    wait_until(|| database.query_row("SELECT count(*) FROM blobs", [], |row| row.get::<_, i64>(0)).unwrap() == 0);
}

#[test]
fn a_name_that_looks_like_a_path_is_kept_whole() {
    let proxy = Proxy::start();
    for kind in ["card", "book", "preset", "regex", "persona"] {
        let mut document = proxy.get(&format!("templates/{kind}"));
        match kind {
            "card" => document["data"]["name"] = json!("Mira"),
            "regex" => document = json!([{ "scriptName": "a", "findRegex": "a", "replaceString": "b" }]),
            _ => {}
        }
        let route = "library?new=true&name=Sonnet%203.7%20%2F%20Opus";
        let made = proxy.admin("POST", route, document.to_string().as_bytes()).json();
        assert_eq!([&made["name"], &made["filename"]], ["Sonnet 3.7 / Opus", "Sonnet 3.7 - Opus.json"], "{made}");
        if kind == "preset" {
            let route = format!("library/{}", made["id"].as_str().unwrap());
            let saved = proxy.admin("PUT", &route, format!("{document:#}").as_bytes()).json();
            assert_eq!((&saved["name"], &saved["revision"]), (&made["name"], &json!(2)));
        }
    }
}

#[test]
fn each_part_of_a_module_has_the_modules_whole_name() {
    let proxy = Proxy::start();
    let module = json!({
        "type": "risuModule",
        "name": "Day / Night",
        "lorebook": [{ "key": "sun", "content": "It is bright." }],
        "regex": [{ "comment": "dusk", "in": "sun", "out": "moon", "type": "editoutput" }],
    });
    let book = proxy.admin("POST", "library", module.to_string().as_bytes()).json();
    assert_eq!([&book["name"], &book["also"][0]["name"]], ["Day / Night"; 2], "{book}");
}

#[test]
fn profiles_inherit_the_defaults_less_what_they_are_without() {
    let proxy = Proxy::start();
    let [first, second] =
        ["ONE", "TWO"].map(|lore| proxy.add(&json!({ "entries": { "0": { "constant": true, "content": lore } } })));
    proxy.put("defaults", &json!({ "books": [first, second], "layout": "auto" }));
    let mut chat = proxy.chat(&plain_card(), json!({ "without": [second] }));
    chat.say(&proxy, "Hello.", "Evening.");
    assert!(proxy.upstream.prompt().contains("ONE") && !proxy.upstream.prompt().contains("TWO"));
    let route = format!("profiles/{}", chat.model());
    assert_eq!(proxy.put(&route, &proxy.get(&route))["own"], json!(["card", "persona"]));
}

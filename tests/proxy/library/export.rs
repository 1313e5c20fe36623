//! One file with everything, and what comes of importing it.

use super::*;

const HURT: &str = "You fall among the NETS.<UpdateVariable>_.add('hp', -5);</UpdateVariable>";

/// Returns a proxy with something of every kind, and a story of a card and of a group.
fn stocked_proxy() -> Proxy {
    let proxy = Proxy::start();
    let add = |name: &str, content: &Value| upload(&proxy, &format!("filename={name}.json"), &bytes_of(content));
    add("coast", &book("Coast: North", "LORE-COAST"));
    add("attic", &book("Attic", "LORE-ATTIC"));
    add("verse", &merged(preset("MAIN"), json!({ "proxy_password": "sk-leaked", "temperature": 0.5 })));
    add("hush", &json!([{ "scriptName": "Hush", "findRegex": "Hello", "replaceString": "Hush", "placement": [1] }]));
    add("helper", &json!({ "type": "script", "name": "Helper", "content": "1", "data": { "api_key": "sk-leaked" } }));
    add("wren", &json!({ "type": "persona", "name": "Wren", "description": "A smuggler.", "lorebook": "attic" }));
    upload(&proxy, "filename=Pia.png", &png_card(&named("Pia")));
    add("mira", &linking("coast: north"));
    proxy.admin("PUT", "library/mira/portrait", &png_card(&Value::Null)).ok();
    add("delve", &card(&[initvar("hp: 50"), constant("LORE-DELVE")], json!({ "name": "Delve" })));
    proxy.put(
        "defaults",
        &json!({ "preset": "verse", "persona": "wren", "regex": ["hush"], "scripts": ["helper"], "marks": true }),
    );
    proxy.put(
        "profiles/Quiet",
        &json!({ "card": "mira", "without": ["hush"], "layout": "append", "modules": { "verse": true } }),
    );
    proxy.put("profiles/pair", &json!({ "members": [{ "card": "mira" }, { "card": "pia", "muted": true }] }));
    for model in ["delve", "pair"] {
        let mut chat = Chat::new(model);
        chat.command(&proxy, "start");
        chat.say(&proxy, "I jump.", HURT);
    }
    proxy
}

fn listed(proxy: &Proxy) -> Vec<Value> {
    let describe =
        |item: &Value| json!([item["id"], item["kind"], item["name"], item["has_portrait"], item["added_ms"]]);
    items(&proxy.get("library")["data"]).filter(|item| item["kind"] != "chat").map(describe).collect()
}

fn story_of(proxy: &Proxy, profile: &str) -> String {
    proxy.get(&format!("library?profile={profile}"))["data"][0]["id"].as_str().unwrap().into()
}

#[test]
fn another_proxy_gets_every_item_and_setting_and_goes_on_with_a_story() {
    let (first, second) = (stocked_proxy(), Proxy::start());
    let archive = export(&first);
    let report = upload(&second, "", &archive);
    assert_eq!(json!([report["skipped"], report["totals"]["kinds"]["chat"]]), json!([[], 2]));
    assert_eq!(listed(&second), listed(&first));
    for route in ["profiles", "defaults"] {
        assert_eq!(second.get(route), first.get(route), "{route}");
    }
    for route in ["mira/portrait", "mira/original", "pia/original"] {
        let [there, here] =
            [&first, &second].map(|proxy| proxy.admin("GET", &format!("library/{route}"), b"").ok().body);
        assert_eq!(there, here, "{route}");
    }
    for model in ["mira", "Quiet", "pair", "delve"] {
        assert_eq!(first_prompt(&second, Chat::new(model)), first_prompt(&first, Chat::new(model)), "{model}");
    }
    let mut chat = Chat::new("delve");
    chat.command(&second, &format!("resume {}", story_of(&second, "delve")));
    chat.say(&second, "I stand.", "You stand.");
    assert!(second.upstream.prompt().contains("NETS") && chat.state(&second) == json!({ "hp": 45 }));

    for proxy in [&first, &second] {
        let totals = upload(proxy, "", &archive)["totals"].take();
        assert_eq!(json!([totals["added"], totals["revised"], totals["skipped"]]), json!([0, 0, 0]));
    }
    assert_eq!(first.get("library/verse/document")["proxy_password"], "sk-leaked");
}

#[test]
fn sillytaverns_layout_alone_plays_the_same_lore_and_has_no_secret() {
    let (first, second) = (stocked_proxy(), Proxy::start());
    let mut files = unzip(&export(&first));
    for (path, bytes) in &files {
        let text = String::from_utf8_lossy(bytes);
        assert!(["sk-leaked", UPSTREAM_KEY, "test-admin-token"].iter().all(|secret| !text.contains(secret)), "{path}");
    }
    assert!(!files.contains_key("agentrp/pia.png"), "a plain card is there once");
    files.retain(|path, _| !path.starts_with("agentrp") && !path.ends_with('/'));
    let report = upload(&second, "", &zip(files));
    assert_eq!(json!([report["skipped"], report["profiles"]]), json!([[], ["pair"]]));
    for model in ["mira", "delve", "pair"] {
        assert_eq!(lore(&second, model), lore(&first, model), "{model}");
        for wanted in ["MAIN", "A smuggler.", "Hush"] {
            assert_mentions(&second.upstream.prompt(), wanted);
        }
    }
    assert_eq!(second.get("library?profile=pair")["total"], 1);
}

#[test]
fn what_sillytavern_changed_or_added_in_an_export_is_taken_too() {
    let first = stocked_proxy();
    let mut files = unzip(&export(&first));
    files.retain(|path, _| !path.ends_with('/'));
    for (path, bytes) in &mut files {
        if path.starts_with("worlds/") {
            *bytes = String::from_utf8_lossy(bytes).replace("LORE-", "LORE-THERE_").into();
        }
        if path.starts_with("chats/Delve/") {
            *bytes = String::from_utf8_lossy(bytes).replace("NETS", "ROPES").into();
        }
    }
    files
        .insert("characters/Pia.png".into(), png_card(&card(&[], json!({ "name": "Pia", "description": "LORE-PIA" }))));
    files.insert("characters/Oren.png".into(), png_card(&named("Oren")));
    let archive = zip(files);
    for proxy in [&Proxy::start(), &first] {
        assert_eq!(upload(proxy, "", &archive)["skipped"], json!([]));
        assert_eq!(proxy.get("library?kind=card")["total"], 4);
        for (model, wanted) in [("mira", "LORE-THERE_COAST"), ("delve", "LORE-THERE_DELVE"), ("pia", "LORE-PIA")] {
            assert_mentions(&lore(proxy, model).join(" "), wanted);
        }
        assert_mentions(
            &proxy.admin("GET", &format!("library/{}/original", story_of(proxy, "delve")), b"").body.escape_ascii(),
            "ROPES",
        );
    }
}

#[test]
fn a_library_with_things_of_its_own_keeps_them_and_a_newer_export_updates_its_copies() {
    let (first, second) = (stocked_proxy(), Proxy::start());
    second.add(&card(&[constant("LORE-OTHER")], json!({})));
    second.put("profiles/quiet", &json!({ "card": "mira" }));
    assert_mentions(&upload(&second, "", &export(&first))["notes"], "“Quiet” is called “Quiet-2” here");
    assert_mentions(&lore(&second, "quiet").join(" "), "LORE-OTHER");
    assert_eq!(second.get("profiles/pair")["members"][0]["card"], "mira-2");

    first.put("library/coast-north", &book("Coast: North", "LORE-NEWER"));
    let totals = upload(&second, "", &export(&first))["totals"].take();
    assert_eq!(json!([totals["added"], totals["revised"]]), json!([0, 1]));
    assert_mentions(&lore(&second, "Quiet-2").join(" "), "LORE-NEWER");
}

#[test]
fn a_player_gets_their_own_things_with_the_cards_that_they_play_and_no_others() {
    let first = stocked_proxy();
    let [ann, bo] = ["Ann", "Bo"].map(|name| first.player(name, Value::Null));
    first.call("POST", "/player/api/library", &[bo], &bytes_of(&named("Bos Secret"))).ok();
    first.call("POST", "/player/api/library", &[ann], &bytes_of(&named("Oren"))).ok();
    let mut chat = Chat::new("mira").with_header(ann);
    chat.command(&first, "start");
    chat.say(&first, "Hello.", "Evening, ANN.");
    let hers = first.call("GET", "/player/api/export", &[ann], b"").ok().body;
    for (path, bytes) in unzip(&hers) {
        let text = path + &String::from_utf8_lossy(&bytes);
        assert!(["Bos", "NETS", "smuggler", "Delve", "sk-leaked"].iter().all(|other| !text.contains(other)), "{text}");
    }
    assert!(run(&first, &["export", "ann.zip", "--player", "Ann"]).0);
    assert_eq!(unzip(&std::fs::read(first.folder.path().join("ann.zip")).unwrap()), unzip(&hers));

    for (archive, query) in [(hers, ""), (export(&first), "user=Ann")] {
        let own = Proxy::start();
        assert_eq!(upload(&own, query, &archive)["skipped"], json!([]));
        let mut chat = Chat::new("mira");
        chat.command(&own, &format!("resume {}", story_of(&own, "mira")));
        chat.say(&own, "On.", "On we go.");
        for wanted in ["Evening, ANN.", "LORE-COAST", "lighthouse for Ann"] {
            assert_mentions(&own.upstream.prompt(), wanted);
        }
        assert_eq!(own.get("library?kind=card")["total"], 2);
    }
    assert_mentions(&upload(&Proxy::start(), "", &export(&first))["notes"], "were not imported: Ann, Bo");
}

#[test]
fn a_story_that_is_damaged_is_named_and_all_else_is_exported() {
    let mut proxy = Proxy::on_sqlite();
    let broken = proxy.started(&plain_card(), json!({}));
    proxy.started(&named("Pia"), json!({}));
    proxy.kill();
    let id = u64::from_str_radix(&broken.session, 16).unwrap().cast_signed();
    rusqlite::Connection::open(proxy.database())
        .unwrap()
        .execute("UPDATE nodes SET outline = '{' WHERE session = ?", [id])
        .unwrap();
    let (is_whole, printed) = run(&proxy, &["export", "all.zip"]);
    assert!(!is_whole && printed.contains("stories 1") && printed.contains(&broken.session), "{printed}");
    let files = unzip(&std::fs::read(proxy.folder.path().join("all.zip")).unwrap());
    assert_mentions(&files["NOT EXPORTED.txt"].escape_ascii(), &broken.session);
}

#[test]
fn an_index_that_cannot_be_read_leaves_a_backup_that_can() {
    let mut files = unzip(&export(&stocked_proxy()));
    files.retain(|path, _| !path.ends_with('/'));
    for (index, wanted) in [("{\"format\": 1, \"ite", "cannot be read"), ("{\"format\": 99}", "newer release")] {
        files.insert("agentrp.json".into(), index.into());
        let proxy = Proxy::start();
        assert_mentions(&upload(&proxy, "", &zip(files.clone()))["skipped"], wanted);
        assert_eq!(proxy.get("library?kind=card")["total"], 3);
    }
}

#[test]
fn a_cloned_chat_is_exported_beside_its_original_and_a_line_that_was_rewritten_is_not() {
    let (first, second) = (Proxy::start(), Proxy::start());
    let mut chat = first.started(&plain_card(), json!({}));
    chat.say(&first, "Hello.", "SAID-SHARED");
    let mut clone = chat.clone();
    clone.say(&first, "North.", "SAID-SNOW");
    clone.say(&first, "Further.", "SAID-ICE");
    chat.clone().say(&first, "Suoth.", "SAID-MISTYPED");
    chat.say(&first, "South.", "SAID-SAND");
    chat.say(&first, "Further.", "SAID-SEA");

    let archive = export(&first);
    let chats = unzip(&archive).into_iter().filter(|(path, _)| path.ends_with(".jsonl"));
    let said =
        |bytes: Vec<u8>| Vec::from_iter(BTreeSet::from_iter(found(r"SAID-\w+", &String::from_utf8(bytes).unwrap())));
    let stories: BTreeSet<_> = chats.map(|(_, bytes)| said(bytes).join(" ")).collect();
    assert_eq!(Vec::from_iter(stories), ["SAID-ICE SAID-SHARED SAID-SNOW", "SAID-SAND SAID-SEA SAID-SHARED"]);
    assert_eq!(upload(&second, "", &archive)["totals"]["kinds"]["chat"], 2);
    assert_eq!(upload(&first, "", &archive)["totals"]["added"], 0);
}

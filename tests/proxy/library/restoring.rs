//! An export that meets a library with a life of its own.

use super::*;

fn changes(report: &Value) -> Value {
    json!([report["totals"]["added"], report["totals"]["revised"], report["totals"]["skipped"]])
}

/// Returns an export after SillyTavern has saved a card with another scenario.
fn with_card_saved(archive: &[u8], path: &str) -> Vec<u8> {
    use base64::prelude::*;
    let mut files = unzip(archive);
    files.retain(|path, _| !path.ends_with('/'));
    let picture = png::Decoder::new(Cursor::new(&files[path])).read_info().and_then(|mut reader| {
        reader.finish()?;
        Ok(reader.info().uncompressed_latin1_text[0].text.clone())
    });
    let mut card: Value = serde_json::from_slice(&BASE64_STANDARD.decode(picture.unwrap()).unwrap()).unwrap();
    card["data"]["scenario"] = json!("LORE-SCENARIO");
    files.insert(path.into(), png_card(&card));
    zip(files)
}

#[test]
fn an_edit_outlives_a_restore_and_then_a_newer_backup() {
    let (first, second) = (Proxy::start(), Proxy::start());
    let backup = |scenario: &str| {
        let settings = json!({ "world_info_settings": { "world_info_depth": 3 } });
        let group = json!({ "name": "Pair", "members": ["Mira.png"] });
        let card = card(&[], json!({ "scenario": scenario }));
        zip([
            ("settings.json", bytes_of(&settings)),
            ("characters/Mira.png", png_card(&card)),
            ("groups/1.json", bytes_of(&group)),
        ])
    };
    upload(&first, "", &backup("A storm."));
    edit(&first, "mira", "/data/description", json!("Changed here."));
    first.put("defaults", &json!({ "world_info": { "scan_depth": 9 } }));
    upload(&second, "", &export(&first));
    assert_eq!(changes(&upload(&second, "", &backup("Changed there."))), json!([0, 1, 0]));
    let data = &second.get("library/mira/document")["data"];
    assert_eq!(json!([data["description"], data["scenario"]]), json!(["Changed here.", "Changed there."]));
    assert_eq!(
        json!([second.get("defaults")["world_info"]["scan_depth"], second.get("profiles")["total"]]),
        json!([9, 2])
    );
}

#[test]
fn an_old_export_brings_back_what_was_deleted_and_changes_no_setting() {
    let proxy = Proxy::start();
    proxy.add(&plain_card());
    upload(&proxy, "new=true", &bytes_of(&plain_card()));
    edit(&proxy, "mira-2", "/data/name", json!("Tobin"));
    proxy.add(&book("Coast", "LORE-COAST"));
    proxy.put("profiles/mira-2", &json!({ "card": "mira-2", "books": ["coast"] }));
    proxy.put("defaults", &json!({ "status": "full" }));
    let old = export(&proxy);
    delete(&proxy, "mira");
    proxy.put("profiles/mira-2", &json!({ "card": "mira-2" }));
    proxy.put("defaults", &json!({ "status": "off" }));
    let before = proxy.get("profiles/mira-2");
    let report = upload(&proxy, "", &old);
    assert_eq!(changes(&report), json!([1, 0, 0]));
    assert_eq!(json!([proxy.get("library/mira")["name"], proxy.get("profiles/mira-2")]), json!(["Mira", before]));
    assert_mentions(&report["notes"], "“mira-2” is set up otherwise here");
    assert_mentions(&report["notes"], "and stay so: status");
}

#[test]
fn items_that_only_began_alike_stay_apart() {
    let (first, second) = (Proxy::start(), Proxy::start());
    for (proxy, name) in [(&first, "Harbour"), (&second, "Attic")] {
        let id = upload(proxy, &format!("new=true&name={name}"), &bytes_of(&proxy.get("templates/book")))["id"].take();
        proxy.put(&format!("library/{}", id.as_str().unwrap()), &book(name, "LORE"));
    }
    assert_eq!(changes(&upload(&second, "", &export(&first))), json!([1, 0, 0]));
}

#[test]
fn each_newer_export_updates_a_cleaned_preset_even_back_to_an_earlier_text() {
    let (first, second) = (Proxy::start(), Proxy::start());
    let with_text = |text| merged(preset(text), json!({ "proxy_password": "sk-leaked" }));
    upload(&first, "filename=eve.json", &bytes_of(&with_text("ONE")));
    upload(&second, "", &export(&first));
    for text in ["TWO", "ONE"] {
        first.put("library/eve", &with_text(text));
        assert_eq!(changes(&upload(&second, "", &export(&first))), json!([0, 1, 0]));
        assert_eq!(second.get("library/eve/document")["prompts"][0]["content"], text);
    }
    assert_eq!(changes(&upload(&first, "", &export(&second))), json!([0, 0, 0]));
}

#[test]
fn a_story_that_went_on_elsewhere_comes_as_a_chat() {
    let (home, mut laptop) = (Proxy::on_sqlite(), Proxy::on_sqlite());
    let mut chat = home.started(&plain_card(), json!({}));
    laptop.kill_and_clear_data();
    assert!(run(&home, &["backup", laptop.database().to_str().unwrap()]).0);
    laptop.restart();
    assert_mentions(&upload(&home, "", &export(&laptop))["notes"], "here already");
    chat.say(&laptop, "On.", "On we go.");
    assert_eq!(upload(&home, "", &export(&laptop))["totals"]["kinds"]["chat"], 1);
}

#[test]
fn a_card_that_sillytavern_saved_keeps_its_link_its_lore_and_its_sprites() {
    let first = Proxy::start();
    first.add(&book("Re:Zero", "LORE-ZERO"));
    first.add(&linking("Re:Zero"));
    let sprite = json!([{ "type": "emotion", "name": "joy", "uri": "embeded://joy.png", "ext": "png" }]);
    let named_alike = |name: &str, lore| {
        card(&[constant(lore)], json!({ "name": name, "assets": sprite, "extensions": { "world": "Lorebook" } }))
    };
    upload(
        &first,
        "",
        &zip([("card.json", bytes_of(&named_alike("Pia", "LORE-PIA"))), ("joy.png", png_card(&Value::Null))]),
    );
    first.add(&named_alike("Tobin", "LORE-TOBIN"));
    let archive = with_card_saved(&with_card_saved(&export(&first), "characters/Mira.png"), "characters/Pia.png");
    let second = Proxy::start();
    assert_eq!(changes(&upload(&second, "", &archive)), json!([4, 0, 0]));
    let played = ["mira", "pia", "tobin"].map(|model| lore(&second, model).join(" "));
    assert_eq!(played, ["LORE-ZERO LORE-SCENARIO", "LORE-PIA LORE-SCENARIO", "LORE-TOBIN"]);
    assert!(unzip(&second.admin("GET", "library/pia/export?format=charx", b"").ok().body).contains_key("joy.png"));
    assert_eq!(changes(&upload(&second, "", &archive)), json!([0, 0, 0]));
}

#[test]
fn a_key_in_a_card_or_an_imported_chat_stays_behind_and_a_password_in_the_story_does_not() {
    let (first, second) = (Proxy::start(), Proxy::start());
    let variables = json!({ "api_key": "sk-leaked", "password": "swordfish" });
    upload(&first, "", &png_card(&card(&[], json!({ "extensions": { "tavern_helper": { "variables": variables } } }))));
    let chat = format!(
        "{}\n{}\n",
        json!({ "chat_metadata": { "variables": variables } }),
        json!({ "name": "Mira", "mes": "Hm." })
    );
    upload(&first, "filename=old.jsonl", chat.as_bytes());
    let archive = export(&first);
    upload(&second, "", &archive);
    for route in ["mira/document", "old/original"] {
        let text = String::from_utf8(second.admin("GET", &format!("library/{route}"), b"").ok().body).unwrap();
        assert!(text.contains("swordfish") && !text.contains("sk-leaked"), "{text}");
    }
    assert_eq!(second.get("library/mira")["has_portrait"], true);
    assert_eq!(changes(&upload(&first, "", &archive)), json!([0, 0, 0]));
}

#[test]
fn defaults_that_name_a_missing_provider_do_not_stop_the_cards_here() {
    let (first, second) = (Proxy::start(), Proxy::start());
    second.add(&plain_card());
    let mut files = unzip(&export(&first));
    let mut index: Value = serde_json::from_slice(&files["agentrp.json"]).unwrap();
    index["defaults"] = json!({ "upstream": "small", "model": "tiny", "status": "full" });
    files.insert("agentrp.json".into(), bytes_of(&index));
    files.remove("characters/");
    assert_mentions(&upload(&second, "", &zip(files))["notes"], "left out: small/tiny");
    assert_mentions(&first_prompt(&second, Chat::new("mira")), "lighthouse");
    assert_eq!(second.get("defaults")["status"], "full");
}

#[test]
fn a_players_export_has_the_hosts_book_that_one_of_theirs_hides() {
    let proxy = Proxy::start();
    let ann = proxy.player("Ann", Value::Null);
    proxy.call("POST", "/player/api/library", &[ann], &bytes_of(&book("Coast", "LORE-ANN"))).ok();
    proxy.add(&book("Coast", "LORE-HOST"));
    proxy.add(&linking("Coast"));
    first_prompt(&proxy, Chat::new("mira").with_header(ann));
    let mut files = unzip(&proxy.admin("GET", "export?player=Ann", b"").ok().body);
    files.retain(|path, _| !path.starts_with("agentrp") && !path.ends_with('/'));
    let own = Proxy::start();
    assert_eq!(upload(&own, "", &zip(files))["totals"]["kinds"]["book"], 2);
    assert_eq!(lore(&own, "mira"), ["LORE-HOST"]);
}

#[test]
fn a_players_export_has_the_hosts_book_of_their_persona() {
    let proxy = Proxy::start();
    let ann = proxy.player("Ann", Value::Null);
    proxy.add(&book("Coast", "LORE-COAST"));
    proxy.add(&book("Attic", "LORE-ATTIC"));
    let persona = json!({ "type": "persona", "name": "Wren", "description": "A smuggler.", "lorebook": "coast" });
    proxy.call("POST", "/player/api/library", &[ann], &bytes_of(&persona)).ok();
    let files = unzip(&proxy.call("GET", "/player/api/export", &[ann], b"").ok().body);
    assert_eq!(Vec::from_iter(files.keys().filter(|path| path.starts_with("worlds/"))), ["worlds/Coast.json"]);
    assert_mentions(&files["settings.json"].escape_ascii(), "Coast");
}

#[test]
fn a_copy_for_sillytavern_is_reported_if_it_is_damaged_and_not_if_it_is_gone() {
    let (first, second) = (Proxy::start(), Proxy::start());
    first.add(&book("Coast", "LORE-COAST"));
    first.add(&book("Hills", "LORE-HILLS"));
    let mut files = unzip(&export(&first));
    files.remove("worlds/Hills.json").unwrap();
    let mut archive = zip(files);
    let name = b"worlds/Coast.json";
    let start = memchr::memmem::find(&archive, name).unwrap() + name.len();
    archive[start..start + 4].fill(0xFF);
    let report = upload(&second, "", &archive);
    assert_eq!(changes(&report), json!([2, 0, 1]), "{report}");
    assert_eq!(report["skipped"][0]["path"], "worlds/Coast.json");
}

#[test]
fn a_save_on_another_branch_comes_as_a_chat_of_its_own() {
    let (first, second) = (Proxy::start(), Proxy::start());
    let mut chat = first.started(&plain_card(), json!({}));
    chat.say(&first, "I set out.", "The road forks.");
    chat.command(&first, "save fork");
    chat.say(&first, "Left.", "A moat.");
    chat.command(&first, "save moat");
    chat.say(&first, "I swim.", "A castle.");
    chat.command(&first, "save castle");
    chat.command(&first, "load fork");
    chat.say(&first, "Right.", "A swamp.");
    let archive = export(&first);
    let chats = unzip(&archive).into_iter().filter(|(path, _)| path.ends_with(".jsonl"));
    let places = |bytes: &[u8]| found(r#""mes":"A \w+"#, &String::from_utf8_lossy(bytes)).len();
    let chats: Vec<_> = chats.map(|(path, bytes)| (path.contains("(castle)"), places(&bytes))).collect();
    assert_eq!(chats, [(true, 2), (false, 1)]);
    upload(&second, "", &archive);
    assert_eq!(second.get("library?kind=chat")["data"].as_array().unwrap().len(), 2);
}

#[test]
fn a_player_gets_no_password_out_of_the_hosts_preset() {
    let proxy = Proxy::start();
    let id = proxy.add(&merged(preset("MAIN"), json!({ "proxy_password": "hunter2" })));
    let player = proxy.player("ada", json!({}));
    for part in ["original", "document", "export?format=json"] {
        let text = |response: Response| String::from_utf8(response.ok().body).unwrap();
        let theirs = text(proxy.call("GET", &format!("/player/api/library/{id}/{part}"), &[player], b""));
        assert!(theirs.contains("MAIN") && !theirs.contains("hunter2"), "{part}");
        assert_mentions(&text(proxy.admin("GET", &format!("library/{id}/{part}"), b"")), "hunter2");
    }
}

//! A link is read from the card whenever it is needed.

use super::*;

#[test]
fn a_link_follows_the_card_through_edits_and_a_restore() {
    let proxy = Proxy::start();
    proxy.add(&book("Forêt", "LORE-FOREST"));
    proxy.add(&book("Attic", "LORE-ATTIC"));
    proxy.add(&linking("FORE\u{302}T"));
    assert_eq!(lore(&proxy, "mira"), ["LORE-FOREST"]);
    for (link, wanted) in [("attic ", "LORE-ATTIC"), ("", "LORE-OWN"), ("Nowhere", "LORE-OWN")] {
        let document = linking(link);
        let trial = proxy.admin("POST", "trial", &bytes_of(&json!({ "item": "mira", "document": document }))).ok();
        assert_eq!(
            BTreeSet::from_iter(found(r"LORE-\w+", &trial.json()["prompt"].to_string())),
            [wanted.into()].into(),
            "tried with {link:?}"
        );
        proxy.put("library/mira", &document);
        assert_eq!(lore(&proxy, "mira"), [wanted], "played with {link:?}");
    }
    proxy.admin("POST", "library/mira/revisions/1/restore", b"").ok();
    assert_eq!(lore(&proxy, "mira"), ["LORE-FOREST"]);
}

#[test]
fn every_profile_of_the_card_has_the_book_once_unless_it_is_without_it() {
    let proxy = Proxy::start();
    proxy.add(&linking("Coast"));
    proxy.add(&named("Pia"));
    proxy.add(&book("Coast", "LORE-COAST"));
    proxy.put("profiles/other", &json!({ "card": "mira" }));
    proxy.put("profiles/twice", &json!({ "card": "mira", "books": ["coast"] }));
    proxy.put("profiles/off", &json!({ "card": "mira", "without": ["coast"] }));
    proxy.put("profiles/pair", &json!({ "members": [{ "card": "mira" }, { "card": "pia", "muted": true }] }));
    for (profile, wanted) in
        [("other", "LORE-COAST"), ("twice", "LORE-COAST"), ("pair", "LORE-COAST"), ("off", "LORE-OWN")]
    {
        assert_eq!(lore(&proxy, profile), [wanted], "{profile}");
    }
    assert_eq!(proxy.get("library/coast")["profiles"], json!(["mira", "other", "pair", "twice"]));
    assert_eq!(proxy.get("library/coast/deletion")["changed_profiles"], json!(["mira", "other", "pair", "twice"]));
}

#[test]
fn the_oldest_namesake_plays_and_the_card_says_so() {
    let proxy = Proxy::start();
    proxy.add(&book("Coast", "LORE-OLD"));
    proxy.add(&linking("Coast"));
    let newer = proxy.add(&book("coast", "LORE-NEW"));
    assert_eq!(lore(&proxy, "mira"), ["LORE-OLD"]);
    assert_eq!(proxy.get("library/mira")["findings"][0]["check"], "link");
    delete(&proxy, "coast");
    assert_eq!(lore(&proxy, "mira"), ["LORE-NEW"]);
    let card = proxy.get("library/mira");
    assert_eq!((&card["findings"], &card["linked_book"]["id"]), (&json!([]), &json!(newer)));
}

#[test]
fn a_players_card_looks_in_their_library_first_and_the_hosts_card_never_does() {
    let proxy = Proxy::start();
    proxy.add(&book("Coast", "LORE-HOST"));
    proxy.add(&linking("Coast"));
    let ann = proxy.player("Ann", Value::Null);
    let add = |content: &Value| proxy.call("POST", "/player/api/library", &[ann], &bytes_of(content)).ok().json();
    let lore = |model| found(r"LORE-\w+", &first_prompt(&proxy, Chat::new(model).with_header(ann)));
    add(&card(&[], json!({ "name": "Pia", "extensions": { "world": "Coast" } })));
    assert_eq!(lore("pia"), ["LORE-HOST"]);
    add(&book("Coast", "LORE-ANN"));
    assert_eq!([lore("pia"), lore("mira")], [["LORE-ANN"], ["LORE-HOST"]]);
}

#[test]
fn the_lore_that_plays_is_listed_and_exported_and_an_edit_to_the_other_is_a_finding() {
    let proxy = Proxy::start();
    proxy.add(&linking("Coast"));
    proxy.add(&book("Coast", "LORE-COAST"));
    let before = first_prompt(&proxy, Chat::new("mira"));
    assert_eq!(proxy.get("library/mira/entries")["data"][0]["content"], "LORE-COAST");
    for format in ["json", "v2", "v3", "png", "charx"] {
        let alone = Proxy::start();
        upload(&alone, "", &proxy.admin("GET", &format!("library/mira/export?format={format}"), b"").ok().body);
        assert_eq!(first_prompt(&alone, Chat::new("mira")), before, "{format}");
    }
    let edited = card(&[constant("LORE-EDITED")], json!({ "extensions": { "world": "Coast" } }));
    assert_mentions(&proxy.put("library/mira", &edited)["findings"], "linked book “Coast” plays instead");
    delete(&proxy, "coast");
    assert_eq!(proxy.get("library/mira")["findings"], json!([]));
}

#[test]
fn a_card_is_told_of_its_missing_book_only_while_that_is_missing() {
    let proxy = Proxy::start();
    let expecting = card(&[], json!({ "extensions": { "world": "Coast" } }));
    std::fs::write(proxy.folder.path().join("a.json"), expecting.to_string()).unwrap();
    std::fs::write(proxy.folder.path().join("b.json"), book("Coast", "LORE-COAST").to_string()).unwrap();
    let (_, printed) = run(&proxy, &["import", "a.json", "b.json"]);
    assert!(printed.contains("added card mira") && !printed.contains("expects"), "{printed}");
    assert_eq!(proxy.get("library/mira")["other_warnings"], json!([]));
    delete(&proxy, "coast");
    assert_mentions(&proxy.get("library/mira")["other_warnings"], "expects a world book named “Coast”");
}

#[test]
fn what_is_deleted_and_imported_again_is_back_in_its_places() {
    let proxy = Proxy::start();
    let rule = json!([{ "scriptName": "Hush", "findRegex": "a", "replaceString": "b", "placement": [2] }]);
    let persona = json!({ "type": "persona", "name": "Wren", "description": "A smuggler." });
    let files = [
        ("coast", book("Coast", "LORE-COAST")),
        ("verse", preset("MAIN")),
        ("hush", rule),
        ("wren", persona),
        ("pia", named("Pia")),
    ];
    let add = |name: &str, content: &Value| upload(&proxy, &format!("filename={name}.json"), &bytes_of(content));
    for (name, content) in &files {
        add(name, content);
    }
    proxy.add(&plain_card());
    proxy.add(&book("Attic", "LORE-ATTIC"));
    proxy.put("defaults", &json!({ "regex": ["hush"], "persona": "wren" }));
    let members = json!([{ "card": "pia", "muted": true }, { "card": "mira" }]);
    proxy.put("profiles/pair", &json!({ "members": members, "books": ["coast", "attic"], "preset": "verse" }));
    let before = proxy.get("profiles/pair");
    for (name, _) in &files {
        delete(&proxy, name);
    }
    assert_ne!(proxy.get("profiles/pair"), before);
    for (name, content) in &files {
        assert_mentions(&add(name, content)["notes"], "before it was deleted");
    }
    assert_eq!(proxy.get("profiles/pair"), before);
}

#[test]
fn what_has_been_chosen_since_a_deletion_stays() {
    let proxy = Proxy::start();
    proxy.add(&plain_card());
    upload(&proxy, "filename=old.json", &bytes_of(&preset("OLD")));
    upload(&proxy, "filename=new.json", &bytes_of(&preset("NEW")));
    proxy.put("profiles/mira", &json!({ "card": "mira", "preset": "old" }));
    delete(&proxy, "old");
    proxy.put("profiles/mira", &json!({ "card": "mira", "preset": "new" }));
    assert_eq!(upload(&proxy, "filename=old.json", &bytes_of(&preset("OLD")))["notes"], json!([]));
    assert_eq!(proxy.get("profiles/mira")["preset"], "new");
}

#[test]
fn a_book_that_is_renamed_keeps_every_card_also_through_an_export() {
    let (proxy, restored) = (Proxy::start(), Proxy::start());
    let ann = proxy.player("Ann", Value::Null);
    let linked = |name: &str, link: &str| card(&[], json!({ "name": name, "extensions": { "world": link } }));
    upload(&proxy, "filename=file.json", &bytes_of(&book("Coast", "LORE-COAST")));
    proxy.add(&linked("Mira", "Coast"));
    proxy.add(&linked("Pia", "file"));
    proxy.put("library/coast", &book("Shore", "LORE-COAST"));
    proxy.call("POST", "/player/api/library", &[ann], &bytes_of(&linked("Oren", "Shore"))).ok();
    proxy.put("library/coast", &book("Strand", "LORE-COAST"));
    assert_mentions(&first_prompt(&proxy, Chat::new("oren").with_header(ann)), "LORE-COAST");
    upload(&restored, "", &export(&proxy));
    for proxy in [&proxy, &restored] {
        assert_eq!(proxy.get("library/coast")["profiles"], json!(["mira", "pia"]));
    }
    assert_eq!([lore(&restored, "mira"), lore(&restored, "pia")], [["LORE-COAST"], ["LORE-COAST"]]);
}

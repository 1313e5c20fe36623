//! SillyTavern's backups: imported once, imported again, or packed by another system.

use super::*;

fn backup(settings: &Value, card: &Value, book_path: &str, book: &Value) -> Vec<u8> {
    zip([("settings.json", bytes_of(settings)), ("characters/Mira.png", png_card(card)), (book_path, bytes_of(book))])
}

fn mira(fields: Value) -> Value {
    card(
        &[],
        merged(json!({ "extensions": { "world": "Coast" }, "personality": "Calm.", "scenario": "A storm." }), fields),
    )
}

#[test]
fn changes_to_different_fields_are_both_kept_however_often_the_backup_changes() {
    let proxy = Proxy::start();
    let import =
        |fields| upload(&proxy, "", &backup(&json!({}), &mira(fields), "worlds/Coast.json", &book("Coast", "LORE-A")));
    import(json!({}));
    edit(&proxy, "mira", "/data/personality", json!("Changed here."));
    proxy.admin("PUT", "library/mira/portrait", &png_card(&Value::Null)).ok();
    for scenario in ["Changed there.", "Changed there again."] {
        let report = import(json!({ "scenario": scenario }));
        assert_eq!(items(&report["notes"]).count(), 1, "{report}");
        assert_mentions(&report["notes"], "has the changes of both");
        let data = &proxy.get("library/mira/document")["data"];
        assert_eq!(json!([data["personality"], data["scenario"]]), json!(["Changed here.", scenario]));
        assert_eq!(proxy.admin("GET", "library/mira/portrait", b"").body, png_card(&Value::Null));
    }
    assert_eq!(import(json!({ "scenario": "Changed there again." }))["totals"]["revised"], 0);
}

#[test]
fn a_change_to_the_same_field_is_named_with_the_revision_that_has_it() {
    let proxy = Proxy::start();
    let import = |lore, depth| {
        let settings = json!({ "world_info_settings": { "world_info_depth": depth } });
        upload(&proxy, "", &backup(&settings, &mira(json!({})), "worlds/Coast.json", &book("Coast", lore)))
    };
    import("LORE-A", 3);
    edit(&proxy, "coast", "/entries/0/content", json!("LORE-HERE"));
    proxy.put("defaults", &json!({ "world_info": { "scan_depth": 9, "recursive": false } }));
    let notes = import("LORE-THERE", 4)["notes"].take();
    assert_mentions(&notes, "entries › Lore › content. Yours is in its history, as revision 2");
    assert_mentions(&notes, "world_info.scan_depth (was 9)");
    assert_eq!(lore(&proxy, "mira"), ["LORE-THERE"]);
    let lore_settings = &proxy.get("defaults")["world_info"];
    assert_eq!(json!([lore_settings["scan_depth"], lore_settings["recursive"]]), json!([4, false]));
}

#[test]
fn a_card_that_was_uploaded_and_edited_keeps_its_edit_when_its_backup_comes() {
    let proxy = Proxy::start();
    upload(&proxy, "", &png_card(&mira(json!({}))));
    edit(&proxy, "mira", "/data/personality", json!("Changed here."));
    upload(&proxy, "", &backup(&json!({}), &mira(json!({})), "worlds/Coast.json", &book("Coast", "LORE-A")));
    assert_eq!(proxy.get("library?kind=card")["total"], 1);
    assert_eq!(proxy.get("library/mira/document")["data"]["personality"], "Changed here.");
}

#[test]
fn names_that_macos_has_decomposed_keep_every_link() {
    let proxy = Proxy::start();
    let settings = json!({
        "world_info_settings": { "world_info": { "globalSelect": ["Été"], "charLore": [{ "name": "Zoé", "extraBooks": ["Île"] }] } },
        "extension_settings": { "character_allowed_regex": ["Zoé.png"] },
    });
    let chat = format!("{}\n{}\n", json!({ "chat_metadata": {} }), json!({ "name": "Zoé", "mes": "Long ago." }));
    let files = [
        ("settings.json", bytes_of(&settings)),
        ("characters/Zoé.png", png_card(&card(&[], json!({ "name": "Zoé", "extensions": { "world": "Forêt" } })))),
        ("worlds/Forêt.json", bytes_of(&book("", "LORE-LINKED"))),
        ("worlds/Été.json", bytes_of(&book("", "LORE-GLOBAL"))),
        ("worlds/Île.json", bytes_of(&book("", "LORE-EXTRA"))),
        ("chats/Zoé/first.jsonl", chat.into()),
        ("groups/1.json", bytes_of(&json!({ "name": "Pair", "members": ["Zoé.png"] }))),
    ];
    let decomposed = |path: &str| unicode_normalization::UnicodeNormalization::nfd(path).collect::<String>();
    let report = upload(&proxy, "", &zip(files.iter().map(|(path, bytes)| (decomposed(path), bytes.clone()))));
    assert_eq!(json!([report["notes"], report["profiles"]]), json!([[], ["pair"]]));
    let mut played = lore(&proxy, "zoe");
    played.sort();
    assert_eq!(played, ["LORE-EXTRA", "LORE-GLOBAL", "LORE-LINKED"]);
    assert_eq!(proxy.get("library/first")["profile"], "zoe");
    assert_eq!(upload(&proxy, "", &zip(files))["totals"]["added"], 0);
}

#[test]
fn names_that_are_not_utf8_are_named_as_the_cause_and_a_proper_backup_mends_them() {
    let proxy = Proxy::start();
    let card = mira(json!({ "extensions": { "world": "港口" } }));
    let with_book_at = |path| backup(&json!({}), &card, path, &book("", "LORE-PORT"));
    let mut garbled = with_book_at("worlds/GBK!.json");
    for at in memchr::memmem::find_iter(&garbled.clone(), b"GBK!") {
        garbled[at..at + 4].copy_from_slice(b"\xB8\xDB\xBF\xDA");
    }
    let report = upload(&proxy, "", &garbled).to_string();
    assert!(!report.contains("not in the backup"), "{report}");
    assert_mentions(&report, "“港口” cannot be found, since the backup’s file names are not in UTF-8");
    assert_eq!(upload(&proxy, "", &with_book_at("worlds/港口.json"))["totals"]["added"], 0);
    assert_eq!(lore(&proxy, "mira"), ["LORE-PORT"]);
    assert_eq!(proxy.get("library/mira")["other_warnings"], json!([]));
}

#[test]
fn a_global_book_that_was_deleted_is_global_again_with_its_backup() {
    let proxy = Proxy::start();
    let settings = json!({ "world_info_settings": { "world_info": { "globalSelect": ["Sea"] } } });
    let archive = backup(&settings, &plain_card(), "worlds/Sea.json", &book("", "LORE-SEA"));
    upload(&proxy, "", &archive);
    delete(&proxy, "sea");
    assert_mentions(&upload(&proxy, "", &archive)["notes"], "back in the defaults");
    assert_eq!(lore(&proxy, "mira"), ["LORE-SEA"]);
}

/// Returns a backup with a persona, a secret, a card, a broken card, a chat, and a book that says `lore`.
fn whole_backup(lore: &str) -> Vec<u8> {
    let settings = json!({
        "username": "Wren",
        "user_avatar": "wren.png",
        "power_user": { "personas": { "wren.png": "Wren" }, "persona_descriptions": { "wren.png": { "description": "A smuggler." } } },
        "oai_settings": { "proxy_password": "sk-leaked" },
    });
    let book = json!({ "entries": { "0": { "uid": 0, "key": ["gull"], "content": lore } } });
    let chat = [json!({ "user_name": "Wren", "chat_metadata": {} }), json!({ "name": "Mira", "mes": "Long ago." })];
    let exporter = Proxy::start();
    exporter.add(&card(&[], json!({ "extensions": { "world": "Coast" } })));
    zip([
        ("settings.json", settings.to_string().into()),
        ("secrets.json", json!({ "api_key_openai": "sk-leaked" }).to_string().into()),
        ("characters/Mira.png", exporter.admin("GET", "library/mira/export?format=png", b"").ok().body),
        ("characters/broken.png", "not a picture".into()),
        ("worlds/Coast.json", book.to_string().into()),
        ("chats/Mira/first.jsonl", chat.map(|line| format!("{line}\n")).concat().into()),
    ])
}

#[test]
fn a_backup_plays_as_it_did_and_importing_it_again_adds_only_what_changed() {
    let proxy = Proxy::on_sqlite();
    let import = |lore| proxy.admin("POST", "library?filename=backup.zip", &whole_backup(lore)).ok().json();
    let report = import("Gulls are spies.");
    assert!(report["skipped"].to_string().contains("broken.png"), "{report}");
    let mut chat = Chat::new("mira");
    assert!(chat.command(&proxy, "chats").contains("first"));
    chat.command(&proxy, "resume first");
    chat.say(&proxy, "A gull.", "So it is.");
    for wanted in ["lighthouse for Wren", "A smuggler.", "Gulls are spies.", "Long ago."] {
        assert!(proxy.upstream.prompt().contains(wanted), "{wanted}");
    }
    assert!(!proxy.has_on_disk("sk-leaked"));
    let changes = |report: Value| [report["totals"]["added"].clone(), report["totals"]["revised"].clone()];
    assert_eq!([changes(import("Gulls are spies.")), changes(import("Gulls are friends."))], [[0, 0], [0, 1]]);
}

#[test]
fn two_users_files_of_one_path_stay_apart_and_each_plays_with_their_own() {
    let proxy = Proxy::start();
    let import = |user: &str, scenario: &str| {
        let settings = json!({ "world_info_settings": { "world_info": { "globalSelect": ["Sky"] } } });
        let chat = format!("{}\n{}\n", json!({ "chat_metadata": {} }), json!({ "name": "Mira", "mes": user }));
        let files = [
            ("settings.json".to_owned(), bytes_of(&settings)),
            ("characters/Mira.png".into(), png_card(&mira(json!({ "scenario": scenario })))),
            ("worlds/Coast.json".into(), bytes_of(&book("Coast", &format!("LORE-{user}COAST")))),
            ("worlds/Sky.json".into(), bytes_of(&book("Sky", &format!("LORE-{user}SKY")))),
            (format!("chats/Mira/Mira - {user}.jsonl"), chat.into()),
        ];
        upload(&proxy, "", &zip(files))
    };
    let played = |model| Vec::from_iter(BTreeSet::from_iter(lore(&proxy, model))).join(" ");
    let changes = |report: &Value| json!([report["totals"]["added"], report["totals"]["revised"]]);
    import("ANN", "LORE-ANN");
    let report = import("BOB", "LORE-BOB");
    assert_eq!(changes(&report), json!([4, 0]));
    assert_mentions(&report["notes"], "another user");
    assert_eq!(played("mira"), "LORE-ANN LORE-ANNCOAST LORE-ANNSKY");
    assert_eq!(played("mira-2"), "LORE-BOB LORE-BOBCOAST LORE-BOBSKY");

    assert_eq!(changes(&import("ANN", "LORE-ANN")), json!([0, 0]));
    assert_eq!(changes(&import("BOB", "LORE-BOB2")), json!([0, 1]));
    assert_eq!(played("mira"), "LORE-ANN LORE-ANNCOAST LORE-ANNSKY");
    assert_eq!(played("mira-2"), "LORE-BOB2 LORE-BOBCOAST LORE-BOBSKY");
}

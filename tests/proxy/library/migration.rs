//! Format 2 had copied each card's link into its profile.

use super::*;

/// Returns the rows of an item of format 2. `earlier` is its first revision, if it has two.
fn item(id: &str, kind: &str, name: &str, content: &Value, earlier: Option<&Value>) -> String {
    let blob = |content: &Value| {
        let hash = blake3::hash(&bytes_of(content)).to_hex();
        let hex: String = bytes_of(content).iter().map(|byte| format!("{byte:02X}")).collect();
        (
            hash,
            format!(
                "INSERT OR IGNORE INTO blobs VALUES ('{hash}', X'{hex}'); INSERT INTO item_blobs VALUES ('', '{id}', '{hash}');"
            ),
        )
    };
    let warnings = ["the card expects a world book named \"Coast\"; upload it, and it joins the card''s profile"];
    let summary = json!({
        "kind": kind, "name": name, "warnings": warnings[..usize::from(kind == "card")], "inert": [], "entries": 1, "tags": [],
        "filename": "file.json", "container": "json", "bytes": 1, "added_ms": 1,
    });
    let (hash, mut sql) = blob(content);
    let revision = 1 + usize::from(earlier.is_some());
    sql += &format!(
        "INSERT INTO items VALUES ('', '{id}', '{hash}', '{hash}', {revision}, 'file', NULL, NULL, '{kind}', '{name}', '', NULL, NULL, '{summary}');"
    );
    if let Some((hash, blob)) = earlier.map(blob) {
        sql += &format!("{blob} INSERT INTO revisions VALUES ('', '{id}', 1, '{hash}', '{hash}', '{summary}');");
    }
    sql
}

fn profile(name: &str, card: &str, books: &[&str], is_edited: bool) -> String {
    format!(
        "INSERT INTO profiles VALUES ('', '{name}', '{card}', '{}', {is_edited});",
        json!({ "card": card, "books": books })
    )
}

#[test]
fn profiles_keep_the_books_that_their_owner_chose_and_lose_the_copied_link() {
    let mut sql = read_dump("2-stories") + "DELETE FROM players; PRAGMA foreign_keys = OFF;";
    for (id, name, lore) in
        [("coast", "Coast", "LORE-COAST"), ("attic", "Attic", "LORE-ATTIC"), ("coast-2", "Coast", "LORE-NAMESAKE")]
    {
        sql += &item(id, "book", name, &book(name, lore), None);
    }
    for id in ["plain", "chosen", "removed", "namesake"] {
        sql += &item(id, "card", "Mira", &linking("Coast"), None);
    }
    sql += &item("relinked", "card", "Mira", &linking("Coast"), Some(&linking("Attic")));
    sql += &profile("plain", "plain", &["coast"], false);
    sql += &profile("chosen", "chosen", &["coast", "attic"], true);
    sql += &profile("removed", "removed", &[], true);
    sql += &profile("namesake", "namesake", &["coast-2"], false);
    sql += &profile("relinked", "relinked", &["attic", "coast"], false);
    sql += &profile("made", "plain", &["coast"], true);
    let moved = json!({ "card": "chosen", "books": ["coast", "attic", "deleted"] });
    sql += &format!("INSERT INTO moved_fields VALUES ('', 'characters/Zoe\u{301}.png', 'chosen', '{moved}');");
    let proxy = restored_from(&sql, "");
    let index: Value = serde_json::from_slice(&unzip(&export(&proxy))["agentrp.json"]).unwrap();
    let moved = &index["backup_fields"][0];
    assert_eq!(json!([moved["source"], moved["fields"]["books"]]), json!(["characters/Zoé.png", ["attic"]]));
    let wanted = [
        ("plain", "LORE-COAST"),
        ("chosen", "LORE-ATTIC LORE-COAST"),
        ("removed", "LORE-OWN"),
        ("namesake", "LORE-NAMESAKE"),
        ("relinked", "LORE-COAST"),
    ];
    let sorted_lore = |model| Vec::from_iter(BTreeSet::from_iter(lore(&proxy, model))).join(" ");
    for (model, lore) in wanted {
        assert_eq!(sorted_lore(model), lore, "{model}");
    }
    assert_eq!(proxy.get("library/plain")["other_warnings"], json!([]));
    for card in ["plain", "chosen"] {
        proxy.put(&format!("library/{card}"), &linking(""));
    }
    assert_eq!(
        ["plain", "chosen", "made"].map(sorted_lore),
        ["LORE-OWN", "LORE-ATTIC LORE-OWN", "LORE-COAST LORE-OWN"]
    );
}

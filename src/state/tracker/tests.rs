use serde_json::{Value, json};

use super::Sheet;
use super::built_in::ADVENTURE;
use crate::words::Language;

/// Returns the state after a patch to the defaults with `start` in it, and the refusals.
fn patched(sheet: &Sheet, start: Value, patch: &Value) -> (Value, Vec<String>) {
    let mut data = start;
    let report = sheet.apply(&mut data, patch.as_object().unwrap());
    (data, report.refusals.iter().map(|refusal| Language::English.say(refusal)).collect())
}

fn sheet_of(properties: &Value) -> Sheet {
    Sheet::compile(&json!({ "type": "object", "properties": properties })).unwrap()
}

fn fault_in(schema: &Value) -> String {
    Language::English.say(&Sheet::compile(schema).err().unwrap())
}

#[test]
fn a_list_changes_by_name_and_the_rest_of_it_stays() {
    let start = json!({ "present": { "Odile": "wary", "Tam": "kind", "Mule": "" }, "belongings": { "rope": 1 } });
    let patch = json!({ "present": { "odile": "warm", "Tam": null, "Ida": "shy" }, "belongings": { "Rope": 0 } });
    let (data, refusals) = patched(&ADVENTURE, start, &patch);
    assert_eq!(data["present"], json!({ "Odile": "warm", "Mule": "", "Ida": "shy" }));
    assert_eq!((&data["belongings"], refusals), (&json!({}), vec![]));
}

#[test]
fn values_are_fitted_to_the_sheet() {
    for (key, written, wanted) in [
        ("health", json!(250), json!(100)),
        ("health", json!(-3), json!(0)),
        ("health", json!("70"), json!(70)),
        ("health", json!(null), json!(100)),
        ("place", json!("x".repeat(200)), json!("x".repeat(80))),
        ("present", json!(["Ida"]), json!({ "Ida": "" })),
        ("quests", json!({ "Find Tam": "DONE" }), json!({ "Find Tam": "done" })),
    ] {
        assert_eq!(patched(&ADVENTURE, json!({}), &json!({ key: written })).0[key], wanted, "{written}");
    }
}

#[test]
fn a_step_counts_from_the_old_value_and_bare_names_remove_nothing() {
    let start = json!({ "health": 50, "belongings": { "rope": 1, "coins": 10 } });
    let patch = json!({ "health": "-5", "belongings": { "rope": "-1", "coins": "+2" } });
    let (data, _) = patched(&ADVENTURE, start.clone(), &patch);
    assert_eq!((&data["health"], &data["belongings"]), (&json!(45), &json!({ "coins": 12 })));
    let (data, _) = patched(&ADVENTURE, start, &json!({ "belongings": ["torch", "coins"] }));
    assert_eq!(data["belongings"], json!({ "rope": 1, "coins": 10, "torch": 1 }));
}

#[test]
fn a_wrong_value_is_refused_and_the_others_count() {
    let (data, refusals) = patched(&ADVENTURE, json!({}), &json!({ "health": "poorly", "place": "Ford", "mana": 3 }));
    assert_eq!((&data["health"], &data["place"], data.get("mana")), (&json!(100), &json!("Ford"), None));
    assert!(matches!(&refusals[..], [only] if only.contains("poorly")), "{refusals:?}");
}

#[test]
fn a_full_list_takes_more_only_where_an_entry_leaves_or_is_finished() {
    let twelve = |value: &str| Value::from_iter((0..12).map(|number| (format!("n{number}"), value)));
    let start = json!({ "present": twelve("calm"), "quests": twelve("open") });
    let (data, refusals) = patched(&ADVENTURE, start.clone(), &json!({ "present": { "Ida": "shy" } }));
    assert!(data["present"] == start["present"] && refusals[0].contains("full at 12"), "{refusals:?}");

    let patch = json!({ "present": { "Ida": "shy", "n3": null }, "quests": { "n5": "done", "New": "open" } });
    let (data, refusals) = patched(&ADVENTURE, start, &patch);
    assert_eq!((&data["present"]["Ida"], &data["quests"]["New"]), (&json!("shy"), &json!("open")));
    assert!(refusals.is_empty() && data["quests"].get("n5").is_none());
}

#[test]
fn an_array_changes_whole_or_by_the_names_of_its_items() {
    let item = json!({ "type": "object", "properties": { "name": { "type": "string" }, "hp": { "type": "integer" } } });
    let sheet = sheet_of(&json!({ "party": { "type": "array", "items": item, "maxItems": 2, "default": [] } }));
    let start = json!({ "party": [{ "name": "Ida", "hp": 3 }, { "name": "Tam", "hp": 4 }] });
    let patch = json!({ "party": { "Ode": { "hp": 9 }, "ida": null, "Tam": { "hp": 1 } } });
    let wanted = json!([{ "name": "Tam", "hp": 1 }, { "name": "Ode", "hp": 9 }]);
    assert_eq!(patched(&sheet, start.clone(), &patch).0["party"], wanted);
    assert_eq!(patched(&sheet, start, &json!({ "party": [] })).0["party"], json!([]));
}

#[test]
fn a_state_stays_within_its_size() {
    let sheet = sheet_of(&json!({ "notes": { "type": "object", "default": {}, "additionalProperties": true } }));
    let notes = Value::from_iter((0..45).map(|number| (number.to_string(), "x".repeat(480))));
    let (data, refusals) = patched(&sheet, json!({}), &json!({ "notes": notes }));
    assert!((15_000..=16 << 10).contains(&data.to_string().len()) && refusals[0].contains("16 KiB"), "{refusals:?}");
}

#[test]
fn a_state_that_is_wrong_already_gets_no_worse() {
    let notes = json!({ "type": "object", "default": {} });
    let count = json!({ "type": "integer", "default": 0 });
    let sheet = sheet_of(&json!({ "gold": count, "hp": count, "notes": notes }));

    let many = Value::from_iter((0..45).map(|number| (number.to_string(), "x".repeat(480))));
    let (data, refusals) = patched(&sheet, json!({ "gold": "some" }), &json!({ "hp": "poorly", "notes": many }));
    assert!(data.to_string().len() <= 16 << 10);
    assert!(!refusals[0].contains("gold") && refusals[1].contains("16 KiB"), "{refusals:?}");

    let too_large = json!({ "hp": 1_000, "notes": many });
    let (data, refusals) = patched(&sheet, too_large, &json!({ "hp": true, "notes": { "0": null, "new": "a" } }));
    assert_eq!((&data["hp"], data["notes"].as_object().unwrap().len(), refusals.len()), (&json!(1_000), 44, 2));
}

#[test]
fn a_schema_whose_defaults_are_too_large_for_a_state_is_refused() {
    let default = Value::from_iter((1_000..3_500).map(|number| (number.to_string(), json!({}))));
    let fault = fault_in(&json!({ "properties": { "notes": { "default": default } } }));
    assert!(fault.contains("a tracked state can have 16 KiB"), "{fault}");
}

#[test]
fn references_within_a_schema_are_followed() {
    let bar = json!({ "type": "integer", "minimum": 0, "maximum": 10, "default": 10 });
    let properties = json!({ "hp": { "$ref": "#/$defs/bar" }, "mp": { "$ref": "#/$defs/bar", "default": 2 } });
    let sheet = Sheet::compile(&json!({ "$defs": { "bar": bar }, "properties": properties })).unwrap();
    assert_eq!(patched(&sheet, json!({}), &json!({ "hp": -5 })).0, json!({ "hp": 0, "mp": 2 }));
}

#[test]
fn a_bad_schema_is_refused_with_the_place() {
    for (gold, place, reason) in [
        (json!({ "type": "integr", "default": 1 }), "properties.gold.type", "integr"),
        (json!({ "type": "integer" }), "gold", "needs a “default”"),
        (json!({ "type": "integer", "minimum": 5, "default": 1 }), "gold", "its own default"),
        (json!({ "type": "string", "pattern": "(", "default": "" }), "properties.gold", "regex"),
        (json!({ "$ref": "https://example.com/gold.json" }), "properties.gold", "this same schema"),
        (json!({ "$ref": "#/properties/gold" }), "properties.gold", "refers to itself"),
        (json!({ "default": 1, "description": "x".repeat(20_000) }), "", "16 KiB"),
    ] {
        let fault = fault_in(&json!({ "type": "object", "properties": { "gold": gold } }));
        assert!(fault.contains(place) && fault.contains(reason), "{fault}");
    }
    assert!(fault_in(&json!({ "type": "string", "default": "" })).contains("that of an object"));
}

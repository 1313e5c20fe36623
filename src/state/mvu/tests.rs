//! Where we differ from the reference on purpose. The recorded cases are played in `tests/`.

use proptest::prelude::*;

use super::*;

fn after(data: Value, text: &str) -> Value {
    let mut variables = Object::new();
    initialize(&mut variables, serde_json::from_value(data).unwrap());
    apply_text(text, variables).remove(STAT_DATA).unwrap()
}

#[test]
fn the_references_bugs_are_not_ours() {
    for (data, text, wanted) in [
        (json!({"a": 1}), "_.set('a', 'many');", json!({"a": 1})),
        (json!({"a": ""}), "_.set('a', 2024-03-05);", json!({"a": "2024-03-05"})),
        (json!({"a": "Day 1"}), "_.add('a', 1);", json!({"a": "Day 1"})),
        (json!({"a": ""}), r"_.set('a', 'it\'s');", json!({"a": "it's"})),
        (json!({"a": [1, 2, 3]}), "_.remove('a[0]');", json!({"a": [1, 2, 3]})),
        (
            json!({"a.b/c": 1}),
            r#"<JSONPatch>[{"op":"delta","path":"/a.b~1c","value":1}]</JSONPatch>"#,
            json!({"a.b/c": 2}),
        ),
    ] {
        assert_eq!(after(data, text), wanted, "{text}");
    }
}

#[test]
fn a_sloppy_patch_is_repaired() {
    let patch = r#"I will use <JSONPatch> now. <JSONPatch>[{"op":"delta" "path":"a","value":1} {"op":"delta","path":"a","value":1}</JSONPatch>"#;
    assert_eq!(after(json!({"a": 1}), patch), json!({"a": 3}));
}

#[test]
fn depth_is_bounded() {
    let deep = "[".repeat(50_000);
    let text = format!("_.set('a', {deep}{}); <JSONPatch>{deep}</JSONPatch>", "]".repeat(50_000));
    assert_eq!(after(json!({"a": 1}), &text), json!({"a": 1}));
}

proptest! {
    #![proptest_config(crate::seeded(2000))]
    #[test]
    fn no_text_breaks_the_root(text in r#"(_\.(set|add|insert|remove)\(|\);|[,'"\[\]{}:.\\ a1茶-]|</?JSONPatch>){0,24}"#) {
        let data = after(json!({"a": [1, "x"], "$meta": {"recursiveExtensible": true}}), &text);
        prop_assert!(data.is_object());
    }
}

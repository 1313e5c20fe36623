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
        (json!({"a": [5, "hp"]}), "_.set('a', [4, 'hp']);", json!({"a": [4, "hp"]})),
        (json!({"a": ["x", "y"]}), "_.set('a', ['x', 'y', 'z']);", json!({"a": ["x", "y", "z"]})),
        (json!({"a": [["x"], "bag"]}), "_.set('a', ['x', 'y']);", json!({"a": [["x", "y"], "bag"]})),
        (json!({"a": [["x"], "bag"]}), "_.set('a', [['y'], 'bag']);", json!({"a": [["y"], "bag"]})),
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
fn a_block_with_no_command_sets_what_it_plainly_says_and_reports_the_rest() {
    let data =
        json!({"coins": 12, "place": "quay", "hp": [50, "health"], "mira": {"trust": 1, "awake": true}, "bag": []});
    for (block, sets, problems) in [
        ("coins: 10", &["coins = 10"][..], 0),
        (
            "\r\n- stat_data.coins: 10, // fare\r\nplace：Room #3: attic\r\n",
            &["coins = 10", r#"place = "Room #3: attic""#],
            0,
        ),
        (
            "```yaml\nmira:\n  trust: 2\n  awake: false\nhp: 40\n```",
            &["mira.trust = 2", "mira.awake = false", "hp.0 = 40"],
            0,
        ),
        (
            r#"{"mira": {"trust": 2}, "/place": "inn", "bag": ["rope"]}"#,
            &["mira.trust = 2", r#"place = "inn""#, r#"bag = ["rope"]"#],
            0,
        ),
        ("place: 'inn'\ncoins: many\ncoins: +2\nplace: 7\npurse: 3\ncoins:", &[r#"place = "inn""#], 5),
        ("the purse is lighter now", &[], 1),
        ("set('coins', 10);", &[], 1),
        (r#"[{"op": "replace", "path": "/coins", "value": 1}]"#, &[], 1),
        ("<Analysis>\nplace: N\n</Analysis>\ncoins: 9", &["coins = 9"], 0),
        ("<Analysis>place: N</Analysis><JSONPatch> [ ] </JSONPatch> // nothing", &[], 0),
        ("<JSONPatch>\n</JSONPatch>", &[], 0),
        ("<initvar>coins: 1</initvar>", &[], 0),
        ("coins: 10\n_.add('hp', 1);", &[], 0),
    ] {
        let text = format!("coins: 1\n<UpdateVariable>{block}</UpdateVariable>");
        let (commands, unread) = plain::parse(&text, &data);
        assert_eq!(Vec::from_iter(commands.iter().map(|command| command.args.join(" = "))), sets, "{block}");
        assert_eq!(unread.len() + command::parse(&text).1.len(), problems, "{block}: {unread:?}");
    }
}

#[test]
fn taking_out_a_stray_tag_makes_no_other() {
    let block = as_one_block("</upd</update>ate>_.add('a', 1);").unwrap();
    assert_eq!(blocks(&block), (vec!["\n</upd\nate>_.add('a', 1);\n"], None));
}

#[test]
fn depth_is_bounded() {
    let deep = "[".repeat(50_000);
    let text = format!("_.set('a', {deep}{}); <JSONPatch>{deep}</JSONPatch>", "]".repeat(50_000));
    assert_eq!(after(json!({"a": 1}), &text), json!({"a": 1}));
}

#[test]
fn a_bracket_in_a_string_or_a_comment_neither_hides_depth_nor_adds_any() {
    for level in [r#"["]","#, r"['\']',", "[/*]*/", "[//]\n", "[//]\u{2028}"] {
        let deep = level.repeat(20_000);
        assert_eq!(parse_document(&deep).unwrap_err().code(), Some("state-document-too-deep"), "{level}");
        assert!(parse_document(&format!("a: {deep}")).is_err(), "{level}");
        assert!(value::parse_value(&deep).is_string(), "{level}");
    }
    let brackets = "[".repeat(100);
    assert_eq!(parse_document(&format!("{{a: '{brackets}'}}")), Ok(json!({ "a": brackets })));
}

proptest! {
    #![proptest_config(crate::seeded(2000))]
    #[test]
    fn no_text_breaks_the_root(text in r#"(_\.(set|add|insert|remove)\(|\);|[,'"\[\]{}:.\\ a1茶-]|</?JSONPatch>){0,24}"#) {
        let data = after(json!({"a": [1, "x"], "$meta": {"recursiveExtensible": true}}), &text);
        prop_assert!(data.is_object());
    }
}

#[test]
fn commands_past_the_limit_are_not_skipped_in_silence() {
    use super::command::{MAX_COMMANDS, parse};
    let counts = |commands: usize| {
        let (read, problems) = parse(&"_.add('hp', 1);".repeat(commands));
        (read.len(), problems.len())
    };
    assert_eq!([MAX_COMMANDS, MAX_COMMANDS + 1].map(counts), [(MAX_COMMANDS, 0), (MAX_COMMANDS, 1)]);
}

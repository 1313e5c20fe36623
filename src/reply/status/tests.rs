use proptest::prelude::*;
use pulldown_cmark::{Event, Options, Parser, Tag};
use regex::Regex;
use serde_json::json;

use super::*;
use crate::reply::display_rules;

fn names() -> Vocabulary {
    let mut names = Vocabulary::default();
    names.user = "Sam".into();
    names
}

fn line(before: Value, after: Value) -> Option<String> {
    changes_line(&before, &after, &names(), Language::English)
}

#[test]
fn the_line_names_what_changed_and_nothing_else() {
    let before = json!({ "hp": 50, "place": "quay", "mira": { "mood": "calm", "$secret": 1 }, "debt": 3 });
    let after = json!({ "hp": 45, "place": "quay", "mira": { "mood": "fond of {{user}}", "$secret": 2 }, "key": true });
    let shown = line(before.clone(), after).unwrap();
    assert_eq!(shown, "◈ `hp 50 → 45` · `mira.mood calm → fond of Sam` · `key – → true` · `debt 3 → –`");
    assert_eq!(line(before.clone(), before), None);
    assert_eq!(line(json!({ "$turn": 1 }), json!({ "$turn": 2 })), None);
}

#[test]
fn a_list_shows_what_it_gained_and_lost() {
    let shown = line(json!({ "bag": ["rope", "coin", "coin"] }), json!({ "bag": ["coin", "lamp"] }));
    assert_eq!(shown.unwrap(), "◈ `bag +lamp, −rope, −coin`");
    assert_eq!(line(json!({ "bag": ["rope"] }), json!({ "bag": ["rope", "lamp"] })).unwrap(), "◈ `bag +lamp`");
}

#[test]
fn a_pair_shows_its_value_without_its_description() {
    let state = |hp, place| json!({ "hp": [hp, "health"], "place": [place, "where"] });
    assert_eq!(line(state(50, "quay"), state(45, "inn")).unwrap(), "◈ `hp 50 → 45` · `place quay → inn`");
}

#[test]
fn a_number_has_a_bar_only_if_the_state_tells_its_range() {
    let state = |hp| {
        json!({
            "hp": hp, "maxHp": 50, "coins": 12, "trust": [0, "from -100 to 100"],
            "oil": { "current": 1, "max": 10 }, "bag": [],
        })
    };
    let rows = [
        "| ◈ State | Value |\n|---|---|",
        "| `hp` | `████████░░ 50 → 40` |",
        "| `maxHp` | `50` |",
        "| `coins` | `12` |",
        "| `trust` | `█████░░░░░ 0` |",
        "| `oil.current` | `█░░░░░░░░░ 1` |",
        "| `oil.max` | `10` |",
    ];
    assert_eq!(state_table(&state(50), &state(40), &names(), Language::English).unwrap(), rows.join("\n"));
}

#[test]
fn a_large_state_is_cut_short_and_keeps_its_changes() {
    let state = |value: fn(usize) -> usize| Value::from_iter((0..100).map(|key| (format!("v{key}"), value(key))));
    let table = state_table(&state(|_| 0), &state(|key| key / 99), &names(), Language::English).unwrap();
    assert!(table.ends_with("| `v28` | `0` |\n| `v99` | `0 → 1` |\n| `70 more` | `/rp state` |"), "{table}");
    assert!(line(state(|_| 0), state(|_| 1)).unwrap().ends_with("`v7 0 → 1` · `92 more: /rp state`"));
}

fn shown_with(panels: &[(&str, &str)], data: &Value) -> Value {
    Disclosure::new(&display_rules(panels)).shown(data)
}

#[test]
fn without_a_panel_only_what_is_named_like_a_secret_is_left_out() {
    let data = json!({
        "secretary": 1, "_turn": 1, "$a": 1, "secret": { "killer": 1 }, "Hidden_Agenda": 1, "mySecrets": 1, "隐藏好感": 1,
        "people": [{ "name": "Boris", "秘密": 1 }],
    });
    let styling = [("/\"(.*?)\"/g", "<q>$1</q>"), ("<StatusPlaceHolderImpl/>", "")];
    assert_eq!(shown_with(&styling, &data), json!({ "secretary": 1, "people": [{ "name": "Boris" }] }));
}

#[test]
fn with_a_panel_only_what_that_names_is_shown() {
    let data = json!({
        "hp": [50, "health"], "killer": 1, "mira": { "trust": 1, "plan": 1 }, "bag": { "rope": 1, "secret": 1 },
    });
    let script = "<style>.killer {}</style>Find the killer\
        <script>const s = getAllVariables().stat_data; draw(s.mira['trust'], s.bag)</script>";
    for (panel, shown) in [
        (
            "{{get_message_variable::stat_data.hp[0]}} killer {{format_message_variable::stat_data.mira}}",
            json!({ "hp": data["hp"], "mira": data["mira"] }),
        ),
        (script, json!({ "mira": { "trust": 1 }, "bag": { "rope": 1 } })),
        ("{{format_message_variable::stat_data}}", data.clone()),
        ("<script>$('body').load('https://example.com/bar')</script>", Value::Null),
    ] {
        assert_eq!(shown_with(&[("<StatusPlaceHolderImpl/>", panel)], &data), shown, "{panel}");
    }
}

proptest! {
    #![proptest_config(crate::seeded(300))]
    #[test]
    fn any_name_and_value_stay_text_and_can_be_taken_out_again(
        texts in prop::array::uniform2(r"([`|\\\n\r *◈·]|<img src=x>|!\[x\]\(y\)|<think>|a){0,8}"),
        language in prop::sample::select(&[Language::English, Language::Chinese][..]),
    ) {
        static WHOLE: std::sync::LazyLock<Regex> =
            std::sync::LazyLock::new(|| Regex::new(&format!("^(?:{STATUS_PATTERN})$")).unwrap());
        let [key, value] = texts;
        let after = json!({ key: format!("v{value}") });
        for write in [changes_line, state_table] {
            let status = write(&json!({}), &after, &names(), language).unwrap();
            prop_assert!(WHOLE.is_match(&status) && !status.contains("<think>"), "{}", status);
            for event in Parser::new_ext(&status, Options::ENABLE_TABLES) {
                let is_active = matches!(
                    event,
                    Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Image { .. } | Tag::Emphasis)
                );
                prop_assert!(!is_active, "{}", status);
            }
        }
    }
}

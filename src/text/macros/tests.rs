use std::collections::HashSet;

use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::chat::{Category, Moment, Scope, State};
use crate::content::Cast;
use crate::sandbox::Failure;

fn expand_all(sources: &[&str], seed: u32) -> Vec<Result<Expansion, Failure>> {
    let mut state = State::default();
    let stat_data = json!({"hp": 5, "$secret": 1, "clock": "08:30", "bag": ["rope", {"n": 2}], "note": "a\nb"});
    state.variables.edit(Scope::Message).insert("stat_data".into(), stat_data);
    let vocabulary = Vocabulary::default();
    let moment = Moment { unix_ms: 1_700_000_000_000, offset: 3600, seed };
    let mut expander = Expander::new(&vocabulary, Scene::between_turns(&[], moment), &state);
    sources.iter().map(|source| expander.expand(&Template::parse(source))).collect()
}

fn text(source: &str) -> String {
    expand_all(&[source], 1).remove(0).unwrap().text().to_string()
}

fn last_moves(sources: &[&str]) -> bool {
    expand_all(sources, 1).pop().unwrap().unwrap().moves
}

#[test]
fn blocks_nesting_and_shorthands() {
    for (source, wanted) in [
        ("{{setglobalvar::b::7}}{{setvar::a::{{getglobalvar::b}}}}{{.a}}", "7"),
        ("{{setvar::a}}\n  one\n    two\n{{/setvar}}{{getvar::a}}", "one\n  two"),
        ("{{if 1}}{{if 0}}a{{else}}b{{/if}}{{else}}c{{/if}}", "b"),
        ("{{#if 1}} a {{/if}}", " a "),
        ("{{$g ??= 3}}{{$g ??= 4}}{{$g -= 1}}{{$g > 1}}", "33true"),
        ("{{if {{x}} y}}never closed {{else}} {{/setvar}}", "{{if {{x}} y}}never closed  {{/setvar}}"),
        ("{{{reverse:ab}}} \\{\\{reverse:ab\\}\\}", "{ba} {{reverse:ab}}"),
        ("a{{comment: x}}{{hidden_key:y}}{{random:b\\,c}}{{roll:d1}}", "ab,c1"),
    ] {
        assert_eq!(text(source), wanted, "{source}");
    }
}

#[test]
fn the_clock_is_the_recorded_one() {
    assert_eq!(text("{{weekday}} {{date}} {{time}} {{time_UTC-2}}"), "Tuesday November 14, 2023 11:13 PM 8:13 PM");
    assert_eq!(text("{{datetimeformat [the] Do, HH:mm}}"), "the 14th, 23:13");
    assert_eq!(text("{{timeDiff::2024-01-01 12:00::2024-01-01 15:00}}"), "3 hours ago");
    assert_eq!(text("{{datetimeformat Q DDD ll}}"), "4 318 Nov 14, 2023");
}

#[test]
fn state_prints_without_its_hidden_keys() {
    assert_eq!(text("{{get_message_variable::stat_data.bag}} {{get_chat_variable::none}}"), r#"["rope",{"n":2}] null"#);
    let yaml = "  hp: 5\n  clock: 08:30\n  bag:\n    - rope\n    - n: 2\n  note: |-\n    a\n    b";
    assert_eq!(text("  {{format_message_variable::stat_data}}"), yaml);
}

#[test]
fn only_what_reads_the_turn_moves() {
    assert!(!last_moves(&["{{setvar::a::1}}{{time}}", "{{addvar::a::2}}{{if .a}}{{pick::x::y}}{{/if}}"]));
    assert!(!last_moves(&["{{// {{time}} {{incvar::a}} }}"]));
    assert!(last_moves(&["{{getvar::left_by_an_earlier_turn}}"]));
    assert!(last_moves(&["{{setvar::a::{{roll:6}}}}", "{{.a}}"]));
    assert!(last_moves(&["{{setvar::a::1}}{{if lastMessage}}{{setvar::a::2}}{{/if}}", "{{.a}}"]));
}

#[test]
fn random_follows_the_turn_and_pick_the_session() {
    let text_with_seed = |source, seed| expand_all(&[source], seed).remove(0).unwrap().text();
    let over_turns = |source| (0..20).map(|seed| text_with_seed(source, seed)).collect::<HashSet<_>>();
    assert_eq!((over_turns("{{random::a::b}}").len(), over_turns("{{pick:a,b}}").len()), (2, 1));
}

#[test]
fn expansion_is_bounded() {
    let doubling = format!("{{{{setvar::a::xx}}}}{}", "{{addvar::a::{{getvar::a}}}}".repeat(60));
    for source in [doubling.as_str(), "{{space::99999999999}}"] {
        assert_eq!(expand_all(&[source], 1).remove(0).unwrap_err().category, Category::Output);
    }
    for (open, close) in [("{{reverse::", "}}"), ("{{if 1}}", "{{/if}}"), ("{{", "")] {
        assert!(text(&format!("{}x{}", open.repeat(20_000), close.repeat(20_000))).contains('x'));
    }
}

proptest! {
    #![proptest_config(crate::seeded(2000))]
    #[test]
    fn text_without_a_known_macro_is_unchanged(source in r"(\{\{|\}\}|[{}:# xé.-]|::|/x){0,20}") {
        prop_assume!(!source.replace(' ', "").contains(".x"));
        prop_assert_eq!(text(&source), source);
    }
}

fn text_for(cast: &Cast, source: &str) -> String {
    let vocabulary = Vocabulary::new(cast);
    let mut expander = Expander::new(&vocabulary, Scene::between_turns(&[], Moment::default()), &State::default());
    expander.expand(&Template::parse(source)).unwrap().text().to_string()
}

#[test]
fn a_risu_card_has_its_conditions_sums_and_default_variables() {
    let mut cast = Cast::default();
    cast.card.is_risu = true;
    cast.card.variable_defaults.insert("hp".into(), "5".into());
    for (source, wanted) in [
        ("{{getvar::hp}} {{getvar::mp}} {{addvar::hp::2}}{{getvar::hp}}", "5 null 7"),
        ("{{#if 1}}\n a{{#if yes}}b{{/}}{{user}}\n{{/}}{{#if true}}c{{/if}}{{#if {{getvar::mp}}}}d{{/if}}", "aUserc"),
        ("{{? 1+2*3}} {{calc::(1+2)*$hp}} {{? 1/4<=0}} {{? a}}", "7 15 0 NaN"),
        ("{{? ({{getvar::hp}}>4)&&!({{getvar::mp}}=1)}}", "1"),
        ("{{equal::a::a}}{{notequal::a::a}}{{greater::10::9}}{{less::10::9}}", "1010"),
        ("{{and::1::0}}{{or::1::0}}{{not::0}}", "011"),
        ("{{#when 1}}a{{:else}}b{{/when}}{{#when::hp::vis::6}}c{{:else}}d{{/}}", "ad"),
        ("{{#when::not::3::>::4}}e{{/when}}", "e"),
        ("a{{br}}{{img::x.png}}{{asset::y}}{{emotion::joy}}b", "a\nb"),
    ] {
        assert_eq!(text_for(&cast, source), wanted, "{source}");
    }
}

#[test]
fn pronouns_are_the_personas_if_it_names_any() {
    for (description, wanted) in [
        ("A sailor. He and/or she knows.", "they them their theirs themselves"),
        ("A sailor (She/Her).", "she her her hers herself"),
        ("Pronouns: he/him/his", "he him his his himself"),
    ] {
        let mut cast = Cast::default();
        cast.settings.persona.description = description.into();
        assert_eq!(text_for(&cast, "{{sub}} {{obj}} {{poss}} {{poss_p}} {{ref}}"), wanted);
    }
}

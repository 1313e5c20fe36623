//! Templates and headless scripts: what they can do, and what they cannot.

use serde_json::{Value, json};

use crate::support::*;

fn categories(turn: &Value) -> Vec<&str> {
    let mut problems: Vec<_> = turn["problems"].as_array().unwrap().iter().collect();
    problems.sort_by_key(|problem| problem["piece"].as_str());
    problems.iter().map(|problem| problem["category"].as_str().unwrap()).collect()
}

#[test]
fn each_failure_costs_one_piece_and_a_runaway_is_not_tried_again() {
    let proxy = Proxy::start();
    let templates = [
        "<% if ( %>",
        "<% setvar('half', 1); missing() %>",
        "<% for (;;) {} %>",
        "<%= new Array(2 ** 32 - 1).join('') %>",
        "<% (function dive() { dive() })() %>",
        "<%= 'x'.repeat(2e6) %>",
        "<%- await getwi('loop') %>",
    ];
    let mut entries: Vec<_> = templates.iter().map(|template| constant(&format!("BAD {template}"))).collect();
    entries.push(json!({ "comment": "loop", "content": "<%- await getwi('loop') %>", "enabled": false }));
    entries.push(json!({ "constant": true, "insertion_order": 1, "content": "<% const early = 6 %>" }));
    entries.push(
        json!({ "constant": true, "insertion_order": 999, "content": "GOOD <%= early * 7 %> [<%= getvar('half') %>]" }),
    );
    let mut chat = proxy.started(&card(&entries, json!({})), json!({}));
    chat.say(&proxy, "One.", "First.");
    assert_eq!(
        categories(&chat.turn(&proxy, 1)),
        ["syntax", "exception", "timeout", "killed", "stack", "output", "stack"]
    );
    chat.regenerate(&proxy, "Again.");
    assert_eq!(categories(&chat.turn(&proxy, 2))[2..4], ["halted", "halted"]);
    assert!(proxy.upstream.prompt().contains("GOOD 42 []") && !proxy.upstream.prompt().contains("BAD"));
}

#[test]
fn a_template_has_no_world_and_replays_exactly() {
    let proxy = Proxy::start();
    let probe = "<%= [typeof process, typeof require, typeof fetch, typeof std, typeof os].join() %> \
        <% const start = Date.now(); for (let i = 0; i < 3e5; i++); %><%= new (new Date().constructor)() - start + performance.now() %> \
        <%= await import('/etc/passwd').catch(() => 'no files') %> <%= Math.random() %> <%= start %>";
    let mut chat = proxy.started(&card(&[constant(probe)], json!({})), json!({}));
    chat.say(&proxy, "One.", "First.");
    assert!(
        proxy.upstream.prompt().contains("undefined,undefined,undefined,undefined,undefined 0 no files 0."),
        "{}",
        proxy.upstream.prompt()
    );
    assert_eq!(chat.turn(&proxy, 1)["exact"], true);
}

#[test]
fn chat_text_is_never_code_and_its_macros_expand_once() {
    let proxy = Proxy::start();
    let rule = json!({ "findRegex": "/(.+)/s", "replaceString": "$1", "placement": [1], "promptOnly": true });
    let card = card(
        &[constant(r#"A[{{lastUserMessage}}] B[<%= "{{lastUserMessage}}" %>]"#)],
        json!({ "extensions": { "regex_scripts": [rule] } }),
    );
    proxy.started(&card, json!({})).say(&proxy, r#"<%= 6 * 7 %>" + 1 + " \{\{user\}\}"#, "Hm.");
    assert_eq!(
        proxy.upstream.prompt().matches(r#"<%= 6 * 7 %>" + 1 + " {{user}}"#).count(),
        3,
        "{}",
        proxy.upstream.prompt()
    );
}

#[test]
fn a_templates_writes_commit_with_the_reply() {
    let proxy = Proxy::start();
    let mut chat = proxy.started(&card(&[constant("Turn <%= incvar('turns') %>.")], json!({})), json!({}));
    chat.say(&proxy, "One.", "First.");
    chat.regenerate(&proxy, "Again.");
    chat.say(&proxy, "Two.", "Second.");
    assert!(proxy.upstream.prompt().contains("Turn 2."));
}

#[test]
fn listeners_injections_and_lore_writes_work_with_no_page() {
    let proxy = Proxy::start();
    let script = "import 'https://fastly.jsdelivr.net/gh/MagicalAstrogy/MagVarUpdate/artifact/bundle.js';
        $('#panel').append(document.createElement('div')).on('click', () => {});
        const hp = () => getVariables({ type: 'message' }).stat_data.hp;
        injectPrompts([{ id: 'a', position: 'none', content: 'wounded', filter: () => hp() < 50 }]);
        eventOn(Mvu.events.COMMAND_PARSED, (_, commands) => commands.forEach((command) => (command.args[1] = '-3')));
        eventOn(Mvu.events.VARIABLE_UPDATE_ENDED, async ({ stat_data }) => {
            if (stat_data.hp < 50) await setLorebookEntries(getCurrentCharPrimaryLorebook(), [{ uid: 2, enabled: true }]);
        });";
    let entries = [
        initvar("hp: 50"),
        json!({ "keys": ["wounded"], "content": "BANDAGE" }),
        json!({ "constant": true, "enabled": false, "content": "SCAR" }),
    ];
    let mut chat = proxy.started(&card(&entries, scripts(&["throw new Error('broken')", script])), json!({}));
    chat.say(&proxy, "One.", "_.add('hp', -40);");
    assert!(!proxy.upstream.prompt().contains("BANDAGE") && !proxy.upstream.prompt().contains("SCAR"));
    chat.say(&proxy, "Two.", "Fine.");
    assert!(
        ["BANDAGE", "SCAR", "hp: 47"].iter().all(|wanted| proxy.upstream.prompt().contains(wanted)),
        "{}",
        proxy.upstream.prompt()
    );
}

#[test]
fn a_failed_schema_script_freezes_the_state_and_says_so() {
    let proxy = Proxy::start();
    let import = "import { registerMvuSchema } from 'https://cdn.jsdelivr.net/gh/StageDog/tavern_resource/dist/util/mvu_zod.js';";
    for rest in ["missing();", "$(() => missing());", "for (;;);"] {
        let mut chat = proxy.started(&card(&[initvar("hp: 50")], scripts(&[&format!("{import}{rest}")])), json!({}));
        assert!(chat.say(&proxy, "One.", "Ouch. _.add('hp', -5);").contains("schema script \"s0\" failed"), "{rest}");
        assert_eq!(chat.state(&proxy)["hp"], 50);
        chat.say(&proxy, "Two.", "Fine.");
        assert!(!proxy.upstream.prompt().contains("schema script"));
    }
}

#[test]
fn a_runaway_or_broken_rule_skips_only_itself() {
    let proxy = Proxy::start();
    let rule = |find: &str| json!({ "findRegex": find, "replaceString": "HIT", "placement": [1], "promptOnly": true });
    let rules = json!({ "extensions": { "regex_scripts": [rule("/(?=a)(a+)+$/"), rule("/(/"), rule("/(?<=a)!/")] } });
    let mut chat = proxy.started(&card(&[], rules), json!({}));
    chat.say(&proxy, &format!("{}!", "a".repeat(60)), "Hm.");
    assert!(proxy.upstream.prompt().contains("aaaHIT"));
    assert_eq!(categories(&chat.turn(&proxy, 1)), ["timeout", "syntax"]);
}

#[test]
fn the_libraries_that_a_card_names_are_loaded_before_its_turn() {
    let template = "<%= ['_', 'z', 'YAML'].filter(name => 'value' in Object.getOwnPropertyDescriptor(globalThis, name)) %>\
        <% _.noop(z.string(), YAML.parse) %> at <%= _.now() === Date.now() && Date.now() > 0 %>";
    let proxy = Proxy::start();
    let card = card(&[json!({ "constant": true, "content": template })], json!({}));
    proxy.chat(&card, json!({})).say(&proxy, "Hello.", "Hello.");
    assert!(proxy.upstream.prompt().contains("_,z,YAML at true"), "{}", proxy.upstream.prompt());
}

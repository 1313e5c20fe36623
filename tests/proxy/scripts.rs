//! What real cards ask of scripts with no page.

use serde_json::{Value, json};

use crate::support::*;

/// The prompt of a first turn, which must have had no problem.
fn first_prompt(proxy: &Proxy, entries: &[Value], sources: &[&str]) -> String {
    let mut chat = proxy.started(&card(entries, scripts(sources)), json!({}));
    chat.say(proxy, "One {{mood::chat}}.", "First.");
    assert_eq!(chat.turn(proxy, 1)["problems"], json!([]));
    proxy.upstream.prompt()
}

#[test]
fn a_script_can_run_a_template() {
    let script = "eventOn(tavern_events.GENERATION_STARTED, async () => {
        const context = await EjsTemplate.prepareContext({ bonus: 2 });
        const sum = await EjsTemplate.evalTemplate('<%= getvar(\"stat_data.hp\") + bonus %> for <%= userName %>', context);
        const isBroken = Boolean(await EjsTemplate.getSyntaxErrorInfo('<% if ( %>'));
        injectPrompts([{ id: 'a', content: `SUM ${sum} ${isBroken} ${EjsTemplate.allVariables().stat_data.hp}` }]);
    });";
    let prompt = first_prompt(&Proxy::start(), &[initvar("hp: 50")], &[script]);
    assert!(prompt.contains("SUM 52 for Sam true 50"), "{prompt}");
}

#[test]
fn a_scripts_macro_expands_in_the_cards_text_and_never_in_chat_text() {
    let script = r"registerMacroLike(/\{\{mood::(\w+)\}\}/g, (context, match, who) => `${who} is calm`);
        registerMacroLike(/\{\{gone\}\}/g, () => 'still here').unregister();";
    let prompt = first_prompt(&Proxy::start(), &[constant("[{{mood::Mira}}] {{gone}}")], &[script]);
    assert!(prompt.contains("[Mira is calm] {{gone}}") && prompt.contains("One {{mood::chat}}."), "{prompt}");
}

#[test]
fn scripts_and_templates_share_globals_whichever_starts_first() {
    let waiting = "const dice = await waitGlobalInitialized('Dice');
        injectPrompts([{ id: 'a', content: `ROLLED ${dice.roll()} ${window.parent.luck}` }]); export {};";
    let providing = "window.luck = 7; initializeGlobal('Dice', { roll: () => 4 });";
    let prompt = first_prompt(&Proxy::start(), &[constant("LORE <%= Dice.roll() + luck %>")], &[waiting, providing]);
    assert!(prompt.contains("ROLLED 4 7") && prompt.contains("LORE 11"), "{prompt}");
}

#[test]
fn a_template_has_the_local_time_that_macros_have() {
    let proxy = Proxy::in_time_zone("IST-5:30");
    let clock = "<% const now = new Date() %>⟦{{datetimeformat::H m}}⟦<%= now.getHours() %> <%= now.getMinutes() %>⟦<%= now.getTimezoneOffset() %>⟦";
    let prompt = first_prompt(&proxy, &[constant(clock)], &[]);
    let parts: Vec<_> = prompt.split('⟦').collect();
    assert_eq!([parts[2], parts[3]], [parts[1], "-330"]);
}

#[test]
fn a_change_to_a_book_is_announced_to_other_scripts() {
    let editor = "eventOn(tavern_events.MESSAGE_SENT, () =>
        setLorebookEntries(getCurrentCharPrimaryLorebook(), [{ uid: 1, enabled: true }]));";
    let watcher = "eventOn(tavern_events.WORLDINFO_UPDATED, (name, { entries }) =>
        insertOrAssignVariables({ seen: entries[1].enabled }, { type: 'chat' }));";
    let entries = [constant("SEEN {{getvar::seen}}"), json!({ "constant": true, "enabled": false, "content": "SCAR" })];
    let prompt = first_prompt(&Proxy::start(), &entries, &[editor, watcher]);
    assert!(prompt.contains("SEEN true") && prompt.contains("SCAR"), "{prompt}");
}

#[test]
fn a_script_switches_lore_by_the_greeting_that_was_chosen() {
    let proxy = Proxy::start();
    // As real cards do it: by the option's older name, from a timer at the start, and again only if the swipe changes.
    let script = "let known = -1;
        async function follow() {
            const [first] = await getChatMessages(0, { include_swipe: true });
            if (!first?.swipes || first.swipe_id === known) return;
            known = first.swipe_id;
            await setLorebookEntries(getCurrentCharPrimaryLorebook(), [0, 1].map((uid) => ({ uid, enabled: uid === known })));
        }
        $(() => setTimeout(follow, 1000));
        eventOn(tavern_events.MESSAGE_SWIPED, follow);";
    let entries = [constant("DAY"), json!({ "constant": true, "enabled": false, "content": "NIGHT" })];
    for (greeting, wanted) in [(2, [false, true]), (1, [true, false])] {
        let mut chat = proxy.chat(&card(&entries, scripts(&[script])), json!({}));
        chat.command(&proxy, &format!("start {greeting}"));
        chat.say(&proxy, "One.", "First.");
        assert_eq!(["DAY", "NIGHT"].map(|lore| proxy.upstream.prompt().contains(lore)), wanted);
    }
}

#[test]
fn a_script_keeps_its_grants_only_while_its_code_is_its_files() {
    let mut proxy = Proxy::start();
    let mut chat = proxy.started(&card(&[], scripts(&["/* granted */", "/* other */"])), json!({}));
    let grant = json!({ "script": "0", "class": "connect", "origin": "https://granted.example", "approved": true });
    let grants = json!({ "grants": [grant], "compatibility_mode": true });
    proxy.admin("PATCH", "library/mira/grants", grants.to_string().as_bytes()).ok();
    let with_grants = |proxy: &Proxy, chat: &Chat| -> Vec<bool> {
        let stage = proxy.get(&format!("sessions/{}/summary", chat.session))["stage_url"].take();
        let call = |method, path, body: &str| {
            proxy.call(method, &format!("{}/{path}", stage.as_str().unwrap()), &[], body.as_bytes()).ok().json()
        };
        let has_grants = |listed: &Value| {
            let policy = &listed["policy"];
            let has_any = policy["isCompatibilityMode"] == true || policy.to_string().contains("granted.example");
            assert_eq!(call("POST", "script", &json!({ "key": listed["key"] }).to_string())["policy"], *policy);
            has_any
        };
        call("GET", "view", "")["scripts"].as_array().unwrap().iter().map(has_grants).collect()
    };
    let write = |proxy: &Proxy, chat: &Chat, code: &[&str]| {
        let script = |(id, code): (usize, _)| json!({ "id": id.to_string(), "name": "Renamed", "enabled": true, "content": code });
        let edit = json!({ "owner": "character", "scripts": Value::from_iter(code.iter().enumerate().map(script)) });
        chat.act(proxy, &json!({ "edit": { "scripts": edit } })).ok();
    };

    write(&proxy, &chat, &["/* overwritten */", "/* other */", "/* added */"]);
    assert_eq!(with_grants(&proxy, &chat), [false, true, false]);
    proxy.restart();
    assert_eq!(with_grants(&proxy, &chat), [false, true, false]);
    write(&proxy, &chat, &["/* granted */", "/* granted */"]);
    assert_eq!(with_grants(&proxy, &chat), [true, false]);
    chat.command(&proxy, "reload");
    assert_eq!(with_grants(&proxy, &chat), [true, true]);
}

//! Several cards in one chat.

use serde_json::{Value, json};

use crate::support::*;

fn member(proxy: &Proxy, name: &str, entries: &[Value], fields: Value) -> Value {
    let fields = merged(
        json!({ "name": name, "first_mes": format!("I am {name}."), "description": format!("About {name}.") }),
        fields,
    );
    json!({ "card": proxy.add(&card(entries, fields)) })
}

fn group(proxy: &Proxy, members: &[Value], settings: Value) -> Chat {
    proxy.put("profiles/group", &json!({ "members": members, "group": settings, "persona": { "name": "Sam" } }));
    Chat::new("group")
}

fn pair(proxy: &Proxy, settings: Value) -> Chat {
    let mut chat = group(proxy, &["Mira", "Орен"].map(|name| member(proxy, name, &[], json!({}))), settings);
    chat.command(proxy, "start");
    chat
}

#[test]
fn speakers_share_one_prefix_and_their_usage_is_summed() {
    let proxy = Proxy::start();
    let mut chat = pair(&proxy, json!({ "order": "list" }));
    chat.fields["stream"] = false.into();
    proxy.upstream.will("Fog.");
    proxy.upstream.will("Rain.");
    let answer = chat.push("user", "News?").request(&proxy).ok();
    assert_eq!(
        (answer.text().as_str(), &answer.json()["usage"]["total_tokens"]),
        ("**Mira:** Fog.\n\n**Орен:** Rain.", &json!(36))
    );
    let requests = proxy.upstream.requests.lock();
    assert_eq!(requests[0].1["messages"][0], requests[1].1["messages"][0]);
}

#[test]
fn the_parts_are_one_response_over_the_responses_api() {
    let proxy = Proxy::start();
    let chat = pair(&proxy, json!({ "order": "list" }));
    proxy.upstream.will("Fog.");
    proxy.upstream.will("Rain.");
    let body = json!({ "model": chat.model(), "input": "News?", "stream": true }).to_string();
    let events = proxy.call("POST", "/v1/responses", &[], body.as_bytes()).ok().events();
    let count = |kind: &str| events.iter().filter(|event| event["type"] == kind).count();
    assert_eq!(
        [count("response.created"), count("response.output_item.added"), count("response.completed")],
        [1, 1, 1]
    );
    let text = &events.last().unwrap()["response"]["output"][0]["content"][0]["text"];
    assert!(text.as_str().unwrap().ends_with("**Mira:** Fog.\n\n**Орен:** Rain."), "{text}");
}

#[test]
fn a_mention_in_any_script_calls_a_member_and_silence_says_how() {
    let proxy = Proxy::start();
    let mut chat = pair(&proxy, json!({ "max_speakers": 1 }));
    assert_eq!(chat.say(&proxy, "Что скажешь, орен?", "Ничего."), "**Орен:** Ничего.");
    chat.command(&proxy, "mute Mira");
    chat.command(&proxy, "mute Орен");
    assert!(chat.push("user", "Anyone?").reply(&proxy).contains("/rp next NAME"));
    proxy.upstream.will("Here.");
    assert_eq!(chat.command(&proxy, "next mira"), "**Mira:** Here.");
    assert!(proxy.upstream.prompt().contains("Anyone?"));
}

#[test]
fn when_a_later_speaker_fails_the_earlier_part_stands() {
    let proxy = Proxy::start();
    let mut chat = pair(&proxy, json!({ "order": "list" }));
    proxy.upstream.will("Fog.");
    let shown = chat.say(&proxy, "News?", Answer::Status(500, "{}".into()));
    assert!(shown.starts_with("**Mira:** Fog.") && shown.contains("Орен could not answer"), "{shown}");
    chat.say(&proxy, "And?", "More fog.");
    assert!(proxy.upstream.prompt().contains("Mira: Fog.") && !proxy.upstream.prompt().contains("could not"));
}

#[test]
fn each_members_schema_checks_its_own_variables_and_a_clash_is_reported() {
    let proxy = Proxy::start();
    let game = |name: &str, own: &str, day: u32| {
        let schema = format!(
            "import {{ registerMvuSchema }} from 'https://testingcf.jsdelivr.net/gh/StageDog/tavern_resource/dist/util/mvu_zod.js';
             registerMvuSchema(z.object({{ {own}: z.number().transform((value) => Math.min(value, 10)), day: z.number() }}));"
        );
        member(&proxy, name, &[initvar(&format!("{own}: 1\nday: {day}"))], scripts(&[&schema]))
    };
    let mut chat = group(&proxy, &[game("Mira", "oil", 1), game("Oren", "fish", 2)], json!({ "order": "list" }));
    assert!(chat.command(&proxy, "start").contains("day"));
    proxy.upstream.will("Poured. _.add('oil', 50);");
    chat.say(&proxy, "Work.", "Caught. _.add('fish', 3);");
    assert_eq!(chat.state(&proxy), json!({ "oil": 10, "fish": 4, "day": 1 }));
}

#[test]
fn a_group_that_cannot_be_played_is_refused_with_its_reason() {
    let proxy = Proxy::start();
    let mira = member(&proxy, "Mira", &[], json!({}));
    let namesake = member(&proxy, "Mira", &[], json!({ "scenario": "Another." }));
    for (members, reason) in [
        (json!([]), "no members"),
        (json!([{ "card": "nobody" }]), "“nobody” is not in the library"),
        (json!([mira, namesake]), "both called"),
        (json!(vec![&mira; 17]), "16 members"),
    ] {
        let refused = proxy.admin(
            "PUT",
            "profiles/group",
            json!({ "members": members, "group": { "order": "list" } }).to_string().as_bytes(),
        );
        assert!(refused.status == 400 && refused.error().contains(reason), "{}", refused.error());
    }
}

#[test]
fn a_group_chat_keeps_its_speakers_through_export_and_import() {
    let proxy = Proxy::start();
    let mut chat = pair(&proxy, json!({ "order": "list" }));
    proxy.upstream.will("Fog.");
    chat.say(&proxy, "News?", "Rain.");
    let saved = proxy.admin("GET", &format!("sessions/{}/export", chat.session), b"").ok();
    let names: Vec<_> = saved.events().iter().skip(1).map(|line| line["name"].clone()).collect();
    assert_eq!(names, ["Mira", "Орен", "Sam", "Mira", "Орен"]);
    proxy.admin("POST", "library?filename=saved.jsonl", &saved.body).ok();
    let mut again = Chat::new("group");
    again.command(&proxy, "resume saved");
    again.say(&proxy, "More?", "No.");
    assert!(proxy.upstream.prompt().contains("Mira: Fog.") && proxy.upstream.prompt().contains("Орен: Rain."));
}

/// Mira and Орен both answer a line about the wreck, twice. Returns the four prompts.
fn two_rounds(proxy: &Proxy, miras_lore: &[Value], mode: &str) -> Vec<String> {
    let members = [member(proxy, "Mira", miras_lore, json!({})), member(proxy, "Орен", &[], json!({}))];
    let settings = json!({ "order": "list", "mode": mode });
    proxy.put("profiles/group", &json!({ "members": members, "group": settings }));
    let mut chat = Chat::new("group");
    for _ in 0..2 {
        proxy.upstream.will("Fog.");
        proxy.upstream.will("Rain.");
        chat.push("user", "What of the wreck?").reply(proxy);
    }
    proxy.upstream.requests.lock().drain(..).map(|(_, body)| body["messages"].to_string()).collect()
}

#[test]
fn a_members_lore_is_in_their_prompt_alone() {
    let filter = json!({ "names": ["Mira"], "isExclude": false });
    let filtered = json!({ "keys": ["wreck"], "content": "SECRET", "characterFilter": filter });
    let own = json!({ "keys": ["wreck"], "content": "SECRET" });
    let large = json!({ "keys": ["wreck"], "content": format!("SECRET {}", "And so on. ".repeat(500)) });
    let constant = json!({ "constant": true, "content": "SECRET" });
    for (entry, mode) in
        [(filtered, "join"), (own, "join"), (constant, "join"), (large.clone(), "join"), (large, "swap")]
    {
        let prompts = two_rounds(&Proxy::start(), &[entry], mode);
        assert_eq!(Vec::from_iter(prompts.iter().map(|prompt| prompt.matches("SECRET").count())), [1, 0, 1, 0]);
    }
}

#[test]
fn a_member_with_a_world_of_their_own_has_a_prefix_of_their_own() {
    let world = format!("WORLD {}", "And so on. ".repeat(1_000));
    let prompts = two_rounds(&Proxy::start(), &[at_depth(4, &world)], "join");
    let system = |prompt: &String| serde_json::from_str::<Value>(prompt).unwrap()[0].to_string();
    let systems: Vec<_> = prompts.iter().map(system).collect();
    assert!(systems[0].contains("WORLD") && !prompts[1].contains("WORLD"));
    assert_eq!(systems[..2], systems[2..]);
}

#[test]
fn a_round_in_which_everyone_speaks_for_the_player_says_so() {
    let proxy = Proxy::start();
    let mut chat = pair(&proxy, json!({ "order": "list" }));
    chat.fields["stream"] = false.into();
    proxy.upstream.will("Sam: I nod.");
    proxy.upstream.will("Sam: I nod again.");
    let error = chat.push("user", "News?").request(&proxy).error();
    assert!(error.contains("only what someone else says"), "{error}");
}

#[test]
fn a_group_game_began_afresh_only_if_it_had_replies_that_are_not_known() {
    let proxy = Proxy::start();
    let members = ["Mira", "Oren", "Pia"].map(|name| member(&proxy, name, &[initvar("hp: 50")], json!({})));
    let new = group(&proxy, &members, json!({ "order": "list" }));
    let mut greeted = new.clone();
    greeted.push("assistant", "**Mira:** I am Mira.\n\n**Oren:** I am Oren.\n\n**Pia:** I am Pia.");
    let mut played = greeted.clone();
    played.push("user", "Long ago.").push("assistant", "**Mira:** Elsewhere.");
    let is_afresh = |mut chat: Chat| chat.say(&proxy, "News?", "Fog.").contains("began afresh");
    assert_eq!([played, new, greeted].map(is_afresh), [true, false, false]);
}

#[test]
fn the_stage_regenerates_from_a_part_of_the_last_round_only() {
    let proxy = Proxy::start();
    let mut chat = pair(&proxy, json!({ "order": "list" }));
    for (line, first, second) in [("News?", "Fog.", "Rain."), ("More?", "Hail.", "Snow.")] {
        proxy.upstream.will(first);
        chat.say(&proxy, line, second);
    }
    let before = chat.staged(&proxy);
    let from = |place: usize| chat.act(&proxy, &json!({ "regenerateFrom": { "node": before[place]["node"] } }));
    for greeting_line_or_earlier_part in [1, 4, 5] {
        assert!(from(greeting_line_or_earlier_part).error().contains("moved on"));
    }
    proxy.upstream.will("Sun.");
    proxy.upstream.will("Wind.");
    from(6).ok();
    let parts: Vec<_> = chat.staged(&proxy)[5..].iter().map(|part| json!([part["name"], part["text"]])).collect();
    assert_eq!(json!(parts), json!([["Sam", "More?"], ["Mira", "Sun."], ["Орен", "Wind."]]));
}

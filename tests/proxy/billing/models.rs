//! Which models and cards a player can have the host pay for.

use super::*;

#[test]
fn a_player_calls_only_what_the_host_names_unless_they_pay_themselves() {
    let proxy = Proxy::with("[defaults]\nchores = 'main/small'", "");
    proxy.put("profiles/other", &json!({ "upstream": "verbatim", "model": "named" }));
    let key = proxy.player("Ann", json!({ "models": ["main/vendor/listed"] }));
    let chat = proxy.chat(&plain_card(), json!({})).with_header(key);
    let status = |route| ask(&proxy, &chat.clone().through(route)).status;
    assert_eq!(["main/mock-model", "main/small", "verbatim/named", "main/vendor/listed"].map(status), [200; 4]);
    assert_eq!(["main/dear", "main/named", "verbatim/vendor/listed"].map(status), [403; 3]);

    let card = proxy.add(&plain_card());
    proxy.as_player(key, "PUT", "profiles/mine", &json!({ "card": card, "model": "dear" })).ok();
    let refusal = ask(&proxy, &Chat::new("mine").with_header(key));
    assert!(refusal.status == 403 && refusal.error().contains("main/dear"), "{}", refusal.error());
    let game = proxy.add(&crate::support::card(&[initvar("hp: 5")], json!({ "name": "Game" })));
    proxy
        .as_player(key, "PUT", "profiles/mine", &json!({ "card": game, "chores": "main/dear", "repair_updates": true }))
        .ok();
    assert!(ask(&proxy, &Chat::new("mine").with_header(key)).ok().text().contains("does not offer"));
    assert!(proxy.upstream.requests.lock().iter().all(|(_, body)| body["model"] != "dear"));

    proxy.own_key(key, "main", "sk-anns-own");
    assert_eq!(status("main/dear"), 200);
}

#[test]
fn an_upstream_with_no_model_offers_the_only_one_that_it_lists() {
    let upstream = Upstream::start(None);
    let table = format!("[[upstreams]]\nname = 'local'\nbase_url = 'http://127.0.0.1:{}/v1'", upstream.port);
    let proxy = Proxy::with_upstreams(upstream, "", &table, &[]);
    let key = proxy.player("Ann", Value::Null);
    proxy.put("profiles/lighthouse", &json!({}));
    let status = |model| ask(&proxy, &Chat::new(model).with_header(key)).status;
    assert_eq!(["mock-model", "dear", "lighthuose"].map(status), [200, 403, 404]);
}

#[test]
fn no_field_leads_a_player_to_another_model_or_past_their_limit() {
    let proxy = Proxy::with("", "extra_body = { max_completion_tokens = 9000, provider = { sort = 'price' } }");
    let mut chat = Chat::new("plain");
    let tools = json!([{ "type": "web_search" }]);
    let fields =
        json!({ "models": ["dear"], "Model": "dear", "n": "9", "n_predict": 9000, "tools": tools, "min_p": 0.1 });
    chat.fields = merged(chat.fields, fields);
    ask(&proxy, &chat).ok();
    assert_eq!(proxy.upstream.last()["models"], json!(["dear"]));

    ask(&proxy, &chat.with_header(proxy.player("Ann", json!({ "max_tokens": 100 })))).ok();
    let mut sent = proxy.upstream.last();
    sent.as_object_mut().unwrap().retain(|name, _| !["messages", "stream", "stream_options"].contains(&name.as_str()));
    let wanted = json!({ "model": "mock-model", "max_tokens": 100, "max_completion_tokens": 100, "min_p": 0.1 });
    assert_eq!(sent, merged(wanted, json!({ "provider": { "sort": "price" } })));
}

#[test]
fn a_cost_limit_closes_an_upstream_that_has_no_prices_also_as_a_fallback() {
    let proxy = Proxy::with("", "prices = { input = 0, output = 0 }\nfallback = 'verbatim'");
    let chat = proxy.chat(&plain_card(), json!({})).with_header(proxy.player("Ann", json!({ "monthly_cost": 1 })));
    let refusal = ask(&proxy, &chat.clone().through("verbatim"));
    assert!(refusal.status == 403 && refusal.error().contains("no prices"), "{}", refusal.error());
    proxy.upstream.will(Answer::Status(503, "{}".into()));
    assert_eq!([ask(&proxy, &chat).status, ask(&proxy, &chat).status], [503, 200]);
}

#[test]
fn the_profiles_limit_binds_their_cards() {
    let proxy = Proxy::start();
    let allowed = proxy.chat(&plain_card(), json!({}));
    let path = format!("profiles/{}", allowed.model());
    let own_card = proxy.get(&path)["card"].take();
    let other = card(&[], json!({ "name": "Other" }));
    let other_id = proxy.add(&other);
    proxy.put("profiles/gone", &json!({}));
    let key = proxy.player("Ann", Value::Null);
    let chat = allowed.with_header(key);
    proxy.as_player(key, "PUT", &path, &json!({ "card": other_id })).ok();
    proxy.put("players/Ann", &json!({ "profiles": [chat.model(), "gone"] }));
    proxy.admin("DELETE", "profiles/gone", b"").ok();

    assert_eq!(ask(&proxy, &chat).status, 403);
    proxy.as_player(key, "PUT", &path, &json!({ "card": own_card, "persona": { "name": "Annie" } })).ok();
    assert_eq!(ask(&proxy, &chat).status, 200);
    for (path, profile) in [
        (path.as_str(), json!({ "card": other_id })),
        (&path, json!({ "members": [{ "card": own_card }, { "card": other_id }] })),
        (&path, json!({})),
        ("profiles/PROFILE-0", json!({ "card": other_id })),
        ("profiles/gone", json!({ "card": other_id })),
    ] {
        assert_eq!(proxy.as_player(key, "PUT", path, &profile).status, 403, "{path}: {profile}");
    }
    let namesake = card(&[], json!({ "name": "Gone" })).to_string();
    assert_eq!(proxy.call("POST", "/player/api/library", &[key], namesake.as_bytes()).ok().json()["id"], "gone-2");
}

#[test]
fn a_limit_takes_no_name_that_means_nothing() {
    let proxy = Proxy::start();
    let save = |limits: Value| proxy.admin("PUT", "players/Ann", limits.to_string().as_bytes());
    proxy.put("profiles/mira", &json!({}));
    proxy.player("Ann", json!({ "profiles": ["Mira", "mock-model", "big"], "models": ["main/big"] }));
    for (limits, cause) in [
        (json!({ "profiles": ["mria"] }), "no profile named “mria”"),
        (json!({ "models": ["big"] }), "PROVIDER/MODEL"),
        (json!({ "models": ["mian/big"] }), "no upstream named “mian”"),
    ] {
        let refusal = save(limits);
        assert!(refusal.status == 400 && refusal.error().contains(cause), "{}", refusal.error());
    }
    proxy.admin("DELETE", "profiles/mira", b"").ok();
    save(json!({ "profiles": ["Mira"], "concurrent": 1 })).ok();
}

#[test]
fn a_key_of_their_own_never_has_the_hosts_go_along() {
    let upstream = Upstream::start(None);
    let table = |name: &str, query: &str, more: &str| {
        let base_url = format!("http://127.0.0.1:{}/v1{query}", upstream.port);
        format!("[[upstreams]]\nname = '{name}'\nbase_url = '{base_url}'\nmodel = 'm'\n{more}\n")
    };
    let tables =
        table("headed", "", "headers = { Authorization = 'Bearer sk-host' }") + &table("queried", "?key=sk-host", "");
    let proxy = Proxy::with_upstreams(Arc::clone(&upstream), "", &tables, &[]);
    let key = proxy.player("Ann", json!({ "daily_tokens": 0 }));
    let own = json!({ "api_key": "sk-made-up" });
    assert_eq!(proxy.as_player(key, "PUT", "me/keys/queried", &own).status, 403);
    proxy.as_player(key, "PUT", "me/keys/headed", &own).ok();
    assert!(upstream.requests.lock().drain(..).all(|(head, _)| !head.contains("sk-host")));

    proxy.own_key(key, "headed", "sk-made-up");
    ask(&proxy, &Chat::new("plain").through("headed").with_header(key)).ok();
    assert!(upstream.requests.lock().iter().all(|(head, _)| head.contains("sk-made-up") && !head.contains("sk-host")));
}

#[test]
fn a_story_that_began_with_another_card_stops_until_it_is_reloaded() {
    let proxy = Proxy::start();
    let key = proxy.player("Ann", Value::Null);
    let mut chat = proxy.chat(&plain_card(), json!({})).with_header(key);
    let other = proxy.add(&card(&[], json!({ "name": "Other", "description": "NOT-THIS" })));
    let path = format!("profiles/{}", chat.model());
    proxy.as_player(key, "PUT", &path, &json!({ "card": other })).ok();
    chat.say(&proxy, "Hello.", "Good evening.");
    proxy.put("players/Ann", &json!({ "profiles": [chat.model()] }));
    proxy.call("DELETE", &format!("/player/api/{path}"), &[key], b"").ok();

    assert!(ask(&proxy, &chat).error().contains("/rp reload"));
    assert_eq!(chat.act(&proxy, &json!({ "goOn": {} })).status, 403);
    chat.command(&proxy, "reload");
    chat.say(&proxy, "Hello again.", "Good night.");
    assert!(proxy.upstream.prompt().contains("Good evening.") && !proxy.upstream.prompt().contains("NOT-THIS"));
}

#[test]
fn a_made_up_key_lifts_no_limit_at_a_local_server_that_needs_none() {
    let proxy = Proxy::start();
    let key = proxy.player("Ann", json!({ "daily_tokens": 10 }));
    proxy.as_player(key, "PUT", "me/keys/keyless", &json!({ "api_key": "sk-made-up" })).ok();
    let status = |route| ask(&proxy, &Chat::new("plain").through(route).with_header(key)).status;
    assert_eq!(["keyless/dear", "keyless", "keyless"].map(status), [403, 200, 429]);
}

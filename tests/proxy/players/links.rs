//! Links to a stage or an embed end with the key that got them.

use super::*;

const FIRST: Key = ("authorization", "Bearer first");
/// What a client sends while any text will do.
const NO_KEY: Key = ("authorization", "Bearer anything");

fn view(proxy: &Proxy, link: &str) -> u16 {
    proxy.call("GET", &format!("{link}/view"), &[], b"").status
}

/// Returns the token of a Session's link, which unlike the port stays the same over a restart.
fn token_of(proxy: &Proxy, chat: &Chat) -> String {
    chat.stage_url(proxy).rsplit('/').next().unwrap().into()
}

#[cfg(unix)]
fn reload(proxy: &Proxy) {
    let reloads = || proxy.log().matches("reloaded the upstreams").count();
    let before = reloads();
    proxy.signal("HUP");
    wait_until(|| reloads() > before);
}

#[test]
fn revoking_a_host_key_ends_the_hosts_links_and_no_one_elses() {
    let proxy = Proxy::with("client_keys = ['listed']", "");
    let [phone, laptop] = ["phone", "laptop"].map(|name| proxy.host_key(name));
    let mut chats = [
        played(&proxy, laptop, Value::Null),
        played(&proxy, phone, json!("me")),
        played(&proxy, ("authorization", "Bearer listed"), Value::Null),
        played(&proxy, proxy.player("Ann", Value::Null), Value::Null),
    ];
    let links = chats.each_ref().map(|chat| chat.stage_url(&proxy));
    proxy.admin("DELETE", "keys/phone", b"").ok();
    assert_eq!(links.map(|link| view(&proxy, &link)), [404, 404, 200, 200]);
    let new_link = chats[0].stage_url(&proxy);
    assert!(chats[0].command(&proxy, "stage").contains(&new_link) && view(&proxy, &new_link) == 200);
}

#[test]
fn a_key_that_leaves_the_config_takes_its_links_along() {
    let mut proxy = Proxy::with("client_keys = ['first', 'second']", "");
    let chats = [
        played(&proxy, FIRST, Value::Null),
        played(&proxy, FIRST, json!("me")),
        played(&proxy, ("authorization", "Bearer second"), Value::Null),
        played(&proxy, proxy.host_key("phone"), Value::Null),
    ];
    let tokens = |proxy: &Proxy| chats.each_ref().map(|chat| token_of(proxy, chat));
    let before = tokens(&proxy);
    proxy.restart();
    assert_eq!(tokens(&proxy), before);
    proxy.edit_config("'first', ", "");
    proxy.restart();
    let kept: Vec<_> = tokens(&proxy).iter().map(|token| before.contains(token)).collect();
    assert_eq!(kept, [false, false, true, true]);
}

#[test]
fn the_first_player_ends_the_links_of_keyless_use_once_and_the_host_gets_new_ones() {
    let mut proxy = Proxy::start();
    let chats = [played(&proxy, NO_KEY, Value::Null), played(&proxy, NO_KEY, json!("guest"))];
    let links = chats.each_ref().map(|chat| chat.stage_url(&proxy));
    let host_key = proxy.host_key("phone");
    assert_eq!(view(&proxy, &links[0]), 200);

    proxy.player("Ann", Value::Null);
    let go_on = |link: &str| proxy.call("POST", &format!("{link}/actions"), &[], br#"{"goOn":{}}"#).status;
    assert_eq!(links.map(|link| go_on(&link)), [404, 404]);
    let mut chat = Chat { headers: vec![host_key], ..chats[0].clone() };
    let new_link = chat.stage_url(&proxy);
    assert!(chat.command(&proxy, "stage").contains(&new_link) && go_on(&new_link) == 200);

    proxy.player("Bo", Value::Null);
    proxy.restart();
    assert!(new_link.ends_with(&token_of(&proxy, &chat)));
}

#[test]
fn the_first_listed_key_ends_the_links_of_keyless_use_once() {
    let mut proxy = Proxy::with("client_keys = []", "");
    let chat = played(&proxy, NO_KEY, Value::Null);
    let keyless = token_of(&proxy, &chat);
    proxy.restart();
    assert_eq!(token_of(&proxy, &chat), keyless);

    proxy.edit_config("client_keys = []", "client_keys = ['first']");
    proxy.restart();
    let renewed = token_of(&proxy, &chat);
    assert_ne!(renewed, keyless);
    proxy.player("Ann", Value::Null);
    proxy.restart();
    assert_eq!(token_of(&proxy, &chat), renewed);
}

#[cfg(unix)]
#[test]
fn a_reload_ends_links_as_a_start_does() {
    let proxy = Proxy::with("client_keys = []", "");
    let keyless = played(&proxy, NO_KEY, Value::Null).stage_url(&proxy);
    proxy.edit_config("client_keys = []", "client_keys = ['first']");
    reload(&proxy);
    assert_eq!(view(&proxy, &keyless), 404);

    let listed = played(&proxy, FIRST, Value::Null).stage_url(&proxy);
    proxy.edit_config("client_keys = ['first']", "client_keys = []");
    reload(&proxy);
    assert_eq!(view(&proxy, &listed), 404);
}

#[test]
fn a_story_that_passes_to_a_listed_key_leaves_the_hosts_links_behind() {
    let proxy = Proxy::with("client_keys = ['first']", "");
    let hosts = played(&proxy, proxy.host_key("phone"), Value::Null);
    let link = hosts.stage_url(&proxy);
    let mut taken = Chat { headers: vec![FIRST], ..hosts.clone() };
    let answer = taken.command(&proxy, "stage");
    assert!(taken.session == hosts.session && answer.contains(&taken.stage_url(&proxy)));
    proxy.admin("DELETE", "keys/phone", b"").ok();
    assert_eq!(view(&proxy, &link), 404);
}

#[test]
fn a_link_in_a_reply_that_outlasts_its_key_is_dead() {
    let proxy = Proxy::start();
    let card = card(&[], json!({ "first_mes": "```html\n<body>A panel</body>\n```" }));
    let mut chat = proxy.chat(&card, json!({}));
    let (release, held) = std::sync::mpsc::channel();
    let reply = std::thread::scope(|scope| {
        let playing = scope.spawn(|| chat.say(&proxy, "Hello.", Answer::Held("Hi.".into(), held)));
        wait_until(|| !proxy.upstream.requests.lock().is_empty());
        proxy.player("Ann", Value::Null);
        release.send(()).unwrap();
        playing.join().unwrap()
    });
    let link = reply.split(['(', ')']).find(|part| part.contains("/s/")).expect(&reply);
    assert_eq!([view(&proxy, link), view(&proxy, &chat.stage_url(&proxy))], [404, 200]);
}

#[cfg(unix)]
#[test]
#[ignore = "needs PostgreSQL"]
fn a_link_from_a_replica_that_lags_behind_the_config_ends_when_it_catches_up() {
    for (before, key) in [("client_keys = []", NO_KEY), ("client_keys = ['first']", FIRST)] {
        let proxy = Proxy::with(before, "");
        let lagging = proxy.replica();
        let chat = played(&lagging, key, Value::Null);
        let early = chat.stage_url(&lagging);
        proxy.edit_config(before, "client_keys = ['second']");
        reload(&proxy);
        assert_eq!(view(&lagging, &early), 404);

        let late = chat.stage_url(&lagging);
        assert!(chat.clone().command(&lagging, "stage").contains(&late));
        lagging.edit_config(before, "client_keys = ['second']");
        reload(&lagging);
        assert_eq!(view(&lagging, &late), 404);
    }
}

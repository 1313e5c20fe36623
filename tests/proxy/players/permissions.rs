//! Every route and command, tried as the owner, as another player and as nobody.

use std::collections::BTreeSet;

use regex::Regex;

use super::*;

/// Is in everything that Ann owns.
const SECRET: &str = "anns-secret";

#[derive(Clone, Copy, PartialEq)]
enum Reach {
    /// Below `/admin/api` only.
    Admin,
    /// Below `/player/api` too, for something of Ann's. Another player is told that there is none.
    Owner,
    /// Below `/player/api`, where each player gets their own.
    Player,
    /// Below `/v1`, likewise.
    Client,
    /// On the side port, by the token in its path.
    Link,
    /// Holds nobody's data.
    Open,
}
use Reach::*;

/// Deletions come last, since the owner's succeed.
const ROUTES: &[(&str, &str, Reach)] = &[
    ("GET", "/", Open),
    ("GET", "/healthz", Open),
    ("GET", "/admin /admin/ /player /player/ /admin/files/{*path}", Open),
    ("GET", "/frame /carrier /e/frame /e/trial /files/{*path}", Open),
    ("GET", "/metrics /openapi.json /setup /providers /imports /players /players/{name}", Admin),
    ("POST", "/imports /players /players/{name}/key /players/{name}/gifts", Admin),
    ("POST", "/upstreams/{name}/models /upstreams/{name}/test /upstreams/{name}/default", Admin),
    ("PUT", "/upstreams/{name} /players/{name}", Admin),
    ("DELETE", "/upstreams/{name} /players/{name}", Admin),
    ("GET", "/players/{name}/removal", Admin),
    ("POST", "/players/{name}/removal", Admin),
    ("PUT", "/players/{name}/name", Admin),
    ("GET", "/keys /access", Admin),
    ("PUT", "/access", Admin),
    ("POST", "/keys", Admin),
    ("DELETE", "/keys/{name}", Admin),
    ("PATCH", "/library/{id}/grants", Admin),
    ("GET", "/models /models/{*model} /completions", Client),
    ("POST", "/chat/completions /responses", Client),
    ("GET", "/e/{token} /s/{token} /s/{token}/view /s/{token}/content /s/{token}/activity /s/{token}/events", Link),
    ("GET", "/s/{token}/messages/{node} /s/{token}/images/{which} /e/{token}/message /e/{token}/portrait", Link),
    ("GET", "/s/{token}/map /s/{token}/manifest /s/{token}/icon", Link),
    ("POST", "/s/{token}/actions /s/{token}/script /s/{token}/generate", Link),
    ("GET", "/me /upstreams /library /profiles /defaults /sessions /ledger /templates/{kind}", Player),
    ("GET", "/me/upstreams /currency /export /link", Player),
    ("POST", "/library /check /samples /trial /trial/rule /sessions", Player),
    ("PUT", "/defaults /me/keys/{upstream} /profiles/{name}", Player),
    ("DELETE", "/me/keys/{upstream}", Player),
    ("GET", "/library/{id} /library/{id}/original /library/{id}/export /library/{id}/entries", Owner),
    ("GET", "/library/{id}/document /library/{id}/revisions /library/{id}/deletion /library/{id}/grants", Owner),
    ("GET", "/sessions/{id} /sessions/{id}/state /sessions/{id}/story /sessions/{id}/memory", Owner),
    ("GET", "/sessions/{id}/summary /sessions/{id}/messages /sessions/{id}/nodes/{node} /sessions/{id}/turns", Owner),
    ("GET", "/sessions/{id}/turns/{number} /sessions/{id}/export /sessions/{id}/portrait /profiles/{name}", Owner),
    ("PUT", "/library/{id}/portrait", Owner),
    ("GET", "/library/{id}/portrait", Owner),
    ("PUT", "/library/{id} /sessions/{id}/state", Owner),
    ("PATCH", "/sessions/{id} /sessions/{id}/state /sessions/{id}/memory", Owner),
    ("POST", "/library/{id}/revisions/{revision}/restore", Owner),
    ("DELETE", "/sessions/{id} /profiles/{name} /library/{id}", Owner),
];

/// Each with an argument that names something of Ann's, if it can.
const COMMANDS: &str = "start|state|set hp 1|note|persona|persona {name}|preset|hide a|unhide|module|reload|lore|remember this|forget 1|memory|cost|\
    chats|stage|resume {session}|resume {chat}|ooc hush|impersonate|next Mira|mute Mira|unmute Mira|help|track|choices|\
    roll 1d6|lock|unlock all|save mine|load mine|unsave mine|redo|undo";

/// The smallest GIF.
const PICTURE: &[u8] = b"GIF89a\x01\0\x01\0\x80\0\0\0\0\0\xFF\xFF\xFF,\0\0\0\0\x01\0\x01\0\0\x02\x02D\x01\0;";

struct Fixture {
    proxy: Proxy,
    ann: Key,
    bo: Key,
    chat: Chat,
}

impl Fixture {
    fn new() -> Self {
        let proxy = Proxy::start();
        proxy.add(&plain_card());
        let [ann, bo] = ["Ann", "Bo"].map(|name| proxy.player(name, Value::Null));
        proxy.as_player(ann, "POST", "library", &Self::card()).ok();
        proxy
            .as_player(ann, "POST", "library", &json!({ "type": "persona", "name": "Wren", "description": SECRET }))
            .ok();
        proxy.as_player(ann, "PUT", "defaults", &json!({ "persona": "wren" })).ok();
        let lines = format!("{}\n{}", json!({ "user_name": "Ann", "chat_metadata": {} }), json!({ "mes": SECRET }));
        proxy.call("POST", "/player/api/library?filename=diary.jsonl", &[ann], lines.as_bytes()).ok();
        let mut chat = Chat::new("mira").with_header(ann);
        chat.say(&proxy, SECRET, SECRET);
        Self { proxy, ann, bo, chat }
    }

    fn card() -> Value {
        card(&[], json!({ "name": "Pia", "description": SECRET, "creator": SECRET }))
    }

    fn ask(&self, key: Option<Key>, method: &str, base: &str, route: &str) -> Response {
        let id = if route.starts_with("/sessions") { &self.chat.session } else { "pia" };
        let wrong_token = format!("{}{}", self.chat.session, "0".repeat(32));
        let path = route.replace("{id}", id).replace("{token}", &wrong_token).replace("{*path}", "frame/main.js");
        let path = Regex::new(r"\{(number|revision|node|which)\}").unwrap().replace_all(&path, "1");
        let path = Regex::new(r"\{.*?\}").unwrap().replace_all(&path, "pia");
        let body = match (method, route) {
            ("GET" | "DELETE", _) => Vec::new(),
            (_, "/library/{id}/portrait") => PICTURE.into(),
            (_, "/library/{id}") => Self::card().to_string().into(),
            ("PATCH", "/sessions/{id}/state") => json!({ "changes": [] }).to_string().into(),
            (_, "/sessions") => json!({ "profile": "pia" }).to_string().into(),
            (_, "/trial") => json!({ "item": "pia", "document": plain_card() }).to_string().into(),
            (_, "/profiles/{name}") => json!({ "card": "pia" }).to_string().into(),
            (_, "/defaults") => json!({ "persona": "wren" }).to_string().into(),
            (_, "/chat/completions") => Chat::new("pia@preview").push("user", "Hi.").body().to_string().into(),
            _ => b"{}".into(),
        };
        self.proxy.call(method, &format!("{base}{path}?format=json"), key.as_slice(), &body)
    }
}

fn routes() -> impl Iterator<Item = (&'static str, &'static str, Reach)> {
    ROUTES.iter().flat_map(|(method, paths, reach)| paths.split(' ').map(move |path| (*method, path, *reach)))
}

#[test]
fn the_table_has_every_route_in_the_source() {
    let declaration = Regex::new(r#"(?s)\.route\(\s*"([^"]+)",(.*?)(?:\.route\w*\(|;|\n\})"#).unwrap();
    let method = Regex::new(r"(?:^|[\s.])(get|post|put|patch|delete)\(").unwrap();
    let listed: BTreeSet<_> = routes().map(|(method, path, _)| format!("{method} {path}")).collect();
    let described = Regex::new(r#"#\[utoipa::path\(\s*(\w+),\s*path = "([^"]+)""#).unwrap();
    let mut found = BTreeSet::new();
    for file in walkdir::WalkDir::new("src").into_iter().flatten() {
        let source = std::fs::read_to_string(file.path()).unwrap_or_default();
        for (start, _) in source.match_indices(".route(") {
            let Some(route) = declaration.captures(&source[start..]).filter(|route| route.get_match().start() == 0)
            else {
                continue;
            };
            let mut methods: Vec<_> = method.captures_iter(&route[2]).map(|name| name[1].to_uppercase()).collect();
            if methods.is_empty() {
                methods.push("GET".into());
            }
            found.extend(methods.iter().map(|method| format!("{method} {}", &route[1])));
        }
        found
            .extend(described.captures_iter(&source).map(|route| format!("{} {}", route[1].to_uppercase(), &route[2])));
    }
    assert_eq!(Vec::from_iter(found.symmetric_difference(&listed)), [""; 0], "in only the source or only the table");
}

#[test]
fn each_route_reaches_only_what_it_should() {
    let fixture = Fixture::new();
    let Fixture { ann, bo, .. } = fixture;
    let link = fixture.chat.stage_url(&fixture.proxy);
    let side = link.split_once("/s/").unwrap().0;
    for (method, route, reach) in routes() {
        let base = match reach {
            Admin if route == "/metrics" => "",
            Admin => "/admin/api",
            Owner | Player => "/player/api",
            Client => "/v1",
            Open if ["/admin", "/player"].iter().any(|page| route.starts_with(page)) || route == "/" => "",
            Link | Open => side,
        };
        let [nobody, other] = [None, Some(bo)].map(|key| fixture.ask(key, method, base, route));
        let owner = fixture.ask(Some(ann), method, base, route);
        let statuses = [nobody.status, other.status, owner.status];
        let is_right = match reach {
            Admin => {
                statuses == [401; 3] && matches!(fixture.ask(Some(ann), method, "/player/api", route).status, 404 | 405)
            }
            Owner => statuses[..2] == [401, 404] && owner.status != 404 && owner.status < 500,
            Player | Client => nobody.status == 401 && other.status != 401 && owner.status != 401,
            Link => statuses == [404; 3],
            Open => statuses == [200; 3],
        };
        assert!(is_right, "{method} {route}: {statuses:?} {}", owner.error());
        for seen in [nobody, other] {
            assert!(!String::from_utf8_lossy(&seen.body).contains(SECRET), "{method} {route}");
        }
        if reach == Owner {
            assert_eq!(fixture.ask(Some(ann), method, "/admin/api", route).status, 401, "{method} {route}");
        }
    }
}

#[test]
fn no_command_shows_another_players_story() {
    let Fixture { proxy, ann, bo, chat } = Fixture::new();
    let help = Chat::new("mira").with_header(ann).command(&proxy, "help all");
    for name in Regex::new(r"/rp (\w+)").unwrap().captures_iter(&help) {
        assert!(COMMANDS.split('|').any(|command| command.starts_with(&name[1])), "add /rp {} to the table", &name[1]);
    }
    let mut seen_by_owner = String::new();
    for command in COMMANDS.split('|') {
        let command = command.replace("{name}", "Wren").replace("{session}", &chat.session).replace("{chat}", "diary");
        let asking = |key: Option<Key>| {
            let mut asker = Chat { headers: Vec::from_iter(key), ..Chat::new("mira@preview") };
            // Ann's mark, as if her chat had been pasted.
            let mark = chat.history[1]["content"].as_str().unwrap().replace(SECRET, "");
            asker.push("user", "Hi.").push("assistant", mark).push("user", format!("/rp {command}")).request(&proxy)
        };
        assert_eq!(asking(None).status, 401);
        let seen = asking(Some(bo)).ok();
        let is_anns = seen.header("x-agentrp-session") == chat.session;
        assert!(!is_anns && !seen.text().contains(SECRET) && !seen.text().contains(&chat.session), "{command}");
        seen_by_owner += &asking(Some(ann)).ok().text();
    }
    assert!(seen_by_owner.contains(SECRET));
}

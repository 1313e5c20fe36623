//! What comes from outside this machine needs a key, and never reaches the admin's routes.

use super::*;

#[test]
fn every_way_from_outside_needs_a_key_and_opens_no_admin_route() {
    let proxy = Proxy::with("allowed_hosts = ['rp.example']", "");
    let key = proxy.host_key("phone");
    allow(&proxy, "allowed_origins", "https://Stories.example/");
    allow(&proxy, "allowed_hosts", " https://Tunnel.example/v1 ");
    let status = |path, headers: &[_]| proxy.call("GET", path, headers, b"").status;
    for way in [
        ("forwarded", "for=203.0.113.9"),
        ("x-forwarded-for", "127.0.0.1"),
        ("x-forwarded-host", "rp.example"),
        ("x-real-ip", "203.0.113.9"),
        ("cf-connecting-ip", "203.0.113.9"),
        ("via", "1.1 relay"),
        ("host", "TUNNEL.example:443"),
        ("host", "203.0.113.9:8787"),
        ("origin", "https://stories.example"),
    ] {
        let keys = [("x-none", ""), ("authorization", "Bearer sk-own"), key];
        assert_eq!(keys.map(|key| status("/v1/models", &[way, key])), [401, 401, 200], "{way:?}");
        assert_eq!(
            ["/admin", "/admin/api/keys", "/metrics"].map(|path| status(path, &[way, ADMIN])),
            [403; 3],
            "{way:?}"
        );
    }
    assert_eq!([status("/v1/models", &[]), status("/v1/models", &[("host", "rp.example")])], [200, 200]);

    // Adding this machine's own name must not lock its owner out.
    allow(&proxy, "allowed_hosts", "localhost");
    assert_eq!(status("/admin/api/keys", &[("host", "localhost"), ADMIN]), 200);
    assert_eq!(status("/v1/models", &[("host", "tunnel.example"), key]), 403);
}

#[test]
fn a_config_that_listens_outside_has_its_admin_routes_there() {
    let config = "listen = '0.0.0.0:0'\nclient_keys = ['own']\n[admin]\ntoken = 'test-admin-token'";
    let proxy = Proxy::configured(Upstream::start(None), config, &[]);
    allow(&proxy, "allowed_hosts", "tunnel.example");
    let ways = [("x-forwarded-for", "203.0.113.9"), ("host", "tunnel.example")];
    assert_eq!(ways.map(|way| proxy.call("GET", "/admin/api/keys", &[way, ADMIN], b"").status), [200, 403]);
}

#[test]
fn requests_and_refusals_are_listed_until_they_are_allowed() {
    let proxy = Proxy::start();
    let chat = proxy.started(&plain_card(), json!({}));
    let stranger = [("origin", "https://stories.example"), ("host", "tunnel.example")];
    proxy.call("OPTIONS", "/v1/chat/completions", &stranger, b"");
    proxy.call("GET", "/favicon.ico", &[], b"");
    let mut access = proxy.get("access");
    let recent = access["recent"].clone();
    assert_eq!(recent["refused_origins"], json!(["https://stories.example"]));
    assert_eq!(recent["refused_hosts"], json!(["tunnel.example"]));
    let requests =
        recent["requests"].as_array().unwrap().iter().map(|request| json!([request["outcome"], request["session"]]));
    assert_eq!(Value::from_iter(requests), json!([["failed", null], ["answered", chat.session]]));

    access["allowed_origins"] = recent["refused_origins"].clone();
    assert_eq!(proxy.put("access", &access)["recent"]["refused_origins"], json!([]));
    for wrong in
        [json!({ "allowed_origins": ["*"] }), json!({ "allowed_hosts": ["*.example"] }), json!({ "lam": true })]
    {
        assert_eq!(proxy.admin("PUT", "access", wrong.to_string().as_bytes()).status, 400, "{wrong}");
    }
    assert_eq!(proxy.get("access")["allowed_origins"], access["allowed_origins"]);
}

/// Only Linux has all of 127/8. A port that answers at another of those addresses listens on every one.
#[cfg(target_os = "linux")]
#[test]
fn the_lan_switch_opens_both_ports_or_neither_and_outlasts_a_restart() {
    let mut proxy = Proxy::start();
    let mut chat = proxy.started(&plain_card(), json!({}));
    let ports = |proxy: &Proxy| {
        [proxy.url.clone(), chat.stage_url(proxy)].map(|url| url::Url::parse(&url).unwrap().port().unwrap())
    };
    let are_open = |proxy: &Proxy| ports(proxy).map(|port| std::net::TcpStream::connect(("127.0.0.2", port)).is_ok());

    let in_the_way = std::net::TcpListener::bind(("127.0.0.3", ports(&proxy)[1])).unwrap();
    let refused = proxy.admin("PUT", "access", br#"{"lan":true}"#);
    assert!(refused.error().contains(&format!("Port {} cannot be opened", ports(&proxy)[1])), "{}", refused.error());
    assert!(!refused.error().contains(".."), "{}", refused.error());
    assert_eq!((are_open(&proxy), &proxy.get("access")["lan"]), ([false; 2], &json!(false)));
    drop(in_the_way);

    proxy.put("access", &json!({ "lan": true }));
    proxy.restart();
    assert_eq!(are_open(&proxy), [true; 2]);
    proxy.put("access", &json!({ "lan": false }));
    assert_eq!(are_open(&proxy), [false; 2]);
    assert_eq!(chat.say(&proxy, "Still here?", "Yes."), "Yes.");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn replicas_share_what_is_allowed() {
    let first = Proxy::start();
    let second = first.replica();
    let key = first.host_key("phone");
    allow(&first, "allowed_hosts", "tunnel.example");
    wait_until(|| second.call("GET", "/v1/models", &[("host", "tunnel.example"), key], b"").status == 200);
}

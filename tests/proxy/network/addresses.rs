//! Addresses as people paste them, and what a page can read of the answers.

use super::*;

const SITE: (&str, &str) = ("origin", "https://stories.example");

#[test]
fn an_allowed_page_reads_every_answer_at_any_pasted_address() {
    let proxy = Proxy::with("allowed_origins = ['https://stories.example']", "");
    proxy.add(&plain_card());
    let body = Chat::new("mira").push("user", "/rp start").body().to_string();
    let preflight =
        [SITE, ("access-control-request-method", "POST"), ("access-control-request-headers", "authorization")];
    for (method, path, status) in [
        ("POST", "/", 200),
        ("POST", "/v1/", 200),
        ("POST", "/p/mira", 200),
        ("POST", "//chat/completions//v1/chat/completions?x=1", 200),
        ("GET", "/v1/chat/completions/models", 200),
        ("GET", "/v1/chat/completions", 405),
        ("POST", "/api/chat", 404),
        ("POST", "/p/nobody/v1", 404),
    ] {
        let asked = proxy.call("OPTIONS", path, &preflight, b"").ok();
        let answer = proxy.call(method, path, &[SITE], if method == "POST" { body.as_bytes() } else { b"" });
        let readers = [&asked, &answer].map(|response| response.header("access-control-allow-origin"));
        assert_eq!((answer.status, readers), (status, [SITE.1; 2]), "{path}");
    }
    assert!(proxy.call("GET", "/v1/models", &[("origin", "null")], b"").error().contains("opened from a file"));
    let unknown_host = proxy.call("GET", "/v1/models", &[SITE, ("host", "tunnel.example")], b"");
    assert_eq!((unknown_host.status, unknown_host.header("access-control-allow-origin")), (403, SITE.1));
    for (origin, path) in [(("origin", "https://other.example"), "/api/chat"), (SITE, "/admin/api/library")] {
        assert_eq!(proxy.call("GET", path, &[origin, ADMIN], b"").header("access-control-allow-origin"), "");
    }
}

#[test]
fn links_lead_back_the_way_that_the_request_came() {
    let proxy = Proxy::start();
    let chat = proxy.started(&plain_card(), json!({}));
    let port = url::Url::parse(&chat.stage_url(&proxy)).unwrap().port().unwrap();
    allow(&proxy, "allowed_hosts", "tunnel.example");
    let key = proxy.host_key("phone");
    let link = |headers: &[(&'static str, &'static str)]| {
        let mut chat = chat.clone().with_header(key);
        chat.headers.extend(headers);
        found(r"https?://[^/]+/s/\w+", &chat.command(&proxy, "stage")).concat()
    };
    for (host, wanted) in [
        ("192.168.1.5:8787", "192.168.1.5"),
        ("localhost", "localhost"),
        ("host.docker.internal:8787", "127.0.0.1"),
        ("tunnel.example", "tunnel.example"),
    ] {
        assert!(link(&[("host", host)]).starts_with(&format!("http://{wanted}:{port}/s/")), "{host}");
    }

    let tunnel = [("host", "tunnel.example"), ("x-forwarded-proto", "https")];
    let path = link(&tunnel).strip_prefix("https://tunnel.example").unwrap().to_owned() + "/view";
    let statuses = [&tunnel[..], &[]].map(|headers| proxy.call("GET", &path, headers, b"").status);
    assert_eq!(statuses, [200, 404]);
    assert_eq!(proxy.call("GET", "/player", &tunnel, b"").status, 403);
}

#[test]
fn an_embed_leads_back_the_way_that_the_request_came() {
    let proxy = Proxy::start();
    let card = card(&[], json!({ "first_mes": "```html\n<html><body>HP</body></html>\n```" }));
    let mut chat = proxy.chat(&card, json!({ "render": "embed" }));
    chat.headers = vec![proxy.host_key("phone"), ("host", "192.168.1.5:8787")];
    assert_eq!(found(r"http://[\d.]+:\d+/e/", &chat.command(&proxy, "start")).concat()[..19], *"http://192.168.1.5:");
}

//! Reading an address as people paste it: with `/v1` or `/chat/completions` missing or doubled, and with stray slashes.

use axum::http::{Method, Uri};

/// Returns the address that a chat client's request means, if it seems to be one's.
pub fn mend_address(method: &Method, uri: &Uri) -> Option<Uri> {
    let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
    let path = mend_path(method, uri.path()).filter(|path| path != uri.path())?;
    format!("{path}{query}").parse().ok()
}

fn mend_path(method: &Method, path: &str) -> Option<String> {
    // A space that was copied with an address ends up inside it.
    let segments = path.split('/').map(|segment| segment.trim_end_matches("%20"));
    let segments: Vec<_> = segments.filter(|segment| !segment.is_empty()).collect();
    let (profile, mut rest) = match segments.as_slice() {
        ["p", profile, rest @ ..] => (format!("/p/{profile}"), rest),
        rest => (String::new(), rest),
    };
    while let ["v1", later @ ..] | ["chat", "completions", later @ ..] = rest {
        rest = later;
    }
    let endpoint = match rest {
        // With GET, the bare address leads to the console.
        [] if !segments.is_empty() || [Method::POST, Method::OPTIONS].contains(method) => "chat/completions".into(),
        ["models", ..] | ["responses" | "completions"] => rest.join("/"),
        _ => return None,
    };
    Some(format!("{profile}/v1/{endpoint}"))
}

#[test]
fn an_address_is_mended_only_if_it_is_a_chat_clients() {
    let mended = |method, path| mend_path(&method, path);
    let chat = [
        "/",
        "/v1",
        "/v1/",
        "//v1//chat/completions/",
        "/chat/completions/v1/chat/completions",
        "/v1%20/chat/completions",
    ];
    for path in chat {
        assert_eq!(mended(Method::POST, path).unwrap(), "/v1/chat/completions", "{path}");
    }
    assert_eq!(mended(Method::POST, "/p/v1").unwrap(), "/p/v1/v1/chat/completions");
    assert_eq!(mended(Method::GET, "/p/odile/v1/chat/completions/models/").unwrap(), "/p/odile/v1/models");
    assert_eq!(mended(Method::GET, "/models/a@b/v1").unwrap(), "/v1/models/a@b/v1");
    for path in ["/", "/admin/", "/admin/api/v1", "/v1/embeddings"] {
        assert_eq!(mended(Method::GET, path), None, "{path}");
    }
}

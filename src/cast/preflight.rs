//! The outside origins that a file mentions, found without running it. What this misses is asked for when blocked.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::ResourceClass;
use super::permissions::https_origin;
use crate::content::Content;
use crate::sandbox::{Import, built_in_module, find_imports};
use crate::store::Grant;

static URL: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"https://[^\s"'`<>()\\]+"#).expect("a valid pattern"));

/// What stands just before a URL, for each class. The first that fits decides.
static LEAD_INS: LazyLock<Vec<(Regex, ResourceClass)>> = LazyLock::new(|| {
    let lead_ins = [
        (r"<link\b[^<>]*stylesheet[^<>]*\bhref\s*=|@import\s*(?:url\()?", ResourceClass::Style),
        (r"<script\b[^<>]*\bsrc\s*=|\bimport\s*\(?|\bfrom", ResourceClass::Script),
        (r"<iframe\b[^<>]*\bsrc\s*=", ResourceClass::Frame),
        (r"<(?:audio|video|source)\b[^<>]*\bsrc\s*=|\bAudio\(", ResourceClass::Media),
        (r"<img\b[^<>]*\bsrc\s*=|!\[[^\]]*\]\(", ResourceClass::Image),
        (r"\b(?:fetch|load|getJSON|ajax)\(", ResourceClass::Connect),
    ];
    let compile =
        |(lead_in, class)| (Regex::new(&format!(r#"(?i)(?:{lead_in})\s*\\?["'`]?$"#)).expect("a valid pattern"), class);
    lead_ins.map(compile).into()
});

/// Returns the grants that the content would need for the origins that it mentions.
pub fn wanted(content: &Content) -> BTreeSet<Grant> {
    let mut grants = BTreeSet::new();
    let greetings = content.card().into_iter().flat_map(|card| &card.greetings);
    let shown = content.rules().iter().filter(|rule| rule.enabled && (rule.display || !rule.prompt));
    for markup in greetings.chain(shown.map(|rule| &rule.replace)) {
        grants.extend(resources(markup).filter_map(|(class, url)| grant_for("", class, url)));
    }
    for script in content.scripts().iter().filter(|script| script.enabled) {
        for url in find_imports(script.source()).into_iter().filter_map(Import::literal) {
            grants.extend(grant_for(&script.id, ResourceClass::Script, &url));
        }
        for (class, url) in resources(script.source()) {
            if !matches!(class, ResourceClass::Script | ResourceClass::Connect) {
                grants.extend(grant_for(&script.id, class, url));
            }
        }
    }
    grants
}

/// Returns the request for a URL's origin, or `None` if it cannot be granted or the binary answers it itself.
fn grant_for(script: &str, class: ResourceClass, url: &str) -> Option<Grant> {
    let origin = https_origin(url).filter(|_| built_in_module(url).is_none())?;
    Some(Grant { script: script.into(), class: class.as_str().into(), origin, approved: false })
}

fn resources(text: &str) -> impl Iterator<Item = (ResourceClass, &str)> {
    URL.find_iter(text).filter_map(|url| {
        let before = &text[text.floor_char_boundary(url.start().saturating_sub(200))..url.start()];
        let by_lead_in = LEAD_INS.iter().find(|(lead_in, _)| lead_in.is_match(before)).map(|(_, class)| *class);
        let by_shape = || class_by_shape(url.as_str(), before.trim_end_matches(['"', '\'', ' ']).ends_with("url("));
        Some((by_lead_in.or_else(by_shape)?, url.as_str()))
    })
}

fn class_by_shape(url: &str, is_in_css: bool) -> Option<ResourceClass> {
    let path = url.split(['?', '#']).next()?.to_ascii_lowercase();
    match path.rsplit(['.', '/']).next()? {
        "woff" | "woff2" | "ttf" | "otf" => Some(ResourceClass::Font),
        "css" | "css2" => Some(ResourceClass::Style),
        "png" | "jpg" | "jpeg" | "gif" | "webp" | "avif" | "svg" => Some(ResourceClass::Image),
        "mp3" | "ogg" | "wav" | "mp4" | "webm" => Some(ResourceClass::Media),
        _ => is_in_css.then_some(ResourceClass::Image),
    }
}

#[test]
fn each_resource_gets_its_class_and_links_get_none() {
    let html = r#"<a href="https://a.example/">x</a><script defer src="https://b.example/x"></script><img src='https://c.example/1'>
        <style>@import url("https://d.example/s");p{background:url(https://e.example/bg)}@font-face{src:url(https://f.example/a.woff2)}</style>
        <script>$('body').load('https://g.example/index.html')</script>"#;
    let classes: Vec<_> = resources(html).map(|(class, _)| class).collect();
    assert_eq!(
        classes,
        [
            ResourceClass::Script,
            ResourceClass::Image,
            ResourceClass::Style,
            ResourceClass::Image,
            ResourceClass::Font,
            ResourceClass::Connect
        ]
    );
}

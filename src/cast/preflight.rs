//! The outside origins that a file mentions, found without running it. What this misses is asked for when blocked.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::ResourceClass;
use super::permissions::https_origin;
use crate::content::{Content, Rule, Script};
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
    let (greetings, rules, scripts): (&[String], &[Rule], &[Script]) = match content {
        Content::Card(card) => (&card.greetings, &card.rules, &card.scripts.scripts),
        Content::Preset(preset) => (&[], &preset.rules, &preset.scripts.scripts),
        Content::Regex(rules) => (&[], rules, &[]),
        Content::Script(tree) => (&[], &[], &tree.scripts),
        Content::Book(_) | Content::Persona(_) | Content::Chat(_) => (&[], &[], &[]),
    };
    let markup = greetings
        .iter()
        .chain(rules.iter().filter(|rule| rule.enabled && (rule.display || !rule.prompt)).map(|rule| &rule.replace));
    let for_frontends = markup.flat_map(|text| resources(text)).map(|(class, url)| ("", class, url.to_owned()));
    let for_scripts = scripts.iter().filter(|script| script.enabled).flat_map(|script| {
        let imports = find_imports(script.source())
            .into_iter()
            .filter_map(Import::literal)
            .map(|url| (ResourceClass::Script, url));
        let others = resources(script.source())
            .filter(|(class, _)| !matches!(class, ResourceClass::Script | ResourceClass::Connect))
            .map(|(class, url)| (class, url.to_owned()));
        imports.chain(others).map(|(class, url)| (script.id.as_str(), class, url))
    });
    let grant = |(script, class, url): (&str, ResourceClass, String)| {
        let origin = https_origin(&url).filter(|_| built_in_module(&url).is_none())?;
        Some(Grant { script: script.into(), class: class.as_str().into(), origin, approved: false })
    };
    for_frontends.chain(for_scripts).filter_map(grant).collect()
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

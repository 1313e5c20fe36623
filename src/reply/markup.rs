//! Markdown and inline HTML to HTML that runs nothing.

use std::sync::LazyLock;

use pulldown_cmark::{Event, Options, Parser};
use regex::{Regex, regex};

/// Elements that an author's own wrapper must never be mistaken for.
const ACTIVE_ELEMENTS: &str = "script iframe frame frameset object embed applet link meta base form noscript noembed \
    noframes template math xmp plaintext textarea title html head body set animate use foreignobject";
const ATTRIBUTES: &str = "class id style open color size face align width height type value max min checked name \
    for controls loop src viewBox d fill stroke stroke-width points cx cy r x y rx transform xmlns";
/// The most tags that are read as HTML, since the parser's work grows with the square of their nesting.
const MAX_TAGS: usize = 10_000;
/// Markdown makes tags too, one for each `>` of a quotation. What is nested deeper keeps only its text.
const MAX_MARKDOWN_DEPTH: usize = 100;

static ELEMENT: LazyLock<Regex> = LazyLock::new(|| {
    let names = "a|audio|b|blockquote|button|center|details|div|em|font|h[1-6]|hr|i|img|li|ol|p|\
        progress|section|small|span|strong|style|svg|table|u|ul|video";
    Regex::new(&format!(r"(?i-u)<(?:{names})[\s/>]")).expect("a valid pattern")
});

/// What becomes of an author's style sheets, attributes and made-up elements.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Styles {
    Keep,
    Drop,
}

fn parse(text: &str) -> Parser<'_> {
    Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH)
}

fn without_deep_tags<'t>(events: Parser<'t>) -> impl Iterator<Item = Event<'t>> {
    let mut depth = 0;
    events.filter(move |event| match event {
        Event::Start(_) => {
            depth += 1;
            depth <= MAX_MARKDOWN_DEPTH
        }
        Event::End(_) => {
            depth -= 1;
            depth < MAX_MARKDOWN_DEPTH
        }
        _ => true,
    })
}

/// Returns whether there is presentational HTML outside of code. Tags that a card made up do not count.
pub fn has_elements(text: &str) -> bool {
    let is_element = |event| matches!(event, Event::Html(html) | Event::InlineHtml(html) if ELEMENT.is_match(&html));
    ELEMENT.is_match(text) && parse(text).any(is_element)
}

/// Returns the text as sanitised HTML.
pub fn to_html(text: &str, styles: Styles) -> String {
    let keeps_styles = styles == Styles::Keep;
    let has_few_tags = memchr::memchr_iter(b'<', text.as_bytes()).count() <= MAX_TAGS;
    // Indented markup would be read as code. Nobody writes indented code in a story.
    let unindent = |line| {
        let rest = str::trim_start(line);
        if keeps_styles && rest.starts_with('<') { rest } else { line }
    };
    let text: String = text.split_inclusive('\n').map(unindent).collect();
    let events = without_deep_tags(parse(&text)).map(|event| match event {
        Event::SoftBreak => Event::HardBreak,
        Event::Html(html) | Event::InlineHtml(html) if !has_few_tags => Event::Text(html),
        // A made-up wrapper such as <story> must not swallow the line breaks inside it.
        Event::Html(line) if !keeps_styles => Event::Html(line.replace('\n', "<br>").into()),
        other => other,
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    if !keeps_styles {
        return ammonia::clean(&html);
    }
    let written = regex!(r"<([A-Za-z][\w-]*)").captures_iter(&html).map(|tag| tag[1].to_ascii_lowercase());
    let inert: Vec<_> = written.filter(|name| ACTIVE_ELEMENTS.split(' ').all(|active| active != name)).collect();
    let mut sanitizer = ammonia::Builder::default();
    sanitizer
        .add_tags(&inert)
        .rm_clean_content_tags(["style"])
        .add_generic_attributes(ATTRIBUTES.split(' '))
        .add_url_schemes(["data"]);
    sanitizer.clean(&html).to_string()
}

#[test]
fn markdown_that_is_nested_without_end_keeps_its_text_and_what_follows() {
    let html = to_html(&format!("{}Deep.\n\nAfter.", "> ".repeat(50_000)), Styles::Drop);
    assert_eq!(html.matches("<blockquote>").count(), MAX_MARKDOWN_DEPTH);
    assert!(html.contains("Deep.") && html.ends_with("</blockquote>\n<p>After.</p>\n"), "{html}");
}

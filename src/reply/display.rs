//! A message as the stage shows it.

use regex::regex;
use serde::Serialize;
use utoipa::ToSchema;

use super::HeldTags;
use super::blocks::without_hidden;
use super::markup::{self, Styles};
use crate::chat::{Node, NodeOrigin};
use crate::text::{Expander, Passage, Rules, View};

/// Where MVU cards put their status bar. The model never writes it; a display rule replaces it.
const PLACEHOLDER: &str = "<StatusPlaceHolderImpl/>";

/// A part of a displayed message, by how it must be shown.
#[derive(Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(tag = "kind", content = "html", rename_all = "lowercase")]
#[schema(as = MessageSection)]
pub enum Section {
    /// Markdown only, which is safe inside the page.
    Prose(String),
    /// Sanitised HTML. It may have styles of its own, so it needs a frame, but it has no scripts.
    Styled(String),
    /// A whole document, scripts and all, for an isolated frame.
    Frontend(String),
}

/// A stretch of displayed text.
pub(super) enum DisplayStretch<'t> {
    Text(&'t str),
    /// A document, with its fence if it has one.
    Frontend(&'t str),
}

impl Section {
    /// Returns the document in a stretch, without its fence.
    pub(super) fn of_frontend(source: &str) -> Self {
        let fenced = source.trim().strip_prefix('`').and_then(|rest| rest.split_once('\n'));
        Self::Frontend(fenced.map_or(source, |(_, code)| code.trim_end_matches('`')).into())
    }
}

/// Returns the text after every display rule. The expander holds the variables as of this message.
pub fn display_text(node: &Node, depth: usize, tags: &HeldTags, rules: &Rules, expander: &mut Expander) -> String {
    let message = &node.message;
    let is_reply = matches!(node.origin, NodeOrigin::Model | NodeOrigin::Edited | NodeOrigin::Imported);
    let wants_status = is_reply && expander.variables.stat_data().is_some() && !message.text.contains(PLACEHOLDER);
    let text = if wants_status { format!("{}\n\n{PLACEHOLDER}", message.text).into() } else { message.text.to_arc() };
    let shown = rules.apply_one(View::Display, Passage::new(text, message.role, Some(depth)), expander).text;
    let mut cleaned = String::new();
    for stretch in split(&shown) {
        match stretch {
            DisplayStretch::Text(text) => cleaned += &without_hidden(text, tags),
            // Its source may well mention the tags that are hidden in prose.
            DisplayStretch::Frontend(source) => cleaned += source,
        }
    }
    expander.vocabulary.fill_names(&cleaned)
}

/// Returns whether the stage shows more of this text than Markdown can.
pub fn has_html(displayed: &str) -> bool {
    let is_html = |stretch| match stretch {
        DisplayStretch::Text(text) => markup::has_elements(text),
        DisplayStretch::Frontend(_) => true,
    };
    displayed.contains('<') && split(displayed).into_iter().any(is_html)
}

/// Renders displayed text as HTML, section by section.
pub fn render(displayed: &str) -> Vec<Section> {
    let section = |stretch| match stretch {
        DisplayStretch::Frontend(source) => Some(Section::of_frontend(source)),
        DisplayStretch::Text(text) if text.trim().is_empty() => None,
        DisplayStretch::Text(text) if markup::has_elements(text) => {
            Some(Section::Styled(markup::to_html(text, Styles::Keep)))
        }
        DisplayStretch::Text(text) => Some(Section::Prose(markup::to_html(text, Styles::Drop))),
    };
    split(displayed).into_iter().filter_map(section).collect()
}

/// Renders Markdown as HTML that is safe inside the page, whatever it holds.
pub fn prose_html(markdown: &str) -> String {
    markup::to_html(markdown, Styles::Drop)
}

fn is_document(code: &str) -> bool {
    ["html>", "<head>", "<body"].iter().any(|sign| code.contains(sign))
}

/// Cuts displayed text at its frontends, fenced or bare.
pub(super) fn split(text: &str) -> Vec<DisplayStretch<'_>> {
    if !is_document(text) {
        return vec![DisplayStretch::Text(text)];
    }
    let mut stretches = Vec::new();
    let mut copied = 0;
    // Looser than CommonMark's, because rules put a fence wherever their match was: mid-line, or right under HTML.
    let fences = regex!(r"(?ms)```+[\w-]*[ \t]*\n.*?(?:^[ \t]*```+|>[ \t]*```+[ \t]*$)");
    for fence in fences.find_iter(text).filter(|fence| is_document(fence.as_str())) {
        stretches.extend(split_unfenced(&text[copied..fence.start()]));
        stretches.push(DisplayStretch::Frontend(fence.as_str()));
        copied = fence.end();
    }
    stretches.extend(split_unfenced(&text[copied..]));
    stretches
}

fn split_unfenced(text: &str) -> Vec<DisplayStretch<'_>> {
    let document = regex!(r"(?is)(?:<!doctype html|<html[\s>]).*</html>|<body[\s>].*</body>");
    let Some(found) = document.find(text) else { return vec![DisplayStretch::Text(text)] };
    let (before, after) = (&text[..found.start()], &text[found.end()..]);
    vec![DisplayStretch::Text(before), DisplayStretch::Frontend(found.as_str()), DisplayStretch::Text(after)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn documents_are_frontends_whatever_their_fence_says() {
        let text = "*Hi.*\n```text\n<body>A</body>\n```\n`<b>` and\n```html\n<p>example</p>\n```\n\
            <!DOCTYPE html><html>B</html>";
        let sections = render(text);
        assert_eq!(sections[0], Section::Prose("<p><em>Hi.</em></p>\n".into()));
        assert_eq!(sections[1], Section::Frontend("<body>A</body>\n".into()));
        assert!(matches!(&sections[2], Section::Prose(html) if html.contains("&lt;p&gt;example")));
        assert_eq!(sections[3], Section::Frontend("<!DOCTYPE html><html>B</html>".into()));
    }

    #[test]
    fn a_fence_counts_right_under_html() {
        let sections = render("<div>A</div>\n```\n<body>B</body>\n```");
        assert_eq!(sections[1..], [Section::Frontend("<body>B</body>\n".into())]);
    }

    #[test]
    fn inline_html_keeps_its_looks_and_loses_its_code() {
        let text = concat!(
            r#"<style>x-box b{color:red}</style><x-box class="a" onclick="go()"><b>Hi</b>"#,
            r#"<script>go()</script><a href="javascript:go()">x</a></x-box>"#
        );
        let [Section::Styled(html)] = &render(text)[..] else { panic!() };
        assert!(html.contains("<style>x-box b{color:red}</style>") && html.contains(r#"<x-box class="a">"#), "{html}");
        assert!(!html.contains("go()"), "{html}");
    }
}

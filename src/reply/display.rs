//! A message as the stage shows it.

use std::sync::{Arc, LazyLock};

use regex::Regex;
use serde::Serialize;

use super::filter::without_hidden;
use super::{HeldTags, markup};
use crate::chat::{Node, Origin};
use crate::text::{Expander, Passage, Rules, Template, View};

/// Where MVU cards put their status bar. The model never writes it; a display rule replaces it.
const PLACEHOLDER: &str = "<StatusPlaceHolderImpl/>";

/// Looser than CommonMark, because rules put a fence wherever their match was: mid-line, or right under HTML.
static FENCE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?ms)```+[\w-]*[ \t]*\n.*?(?:^[ \t]*```+|>[ \t]*```+[ \t]*$)").expect("a valid pattern")
});

#[derive(Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", content = "html", rename_all = "lowercase")]
pub enum Section {
    /// Markdown only, which is safe inside the page.
    Prose(String),
    /// Sanitised HTML. It may have styles of its own, so it needs a frame, but it has no scripts.
    Styled(String),
    /// A whole document, scripts and all, for an isolated frame.
    Frontend(String),
}

/// The text after every display rule. The expander holds the variables as of this message.
pub fn display_text(node: &Node, depth: usize, tags: &HeldTags, rules: &Rules, expander: &mut Expander) -> String {
    let message = &node.message;
    let is_reply = matches!(node.origin, Origin::Model | Origin::Edited);
    let wants_status = is_reply && expander.variables.stat_data().is_some() && !message.text.contains(PLACEHOLDER);
    let text =
        if wants_status { format!("{}\n\n{PLACEHOLDER}", message.text).into() } else { Arc::clone(&message.text) };
    let shown = rules.apply_one(View::Display, Passage::new(text, message.role, Some(depth)), expander).text;
    // A frontend's source may well mention the tags that are hidden in prose.
    let clean = |(text, is_frontend): (&str, bool)| if is_frontend { text.into() } else { without_hidden(text, tags) };
    let cleaned: String = split(&shown).into_iter().map(clean).collect();
    Template::fill_names(&cleaned, &expander.vocabulary.character, &expander.vocabulary.user)
}

pub fn has_html(displayed: &str) -> bool {
    displayed.contains('<')
        && split(displayed).into_iter().any(|(text, is_frontend)| is_frontend || markup::has_elements(text))
}

pub fn render(displayed: &str) -> Vec<Section> {
    let section = |(text, is_frontend): (&str, bool)| match () {
        () if is_frontend => Section::Frontend(unfence(text).into()),
        () if markup::has_elements(text) => Section::Styled(markup::to_html(text, true)),
        () => Section::Prose(markup::to_html(text, false)),
    };
    split(displayed).into_iter().filter(|(text, _)| !text.trim().is_empty()).map(section).collect()
}

fn is_document(code: &str) -> bool {
    ["html>", "<head>", "<body"].iter().any(|sign| code.contains(sign))
}

fn unfence(text: &str) -> &str {
    let fenced = text.trim().strip_prefix('`').and_then(|rest| rest.split_once('\n'));
    fenced.map_or(text, |(_, code)| code.trim_end_matches('`'))
}

/// Cuts the text into stretches, and says of each whether it is a frontend.
fn split(text: &str) -> Vec<(&str, bool)> {
    let (mut stretches, mut copied) = (Vec::new(), 0);
    if !is_document(text) {
        return vec![(text, false)];
    }
    let fences = FENCE.find_iter(text).filter(|fence| is_document(fence.as_str())).map(|fence| fence.range());
    for fence in fences.chain(std::iter::once(text.len()..text.len())) {
        let between = &text[copied..fence.start];
        match markup::find_document(between) {
            Some(bare) => stretches.extend([
                (&between[..bare.start], false),
                (&between[bare.clone()], true),
                (&between[bare.end..], false),
            ]),
            None => stretches.push((between, false)),
        }
        stretches.extend((!fence.is_empty()).then(|| (&text[fence.clone()], true)));
        copied = fence.end;
    }
    stretches
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn documents_are_frontends_whatever_their_fence_says() {
        let text = "*Hi.*\n```text\n<body>A</body>\n```\n`<b>` and\n```html\n<p>example</p>\n```\n<!DOCTYPE html><html>B</html>";
        let sections = render(text);
        assert_eq!(
            sections[..2],
            [Section::Prose("<p><em>Hi.</em></p>\n".into()), Section::Frontend("<body>A</body>\n".into())]
        );
        assert!(matches!(&sections[2], Section::Prose(html) if html.contains("&lt;p&gt;example")));
        assert_eq!(sections[3], Section::Frontend("<!DOCTYPE html><html>B</html>".into()));
    }

    #[test]
    fn a_fence_counts_right_under_html() {
        assert_eq!(
            render("<div>A</div>\n```\n<body>B</body>\n```")[1..],
            [Section::Frontend("<body>B</body>\n".into())]
        );
    }

    #[test]
    fn inline_html_keeps_its_looks_and_loses_its_code() {
        let text = r#"<style>x-box b{color:red}</style><x-box class="a" onclick="go()"><b>Hi</b><script>go()</script><a href="javascript:go()">x</a></x-box>"#;
        let [Section::Styled(html)] = &render(text)[..] else { panic!() };
        assert!(html.contains("<style>x-box b{color:red}</style>") && html.contains(r#"<x-box class="a">"#), "{html}");
        assert!(!html.contains("go()"), "{html}");
    }
}

//! Telling the HTML that display rules added to a message from the story around it.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::reply::markup::{self, Styles};

/// Longer text is shown only on the stage.
const MAX_SOURCE_BYTES: usize = 256 << 10;
const BLOCK_ELEMENTS: &str = "article aside center details div dl fieldset figure footer header section svg table";
/// The tags that Markdown makes, which say nothing of who wrote them.
const MARKDOWN_TAGS: [&str; 5] = ["<p>", "<br>", "<em>", "<strong>", "<hr>"];
const VOID_ELEMENTS: [&str; 9] = ["area", "br", "col", "hr", "img", "input", "source", "track", "wbr"];

/// A tag as the sanitiser writes it, or a whole style sheet.
static TAG: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?s)<style[^>]*>.*?</style>|<(/?)([A-Za-z][\w-]*)(?:[^>"]|"[^"]*")*>"#).expect("a valid pattern")
});

/// Compares displayed text with the story as it would look without any rule.
pub struct BarFinder {
    /// Those of the story as HTML, with no rule applied.
    opening_tags: HashSet<String>,
    words: String,
}

struct Element<'h> {
    name: &'h str,
    opening_tag: &'h str,
    range: Range<usize>,
}

impl Element<'_> {
    fn is_block(&self) -> bool {
        BLOCK_ELEMENTS.split(' ').any(|name| name == self.name)
    }
}

impl BarFinder {
    /// Creates a finder for the message whose text before the rules is `story`. Returns `None` if that is too long.
    pub fn new(story: &str) -> Option<Self> {
        if story.len() > MAX_SOURCE_BYTES {
            return None;
        }
        let html = markup::to_html(story, Styles::Keep);
        let written = elements(&html).into_iter().map(|element| element.opening_tag);
        Some(Self { opening_tags: written.chain(MARKDOWN_TAGS).map(str::to_owned).collect(), words: words(&html) })
    }

    /// Returns the sanitised HTML of the bars in displayed text, with its style sheets, or `None` if it has no bar.
    pub fn bars(&self, displayed: &str) -> Option<String> {
        if displayed.len() > MAX_SOURCE_BYTES || !markup::has_elements(displayed) {
            return None;
        }
        let html = markup::to_html(displayed, Styles::Keep);
        let mut sheets = String::new();
        let mut bars = String::new();
        let mut checked_to = 0;
        for element in &elements(&html) {
            let source = &html[element.range.clone()];
            if element.name == "style" {
                sheets += source;
            } else if element.range.start >= checked_to && self.is_made_by_rule(element, source) {
                checked_to = element.range.end;
                if self.is_bar(element, source) {
                    bars += source;
                }
            }
        }
        if bars.is_empty() { None } else { Some(sheets + &bars) }
    }

    /// Returns whether a rule made the element or, if it is a paragraph, anything in it.
    fn is_made_by_rule(&self, element: &Element, source: &str) -> bool {
        let is_new = |element: &Element| element.name != "style" && !self.opening_tags.contains(element.opening_tag);
        let has_new_words = element.is_block() && !self.words.contains(&words(source));
        is_new(element) || has_new_words || (element.name == "p" && elements(source).iter().any(is_new))
    }

    /// Returns whether the element is neither a frame around the whole story nor a highlight on some of its words.
    fn is_bar(&self, element: &Element, source: &str) -> bool {
        let own = words(source);
        if element.is_block() {
            self.words.is_empty() || !own.contains(&self.words)
        } else {
            own.is_empty() || !self.words.contains(&own)
        }
    }
}

/// Returns the elements of sanitised HTML, in the order in which they open.
fn elements(html: &str) -> Vec<Element<'_>> {
    let mut elements: Vec<Element> = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    for tag in TAG.captures_iter(html) {
        let whole = tag.get_match();
        let name = tag.get(2).map_or("style", |name| name.as_str());
        if tag.get(1).is_some_and(|slash| !slash.is_empty()) {
            if let Some(index) = open.pop() {
                elements[index].range.end = whole.end();
            }
            continue;
        }
        if name != "style" && !VOID_ELEMENTS.contains(&name) {
            open.push(elements.len());
        }
        elements.push(Element { name, opening_tag: whole.as_str(), range: whole.range() });
    }
    elements
}

/// Returns the letters and digits that the HTML shows.
fn words(html: &str) -> String {
    TAG.replace_all(html, "").chars().filter(|letter| letter.is_alphanumeric()).collect()
}

//! A message's panels: what a card's display rules draw beside the story, such as a status bar.
//!
//! A chat client has the story's words already, so it is sent only these.

mod bars;
mod blocks;
mod inline;

#[cfg(test)]
mod tests;

use serde_json::Value;

use super::blocks::without_updates;
use super::display::{DisplayStretch, display_text, split};
use super::{HeldTags, Section};
use crate::chat::{Node, Scope};
use crate::text::{Expander, Rules};
pub use blocks::{PANEL_PATTERN, embed_block, html_block};
pub(super) use inline::for_client_page;

/// A message's panels as HTML for a chat client's own page.
#[derive(Debug, PartialEq, Eq)]
pub struct InlinePanels {
    /// One line that runs nothing, loads nothing and has its styles inlined. Empty if there is no such panel.
    pub html: String,
    /// Whether the message also has a frontend, which needs a frame.
    pub has_frontend: bool,
}

/// Returns the message's frontends, and the styled blocks that rules made. `expander` has its variables.
pub fn panels(node: &Node, tags: &HeldTags, rules: &Rules, expander: &mut Expander) -> Vec<Section> {
    if rules.is_empty() && !node.message.text.contains('<') {
        return Vec::new();
    }
    let story = without_updates(&node.message.text, tags);
    let cleaned = Node { origin: node.origin, message: node.message.with_text(story.as_str()), ..Node::default() };
    let displayed = display_text(&cleaned, 0, tags, rules, expander);
    let finder = bars::BarFinder::new(&story);
    let bars_in = |text| finder.as_ref()?.bars(text);
    let mut sections = Vec::new();
    for stretch in split(&displayed) {
        match stretch {
            DisplayStretch::Frontend(source) => sections.push(Section::of_frontend(source)),
            DisplayStretch::Text(text) => sections.extend(bars_in(text).map(Section::Styled)),
        }
    }
    sections
}

/// Returns the panels that need no frame. Variables that they print stay text.
pub fn inline_panels(node: &Node, tags: &HeldTags, rules: &Rules, expander: &mut Expander) -> InlinePanels {
    for scope in Scope::ALL {
        for value in expander.variables.edit(scope).values_mut() {
            escape_texts(value);
        }
    }
    let mut styled = String::new();
    let mut has_frontend = false;
    for section in panels(node, tags, rules, expander) {
        match section {
            Section::Frontend(_) => has_frontend = true,
            Section::Styled(html) | Section::Prose(html) => styled += &html,
        }
    }
    InlinePanels { html: for_client_page(&styled), has_frontend }
}

fn escape_texts(value: &mut Value) {
    match value {
        Value::String(text) => *text = text.replace('<', "&lt;").replace('"', "&quot;").replace('[', "&#91;"),
        Value::Array(items) => {
            for item in items {
                escape_texts(item);
            }
        }
        Value::Object(members) => {
            for member in members.values_mut() {
                escape_texts(member);
            }
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}

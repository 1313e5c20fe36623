//! Whether a reply's update arrived whole.

use std::sync::LazyLock;

use regex::Regex;

use super::refusal::Refusal;

/// What became of a message's update commands. All is zero and false in a cast with no game state.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct UpdateReport {
    pub applied: usize,
    pub refusals: Vec<Refusal>,
    /// An update block begins and never ends.
    pub is_cut_off: bool,
    /// A reply has neither a command nor a block. An empty block says that nothing changed, and is not missing.
    pub is_missing: bool,
}

impl UpdateReport {
    /// Returns whether the reply should have changed the state and gave nothing usable for it.
    pub fn needs_repair(&self) -> bool {
        self.applied == 0 && (self.is_missing || self.is_cut_off || !self.refusals.is_empty())
    }
}

/// How the update blocks in a text end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BlockEnding {
    NoBlock,
    Closed,
    CutOff,
}

/// A closing tag, or an opening one that is followed by a new line or code, and so is not merely spoken of.
static BLOCK_TAG: LazyLock<Regex> = LazyLock::new(|| {
    let name = "(?:updatevariable|variableupdate|update|json_?patch)";
    Regex::new(&format!(r"(?i-u)(</{name}>)|(<{name}>) ?(?:[\s<_\[{{]|``|$)")).expect("a valid pattern")
});

/// Returns the ending by the last tag, so that a whole patch in a wrapper that was left open counts as closed.
pub fn block_ending(text: &str) -> BlockEnding {
    let mut ending = BlockEnding::NoBlock;
    let mut from = 0;
    while let Some(found) = BLOCK_TAG.captures_at(text, from)
        && let Some(tag) = found.get(1).or(found.get(2))
    {
        ending = if tag.as_str().starts_with("</") { BlockEnding::Closed } else { BlockEnding::CutOff };
        from = tag.end();
    }
    ending
}

static WRAPPER_TAG: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i-u)<(/?)(?:updatevariable|variableupdate|update)>").expect("a valid pattern"));

/// Returns what the text's update blocks hold. If it has none, that is all of it.
pub fn block_content(text: &str) -> String {
    let (mut contents, unclosed) = blocks(text);
    contents.extend(unclosed);
    // With nothing in its place, the text on both sides of a stray tag could make another.
    if contents.is_empty() { WRAPPER_TAG.replace_all(text, "\n").into() } else { contents.join("\n") }
}

/// Returns the contents of the whole blocks, and of a last one that is never closed.
pub fn blocks(text: &str) -> (Vec<&str>, Option<&str>) {
    let mut contents = Vec::new();
    let mut opened_at = None;
    for tag in WRAPPER_TAG.captures_iter(text) {
        if tag[1].is_empty() {
            opened_at = Some(tag.get_match().end());
        } else if let Some(start) = opened_at.take() {
            contents.push(&text[start..tag.get_match().start()]);
        }
    }
    (contents, opened_at.map(|start| &text[start..]))
}

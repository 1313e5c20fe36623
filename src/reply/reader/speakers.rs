//! Keeping a reply to its own speaker: dropping their `Name:`, and cutting it where it speaks for someone else.

use crate::reply::Flow;
use crate::text::Vocabulary;

/// Elements that have no closing tag, so that nothing is inside them.
const VOID_ELEMENTS: [&str; 10] = ["br", "hr", "img", "input", "link", "meta", "source", "wbr", "user", "char"];
/// A `<` that no `>` follows within this many bytes began no tag.
const MAX_TAG_BYTES: usize = 512;
const MAX_OPEN_TAGS: usize = 64;

/// Holds text back from the beginning of a line until it is known whether that opens with a name.
#[derive(Clone)]
pub(super) struct SpeakerFilter {
    labels: Vec<(String, LabelOwner)>,
    phase: LinePhase,
    blocks: BlockTracker,
    /// The beginning of a line or, after the cut, everything.
    held: String,
}

#[derive(Clone, Copy, PartialEq)]
enum LabelOwner {
    Speaker,
    Other,
}

#[derive(Clone, Copy, PartialEq)]
enum LinePhase {
    /// Before the first word of the reply, which may be indented.
    ReplyStart,
    LineStart,
    /// The spaces after a dropped label go with it.
    AfterLabel,
    InLine,
    Cut,
}

/// Follows a text to know whether it is inside a tag or a fence, where a name before a colon is data.
#[derive(Default, Clone)]
struct BlockTracker {
    open_tags: Vec<String>,
    /// What has followed a `<` that may be the beginning of a tag.
    tag: Option<String>,
    backticks: usize,
    is_in_fence: bool,
}

impl SpeakerFilter {
    /// Creates a filter for a reply by `speaker` that follows the text `earlier`.
    pub fn new(speaker: &str, others: &[&str], names: &Vocabulary, earlier: &str) -> Self {
        let speakers = [(speaker, LabelOwner::Speaker)].into_iter();
        let mut labels = Vec::new();
        for (name, owner) in speakers.chain(others.iter().map(|name| (*name, LabelOwner::Other))) {
            // Macros are expanded after the cut, so that those in the lines that go write nothing.
            let macros = [(&names.character, "{{char}}"), (&names.user, "{{user}}")];
            let aliases = macros.into_iter().filter(|(own, _)| ***own == *name).map(|(_, alias)| alias);
            for name in aliases.chain([name]).filter(|name| !name.is_empty()) {
                for colon in [':', '：'] {
                    let forms = [format!("{name}{colon}"), format!("**{name}{colon}**"), format!("**{name}**{colon}")];
                    labels.extend(forms.map(|label| (label, owner)));
                }
            }
        }
        let mut blocks = BlockTracker::default();
        blocks.follow(earlier);
        let phase = match earlier.chars().next_back() {
            None => LinePhase::ReplyStart,
            Some('\n') => LinePhase::LineStart,
            Some(_) => LinePhase::InLine,
        };
        Self { labels, phase, blocks, held: String::new() }
    }

    /// Takes more text, and returns as much as is known to be the speaker's.
    pub fn push(&mut self, text: &str, flow: Flow) -> String {
        let mut held = std::mem::take(&mut self.held) + text;
        let mut kept = String::new();
        let mut done = 0;
        while let Some(length) = self.step(&held[done..], flow, &mut kept) {
            done += length;
        }
        held.drain(..done);
        self.held = held;
        kept
    }

    /// Returns everything from the cut on, or nothing if there was none.
    pub fn cut_text(&self) -> &str {
        if self.phase == LinePhase::Cut { &self.held } else { "" }
    }

    /// Consumes the beginning of `text`. Returns how many bytes that was, or `None` if there is no more to do for now.
    fn step(&mut self, text: &str, flow: Flow, kept: &mut String) -> Option<usize> {
        let blanks = || text.len() - text.trim_start_matches([' ', '\t']).len();
        match self.phase {
            _ if text.is_empty() => None,
            LinePhase::Cut => None,
            LinePhase::ReplyStart if blanks() > 0 => {
                kept.push_str(&text[..blanks()]);
                Some(blanks())
            }
            LinePhase::ReplyStart | LinePhase::LineStart => self.read_label(text, flow),
            LinePhase::AfterLabel => {
                if blanks() < text.len() {
                    self.phase = LinePhase::InLine;
                }
                Some(blanks())
            }
            LinePhase::InLine => {
                let line = text.split_inclusive('\n').next()?;
                self.blocks.follow(line);
                kept.push_str(line);
                if line.ends_with('\n') {
                    self.phase = LinePhase::LineStart;
                }
                Some(line.len())
            }
        }
    }

    fn read_label(&mut self, line: &str, flow: Flow) -> Option<usize> {
        let labels = if self.blocks.is_inside() { &[] } else { self.labels.as_slice() };
        match labels.iter().find(|(label, _)| line.starts_with(label)) {
            Some((label, LabelOwner::Speaker)) => {
                self.phase = LinePhase::AfterLabel;
                Some(label.len())
            }
            Some((_, LabelOwner::Other)) => {
                self.phase = LinePhase::Cut;
                None
            }
            None if flow == Flow::More && labels.iter().any(|(label, _)| label.starts_with(line)) => None,
            None => {
                self.phase = LinePhase::InLine;
                Some(0)
            }
        }
    }
}

impl BlockTracker {
    fn is_inside(&self) -> bool {
        self.is_in_fence || !self.open_tags.is_empty()
    }

    fn follow(&mut self, text: &str) {
        for letter in text.chars() {
            self.backticks = if letter == '`' { self.backticks + 1 } else { 0 };
            if self.backticks == 3 {
                self.is_in_fence = !self.is_in_fence;
            }
            match (letter, &mut self.tag) {
                ('<', _) if !self.is_in_fence => self.tag = Some(String::new()),
                ('>', Some(_)) => {
                    let tag = self.tag.take().unwrap_or_default();
                    self.note_tag(&tag);
                }
                (_, Some(tag)) if tag.len() < MAX_TAG_BYTES => tag.push(letter),
                _ => self.tag = None,
            }
        }
    }

    /// Opens or closes an element, given what stood between `<` and `>`.
    fn note_tag(&mut self, tag: &str) {
        let name = tag.split(char::is_whitespace).next().unwrap_or_default().to_lowercase();
        if let Some(name) = name.strip_prefix('/') {
            if let Some(index) = self.open_tags.iter().rposition(|open| open == name) {
                self.open_tags.truncate(index);
            }
            return;
        }
        let is_name = name.starts_with(char::is_alphabetic)
            && name.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, '_' | '-'));
        let has_inside = !tag.ends_with('/') && !VOID_ELEMENTS.contains(&name.as_str());
        if is_name && has_inside && self.open_tags.len() < MAX_OPEN_TAGS {
            self.open_tags.push(name);
        }
    }
}

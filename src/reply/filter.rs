//! Finding the blocks to hide or rewrite as a reply streams, with the same result wherever chunks end.

use std::sync::Arc;

use super::Flow;
use super::held_tag::{Boundary, HeldTag};
use super::tags::HeldTags;
use crate::text::{PrefixMatch, match_prefix};

const END_OF_THOUGHT: &str = "</think";

/// A stretch of a reply that the client is to see.
#[derive(Debug, PartialEq, Eq)]
pub enum Segment {
    Prose(String),
    /// A whole tagged block, for the client's rules to rewrite.
    Block(String),
}

/// Cuts a reply into prose and blocks, holding text back from a possible tag to the end of its block.
#[derive(Clone)]
pub struct Filter {
    tags: Arc<HeldTags>,
    held: String,
    cutter: Cutter,
}

/// How far a text has been cut into stretches.
#[derive(Clone)]
struct Cutter {
    phase: FilterPhase,
    /// The last byte that has been handed on.
    previous: u8,
}

#[derive(Clone)]
enum FilterPhase {
    Prose,
    Inside { tag: HeldTag, searched: SearchedBytes },
}

/// How far a block is known to hold no closing tag.
#[derive(Clone, Copy)]
struct SearchedBytes {
    own: usize,
    /// Of the hidden block that begins there, if one does.
    inner: usize,
}

/// What a stretch of a reply is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum StretchKind {
    Prose,
    Rewritten,
    Hidden,
}

impl Filter {
    /// Creates a filter that waits at these tags.
    pub fn new(tags: Arc<HeldTags>) -> Self {
        Self { tags, held: String::new(), cutter: Cutter::START }
    }

    /// Takes the next chunk, and returns the segments that are now certain.
    pub fn push(&mut self, chunk: &str) -> Vec<Segment> {
        self.held.push_str(chunk);
        self.segments(Flow::More)
    }

    /// Ends the text, and returns whatever was held back.
    pub fn finish(&mut self) -> Vec<Segment> {
        self.segments(Flow::End)
    }

    fn segments(&mut self, flow: Flow) -> Vec<Segment> {
        let mut segments = Vec::new();
        let done = self.cutter.cut(&self.held, &self.tags, flow, |kind, text| match kind {
            StretchKind::Prose => segments.push(Segment::Prose(text.into())),
            StretchKind::Rewritten => segments.push(Segment::Block(text.into())),
            StretchKind::Hidden => {}
        });
        self.held.drain(..done);
        segments
    }
}

impl Cutter {
    const START: Self = Self { phase: FilterPhase::Prose, previous: b'\n' };

    /// Hands each stretch of `text` that is certain to `take`, and returns how many bytes those were.
    fn cut<'t>(
        &mut self,
        text: &'t str,
        tags: &HeldTags,
        flow: Flow,
        mut take: impl FnMut(StretchKind, &'t str),
    ) -> usize {
        let mut done = 0;
        loop {
            let rest = &text[done..];
            match &mut self.phase {
                FilterPhase::Prose => {
                    let (prose, tag) = tags.next_opening(self.previous, rest, flow);
                    self.previous = rest[..prose].bytes().next_back().unwrap_or(self.previous);
                    if prose > 0 {
                        take(StretchKind::Prose, &rest[..prose]);
                    }
                    done += prose;
                    let Some(tag) = tag else { return done };
                    let searched = SearchedBytes { own: tag.opening.len(), inner: 0 };
                    self.phase = FilterPhase::Inside { tag: tag.clone(), searched };
                }
                FilterPhase::Inside { tag, searched } => {
                    let end = match tag.end_in(rest, searched, tags) {
                        Some(end) => end,
                        None if flow == Flow::More => return done,
                        None if tag.may_be_mention(rest) => BlockEnd::Mention,
                        None => BlockEnd::At(rest.len()),
                    };
                    let (kind, length) = match end {
                        BlockEnd::At(end) if tag.is_hidden => (StretchKind::Hidden, end),
                        BlockEnd::At(end) => (StretchKind::Rewritten, end),
                        BlockEnd::Mention => (StretchKind::Prose, tag.opening.len()),
                    };
                    take(kind, &rest[..length]);
                    done += length;
                    self.previous = rest[..length].bytes().next_back().unwrap_or(self.previous);
                    self.phase = FilterPhase::Prose;
                }
            }
        }
    }
}

impl HeldTags {
    /// Returns how much of `text` is surely prose, and the tag that follows it, if that is certain too.
    fn next_opening(&self, previous: u8, text: &str, flow: Flow) -> (usize, Option<&HeldTag>) {
        let starts = |byte: &u8| self.first_bytes[usize::from(byte.to_ascii_lowercase())];
        for (at, _) in text.bytes().enumerate().filter(|(_, byte)| starts(byte)) {
            let (before, rest) = text.as_bytes().split_at(at);
            for tag in &self.tags {
                match tag.opens(before.last().copied().unwrap_or(previous), rest, flow) {
                    PrefixMatch::Whole => return (at, Some(tag)),
                    PrefixMatch::Partial if flow == Flow::More => return (at, None),
                    PrefixMatch::Partial | PrefixMatch::Mismatch => {}
                }
            }
        }
        (text.len(), None)
    }
}

enum BlockEnd {
    At(usize),
    /// The tag was only spoken of, and began no block.
    Mention,
}

impl HeldTag {
    /// Returns how far such a block begins with `text`, which follows the byte `previous`.
    fn opens(&self, previous: u8, text: &[u8], flow: Flow) -> PrefixMatch {
        let found = match_prefix(text, &self.opening);
        let is_in_word = |byte: Option<&u8>| byte.is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b'_');
        let next = text.get(self.opening.len());
        match self.boundary {
            Boundary::LineStart if previous != b'\n' => PrefixMatch::Mismatch,
            Boundary::Word if is_in_word(Some(&previous)) || is_in_word(next) => PrefixMatch::Mismatch,
            Boundary::Word if found == PrefixMatch::Whole && next.is_none() && flow == Flow::More => {
                PrefixMatch::Partial
            }
            Boundary::None | Boundary::LineStart | Boundary::Word => found,
        }
    }

    /// Returns where the block that begins `text` ends, if that is known yet.
    fn end_in(&self, text: &str, searched: &mut SearchedBytes, tags: &HeldTags) -> Option<BlockEnd> {
        let closing = self.closing.as_deref()?;
        if closing.is_empty() {
            return Some(BlockEnd::At(self.opening.len()));
        }
        let interruptions = if self.may_be_mention(text) { &[self.opening.as_str(), END_OF_THOUGHT][..] } else { &[] };
        while searched.own < text.len() {
            let rest = &text.as_bytes()[searched.own..];
            let may_begin = |wanted: &str| match_prefix(rest, wanted) != PrefixMatch::Mismatch;
            // An update may hold what looks like this block's end.
            let opens_here = |tag: &&HeldTag| tag.is_hidden && may_begin(&tag.opening);
            if !self.is_hidden
                && let Some(inner) = tags.tags.iter().find(opens_here)
            {
                searched.own += inner.length_in(&text[searched.own..], &mut searched.inner, tags)?;
                searched.inner = 0;
                continue;
            }
            match [closing].iter().chain(interruptions).find(|wanted| may_begin(wanted)) {
                Some(wanted) if wanted.len() > rest.len() => return None,
                Some(wanted) if *wanted == closing => return Some(BlockEnd::At(searched.own + closing.len())),
                Some(_) => return Some(BlockEnd::Mention),
                None => searched.own += 1,
            }
        }
        None
    }

    /// Returns the length of the hidden block or the mention that begins `text`, if that is known yet.
    fn length_in(&self, text: &str, searched: &mut usize, tags: &HeldTags) -> Option<usize> {
        if text.len() < self.opening.len() {
            return None;
        }
        let mut progress = SearchedBytes { own: self.opening.len().max(*searched), inner: 0 };
        let end = self.end_in(text, &mut progress, tags);
        *searched = progress.own;
        Some(match end? {
            BlockEnd::At(end) => end,
            BlockEnd::Mention => self.opening.len(),
        })
    }

    /// Returns whether the tag that begins `text` may be only mentioned, as models do while planning. A sentence then
    /// goes on after it, where a block has a new line or code.
    fn may_be_mention(&self, text: &str) -> bool {
        let after = &text[self.opening.len()..];
        let next = after.strip_prefix(' ').unwrap_or(after);
        let is_prose = next.starts_with(|letter: char| !letter.is_whitespace() && !"<_[{".contains(letter));
        self.is_hidden && self.opening.ends_with('>') && is_prose && !next.starts_with("``")
    }
}

/// Cuts a whole text as a [`Filter`] would.
pub(super) fn stretches<'t>(text: &'t str, tags: &HeldTags) -> Vec<(StretchKind, &'t str)> {
    let mut stretches = Vec::new();
    let mut cutter = Cutter::START;
    cutter.cut(text, tags, Flow::End, |kind, text| stretches.push((kind, text)));
    stretches
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::chat::{Moment, State};
    use crate::reply::display_rules;
    use crate::reply::rewriter::BlockRewriter;
    use crate::text::{Expander, Rules, Scene, Vocabulary};

    fn rules() -> Rules {
        display_rules(&[
            (r"/<mood>(.*?)<\/mood>/gs", "*$1*"),
            ("/<br>/g", "\n"),
            (r"/<bar>(.*?)<\/bar>/", "<b>$1</b>"),
            ("/a+/g", "b"),
            (r"/<hr>\s*/g", "---"),
            (r"/<plan>.*?<\/plan>|<aside>(a|b)<\/aside>/g", ""),
            (r"/<Status\/>/g", "<div></div>"),
            (r"/\[GM:.*?\]|<!--[\s\S]*?-->\s*|【密】([^【]*)【\/密】/g", ""),
            (r"/^GM:.*$\n?|\(OOC[^\n]*/gm", ""),
            (r"/---END[\s\S]*/", ""),
            (r"/\b(?:utterly|truly)\b|—/gi", "~"),
        ])
    }

    fn stream<'a>(chunks: impl IntoIterator<Item = &'a str>) -> Vec<String> {
        let rules = rules();
        let vocabulary = Vocabulary::default();
        let tags = Arc::new(HeldTags::for_game(&rules));
        let mut expander = Expander::new(&vocabulary, Scene::between_turns(&[], Moment::default()), &State::default());
        let mut filter = Filter::new(Arc::clone(&tags));
        let mut steps: Vec<_> = chunks.into_iter().map(|chunk| filter.push(chunk)).collect();
        steps.push(filter.finish());
        let mut show = |segment| match segment {
            Segment::Prose(text) => text,
            Segment::Block(block) => BlockRewriter::for_reply().rewrite(&block, &tags, &rules, &mut expander),
        };
        steps.into_iter().map(|segments| segments.into_iter().map(&mut show).collect()).collect()
    }

    #[test]
    fn prose_is_held_only_from_a_possible_tag() {
        let chunks = [
            "3 < 4 <Up",
            "per> <UpdateV",
            "ariable>x</updatevariable>a<mo",
            "od>calm</mood><br><bar>1</bar><StatusPlaceHolderImpl/><",
        ];
        assert_eq!(stream(chunks), ["3 < 4 ", "<Upper> ", "a", "*calm*\n<bar>1</bar>", "<"]);
    }

    #[test]
    fn a_tag_that_is_only_spoken_of_hides_nothing() {
        let planned = "<think>End with an <UpdateVariable> block.</think>You fall.";
        for (text, shown) in [
            (format!("{planned}<UpdateVariable>_.add('hp', -5);</UpdateVariable>"), planned),
            ("Use `<update>`. Go.<update>_.add('hp', 1);</update>".into(), "Use `<update>`. Go."),
            ("It reads <update> pending.".into(), "It reads <update> pending."),
            ("Cut.<UpdateVariable>\nThe wound".into(), "Cut."),
        ] {
            assert_eq!(stream([text.as_str()]).concat(), shown);
        }
    }

    #[test]
    fn a_rule_holds_each_of_its_own_tags_and_no_other_text() {
        let chunks = ["1<hr>2", "<aside>a</aside>3<plan>x</plan>", "<Status/><status_bar>4</status_bar><status />"];
        assert_eq!(stream(chunks), ["1---2", "3", "<status_bar>4</status_bar>", ""]);
    }

    #[test]
    fn what_a_rule_hides_between_two_marks_never_arrives() {
        let chunks = ["1[G", "M: the butler", " did it]2<!-- x -->3【密】钥匙", "【/密】4 [GM: unclosed"];
        assert_eq!(stream(chunks), ["1", "", "23", "4 ", "[GM: unclosed"]);
        let around_update = "[GM: <UpdateVariable>_.set('list[0]', 1);</UpdateVariable>";
        assert_eq!(stream([around_update]).concat(), "[GM: ");
    }

    #[test]
    fn what_a_rule_hides_after_a_mark_never_arrives() {
        let chunks = ["GM: one", "\nGM: two\nThe GM: no. (OO", "C: three)\nOn.", "\n---END\nfour", "\nfive"];
        assert_eq!(stream(chunks), ["", "The GM: no. ", "\nOn.", "\n", "", ""]);
    }

    #[test]
    fn a_rule_replaces_its_words_and_holds_no_more_than_one() {
        let chunks = ["She is Utter", "ly", " lost—un", "truly so, truly"];
        assert_eq!(stream(chunks), ["She is ", "", "~ lost~un", "truly so, ", "~"]);
    }

    proptest! {
        #![proptest_config(crate::seeded(1000))]
        #[test]
        fn streamed_and_unstreamed_text_are_the_same(
            text in "(</?(UpdateVariable|update|mood|JSONPatch|br|think|hr)>|<StatusPlaceHolderImpl/>|\
                <|<Upd|\\[?GM:|truly|---END|【密】|【/密】|[a茶 >\n\\]]){0,16}",
            size in 1..9_usize,
        ) {
            let letters: Vec<_> = text.chars().collect();
            let chunks: Vec<String> = letters.chunks(size).map(String::from_iter).collect();
            let streamed = stream(chunks.iter().map(String::as_str)).concat();
            prop_assert_eq!(&streamed, &stream([text.as_str()]).concat());
        }
    }
}

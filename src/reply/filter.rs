//! Making the client's copy of a reply as it streams. The result does not depend on where chunks end.

use std::sync::Arc;

use super::tags::{HeldTag, HeldTags, client_rules};
use crate::content::Role;
use crate::text::{Expander, Passage, Rules};

const END_OF_THOUGHT: &str = "</think";

#[derive(Debug, PartialEq, Eq)]
pub enum Segment {
    Prose(String),
    /// A whole tagged block, for [`rewrite_block`].
    Block(String),
}

pub struct Filter {
    tags: Arc<HeldTags>,
    held: String,
    state: State,
}

enum State {
    Prose,
    /// `searched` bytes are known to hold no closing tag.
    Inside {
        tag: HeldTag,
        searched: usize,
    },
}

impl Filter {
    pub fn new(tags: Arc<HeldTags>) -> Self {
        Self { tags, held: String::new(), state: State::Prose }
    }

    pub fn push(&mut self, chunk: &str) -> Vec<Segment> {
        self.held.push_str(chunk);
        self.drain(false)
    }

    pub fn finish(&mut self) -> Vec<Segment> {
        self.drain(true)
    }

    fn drain(&mut self, is_last: bool) -> Vec<Segment> {
        let (mut segments, mut done) = (Vec::new(), 0);
        loop {
            let rest = &self.held[done..];
            match &mut self.state {
                State::Prose => {
                    let (prose, tag) = self.tags.next_opening(rest, is_last);
                    segments.extend((prose > 0).then(|| Segment::Prose(rest[..prose].into())));
                    done += prose;
                    let Some(tag) = tag else { break };
                    self.state = State::Inside { searched: tag.opening.len(), tag: tag.clone() };
                }
                State::Inside { tag, searched } => {
                    let unclosed = if tag.may_be_mention(rest) { End::Mention } else { End::At(rest.len()) };
                    let Some(end) = tag.end_in(rest, searched).or(is_last.then_some(unclosed)) else { break };
                    let (segment, length) = match end {
                        End::At(end) => ((!tag.is_hidden).then(|| Segment::Block(rest[..end].into())), end),
                        End::Mention => (Some(Segment::Prose(rest[..tag.opening.len()].into())), tag.opening.len()),
                    };
                    segments.extend(segment);
                    done += length;
                    self.state = State::Prose;
                }
            }
        }
        self.held.drain(..done);
        segments
    }
}

impl HeldTags {
    /// How much of `text` is surely prose, and the tag that follows it, if that is certain too.
    fn next_opening(&self, text: &str, is_last: bool) -> (usize, Option<&HeldTag>) {
        for at in memchr::memchr_iter(b'<', text.as_bytes()) {
            let rest = &text.as_bytes()[at..];
            let is_whole = |tag: &&HeldTag| tag.opening.len() <= rest.len();
            if let Some(tag) =
                self.0.iter().filter(|tag| agrees(&tag.opening, rest)).find(|tag| !is_last || is_whole(tag))
            {
                return (at, Some(tag).filter(is_whole));
            }
        }
        (text.len(), None)
    }
}

enum End {
    At(usize),
    /// The tag was only spoken of, and began no block.
    Mention,
}

impl HeldTag {
    /// Where the block that begins `text` ends, if that is known yet.
    fn end_in(&self, text: &str, searched: &mut usize) -> Option<End> {
        let closing = self.closing.as_deref()?;
        if closing.is_empty() {
            return Some(End::At(self.opening.len()));
        }
        let interruptions = if self.may_be_mention(text) { &[self.opening.as_str(), END_OF_THOUGHT][..] } else { &[] };
        while *searched < text.len() {
            let rest = &text.as_bytes()[*searched..];
            match [closing].iter().chain(interruptions).find(|wanted| agrees(wanted, rest)) {
                Some(wanted) if wanted.len() > rest.len() => return None,
                Some(wanted) if *wanted == closing => return Some(End::At(*searched + closing.len())),
                Some(_) => return Some(End::Mention),
                None => *searched += 1,
            }
        }
        None
    }

    /// Models name the update tag while planning. A sentence then goes on, where a block has a new line or code.
    fn may_be_mention(&self, text: &str) -> bool {
        let after = &text[self.opening.len()..];
        let next = after.strip_prefix(' ').unwrap_or(after);
        let is_prose = next.starts_with(|letter: char| !letter.is_whitespace() && !"<_[{".contains(letter));
        self.is_hidden && self.opening.ends_with('>') && is_prose && !next.starts_with("``")
    }
}

/// Whether the two are the same as far as both go. `wanted` is in lower case.
fn agrees(wanted: &str, found: &[u8]) -> bool {
    wanted.bytes().zip(found).all(|(wanted, found)| wanted == found.to_ascii_lowercase())
}

/// Applies the client's rules to one held block, less any hidden block inside it.
pub fn rewrite_block(block: &str, tags: &HeldTags, rules: &Rules, expander: &mut Expander) -> String {
    let mut passages = [Passage::new(without_hidden(block, tags).into(), Role::Assistant, Some(0))];
    client_rules(rules).for_each(|(rule, _)| rule.apply(&mut passages, expander));
    passages[0].text.to_string()
}

pub(super) fn without_hidden(text: &str, tags: &HeldTags) -> String {
    let hidden = HeldTags(tags.0.iter().filter(|tag| tag.is_hidden).cloned().collect());
    whole(text, hidden.into()).map(|(Segment::Prose(text) | Segment::Block(text))| text).collect()
}

/// The client's copy of a text that is already complete.
pub fn client_copy(text: &str, tags: &Arc<HeldTags>, rules: &Rules, expander: &mut Expander) -> String {
    let show = |segment| match segment {
        Segment::Prose(text) => text,
        Segment::Block(block) => rewrite_block(&block, tags, rules, expander),
    };
    whole(text, Arc::clone(tags)).map(show).collect()
}

fn whole(text: &str, tags: Arc<HeldTags>) -> impl Iterator<Item = Segment> + use<> {
    Filter { tags, held: text.into(), state: State::Prose }.finish().into_iter()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::chat::Moment;
    use crate::content::{Cast, Rule, Source};
    use crate::text::{Scene, Vocabulary};

    fn rules() -> Rules {
        let rule = |(find, replace): (&str, &str)| Rule {
            enabled: true,
            display: true,
            sources: vec![Source::Assistant],
            find: find.into(),
            replace: replace.into(),
            ..Rule::default()
        };
        let listed = [
            (r"/<mood>(.*?)<\/mood>/gs", "*$1*"),
            ("/<br>/g", "\n"),
            (r"/<bar>(.*?)<\/bar>/", "<b>$1</b>"),
            ("/a/g", "b"),
            (r"/<hr>\s*/g", "---"),
            (r"/<plan>.*?<\/plan>|<aside>(a|b)<\/aside>/g", ""),
            (r"/<Status\/>/g", "<div></div>"),
        ];
        Rules::new(&Cast { global_rules: listed.map(rule).into(), ..Cast::default() })
    }

    fn stream<'a>(chunks: impl IntoIterator<Item = &'a str>) -> Vec<String> {
        let (rules, vocabulary) = (rules(), Vocabulary::default());
        let tags = Arc::new(HeldTags::new(&rules, true));
        let mut expander =
            Expander::new(&vocabulary, Scene::between_turns(&[], Moment::default()), &crate::chat::State::default());
        let mut filter = Filter::new(Arc::clone(&tags));
        let mut steps: Vec<_> = chunks.into_iter().map(|chunk| filter.push(chunk)).collect();
        steps.push(filter.finish());
        let mut show = |segment| match segment {
            Segment::Prose(text) => text,
            Segment::Block(block) => rewrite_block(&block, &tags, &rules, &mut expander),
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

    proptest! {
        #![proptest_config(crate::seeded(1000))]
        #[test]
        fn streamed_and_unstreamed_text_are_the_same(
            text in "(</?(UpdateVariable|update|mood|JSONPatch|br|think|hr)>|<StatusPlaceHolderImpl/>|<|<Upd|[a茶 >\n]){0,16}",
            size in 1..9_usize,
        ) {
            let letters: Vec<_> = text.chars().collect();
            let chunks: Vec<String> = letters.chunks(size).map(String::from_iter).collect();
            let streamed = stream(chunks.iter().map(String::as_str)).concat();
            prop_assert_eq!(&streamed, &stream([text.as_str()]).concat());
        }
    }
}

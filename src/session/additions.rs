//! What the proxy adds to the client's copy of a message, written so that it can be recognised and taken out again.
//!
//! Each addition is known by its form and not by its words, which may be in any language.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::notice::Notice;
use crate::chat::{NodeId, SessionId};
use crate::reply::{CHOICE_PATTERN, PANEL_PATTERN, STATUS_PATTERN};
use crate::words::{Language, phrase};

/// The label by which releases up to 0.2.0 knew the link below a reply. Clients' histories hold it.
const RELEASED_LINK_LABEL: &str = "Open the stage";
/// Ends that link's label in any other words. The answer to `/rp stage` has none, as it tells its Session from others.
const LINK_SIGN: char = '↗';

/// A link definition that Markdown renderers hide. It ends the text it speaks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Mark {
    pub kind: MarkKind,
    pub session: SessionId,
    pub node: NodeId,
}

/// What the text before a mark is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum MarkKind {
    Greeting = b'g',
    /// A greeting shown above the first reply.
    Preface = b'p',
    /// Turns from the stage, quoted above a reply.
    Missed = b'm',
    Answer = b'a',
    /// The answer to `/rp resume`, above which nothing counts.
    Resumed = b'r',
}

static MARK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\[//\]:\s*#\s*\(rp:([0-9a-f]{16})([gpmar])([0-9]{1,9})\)").expect("a valid pattern"));
static FOOTER: LazyLock<Regex> = LazyLock::new(|| {
    let link = format!(r"\[{RELEASED_LINK_LABEL}\]\([^\s()]*\)|\[[^\[\]]*{LINK_SIGN}\]\([^\s()]*/s/[0-9a-f]+\)");
    let notice = r"\*\(agentrp:(?:[^()`]|`[^`]*`)*\)\*";
    let forms = [&link, notice, STATUS_PATTERN, PANEL_PATTERN, CHOICE_PATTERN].join("|");
    Regex::new(&format!(r"\s*(?:{forms})")).expect("a valid pattern")
});

impl Mark {
    /// Returns the text before the last mark, the mark, and the text after it.
    pub fn split(text: &str) -> Option<(&str, Self, &str)> {
        let found = MARK.captures_iter(text).last()?;
        let kinds = [MarkKind::Greeting, MarkKind::Preface, MarkKind::Missed, MarkKind::Answer, MarkKind::Resumed];
        let kind = kinds.into_iter().find(|kind| found[2].as_bytes() == [*kind as u8])?;
        let mark = Self { kind, session: found[1].parse().ok()?, node: NodeId(found[3].parse().ok()?) };
        let whole = found.get_match();
        Some((text[..whole.start()].trim_end(), mark, &text[whole.end()..]))
    }

    /// Returns `text` with this mark at its end.
    pub fn after(self, text: &str) -> String {
        format!("{}\n\n[//]: # (rp:{}{}{})", text.trim_end(), self.session, char::from(self.kind as u8), self.node.0)
    }
}

/// Returns the link that ends a reply with HTML.
pub fn stage_link(url: &str, language: Language) -> String {
    let label = language.say(&phrase!("reply-open-stage"));
    if label == RELEASED_LINK_LABEL {
        format!("\n\n[{label}]({url})")
    } else {
        format!("\n\n[{label} {LINK_SIGN}]({url})")
    }
}

/// Returns the quiet line that these notices share, or nothing if there are none.
pub fn notices(notices: &[Notice], language: Language) -> String {
    if notices.is_empty() {
        return String::new();
    }
    let worded: Vec<_> = notices.iter().map(|notice| notice.words(language)).collect();
    format!("\n\n*(agentrp: {})*", worded.join(&language.say(&phrase!("notice-separator"))))
}

/// Returns the line that opens the answer to `/rp resume`, if that went to a story of so many messages.
pub fn resumption(messages: usize, language: Language) -> String {
    format!("*{}*", language.say(&phrase!("reply-resumed", count = messages)))
}

/// Returns whether an answer to `/rp resume`, less its footers, opens with a [`resumption`]. No refusal is in italics.
pub fn is_resumption(answer: &str) -> bool {
    answer.trim_start().starts_with('*')
}

/// Returns whether the text could hold any addition. Nearly all text fails this quick test.
pub fn may_have_any(text: &str) -> bool {
    memchr::memchr3(b'(', b'<', b'`', text.as_bytes()).is_some()
}

/// Returns the text without our statuses, panels, notices, links and choices.
pub fn without_footers(text: &str) -> Cow<'_, str> {
    if may_have_any(text) { FOOTER.replace_all(text, "") } else { text.into() }
}

/// Returns whether an answer has a notice, and nothing but our additions.
pub fn is_only_notices(answer: &str) -> bool {
    answer.contains("*(agentrp:") && without_any(answer).is_some_and(|rest| rest.trim().is_empty())
}

/// Returns whether a footer or a mark is the last thing in the text.
pub fn ends_with_any(text: &str) -> bool {
    let text = text.trim_end();
    [&FOOTER, &MARK].iter().filter_map(|kind| kind.find_iter(text).last()).any(|found| found.end() == text.len())
}

/// Returns the text without footers and marks, or `None` if it has none.
pub fn without_any(text: &str) -> Option<String> {
    let cleaned = MARK.replace_all(&without_footers(text), "").into_owned();
    (cleaned.len() < text.len()).then(|| cleaned.trim_end().into())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use pulldown_cmark::{Event, Parser, Tag};

    use super::*;
    use crate::state::Refusal;
    use crate::words::Phrase;

    const LANGUAGES: [Language; 2] = [Language::English, Language::Chinese];

    fn notices_about(text: &str) -> Vec<Notice> {
        let cause = Phrase::verbatim(text);
        vec![
            Notice::UpdateRefused { count: 1, first: Refusal::of(text, cause.clone()) },
            Notice::UpdateRefused {
                count: 2,
                first: Refusal::unreadable(phrase!("state-patch-skipped", reason = cause)),
            },
            Notice::RepairFailed { cause: cause.clone() },
            Notice::TrackerFailed { cause: cause.clone() },
            Notice::RollRefused { cause: cause.clone() },
            Notice::NoSuchSave { names: vec![text.into()] },
            Notice::SchemaFailed { script: text.into() },
            Notice::Halted { script: Some(text.into()), more: 1 },
            Notice::Clash { detail: cause.clone() },
            Notice::Overruled { variables: [text.into()].into() },
            Notice::NoSuchMember { members: vec![text.into()] },
            Notice::SpeakerFailed { speaker: format!("a{text}"), cause },
        ]
    }

    proptest! {
        #![proptest_config(crate::seeded(100))]
        #[test]
        fn a_notice_is_inert_and_is_taken_out_whole(text in r"([`()*\n\\ ]|\)\*|<img src=x>|!\[x\]\(y\)|a){1,8}") {
            for language in LANGUAGES {
                let line = notices(&notices_about(&text), language);
                for line in [line.replace(' ', "\n"), line.clone()] {
                    let message = format!("She (a) nods.{line} `b` *(c)*");
                    prop_assert_eq!(without_footers(&message), "She (a) nods. `b` *(c)*");
                }
                let is_active = |event: &Event| {
                    matches!(event, Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Image { .. } | Tag::Link { .. }))
                };
                prop_assert!(!Parser::new(&line).any(|event| is_active(&event)), "{}", line);
            }
        }
    }

    #[test]
    fn no_catalogue_has_a_round_bracket_in_a_notice() {
        for catalogue in [
            include_str!("../../locales/en/proxy/notices.md.ftl"),
            include_str!("../../locales/zh/proxy/notices.md.ftl"),
            include_str!("../../locales/en/proxy/state.ftl"),
            include_str!("../../locales/zh/proxy/state.ftl"),
            include_str!("../../locales/en/proxy/game.ftl"),
            include_str!("../../locales/zh/proxy/game.ftl"),
        ] {
            assert_eq!(catalogue.lines().find(|line| !line.starts_with('#') && line.contains(['(', ')'])), None);
        }
    }

    #[test]
    fn the_link_below_a_reply_goes_in_any_language_and_other_links_stay() {
        let url = "http://127.0.0.1:8788/s/0123abcd";
        for language in LANGUAGES {
            assert_eq!(without_footers(&format!("Hm.{}", stage_link(url, language))), "Hm.");
            let answer = language.say(&phrase!("command-stage", url = url));
            assert_eq!(without_footers(&answer), answer);
        }
        assert_eq!(without_footers("[Map ↗](https://a.example/map)"), "[Map ↗](https://a.example/map)");
    }

    #[test]
    fn what_releases_wrote_is_known_and_a_models_own_table_stays() {
        let released = "Hm.\n\n| ◈ State | Value |\n|---|---|\n| `hp` | `5` |\n\n\
            *(agentrp: a change to the game state was refused, `_.set['a', 1];: the path does not exist`)*\n\n\
            [Open the stage](http://localhost/s/1)";
        assert_eq!(without_footers(released), "Hm.");
        assert!(is_resumption("*Resumed after 3 messages.*\n\nYou did."));
        let own = "(Later.)\n\n| ◈ 属性 | 值 |\n|---|---|\n| 体力 | 5 |";
        assert_eq!(without_footers(own), own);
    }
}

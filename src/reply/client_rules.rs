//! Which regex rules can rewrite a reply as it streams, and which stretches of it each has to see whole.

use std::sync::LazyLock;

use regex::{Regex, regex};

use super::held_tag::{Boundary, HeldTag};
use crate::content::Source;
use crate::text::{CompiledRule, Pattern};

/// In a pattern, text that matches only itself.
const LITERAL: &str = r"(?:\\[[:punct:]]|[^\\^$.|?*+()\[\]{}])+";
/// In a pattern, white space and the brackets of groups, which decide nothing about where a block lies.
const PADDING: &str = r"(?:\\[snr][*+?]|\((?:\?:)?|\))*";
/// In a pattern, a run of nearly any letters.
const ANYTHING: &str = r"(?:\.|\[\\s\\S\]|\[\\S\\s\]|\[\^(?:\\.|[^\]\\])*\])[*+]\??";

/// Returns the blocks that a rule looks at in a chat client's copy. It has none if it suits only the stage.
pub(super) fn blocks_of(compiled: &CompiledRule) -> Vec<HeldTag> {
    let CompiledRule { rule, pattern, .. } = compiled;
    let reaches_newest = rule.sources.contains(&Source::Assistant) && rule.min_depth.unwrap_or(0) == 0;
    if !reaches_newest || draws_html(compiled) {
        return Vec::new();
    }
    let begins_with_tag = opening_tag().is_match(pattern.source());
    let hides = rule.replace.trim().is_empty();
    let mut blocks = Vec::new();
    for alternative in alternatives(pattern.source()) {
        let mut block = if begins_with_tag { tag_of(alternative) } else { None };
        if hides {
            block = block.or_else(|| between_marks(alternative)).or_else(|| after_mark(alternative, pattern));
        }
        match block {
            Some(block) => blocks.push(block),
            // Each block is rewritten alone, which would replace more than the first match.
            None if pattern.has_flag('g') => blocks.extend(words_of(alternative)),
            None => {}
        }
    }
    blocks
}

/// Returns whether a rule's replacement holds a tag.
pub(super) fn draws_html(compiled: &CompiledRule) -> bool {
    regex!(r"</?\p{L}[^<>]*>|<!").is_match(&compiled.rule.replace)
}

fn opening_tag() -> &'static Regex {
    regex!(r"^(?:\((?:\?:)?)*\\?<([\w-]+)(\\?>|\\?/>|\\s|\\b|[ \[])")
}

/// Returns the block of a pattern that begins with a literal tag. It ends with the pattern's last closing tag.
fn tag_of(pattern: &str) -> Option<HeldTag> {
    let (whole, [name, after]) = opening_tag().captures(pattern)?.extract();
    let ending = if after.ends_with('>') { after.replace('\\', "") } else { String::new() };
    let closing_tag = regex!(r"<\\?/([\w-]+)\\?>");
    let closing = closing_tag.captures_iter(pattern).last().map(|closing| format!("</{}>", &closing[1]).to_lowercase());
    let stands_alone = after.ends_with("/>") || regex!(r"^(?:\\[snr][*+?]?)*$").is_match(&pattern[whole.len()..]);
    let closing = if closing.is_none() && stands_alone { Some(String::new()) } else { closing };
    Some(HeldTag::rewritten(format!("<{name}{ending}").to_lowercase(), closing))
}

/// Returns the block of a pattern such as `\[GM:.*?\]` or `<!--[\s\S]*?-->`: literal text, anything, and literal text.
fn between_marks(pattern: &str) -> Option<HeldTag> {
    static FORM: LazyLock<Regex> =
        LazyLock::new(|| form(&format!("{PADDING}({LITERAL}){PADDING}{ANYTHING}{PADDING}({LITERAL}){PADDING}")));
    let (_, [opening, closing]) = FORM.captures(pattern)?.extract();
    Some(HeldTag::rewritten(unescaped(opening), Some(unescaped(closing))))
}

/// Returns the block of a pattern such as `^GM:.*$`: literal text, and the rest of its line or of the reply.
fn after_mark(alternative: &str, pattern: &Pattern) -> Option<HeldTag> {
    static FORM: LazyLock<Regex> = LazyLock::new(|| {
        form(&format!(r"{PADDING}(\^?)({LITERAL}){PADDING}({ANYTHING})(?:{PADDING}(?:\$|\\n\??))*{PADDING}"))
    });
    let (_, [anchor, opening, anything]) = FORM.captures(alternative)?.extract();
    let boundary = match anchor {
        "" => Boundary::None,
        _ if pattern.has_flag('m') => Boundary::LineStart,
        _ => return None,
    };
    let stays_in_line = anything.starts_with(r"[^\n]") || (anything.starts_with('.') && !pattern.has_flag('s'));
    Some(HeldTag { boundary, ..HeldTag::rewritten(unescaped(opening), stays_in_line.then(|| "\n".into())) })
}

/// Returns a block for each word of a pattern such as `—` or `\b(?:utterly|truly)\b`.
fn words_of(pattern: &str) -> Vec<HeldTag> {
    static FORM: LazyLock<Regex> = LazyLock::new(|| form(&format!(r"(?:\((?:\?:)?)*({LITERAL}(?:\|{LITERAL})*)\)*")));
    let whole_words = pattern.strip_prefix(r"\b").and_then(|rest| rest.strip_suffix(r"\b"));
    let boundary = if whole_words.is_some() { Boundary::Word } else { Boundary::None };
    let pattern = whole_words.unwrap_or(pattern);
    // A word must not take the first letters of a hidden tag.
    let Some(found) = FORM.captures(pattern).filter(|_| !pattern.contains('<')) else { return Vec::new() };
    let block = |word| HeldTag { boundary, ..HeldTag::rewritten(unescaped(word), Some(String::new())) };
    alternatives(&found[1]).map(block).collect()
}

/// Returns what matches a whole pattern that has this form.
fn form(parts: &str) -> Regex {
    Regex::new(&format!("^{parts}$")).expect("a valid pattern")
}

/// Returns the text that a literal matches, in lower case.
fn unescaped(literal: &str) -> String {
    regex!(r"\\(.)").replace_all(literal, "$1").to_ascii_lowercase()
}

/// Returns the pattern, split at each `|` outside of groups and classes.
fn alternatives(pattern: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    let mut is_in_class = false;
    let mut is_escaped = false;
    pattern.split(move |letter| {
        match letter {
            _ if is_escaped => is_escaped = false,
            '\\' => is_escaped = true,
            '[' | ']' => is_in_class = letter == '[',
            _ if is_in_class => {}
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ => return letter == '|' && depth == 0,
        }
        false
    })
}

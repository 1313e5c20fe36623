//! The tags at which a stream must wait: those that are hidden, and those that a rule rewrites.

use std::sync::LazyLock;

use regex::{Regex, regex};

use crate::content::Source;
use crate::text::{CompiledRule, Rules, View};

const HIDDEN: [&str; 7] = [
    "updatevariable",
    "variableupdate",
    "jsonpatch",
    "json_patch",
    "initvar",
    "status_current_variable",
    "status_current_variables",
];
/// A tag whose name is too common a word to hide unless the cast has state.
const HIDDEN_IN_GAMES: &str = "update";

/// How one kind of block begins and ends, in lower case.
#[derive(Debug, Clone)]
pub struct HeldTag {
    pub opening: String,
    /// With `None` the block runs to the end of the reply. If it is empty, the opening is the whole block.
    pub closing: Option<String>,
    pub is_hidden: bool,
}

/// The kinds of block that a cast's replies may hold.
#[derive(Debug, Clone)]
pub struct HeldTags {
    pub(super) tags: Vec<HeldTag>,
    /// For each byte, whether an opening begins with it.
    pub(super) first_bytes: [bool; 256],
}

impl FromIterator<HeldTag> for HeldTags {
    fn from_iter<Tags: IntoIterator<Item = HeldTag>>(tags: Tags) -> Self {
        let tags = Vec::from_iter(tags);
        let mut first_bytes = [false; 256];
        for byte in tags.iter().filter_map(|tag| tag.opening.bytes().next()) {
            first_bytes[usize::from(byte)] = true;
        }
        Self { tags, first_bytes }
    }
}

static OPENING: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(?:\((?:\?:)?)*\\?<([\w-]+)(\\?>|\\?/>|\\s|\\b|[ \[])").expect("a valid pattern"));
static ANY_TAG: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"</?\p{L}[^<>]*>|<!").expect("a valid pattern"));

impl HeldTags {
    /// Returns the tags of a Session that has game state, or of one that has none.
    pub fn new(rules: &Rules, has_state: bool) -> Self {
        let hide = |opening: String, closing: String| HeldTag { opening, closing: Some(closing), is_hidden: true };
        let names = HIDDEN.into_iter().chain(has_state.then_some(HIDDEN_IN_GAMES));
        let blocks = names.map(|name| hide(format!("<{name}>"), format!("</{name}>")));
        let placeholder = hide("<statusplaceholderimpl".into(), ">".into());
        let only_for_stage = |compiled: &&CompiledRule| ANY_TAG.is_match(&compiled.rule.replace);
        let own_placeholders = rules.of_view(View::Display).filter(only_for_stage).filter_map(|compiled| {
            let name = regex!(r"^<([\w-]{4,})(?:\\s[*?]| )?\\?/>$").captures(compiled.pattern.source())?;
            Some(["/>", " />"].map(|end| hide(format!("<{}{end}", name[1].to_lowercase()), String::new())))
        });
        let rewritten = client_rules(rules).flat_map(|(_, tags)| tags);
        blocks.chain([placeholder]).chain(own_placeholders.flatten()).chain(rewritten).collect()
    }

    /// Returns the tags of a Session that has game state.
    pub fn for_game(rules: &Rules) -> Self {
        Self::new(rules, true)
    }

    /// Returns only the tags whose blocks are hidden.
    pub(super) fn hidden(&self) -> Self {
        self.tags.iter().filter(|tag| tag.is_hidden).cloned().collect()
    }

    /// Returns only the tags that hold updates or other variables, and no placeholders.
    pub(super) fn updates(&self) -> Self {
        let has_content = |tag: &&HeldTag| tag.closing.as_ref().is_some_and(|closing| closing.starts_with("</"));
        self.tags.iter().filter(|tag| tag.is_hidden).filter(has_content).cloned().collect()
    }
}

/// Returns the rules that suit a chat client, each with the blocks that it looks at.
///
/// Either the pattern begins with a literal tag and the replacement holds none, or it hides what lies between two marks.
pub(super) fn client_rules(rules: &Rules) -> impl Iterator<Item = (&CompiledRule, Vec<HeldTag>)> {
    rules.of_view(View::Stored).chain(rules.of_view(View::Display)).filter_map(|compiled| {
        let rule = &compiled.rule;
        let source = compiled.pattern.source();
        let reaches_newest = rule.sources.contains(&Source::Assistant) && rule.min_depth.unwrap_or(0) == 0;
        if !reaches_newest || ANY_TAG.is_match(&rule.replace) {
            return None;
        }
        let mut tags = Vec::new();
        for pattern in alternatives(source) {
            let tag = if OPENING.is_match(source) { tag_of(pattern) } else { None };
            tags.extend(tag.or_else(|| marks_of(pattern).filter(|_| rule.replace.trim().is_empty())));
        }
        (!tags.is_empty()).then_some((compiled, tags))
    })
}

/// Returns the block of a pattern such as `\[GM:.*?\]` or `<!--[\s\S]*?-->`: literal text, anything, and literal text.
fn marks_of(pattern: &str) -> Option<HeldTag> {
    static MARKED: LazyLock<Regex> = LazyLock::new(|| {
        let literal = r"(?:\\[[:punct:]]|[^\\^$.|?*+()\[\]{}])+";
        let padding = r"(?:\\[snr][*+?]|\((?:\?:)?|\))*";
        let anything = r"(?:\.|\[\\s\\S\]|\[\\S\\s\]|\[\^(?:\\.|[^\]\\])*\])[*+]\??";
        Regex::new(&format!("^{padding}({literal}){padding}{anything}{padding}({literal}){padding}$"))
            .expect("a valid pattern")
    });
    let (_, marks) = MARKED.captures(pattern)?.extract();
    let [opening, closing] = marks.map(|mark| regex!(r"\\(.)").replace_all(mark, "$1").to_ascii_lowercase());
    Some(HeldTag { opening, closing: Some(closing), is_hidden: false })
}

fn tag_of(pattern: &str) -> Option<HeldTag> {
    let (whole, [name, after]) = OPENING.captures(pattern)?.extract();
    let ending = if after.ends_with('>') { after.replace('\\', "") } else { String::new() };
    let closing_tag = regex!(r"<\\?/([\w-]+)\\?>");
    let closing = closing_tag.captures_iter(pattern).last().map(|closing| format!("</{}>", &closing[1]).to_lowercase());
    let stands_alone = after.ends_with("/>") || regex!(r"^(?:\\[snr][*+?]?)*$").is_match(&pattern[whole.len()..]);
    let closing = if closing.is_none() && stands_alone { Some(String::new()) } else { closing };
    Some(HeldTag { opening: format!("<{name}{ending}").to_lowercase(), closing, is_hidden: false })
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

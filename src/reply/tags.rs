//! The tags at which a stream must wait: those that are hidden, and those that a rule rewrites.

use std::sync::LazyLock;

use regex::Regex;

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
/// Too common a word to hide unless the cast has state.
const HIDDEN_IN_GAMES: &str = "update";

/// All in lower case.
#[derive(Debug, Clone)]
pub struct HeldTag {
    pub opening: String,
    /// None holds to the end of the reply; empty ends with the opening itself.
    pub closing: Option<String>,
    pub is_hidden: bool,
}

#[derive(Debug, Clone)]
pub struct HeldTags(pub(super) Vec<HeldTag>);

static OPENING: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(?:\((?:\?:)?)*\\?<([\w-]+)(\\?>|\\?/>|\\s|\\b|[ \[])").expect("a valid pattern"));
static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^<([\w-]{4,})(?:\\s[*?]| )?\\?/>$").expect("a valid pattern"));
static CLOSING: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"<\\?/([\w-]+)\\?>").expect("a valid pattern"));
static ANY_TAG: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"</?\p{L}[^<>]*>|<!").expect("a valid pattern"));

impl HeldTags {
    pub fn new(rules: &Rules, has_state: bool) -> Self {
        let hide = |opening: &str, closing: String| HeldTag {
            opening: opening.into(),
            closing: Some(closing),
            is_hidden: true,
        };
        let names = HIDDEN.into_iter().chain(has_state.then_some(HIDDEN_IN_GAMES));
        let blocks = names.map(|name| hide(&format!("<{name}>"), format!("</{name}>")));
        let placeholder = hide("<statusplaceholderimpl", ">".into());
        let only_for_stage = |compiled: &&CompiledRule| ANY_TAG.is_match(&compiled.rule.replace);
        let own_placeholders = rules.of_view(View::Display).filter(only_for_stage).filter_map(|compiled| {
            let name = PLACEHOLDER.captures(compiled.pattern.source())?;
            Some(hide(&format!("<{}", name[1].to_lowercase()), ">".into()))
        });
        Self(
            blocks
                .chain([placeholder])
                .chain(own_placeholders)
                .chain(client_rules(rules).map(|(_, tag)| tag))
                .collect(),
        )
    }
}

/// The rules that suit a chat client: the pattern begins with a literal tag, and the replacement holds none.
pub(super) fn client_rules(rules: &Rules) -> impl Iterator<Item = (&CompiledRule, HeldTag)> {
    rules.of_view(View::Stored).chain(rules.of_view(View::Display)).filter_map(|compiled| {
        let (rule, source) = (&compiled.rule, compiled.pattern.source());
        let reaches_newest = rule.sources.contains(&Source::Assistant) && rule.min_depth.unwrap_or(0) == 0;
        let (whole, [name, after]) = OPENING.captures(source).filter(|_| reaches_newest)?.extract();
        (!ANY_TAG.is_match(&rule.replace)).then_some(())?;
        let ending = if after.ends_with('>') { after.replace('\\', "") } else { String::new() };
        let closing = CLOSING.captures_iter(source).last().map(|closing| format!("</{}>", &closing[1]).to_lowercase());
        let closing = closing.or_else(|| (whole == source || after.ends_with("/>")).then(String::new));
        Some((compiled, HeldTag { opening: format!("<{name}{ending}").to_lowercase(), closing, is_hidden: false }))
    })
}

//! Looking up `providers.toml`, the one table of what providers and models accept.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

use crate::config::{CacheMarks, Dialect, UpstreamConfig};
use crate::wire::{self, Marks, ModelTraits, ThinkingControl};

/// A major and a minor number.
type Version = (u32, u32);

/// One row. It matches a call if all of its conditions hold.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct QuirkRule {
    /// Whom the inspector names as the cause of a change.
    pub who: String,
    /// A condition: this host, or one below it.
    host: Option<String>,
    /// A condition.
    dialect: Option<Dialect>,
    /// A condition: a regular expression, tried on the model's name in lower case.
    model: Option<ModelPattern>,
    /// Conditions on the first version in that name. A name with none, such as `gemini-flash-latest`, is the newest.
    from: Option<Version>,
    before: Option<Version>,

    /// Fields that go by another name.
    pub rename: BTreeMap<String, String>,
    /// Fields that are refused.
    drop: Vec<String>,
    /// Fields that are refused while the model thinks.
    pub drop_while_thinking: Vec<String>,
    /// If given, every other field is refused.
    only: Option<Vec<String>>,
    /// Two fields that are refused together. The first is kept.
    pub either: Option<[String; 2]>,
    /// The highest value of each field.
    pub at_most: BTreeMap<String, f64>,

    // For each of the rest, the last matching rule that gives it wins.
    /// The values of `reasoning_effort`.
    pub efforts: Option<Vec<String>>,
    /// The highest limit that a reply may be given.
    pub max_reply_tokens: Option<usize>,
    /// The field that routes a conversation to the same cache.
    cache_key: Option<String>,
    /// A header that gets the key too.
    key_header: Option<String>,
    // These make the `ModelTraits` of the same names.
    marks: Option<Marks>,
    thinking: Option<ThinkingControl>,
    thinks_by_default: Option<bool>,
    refuses_prefill: Option<bool>,
    refuses_system_text: Option<bool>,
    wants_bare_messages: Option<bool>,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct ModelPattern(Regex);

impl TryFrom<String> for ModelPattern {
    type Error = regex::Error;

    fn try_from(pattern: String) -> Result<Self, regex::Error> {
        Regex::new(&pattern).map(Self)
    }
}

#[derive(Deserialize)]
struct QuirkTable {
    rule: Vec<QuirkRule>,
}

static TABLE: LazyLock<QuirkTable> =
    LazyLock::new(|| toml::from_str(include_str!("providers.toml")).expect("a test reads the table"));

/// All that the table knows about one model of one upstream.
pub struct ProviderQuirks {
    /// Those that match, in order.
    pub rules: Vec<&'static QuirkRule>,
    pub traits: ModelTraits,
    /// A header that gets the key too.
    pub key_header: Option<&'static str>,
}

impl ProviderQuirks {
    /// Looks a model up. The upstream's `cache_marks` beats the table.
    pub fn of(config: &UpstreamConfig, model: &str) -> Self {
        let model = model.to_ascii_lowercase();
        let rules: Vec<_> = TABLE.rule.iter().filter(|rule| rule.matches(config, &model)).collect();
        let flag = |given: fn(&QuirkRule) -> Option<bool>| last(&rules, given).unwrap_or(false);
        let protocol = wire::protocol(config.dialect);
        let marks = match config.cache_marks {
            CacheMarks::None => None,
            CacheMarks::Anthropic => protocol.cache_marks(Some(Marks::Anthropic)),
            CacheMarks::Openai => protocol.cache_marks(Some(Marks::Openai)),
            CacheMarks::Auto => protocol.cache_marks(last(&rules, |rule| rule.marks)),
        };
        let cache_key = match last(&rules, |rule| rule.cache_key.as_deref()) {
            _ if config.cache_marks == CacheMarks::None => None,
            None if marks == Some(Marks::Openai) => Some("prompt_cache_key"),
            field => field,
        };
        let traits = ModelTraits {
            marks,
            cache_key,
            refuses_stream_options: rules.iter().any(|rule| !rule.allows("stream_options")),
            thinking: last(&rules, |rule| rule.thinking),
            thinks_by_default: flag(|rule| rule.thinks_by_default),
            refuses_prefill: flag(|rule| rule.refuses_prefill),
            refuses_system_text: flag(|rule| rule.refuses_system_text),
            wants_bare_messages: flag(|rule| rule.wants_bare_messages),
        };
        Self { traits, key_header: last(&rules, |rule| rule.key_header.as_deref()), rules }
    }
}

fn last<T>(rules: &[&'static QuirkRule], given: impl Fn(&'static QuirkRule) -> Option<T>) -> Option<T> {
    rules.iter().rev().find_map(|rule| given(rule))
}

impl QuirkRule {
    /// Returns whether the rule lets a request have this field.
    pub fn allows(&self, field: &str) -> bool {
        let is_in = |names: &Vec<String>| names.iter().any(|name| name == field);
        !is_in(&self.drop) && self.only.as_ref().is_none_or(is_in)
    }

    fn matches(&self, config: &UpstreamConfig, model: &str) -> bool {
        let is_host = |host: &String| {
            let below = config.base_url.host().strip_suffix(host.as_str());
            below.is_some_and(|below| below.is_empty() || below.ends_with('.'))
        };
        let is_model = |ModelPattern(pattern): &ModelPattern| {
            let Some(found) = pattern.find(model) else { return false };
            let version = version_in(&model[found.start()..]).unwrap_or((u32::MAX, 0));
            self.from.is_none_or(|from| version >= from) && self.before.is_none_or(|before| version < before)
        };
        self.host.as_ref().is_none_or(is_host)
            && self.dialect.is_none_or(|dialect| dialect == config.dialect)
            && self.model.as_ref().is_none_or(is_model)
    }
}

/// Returns the first version in a name. `4-5` and `4.5` are one version, and the date in `4-20250514` is none of it.
fn version_in(name: &str) -> Option<Version> {
    let mut words = name.split(['-', '.', '_', ':', '@']).skip_while(|word| short_number(word).is_none());
    let major = short_number(words.next()?)?;
    Some((major, words.next().and_then(short_number).unwrap_or(0)))
}

fn short_number(word: &str) -> Option<u32> {
    let digits = word.strip_suffix('o').unwrap_or(word);
    digits.parse().ok().filter(|_| digits.len() <= 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_read_from_names() {
        for (name, version) in [
            ("claude-3-7-sonnet-latest", Some((3, 7))),
            ("claude-sonnet-4-20250514", Some((4, 0))),
            ("claude-haiku-4.5:nitro", Some((4, 5))),
            ("gpt-4o-mini", Some((4, 0))),
            ("gpt-5.10", Some((5, 10))),
            ("gemini-flash-latest", None),
        ] {
            assert_eq!(version_in(name), version, "{name}");
        }
    }

    #[test]
    fn auto_knows_each_provider() {
        let quirks = |host: &str, model| {
            let config = toml::from_str(&format!("name = 'a'\nbase_url = 'https://{host}/v1'")).unwrap();
            let traits = ProviderQuirks::of(&config, model).traits;
            (traits.marks, traits.cache_key)
        };
        assert_eq!(quirks("openrouter.ai", "anthropic/claude-opus-5"), (Some(Marks::Anthropic), Some("session_id")));
        assert_eq!(quirks("api.openai.com", "gpt-5.6-mini"), (Some(Marks::Openai), Some("prompt_cache_key")));
        assert_eq!(quirks("api.openai.com", "gpt-4o"), (None, Some("prompt_cache_key")));
        assert_eq!(quirks("api.mistral.ai", "mistral-large"), (None, Some("prompt_cache_key")));
        assert_eq!(quirks("notopenrouter.ai", "claude-opus-5"), (None, None));
    }
}

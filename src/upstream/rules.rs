//! Looking up `rules.toml`, the one table of what models and providers accept.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

use crate::chat::{CacheLifetime, LimitField};
use crate::config::{CacheMarks, Dialect, Provider, UpstreamConfig};
use crate::wire::{self, CacheMarkKind, ModelTraits, Prefill, ThinkingControl};

/// A major and a minor number.
type Version = (u32, u32);

/// One row. It matches a call if all of its conditions hold.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ModelRule {
    /// What the inspector names as the cause of a change. It is not translated, so it is a name and no sentence.
    pub who: String,
    /// A condition: the id of the provider that the upstream's address belongs to.
    provider: Option<String>,
    /// A condition: the upstream's dialect.
    dialect: Option<Dialect>,
    /// A condition: a regular expression, tried on the model's name in lower case.
    model: Option<ModelPattern>,
    /// A condition: a regular expression that the model's name must not match.
    unless: Option<ModelPattern>,
    /// A condition: the lowest version in the model's name. One with none, as `gemini-flash-latest`, is the newest.
    from: Option<Version>,
    /// A condition: the first version that no longer matches.
    before: Option<Version>,
    /// A condition: the model thinks in this call.
    while_thinking: bool,

    /// Fields that go by another name.
    pub rename: BTreeMap<String, String>,
    /// Fields that are refused.
    drop: Vec<String>,
    /// If given, every other field is refused.
    only: Option<Vec<String>>,
    /// Two fields that are refused together. The first is kept.
    pub either: Option<[String; 2]>,
    /// The highest value of each field.
    pub at_most: BTreeMap<String, f64>,

    // For each of the rest, the last matching rule that gives it wins.
    /// The values of `reasoning_effort`, from the least. A preset's effort goes only to a model that has some.
    pub efforts: Option<Vec<String>>,
    /// The highest limit that a reply may be given.
    pub max_reply_tokens: Option<usize>,
    /// The name that the limit must go by.
    pub limit_field: Option<LimitField>,
    /// Whether a `tool_choice` that demands a call is refused.
    pub refuses_forced_calls: Option<bool>,
    /// Whether `thinking` with `budget_tokens` is refused.
    pub refuses_thinking_budget: Option<bool>,
    pub refuses_tools_while_thinking: Option<bool>,
    /// Whether a model's switch is thrown by an effort of `none`, and not by `thinking`.
    pub switches_by_effort: Option<bool>,
    /// Whether a mark may ask for an hour.
    pub caches_for_an_hour: Option<bool>,
    /// A header that gets the key too.
    pub key_header: Option<String>,
    /// The path that gives context sizes, if it is not the dialect's usual one.
    pub context_path: Option<String>,
    // These make the `ModelTraits` of the same names.
    marks: Option<CacheMarkKind>,
    cache_key: Option<String>,
    cache_header: Option<String>,
    thinking: Option<ThinkingControl>,
    thinks_by_default: Option<bool>,
    prefill: Option<Prefill>,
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
struct RuleTable {
    dearer_fields: Vec<String>,
    rule: Vec<ModelRule>,
}

static TABLE: LazyLock<RuleTable> =
    LazyLock::new(|| toml::from_str(include_str!("rules.toml")).expect("a test reads the table"));

/// Returns whether a field can make a call cost more than its model's tokens, up to its limit, would.
pub fn raises_the_bill(field: &str) -> bool {
    TABLE.dearer_fields.iter().any(|name| name == field)
}

/// The rules that match one model of one upstream, in order.
pub struct ModelRules(Vec<&'static ModelRule>);

impl ModelRules {
    /// Returns the rules that hold whether or not the model thinks.
    pub fn of(config: &UpstreamConfig, model: &str) -> Self {
        let mut rules = Self::while_thinking(config, model);
        rules.0.retain(|rule| !rule.while_thinking);
        rules
    }

    /// Returns all rules that hold while the model thinks.
    pub fn while_thinking(config: &UpstreamConfig, model: &str) -> Self {
        let model = model.to_ascii_lowercase();
        Self(TABLE.rule.iter().filter(|rule| rule.matches(config, &model)).collect())
    }

    /// Returns each rule.
    pub fn iter(&self) -> impl Iterator<Item = &'static ModelRule> {
        self.0.iter().copied()
    }

    /// Returns whether every rule lets a request have this field.
    pub fn allows(&self, field: &str) -> bool {
        self.iter().all(|rule| rule.allows(field))
    }

    /// Returns the value of the last rule that gives one.
    pub fn last<T>(&self, given: impl Fn(&'static ModelRule) -> Option<T>) -> Option<T> {
        self.0.iter().rev().find_map(|rule| given(rule))
    }

    /// Returns the value of the last rule that gives one, and that rule's `who`.
    pub fn last_with_who<T>(&self, given: impl Fn(&'static ModelRule) -> Option<T>) -> Option<(T, &'static str)> {
        self.last(|rule| Some((given(rule)?, rule.who.as_str())))
    }

    /// Returns what the rules ask of a request's messages. The upstream's `cache_marks` beats them.
    pub fn traits(&self, config: &UpstreamConfig) -> ModelTraits {
        let protocol = wire::protocol(config.dialect);
        let marks = match config.cache_marks {
            CacheMarks::None => None,
            CacheMarks::Anthropic => protocol.cache_marks(Some(CacheMarkKind::Anthropic)),
            CacheMarks::Openai => protocol.cache_marks(Some(CacheMarkKind::Openai)),
            CacheMarks::Auto => protocol.cache_marks(self.last(|rule| rule.marks)),
        };
        let key_of_marks = (marks == Some(CacheMarkKind::Openai)).then_some("prompt_cache_key");
        let is_caching = |_: &&str| config.cache_marks != CacheMarks::None;
        ModelTraits {
            marks,
            cache_lifetime: CacheLifetime::default(),
            cache_key: self.last(|rule| rule.cache_key.as_deref()).or(key_of_marks).filter(is_caching),
            cache_header: self.last(|rule| rule.cache_header.as_deref()).filter(is_caching),
            thinking: self.last(|rule| rule.thinking),
            thinks_by_default: self.last(|rule| rule.thinks_by_default).unwrap_or(false),
            prefill: self.last(|rule| rule.prefill).unwrap_or_default(),
            refuses_system_text: self.last(|rule| rule.refuses_system_text).unwrap_or(false),
            wants_bare_messages: self.last(|rule| rule.wants_bare_messages).unwrap_or(false),
        }
    }
}

impl ModelRule {
    /// Returns whether the rule lets a request have this field.
    pub fn allows(&self, field: &str) -> bool {
        let is_in = |names: &Vec<String>| names.iter().any(|name| name == field);
        !is_in(&self.drop) && self.only.as_ref().is_none_or(is_in)
    }

    fn matches(&self, config: &UpstreamConfig, model: &str) -> bool {
        let is_provider = |id: &String| Provider::at(&config.base_url).is_some_and(|provider| provider.id == *id);
        let is_model = |ModelPattern(pattern): &ModelPattern| {
            let Some(found) = pattern.find(model) else { return false };
            let version = version_in(&model[found.start()..]).unwrap_or((u32::MAX, 0));
            self.from.is_none_or(|from| version >= from) && self.before.is_none_or(|before| version < before)
        };
        self.provider.as_ref().is_none_or(is_provider)
            && self.dialect.is_none_or(|dialect| dialect == config.dialect)
            && self.model.as_ref().is_none_or(is_model)
            && self.unless.as_ref().is_none_or(|ModelPattern(pattern)| !pattern.is_match(model))
    }
}

/// Returns the first version in a name. `4-5`, `v4.5` and `k4p5` are one, and the date in `4-20250514` is none of it.
fn version_in(name: &str) -> Option<Version> {
    let mut words = name.split(['-', '.', '_', ':', '@', 'p']);
    let major = words.find_map(|word| short_number(word.strip_prefix(['k', 'v']).unwrap_or(word)))?;
    Some((major, words.next().and_then(short_number).unwrap_or(0)))
}

fn short_number(word: &str) -> Option<u32> {
    let digits = word.strip_suffix(['o', 'v']).unwrap_or(word);
    if digits.len() <= 2 { digits.parse().ok() } else { None }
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
            ("glm-4.6v", Some((4, 6))),
            ("kimi-k2.5", Some((2, 5))),
            ("kimi-k2-0905-preview", Some((2, 0))),
            ("deepseek-v3p2", Some((3, 2))),
        ] {
            assert_eq!(version_in(name), version, "{name}");
        }
    }

    #[test]
    fn auto_knows_each_provider() {
        let caching = |host: &str, model| {
            let config = toml::from_str(&format!("name = 'a'\nbase_url = 'https://{host}/v1'")).unwrap();
            let traits = ModelRules::of(&config, model).traits(&config);
            (traits.marks, traits.cache_key)
        };
        assert_eq!(
            caching("openrouter.ai", "anthropic/claude-opus-5"),
            (Some(CacheMarkKind::Anthropic), Some("session_id"))
        );
        assert_eq!(caching("api.openai.com", "gpt-5.6-mini"), (Some(CacheMarkKind::Openai), Some("prompt_cache_key")));
        assert_eq!(caching("api.openai.com", "gpt-4o"), (None, Some("prompt_cache_key")));
        assert_eq!(caching("api.mistral.ai", "mistral-large"), (None, Some("prompt_cache_key")));
        assert_eq!(caching("openrouter.ai", "qwen/qwen3-max"), (Some(CacheMarkKind::Anthropic), Some("session_id")));
        assert_eq!(caching("openrouter.ai", "~openai/gpt-latest"), (Some(CacheMarkKind::Openai), Some("session_id")));
        assert_eq!(caching("x.openai.azure.com", "gpt-5.6"), (Some(CacheMarkKind::Openai), Some("prompt_cache_key")));
        assert_eq!(caching("gateway.example", "claude-opus-5"), (Some(CacheMarkKind::Anthropic), None));
        assert_eq!(caching("localhost", "qwen3:8b"), (None, None));
    }

    #[test]
    fn each_rule_names_a_listed_provider() {
        for id in TABLE.rule.iter().filter_map(|rule| rule.provider.as_ref()) {
            assert!(Provider::all().iter().any(|provider| provider.id == *id), "{id}");
        }
    }
}

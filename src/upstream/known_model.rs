//! What is known of one model of one upstream, from the rules and from its answers.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;

use super::context::ContextSize;
use super::rules::ModelRules;
use crate::chat::{CacheLifetime, CacheTerms};
use crate::config::{CacheTtl, UpstreamConfig};
use crate::wire::CacheMarkKind;

/// How many refused formats a model remembers. One that is forgotten costs a refusal, which is free.
const MAX_REFUSED_FORMATS: usize = 64;

/// A model that has been asked for.
pub struct KnownModel {
    pub name: String,
    pub rules: ModelRules,
    pub rules_while_thinking: ModelRules,
    pub context: Arc<ContextSize>,
    thinks_unasked: AtomicBool,
    has_refused_an_hour: AtomicBool,
    /// Hashes of schemas, since a provider may take one and refuse another.
    refused_formats: Mutex<VecDeque<u64>>,
}

impl KnownModel {
    /// Returns a model of which only the rules are known.
    pub fn new(config: &UpstreamConfig, name: &str) -> Self {
        Self {
            name: name.into(),
            rules: ModelRules::of(config, name),
            rules_while_thinking: ModelRules::while_thinking(config, name),
            context: Arc::default(),
            thinks_unasked: AtomicBool::new(false),
            has_refused_an_hour: AtomicBool::new(false),
            refused_formats: Mutex::default(),
        }
    }

    /// Returns whether it has refused structured output with this hash, and answered without.
    pub fn refuses_format(&self, format: u64) -> bool {
        self.refused_formats.lock().contains(&format)
    }

    /// Notes that it has refused structured output with this hash, and answered without.
    pub fn note_refused_format(&self, format: u64) {
        let mut refused = self.refused_formats.lock();
        if !refused.contains(&format) {
            refused.truncate(MAX_REFUSED_FORMATS - 1);
            refused.push_front(format);
        }
    }

    /// Returns how long the upstream keeps this model's prompts.
    pub fn cache_terms(&self, config: &UpstreamConfig) -> CacheTerms {
        if self.rules.traits(config).marks != Some(CacheMarkKind::Anthropic) {
            return CacheTerms::Unknown;
        }
        let offers_an_hour = self.rules.last(|rule| rule.caches_for_an_hour) == Some(true)
            && !self.has_refused_an_hour.load(Ordering::Relaxed);
        match config.cache_ttl {
            CacheTtl::Auto if offers_an_hour => CacheTerms::ByPace,
            CacheTtl::Auto | CacheTtl::FiveMinutes => CacheTerms::Fixed(CacheLifetime::FiveMinutes),
            CacheTtl::OneHour => CacheTerms::Fixed(CacheLifetime::OneHour),
        }
    }

    /// Notes that its upstream has refused a mark that asked for an hour.
    pub fn note_refused_hour(&self) {
        self.has_refused_an_hour.store(true, Ordering::Relaxed);
    }

    /// Returns whether it has shown that it needs room to think where the rules expect none.
    pub fn thinks_unasked(&self) -> bool {
        self.thinks_unasked.load(Ordering::Relaxed)
    }

    /// Notes that it has reached its limit before a word of its answer, in a call that should have had no thinking.
    pub fn note_thinking_unasked(&self) {
        self.thinks_unasked.store(true, Ordering::Relaxed);
    }
}

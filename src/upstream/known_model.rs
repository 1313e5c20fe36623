//! What is known of one model of one upstream, from the rules and from its answers.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::context::ContextSize;
use super::rules::ModelRules;
use crate::config::UpstreamConfig;

/// A model that has been asked for.
pub struct KnownModel {
    pub name: String,
    pub rules: ModelRules,
    pub rules_while_thinking: ModelRules,
    pub context: Arc<ContextSize>,
    thinks_unasked: AtomicBool,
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
        }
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

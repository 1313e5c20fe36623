//! Counters in Prometheus's text format. No label ever holds text from a card or a chat.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::time::Duration;

use parking_lot::Mutex;

use crate::chat::Usage;

const SECONDS_BUCKETS: [f64; 8] = [0.01, 0.1, 0.5, 1.0, 5.0, 15.0, 60.0, 300.0];

#[derive(Default)]
pub struct Metrics(Mutex<Counts>);

#[derive(Default)]
struct Counts {
    begun: u64,
    outcomes: BTreeMap<&'static str, u64>,
    /// Prompt, cached and completion.
    tokens: [u64; 3],
    within: [u64; SECONDS_BUCKETS.len()],
    seconds: f64,
}

impl Metrics {
    pub fn begin(&self) {
        self.0.lock().begun += 1;
    }

    /// `outcome` is `ok` or an error's code.
    pub fn end(&self, outcome: &'static str, took: Duration, usage: Usage) {
        let mut counts = self.0.lock();
        *counts.outcomes.entry(outcome).or_default() += 1;
        let used = [usage.prompt_tokens, usage.cached_tokens, usage.completion_tokens];
        counts.tokens.iter_mut().zip(used).for_each(|(total, used)| *total = total.saturating_add(used.unwrap_or(0)));
        counts
            .within
            .iter_mut()
            .zip(SECONDS_BUCKETS)
            .for_each(|(count, bound)| *count += u64::from(took.as_secs_f64() <= bound));
        counts.seconds += took.as_secs_f64();
    }

    pub fn render(&self) -> String {
        let counts = self.0.lock();
        let ended: u64 = counts.outcomes.values().sum();
        let mut text = String::new();
        let mut family = |name: &str, kind: &str, help: &str, samples: Vec<String>| {
            _ = writeln!(text, "# HELP agentrp_{name} {help}\n# TYPE agentrp_{name} {kind}");
            samples.iter().for_each(|sample| _ = writeln!(text, "agentrp_{name}{sample}"));
        };
        let outcomes = counts.outcomes.iter().map(|(outcome, count)| format!("{{outcome=\"{outcome}\"}} {count}"));
        family("requests_total", "counter", "Chat requests that have ended.", outcomes.collect());
        family("requests_open", "gauge", "Chat requests under way.", vec![format!(" {}", counts.begun - ended)]);
        let tokens = ["prompt", "cached", "completion"]
            .iter()
            .zip(counts.tokens)
            .map(|(kind, count)| format!("{{kind=\"{kind}\"}} {count}"));
        family("tokens_total", "counter", "Tokens, as providers report them.", tokens.collect());
        let buckets = SECONDS_BUCKETS
            .iter()
            .zip(counts.within)
            .map(|(bound, count)| format!("_bucket{{le=\"{bound}\"}} {count}"));
        let totals =
            [format!("_bucket{{le=\"+Inf\"}} {ended}"), format!("_sum {}", counts.seconds), format!("_count {ended}")];
        family(
            "request_seconds",
            "histogram",
            "How long chat requests take, the provider's time included.",
            buckets.chain(totals).collect(),
        );
        text
    }
}

//! Counters for Prometheus. No label ever holds text from a card or a chat.

use std::time::Duration;

use prometheus_client::encoding::prometheus_text;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;

use crate::chat::Spending;

const SECONDS_BUCKETS: [f64; 8] = [0.01, 0.1, 0.5, 1.0, 5.0, 15.0, 60.0, 300.0];

/// Counters that are told apart by one label.
type Labelled = Family<[(&'static str, &'static str); 1], Counter>;

/// What `/metrics` shows.
pub struct Metrics {
    registry: Registry,
    ended: Labelled,
    open: Gauge,
    tokens: Labelled,
    seconds: Histogram,
}

impl Default for Metrics {
    fn default() -> Self {
        let mut metrics = Self {
            registry: Registry::with_prefix("agentrp"),
            ended: Labelled::default(),
            open: Gauge::default(),
            tokens: Labelled::default(),
            seconds: Histogram::new(SECONDS_BUCKETS),
        };
        let registry = &mut metrics.registry;
        registry.register("requests", "Chat requests that have ended", metrics.ended.clone());
        registry.register("requests_open", "Chat requests under way", metrics.open.clone());
        registry.register("tokens", "Tokens, as providers report them", metrics.tokens.clone());
        registry.register("request_seconds", "How long chat requests take, with the provider", metrics.seconds.clone());
        count_tokens(&metrics.tokens, &Spending::default());
        metrics
    }
}

impl Metrics {
    /// Counts a request as under way.
    pub(super) fn begin(&self) {
        self.open.inc();
    }

    /// Counts a request as ended. `outcome` is `ok` or an error's code.
    pub(super) fn end(&self, outcome: &'static str, took: Duration, spending: &Spending) {
        count_tokens(&self.tokens, spending);
        self.seconds.observe(took.as_secs_f64());
        self.ended.get_or_create(&[("outcome", outcome)]).inc();
        self.open.dec();
    }

    /// Returns every counter, in Prometheus's text format.
    pub fn render(&self) -> String {
        let mut text = String::new();
        // Writing to a string cannot fail.
        _ = prometheus_text::encode(&mut text, &self.registry);
        text
    }

    /// Counts the tokens of calls that belong to no request.
    pub fn token_meter(&self) -> impl Fn(&Spending) + Send + Sync + use<> {
        let tokens = self.tokens.clone();
        move |spending| count_tokens(&tokens, spending)
    }
}

fn count_tokens(counters: &Labelled, Spending { usage, unreported_tokens, .. }: &Spending) {
    let kinds = [
        ("prompt", usage.prompt_tokens),
        ("cached", usage.cached_tokens),
        ("cache_write", usage.cache_write_tokens),
        ("completion", usage.completion_tokens),
        ("unreported", Some(*unreported_tokens)),
    ];
    for (kind, tokens) in kinds {
        counters.get_or_create(&[("kind", kind)]).inc_by(tokens.unwrap_or(0));
    }
}

//! The gate that every call to a model passes: what it lets through, and what it charges.

mod crashes;
mod models;
mod property;
mod provider;
mod replies;
mod totals;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::seeded::runner;
use crate::support::*;
use provider::{BillingProvider, Figures, Outcome};

/// At these prices every token costs 1.
const PRICES: &str = "prices = { input = 1e6, output = 1e6 }";

/// A proxy whose default upstream is `openai`, and whose others are `anthropic` and `gemini`.
fn billed_proxy() -> (Proxy, Arc<BillingProvider>) {
    let provider = BillingProvider::start();
    let upstreams = [
        ("openai", "mock-model", "retries = 1"),
        ("anthropic", "claude-sonnet-4-5", "fallback = 'gemini'"),
        ("gemini", "gemini-2.5-flash", ""),
    ];
    let upstreams = upstreams.map(|(name, model, more)| {
        format!(
            "[[upstreams]]\nname = '{name}'\ndialect = '{name}'\nbase_url = 'http://127.0.0.1:{}/{name}'\n\
             api_key = 'sk-host'\nmodel = '{model}'\ncontext_tokens = 200000\n{PRICES}\n{more}\n",
            provider.port
        )
    });
    (Proxy::with_upstreams(Upstream::start(None), "", &upstreams.concat(), &[]), provider)
}

fn ledger(proxy: &Proxy) -> BTreeMap<(String, String), Figures> {
    let mut sums = BTreeMap::<_, Figures>::new();
    for line in proxy.get("ledger")["data"].as_array().unwrap() {
        let [upstream, model] = ["upstream", "model"].map(|name| line[name].as_str().unwrap().to_owned());
        let figures = ["calls", "prompt_tokens", "cached_tokens", "completion_tokens"].map(|name| &line[name]);
        let sum = sums.entry((upstream, model)).or_default();
        *sum = std::array::from_fn(|at| sum[at] + figures[at].as_u64().unwrap());
    }
    sums
}

/// Waits until the ledger is the provider's bill, as it must be once the calls that are under way have ended.
#[track_caller]
fn wait_for_ledger(proxy: &Proxy, provider: &BillingProvider) {
    for _ in 0..1_000 {
        if ledger(proxy) == provider.books.lock().bill {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    assert_eq!(ledger(proxy), provider.books.lock().bill);
}

fn spent(proxy: &Proxy) -> u64 {
    ledger(proxy).values().map(|[_, prompt, _, completion]| prompt + completion).sum()
}

fn ask(proxy: &Proxy, chat: &Chat) -> Response {
    chat.clone().push("user", "Any news?").request(proxy)
}

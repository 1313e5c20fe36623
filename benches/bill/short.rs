//! What each layout costs in stories that never fill their context.

use serde_json::json;

use crate::mixes::Mix;
use crate::prices::Bill;
use crate::support::{Chat, Proxy};
use crate::{meaning, story};

/// Enough that no prompt is cut.
pub const CONTEXT_TOKENS: usize = 1_000_000;
const TURNS: usize = 30;
/// The first is SillyTavern's request, which the others are compared with.
const LAYOUTS: [(&str, &str); 4] = [("authored", "verbatim"), ("cached", "main"), ("append", "main"), ("auto", "main")];

/// Prints each layout's bill. Panics if a prompt of `auto` does not hold the text of `authored`.
pub fn compare(proxy: &Proxy, mixes: &[Mix]) {
    let mut totals = [Bill::default(); LAYOUTS.len()];
    let mut checked = 0;
    println!("| Card, preset, book and regex pack | `authored` | `cached` | `append` | `auto` |");
    println!("|---|---|---|---|---|");
    for mix in mixes {
        let bills = LAYOUTS.map(|(layout, upstream)| {
            let (chat, bill) = play(proxy, mix, layout, upstream);
            if layout == "auto" {
                checked += meaning::check(proxy, &chat, &mix.items(), &[]);
            }
            bill
        });
        println!("| {} | {} |", mix.title, bills.map(|bill| format!("{:.0}", bill.cost(0.1))).join(" | "));
        for (total, bill) in totals.iter_mut().zip(bills) {
            total.fresh += bill.fresh;
            total.cached += bill.cached;
        }
    }
    println!("\n| Layout | Fresh tokens | Cached tokens | Times cheaper, cached at 1/2 | At 1/10 | At 1/50 |");
    println!("|---|---|---|---|---|---|");
    for ((layout, _), total) in LAYOUTS.into_iter().zip(totals) {
        let times = [0.5, 0.1, 0.02].map(|price| format!("{:.2}", totals[0].cost(price) / total.cost(price)));
        println!("| `{layout}` | {:.0} | {:.0} | {} |", total.fresh, total.cached, times.join(" | "));
    }
    println!("\nAll {checked} prompts of `auto` hold the text of `authored`.\n");
}

fn play(proxy: &Proxy, mix: &Mix, layout: &str, upstream: &str) -> (Chat, Bill) {
    let mut chat = story::start(proxy, mix, json!({ "layout": layout, "context_tokens": CONTEXT_TOKENS }), upstream);
    let mut bill = Bill::default();
    let mut earlier = String::new();
    for exchange in story::exchanges(mix, &chat.state(proxy), TURNS) {
        chat.say(proxy, &exchange.line, exchange.reply.as_str());
        let prompt = proxy.upstream.prompt();
        bill.add(&prompt, &earlier);
        earlier = prompt;
        proxy.upstream.requests.lock().clear();
    }
    (chat, bill)
}

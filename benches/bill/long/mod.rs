//! What stories cost that outgrow their context, beside SillyTavern's sliding window.

mod chart;
mod claude;
mod clock;
mod window;

use std::path::Path;

use serde_json::{Value, json};

use crate::mixes::{self, Mix};
use crate::prices::{self, Bill, flattened, tokens};
use crate::support::{Proxy, UPSTREAM_KEY, Upstream};
use crate::{short, story};
use claude::ClaudeCache;
use clock::Clock;

const TURNS: usize = 150;
const CONTEXT_TOKENS: usize = 32_000;
/// The mixes are dealt round to players whose usual pause takes so many seconds.
const PACES: [u64; 3] = [60, 120, 240];
const CACHED_PRICES: [f64; 3] = [0.5, 0.1, 0.02];

/// A proxy whose provider has a model of any name and a Claude, and its clock.
struct Table {
    proxy: Proxy,
    clock: Clock,
}

/// What was sent for one turn.
struct Turn {
    messages: Vec<Value>,
    /// What the chapters that it began cost, in fresh tokens.
    chapters: f64,
    second: u64,
}

/// One side's bills, summed over the mixes.
struct Totals {
    /// After each turn, with no pauses.
    steady: Vec<Bill>,
    /// For each of [`PACES`].
    claude: [f64; PACES.len()],
}

/// Prints the bills, and draws them.
pub fn compare(folder: &Path) {
    let mut table = Table::new();
    let [mut theirs, mut ours] = [(); 2].map(|()| Totals { steady: vec![Bill::default(); TURNS], claude: [0.0; 3] });
    println!("| Card, preset, book and regex pack | SillyTavern | `auto` | On Claude: SillyTavern | `auto` |");
    println!("|---|---|---|---|---|");
    for (number, mix) in mixes::of_folder(&table.proxy, folder).iter().enumerate() {
        let pace = number % PACES.len();
        let auto = json!({ "layout": "auto", "context_tokens": CONTEXT_TOKENS });
        let steady = table.play(mix, auto.clone(), "main", &[0; TURNS]);
        let paused = table.play(mix, auto, "claude", &clock::pauses(PACES[pace], number as u64, TURNS));
        let authored = json!({ "layout": "authored", "context_tokens": short::CONTEXT_TOKENS });
        let mut slid = table.play(mix, authored, "verbatim", &[0; TURNS]);
        let room = steady.iter().map(|turn| tokens(&flattened(&turn.messages))).fold(0.0, f64::max);
        for turn in &mut slid {
            turn.messages = window::slide(std::mem::take(&mut turn.messages), room);
        }

        let plain = [theirs.add_steady(&slid), ours.add_steady(&steady)].map(|bill| bill.cost(0.1));
        let requests: Vec<_> = slid.into_iter().map(|turn| turn.messages).collect();
        let times: Vec<_> = paused.iter().map(|turn| turn.second).collect();
        let claude = [window::cheapest_on_claude(&requests, &times), on_claude(&paused)];
        theirs.claude[pace] += claude[0];
        ours.claude[pace] += claude[1];
        println!("| {} | {:.0} | {:.0} | {:.0} | {:.0} |", mix.title, plain[0], plain[1], claude[0], claude[1]);
    }
    report(&theirs, &ours);
}

fn report(theirs: &Totals, ours: &Totals) {
    println!("\n| Prices | SillyTavern | `auto` | Times cheaper |\n|---|---|---|---|");
    let row = |name: String, [theirs, ours]: [f64; 2]| {
        println!("| {name} | {theirs:.0} | {ours:.0} | {:.2} |", theirs / ours);
    };
    for price in CACHED_PRICES {
        row(format!("Cached at 1/{}", 1.0 / price), [theirs, ours].map(|side| side.steady[TURNS - 1].cost(price)));
    }
    row("Claude".into(), [theirs, ours].map(|side| side.claude.iter().sum()));
    for (pace, seconds) in PACES.into_iter().enumerate() {
        row(format!("Claude, a usual pause of {seconds} s"), [theirs, ours].map(|side| side.claude[pace]));
    }
    let [theirs, ours] = [theirs, ours].map(|side| Vec::from_iter(side.steady.iter().map(|bill| bill.cost(0.1))));
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join("bill.svg");
    std::fs::write(&file, chart::draw(&theirs, &ours)).unwrap();
    println!("\nThe chart is in {}\n", file.display());
}

fn on_claude(turns: &[Turn]) -> f64 {
    let mut cache = ClaudeCache::default();
    turns.iter().map(|turn| cache.charge(&claude::starts(&turn.messages), turn.second) + turn.chapters).sum()
}

impl Table {
    fn new() -> Self {
        let clock = Clock::new();
        let upstream = Upstream::start(None);
        let base_url = format!("http://127.0.0.1:{}/v1", upstream.port);
        let claude = format!(
            "[[upstreams]]\nname = 'claude'\nbase_url = '{base_url}'\napi_key = '{UPSTREAM_KEY}'\nmodel = 'claude-sonnet-4-5'"
        );
        let environment = clock.environment();
        let environment = environment.each_ref().map(|(name, value)| (*name, value.as_str()));
        let proxy = Proxy::against(upstream, &base_url, "", &claude, &environment);
        prices::write_chapters(&proxy);
        Self { proxy, clock }
    }

    /// Plays a turn after each pause.
    fn play(&mut self, mix: &Mix, settings: Value, upstream: &str, pauses: &[u64]) -> Vec<Turn> {
        let Self { proxy, clock } = self;
        let mut chat = story::start(proxy, mix, settings, upstream);
        let mut turns = Vec::new();
        for (exchange, pause) in story::exchanges(mix, &chat.state(proxy), TURNS).iter().zip(pauses) {
            clock.advance(*pause);
            chat.say(proxy, &exchange.line, exchange.reply.as_str());
            let (_, mut request) = proxy.upstream.requests.lock().pop().unwrap();
            let messages = std::mem::take(request["messages"].as_array_mut().unwrap());
            turns.push(Turn { messages, chapters: prices::take_chapters(proxy), second: clock.seconds });
        }
        // The next story opens alike, and must not be taken for this one.
        proxy.admin("DELETE", &format!("sessions/{}", chat.session), b"").ok();
        turns[TURNS - 1].chapters += prices::take_chapters(proxy);
        turns
    }
}

impl Totals {
    /// Adds a story that was played with no pauses, and returns its bill.
    fn add_steady(&mut self, turns: &[Turn]) -> Bill {
        let mut bill = Bill::default();
        let mut earlier = String::new();
        for (turn, total) in turns.iter().zip(&mut self.steady) {
            let prompt = flattened(&turn.messages);
            bill.add(&prompt, &earlier);
            bill.fresh += turn.chapters;
            total.fresh += bill.fresh;
            total.cached += bill.cached;
            earlier = prompt;
        }
        bill
    }
}

//! What a warm turn costs in each set-up, and what a second core adds.

use std::time::{Duration, Instant};

use nix::sched::{CpuSet, sched_getaffinity, sched_setaffinity};
use nix::unistd::Pid;
use serde_json::json;

use crate::content::{Story, card_with_lore};
use crate::support::{Proxy, Upstream};
use crate::wire::{Client, cpu, median, provider, proxy_to};

const PLAYERS: usize = 8;
const TURNS_PER_PLAYER: usize = 400;

/// With `scripts/with-postgres` around it, all of these run on PostgreSQL.
pub fn warm_turns() {
    let base_url = format!("http://127.0.0.1:{}/v1", provider(Duration::ZERO));
    let setups = [("openai", ""), ("anthropic", "dialect = 'anthropic'"), ("gemini", "dialect = 'gemini'")];
    let proxies = setups.map(|(name, upstream)| {
        let proxy = Proxy::against(Upstream::default().into(), &base_url, "", upstream, &[]);
        let model = proxy.chat(&card_with_lore(130), json!({})).model().to_owned();
        (name, proxy, model)
    });
    let mut results = proxies.each_ref().map(|_| (Vec::new(), Duration::ZERO));
    for _ in 0..30 {
        for ((_, proxy, model), (times, spent)) in proxies.iter().zip(&mut results) {
            let mut story = Story::new(model, 188);
            let mut client = Client::of(proxy);
            story.turn(&mut client);
            let before = cpu(&proxy.process);
            times.extend((0..10).map(|_| story.turn(&mut client)));
            *spent += cpu(&proxy.process).saturating_sub(before);
        }
    }
    for ((name, ..), (times, spent)) in proxies.iter().zip(results) {
        let each = spent / times.len() as u32;
        println!("{name:<20} p50 {:>9.1?}   CPU {each:>9.1?}", median(times));
    }
}

/// Turns a second with the proxy, the clients and the provider all on one core, then all on two.
pub fn cores() {
    let this_thread = Pid::from_raw(0);
    let all = sched_getaffinity(this_thread).unwrap();
    let rate_on = |count: usize| {
        let mut chosen = CpuSet::new();
        for core in (0..CpuSet::count()).filter(|&core| all.is_set(core).unwrap()).take(count) {
            chosen.set(core).unwrap();
        }
        // Threads and processes that start from here on inherit it.
        sched_setaffinity(this_thread, &chosen).unwrap();
        turns_a_second()
    };
    let one = rate_on(1);
    let two = rate_on(2);
    sched_setaffinity(this_thread, &all).unwrap();
    println!("{one:.0} turns a second on one core, {two:.0} on two: {:.2}x", two / one);
}

fn turns_a_second() -> f64 {
    let proxy = proxy_to(provider(Duration::ZERO));
    let model = proxy.add(&card_with_lore(130));
    let started = Instant::now();
    std::thread::scope(|scope| {
        for _ in 0..PLAYERS {
            scope.spawn(|| {
                let mut client = Client::of(&proxy);
                for _ in 0..TURNS_PER_PLAYER / 50 {
                    let mut story = Story::new(&model, 150);
                    for _ in 0..50 {
                        story.turn(&mut client);
                    }
                }
            });
        }
    });
    (PLAYERS * TURNS_PER_PLAYER) as f64 / started.elapsed().as_secs_f64()
}

//! Memory and disk.

use std::time::{Duration, Instant};

use serde_json::json;

use crate::content::{Story, card_with_lore};
use crate::support::{Proxy, card, initvar, text_of, wait_until};
use crate::wire::{Client, provider, proxy_to};

const SOAK: Duration = Duration::from_secs(600);

/// `VmRSS` is now and `VmHWM` the peak.
fn megabytes(proxy: &Proxy, measure: &str) -> f64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", proxy.process.id())).unwrap();
    let kilobytes =
        status.lines().find(|line| line.starts_with(measure)).and_then(|line| line.split_whitespace().nth(1));
    kilobytes.unwrap().parse::<f64>().unwrap() * 1024.0 / 1e6
}

/// Needs `ulimit -n` of 8,192 or more.
pub fn memory() {
    for messages in [20, 200] {
        let proxy = proxy_to(provider(Duration::from_millis(60)));
        let model = proxy.add(&card_with_lore(130));
        Story::new(&model, 0).turn(&mut Client::of(&proxy));
        let idle = megabytes(&proxy, "VmRSS");
        let player = |_| {
            let mut story = Story::new(&model, messages - 2);
            let mut client = Client::of(&proxy);
            story.turn(&mut client);
            story.0.fields["stream"] = true.into();
            (story.next_request(), client)
        };
        let players: Vec<_> = (0..1_000).map(player).collect();
        std::thread::scope(|scope| {
            for (request, mut client) in players {
                scope.spawn(move || client.post(&request));
            }
            let metrics = || proxy.call("GET", "/metrics", &[("authorization", "Bearer test-admin-token")], b"").body;
            wait_until(|| String::from_utf8_lossy(&metrics()).contains("agentrp_requests_open 1000"));
        });
        println!(
            "idle {idle:.0} MB; peak with 1,000 streams, each of {messages} messages: {:.0} MB",
            megabytes(&proxy, "VmHWM")
        );
    }
}

pub fn disk() {
    let mut proxy = proxy_to(provider(Duration::ZERO));
    let mut story = Story::new(&proxy.add(&card(&[initvar("hp: 0")], json!({}))), 0);
    let mut client = Client::of(&proxy);
    let mut written = 0;
    story.0.window = 9;
    for _ in 0..1_000 {
        story.turn(&mut client);
        written += story.0.history.iter().rev().take(2).map(|message| text_of(message).len()).sum::<usize>();
    }
    let folder = proxy.database().with_file_name("");
    // The reserve has one size, whatever the data.
    let files = || std::fs::read_dir(&folder).unwrap().flatten().filter(|file| file.file_name() != "reserve");
    let size = || files().map(|file| file.metadata().unwrap().len()).sum::<u64>() as f64;
    let running = size();
    std::process::Command::new("sh").args(["-c", &format!("kill {}", proxy.process.id())]).status().unwrap();
    proxy.process.wait().unwrap();
    println!(
        "{} KB of text; the data folder is {:.2}x that while running, {:.2}x after stopping",
        written / 1000,
        running / written as f64,
        size() / written as f64
    );
}

/// Four players, each beginning a new chat every 50 turns, at about 100 turns a second in all.
pub fn soak() {
    let proxy = proxy_to(provider(Duration::ZERO));
    let model = proxy.add(&card_with_lore(130));
    let started = Instant::now();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                while started.elapsed() < SOAK {
                    let mut story = Story::new(&model, 150);
                    let mut client = Client::of(&proxy);
                    for _ in 0..50 {
                        let took = story.turn(&mut client);
                        std::thread::sleep(Duration::from_millis(40).saturating_sub(took));
                    }
                }
            });
        }
        for minute in 1..=10 {
            std::thread::sleep(SOAK / 10);
            println!("minute {minute}: {:.0} MB", megabytes(&proxy, "VmRSS"));
        }
    });
}

//! What one request costs, beside the peers.

use std::process::Child;
use std::time::Duration;

use crate::content::{Story, card_with_lore};
use crate::peers;
use crate::wire::{CHUNKS, Client, cpu, median, provider, proxy_to};

struct Contender<'a> {
    name: &'a str,
    client: Client,
    process: &'a Child,
    times: Vec<Duration>,
    cpu: Duration,
}

impl<'a> Contender<'a> {
    fn new(name: &'a str, client: Client, process: &'a Child) -> Self {
        Self { name, client, process, times: Vec::new(), cpu: Duration::ZERO }
    }

    /// Gives the answers. CPU is read around the whole batch, so that work done after an answer counts too.
    fn measure<T>(&mut self, batch: impl FnOnce(&mut Client) -> Vec<(Duration, T)>) -> Vec<T> {
        let before = cpu(self.process);
        let (times, answers): (Vec<_>, _) = batch(&mut self.client).into_iter().unzip();
        self.cpu += cpu(self.process).saturating_sub(before);
        self.times.extend(times);
        answers
    }

    fn cpu_each(&self) -> Duration {
        self.cpu / self.times.len() as u32
    }
}

/// Each round plays ten turns of a chat of about 200 messages, then sends the same bodies to everyone else.
pub fn warm_turn() {
    let port = provider(Duration::ZERO);
    let proxy = proxy_to(port);
    let peers = peers::start(port);
    let model = proxy.add(&card_with_lore(130));
    let mut ours = Contender::new("agentrp-proxy", Client::of(&proxy), &proxy.process);
    let mut others: Vec<_> =
        peers.iter().map(|peer| Contender::new(peer.name, Client::to(peer.port), &peer.process)).collect();
    let mut client = Client::to(port);
    let mut direct = Vec::new();
    let mut size = 0;
    for _ in 0..100 {
        let mut story = Story::new(&model, 188);
        story.turn(&mut ours.client);
        let mut turn = |client: &mut Client| {
            let body = story.next_request();
            let (took, answer) = client.post(&body);
            story.hear(&answer);
            (took, body)
        };
        let bodies = ours.measure(|client| (0..10).map(|_| turn(client)).collect());
        // Building a body takes the client a while, so the others get a pause of the same kind.
        let paced = |client: &mut Client, body: &String| {
            std::hint::black_box(story.0.body().to_string());
            client.post(body)
        };
        for other in &mut others {
            other.client.post(&bodies[0]);
            other.measure(|client| bodies.iter().map(|body| paced(client, body)).collect());
        }
        direct.extend(bodies.iter().map(|body| paced(&mut client, body).0));
        size = bodies[5].len();
    }
    let direct = median(direct);
    println!("{} KB requests; direct p50 {direct:.0?}", size / 1000);
    for contender in others.iter().chain([&ours]) {
        println!(
            "{:<14} added p50 {:>9.1?}   CPU {:>9.1?}",
            contender.name,
            median(contender.times.clone()).saturating_sub(direct),
            contender.cpu_each()
        );
    }
}

pub fn paced_stream() {
    let port = provider(Duration::from_millis(5));
    let proxy = proxy_to(port);
    let peers = peers::start(port);
    let mut story = Story::new(&proxy.add(&card_with_lore(130)), 198);
    story.0.fields["stream"] = true.into();
    let body = story.next_request();
    let mut contenders: Vec<_> =
        peers.iter().map(|peer| Contender::new(peer.name, Client::to(peer.port), &peer.process)).collect();
    contenders.push(Contender::new("agentrp-proxy", Client::of(&proxy), &proxy.process));
    for contender in &mut contenders {
        contender.client.post(&body);
    }
    for _ in 0..8 {
        for contender in &mut contenders {
            // LiteLLM closes a connection that waits for the others' turns.
            contender.client = contender.client.reconnected();
            contender.measure(|client| vec![client.post(&body)]);
        }
    }
    for contender in &contenders {
        println!("{:<14} CPU for {CHUNKS} chunks {:>9.2?}", contender.name, contender.cpu_each());
    }
}

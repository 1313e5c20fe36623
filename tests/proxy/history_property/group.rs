//! Any mix of moves keeps the history and the state of a group of two, whose every round has a part from each.

use std::cell::RefCell;

use proptest::prelude::*;
use serde_json::json;

use super::{language_at, runner};
use crate::support::*;

const NAMES: [&str; 2] = ["Mira", "Oren"];

#[derive(Debug, Clone, Copy)]
enum Move {
    Send,
    /// The client hangs up in the second part.
    SendAndStop,
    Regenerate,
    /// Edits one part of the last round, and sends.
    Edit(usize),
    Continue,
    Window(usize),
    Restart,
}

/// One part of a round: the words that it shows, and the health that it took.
#[derive(Clone)]
struct Part {
    words: String,
    damage: i64,
    /// What it will take once it is finished.
    owed: i64,
}

struct Player {
    chat: Chat,
    rounds: Vec<[Part; 2]>,
    counter: i64,
}

impl Player {
    fn words(&mut self) -> String {
        self.counter += 1;
        let mut random = fastrand::Rng::with_seed(self.counter as u64);
        format!("W{}.", (0..20).map(|_| random.lowercase()).collect::<String>())
    }

    /// Returns a new part, and its text as the model writes it.
    fn part(&mut self) -> (Part, String) {
        let part = Part { words: self.words(), damage: self.counter, owed: 0 };
        let raw = format!("{}<UpdateVariable>_.add('hp', -{});</UpdateVariable> And", part.words, part.damage);
        (part, raw)
    }

    fn answer(&mut self, proxy: &Proxy, is_stopped: bool) {
        let (first, raw) = self.part();
        proxy.upstream.will(&*raw);
        let (mut second, raw) = self.part();
        if is_stopped {
            let held = self.chat.stop_after(proxy, &format!("{raw} so"), "And so");
            self.chat.push("assistant", held);
            second.owed = std::mem::take(&mut second.damage);
        } else {
            proxy.upstream.will(&*raw);
            self.chat.reply(proxy);
        }
        let wanted: Vec<_> = self.rounds.iter().flatten().chain([&first]).map(|part| part.words.as_str()).collect();
        let prompt = proxy.upstream.prompt();
        let told: Vec<_> =
            regex::Regex::new(r"W[a-z]{20}\.").unwrap().find_iter(&prompt).map(|words| words.as_str()).collect();
        assert_eq!(told, wanted);
        self.rounds.push([first, second]);
    }

    fn send(&mut self, proxy: &Proxy, is_stopped: bool) {
        self.chat.push("user", format!("Line {}.", self.counter));
        self.answer(proxy, is_stopped);
    }

    fn make(&mut self, proxy: &mut Proxy, chosen: Move) {
        match chosen {
            Move::Send | Move::SendAndStop => self.send(proxy, matches!(chosen, Move::SendAndStop)),
            Move::Regenerate => {
                self.chat.history.pop();
                self.rounds.pop();
                self.answer(proxy, false);
            }
            Move::Edit(which) => {
                let words = self.words();
                let old = std::mem::replace(&mut self.rounds.last_mut().unwrap()[which].words, words.clone());
                let last = &mut self.chat.history.last_mut().unwrap()["content"];
                *last = last.as_str().unwrap().replace(&old, &words).into();
                self.send(proxy, false);
            }
            Move::Continue => {
                self.chat.continue_with(
                    proxy,
                    &format!(" more {}<UpdateVariable>_.add('hp', -1);</UpdateVariable>", self.counter),
                );
                let last = &mut self.rounds.last_mut().unwrap()[1];
                last.damage += 1 + std::mem::take(&mut last.owed);
            }
            Move::Window(window) => self.chat.window = window,
            Move::Restart => proxy.restart(),
        }
        let hp = 5_000 - self.rounds.iter().flatten().map(|part| part.damage).sum::<i64>();
        assert_eq!(self.chat.state(proxy)["hp"], hp);
    }
}

#[test]
fn any_mix_of_moves_keeps_a_groups_history_and_shared_state() {
    let moves = prop_oneof![
        4 => Just(Move::Send),
        2 => Just(Move::SendAndStop),
        2 => Just(Move::Regenerate),
        3 => (0..2_usize).prop_map(Move::Edit),
        2 => Just(Move::Continue),
        1 => (4..9_usize).prop_map(Move::Window),
        1 => Just(Move::Restart),
    ];
    let proxy = Proxy::start();
    let members =
        NAMES.map(|name| json!({ "card": proxy.add(&card(&[initvar("hp: 5000")], json!({ "name": name }))) }));
    proxy.put("profiles/pair", &json!({ "members": members, "group": { "order": "list" } }));
    let proxy = RefCell::new(proxy);
    let outcome = runner(30).run(&prop::collection::vec(moves, 1..14), |walk| {
        let proxy = &mut *proxy.borrow_mut();
        proxy.upstream.answers.lock().clear();
        let mut player = Player { chat: Chat::new("pair"), rounds: Vec::new(), counter: 0 };
        player.chat.fields["user"] = fastrand::u64(..).to_string().into();
        player.chat.command(proxy, "start");
        for (step, chosen) in [Move::Send].into_iter().chain(walk).chain([Move::Send]).enumerate() {
            player.chat.headers = vec![language_at(step)];
            player.make(proxy, chosen);
        }
        Ok(())
    });
    outcome.unwrap();
}

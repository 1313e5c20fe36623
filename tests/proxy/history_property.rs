//! Whatever a player does, the model gets the history that the player means, and the state that goes with it.

use std::cell::RefCell;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::json;

use crate::support::*;

#[derive(Debug, Clone)]
enum Move {
    Send,
    /// The same words as on other turns.
    SendAgain,
    Regenerate,
    Continue,
    /// A reply that is cut off part-way.
    Fail,
    Edit(usize),
    /// Goes back this many turns.
    Rewind(usize),
    /// The client sends only this many messages from now on.
    Cut(usize),
    Command,
    Restart,
}

/// One message as the player means it.
#[derive(Clone)]
struct Line {
    shown: String,
    raw: String,
    hp: i64,
}

struct Player<'a> {
    proxy: &'a mut Proxy,
    chat: Chat,
    story: Vec<Line>,
    counter: usize,
}

impl Player<'_> {
    fn words(&mut self) -> String {
        self.counter += 1;
        format!("Words {} of {}.", self.counter, self.chat.model())
    }

    fn hp(&self) -> i64 {
        self.story.last().unwrap().hp
    }

    /// The positions in the client's history of the story's messages.
    fn positions(&self) -> Vec<usize> {
        let is_command = |at: usize| text_of(&self.chat.history[at]) == "/rp state";
        (1..self.chat.history.len()).filter(|at| !is_command(*at) && !is_command(at - 1)).collect()
    }

    fn say(&mut self, text: String) {
        self.chat.push("user", text.as_str());
        self.story.push(Line { shown: text.clone(), raw: text, hp: self.hp() });
    }

    fn answer(&mut self, fails: bool) {
        let (shown, hp) = (self.words(), self.hp() - i64::from(!fails));
        let raw = format!("{shown}<UpdateVariable>_.add('hp', -1);</UpdateVariable>");
        self.proxy.upstream.will(if fails {
            Answer::Events(vec![Answer::delta(json!({ "content": raw }))])
        } else {
            Answer::Text(raw.clone())
        });
        assert_eq!(self.chat.reply(self.proxy), shown);
        self.check_prompt();
        self.story.push(Line { shown, raw, hp });
        assert_eq!(self.chat.state(self.proxy)["hp"], hp);
    }

    fn check_prompt(&self) {
        let spoken = self.proxy.upstream.messages().into_iter().filter(|message| message["role"] != "system");
        assert_eq!(
            spoken.map(|message| text_of(&message)).collect::<Vec<_>>(),
            self.story.iter().map(|line| &*line.raw).collect::<Vec<_>>()
        );
    }

    fn keep(&mut self, lines: usize) {
        self.chat.history.truncate(self.positions()[lines - 1] + 1);
        self.story.truncate(lines);
    }

    fn make(&mut self, chosen: &Move) {
        let length = self.story.len();
        match *chosen {
            Move::Send | Move::SendAgain | Move::Fail => {
                let text = if matches!(chosen, Move::SendAgain) { "Go on.".into() } else { self.words() };
                self.say(text);
                self.answer(matches!(chosen, Move::Fail));
            }
            Move::Regenerate if length > 1 => {
                self.keep(length - 1);
                self.answer(false);
            }
            Move::Continue if length > 1 && self.story[length - 1].hp < self.story[length - 2].hp => {
                self.keep(length);
                let more = self.words();
                self.chat.continue_with(self.proxy, &more);
                self.check_prompt();
                let last = self.story.last_mut().unwrap();
                (last.raw, last.shown) = (format!("{}{more}", last.raw), format!("{}{more}", last.shown));
            }
            // Only what the next request will carry can be edited, and a reply above it must stay to be known by.
            Move::Edit(back)
                if back + 1 < length
                    && self.positions()[length - 2 - back] + self.chat.window > self.chat.history.len() + 4 =>
            {
                let (at, position) = (length - 1 - back, self.positions()[length - 1 - back]);
                let text = format!("{} Edited.", self.story[at].shown);
                self.chat.history[position]["content"] = text.as_str().into();
                self.story[at] = Line { shown: text.clone(), raw: text, hp: self.story[at].hp };
                self.make(&Move::Send);
            }
            Move::Rewind(turns) if 2 * turns < length => self.keep(length - 2 * turns),
            Move::Cut(window) => self.chat.window = window,
            Move::Command => drop(self.chat.command(self.proxy, "state")),
            Move::Restart => self.proxy.restart(),
            _ => {}
        }
    }
}

#[test]
fn any_mix_of_moves_gives_the_history_that_the_player_means() {
    let moves = prop_oneof![
        4 => Just(Move::Send),
        2 => Just(Move::SendAgain),
        3 => Just(Move::Regenerate),
        1 => Just(Move::Continue),
        1 => Just(Move::Fail),
        4 => (0..6_usize).prop_map(Move::Edit),
        1 => (1..3_usize).prop_map(Move::Rewind),
        1 => (3..12_usize).prop_map(Move::Cut),
        1 => Just(Move::Command),
        1 => Just(Move::Restart),
    ];
    let proxy = RefCell::new(Proxy::start());
    let config = Config { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(&prop::collection::vec(moves, 1..20), |moves| {
        let proxy = &mut *proxy.borrow_mut();
        proxy.upstream.answers.lock().clear();
        let chat = Chat {
            window: 1_000,
            ..proxy.started(&card(&[initvar("hp: 50")], json!({})), json!({})).through("verbatim")
        };
        let greeting = Line { shown: String::new(), raw: "Come in, Sam.".into(), hp: 50 };
        let session = chat.session.clone();
        let mut player = Player { proxy, chat, story: vec![greeting], counter: 0 };
        moves.iter().chain([&Move::Send]).for_each(|chosen| player.make(chosen));
        prop_assert_eq!(player.chat.session, session);
        Ok(())
    });
    outcome.unwrap();
}

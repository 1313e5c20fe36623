//! In a story that has outgrown its context, nothing that is gone is told, and nothing else stays untold.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::time::Duration;

use proptest::prelude::*;
use serde_json::{Value, json};

use super::runner;
use crate::support::*;

const LABEL: &str = r"\bL\d+x";

/// Places are taken modulo the story's length.
#[derive(Debug, Clone, Copy)]
enum Move {
    Send,
    Regenerate,
    Edit(usize),
    /// Deletes so many exchanges.
    Delete(usize, usize),
    DeleteOpening,
    Hide(usize),
    Unhide,
    RewordOnStage(usize),
    Restart,
}

/// One message as the client holds it, and the label in what the model is to read of it.
struct Line {
    held: String,
    label: String,
    is_hidden: bool,
}

struct Story {
    chat: Chat,
    lines: Vec<Line>,
    has_opening: bool,
    counter: usize,
}

impl Story {
    fn label(&mut self) -> String {
        self.counter += 1;
        format!("L{}x", self.counter)
    }

    fn text(label: &str) -> String {
        let mut random = fastrand::Rng::with_seed(label.bytes().fold(0, |sum, byte| sum * 131 + u64::from(byte)));
        let words = (0..40).map(|_| (0..7).map(|_| random.lowercase()).collect::<String>());
        format!("{label} {}.", words.collect::<Vec<_>>().join(" "))
    }

    fn make(&mut self, proxy: &mut Proxy, chosen: Move) {
        let exchanges = self.lines.len() / 2;
        let place = |place: usize| place % (2 * exchanges);
        match chosen {
            Move::Send => {}
            Move::Regenerate => {
                self.lines.pop();
                return self.answer(proxy);
            }
            Move::Edit(at) => {
                let label = self.label();
                let line = &mut self.lines[place(at)];
                let old = found(LABEL, &line.held).remove(0);
                line.held = line.held.replace(&old, &label);
                line.label = label;
            }
            Move::Delete(at, count) if exchanges > count + 3 => {
                let first = 1 + at % (exchanges - count - 1);
                self.lines.drain(2 * first..2 * (first + count));
            }
            Move::DeleteOpening if self.has_opening => {
                self.has_opening = false;
                self.lines.drain(..2);
            }
            Move::Hide(at) => {
                let line = &mut self.lines[place(at)];
                line.is_hidden = true;
                self.chat.command_on_stage(proxy, &format!("hide {}", line.label));
            }
            Move::Unhide => {
                self.chat.command_on_stage(proxy, "unhide");
                for line in &mut self.lines {
                    line.is_hidden = false;
                }
            }
            Move::RewordOnStage(at) => {
                let label = self.label();
                let node = &self.chat.staged(proxy)[1 + place(at)]["node"];
                self.chat.act(proxy, &json!({ "rewrite": { "node": node, "text": Self::text(&label) } })).ok();
                self.lines[place(at)].label = label;
            }
            Move::Restart => proxy.restart(),
            Move::Delete(..) | Move::DeleteOpening => {}
        }
        let label = self.label();
        self.lines.push(Line { held: Self::text(&label), label, is_hidden: false });
        self.answer(proxy);
    }

    fn answer(&mut self, proxy: &Proxy) {
        self.chat.history.clear();
        for (line, role) in self.lines.iter().zip(["user", "assistant"].into_iter().cycle()) {
            self.chat.push(role, line.held.as_str());
        }
        let label = self.label();
        proxy.upstream.will(&*Self::text(&label));
        let held = self.chat.reply(proxy);
        assert_eq!(&told(proxy) - &self.readable(), BTreeSet::new(), "told, though gone");
        self.lines.push(Line { held, label, is_hidden: false });
    }

    fn readable(&self) -> BTreeSet<String> {
        self.lines.iter().filter(|line| !line.is_hidden).map(|line| line.label.clone()).collect()
    }
}

fn told(proxy: &Proxy) -> BTreeSet<String> {
    found(LABEL, &proxy.upstream.prompt()).into_iter().collect()
}

/// Lists the labels in what it is asked to sum up or merge.
fn chapter(request: &Value) -> Answer {
    let brief = text_of(&request["messages"][1]);
    Answer::Text(format!("{}.", found(LABEL, brief.split_once("<text>").unwrap().1).join(" ")))
}

#[test]
fn chapters_follow_any_edits_of_the_messages_that_they_cover() {
    let proxy = RefCell::new(Proxy::with("", "context_tokens = 4000"));
    proxy.borrow().upstream.does_chores(chapter);
    let moves = prop_oneof![
        4 => Just(Move::Send),
        1 => Just(Move::Regenerate),
        3 => any::<usize>().prop_map(Move::Edit),
        3 => (any::<usize>(), 1..4_usize).prop_map(|(at, count)| Move::Delete(at, count)),
        1 => Just(Move::DeleteOpening),
        2 => any::<usize>().prop_map(Move::Hide),
        1 => Just(Move::Unhide),
        2 => any::<usize>().prop_map(Move::RewordOnStage),
        1 => Just(Move::Restart),
    ];
    let outcome = runner(6).run(&prop::collection::vec(moves, 1..16), |walk| {
        let proxy = &mut *proxy.borrow_mut();
        let chat = proxy.chat(&plain_card(), json!({ "memory": { "recall_tokens": 0 } }));
        let first = Line { held: Story::text("L0x"), label: "L0x".into(), is_hidden: false };
        let mut story = Story { chat, lines: vec![first], has_opening: true, counter: 0 };
        story.answer(proxy);
        for chosen in [Move::Send; 30].into_iter().chain(walk) {
            story.make(proxy, chosen);
        }
        assert!(story.chat.admin(proxy, "GET", "memory", &Value::Null)["cut"].as_u64().unwrap() > 0);
        let due = story.readable();
        // Chapters are written in the background, and a backlog with pauses.
        let is_all_told = (0..100).any(|_| {
            std::thread::sleep(Duration::from_millis(100));
            story.make(proxy, Move::Send);
            due.is_subset(&told(proxy))
        });
        assert!(is_all_told, "untold: {:?}", &due - &told(proxy));
        Ok(())
    });
    outcome.unwrap();
}

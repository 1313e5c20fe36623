//! Any mix of choices, dice, redo, undo and saves keeps a tracked story and its state right.

use std::cell::RefCell;
use std::collections::BTreeMap;

use proptest::prelude::*;
use serde_json::{Value, json};

use super::{language_at, runner};
use crate::support::*;

/// What the tracker adds for a reply is the number in its label.
const REPLY: &str = r"\bR\d+x";
const LABEL: &str = r"\b[LRC]\d+x";
const CHOICE: &str = r"\bC\d+x";
const ROLL: &str = r"1d1000 = \d+";
/// The tracker fails on a story that ends with this.
const HARD_TO_READ: &str = "Hmm.";

#[derive(Debug, Clone, Copy)]
enum Move {
    /// A request that a regenerate sends again.
    Ask(Request),
    Regenerate,
    /// Goes back to the answer that the last regenerate replaced.
    SwipeBack,
    /// Deletes the client's last exchange.
    Delete,
    /// Edits a message, counted back from the last, and sends.
    Edit(usize),
    Continue,
    /// The client hangs up while the model writes.
    Stop,
    OnStage(Request),
    Window(usize),
    Restart,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Request {
    Line,
    LineThatTrackerMisses,
    Choice(usize),
    Roll,
    RollForAction,
    Redo,
    Undo(usize),
    Save(usize),
    Load(usize),
    Set,
}

/// A line with its reply, and the game after both.
#[derive(Clone, Default)]
struct Exchange {
    line: String,
    reply: String,
    roll: Option<String>,
    gold: i64,
    /// What the tracker has yet to add.
    unread: i64,
}

/// Where the client's last request began, for a regenerate.
#[derive(Clone)]
struct LastRequest {
    request: Request,
    story: Vec<Exchange>,
    rolled: Vec<String>,
}

struct Player {
    chat: Chat,
    story: Vec<Exchange>,
    saves: BTreeMap<usize, Vec<Exchange>>,
    last: Option<LastRequest>,
    /// The answer that the last one replaced, with its story.
    swiped: Option<(Value, Vec<Exchange>)>,
    counter: i64,
}

fn number_in(label: &str) -> i64 {
    label[1..label.len() - 1].parse().unwrap()
}

/// Adds the replies that it is shown to the gold that it is shown, so that one read twice or never would show.
fn track(request: &Value) -> Answer {
    let case = text_of(request["messages"].as_array().unwrap().last().unwrap());
    let (state, story) = case.split_once("<story>").unwrap();
    if story.contains(&format!("{HARD_TO_READ}\n</story>")) {
        return Answer::Status(404, "{}".into());
    }
    let gold: i64 = found(r#""gold":\d+"#, state)[0][r#""gold":"#.len()..].parse().unwrap();
    let numbers: Vec<_> = found(REPLY, story).iter().map(|label| number_in(label)).collect();
    let choices = [1, 2].map(|place| format!("I take C{}{place}x.", numbers.last().unwrap_or(&0)));
    Answer::Text(json!({ "changes": { "gold": gold + numbers.iter().sum::<i64>() }, "choices": choices }).to_string())
}

impl Player {
    /// Returns a new label, with words that no other message has.
    fn words(&mut self, kind: char) -> (String, String) {
        self.counter += 1;
        let mut random = fastrand::Rng::with_seed(self.counter as u64);
        let label = format!("{kind}{}x", self.counter);
        let words = format!("{label} {}.", (0..24).map(|_| random.lowercase()).collect::<String>());
        (label, words)
    }

    fn newest(&self) -> Exchange {
        self.story.last().cloned().unwrap_or_default()
    }

    /// Returns the choices that end the client's last message.
    fn offered(&self) -> Vec<String> {
        found(CHOICE, &text_of(self.chat.history.last().unwrap()))
    }

    fn is_possible(&self, request: Request) -> bool {
        match request {
            Request::Choice(place) => place < self.offered().len() && self.last.is_some(),
            Request::LineThatTrackerMisses => self.newest().unread == 0,
            Request::Set => self.newest().unread == 0 && self.newest().reply.starts_with('R'),
            _ => true,
        }
    }

    fn text_of(&mut self, request: Request) -> String {
        match request {
            Request::Line | Request::LineThatTrackerMisses => self.words('L').1,
            Request::Choice(place) => (place + 1).to_string(),
            Request::Roll => "/rp roll 1d1000".into(),
            Request::RollForAction => format!("/rp roll 1d1000 vs 500 {}", self.words('L').1),
            Request::Redo => "/rp redo".into(),
            Request::Undo(count) => format!("/rp undo {count}"),
            Request::Save(slot) => format!("/rp save slot {slot}"),
            Request::Load(slot) => format!("/rp load slot {slot}"),
            Request::Set => format!("/rp set gold {}", 1_000 * number_in(&self.words('L').0)),
        }
    }

    /// Makes the story what a request should make it, and has the model ready. Returns whether that is to write.
    fn expect(&mut self, proxy: &Proxy, request: Request, text: &str) -> bool {
        let (line, roll) = match request {
            Request::Line | Request::LineThatTrackerMisses | Request::RollForAction | Request::Choice(_) => {
                (found(LABEL, text).remove(0), None)
            }
            Request::Redo => match self.story.pop() {
                Some(older) => (older.line, older.roll),
                None => return false,
            },
            other => {
                match other {
                    Request::Undo(count) => self.story.truncate(self.story.len().saturating_sub(count)),
                    Request::Save(slot) => _ = self.saves.insert(slot, self.story.clone()),
                    Request::Load(slot) => self.story = self.saves.get(&slot).unwrap_or(&self.story).clone(),
                    Request::Set => self.story.last_mut().unwrap().gold = found(r"\d+", text)[0].parse().unwrap(),
                    _ => {}
                }
                return false;
            }
        };
        let (reply, words) = self.words('R');
        let Exchange { gold, unread, .. } = self.newest();
        let due = unread + number_in(&reply);
        let is_missed = request == Request::LineThatTrackerMisses;
        proxy.upstream.will(&*if is_missed { format!("{words} {HARD_TO_READ}") } else { words });
        let (gold, unread) = if is_missed { (gold, due) } else { (gold + due, 0) };
        self.story.push(Exchange { line, reply, roll, gold, unread });
        true
    }

    /// Sends the client's history, which ends with this request. Returns the rolls in the answer.
    fn answer(&mut self, proxy: &Proxy, request: Request) -> Vec<String> {
        let story = self.story.clone();
        let [.., before, sent] = self.chat.history.as_slice() else { unreachable!() };
        let meant = match request {
            Request::Choice(place) => found(CHOICE, &text_of(before)).remove(place),
            _ => text_of(sent),
        };
        let is_written = self.expect(proxy, request, &meant);
        let rolled = found(ROLL, &self.chat.reply(proxy));
        if request == Request::RollForAction {
            self.story.last_mut().unwrap().roll = Some(rolled[0].clone());
        }
        if is_written {
            self.check_prompt(proxy);
            assert_eq!(self.offered().len(), if request == Request::LineThatTrackerMisses { 0 } else { 2 });
        }
        self.last = Some(LastRequest { request, story, rolled: rolled.clone() });
        rolled
    }

    fn ask(&mut self, proxy: &Proxy, request: Request) {
        let text = self.text_of(request);
        self.chat.push("user", text);
        self.answer(proxy, request);
    }

    fn regenerate(&mut self, proxy: &Proxy) {
        let Some(LastRequest { request, story, rolled }) = self.last.take() else { return };
        self.swiped = Some((self.chat.history.pop().unwrap(), std::mem::replace(&mut self.story, story)));
        assert_eq!(self.answer(proxy, request), rolled, "a regenerate rolls nothing anew");
    }

    fn on_stage(&mut self, proxy: &Proxy, request: Request) {
        let text = self.text_of(request);
        let is_written = self.expect(proxy, request, &text);
        if text.starts_with("/rp") {
            self.chat.act(proxy, &json!({ "command": { "text": text } })).ok();
        } else {
            self.chat.act(proxy, &json!({ "say": { "role": "user", "text": text } })).ok();
            self.chat.act(proxy, &json!({ "trigger": {} })).ok();
        }
        if is_written {
            self.check_prompt(proxy);
        }
        self.last = None;
    }

    fn edit(&mut self, proxy: &Proxy, back: usize) {
        let Some(place) = self.chat.history.len().checked_sub(back + 1).filter(|_| back + 5 <= self.chat.window) else {
            return;
        };
        let held = text_of(&self.chat.history[place]);
        let label = found(r"\b[LR]\d+x", &held).into_iter().next();
        let Some(label) = label.filter(|label| held.starts_with(label)) else { return };
        self.counter += 1;
        let edited = format!("{label} E{}", self.counter);
        self.chat.history[place]["content"] = held.replacen(&label, &edited, 1).into();
        self.ask(proxy, Request::Line);
        let is_in_story = self.story.iter().any(|exchange| exchange.line == label || exchange.reply == label);
        assert_eq!(proxy.upstream.prompt().contains(&edited), is_in_story, "{edited}");
    }

    fn stop(&mut self, proxy: &Proxy) {
        let (line, words) = self.words('L');
        // A choice's label, for which the tracker adds nothing.
        let (reply, written) = self.words('C');
        self.chat.push("user", words);
        let held = self.chat.stop_after(proxy, &format!("{written} And so"), "And so");
        self.chat.push("assistant", held);
        self.story.push(Exchange { line, reply, roll: None, ..self.newest() });
        self.last = None;
    }

    /// Makes the move, unless the story has no place for it.
    fn make(&mut self, proxy: &mut Proxy, chosen: Move) {
        let swiped = self.swiped.take();
        let last_request = self.last.as_ref().map(|last| last.request);
        match chosen {
            Move::Ask(request) if self.is_possible(request) => self.ask(proxy, request),
            Move::Regenerate => self.regenerate(proxy),
            Move::SwipeBack => {
                let Some((answer, story)) = swiped else { return };
                *self.chat.history.last_mut().unwrap() = answer;
                self.story = story;
                self.ask(proxy, Request::Line);
            }
            Move::Delete if last_request.is_some_and(|request| !matches!(request, Request::Set)) => {
                self.chat.history.truncate(self.chat.history.len() - 2);
                self.story = self.last.take().unwrap().story;
                self.ask(proxy, Request::Line);
            }
            Move::Edit(back) => self.edit(proxy, back),
            Move::Continue if last_request == Some(Request::Line) => {
                let more = format!(" And then {}.", self.counter);
                self.chat.continue_with(proxy, &more);
                self.last = None;
            }
            Move::Stop if self.newest().unread == 0 => self.stop(proxy),
            Move::OnStage(request) if self.is_possible(request) => self.on_stage(proxy, request),
            Move::Window(window) => self.chat.window = window,
            Move::Restart => {
                let calls = proxy.upstream.chores.lock().len();
                proxy.restart();
                self.chat.state(proxy);
                assert_eq!(proxy.upstream.chores.lock().len(), calls, "what was recorded is not asked again");
            }
            _ => {}
        }
        assert_eq!(self.chat.state(proxy)["gold"], self.newest().gold);
    }

    /// The model has read the story up to the newest line, with each roll, and no command or choice that was not taken.
    fn check_prompt(&self, proxy: &Proxy) {
        let prompt = proxy.upstream.prompt();
        let mut wanted: Vec<_> = self.story.iter().flat_map(|exchange| [&*exchange.line, &exchange.reply]).collect();
        wanted.pop();
        assert_eq!(found(LABEL, &prompt), wanted);
        assert_eq!(found(ROLL, &prompt), Vec::from_iter(self.story.iter().filter_map(|one| one.roll.clone())));
        assert!(!prompt.contains("/rp"), "{prompt}");
    }
}

fn moves() -> impl Strategy<Value = Move> {
    use Request::{Choice, Line, LineThatTrackerMisses, Load, Redo, Roll, RollForAction, Save, Set, Undo};
    let anywhere = || {
        prop_oneof![
            4 => Just(Line),
            2 => Just(Redo),
            2 => (1..3_usize).prop_map(Undo),
            2 => (0..2_usize).prop_map(Save),
            2 => (0..2_usize).prop_map(Load),
        ]
    };
    let in_client = vec![LineThatTrackerMisses, Choice(0), Choice(1), Roll, RollForAction, RollForAction, Set];
    prop_oneof![
        12 => anywhere().prop_map(Move::Ask),
        7 => prop::sample::select(in_client).prop_map(Move::Ask),
        4 => Just(Move::Regenerate),
        2 => Just(Move::SwipeBack),
        2 => Just(Move::Delete),
        3 => (0..6_usize).prop_map(Move::Edit),
        1 => Just(Move::Continue),
        1 => Just(Move::Stop),
        3 => anywhere().prop_map(Move::OnStage),
        1 => (4..12_usize).prop_map(Move::Window),
        1 => Just(Move::Restart),
    ]
}

#[test]
fn any_mix_of_moves_keeps_the_tracked_state_the_rolls_and_the_way_back() {
    let proxy = Proxy::start();
    proxy.upstream.does_chores(track);
    let sheet = json!({ "type": "object", "properties": { "gold": { "type": "integer", "default": 0 } } });
    let chat = proxy.chat(&plain_card(), json!({ "tracker": sheet, "choices": 2 }));
    let proxy = RefCell::new(proxy);
    let outcome = runner(60).run(&prop::collection::vec(moves(), 1..30), |walk| {
        let proxy = &mut *proxy.borrow_mut();
        proxy.upstream.answers.lock().clear();
        let mut chat = chat.clone();
        chat.fields["user"] = fastrand::u64(..).to_string().into();
        chat.command(proxy, "start");
        let session = chat.session.clone();
        let mut player =
            Player { chat, story: Vec::new(), saves: BTreeMap::new(), last: None, swiped: None, counter: 0 };
        let line = Move::Ask(Request::Line);
        for (step, chosen) in [line].into_iter().chain(walk).chain([line]).enumerate() {
            player.chat.headers = vec![language_at(step)];
            player.make(proxy, chosen);
            assert_eq!(player.chat.session, session);
        }
        Ok(())
    });
    outcome.unwrap();
}

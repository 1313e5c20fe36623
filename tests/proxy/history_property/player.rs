//! A player who knows what each move should lead to, and checks it.

use regex::regex;
use serde_json::{Value, json};

use super::line::{Line, without_footers};
use super::settings::Settings;
use super::{Move, Outcome, says};
use crate::support::*;

pub struct Player {
    name: &'static str,
    pub chat: Chat,
    pub story: Vec<Line>,
    /// The reply that the last one replaced and the gold that it had, while nothing else has happened.
    swiped: Option<(Line, i64)>,
    pub settings: Settings,
    pub counter: i64,
}

impl Player {
    pub fn start(proxy: &Proxy, mut chat: Chat, name: &'static str, settings: Settings) -> Self {
        let held = chat.command(proxy, "start");
        let greeting = Line { is_reply: true, held, raw: "Come in, Sam.".into(), hp: 500, ..Line::default() };
        Self { name, chat, story: vec![greeting], swiped: None, settings, counter: 0 }
    }

    /// Makes the move, unless the story has no place for it.
    pub fn make(&mut self, proxy: &mut Proxy, chosen: Move) {
        let session = self.chat.session.clone();
        let swiped = self.swiped.take();
        let last = self.story.len() - 1;
        let ends_in_reply = self.story[last].is_reply;
        match chosen {
            Move::Send(outcome) => self.send(proxy, outcome),
            Move::SendAgain => {
                self.story.push(Line::of_player("Go on."));
                self.answer(proxy, Outcome::Finished);
            }
            Move::Regenerate if last > 0 && ends_in_reply && !self.story[last - 1].is_reply => self.regenerate(proxy),
            Move::SwipeBack => {
                if let Some((older, gold)) = swiped {
                    self.settings.gold = gold;
                    self.story[last] = Line { commands: Vec::new(), ..older };
                }
            }
            Move::Continue
                if last > 0 && ends_in_reply && !self.story[last].is_hidden && !self.story[last].is_deleted =>
            {
                self.continue_reply(proxy)
            }
            Move::Edit(back) if last > 0 && self.is_within_reach(last - back % last) => {
                self.story[last - back % last].edit();
                self.send(proxy, Outcome::Finished);
            }
            Move::Delete(back, count) if last > 0 => {
                let end = last - back % last + 1;
                if self.delete(end.saturating_sub(count).max(1), end) {
                    self.send(proxy, Outcome::Finished);
                }
            }
            Move::DeleteAndEdit if last > 3 && ends_in_reply => self.delete_and_edit(proxy, last),
            Move::Rewind(replies) => {
                if let Some(kept) = (0..last).rev().filter(|at| self.story[*at].is_reply).nth(replies - 1) {
                    self.settings.may_lose_gold = true;
                    self.story.truncate(kept + 1);
                    self.story[kept].commands.clear();
                }
            }
            Move::Window(window) => self.chat.window = window,
            Move::Look => self.look(proxy),
            Move::Set if ends_in_reply => self.set(proxy),
            Move::PlayOnStage if ends_in_reply => self.play_on_stage(proxy),
            Move::Change(change, way) => self.change(proxy, change, way),
            Move::SwitchProfile => self.switch_profile(proxy),
            Move::RepeatCommand => self.repeat_command(proxy),
            Move::SetAndRegenerate if last > 0 && ends_in_reply && !self.story[last - 1].is_reply => {
                self.set_and_regenerate(proxy);
            }
            Move::Restart => proxy.restart(),
            _ => {}
        }
        assert_eq!(self.chat.session, session);
    }

    /// Words that no other line has.
    pub fn words(&mut self) -> String {
        self.counter += 1;
        let mut random = fastrand::Rng::with_seed((self.counter as u64) << 8 | self.name.len() as u64);
        let word: String = (0..16).map(|_| random.alphabetic()).collect();
        format!("{word} {} {}.", self.counter, self.name)
    }

    /// Calls `change` with each line that the stage lists, and its place there.
    pub fn each_line(&mut self, mut change: impl FnMut(usize, &mut Line)) {
        let mut place = 0;
        let mut visit = |line: &mut Line| {
            if !line.is_deleted {
                change(place, line);
                place += 1;
            }
        };
        for line in &mut self.story {
            visit(line);
            for staged in &mut line.staged {
                visit(staged);
            }
        }
    }

    fn lines(&self) -> impl DoubleEndedIterator<Item = &Line> {
        self.story.iter().flat_map(|line| [line].into_iter().chain(&line.staged))
    }

    fn hp(&self) -> i64 {
        self.lines().rfind(|line| line.is_reply).unwrap().hp
    }

    /// The client's history, as it would send it now.
    fn client(&mut self) -> &mut Chat {
        self.chat.history.clear();
        self.chat.push("user", "/rp start");
        for line in &self.story {
            self.chat.push(if line.is_reply { "assistant" } else { "user" }, line.held.as_str());
            for (command, answer) in &line.commands {
                self.chat.push("user", command.as_str()).push("assistant", answer.as_str());
            }
        }
        &mut self.chat
    }

    /// A change shows only if the next request carries a reply above it. Otherwise it looks like the window's edge.
    fn is_within_reach(&self, at: usize) -> bool {
        let above = (0..at).rfind(|above| self.story[*above].is_reply).unwrap();
        self.story[above..].iter().map(Line::messages).sum::<usize>() + 2 <= self.chat.window
    }

    /// Returns whether it did. The stage's turns go with the lines around them, which is tested apart.
    fn delete(&mut self, start: usize, end: usize) -> bool {
        // Of two lines with the same words, either may be the one that went.
        let around = &self.story[start.saturating_sub(2)..end];
        if !self.is_within_reach(start) || around.iter().any(|line| !line.staged.is_empty()) {
            return false;
        }
        self.settings.may_lose_gold |= !self.story[end..].iter().any(|line| line.is_reply);
        self.story.drain(start..end);
        true
    }

    fn delete_and_edit(&mut self, proxy: &Proxy, last: usize) {
        if self.delete(last - 3, last - 1) {
            self.story[last - 2].edit();
            self.send(proxy, Outcome::Finished);
        }
    }

    fn send(&mut self, proxy: &Proxy, outcome: Outcome) {
        let words = self.words();
        self.story.push(Line::of_player(&words));
        self.answer(proxy, outcome);
    }

    fn regenerate(&mut self, proxy: &Proxy) {
        let older = self.story.pop().unwrap();
        self.settings.may_lose_gold |= !older.staged.is_empty();
        self.swiped = Some((older, self.settings.gold));
        self.story.last_mut().unwrap().commands.clear();
        self.answer(proxy, Outcome::Finished);
    }

    /// Sets by hand what the last reply has changed too, so that it goes with that reply.
    fn set_and_regenerate(&mut self, proxy: &Proxy) {
        let last = self.story.last().unwrap();
        if last.is_pinned || last.hp == last.hp_before || !last.staged.is_empty() {
            return;
        }
        self.look(proxy);
        let state = merged(self.chat.state(proxy), json!({ "hp": 7_777 }));
        self.chat.admin(proxy, "PUT", "state", &json!({ "stat_data": state }));
        self.regenerate(proxy);
        self.swiped = None;
        assert!(says(
            &self.story.last().unwrap().held,
            ["`hp` went with the last reply", "`hp` 手动设置的值随上一条回复"]
        ));
    }

    /// Goes on under the other profile. The first time, only a reply that a neighbour confirms finds the story.
    fn switch_profile(&mut self, proxy: &Proxy) {
        let last = self.story.len() - 1;
        let is_as_written = |line: &Line| !line.is_edited && !line.is_pinned && line.owed == 0;
        let is_sure = last > 1
            && self.story[last].is_reply
            && self.story[last - 1..].iter().all(is_as_written)
            && self.is_within_reach(last);
        if is_sure || self.settings.has_switched {
            self.chat.fields["model"] = self.settings.switch_profile().into();
            self.send(proxy, Outcome::Finished);
        }
    }

    fn repeat_command(&mut self, proxy: &Proxy) {
        let Some((command, answer)) = self.story.last_mut().unwrap().commands.pop() else { return };
        // One that changed nothing is answered anew.
        if command == "/rp state" || says(&answer, ["othing was changed", "未作改动"]) {
            return self.story.last_mut().unwrap().commands.push((command, answer));
        }
        let words = |answer: &str| without_footers(answer).split("[//]").next().unwrap().to_owned();
        assert_eq!(words(&self.command(proxy, &command["/rp ".len()..])), words(&answer));
    }

    /// A reply that is yet to be sent, with an update that it owes.
    fn next_reply(&mut self) -> Line {
        let shown = self.words();
        let owed = self.counter;
        let raw = format!("{shown}<UpdateVariable>_.add('hp', -{owed});</UpdateVariable> And");
        Line {
            is_reply: true,
            shown: shown + " And",
            raw,
            hp_before: self.hp(),
            hp: self.hp(),
            owed,
            ..Line::default()
        }
    }

    fn answer(&mut self, proxy: &Proxy, outcome: Outcome) {
        let mut reply = self.next_reply();
        reply.held = match outcome {
            Outcome::Finished => {
                reply.hp -= std::mem::take(&mut reply.owed);
                proxy.upstream.will(&*reply.raw);
                self.client().reply(proxy)
            }
            Outcome::Cut => {
                proxy.upstream.will(Answer::Events(vec![Answer::delta(json!({ "content": reply.raw }))]));
                self.client().reply(proxy)
            }
            Outcome::Stopped => {
                reply.is_pinned = true;
                let sent = self.client().stop_after(proxy, &format!("{} so forth.", reply.raw), "forth.");
                sent.strip_suffix(" so forth.").unwrap().into()
            }
            Outcome::Refused => {
                proxy.upstream.will(Answer::Status(500, "{}".into()));
                assert_eq!(self.client().request(proxy).status, 500);
                return self.check_prompt(proxy);
            }
        };
        assert!(without_footers(&reply.held).ends_with(&reply.shown), "{}", reply.held);
        self.check_prompt(proxy);
        let footer = (outcome == Outcome::Finished).then(|| reply.held.clone());
        self.story.push(reply);
        self.check_state(proxy, footer.as_deref());
    }

    fn continue_reply(&mut self, proxy: &Proxy) {
        let words = self.words();
        let last = self.story.last_mut().unwrap();
        last.commands.clear();
        self.settings.may_lose_gold |= !std::mem::take(&mut last.staged).is_empty();
        let has_update = !last.is_pinned && (!last.is_edited || self.counter % 2 == 0);
        let update = if has_update { "<UpdateVariable>_.add('hp', -1);</UpdateVariable>" } else { "" };
        let more = self.client().continue_with(proxy, &format!(" {words}{update}"));
        self.check_prompt(proxy);
        let last = self.story.last_mut().unwrap();
        last.held.push_str(&more);
        last.shown.push_str(&without_footers(&more));
        match (last.is_edited, has_update) {
            (true, false) => last.reword(&format!("{} {words}", last.words())),
            (true, true) => {
                last.raw = format!("{} {words}{update}", last.words());
                last.hp = last.hp_before - 1;
                last.is_edited = false;
            }
            (false, _) => {
                last.raw = format!("{} {words}{update}", last.raw);
                last.hp -= std::mem::take(&mut last.owed) + i64::from(has_update);
            }
        }
        self.check_state(proxy, Some(&more));
    }

    pub fn command(&mut self, proxy: &Proxy, command: &str) -> String {
        let answer = self.client().command(proxy, command);
        self.story.last_mut().unwrap().commands.push((format!("/rp {command}"), answer.clone()));
        self.check_state(proxy, Some(&answer));
        answer
    }

    pub fn look(&mut self, proxy: &Proxy) {
        let answer = self.command(proxy, "state");
        assert!(answer.contains(&format!("hp: {}\n", self.hp())), "{answer} is not {}", self.hp());
    }

    fn set(&mut self, proxy: &Proxy) {
        self.counter += 1;
        let hp = 1_000 * self.counter;
        let last = self.story.last_mut().unwrap();
        let last = if last.staged.is_empty() { last } else { last.staged.last_mut().unwrap() };
        last.hp = hp;
        last.owed = 0;
        last.is_pinned = true;
        self.command(proxy, &format!("set hp {hp}"));
    }

    fn play_on_stage(&mut self, proxy: &Proxy) {
        // The stage plays at the head, which only a request can move.
        self.look(proxy);
        let words = self.words();
        let mut reply = self.next_reply();
        reply.hp -= std::mem::take(&mut reply.owed);
        proxy.upstream.will(&*reply.raw);
        self.chat.act(proxy, &json!({ "say": { "role": "user", "text": words } })).ok();
        self.chat.act(proxy, &json!({ "trigger": {} })).ok();
        self.story.last_mut().unwrap().staged.push(Line::of_player(&words));
        self.check_prompt(proxy);
        self.story.last_mut().unwrap().staged.push(reply);
        self.check_state(proxy, None);
    }

    /// `footer` is that of a reply or an answer that came whole, and so could tell of what was lost.
    fn check_state(&mut self, proxy: &Proxy, footer: Option<&str>) {
        let state = self.chat.state(proxy);
        assert_eq!(state["hp"], self.hp());
        self.settings.check_gold(state["gold"].as_i64().unwrap(), footer);
    }

    fn check_prompt(&self, proxy: &Proxy) {
        let unstamped = |message: &Value| match message["role"].as_str() {
            Some("user") => regex!(r"\s*[\[(]\d+ min ago[\])]\s*").replace_all(&text_of(message), "").into(),
            _ => text_of(message),
        };
        let spoken: Vec<_> =
            proxy.upstream.messages().iter().filter(|message| message["role"] != "system").map(unstamped).collect();
        let read = self.lines().filter(|line| !line.is_hidden && !line.is_deleted);
        assert_eq!(spoken, read.map(|line| &*line.raw).collect::<Vec<_>>());
        self.settings.check_prompt(&proxy.upstream.prompt());
    }
}

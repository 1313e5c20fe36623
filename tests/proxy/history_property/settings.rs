//! What a player sets for a story, from wherever they set it, and what every prompt must then hold.

use serde_json::json;

use super::player::Player;
use crate::support::*;

/// Where a change is made. One that cannot be made through the API is made on the stage.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Way {
    Client,
    Stage,
    Api,
}

/// Places count back from the last line, and are taken modulo the story's length.
#[derive(Debug, Clone, Copy)]
pub enum Change {
    Note,
    Remember,
    Forget,
    Persona,
    Preset,
    Module,
    Reload,
    /// A value that no reply changes.
    Gold,
    Reword(usize),
    Delete(usize),
    Hide(usize),
    Unhide,
}

#[derive(Clone, Default)]
pub struct Profile {
    pub name: String,
    pub persona: String,
    /// The text of its preset.
    pub preset: String,
}

#[derive(Clone, Default)]
pub struct Settings {
    /// The profile of the turn, and then the other one.
    pub profiles: [Profile; 2],
    pub has_switched: bool,
    note: Option<String>,
    pins: Vec<String>,
    persona: Option<String>,
    preset: Option<String>,
    has_verse: bool,
    pub gold: i64,
    /// Whether the player has gone back further than a regenerate does, since they set it.
    pub may_lose_gold: bool,
    is_notice_due: bool,
}

impl Settings {
    pub fn under(profiles: [Profile; 2]) -> Self {
        Self { profiles, ..Self::default() }
    }

    /// Returns the name of the profile to play from now on.
    pub fn switch_profile(&mut self) -> String {
        self.has_switched = true;
        self.profiles.reverse();
        self.profiles[0].name.clone()
    }

    pub fn check_prompt(&self, prompt: &str) {
        let Profile { persona, preset, .. } = &self.profiles[0];
        let mut wanted = self.pins.clone();
        wanted.extend(self.note.clone());
        wanted.push(self.preset.as_ref().unwrap_or(preset).clone());
        wanted.push(format!("lighthouse for {}", self.persona.as_ref().unwrap_or(persona)));
        wanted.extend(self.has_verse.then(|| "VERSE".into()));
        wanted.sort();
        let mut got = found(r"(NOTE|PIN|PRESET)-\w+|VERSE|lighthouse for \w+", prompt);
        got.sort();
        assert_eq!(got, wanted);
    }

    /// Gold that was set by hand stays. Only going far back may lose it, and the next footer must say so.
    pub fn check_gold(&mut self, gold: i64, footer: Option<&str>) {
        assert!(gold == self.gold || self.may_lose_gold, "the gold is {gold}, not {}", self.gold);
        self.is_notice_due |= gold != self.gold;
        self.gold = gold;
        if let Some(footer) = footer {
            assert!(!std::mem::take(&mut self.is_notice_due) || footer.contains("`gold`"), "{footer}");
        }
    }
}

impl Player {
    pub fn change(&mut self, proxy: &Proxy, change: Change, way: Way) {
        // The stage and the API work at the head, which only a request can move.
        self.look(proxy);
        self.counter += 1;
        let number = self.counter;
        let settings = &mut self.settings;
        let command = match change {
            Change::Note => format!("note {}", settings.note.insert(format!("NOTE-{number}"))),
            Change::Remember => {
                settings.pins.push(format!("PIN-{number}"));
                format!("remember PIN-{number}")
            }
            Change::Forget if settings.pins.is_empty() => return,
            Change::Forget => {
                settings.pins.remove(0);
                "forget 1".into()
            }
            Change::Persona => format!("persona {}", settings.persona.insert(format!("Wren{number}"))),
            Change::Preset => format!("preset {}", settings.preset.insert(format!("PRESET-{}", number % 3))),
            Change::Module => {
                settings.has_verse = !settings.has_verse;
                format!("module verse {}", if settings.has_verse { "on" } else { "off" })
            }
            Change::Reload => "reload".into(),
            // In the chat it is part of the branch, as `Move::Set` is.
            Change::Gold if way == Way::Client => return,
            Change::Gold => {
                settings.gold = number;
                settings.may_lose_gold = false;
                format!("set gold {number}")
            }
            Change::Reword(back) | Change::Delete(back) | Change::Hide(back) => {
                return self.change_line(proxy, change, back, way);
            }
            Change::Unhide => return self.unhide(proxy, way),
        };
        match (change, way) {
            (Change::Remember | Change::Forget, Way::Api) => {
                self.chat.admin(proxy, "PATCH", "memory", &json!({ "pins": self.settings.pins }));
            }
            (Change::Gold, Way::Api) => {
                let state = merged(self.chat.state(proxy), json!({ "gold": number }));
                self.chat.admin(proxy, "PUT", "state", &json!({ "stat_data": state }));
            }
            _ => self.give(proxy, &command, way),
        }
    }

    fn give(&mut self, proxy: &Proxy, command: &str, way: Way) {
        if way != Way::Client {
            self.chat.command_on_stage(proxy, command);
        } else if super::says(&self.command(proxy, command), ["send it once more", "请再发送一遍"]) {
            self.command(proxy, command);
        }
    }

    fn change_line(&mut self, proxy: &Proxy, change: Change, back: usize, way: Way) {
        let listed = self.chat.staged(proxy);
        // The greeting stays, so that there is always a history.
        let Some(back) = back.checked_rem(listed.len() - 1) else { return };
        let chosen = listed.len() - 1 - back;
        let node = &listed[chosen]["node"];
        let words = self.words();
        let mut beginning = String::new();
        self.each_line(|place, line| match change {
            _ if place != chosen => {}
            Change::Reword(_) => line.reword(&words),
            Change::Delete(_) => line.is_deleted = true,
            _ => {
                line.is_hidden = true;
                beginning = line.raw[..6].to_uppercase();
            }
        });
        let action = match change {
            Change::Reword(_) => json!({ "rewrite": { "node": node, "text": words } }),
            Change::Delete(_) => json!({ "rewrite": { "node": node, "text": null } }),
            _ if way == Way::Api => json!({ "hide": { "node": node } }),
            _ => {
                self.each_line(|_, line| line.is_hidden |= line.words().to_uppercase().contains(&beginning));
                return self.give(proxy, &format!("hide {beginning}"), way);
            }
        };
        self.chat.act(proxy, &action).ok();
    }

    fn unhide(&mut self, proxy: &Proxy, way: Way) {
        for line in &mut self.story {
            line.is_hidden = false;
            for staged in &mut line.staged {
                staged.is_hidden = false;
            }
        }
        self.give(proxy, "unhide", way);
    }
}

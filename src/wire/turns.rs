//! A prompt as the native APIs take it: system text apart, then turns that alternate from the user's.

use std::borrow::Cow;

use serde_json::{Value, json};

use crate::chat::{Attachment, Extras, Prompt, PromptMessage, ToolCall};
use crate::content::Role;

/// Stands before a chat that the model opens.
const OPENER: &str = "[The story begins.]";

/// A prompt, regrouped.
#[derive(Default)]
pub struct Dialogue<'a> {
    pub system: Vec<Saying<'a>>,
    pub turns: Vec<SpeakerTurn<'a>>,
}

/// Neighbouring messages of one side. Its role is the user's or the assistant's.
pub struct SpeakerTurn<'a> {
    pub role: Role,
    /// What answers the calls of the turn before, in their order.
    pub results: Vec<(&'a ToolCall, Saying<'a>)>,
    pub sayings: Vec<Saying<'a>>,
    /// Only those that the next turn answers, since a provider refuses any other.
    pub calls: Vec<&'a ToolCall>,
    /// Whether it belongs to the call chain that is under way.
    pub is_current: bool,
}

/// One message's content.
pub struct Saying<'a> {
    /// The message's place in the prompt.
    pub index: usize,
    pub text: Cow<'a, str>,
    pub extras: Option<&'a Extras>,
}

/// Where a prompt's leading system messages go.
#[derive(Clone, Copy, PartialEq)]
pub enum SystemText {
    Apart,
    InFirstTurn,
}

impl<'a> Dialogue<'a> {
    /// Regroups a prompt. A later system message is the user's, and blank messages are left out.
    pub fn of(prompt: &'a Prompt, system_text: SystemText) -> Self {
        let mut dialogue = Self::default();
        let last_user = prompt.messages.iter().rposition(|message| message.role == Role::User).unwrap_or(0);
        for (index, message) in prompt.messages.iter().enumerate() {
            let saying = Saying::of(index, message);
            let calls = saying.extras.map_or(&[][..], |extras| &extras.calls);
            match message.role {
                Role::Tool => dialogue.add_result(saying),
                _ if !saying.has_text() && saying.attachments().is_empty() && calls.is_empty() => {}
                Role::System if system_text == SystemText::Apart && dialogue.turns.is_empty() && saying.has_text() => {
                    dialogue.system.push(saying);
                }
                Role::System | Role::User => dialogue.turn_of(Role::User).sayings.push(saying),
                Role::Assistant => {
                    let turn = dialogue.turn_of(Role::Assistant);
                    turn.sayings.push(saying);
                    turn.calls.extend(calls);
                    turn.is_current = index > last_user;
                }
            }
        }
        dialogue.pair_calls();
        dialogue.open_with_the_user();
        dialogue
    }

    /// How many of the prompt's first messages decide a turn, and all before it. More could join it until the next begins.
    pub fn messages_deciding(&self, turn: usize) -> usize {
        let next = self.turns[turn + 1..].iter().find_map(|next| next.sayings.first());
        next.map_or(usize::MAX, |saying| saying.index + 1)
    }

    /// The last turn, which is begun if it is the other side's.
    fn turn_of(&mut self, role: Role) -> &mut SpeakerTurn<'a> {
        if self.turns.last().is_none_or(|last| last.role != role) {
            self.turns.push(SpeakerTurn::new(role));
        }
        self.turns.last_mut().expect("there is one now")
    }

    /// A result whose call is gone is plain text.
    fn add_result(&mut self, saying: Saying<'a>) {
        let id = saying.extras.and_then(|extras| extras.answers.as_deref()).unwrap_or_default();
        let caller = self.turns.iter_mut().rfind(|turn| turn.role == Role::Assistant);
        let call = caller.and_then(|turn| turn.calls.iter().copied().find(|call| call.id == id));
        match call {
            Some(call) => self.turn_of(Role::User).results.push((call, saying)),
            None if saying.has_text() => self.turn_of(Role::User).sayings.push(saying),
            None => {}
        }
    }

    fn pair_calls(&mut self) {
        for at in 0..self.turns.len() {
            let calls = std::mem::take(&mut self.turns[at].calls);
            let Some([turn, next]) = self.turns.get_mut(at..at + 2) else { continue };
            let mut results = std::mem::take(&mut next.results);
            for call in calls {
                if let Some(found) = results.iter().position(|(answered, _)| answered.id == call.id) {
                    turn.calls.push(call);
                    next.results.push((call, results.remove(found).1));
                }
            }
        }
        self.turns.retain(SpeakerTurn::says_something);
    }

    fn open_with_the_user(&mut self) {
        if self.turns.first().is_some_and(|first| first.role == Role::User) {
            return;
        }
        let only_words = if self.turns.is_empty() { self.system.pop() } else { None };
        let opener = Saying { index: usize::MAX, text: OPENER.into(), extras: None };
        self.turns
            .insert(0, SpeakerTurn { sayings: vec![only_words.unwrap_or(opener)], ..SpeakerTurn::new(Role::User) });
    }
}

impl SpeakerTurn<'_> {
    fn new(role: Role) -> Self {
        Self { role, results: Vec::new(), sayings: Vec::new(), calls: Vec::new(), is_current: false }
    }

    fn says_something(&self) -> bool {
        let has_content = |saying: &Saying| saying.has_text() || !saying.attachments().is_empty();
        !self.results.is_empty() || !self.calls.is_empty() || self.sayings.iter().any(has_content)
    }
}

impl<'a> Saying<'a> {
    fn of(index: usize, message: &'a PromptMessage) -> Self {
        // These APIs have no field for a name.
        let text = match message.speaker.as_ref().or(message.name.as_ref()) {
            Some(name) => format!("{name}: {}", message.text()).into(),
            None => message.text(),
        };
        Self { index, text, extras: message.extras.as_deref() }
    }

    /// Whether its text is more than white space, as a block's must be.
    pub fn has_text(&self) -> bool {
        !self.text.trim().is_empty()
    }

    /// Its pictures and files.
    pub fn attachments(&self) -> &'a [Attachment] {
        self.extras.map_or(&[], |extras| &extras.attachments)
    }
}

/// A call's arguments as the object that these APIs want, even if the model wrote none.
pub fn arguments_of(call: &ToolCall) -> Value {
    serde_json::from_str(&call.arguments).ok().filter(Value::is_object).unwrap_or_else(|| json!({}))
}

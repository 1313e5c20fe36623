//! A prompt as the native APIs take it: system text apart, then turns that alternate from the user's.

use crate::chat::{Attachment, Extras, Prompt, PromptMessage, ToolCall};
use crate::content::{Object, Role};

/// Stands before a chat that the model opens.
const OPENER: &str = "[The story begins.]";

/// A prompt, regrouped.
#[derive(Default)]
pub struct Dialogue<'a> {
    pub system: Vec<TurnMessage<'a>>,
    pub turns: Vec<SpeakerTurn<'a>>,
}

/// Neighbouring messages of one side. Its role is the user's or the assistant's.
pub struct SpeakerTurn<'a> {
    pub role: Role,
    /// What answers the calls of the turn before, in their order.
    pub results: Vec<(&'a ToolCall, TurnMessage<'a>)>,
    pub messages: Vec<TurnMessage<'a>>,
    /// The calls that the next turn answers. A provider refuses any other.
    pub calls: Vec<&'a ToolCall>,
    /// Whether it belongs to the call chain that is under way.
    pub is_current: bool,
}

/// One message's content.
pub struct TurnMessage<'a> {
    /// The message's place in the prompt.
    pub index: usize,
    pub text: String,
    pub extras: Option<&'a Extras>,
}

/// One block of a turn's content.
pub enum TurnPart<'a> {
    Result(&'a ToolCall, &'a TurnMessage<'a>),
    Attachment(&'a Attachment),
    Text(&'a TurnMessage<'a>),
    Call { call: &'a ToolCall, number: usize },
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
        for (index, original) in prompt.messages.iter().enumerate() {
            let message = TurnMessage::of(index, original);
            let calls = message.extras.map_or(&[][..], |extras| &extras.calls);
            match original.role {
                Role::Tool => dialogue.add_result(message),
                _ if !message.has_text() && message.attachments().is_empty() && calls.is_empty() => {}
                Role::System if system_text == SystemText::Apart && dialogue.turns.is_empty() && message.has_text() => {
                    dialogue.system.push(message);
                }
                Role::System | Role::User => dialogue.turn_of(Role::User).messages.push(message),
                Role::Assistant => {
                    let turn = dialogue.turn_of(Role::Assistant);
                    turn.messages.push(message);
                    turn.calls.extend(calls);
                    turn.is_current = index > last_user;
                }
            }
        }
        dialogue.pair_calls();
        dialogue.open_with_the_user();
        dialogue
    }

    /// Removes the white space that a prefill ends in, which Claude refuses.
    pub fn trim_prefill(&mut self) {
        if let Some(last) = self.turns.last_mut().filter(|last| last.role == Role::Assistant)
            && let Some(prefill) = last.messages.last_mut()
        {
            prefill.text.truncate(prefill.text.trim_end().len());
        }
    }

    /// Returns the last turn, after beginning a new one if that is the other side's.
    fn turn_of(&mut self, role: Role) -> &mut SpeakerTurn<'a> {
        if self.turns.last().is_none_or(|last| last.role != role) {
            self.turns.push(SpeakerTurn::new(role));
        }
        self.turns.last_mut().expect("there is one now")
    }

    /// Adds a tool's result, as plain text if its call is gone.
    fn add_result(&mut self, message: TurnMessage<'a>) {
        let id = message.extras.and_then(|extras| extras.answers.as_deref()).unwrap_or_default();
        let caller = self.turns.iter_mut().rfind(|turn| turn.role == Role::Assistant);
        let call = caller.and_then(|turn| turn.calls.iter().copied().find(|call| call.id == id));
        match call {
            Some(call) => self.turn_of(Role::User).results.push((call, message)),
            None if message.has_text() => self.turn_of(Role::User).messages.push(message),
            None => {}
        }
    }

    /// Keeps only the calls that have a result, and puts the results in the order of their calls.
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
        self.turns.retain(|turn| turn.parts().next().is_some());
    }

    /// Makes the first turn the user's. With no turn at all, the last of the system text becomes that.
    fn open_with_the_user(&mut self) {
        if self.turns.first().is_some_and(|first| first.role == Role::User) {
            return;
        }
        let only_words = if self.turns.is_empty() { self.system.pop() } else { None };
        let opener = TurnMessage { index: usize::MAX, text: OPENER.into(), extras: None };
        let messages = vec![only_words.unwrap_or(opener)];
        self.turns.insert(0, SpeakerTurn { messages, ..SpeakerTurn::new(Role::User) });
    }
}

impl<'a> SpeakerTurn<'a> {
    fn new(role: Role) -> Self {
        Self { role, results: Vec::new(), messages: Vec::new(), calls: Vec::new(), is_current: false }
    }

    /// Returns its content, in the order that the APIs require.
    pub fn parts(&self) -> impl Iterator<Item = TurnPart<'_>> {
        let results = self.results.iter().map(|(call, result)| TurnPart::Result(call, result));
        let attachments = self.results.iter().flat_map(|(_, result)| result.attachments()).map(TurnPart::Attachment);
        let messages = self.messages.iter().flat_map(|message| {
            let text = message.has_text().then_some(TurnPart::Text(message));
            message.attachments().iter().map(TurnPart::Attachment).chain(text)
        });
        let calls = self.calls.iter().enumerate().map(|(number, call)| TurnPart::Call { call, number });
        results.chain(attachments).chain(messages).chain(calls)
    }
}

impl<'a> TurnMessage<'a> {
    fn of(index: usize, message: &'a PromptMessage) -> Self {
        // These APIs have no field for a name.
        let name = message.speaker.as_deref().or(message.name.as_deref());
        let text = name.into_iter().flat_map(|name| [name, ": "]).chain(message.fragments()).collect();
        Self { index, text, extras: message.extras.as_deref() }
    }

    /// Returns whether its text is more than white space, as a block's must be.
    pub fn has_text(&self) -> bool {
        !self.text.trim().is_empty()
    }

    fn attachments(&self) -> &'a [Attachment] {
        self.extras.map_or(&[], |extras| &extras.attachments)
    }
}

/// Returns a call's arguments as the object that these APIs want, even if the model wrote none.
pub fn arguments_of(call: &ToolCall) -> Object {
    serde_json::from_str(&call.arguments).unwrap_or_default()
}

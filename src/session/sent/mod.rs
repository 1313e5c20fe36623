//! The history that a client sent, with system text, commands and our additions taken out of it.

mod message;
mod quotation;

use std::collections::{HashMap, HashSet};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::additions::{self, Mark, MarkKind};
use super::decoration::is_time;
use super::fingerprint::{essence, fingerprint};
use super::parts::{self, Speakers};
use super::{Command, LocalCommand, StoryCommand, Tree};
use crate::chat::{Fingerprint, Message, NodeId, Roll};
use crate::content::Role;
pub use message::{SentCommand, SentMessage};
pub use quotation::unfold;

/// What a request says of its story.
#[derive(Debug, Default, Clone)]
pub struct SentHistory {
    pub messages: Vec<SentMessage>,
    /// The greeting that was shown above the first reply. The client may have cut off messages that came after it.
    pub preface: Option<SentMessage>,
    /// Whether `preface` is a greeting that the client brought, and keeps when it cuts its history.
    pub keeps_greeting: bool,
    /// The newest mark, and how many messages lead up to its node.
    pub mark: Option<(Mark, usize)>,
    /// The newest answer that carries no mark, and how many messages lead up to it.
    pub unmarked_answer: Option<(Fingerprint, usize)>,
    /// Whether the client never had the earlier part of the Session.
    pub is_resumed: bool,
    pub system_text: String,
    /// The command that ends the request, if one does.
    pub command: Option<Command>,
    pub command_place: Option<CommandPlace>,
    /// Whether the client put a time on its replies, which has been taken off.
    pub has_stamped_replies: bool,
    /// Whether a command has come since the player's last line.
    follows_command: bool,
    /// The last command as a message, until it is known whether it stands in the story.
    command_line: SentMessage,
    /// For each name of a save in lower case, how many messages came before it.
    saves: HashMap<String, usize>,
}

/// Tells a command that is sent again, as by a regenerate, from the same one given once more.
#[derive(Debug, Clone, Copy)]
pub struct CommandPlace {
    /// A hash of the commands and answers between the story's last message and this command.
    pub asides: u64,
    /// Of the command itself.
    pub digest: Fingerprint,
    pub fingerprint: Fingerprint,
    /// Whether another command stands just before it, or anything does if it is the player's first message.
    pub has_lead_in: bool,
}

impl SentHistory {
    /// Reads a request's messages.
    pub fn read(messages: &[Message]) -> Self {
        let last_spoken = messages.iter().rposition(|message| message.role != Role::System);
        // After a reply, system text is the client's own way of saying "continue".
        let end =
            last_spoken.filter(|last| messages[*last].role == Role::Assistant).map_or(messages.len(), |last| last + 1);
        let mut history = Self::default();
        let mut system = Vec::new();
        let mut asides = Vec::new();
        for message in &messages[..end] {
            if message.role == Role::System {
                system.push(message.text.trim());
                continue;
            }
            let length = history.messages.len();
            history.add(message);
            let has_grown = history.messages.len() != length;
            if has_grown {
                asides.clear();
            }
            if !has_grown || history.command.is_some() {
                asides.push(message);
            }
        }
        if history.command.is_some() {
            asides.pop();
            let asides = asides.iter().fold(0, |hash, aside| xxh3_64_with_seed(essence(aside).as_bytes(), hash));
            let SentMessage { digest, has_lead_in, .. } = history.command_line;
            let fingerprint = history.command_line.fingerprint();
            history.command_place = Some(CommandPlace { asides, digest, fingerprint, has_lead_in });
        }
        system.retain(|text| !text.is_empty());
        Self { system_text: system.join("\n\n"), ..history }
    }

    /// Has lines with other times than above `tip` count as edited, unless the client has evidently stamped them all.
    pub fn discount_stamps(&mut self, tree: &Tree, tip: NodeId) {
        let stamped: Vec<_> = tree.upwards(tip).filter(|node| node.unstamped.is_some()).collect();
        let as_sent: HashSet<_> = stamped.iter().flat_map(|node| [node.digest, node.fingerprint]).collect();
        let unstamped: HashSet<_> = stamped.iter().filter_map(|node| node.unstamped).collect();
        let lines = || self.messages.iter().filter(|sent| sent.role() == Role::User && sent.command.is_none());
        let is_restamped = |line: &&SentMessage| {
            !as_sent.contains(&line.digest)
                && line.unstamped().is_some_and(|key| unstamped.contains(&key))
                && !as_sent.contains(&line.fingerprint())
        };
        let has_several = !stamped.is_empty() && lines().filter(is_restamped).nth(1).is_some();
        let is_stamped = (self.has_stamped_replies || has_several) && lines().all(|line| line.unstamped().is_some());
        for sent in &mut self.messages {
            sent.keeps_its_stamp = !is_stamped;
        }
    }

    /// Returns the history with each part of a group's rounds as a message of its own.
    pub fn in_parts(mut self, speakers: &Speakers) -> Self {
        if speakers.is_empty() {
            return self;
        }
        // For each count of messages as they were, the count now.
        let mut counts = vec![0];
        for sent in std::mem::take(&mut self.messages) {
            if sent.role() == Role::Assistant {
                let parts = parts::split(&sent.message.text, speakers);
                let last = parts.len() - 1;
                self.messages.extend(parts.into_iter().enumerate().map(|(index, (speaker, text))| {
                    let message =
                        if index == last { sent.message.with_text(text) } else { Message::new(Role::Assistant, text) };
                    SentMessage { speaker, is_greeting: sent.is_greeting, ..SentMessage::new(message) }
                }));
            } else {
                self.messages.push(sent);
            }
            counts.push(self.messages.len());
        }
        for covered in self.covered_counts() {
            *covered = counts[*covered];
        }
        // Several greetings stand above a group's first reply, and its mark leads to the last of them.
        Self { preface: None, ..self }
    }

    /// Moves the name that opens each of the player's lines out of its text.
    pub fn take_labels(&mut self) {
        for sent in self.messages.iter_mut().filter(|sent| sent.role() == Role::User && sent.command.is_none()) {
            if let Some(line) = sent.without_label() {
                *sent = line;
            }
        }
    }

    fn covered_counts(&mut self) -> impl Iterator<Item = &mut usize> {
        let of_mark = self.mark.iter_mut().map(|(_, covered)| covered);
        of_mark.chain(self.unmarked_answer.iter_mut().map(|(_, covered)| covered))
    }

    /// Returns the places of the replies that could identify a Session, newest first.
    pub fn replies(&self) -> impl Iterator<Item = usize> {
        let is_reply =
            |index: &usize| self.messages[*index].role() == Role::Assistant && !self.messages[*index].is_greeting;
        (0..self.messages.len()).rev().filter(is_reply)
    }

    /// Returns whether it is a line of the player's, with nothing before it but greetings that the client brought.
    pub fn is_only_first_line(&self) -> bool {
        let Some((line, before)) = self.messages.split_last() else { return false };
        let has_command = self.mark.is_some() || self.unmarked_answer.is_some() || self.command.is_some();
        line.role() == Role::User && before.iter().all(|sent| sent.role() == Role::Assistant) && !has_command
    }

    /// Takes a message out, as if the client had not sent it.
    pub fn remove(&mut self, index: usize) {
        self.messages.remove(index);
        for covered in self.covered_counts() {
            *covered -= usize::from(*covered > index);
        }
    }

    fn add(&mut self, message: &Message) {
        let earlier = self.command.take();
        if let Some(command) = &earlier {
            self.add_story_command(command, Some(&*message.text).filter(|_| message.role == Role::Assistant));
        }
        match message.role {
            Role::Assistant => {
                return self.add_reply(message, earlier.filter(|command| !command.asks_for_reply()).as_ref());
            }
            Role::User => self.command = Command::parse(&message.text),
            Role::System | Role::Tool => {}
        }
        let is_first_line = self.messages.iter().all(|earlier| earlier.role() == Role::Assistant);
        let follows_opening = is_first_line && (self.is_resumed || !self.messages.is_empty());
        let follows_command = std::mem::replace(&mut self.follows_command, self.command.is_some());
        let sent = SentMessage { has_lead_in: follows_command || follows_opening, ..SentMessage::new(message.clone()) };
        if self.command.is_some() {
            self.command_line = sent;
        } else {
            self.messages.push(sent);
        }
    }

    /// Adds the last command as a message, if it has done something to the story. Its refusal is nothing but a notice.
    fn add_story_command(&mut self, command: &Command, answer: Option<&str>) {
        if let Command::Local(LocalCommand::Save(name)) = command {
            self.saves.insert(name.to_lowercase(), self.messages.len());
        }
        let Some(kind) = command.in_story(answer) else { return };
        if answer.is_some_and(|answer| additions::is_only_notices(answer) && Roll::shown_in(answer).is_none()) {
            return;
        }
        let mark = answer.and_then(Mark::split).map(|(_, mark, _)| mark).filter(|mark| mark.kind == MarkKind::Answer);
        let saved_at = if let StoryCommand::Load(name) = &kind { self.saves.get(&name.to_lowercase()) } else { None };
        let lines_since_save =
            saved_at.map(|at| self.messages[*at..].iter().filter(|sent| sent.role() == Role::User).count());
        let command = Some(SentCommand { kind, mark, lines_since_save }.into());
        self.messages.push(SentMessage { command, ..std::mem::take(&mut self.command_line) });
        self.follows_command = false;
    }

    fn add_reply(&mut self, message: &Message, answered: Option<&Command>) {
        if answered.is_none() && !additions::may_have_any(&message.text) {
            return self.messages.push(SentMessage::new(message.clone()));
        }
        let text = additions::without_footers(&message.text);
        match (Mark::split(&text), answered) {
            (Some((before, mark, after)), _) => self.add_marked(message, before, mark, after),
            (None, Some(command)) => self.add_unmarked_answer(message.with_text(text), command),
            // A notice alone stands where no reply was due.
            (None, None) if text.trim().is_empty() && message.extras.is_none() => {}
            // A roll stands above the reply to it.
            (None, None) if message.text.starts_with('◈') => {
                self.messages.push(SentMessage::new(message.with_text(text.trim_start())));
            }
            (None, None) => self.messages.push(SentMessage::new(message.with_text(text))),
        }
    }

    fn add_marked(&mut self, message: &Message, before: &str, mark: Mark, after: &str) {
        match mark.kind {
            MarkKind::Greeting => self.restart_with_greeting(message.with_text(format!("{before}{after}"))),
            MarkKind::Resumed => *self = Self { is_resumed: true, ..Self::default() },
            MarkKind::Preface => self.preface = Some(SentMessage::greeting(Message::new(Role::Assistant, before))),
            MarkKind::Missed | MarkKind::Answer => {}
        }
        self.mark = Some((mark, if mark.kind == MarkKind::Preface { 0 } else { self.messages.len() }));
        let has_reply = match mark.kind {
            MarkKind::Greeting => false,
            MarkKind::Preface | MarkKind::Missed => true,
            // The player pressed continue on the answer, which continued the reply before it.
            MarkKind::Answer | MarkKind::Resumed => !after.trim().is_empty() && !is_time(after),
        };
        if has_reply {
            self.messages.push(SentMessage::new(message.with_text(after.trim_start())));
        }
    }

    fn add_unmarked_answer(&mut self, answer: Message, command: &Command) {
        let identity = fingerprint(&answer);
        // A refusal is all notice, so nothing is left of it here.
        if command.is_start() && !answer.text.trim().is_empty() {
            self.restart_with_greeting(answer);
        } else if matches!(command, Command::Local(LocalCommand::Resume(_))) && additions::is_resumption(&answer.text) {
            *self = Self { is_resumed: true, ..Self::default() };
        }
        self.unmarked_answer = Some((identity, self.messages.len()));
    }

    fn restart_with_greeting(&mut self, greeting: Message) {
        *self = Self { messages: vec![SentMessage::greeting(greeting)], ..Self::default() };
    }
}

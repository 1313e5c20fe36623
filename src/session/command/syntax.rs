//! The table of `/rp` commands: how each is written, and what `/rp help` says of it.

use super::{Command, LocalCommand as Local, ModelCommand as Model};
use crate::text::DiceCheck;
use crate::words::{Phrase, phrase};

/// How a command is written, and what `/rp help` says of it.
pub struct CommandSyntax {
    pub name: &'static str,
    /// What follows the name.
    pub arguments: Option<Help>,
    pub summary: Help,
    pub(super) parse: Parser,
}

/// The commands that `/rp help NAME` lists.
pub struct CommandTopic {
    pub name: &'static str,
    pub summary: Help,
    pub commands: &'static [CommandSyntax],
}

type Help = fn() -> Phrase;
type Parser = fn(String) -> Command;

const MAYBE_NUMBER: Option<Help> = Some(|| phrase!("help-takes-maybe-number"));
const PATH_VALUE: Option<Help> = Some(|| phrase!("help-takes-path-value"));
const PATH: Option<Help> = Some(|| phrase!("help-takes-path"));
const MAYBE_PATH: Option<Help> = Some(|| phrase!("help-takes-maybe-path"));
const MAYBE_TEXT: Option<Help> = Some(|| phrase!("help-takes-maybe-text"));
const TEXT: Option<Help> = Some(|| phrase!("help-takes-text"));
const NUMBER: Option<Help> = Some(|| phrase!("help-takes-number"));
const MAYBE_NUMBER_TEXT: Option<Help> = Some(|| phrase!("help-takes-maybe-number-text"));
const MAYBE_HINT: Option<Help> = Some(|| phrase!("help-takes-maybe-hint"));
const MAYBE_NAME: Option<Help> = Some(|| phrase!("help-takes-maybe-name"));
const MAYBE_SWITCH: Option<Help> = Some(|| phrase!("help-takes-maybe-switch"));
const MAYBE_TOPIC: Option<Help> = Some(|| phrase!("help-takes-maybe-topic"));
const ON_OFF: Option<Help> = Some(|| phrase!("help-takes-on-off"));
const DICE: Option<Help> = Some(|| phrase!("help-takes-dice"));
const NAME: Option<Help> = Some(|| phrase!("help-takes-name"));
const ID: Option<Help> = Some(|| phrase!("help-takes-id"));

/// Every command, by topic. Nothing else turns a name into a [`Command`].
pub const TOPICS: &[CommandTopic] = &[
    CommandTopic { name: "game", summary: || phrase!("help-topic-game"), commands: GAME },
    CommandTopic { name: "back", summary: || phrase!("help-topic-back"), commands: BACK },
    CommandTopic { name: "writing", summary: || phrase!("help-topic-writing"), commands: WRITING },
    CommandTopic { name: "memory", summary: || phrase!("help-topic-memory"), commands: MEMORY },
    CommandTopic { name: "group", summary: || phrase!("help-topic-group"), commands: GROUP },
    CommandTopic { name: "story", summary: || phrase!("help-topic-story"), commands: STORY },
];

const GAME: &[CommandSyntax] = &[
    syntax("track", ON_OFF, || phrase!("help-track"), |text| Local::Track(text).into()),
    syntax("choices", ON_OFF, || phrase!("help-choices"), |text| Local::Choices(text).into()),
    syntax("roll", DICE, || phrase!("help-roll"), roll),
    syntax("state", None, || phrase!("help-state"), |_| Local::State.into()),
    syntax("set", PATH_VALUE, || phrase!("help-set"), |text| Local::Set(text).into()),
    syntax("lock", MAYBE_PATH, || phrase!("help-lock"), |text| Local::Lock(text).into()),
    syntax("unlock", PATH, || phrase!("help-unlock"), |text| Local::Unlock(text).into()),
];
const BACK: &[CommandSyntax] = &[
    syntax("redo", MAYBE_HINT, || phrase!("help-redo"), |text| Command::Model(Model::Redo(text))),
    syntax("undo", MAYBE_NUMBER, || phrase!("help-undo"), undo),
    syntax("save", MAYBE_NAME, || phrase!("help-save"), |text| Local::Save(text).into()),
    syntax("load", NAME, || phrase!("help-load"), load),
    syntax("unsave", NAME, || phrase!("help-unsave"), |text| Local::Unsave(text).into()),
];
const WRITING: &[CommandSyntax] = &[
    syntax("ooc", TEXT, || phrase!("help-ooc"), ooc),
    syntax("note", MAYBE_TEXT, || phrase!("help-note"), |text| Local::Note(text).into()),
    syntax("impersonate", MAYBE_HINT, || phrase!("help-impersonate"), |text| Command::Model(Model::Impersonate(text))),
    syntax("persona", MAYBE_NAME, || phrase!("help-persona"), |text| Local::Persona(text).into()),
    syntax("preset", MAYBE_NAME, || phrase!("help-preset"), |text| Local::Preset(text).into()),
    syntax("module", MAYBE_SWITCH, || phrase!("help-module"), |text| Local::Module(text).into()),
];
const MEMORY: &[CommandSyntax] = &[
    syntax("remember", TEXT, || phrase!("help-remember"), |text| Local::Remember(text).into()),
    syntax("forget", NUMBER, || phrase!("help-forget"), |text| Local::Forget(text).into()),
    syntax("memory", MAYBE_NUMBER_TEXT, || phrase!("help-memory"), |text| Local::Memory(text).into()),
    syntax("hide", TEXT, || phrase!("help-hide"), |text| Local::Hide(text).into()),
    syntax("unhide", MAYBE_TEXT, || phrase!("help-unhide"), |text| Local::Unhide(text).into()),
];
const GROUP: &[CommandSyntax] = &[
    syntax("next", NAME, || phrase!("help-next"), next),
    syntax("mute", NAME, || phrase!("help-mute"), |text| Local::Mute(text).into()),
    syntax("unmute", NAME, || phrase!("help-unmute"), |text| Local::Unmute(text).into()),
];
const STORY: &[CommandSyntax] = &[
    syntax("start", MAYBE_NUMBER, || phrase!("help-start"), |text| Local::Start(text).into()),
    syntax("stage", None, || phrase!("help-stage"), |_| Local::Stage.into()),
    syntax("lore", None, || phrase!("help-lore"), |_| Local::Lore.into()),
    syntax("cost", None, || phrase!("help-cost"), |_| Local::Cost.into()),
    syntax("reload", None, || phrase!("help-reload"), |_| Local::Reload.into()),
    syntax("chats", None, || phrase!("help-chats"), |_| Local::Chats.into()),
    syntax("resume", ID, || phrase!("help-resume"), |text| Local::Resume(text).into()),
    syntax("help", MAYBE_TOPIC, || phrase!("help-help"), |text| Local::Help(text).into()),
];

/// Returns every command, in the order of its topic.
pub fn all_commands() -> impl DoubleEndedIterator<Item = &'static CommandSyntax> {
    TOPICS.iter().flat_map(|topic| topic.commands)
}

const fn syntax(name: &'static str, arguments: Option<Help>, summary: Help, parse: Parser) -> CommandSyntax {
    CommandSyntax { name, arguments, summary, parse }
}

fn ooc(text: String) -> Command {
    if text.is_empty() { Local::OocWithoutText.into() } else { Command::Model(Model::Ooc(text)) }
}

fn next(name: String) -> Command {
    if name.is_empty() { Local::NextWithoutName.into() } else { Command::Model(Model::Next(name)) }
}

fn roll(argument: String) -> Command {
    match DiceCheck::parse(&argument) {
        Ok(check) if !check.action.is_empty() => Command::Model(Model::Roll(check)),
        check => Local::Roll(check).into(),
    }
}

fn undo(count: String) -> Command {
    let exchanges = if count.is_empty() { Some(1) } else { count.parse().ok().filter(|count| *count > 0) };
    exchanges.map_or(Local::UndoWithoutNumber, Local::Undo).into()
}

fn load(name: String) -> Command {
    if name.is_empty() { Local::Save(name).into() } else { Local::Load(name).into() }
}

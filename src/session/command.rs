//! The `/rp` commands, and telling one from a player's line.

use LocalCommand as Local;
use ModelCommand as Model;

use crate::words::{Phrase, phrase};

const PREFIX: &str = "/rp";

/// A message that begins with `/rp`. Each text in it is what followed the command's name, trimmed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Command {
    Local(LocalCommand),
    Model(ModelCommand),
}

/// A command that the proxy answers by itself.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum LocalCommand {
    Start(String),
    State,
    Set(String),
    Note(String),
    Remember(String),
    Forget(String),
    Memory(String),
    Persona(String),
    Preset(String),
    Module(String),
    Hide(String),
    Unhide(String),
    Mute(String),
    Unmute(String),
    Lore,
    Cost,
    Stage,
    Reload,
    Chats,
    Resume(String),
    Help,
    OocWithoutText,
    NextWithoutName,
    /// Holds the name that was written, in lower case.
    Unknown(String),
}

/// A command that needs a provider.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ModelCommand {
    Ooc(String),
    Next(String),
    Impersonate(String),
}

/// How a command is written, and what `/rp help` says of it.
pub struct CommandSyntax {
    pub name: &'static str,
    /// What follows the name.
    pub arguments: Option<Help>,
    pub summary: Help,
    parse: Parser,
}

type Help = fn() -> Phrase;
type Parser = fn(String) -> Command;

const MAYBE_NUMBER: Option<Help> = Some(|| phrase!("help-takes-maybe-number"));
const PATH_VALUE: Option<Help> = Some(|| phrase!("help-takes-path-value"));
const MAYBE_TEXT: Option<Help> = Some(|| phrase!("help-takes-maybe-text"));
const TEXT: Option<Help> = Some(|| phrase!("help-takes-text"));
const NUMBER: Option<Help> = Some(|| phrase!("help-takes-number"));
const MAYBE_NUMBER_TEXT: Option<Help> = Some(|| phrase!("help-takes-maybe-number-text"));
const MAYBE_HINT: Option<Help> = Some(|| phrase!("help-takes-maybe-hint"));
const MAYBE_NAME: Option<Help> = Some(|| phrase!("help-takes-maybe-name"));
const MAYBE_SWITCH: Option<Help> = Some(|| phrase!("help-takes-maybe-switch"));
const NAME: Option<Help> = Some(|| phrase!("help-takes-name"));
const ID: Option<Help> = Some(|| phrase!("help-takes-id"));

/// Every command, in the order of `/rp help`. Nothing else turns a name into a [`Command`].
pub const COMMANDS: &[CommandSyntax] = &[
    syntax("start", MAYBE_NUMBER, || phrase!("help-start"), |text| Local::Start(text).into()),
    syntax("state", None, || phrase!("help-state"), |_| Local::State.into()),
    syntax("set", PATH_VALUE, || phrase!("help-set"), |text| Local::Set(text).into()),
    syntax("note", MAYBE_TEXT, || phrase!("help-note"), |text| Local::Note(text).into()),
    syntax("remember", TEXT, || phrase!("help-remember"), |text| Local::Remember(text).into()),
    syntax("forget", NUMBER, || phrase!("help-forget"), |text| Local::Forget(text).into()),
    syntax("memory", MAYBE_NUMBER_TEXT, || phrase!("help-memory"), |text| Local::Memory(text).into()),
    syntax("hide", TEXT, || phrase!("help-hide"), |text| Local::Hide(text).into()),
    syntax("unhide", MAYBE_TEXT, || phrase!("help-unhide"), |text| Local::Unhide(text).into()),
    syntax(
        "ooc",
        TEXT,
        || phrase!("help-ooc"),
        |text| {
            if text.is_empty() { Local::OocWithoutText.into() } else { Command::Model(Model::Ooc(text)) }
        },
    ),
    syntax("impersonate", MAYBE_HINT, || phrase!("help-impersonate"), |text| Command::Model(Model::Impersonate(text))),
    syntax("persona", MAYBE_NAME, || phrase!("help-persona"), |text| Local::Persona(text).into()),
    syntax("preset", MAYBE_NAME, || phrase!("help-preset"), |text| Local::Preset(text).into()),
    syntax("module", MAYBE_SWITCH, || phrase!("help-module"), |text| Local::Module(text).into()),
    syntax(
        "next",
        NAME,
        || phrase!("help-next"),
        |text| {
            if text.is_empty() { Local::NextWithoutName.into() } else { Command::Model(Model::Next(text)) }
        },
    ),
    syntax("mute", NAME, || phrase!("help-mute"), |text| Local::Mute(text).into()),
    syntax("unmute", NAME, || phrase!("help-unmute"), |text| Local::Unmute(text).into()),
    syntax("lore", None, || phrase!("help-lore"), |_| Local::Lore.into()),
    syntax("cost", None, || phrase!("help-cost"), |_| Local::Cost.into()),
    syntax("stage", None, || phrase!("help-stage"), |_| Local::Stage.into()),
    syntax("reload", None, || phrase!("help-reload"), |_| Local::Reload.into()),
    syntax("chats", None, || phrase!("help-chats"), |_| Local::Chats.into()),
    syntax("resume", ID, || phrase!("help-resume"), |text| Local::Resume(text).into()),
    syntax("help", None, || phrase!("help-help"), |_| Local::Help.into()),
];

const fn syntax(name: &'static str, arguments: Option<Help>, summary: Help, parse: Parser) -> CommandSyntax {
    CommandSyntax { name, arguments, summary, parse }
}

impl From<LocalCommand> for Command {
    fn from(command: LocalCommand) -> Self {
        Self::Local(command)
    }
}

impl Command {
    /// Returns the command that a message holds, or `None` if it is a line of the story.
    pub fn parse(text: &str) -> Option<Self> {
        let (prefix, rest) = text.trim_start().split_at_checked(PREFIX.len())?;
        if !prefix.eq_ignore_ascii_case(PREFIX) || rest.starts_with(|letter: char| !letter.is_whitespace()) {
            return None;
        }
        let (name, argument) = rest.trim().split_once(char::is_whitespace).unwrap_or((rest.trim(), ""));
        let name = name.to_lowercase();
        Some(match COMMANDS.iter().find(|known| known.name == name) {
            Some(known) => (known.parse)(argument.trim().into()),
            None if name.is_empty() => Local::Help.into(),
            None => Local::Unknown(name).into(),
        })
    }

    /// Returns whether what answers this command is a reply of the story.
    pub fn asks_for_reply(&self) -> bool {
        matches!(self, Self::Model(Model::Ooc(_) | Model::Next(_)))
    }

    /// Returns whether this is `/rp start`, whose answer is the story's greeting.
    pub fn is_start(&self) -> bool {
        matches!(self, Self::Local(Local::Start(_)))
    }
}

#[test]
fn a_command_is_known_in_any_case_and_only_by_its_whole_prefix() {
    assert_eq!(Command::parse("  /RP Note\n Rain. "), Some(Local::Note("Rain.".into()).into()));
    assert_eq!(Command::parse("/rp"), Some(Local::Help.into()));
    assert_eq!(Command::parse("/rp ooc "), Some(Local::OocWithoutText.into()));
    assert_eq!(Command::parse("/rp Nots x"), Some(Local::Unknown("nots".into()).into()));
    assert_eq!(Command::parse("/rpg night"), None);
}

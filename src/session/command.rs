//! The `/rp` commands, and telling one from a player's line.

use LocalCommand as Local;
use ModelCommand as Model;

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
    /// What follows the name, with a space before it.
    pub usage: &'static str,
    pub summary: &'static str,
    parse: Parser,
}

type Parser = fn(String) -> Command;

/// Every command, in the order of `/rp help`. Nothing else turns a name into a [`Command`].
pub const COMMANDS: &[CommandSyntax] = &[
    syntax("start", " [n]", "Begins the story with greeting n", |text| Local::Start(text).into()),
    syntax("state", "", "Shows the game state", |_| Local::State.into()),
    syntax("set", " PATH VALUE", "Changes one value, as in `/rp set mira.trust 40`", |text| Local::Set(text).into()),
    syntax("note", " [TEXT]", "Shows or sets the author's note; `off` removes it", |text| Local::Note(text).into()),
    syntax("remember", " TEXT", "Pins a fact, which is then in every prompt", |text| Local::Remember(text).into()),
    syntax("forget", " N", "Removes pin N", |text| Local::Forget(text).into()),
    syntax("memory", " [N TEXT]", "Shows the pins and the chapters, or corrects chapter N", |text| {
        Local::Memory(text).into()
    }),
    syntax("hide", " TEXT", "Hides from the model every message so far that holds TEXT", |text| {
        Local::Hide(text).into()
    }),
    syntax("unhide", " [TEXT]", "Lets the model read them again", |text| Local::Unhide(text).into()),
    syntax("ooc", " TEXT", "Gives an instruction for the next reply only", |text| {
        if text.is_empty() { Local::OocWithoutText.into() } else { Command::Model(Model::Ooc(text)) }
    }),
    syntax("impersonate", " [HINT]", "Drafts your next line", |text| Command::Model(Model::Impersonate(text))),
    syntax("persona", " [NAME]", "Shows or changes who you are in this story", |text| Local::Persona(text).into()),
    syntax("preset", " [NAME]", "Lists the presets, or switches this story's", |text| Local::Preset(text).into()),
    syntax("module", " [NAME on/off]", "Lists or switches the preset's prompts for this story", |text| {
        Local::Module(text).into()
    }),
    syntax("next", " NAME", "Has that member of a group speak", |text| {
        if text.is_empty() { Local::NextWithoutName.into() } else { Command::Model(Model::Next(text)) }
    }),
    syntax("mute", " NAME", "Keeps a member from speaking unasked", |text| Local::Mute(text).into()),
    syntax("unmute", " NAME", "Lets them speak again", |text| Local::Unmute(text).into()),
    syntax("lore", "", "Shows which lore was in the last prompt, and why", |_| Local::Lore.into()),
    syntax("cost", "", "Shows what this story has cost, and what the cache saved", |_| Local::Cost.into()),
    syntax("stage", "", "Links to the page with the card's own interface", |_| Local::Stage.into()),
    syntax("reload", "", "Adopts the profile as it is now, and keeps your settings", |_| Local::Reload.into()),
    syntax("chats", "", "Lists your other chats with this character", |_| Local::Chats.into()),
    syntax("resume", " ID", "Continues one of those", |text| Local::Resume(text).into()),
    syntax("help", "", "Shows this list", |_| Local::Help.into()),
];

const fn syntax(name: &'static str, usage: &'static str, summary: &'static str, parse: Parser) -> CommandSyntax {
    CommandSyntax { name, usage, summary, parse }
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

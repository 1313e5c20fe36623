//! The `/rp` commands, and telling one from a player's line.

mod syntax;

use LocalCommand as Local;
use ModelCommand as Model;

use crate::chat::Roll;
use crate::text::DiceCheck;
use crate::words::Phrase;
pub use syntax::{CommandSyntax, TOPICS, all_commands};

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
    Lock(String),
    Unlock(String),
    /// It may call the tracker's model, but the story's is not asked for anything.
    Track(String),
    Choices(String),
    /// A roll with no action, or why it could not be read.
    Roll(Result<DiceCheck, Phrase>),
    /// Holds the number of exchanges.
    Undo(usize),
    Save(String),
    Unsave(String),
    Load(String),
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
    Help(String),
    OocWithoutText,
    NextWithoutName,
    UndoWithoutNumber,
    /// Holds the name that was written, in lower case.
    Unknown(String),
}

/// A command that needs a provider.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ModelCommand {
    Ooc(String),
    Next(String),
    Impersonate(String),
    Redo(String),
    /// A roll for an action, which is the player's line.
    Roll(DiceCheck),
}

/// A command that has a node in the story's tree, so that a client's history lines up with it as with a line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum StoryCommand {
    /// The player's line, and the roll that the reply to it showed.
    Roll {
        action: String,
        shown: Option<Roll>,
    },
    Undo(usize),
    Redo,
    Load(String),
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
        Some(match all_commands().find(|known| known.name == name) {
            Some(known) => (known.parse)(argument.trim().into()),
            None if name.is_empty() => Local::Help(String::new()).into(),
            None => Local::Unknown(name).into(),
        })
    }

    /// Returns whether what answers this command is a reply of the story.
    pub fn asks_for_reply(&self) -> bool {
        matches!(self, Self::Model(Model::Ooc(_) | Model::Next(_) | Model::Redo(_) | Model::Roll(_)))
    }

    /// Returns what it has done to the story, if it was not refused. `answer` is what a client holds in reply to it.
    pub(super) fn in_story(&self, answer: Option<&str>) -> Option<StoryCommand> {
        match self {
            Self::Local(Local::Undo(exchanges)) => Some(StoryCommand::Undo(*exchanges)),
            Self::Local(Local::Load(name)) => Some(StoryCommand::Load(name.clone())),
            // The old reply stands until there is a new one.
            Self::Model(Model::Redo(_)) => answer.map(|_| StoryCommand::Redo),
            Self::Model(Model::Roll(check)) => {
                Some(StoryCommand::Roll { action: check.action.clone(), shown: answer.and_then(Roll::shown_in) })
            }
            _ => None,
        }
    }

    /// Returns whether this is `/rp start`, whose answer is the story's greeting.
    pub fn is_start(&self) -> bool {
        matches!(self, Self::Local(Local::Start(_)))
    }
}

#[test]
fn a_command_is_known_in_any_case_and_only_by_its_whole_prefix() {
    assert_eq!(Command::parse("  /RP Note\n Rain. "), Some(Local::Note("Rain.".into()).into()));
    assert_eq!(Command::parse("/rp"), Some(Local::Help(String::new()).into()));
    assert_eq!(Command::parse("/rp ooc "), Some(Local::OocWithoutText.into()));
    assert_eq!(Command::parse("/rp Nots x"), Some(Local::Unknown("nots".into()).into()));
    assert_eq!(Command::parse("/rpg night"), None);
}

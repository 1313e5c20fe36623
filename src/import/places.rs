//! The parts of a file that messages name.

use crate::words::{Phrase, Worded, phrase};

/// The object that a field belongs to.
#[derive(Clone, Copy)]
pub enum Place<'a> {
    Document,
    CardsBook,
    LoreEntry,
    /// Counted from 1.
    NumberedLoreEntry(usize),
    Module,
    NamedModule(&'a str),
    Rule,
    Script,
    ChatHeader,
    /// Counted from 1.
    ChatLine(usize),
    Message,
}

impl Place<'_> {
    /// Returns how people know a field of this object.
    pub fn field(self, name: &str) -> Phrase {
        match self {
            Self::Document => phrase!("field", name = name),
            Self::CardsBook => phrase!("field-of-book", name = name),
            Self::LoreEntry => phrase!("field-of-entry", name = name),
            Self::NumberedLoreEntry(number) => phrase!("field-of-numbered-entry", name = name, number = number),
            Self::Module => phrase!("field-of-module", name = name),
            Self::NamedModule(module) => phrase!("field-of-named-module", name = name, module = module),
            Self::Rule => phrase!("field-of-rule", name = name),
            Self::Script => phrase!("field-of-script", name = name),
            Self::ChatHeader => phrase!("field-of-header", name = name),
            Self::ChatLine(number) => phrase!("field-of-line", name = name, number = number),
            Self::Message => phrase!("field-of-message", name = name),
        }
    }
}

/// What has a limit on its size.
#[derive(Clone, Copy)]
pub enum Measured {
    File,
    Definition,
    ExpandedArchive,
    ArchivedFile,
    Image,
    RegexPack,
    ChatLine,
    ChatWithoutVariables,
}

impl Worded for Measured {
    fn phrase(&self) -> Phrase {
        match self {
            Self::File => phrase!("measured-file"),
            Self::Definition => phrase!("measured-definition"),
            Self::ExpandedArchive => phrase!("measured-expanded-archive"),
            Self::ArchivedFile => phrase!("measured-archived-file"),
            Self::Image => phrase!("measured-image"),
            Self::RegexPack => phrase!("measured-regex-pack"),
            Self::ChatLine => phrase!("measured-chat-line"),
            Self::ChatWithoutVariables => phrase!("measured-chat"),
        }
    }
}

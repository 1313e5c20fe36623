//! A message that is in no language yet.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// A message's code with its arguments. This is what is stored, and its `Display` is English.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Phrase {
    /// Words that are the same in every language: a provider's, a script's, or those that format 2 stored.
    Verbatim(String),
    Coded(Box<CodedPhrase>),
}

/// A message of the catalogues.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CodedPhrase {
    pub code: Cow<'static, str>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub args: BTreeMap<Cow<'static, str>, Argument>,
}

/// What fills a variable of a message. Text stays text: it is never read as Fluent.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Argument {
    Number(i64),
    /// Joined by the language's comma.
    List(Vec<Argument>),
    Phrase(Phrase),
}

/// Returns a [`Phrase`], as in `phrase!("too-many-pins", limit = MAX_PINS)`.
///
/// A test checks each use against every catalogue, by its code and the names of its arguments.
macro_rules! phrase {
    ($code:literal $(, $name:ident = $value:expr)* $(,)?) => {{
        #[allow(unused_imports)]
        use $crate::words::ToArgument as _;
        $crate::words::Phrase::Coded(Box::new($crate::words::CodedPhrase {
            code: $code.into(),
            args: [$((stringify!($name).into(), (&$value).to_argument())),*].into(),
        }))
    }};
}
pub(crate) use phrase;

impl Phrase {
    /// Returns someone else's words, which are not translated.
    pub fn verbatim(text: impl ToString) -> Self {
        Self::Verbatim(text.to_string())
    }

    /// Returns its code, unless it is verbatim.
    pub fn code(&self) -> Option<&str> {
        match self {
            Self::Verbatim(_) => None,
            Self::Coded(coded) => Some(&coded.code),
        }
    }
}

/// A notice, warning or error that people are told of.
pub trait Worded {
    /// Returns its code and arguments.
    fn phrase(&self) -> Phrase;
}

impl Worded for Phrase {
    fn phrase(&self) -> Phrase {
        self.clone()
    }
}

impl<T: Worded + ?Sized> Worded for &T {
    fn phrase(&self) -> Phrase {
        T::phrase(self)
    }
}

/// A value that can fill a variable of a message.
pub trait ToArgument {
    /// Returns the value as it is stored.
    fn to_argument(&self) -> Argument;
}

impl<T: Worded + ?Sized> ToArgument for T {
    fn to_argument(&self) -> Argument {
        Argument::Phrase(self.phrase())
    }
}

impl<T: ToArgument> ToArgument for [T] {
    fn to_argument(&self) -> Argument {
        Argument::List(self.iter().map(T::to_argument).collect())
    }
}

macro_rules! texts_are_arguments {
    ($($text:ty),*) => {$(
        impl ToArgument for $text {
            fn to_argument(&self) -> Argument {
                Argument::Phrase(Phrase::verbatim(self))
            }
        }
    )*};
}
texts_are_arguments!(str, &str, String, &String);

macro_rules! numbers_are_arguments {
    ($($number:ty),*) => {$(
        impl ToArgument for $number {
            fn to_argument(&self) -> Argument {
                Argument::Number(i64::try_from(*self).unwrap_or(i64::MAX))
            }
        }
    )*};
}
numbers_are_arguments!(u8, u16, u32, u64, usize, i32, i64);

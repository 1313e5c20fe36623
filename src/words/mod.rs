//! What the proxy says to people: codes with arguments, which become words at the edge.
//!
//! The words are in `locales/LANGUAGE/proxy`, as Fluent catalogues.

mod catalogue;
mod causes;
mod language;
mod phrase;

#[cfg(test)]
mod tests;

pub use language::Language;
pub(crate) use phrase::phrase;
pub use phrase::{Argument, CodedPhrase, Phrase, ToArgument, Worded};

//! A message's text, serialised from the fragments that it lies in.

use std::fmt;

use serde::{Serialize, Serializer};

/// A text in borrowed fragments, none of them empty.
#[derive(Clone)]
pub struct Text<'a>(Vec<&'a str>);

impl<'a> Text<'a> {
    /// Returns the text that these fragments make.
    pub fn new(fragments: impl IntoIterator<Item = &'a str>) -> Self {
        Self(fragments.into_iter().filter(|fragment| !fragment.is_empty()).collect())
    }

    /// Returns whether it has no characters.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns whether it has nothing but white space.
    pub fn is_blank(&self) -> bool {
        self.0.iter().all(|fragment| fragment.trim().is_empty())
    }

    /// Removes the white space at its end.
    pub fn trim_end(&mut self) {
        while let Some(last) = self.0.pop() {
            if !last.trim_end().is_empty() {
                self.0.push(last.trim_end());
                break;
            }
        }
    }
}

impl Serialize for Text<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&fmt::from_fn(|output| self.0.iter().try_for_each(|text| output.write_str(text))))
    }
}

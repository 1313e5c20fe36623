//! Recall and the chronicle's planning, with no model.

mod chronicle;
mod meaning;
mod quoting;

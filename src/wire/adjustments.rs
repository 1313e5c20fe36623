//! The sentences that tell the inspector of fields which a request has lost.

use crate::words::{Phrase, phrase};

/// Returns the sentence for fields that were taken out for this reason.
pub fn dropped_fields(names: &[impl AsRef<str>], reason: Phrase) -> Phrase {
    phrase!("adjusted-dropped", fields = quoted(names), reason = reason)
}

/// Returns the sentence for fields that a provider's API does not have.
pub fn unknown_fields(names: &[&str]) -> Phrase {
    phrase!("adjusted-unknown-fields", fields = quoted(names))
}

fn quoted(names: &[impl AsRef<str>]) -> Vec<Phrase> {
    names.iter().map(|name| phrase!("field", name = format!("{:.64}", name.as_ref()))).collect()
}

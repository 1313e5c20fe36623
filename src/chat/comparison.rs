//! A prompt's checksum, and how much of it repeats the prompt before.

use xxhash_rust::xxh3::Xxh3Default;

use super::{Part, PieceId, Prompt, Reuse, Zone};

/// Returns a checksum of a prompt's roles and text.
pub fn checksum(prompt: &Prompt) -> u32 {
    let mut hasher = Xxh3Default::new();
    for (_, text) in stretches(prompt) {
        hasher.update(text);
    }
    hasher.digest() as u32
}

/// Returns a prompt's bytes as a prefix cache sees them, in stretches, each with its part.
fn stretches(prompt: &Prompt) -> impl Iterator<Item = (&Part, &[u8])> {
    prompt.messages.iter().flat_map(|message| {
        let role = message.parts.first().map(|first| (first, message.role.as_str()));
        let parts = message.parts.iter().flat_map(|part| [(part, part.lead), (part, &*part.text)]);
        role.into_iter().chain(parts).map(|(part, text)| (part, text.as_bytes())).filter(|(_, text)| !text.is_empty())
    })
}

/// Returns how many bytes `prompt` begins with that `earlier` did too, and the piece where they part.
pub fn compare(prompt: &Prompt, earlier: &Prompt) -> Reuse {
    let bytes = stretches(prompt).map(|(_, text)| text.len()).sum();
    let mut reuse = Reuse { bytes, repeated_bytes: 0, broken_by: None };
    let mut ours = stretches(prompt);
    let mut theirs = stretches(earlier);
    let mut now = ours.next();
    let mut then = theirs.next();
    while let (Some((new_part, new)), Some((old_part, old))) = (now, then) {
        let length = new.len().min(old.len());
        if new[..length] != old[..length] {
            reuse.repeated_bytes += new.iter().zip(old).take_while(|(new, old)| new == old).count();
            // Our tag in the history comes and goes with the lore inside it.
            let is_tag = old_part.zone == Zone::History && old_part.piece == PieceId::own_tag();
            let inside = theirs.next().map(|(next, _)| next).filter(|next| is_tag && next.piece.is_lore());
            let old_part = inside.unwrap_or(old_part);
            // Blame what went away if it is gone from here, and otherwise what came in before it.
            let is_gone =
                old_part.zone == Zone::Tail || stretches(prompt).all(|(part, _)| part.piece != old_part.piece);
            reuse.broken_by = Some(if is_gone { old_part } else { new_part }.piece.clone());
            return reuse;
        }
        reuse.repeated_bytes += length;
        now = if length < new.len() { Some((new_part, &new[length..])) } else { ours.next() };
        then = if length < old.len() { Some((old_part, &old[length..])) } else { theirs.next() };
    }
    reuse.broken_by = then.map(|(part, _)| part.piece.clone());
    reuse
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::chat::Message;
    use crate::content::Role;

    proptest! {
        #![proptest_config(crate::seeded(128))]
        #[test]
        fn a_comparison_gives_what_the_whole_texts_would(
            steps in prop::collection::vec((0..4_usize, prop::collection::vec("[ab]{0,300}", 0..5)), 1..12),
        ) {
            let mut messages = Vec::new();
            let mut baseline = Prompt::default();
            let mut earlier = String::new();
            for (taken_back, added) in steps {
                messages.truncate(messages.len().saturating_sub(taken_back));
                messages.extend(added.into_iter().map(|text| Message::new(Role::User, text)));
                let prompt = Prompt::of_messages(&messages);
                let text: String = messages.iter().map(|message| format!("user{}", message.text)).collect();
                let repeated = text.bytes().zip(earlier.bytes()).take_while(|(new, old)| new == old).count();

                let reuse = compare(&prompt, &baseline);
                prop_assert_eq!(checksum(&prompt), xxhash_rust::xxh3::xxh3_64(text.as_bytes()) as u32);
                prop_assert_eq!((reuse.bytes, reuse.repeated_bytes), (text.len(), repeated));
                prop_assert_eq!(reuse.broken_by.is_some(), repeated < earlier.len());
                baseline = prompt;
                earlier = text;
            }
        }
    }
}

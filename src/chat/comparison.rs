//! A prompt's checksum, and how much of it repeats the prompt before. Only what is new is read.

use xxhash_rust::xxh3::Xxh3Default;

use super::{Part, PieceId, Prompt, PromptMessage, Reuse, Zone};

/// The prompt that the next one is compared with.
#[derive(Default)]
pub struct Baseline {
    prompt: Prompt,
    /// Of the messages that it had in common with the prompt before it, which the next is likely to have too.
    repeated: Tally,
}

/// What was found out about a prompt.
pub struct Comparison {
    /// See [`checksum`].
    pub checksum: u32,
    pub reuse: Reuse,
    repeated: Box<Tally>,
}

/// The size and the running hash of a prompt's first messages.
#[derive(Default, Clone)]
struct Tally {
    messages: usize,
    bytes: usize,
    hasher: Xxh3Default,
}

/// A checksum of a prompt's roles and text.
pub fn checksum(prompt: &Prompt) -> u32 {
    Tally::default().continued_through(&prompt.messages).checksum()
}

impl Baseline {
    /// A baseline of which nothing has been worked out.
    pub fn of(prompt: Prompt) -> Self {
        Self { prompt, repeated: Tally::default() }
    }

    /// How many messages its prompt has.
    pub fn messages(&self) -> usize {
        self.prompt.messages.len()
    }

    /// Measures `prompt` against this one.
    pub fn compare(&self, prompt: &Prompt) -> Comparison {
        let common = prompt.messages_in_common(&self.prompt.messages);
        let known = if self.repeated.messages <= common { self.repeated.clone() } else { Tally::default() };
        let repeated = known.continued_through(&prompt.messages[..common]);
        let whole = repeated.clone().continued_through(&prompt.messages);
        let mut reuse = Reuse { bytes: whole.bytes, repeated_bytes: repeated.bytes, broken_by: None };
        follow_until_broken(&mut reuse, prompt, &self.prompt, common);
        Comparison { checksum: whole.checksum(), reuse, repeated: repeated.into() }
    }
}

impl Comparison {
    /// The baseline for the next turn. `prompt` is the one that was compared.
    pub fn into_baseline(self, prompt: Prompt) -> Baseline {
        Baseline { prompt, repeated: *self.repeated }
    }
}

impl Tally {
    /// The tally of `messages`, which begin with those that it has counted.
    fn continued_through(mut self, messages: &[PromptMessage]) -> Self {
        for (_, text) in stretches(&messages[self.messages..]) {
            self.bytes += text.len();
            self.hasher.update(text);
        }
        Self { messages: messages.len(), ..self }
    }

    fn checksum(&self) -> u32 {
        self.hasher.digest() as u32
    }
}

/// Messages as a prefix cache sees them, in stretches, each with its part.
fn stretches(messages: &[PromptMessage]) -> impl Iterator<Item = (&Part, &[u8])> {
    messages.iter().flat_map(|message| {
        let role = message.parts.first().map(|first| (first, message.role.as_str()));
        let parts = message.parts.iter().flat_map(|part| [(part, part.lead), (part, &*part.text)]);
        role.into_iter().chain(parts).map(|(part, text)| (part, text.as_bytes())).filter(|(_, text)| !text.is_empty())
    })
}

/// Adds the bytes that both prompts share beyond their `common` messages, and names the piece where they part.
fn follow_until_broken(reuse: &mut Reuse, prompt: &Prompt, earlier: &Prompt, common: usize) {
    let mut ours = stretches(&prompt.messages[common..]);
    let mut theirs = stretches(&earlier.messages[common..]);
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
            let is_gone = old_part.zone == Zone::Tail
                || stretches(&prompt.messages).all(|(part, _)| part.piece != old_part.piece);
            reuse.broken_by = Some(if is_gone { old_part } else { new_part }.piece.clone());
            return;
        }
        reuse.repeated_bytes += length;
        now = if length < new.len() { Some((new_part, &new[length..])) } else { ours.next() };
        then = if length < old.len() { Some((old_part, &old[length..])) } else { theirs.next() };
    }
    reuse.broken_by = then.map(|(part, _)| part.piece.clone());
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
        fn a_run_of_comparisons_gives_what_the_whole_texts_would(
            steps in prop::collection::vec((0..4_usize, prop::collection::vec("[ab]{0,300}", 0..5)), 1..12),
        ) {
            let mut messages = Vec::new();
            let mut baseline = Baseline::default();
            let mut earlier = String::new();
            for (taken_back, added) in steps {
                messages.truncate(messages.len().saturating_sub(taken_back));
                messages.extend(added.into_iter().map(|text| Message::new(Role::User, text)));
                let prompt = Prompt::of_messages(&messages);
                let text: String = messages.iter().map(|message| format!("user{}", message.text)).collect();
                let repeated = text.bytes().zip(earlier.bytes()).take_while(|(new, old)| new == old).count();

                let comparison = baseline.compare(&prompt);
                prop_assert_eq!(comparison.checksum, xxhash_rust::xxh3::xxh3_64(text.as_bytes()) as u32);
                prop_assert_eq!((comparison.reuse.bytes, comparison.reuse.repeated_bytes), (text.len(), repeated));
                prop_assert_eq!(comparison.reuse.broken_by.is_some(), repeated < earlier.len());
                (baseline, earlier) = (comparison.into_baseline(prompt), text);
            }
        }
    }
}

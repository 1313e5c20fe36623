//! A request's JSON, which can be taken up again after any item of its list of messages.

use bytes::Bytes;

use super::json::ObjectWriter;
use crate::chat::PromptMessage;

/// Roughly, what surrounds a stretch of text, and what follows the messages.
const FRAMING_BYTES: usize = 24;
const SETTINGS_BYTES: usize = 4_096;

/// An object that is being written, and that has one list of messages.
pub struct BodyWriter {
    bytes: Vec<u8>,
    ends: Vec<ItemEnd>,
}

/// Where an item of the list ends.
#[derive(Clone, Copy)]
pub struct ItemEnd {
    offset: usize,
    /// How many of the prompt's first messages decide every byte up to here.
    messages: usize,
}

impl Default for BodyWriter {
    fn default() -> Self {
        Self { bytes: b"{".into(), ends: Vec::new() }
    }
}

impl BodyWriter {
    /// Keeps of a finished request the items that its first `messages` decide. Unless it is still being sent, nothing is copied.
    pub fn resume(bytes: Bytes, mut ends: Vec<ItemEnd>, messages: usize) -> Self {
        ends.truncate(ends.partition_point(|end| end.messages <= messages));
        let Some(last) = ends.last() else { return Self::default() };
        let mut bytes = Vec::from(bytes);
        bytes.truncate(last.offset);
        Self { bytes, ends }
    }

    /// Makes room for these messages, and for a few turns more.
    pub fn reserve_for(&mut self, messages: &[PromptMessage]) {
        let texts = messages.iter().flat_map(PromptMessage::fragments);
        let needed = SETTINGS_BYTES + texts.map(|text| text.len() + FRAMING_BYTES).sum::<usize>();
        if self.bytes.capacity() - self.bytes.len() < needed {
            self.bytes.reserve_exact(needed + (self.bytes.len() + needed) / 16);
        }
    }

    /// The writer of the members before the list. None if they are already written.
    pub fn before_list(&mut self) -> Option<ObjectWriter<'_>> {
        self.ends.is_empty().then(|| self.members())
    }

    /// The writer of the object's next members.
    pub fn members(&mut self) -> ObjectWriter<'_> {
        ObjectWriter::continuing(&mut self.bytes)
    }

    /// Writes those of the list's `items` that are not written yet.
    ///
    /// `write` gets an item's index, and gives how many of the prompt's first messages decide the request up to its end.
    pub fn list(&mut self, name: &str, items: usize, mut write: impl FnMut(&mut ObjectWriter, usize) -> usize) {
        if let Some(mut members) = self.before_list() {
            members.key(name).push(b'[');
        }
        for index in self.ends.len()..items {
            if index > 0 {
                self.bytes.push(b',');
            }
            let messages = ObjectWriter::write(&mut self.bytes, |item| write(item, index));
            self.ends.push(ItemEnd { offset: self.bytes.len(), messages });
        }
        self.bytes.push(b']');
    }

    /// The request, and where its items end.
    pub fn finish(mut self) -> (Bytes, Vec<ItemEnd>) {
        self.bytes.push(b'}');
        (self.bytes.into(), self.ends)
    }
}

//! The runtimes that a worker has saved.

use std::collections::VecDeque;

use super::heap::HeapImage;
use crate::sandbox::SnapshotKey;

/// Room for a handful of casts that use zod.
const MAX_SAVED_BYTES: usize = 24 << 20;

/// Saved runtimes, of which those that were used longest ago make way for new ones.
#[derive(Default)]
pub struct Snapshots {
    /// The last one was used last.
    saved: VecDeque<(SnapshotKey, HeapImage)>,
}

impl Snapshots {
    /// Keeps `image` under `key`, in place of any that was there.
    pub fn insert(&mut self, key: SnapshotKey, image: HeapImage) {
        self.saved.retain(|(own, _)| *own != key);
        let mut bytes = image.bytes() + self.saved.iter().map(|(_, image)| image.bytes()).sum::<usize>();
        while bytes > MAX_SAVED_BYTES
            && let Some((_, oldest)) = self.saved.pop_front()
        {
            bytes -= oldest.bytes();
        }
        self.saved.push_back((key, image));
    }

    /// Returns the image under `key`, which now counts as used.
    pub fn get(&mut self, key: SnapshotKey) -> Option<&HeapImage> {
        let index = self.saved.iter().position(|(own, _)| *own == key)?;
        let found = self.saved.remove(index)?;
        self.saved.push_back(found);
        self.saved.back().map(|(_, image)| image)
    }
}

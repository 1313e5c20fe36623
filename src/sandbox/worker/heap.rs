//! QuickJS's memory as a list of blocks, so that a whole runtime can be saved and brought back by copying bytes.
//!
//! That takes about a millisecond, where loading zod into a new runtime takes tens. And nothing that a pass did can
//! survive it, since everything that JavaScript can touch is in the blocks. They are few, because QuickJS packs its
//! small values into blocks of 4 KiB.
#![allow(unsafe_code)]

use std::alloc::{self, Layout};
use std::cell::RefCell;
use std::mem::MaybeUninit;
use std::ptr::{self, NonNull};
use std::rc::Rc;

use rquickjs::allocator::Allocator;
use rquickjs::qjs;

/// The most that the blocks in use may come to.
const MAX_HEAP_BYTES: usize = 128 << 20;
/// Garbage vanishes at the next restore, so a pass that makes less than this never looks for any.
const BYTES_BEFORE_COLLECTING: usize = 8 << 20;

/// The memory of one runtime. Clones share it.
#[derive(Clone, Default)]
pub struct Heap(Rc<RefCell<HeapState>>);

#[derive(Default)]
struct HeapState {
    /// Those in use. An image shares the ones that it saved, which keeps their addresses for it.
    blocks: Vec<Rc<Block>>,
    used_bytes: usize,
    peak_bytes: usize,
    /// What has been freed since the system last got its pages back.
    freed_bytes: usize,
    runtime: Option<NonNull<qjs::JSRuntime>>,
}

/// Memory from the system: a [`BlockHeader`], then what QuickJS asked for.
struct Block {
    start: NonNull<BlockHeader>,
    layout: Layout,
}

#[repr(C, align(16))]
struct BlockHeader {
    /// The block's place in [`HeapState::blocks`].
    index: usize,
    usable_bytes: usize,
}

/// The blocks that a [`Heap`] had in use at one time, and what they held.
pub struct HeapImage {
    blocks: Vec<Rc<Block>>,
    contents: Vec<MaybeUninit<u8>>,
}

impl HeapImage {
    /// Returns the size of the copy.
    pub fn bytes(&self) -> usize {
        self.contents.len()
    }
}

impl Heap {
    /// Has `runtime` collect its garbage before that fills the heap, or with `None` stops doing so.
    ///
    /// # Safety
    /// `runtime` must belong to this thread, and live until this is called again.
    pub unsafe fn set_runtime(&self, runtime: Option<NonNull<qjs::JSRuntime>>) {
        self.0.borrow_mut().runtime = runtime;
    }

    /// Returns the most that was in use at once since the last restore.
    pub fn peak_bytes(&self) -> usize {
        self.0.borrow().peak_bytes
    }

    /// Returns a copy of all that is in use.
    pub fn save(&self) -> HeapImage {
        let heap = self.0.borrow();
        let mut contents = Vec::with_capacity(heap.used_bytes);
        for block in &heap.blocks {
            // SAFETY: the block has that size, and only this thread writes to it.
            let bytes = unsafe { std::slice::from_raw_parts(block.start.as_ptr().cast(), block.layout.size()) };
            contents.extend_from_slice(bytes);
        }
        HeapImage { blocks: heap.blocks.clone(), contents }
    }

    /// Puts everything back as it was when `image` was saved, and frees what was allocated since.
    ///
    /// # Safety
    /// `image` must be of this heap. QuickJS must not be running, now or when it was saved. Rust must hold exactly the
    /// same JavaScript values as it did then, and no Rust object that JavaScript held then may have been dropped.
    pub unsafe fn restore(&self, image: &HeapImage) {
        let mut heap = self.0.borrow_mut();
        heap.blocks.clone_from(&image.blocks);
        heap.used_bytes = image.bytes();
        heap.peak_bytes = image.bytes();
        let mut source = image.contents.as_ptr();
        for block in &image.blocks {
            // SAFETY: the bytes go back to the block that they were copied from, which the image has kept.
            unsafe {
                ptr::copy_nonoverlapping(source, block.start.as_ptr().cast(), block.layout.size());
                source = source.add(block.layout.size());
            }
        }
        if let Some(runtime) = heap.runtime {
            // SAFETY: by the contract of `set_runtime`.
            unsafe { qjs::JS_SetGCThreshold(runtime.as_ptr(), (heap.used_bytes + BYTES_BEFORE_COLLECTING) as _) }
        }
    }
}

impl HeapState {
    /// Returns the layout of a block for `size` bytes, or `None` if that passes the limit once `freed` are given up.
    fn layout_within_limit(&self, size: usize, freed: usize) -> Option<Layout> {
        let bytes = size.checked_add(size_of::<BlockHeader>())?;
        if bytes > MAX_HEAP_BYTES - (self.used_bytes - freed) {
            return None;
        }
        Layout::from_size_align(bytes, align_of::<BlockHeader>()).ok()
    }

    /// Takes a block into use, and returns the address that QuickJS knows it by.
    fn insert(&mut self, block: Rc<Block>) -> *mut u8 {
        let start = block.start;
        let usable_bytes = block.layout.size() - size_of::<BlockHeader>();
        let header = BlockHeader { index: self.blocks.len(), usable_bytes };
        self.used_bytes += block.layout.size();
        self.peak_bytes = self.peak_bytes.max(self.used_bytes);
        self.blocks.push(block);
        self.collect_in_time();
        // SAFETY: a block begins with room for its header.
        unsafe {
            start.write(header);
            start.add(1).as_ptr().cast()
        }
    }

    /// Takes the block at `index` out of use, and returns it.
    fn remove(&mut self, index: usize) -> Rc<Block> {
        let block = self.blocks.swap_remove(index);
        if let Some(moved) = self.blocks.get(index) {
            // SAFETY: a block in use begins with its header.
            unsafe { (*moved.start.as_ptr()).index = index }
        }
        self.used_bytes -= block.layout.size();
        self.freed_bytes += block.layout.size();
        if self.freed_bytes > MAX_HEAP_BYTES {
            self.freed_bytes = 0;
            release_free_pages();
        }
        block
    }

    /// Brings the next collection forward to halfway to the limit. QuickJS waits for the heap to grow by half, which
    /// a large one cannot.
    fn collect_in_time(&self) {
        let Some(runtime) = self.runtime else { return };
        let latest = self.used_bytes + BYTES_BEFORE_COLLECTING.max((MAX_HEAP_BYTES - self.used_bytes) / 2);
        // SAFETY: by the contract of `set_runtime`. Both calls only touch a number, so they may interrupt QuickJS.
        unsafe {
            let threshold = qjs::JS_GetGCThreshold(runtime.as_ptr());
            qjs::JS_SetGCThreshold(runtime.as_ptr(), threshold.min(latest as _));
        }
    }
}

/// Hands free pages back to the system. glibc keeps those between blocks, which could come to many times the limit.
fn release_free_pages() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it has no precondition.
    unsafe {
        libc::malloc_trim(0);
    }
}

impl Block {
    /// Returns a new block, or `None` if the system refuses.
    fn allocate(layout: Layout) -> Option<Rc<Self>> {
        assert!(layout.size() > 0);
        // SAFETY: the layout is not empty.
        let start = NonNull::new(unsafe { alloc::alloc(layout) })?.cast();
        Some(Rc::new(Self { start, layout }))
    }

    /// Gives the block the size of `layout`, which may move it. Returns whether the system agreed.
    fn resize(&mut self, layout: Layout) -> bool {
        assert!(layout.size() > 0 && layout.align() == self.layout.align());
        // SAFETY: it was allocated with its layout, and the new size is valid for that alignment.
        let start = unsafe { alloc::realloc(self.start.as_ptr().cast(), self.layout, layout.size()) };
        let Some(start) = NonNull::new(start) else { return false };
        self.start = start.cast();
        self.layout = layout;
        true
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        // SAFETY: it was allocated with this layout.
        unsafe { alloc::dealloc(self.start.as_ptr().cast(), self.layout) }
    }
}

/// Returns the header of an allocation.
///
/// # Safety
/// `allocation` must come from a [`Heap`], and be in use.
unsafe fn header_of(allocation: *mut u8) -> BlockHeader {
    // SAFETY: every allocation follows its header.
    unsafe { allocation.cast::<BlockHeader>().sub(1).read() }
}

// SAFETY: each allocation is the rest of a block of its own, aligned to 16, and the header has its size.
unsafe impl Allocator for Heap {
    fn alloc(&mut self, size: usize) -> *mut u8 {
        let mut heap = self.0.borrow_mut();
        match heap.layout_within_limit(size, 0).and_then(Block::allocate) {
            Some(block) => heap.insert(block),
            None => ptr::null_mut(),
        }
    }

    fn calloc(&mut self, count: usize, size: usize) -> *mut u8 {
        let bytes = count.saturating_mul(size);
        let allocation = self.alloc(bytes);
        if !allocation.is_null() {
            // SAFETY: it has just been allocated with that size.
            unsafe { allocation.write_bytes(0, bytes) }
        }
        allocation
    }

    unsafe fn dealloc(&mut self, allocation: *mut u8) {
        // SAFETY: the caller gives up an allocation of ours.
        self.0.borrow_mut().remove(unsafe { header_of(allocation) }.index);
    }

    unsafe fn realloc(&mut self, allocation: *mut u8, size: usize) -> *mut u8 {
        if allocation.is_null() {
            return self.alloc(size);
        }
        let mut heap = self.0.borrow_mut();
        // SAFETY: the caller passes an allocation of ours.
        let BlockHeader { index, usable_bytes } = unsafe { header_of(allocation) };
        let Some(layout) = heap.layout_within_limit(size, heap.blocks[index].layout.size()) else {
            return ptr::null_mut();
        };
        if Rc::strong_count(&heap.blocks[index]) == 1 {
            let mut block = heap.remove(index);
            let is_resized = Rc::get_mut(&mut block).is_some_and(|block| block.resize(layout));
            let allocation = heap.insert(block);
            return if is_resized { allocation } else { ptr::null_mut() };
        }
        // An image shares the old block, and needs it to stay where it is.
        let Some(block) = Block::allocate(layout) else { return ptr::null_mut() };
        let _old = heap.remove(index);
        let moved = heap.insert(block);
        // SAFETY: `_old` still holds the source, and no more is copied than both have room for.
        unsafe { ptr::copy_nonoverlapping(allocation, moved, usable_bytes.min(size)) }
        moved
    }

    unsafe fn usable_size(allocation: *mut u8) -> usize {
        // SAFETY: the caller passes an allocation of ours.
        unsafe { header_of(allocation) }.usable_bytes
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    const HEADER_BYTES: usize = size_of::<BlockHeader>();

    proptest! {
        #![proptest_config(crate::seeded(32))]
        #[test]
        fn a_request_is_refused_only_if_what_is_in_use_would_pass_the_limit(
            steps in vec((0..8_usize, 1..MAX_HEAP_BYTES, 0..16_u32), 0..200),
        ) {
            let mut heap = Heap::default();
            let mut slots = [None; 8];
            for (slot, size, halvings) in steps {
                if let Some((allocation, _)) = slots[slot].take() {
                    // SAFETY: it was in use.
                    unsafe { heap.dealloc(allocation) }
                }
                let size = size >> halvings;
                let used: usize = slots.iter().flatten().map(|(_, size)| HEADER_BYTES + size).sum();
                let allocation = heap.alloc(size);
                prop_assert_eq!(allocation.is_null(), used + HEADER_BYTES + size > MAX_HEAP_BYTES);
                if !allocation.is_null() {
                    slots[slot] = Some((allocation, size));
                }
            }
        }
    }

    #[test]
    fn an_image_holds_what_was_in_use_and_brings_it_back_though_it_was_freed_or_moved() {
        const SIZE: usize = 1 << 16;
        let mut heap = Heap::default();
        let [unsaved, freed, moved] = [(); 3].map(|()| heap.calloc(1, SIZE));
        // SAFETY: each allocation has that size, and no runtime uses the heap.
        unsafe {
            heap.dealloc(unsaved);
            let image = heap.save();
            assert_eq!(image.bytes(), 2 * (HEADER_BYTES + SIZE));
            for _ in 0..2 {
                for allocation in [freed, moved] {
                    assert_eq!(std::slice::from_raw_parts(allocation, SIZE), [0; SIZE]);
                    allocation.write_bytes(0xFF, SIZE);
                }
                heap.dealloc(freed);
                let copied = heap.realloc(moved, 2 * SIZE);
                let grown = heap.realloc(copied, MAX_HEAP_BYTES - HEADER_BYTES);
                assert_eq!(std::slice::from_raw_parts(grown, SIZE), [0xFF; SIZE]);
                heap.restore(&image);
            }
        }
    }
}

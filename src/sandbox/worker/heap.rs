//! QuickJS's memory as one block, so that a whole runtime can be saved and brought back by copying bytes.
//!
//! That takes under a millisecond, where loading zod into a new runtime takes tens. And nothing that a pass did
//! can survive it, since everything that JavaScript can touch is in the block.
#![allow(unsafe_code)]

use std::alloc::{Layout, alloc_zeroed};
use std::mem::MaybeUninit;
use std::ops::Range;
use std::ptr::{self, NonNull};

use rquickjs::allocator::Allocator;

/// The system backs only the pages that are touched.
const HEAP_BYTES: usize = 128 << 20;
/// Each allocation follows a prefix that holds its capacity, and this keeps both aligned.
const PREFIX_BYTES: usize = 16;
/// Capacities go up in four steps for each doubling.
const STEPS: usize = 4;
const SIZE_CLASSES: usize = (HEAP_BYTES.ilog2() as usize + 1) * STEPS;
const MIN_CAPACITY: usize = PREFIX_BYTES * STEPS;
/// A smaller freed allocation is copied with its neighbours, which is quicker than going round it.
const MIN_HOLE_BYTES: usize = 1_024;

/// The allocator's own state. It is at the start of the block, so it is saved with the rest.
#[repr(C, align(16))]
struct HeapHeader {
    used_bytes: usize,
    /// For each size class, the last allocation that was freed. Each holds a pointer to the one before.
    freed: [*mut u8; SIZE_CLASSES],
}

/// A handle to the block, which lasts as long as the process. It cannot leave its thread.
#[derive(Clone, Copy)]
pub struct Heap(NonNull<HeapHeader>);

/// The used part of a [`Heap`] at one time, in stretches, each with its offset.
pub struct HeapImage(Vec<(usize, Box<[MaybeUninit<u8>]>)>);

impl HeapImage {
    /// How much memory it takes.
    pub fn bytes(&self) -> usize {
        self.0.iter().map(|(_, stretch)| stretch.len()).sum()
    }
}

impl Heap {
    /// Reserves the block. None if the system refuses.
    pub fn reserve() -> Option<Self> {
        let layout = Layout::from_size_align(HEAP_BYTES, align_of::<HeapHeader>()).ok()?;
        // SAFETY: the layout is not empty, and zeroes are a valid header.
        let mut header = NonNull::new(unsafe { alloc_zeroed(layout) })?.cast::<HeapHeader>();
        // SAFETY: nothing else has this pointer yet.
        unsafe { header.as_mut() }.used_bytes = size_of::<HeapHeader>();
        Some(Self(header))
    }

    /// How far into the block allocations have reached.
    pub fn used_bytes(self) -> usize {
        // SAFETY: the header is valid, and no mutable reference to it outlives an allocator call.
        unsafe { self.0.as_ref() }.used_bytes
    }

    /// Copies what is in use.
    pub fn save(self) -> HeapImage {
        let block = self.0.as_ptr().cast::<MaybeUninit<u8>>();
        let end = self.used_bytes();
        let mut stretches = Vec::new();
        let mut start = 0;
        for hole in self.holes().into_iter().chain(std::iter::once(end..end)) {
            // SAFETY: the holes are in order and inside the used part, and nothing writes to that meanwhile.
            stretches.push((start, unsafe { std::slice::from_raw_parts(block.add(start), hole.start - start) }.into()));
            start = hole.end;
        }
        HeapImage(stretches)
    }

    /// The insides of the large freed allocations, in order. Compiling a library leaves megabytes of them.
    fn holes(self) -> Vec<Range<usize>> {
        let (_, least_class) = size_class(MIN_HOLE_BYTES);
        let mut holes = Vec::new();
        // SAFETY: the header is valid, and a freed allocation is ours and holds the next pointer of its list.
        unsafe {
            for mut freed in self.0.as_ref().freed[least_class..].iter().copied() {
                while !freed.is_null() {
                    let offset = freed.addr() - self.0.as_ptr().addr();
                    holes.push(offset + size_of::<*mut u8>()..offset + Self::usable_size(freed));
                    freed = freed.cast::<*mut u8>().read();
                }
            }
        }
        holes.sort_unstable_by_key(|hole| hole.start);
        holes
    }

    /// Puts everything back as it was when `image` was saved.
    ///
    /// # Safety
    /// `image` must be of this heap. QuickJS must not be running, now or when it was saved. Rust must hold exactly the
    /// same JavaScript values as it did then, and no Rust object that JavaScript held then may have been dropped.
    pub unsafe fn restore(self, image: &HeapImage) {
        let block = self.0.as_ptr().cast::<MaybeUninit<u8>>();
        for (offset, stretch) in &image.0 {
            // SAFETY: the stretch goes back to where it was copied from.
            unsafe { ptr::copy_nonoverlapping(stretch.as_ptr(), block.add(*offset), stretch.len()) }
        }
    }
}

/// The capacity that an allocation of `size` bytes gets, and the index of its class. Sizes are at most the heap's.
fn size_class(size: usize) -> (usize, usize) {
    let size = size.max(MIN_CAPACITY);
    let capacity = size.next_multiple_of((1 << size.ilog2()) / STEPS);
    let doublings = capacity.ilog2() as usize;
    let step = capacity / ((1 << doublings) / STEPS) - STEPS;
    (capacity, doublings * STEPS + step)
}

// SAFETY: allocations are aligned to 16, lie inside the block and never overlap, and the prefix has their capacity.
unsafe impl Allocator for Heap {
    fn alloc(&mut self, size: usize) -> *mut u8 {
        if size > HEAP_BYTES {
            return ptr::null_mut();
        }
        let (capacity, class) = size_class(size);
        let base = self.0.as_ptr().cast::<u8>();
        // SAFETY: this is the only reference to the header. A freed allocation holds the next pointer of its list,
        // and a new one is checked to end inside the block.
        unsafe {
            let header = self.0.as_mut();
            let reused = header.freed[class];
            if !reused.is_null() {
                header.freed[class] = reused.cast::<*mut u8>().read();
                return reused;
            }
            if header.used_bytes + PREFIX_BYTES + capacity > HEAP_BYTES {
                return ptr::null_mut();
            }
            let prefix = base.add(header.used_bytes);
            header.used_bytes += PREFIX_BYTES + capacity;
            prefix.cast::<usize>().write(capacity);
            prefix.add(PREFIX_BYTES)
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
        // SAFETY: the caller gives up an allocation of ours, which has room for a pointer.
        unsafe {
            let (_, class) = size_class(Self::usable_size(allocation));
            let last_freed = &mut self.0.as_mut().freed[class];
            allocation.cast::<*mut u8>().write(*last_freed);
            *last_freed = allocation;
        }
    }

    unsafe fn realloc(&mut self, allocation: *mut u8, size: usize) -> *mut u8 {
        // SAFETY: the allocation is ours or null, and no more is copied than both can hold.
        unsafe {
            let capacity = Self::usable_size(allocation);
            if (capacity / 2..=capacity).contains(&size) && !allocation.is_null() {
                return allocation;
            }
            let moved = self.alloc(size);
            if !moved.is_null() && !allocation.is_null() {
                ptr::copy_nonoverlapping(allocation, moved, capacity.min(size));
                self.dealloc(allocation);
            }
            moved
        }
    }

    unsafe fn usable_size(allocation: *mut u8) -> usize {
        if allocation.is_null() {
            return 0;
        }
        // SAFETY: every allocation of ours follows its prefix.
        unsafe { allocation.sub(PREFIX_BYTES).cast::<usize>().read() }
    }
}

#[cfg(test)]
mod tests {
    use rquickjs::{Context, Runtime};

    use super::*;

    #[test]
    fn a_class_has_one_aligned_capacity_that_fits() {
        let mut capacities = std::collections::HashMap::new();
        for size in (0..70_000).chain([HEAP_BYTES - 1, HEAP_BYTES]) {
            let (capacity, class) = size_class(size);
            assert!(capacity >= size && capacity % PREFIX_BYTES == 0 && class < SIZE_CLASSES, "{size}");
            assert_eq!(*capacities.entry(class).or_insert(capacity), capacity);
            assert_eq!(size_class(capacity), (capacity, class));
        }
    }

    #[test]
    fn an_image_leaves_out_what_is_freed_and_still_hands_it_out_again() {
        const SIZE: usize = 1 << 16;
        let mut heap = Heap::reserve().unwrap();
        let [first, kept, last] = [(); 3].map(|()| heap.calloc(1, SIZE));
        // SAFETY: each allocation has that size, and no runtime uses the heap.
        unsafe {
            heap.dealloc(first);
            heap.dealloc(last);
            let image = heap.save();
            assert!(image.bytes() < SIZE + SIZE / 16);
            for _ in 0..2 {
                assert_eq!([heap.alloc(SIZE), heap.alloc(SIZE)], [last, first]);
                assert_eq!(std::slice::from_raw_parts(kept, SIZE), [0; SIZE]);
                for allocation in [first, kept, last] {
                    allocation.write_bytes(0xFF, SIZE);
                }
                heap.restore(&image);
            }
        }
    }

    #[test]
    fn nothing_survives_a_restore() {
        let heap = Heap::reserve().unwrap();
        let runtime = Runtime::new_with_alloc(heap).unwrap();
        Context::full(&runtime).unwrap().with(|js| {
            js.eval::<(), _>("globalThis.seen = ['start']").unwrap();
            let image = heap.save();
            for _ in 0..3 {
                let pass = "seen.push('x'.repeat(1e6).length, [].leak); Array.prototype.leak = 1; seen.join()";
                assert_eq!(js.eval::<String, _>(pass).unwrap(), "start,1000000,");
                // SAFETY: no value is held, and JavaScript was given no Rust object.
                unsafe { heap.restore(&image) }
            }
        });
    }
}

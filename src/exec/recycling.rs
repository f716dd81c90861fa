//! The allocator: the system's, but a thread that is running cases keeps its small blocks for reuse.
//!
//! A batch makes a few thousand small blocks and frees them together, often on another thread. glibc
//! keeps only seven of a size at hand, and the rest cost a third of refute's own work on a tiny case.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::marker::PhantomData;
use std::ptr::null_mut;
use std::sync::Once;

const STEP: usize = 16;
const CLASSES: usize = 128;
const MOST_KEPT: usize = 4 << 20;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

struct Allocator;

/// A list of free blocks for each class of size. The first word of a block points to the next.
struct Bins {
    firsts: [Cell<*mut u8>; CLASSES],
    /// How many more bytes may be kept.
    room: Cell<usize>,
}

thread_local! {
    // It needs neither a constructor nor a destructor, so using it never allocates.
    static BINS: Bins = const { Bins { firsts: [const { Cell::new(null_mut()) }; CLASSES], room: Cell::new(0) } };
}

/// While this lives, its thread keeps the small blocks that it frees, up to 4 MB of them.
pub struct Recycling(PhantomData<*const ()>);

impl Recycling {
    pub fn start() -> Self {
        static LARGE_BLOCKS: Once = Once::new();
        LARGE_BLOCKS.call_once(keep_large_blocks_mapped);
        BINS.with(|bins| bins.room.set(MOST_KEPT));
        Self(PhantomData)
    }
}

impl Drop for Recycling {
    fn drop(&mut self) {
        BINS.with(|bins| {
            for class in (0..CLASSES).map(Class) {
                while let Some(block) = bins.take(class) {
                    // SAFETY: every block of a class came from the system with the class's layout.
                    unsafe { System.dealloc(block, class.layout()) };
                }
            }
            bins.room.set(0);
        });
    }
}

/// Otherwise glibc gives each large input's memory back, and the next one faults it in again.
fn keep_large_blocks_mapped() {
    #[cfg(target_env = "gnu")]
    for (parameter, bytes) in [(libc::M_MMAP_THRESHOLD, 16 << 20), (libc::M_TRIM_THRESHOLD, 32 << 20)] {
        // SAFETY: these two only change when memory goes back to the kernel.
        unsafe { libc::mallopt(parameter, bytes) };
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Class(usize);

impl Class {
    fn of(size: usize, align: usize) -> Option<Self> {
        let index = size.wrapping_sub(1) / STEP;
        (index < CLASSES && align <= STEP).then_some(Self(index))
    }

    fn layout(self) -> Layout {
        // SAFETY: `STEP` is a power of two, and the size is small.
        unsafe { Layout::from_size_align_unchecked((self.0 + 1) * STEP, STEP) }
    }
}

impl Bins {
    fn take(&self, class: Class) -> Option<*mut u8> {
        let block = Some(self.firsts[class.0].get()).filter(|block| !block.is_null())?;
        // SAFETY: `keep` wrote this word, and the block has been the list's alone since.
        self.firsts[class.0].set(unsafe { block.cast::<*mut u8>().read() });
        self.room.set(self.room.get() + class.layout().size());
        Some(block)
    }

    /// Says whether there was room. The block must be a free one of this class.
    unsafe fn keep(&self, block: *mut u8, class: Class) -> bool {
        let Some(room) = self.room.get().checked_sub(class.layout().size()) else { return false };
        self.room.set(room);
        // SAFETY: nobody else uses the block, which is large and aligned enough for a pointer.
        unsafe { block.cast::<*mut u8>().write(self.firsts[class.0].replace(block)) };
        true
    }
}

// SAFETY: a layout with a class always gets a block with the class's layout, which is at least as large
// and as aligned, and a block is in at most one list. Any other layout goes to the system unchanged.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let class = Class::of(layout.size(), layout.align());
        let kept = class.and_then(|class| BINS.with(|bins| bins.take(class)));
        // SAFETY: neither layout is empty.
        kept.unwrap_or_else(|| unsafe { System.alloc(class.map_or(layout, Class::layout)) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let class = Class::of(layout.size(), layout.align());
        // SAFETY: the caller gives the block up, and it was made with the layout that is passed on here.
        unsafe {
            if !class.is_some_and(|class| BINS.with(|bins| bins.keep(block, class))) {
                System.dealloc(block, class.map_or(layout, Class::layout));
            }
        }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the layout is not empty, and a block that is given holds at least its size.
        unsafe {
            if Class::of(layout.size(), layout.align()).is_none() {
                return System.alloc_zeroed(layout);
            }
            let block = self.alloc(layout);
            if !block.is_null() {
                block.write_bytes(0, layout.size());
            }
            block
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller vouches for the block and for the new size, and both blocks hold what is copied.
        unsafe {
            match [layout.size(), size].map(|size| Class::of(size, layout.align())) {
                [None, None] => System.realloc(block, layout, size),
                [old, new] if old == new => block,
                _ => {
                    let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
                    if !moved.is_null() {
                        moved.copy_from_nonoverlapping(block, layout.size().min(size));
                        self.dealloc(block, layout);
                    }
                    moved
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reused_blocks_are_zeroed_when_asked_and_keep_their_contents_as_they_grow() {
        let _recycling = Recycling::start();
        for size in 1..=CLASSES * STEP + 1 {
            drop(std::hint::black_box(vec![0xFF_u8; size]));
            let mut block = vec![0_u8; size];
            assert!(block.iter().all(|&byte| byte == 0));
            block.fill(7);
            block.reserve_exact(size % 40);
            assert!(block.iter().all(|&byte| byte == 7));
        }
    }

    #[test]
    fn a_bounded_amount_is_kept_and_all_is_given_back_at_the_end() {
        let recycling = Recycling::start();
        drop(std::hint::black_box(vec![vec![1_u8; 1024]; 2 * MOST_KEPT / 1024]));
        assert!(BINS.with(|bins| bins.room.get()) < 1024);
        drop(recycling);
        drop(std::hint::black_box(vec![1_u8; 1024]));
        assert!(BINS.with(|bins| bins.firsts.iter().all(|first| first.get().is_null())));
    }
}

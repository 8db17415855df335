//! An allocator that aborts on memory that is not its own. The system's aborts on this one's.
#![expect(unsafe_code, reason = "an allocator cannot do without")]

use std::alloc::{GlobalAlloc, Layout, System};

#[global_allocator]
static ALLOCATOR: Marking = Marking;

struct Marking;

/// Differs between the plugins that are loaded together.
fn mark() -> usize {
    static HERE: u8 = 0;
    !(&raw const HERE).addr()
}

/// The layout with room for the mark before it, and the size of that room.
fn marked(layout: Layout) -> (Layout, usize) {
    let room = layout.align().max(size_of::<usize>());
    let whole = Layout::from_size_align(layout.size() + room, room);
    (whole.unwrap_or_else(|_| std::process::abort()), room)
}

// SAFETY: each block lies within one of the system's, at an offset that keeps its alignment.
unsafe impl GlobalAlloc for Marking {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let (whole, room) = marked(layout);
        // SAFETY: the layout is not empty, and the mark goes into the room before the block.
        unsafe {
            let start = System.alloc(whole);
            if start.is_null() {
                return start;
            }
            start.add(room).cast::<usize>().sub(1).write(mark());
            start.add(room)
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let (whole, room) = marked(layout);
        // SAFETY: a block with the mark came from `alloc`, with the same layout.
        unsafe {
            if block.cast::<usize>().sub(1).replace(0) != mark() {
                std::process::abort();
            }
            System.dealloc(block.sub(room), whole);
        }
    }
}

//! mimalloc, for Rust and for tree-sitter.

use std::alloc::{GlobalAlloc, Layout};

use libmimalloc_sys::{mi_calloc, mi_free, mi_malloc, mi_realloc};
use mimalloc::MiMalloc;

/// mimalloc leaves a block in place unless it shrinks by half, which would undo every `shrink_to_fit`.
pub struct Shrinking;

// SAFETY: every block comes from `MiMalloc` and goes back to it, with its own layout.
unsafe impl GlobalAlloc for Shrinking {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe { MiMalloc.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        unsafe { MiMalloc.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { MiMalloc.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        if size >= layout.size() {
            return unsafe { MiMalloc.realloc(block, layout, size) };
        }
        unsafe {
            let smaller = MiMalloc.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !smaller.is_null() {
                smaller.copy_from_nonoverlapping(block, size);
                MiMalloc.dealloc(block, layout);
            }
            smaller
        }
    }
}

/// # Safety
///
/// Neither another thread nor any tree may exist yet.
pub unsafe fn share_with_tree_sitter() {
    let allocator = tree_sitter::Allocator { malloc: mi_malloc, calloc: mi_calloc, realloc: mi_realloc, free: mi_free };
    unsafe { tree_sitter::set_allocator(Some(allocator)) };
}

//! What WebAssembly needs beside the C interface: it has no allocator that its host can call, and no randomness.

use std::ffi::c_char;

use zonekeeper::api::Engine;

use crate::arguments;
use crate::engine::{self, success, zk_engine};
use crate::reply::{replying, zk_reply};

/// In place of `zk_new`. It has only the routes about one world's zones, since players download it.
#[unsafe(no_mangle)]
extern "C" fn zk_new_from(entropy: u64) -> *mut zk_engine {
    engine::give(Engine::for_one_world(entropy))
}

/// In place of `POST /import`, for a file of definitions.
#[unsafe(no_mangle)]
unsafe extern "C" fn zk_load(
    engine: *mut zk_engine,
    world: *const c_char,
    file: *const u8,
    length: usize,
) -> *mut zk_reply {
    // SAFETY: by the rules of the interface.
    replying(|| unsafe {
        let (world, file) = (arguments::text("world", world)?, arguments::input("file", file, length)?);
        engine::find(engine)?.load(world, file).map(success)
    })
}

/// Room for the host's arguments and results: `words` times eight bytes.
#[unsafe(no_mangle)]
extern "C" fn zk_allocate(words: usize) -> *mut u64 {
    Box::into_raw(vec![0_u64; words].into_boxed_slice()).cast()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn zk_deallocate(address: *mut u64, words: usize) {
    // SAFETY: the host gives back just what `zk_allocate` gave it.
    drop(unsafe { Box::from_raw(std::ptr::slice_from_raw_parts_mut(address, words)) });
}

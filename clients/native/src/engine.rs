//! Engines, and the calls that take and give what HTTP would carry.

use std::ffi::c_char;
use std::ptr;
use std::sync::Arc;

use zonekeeper::Result;
use zonekeeper::api::{Answer, Engine};

use crate::arguments::{self, stale};
use crate::handles::Handles;
use crate::reply::{guarded, replying, zk_reply};

/// Zones in memory, in any number of worlds, with the limits of a server that has no flags.
pub struct zk_engine(Arc<Engine>);

static ENGINES: Handles<zk_engine> = Handles::new(0);

pub(crate) fn give(engine: Engine) -> *mut zk_engine {
    ptr::without_provenance_mut(ENGINES.insert(zk_engine(Arc::new(engine))))
}

pub(crate) fn find(engine: *const zk_engine) -> Result<Arc<Engine>> {
    ENGINES.read(engine.addr(), |engine| engine.0.clone()).ok_or_else(|| stale("engine"))
}

pub(crate) fn success(body: Vec<u8>) -> Answer {
    Answer { status: 200, body, ..Answer::default() }
}

/// An engine with no zones.
#[cfg(not(target_arch = "wasm32"))]
#[unsafe(no_mangle)]
pub extern "C" fn zk_new() -> *mut zk_engine {
    use std::hash::{BuildHasher, RandomState};
    let new = || Ok(give(Engine::new(RandomState::new().hash_one(0), std::time::SystemTime::now)));
    guarded(new).unwrap_or(ptr::null_mut())
}

/// Frees an engine. Its replies stay good, and its `zk_zone`s give errors until they are freed too.
#[unsafe(no_mangle)]
pub extern "C" fn zk_free(engine: *mut zk_engine) {
    let _ = guarded(|| Ok(ENGINES.remove(engine.addr()).inspect(|engine| engine.0.close()).is_some()));
}

/// Any route that needs no store or socket, writes and imports too. The reply is the server's, byte for byte, and is never
/// NULL. `target` is a path with its query string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zk_call(
    engine: *mut zk_engine,
    method: *const c_char,
    target: *const c_char,
    body: *const u8,
    length: usize,
) -> *mut zk_reply {
    // SAFETY: the same rules.
    unsafe { zk_call_if(engine, method, target, body, length, ptr::null()) }
}

/// As `zk_call`, with the value of an `If-Match` header, or NULL for none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zk_call_if(
    engine: *mut zk_engine,
    method: *const c_char,
    target: *const c_char,
    body: *const u8,
    length: usize,
    if_match: *const c_char,
) -> *mut zk_reply {
    // SAFETY: by the rules of the interface.
    replying(|| unsafe {
        let (method, target) = (arguments::text("method", method)?, arguments::text("target", target)?);
        let (body, if_match) =
            (arguments::input("body", body, length)?, arguments::optional_text("if_match", if_match)?);
        Ok(find(engine)?.answer_if(method, target, body, if_match))
    })
}

/// Makes the engine a mirror: applies to `world` the body of a server's reply to `GET /changes`, wholly or not at all. The
/// reply has the `cursor` to ask with next, and the ids that were `put` and `deleted`. A mirror refuses writes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zk_apply(
    engine: *mut zk_engine,
    world: *const c_char,
    changes: *const u8,
    length: usize,
) -> *mut zk_reply {
    // SAFETY: by the rules of the interface.
    replying(|| unsafe {
        let (world, changes) = (arguments::world(world)?, arguments::input("changes", changes, length)?);
        find(engine)?.apply(world.as_str(), changes).map(success)
    })
}

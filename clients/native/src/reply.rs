//! Replies, and the guard that turns an error or a panic into one.

use std::ffi::c_char;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;
use std::sync::LazyLock;

use zonekeeper::api::Answer;
use zonekeeper::{Code, Error, Result};

use crate::arguments::{self, stale};
use crate::handles::Handles;

/// What a server would send. An error is `application/problem+json`, with a `code` and a `detail`.
pub struct zk_reply {
    status: u16,
    /// The values and the body each end with a NUL.
    headers: Vec<(&'static str, String)>,
    body: Vec<u8>,
}

static REPLIES: Handles<zk_reply> = Handles::new(2);

/// Stands for any reply that is null or has been freed.
static STALE: LazyLock<zk_reply> = LazyLock::new(|| zk_reply::new(stale("reply").into()));

impl zk_reply {
    fn new(Answer { status, mut headers, mut body }: Answer) -> Self {
        headers.iter_mut().for_each(|(_, value)| value.push('\0'));
        body.reserve_exact(1);
        body.push(0);
        Self { status, headers, body }
    }
}

/// The reply that `call` gives, or else its error.
pub(crate) fn replying(call: impl FnOnce() -> Result<Answer>) -> *mut zk_reply {
    give(guarded(call).unwrap_or_else(Answer::from))
}

/// Null, or else the error of `call`.
#[inline]
pub(crate) fn failure_of(call: impl FnOnce() -> Result<()>) -> *mut zk_reply {
    guarded(call).map_or_else(|error| give(error.into()), |()| ptr::null_mut())
}

#[inline]
pub(crate) fn guarded<T>(call: impl FnOnce() -> Result<T>) -> Result<T> {
    // The engine's state is a snapshot that is replaced whole, so a panic leaves nothing half changed.
    catch_unwind(AssertUnwindSafe(call))
        .unwrap_or_else(|_| Err(Error::new(Code::Internal, "the engine failed; this is a fault in zonekeeper")))
}

fn give(answer: Answer) -> *mut zk_reply {
    ptr::without_provenance_mut(REPLIES.insert(zk_reply::new(answer)))
}

fn read<T>(reply: *const zk_reply, part: impl Fn(&zk_reply) -> T) -> T {
    REPLIES.read(reply.addr(), &part).unwrap_or_else(|| part(&STALE))
}

/// The HTTP status.
#[unsafe(no_mangle)]
pub extern "C" fn zk_reply_status(reply: *const zk_reply) -> u16 {
    read(reply, |reply| reply.status)
}

/// The body, which lasts until the reply is freed. A NUL follows it, which `length` does not count. `length` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zk_reply_body(reply: *const zk_reply, length: *mut usize) -> *const u8 {
    let (body, bytes) = read(reply, |reply| (reply.body.as_ptr(), reply.body.len() - 1));
    // SAFETY: by the rules of the interface.
    if let Ok(length) = unsafe { arguments::counter("length", length) } {
        *length = bytes;
    }
    body
}

/// The value of a header, such as `zonekeeper-seed`, or NULL if there is none. It lasts until the reply is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zk_reply_header(reply: *const zk_reply, name: *const c_char) -> *const c_char {
    // SAFETY: by the rules of the interface.
    let wanted = unsafe { arguments::text("name", name) }.unwrap_or_default();
    read(reply, |reply| {
        let header = reply.headers.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted));
        header.map_or(ptr::null(), |(_, value)| value.as_ptr().cast())
    })
}

/// Frees a reply.
#[unsafe(no_mangle)]
pub extern "C" fn zk_reply_free(reply: *mut zk_reply) {
    REPLIES.remove(reply.addr());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error() {
        let reply = failure_of(|| panic!("on purpose"));
        assert_eq!(zk_reply_status(reply), 500);
        zk_reply_free(reply);
    }
}

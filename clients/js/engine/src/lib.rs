//! The WebAssembly exports of a [`Mirror`], which `src/engine.ts` calls. Each mirror has an instance of its own.
//!
//! The host writes a call's arguments into the buffer that [`input_bytes`] makes. The call takes
//! them, and returns an HTTP status. Its answer, or its refusal, stays at [`output_address`] until the next call.

#![cfg(target_arch = "wasm32")]

use std::cell::RefCell;
use std::mem::take;

use zonekeeper::api::Answer;
use zonekeeper::mirror::Mirror;
use zonekeeper::{Code, Error, Position, Result};

const OK: u16 = 200;

/// What [`contains`] returns, beside 0 and 1, when only the route can answer.
const ASK_THE_ROUTE: u32 = 2;

#[derive(Default)]
struct Buffers {
    bytes: Vec<u8>,
    reply: Answer,
}

thread_local! {
    static MIRROR: RefCell<Option<Mirror>> = const { RefCell::new(None) };
    static BUFFERS: RefCell<Buffers> = RefCell::default();
}

#[unsafe(no_mangle)]
extern "C" fn input_bytes(length: usize) -> *mut u8 {
    BUFFERS.with_borrow_mut(|buffers| {
        buffers.bytes = vec![0; length];
        buffers.bytes.as_mut_ptr()
    })
}

#[unsafe(no_mangle)]
extern "C" fn output_address() -> *const u8 {
    BUFFERS.with_borrow(|buffers| buffers.reply.body.as_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn output_length() -> usize {
    BUFFERS.with_borrow(|buffers| buffers.reply.body.len())
}

/// Makes the mirror. The bytes are its world's name.
#[unsafe(no_mangle)]
extern "C" fn open(entropy: u64) -> u16 {
    respond(|name| {
        MIRROR.set(Some(Mirror::new(&String::from_utf8_lossy(&name), entropy)?));
        Ok(success(Vec::new()))
    })
}

/// The bytes are a reply of `GET /changes`.
#[unsafe(no_mangle)]
extern "C" fn apply() -> u16 {
    respond_with_mirror(|mirror, reply| mirror.apply(&reply).map(success))
}

/// The bytes are an export.
#[unsafe(no_mangle)]
extern "C" fn load() -> u16 {
    respond_with_mirror(|mirror, file| mirror.load(&file).map(success))
}

/// The bytes are a method, a space, a path with its query string, a line feed, and the body.
#[unsafe(no_mangle)]
extern "C" fn answer() -> u16 {
    respond_with_mirror(|mirror, request| {
        let (head, body) = head_and_body(&request);
        let (method, target) = head.split_once(' ').unwrap_or_default();
        Ok(mirror.answer(method, target, body))
    })
}

/// Replaces the output by the value of one header of the last reply. The bytes are the header's name.
#[unsafe(no_mangle)]
extern "C" fn header() -> u16 {
    BUFFERS.with_borrow_mut(|Buffers { bytes, reply, .. }| {
        let value = reply.headers.iter().find(|(name, _)| name.as_bytes().eq_ignore_ascii_case(bytes));
        reply.body = value.map(|(_, value)| value.as_bytes().to_vec()).unwrap_or_default();
    });
    OK
}

/// An axis that is NaN is absent.
#[unsafe(no_mangle)]
extern "C" fn contains(slot: usize, x: f64, y: f64, z: f64) -> u32 {
    let given = |axis: f64| (!axis.is_nan()).then_some(axis);
    let point = Position::named(given(x), given(y), given(z));
    MIRROR.with_borrow_mut(|mirror| mirror.as_mut()?.contains(slot, point)).map_or(ASK_THE_ROUTE, u32::from)
}

/// The bytes are a query string, a line feed, and the points.
#[unsafe(no_mangle)]
extern "C" fn locate() -> u16 {
    respond_with_mirror(|mirror, request| {
        let (query, points) = head_and_body(&request);
        let found = mirror.locate(query, points)?;
        Ok(success(found.into_iter().map(u32::to_le_bytes).collect::<Vec<_>>().into_flattened()))
    })
}

/// The bytes are a query string, a line feed, and the steps.
#[unsafe(no_mangle)]
extern "C" fn raycast() -> u16 {
    respond_with_mirror(|mirror, request| {
        let (query, steps) = head_and_body(&request);
        let fractions = mirror.raycast(query, steps)?;
        Ok(success(fractions.into_iter().map(f64::to_le_bytes).collect::<Vec<_>>().into_flattened()))
    })
}

/// The first line, which the host encodes as UTF-8, and all that follows it.
fn head_and_body(bytes: &[u8]) -> (&str, &[u8]) {
    let mut parts = bytes.splitn(2, |&byte| byte == b'\n');
    (str::from_utf8(parts.next().unwrap_or_default()).unwrap_or_default(), parts.next().unwrap_or_default())
}

fn success(body: Vec<u8>) -> Answer {
    Answer { status: OK, body, ..Answer::default() }
}

fn respond(call: impl FnOnce(Vec<u8>) -> Result<Answer>) -> u16 {
    BUFFERS.with_borrow_mut(|buffers| {
        // The last reply is freed first, so that its memory can hold this one.
        buffers.reply = Answer::default();
        buffers.reply = call(take(&mut buffers.bytes)).unwrap_or_else(Answer::from);
        buffers.reply.status
    })
}

fn respond_with_mirror(call: impl FnOnce(&mut Mirror, Vec<u8>) -> Result<Answer>) -> u16 {
    respond(|bytes| {
        MIRROR.with_borrow_mut(|mirror| match mirror {
            Some(mirror) => call(mirror, bytes),
            None => Err(Error::new(Code::Internal, "the mirror has not been opened")),
        })
    })
}

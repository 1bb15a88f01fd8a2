//! Turns a caller's pointers into text and slices, or into an error that names the argument.
//!
//! Each function requires that a pointer which is not null leads to what it says, for as long as the result is used.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use zonekeeper::{Code, Error, Result, WorldName};

#[cold]
pub(crate) fn invalid(name: &str, fault: &str) -> Error {
    let mut error = Error::new(Code::InvalidRequest, format!("{name} {fault}"));
    error.field = Some(name.to_owned());
    error
}

#[cold]
pub(crate) fn stale(name: &str) -> Error {
    invalid(name, "is NULL, or has been freed")
}

/// Refuses a buffer that has room for less than is `needed`.
pub(crate) fn check_room(name: &str, capacity: usize, needed: usize) -> Result<()> {
    if needed <= capacity {
        return Ok(());
    }
    let mut error = invalid(name, &format!("has room for {capacity}, and the answer needs {needed}"));
    error.code = Code::TooLarge;
    Err(error)
}

pub(crate) unsafe fn optional_text<'a>(name: &str, text: *const c_char) -> Result<Option<&'a str>> {
    // SAFETY: it is not null, so it ends with a NUL.
    let text = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) });
    text.map(CStr::to_str).transpose().map_err(|_| invalid(name, "is not UTF-8"))
}

pub(crate) unsafe fn text<'a>(name: &str, text: *const c_char) -> Result<&'a str> {
    // SAFETY: the same requirement.
    unsafe { optional_text(name, text) }?.ok_or_else(|| invalid(name, "is NULL"))
}

pub(crate) unsafe fn options<'a>(options: *const c_char) -> Result<&'a [u8]> {
    // SAFETY: the same requirement.
    Ok(unsafe { optional_text("options", options) }?.unwrap_or_default().as_bytes())
}

pub(crate) unsafe fn world(world: *const c_char) -> Result<WorldName> {
    // SAFETY: the same requirement.
    unsafe { optional_text("world", world) }?.map_or_else(|| Ok(WorldName::default()), str::parse)
}

#[inline]
pub(crate) unsafe fn input<'a, T>(name: &str, items: *const T, count: usize) -> Result<&'a [T]> {
    // SAFETY: it has been checked, so it leads to `count` items.
    Ok(if has_items(name, items, count)? { unsafe { std::slice::from_raw_parts(items, count) } } else { &[] })
}

/// The caller need not have put anything in it.
#[inline]
pub(crate) unsafe fn output<'a, T>(name: &str, items: *mut T, count: usize) -> Result<&'a mut [MaybeUninit<T>]> {
    if !has_items(name, items, count)? {
        return Ok(&mut []);
    }
    // SAFETY: it has been checked, so it leads to room for `count` items.
    Ok(unsafe { std::slice::from_raw_parts_mut(items.cast(), count) })
}

/// Where a call reports a count. It is 0 until the call knows better.
#[inline]
pub(crate) unsafe fn counter<'a>(name: &str, count: *mut usize) -> Result<&'a mut usize> {
    // SAFETY: the same requirement.
    Ok(unsafe { output(name, count, 1) }?[0].write(0))
}

/// Writes as many of `items` as fit.
#[inline]
pub(crate) fn fill<T>(room: &mut [MaybeUninit<T>], items: impl IntoIterator<Item = T>) {
    for (place, item) in room.iter_mut().zip(items) {
        place.write(item);
    }
}

#[inline]
fn has_items<T>(name: &str, items: *const T, count: usize) -> Result<bool> {
    match count {
        0 => Ok(false),
        _ if items.is_null() => Err(invalid(name, "is NULL")),
        _ if !items.is_aligned() => Err(invalid(name, "is not aligned")),
        _ if count > isize::MAX as usize / size_of::<T>() => {
            Err(invalid(name, "has a length that no memory could hold"))
        }
        _ => Ok(true),
    }
}

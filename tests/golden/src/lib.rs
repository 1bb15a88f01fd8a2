//! The golden answers, for a program or for a WebAssembly host. `.ci/targets` compares them with `answers.txt`.

mod answers;

use std::ffi::{CString, c_char};

pub use answers::answers;

/// The answers, or why there are none, as text that ends in a zero byte. It is never freed.
#[unsafe(no_mangle)]
pub extern "C" fn answers_as_c_string() -> *const c_char {
    CString::new(answers().unwrap_or_else(|error| error.to_string())).unwrap_or_default().into_raw()
}

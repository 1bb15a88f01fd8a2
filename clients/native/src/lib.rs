//! The engine's C interface. It has no rule of its own: it checks pointers and handles, and calls `zonekeeper::api`.
//!
//! `include/zonekeeper.h` and the C# declarations are generated from this crate. Its names are therefore C's, and the
//! safety rules of all its functions stand once, in `bindings/cbindgen.toml`.

#![allow(non_camel_case_types, clippy::missing_safety_doc)]

mod arguments;
mod engine;
mod handles;
mod locate;
mod movement;
mod point;
mod reply;
#[cfg(target_arch = "wasm32")]
mod wasm;
mod zone;

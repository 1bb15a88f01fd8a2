//! Tiled maps, as XML and as JSON, with their tile sets and templates.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| zonekeeper_fuzz::import(input, Some(zonekeeper::Format::Tiled)));

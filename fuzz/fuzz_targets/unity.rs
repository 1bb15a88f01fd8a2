//! Unity scenes, with their prefabs and sprites.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| zonekeeper_fuzz::import(input, Some(zonekeeper::Format::Unity)));

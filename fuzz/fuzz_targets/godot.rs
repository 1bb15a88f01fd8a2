//! Godot scenes, with the scenes and resources that they refer to.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| zonekeeper_fuzz::import(input, Some(zonekeeper::Format::Godot)));

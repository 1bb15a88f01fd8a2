//! Godot's binary scenes and resources, plain and compressed.
#![no_main]

use zonekeeper::{Atlas, ImportOptions};
use zonekeeper_fuzz::{assert_callers_fault, budget};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Err(error) = Atlas::new().import(input, &ImportOptions::default(), &mut budget()) {
        assert_callers_fault(&error);
    }
});

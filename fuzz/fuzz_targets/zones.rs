//! Files of definitions.
#![no_main]

use zonekeeper::internals::Format;

libfuzzer_sys::fuzz_target!(|file: &[u8]| zonekeeper_fuzz::upload(file, Format::Zones));

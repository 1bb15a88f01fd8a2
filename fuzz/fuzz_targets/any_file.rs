//! Files whose format is told from their content. The seeds are LDtk, GeoJSON, WKT, CSV and zones.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| zonekeeper_fuzz::import(input, None));

//! A definition, and then a merge patch to it: the two are separated by a form feed.
#![no_main]

use zonekeeper::{Atlas, Change, Format, ImportOptions, Result};
use zonekeeper_fuzz::{assert_callers_fault, budget, check_zone};

fn run(input: &[u8]) -> Result<()> {
    let mut parts = input.splitn(2, |&byte| byte == b'\x0c');
    // An import reads a definition as a request's body is read: in any encoding, and within the limits.
    let mut options = ImportOptions::default();
    options.read.format = Some(Format::Zones);
    let (atlas, report) = Atlas::new().import(parts.next().unwrap_or_default(), &options, &mut budget())?;
    let [zone] = &report.zones[..] else { return Ok(()) };
    check_zone(&atlas);
    let patch = String::from_utf8_lossy(parts.next().unwrap_or(b"{}"));
    check_zone(&atlas.apply_within([Change::patch(zone.world.as_str(), zone.id.as_str(), patch)], &mut budget())?);
    Ok(())
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Err(error) = run(input) {
        assert_callers_fault(&error);
    }
});

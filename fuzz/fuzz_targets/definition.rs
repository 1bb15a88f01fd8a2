//! A definition, and then a merge patch to it: the two are separated by a form feed.
#![no_main]

use zonekeeper::geometry::Budget;
use zonekeeper::internals::{Definition, Error, Patch, Zone, text};
use zonekeeper_fuzz::{check_zone, limits};

fn run(bytes: &[u8]) -> Result<(), Error> {
    let (limits, text) = (limits(), text(bytes)?);
    let (definition, patch) = text.split_once('\u{c}').unwrap_or((&text, "{}"));
    let mut budget = Budget::new(limits.work.max as u64);
    let zone = Zone::compile(Definition::from_json(definition, Some(&limits))?.or_new_id(|| 0), &limits, &mut budget)?;
    check_zone(&zone);
    check_zone(&zone.patched(Patch::from_json(patch, Some(&limits))?, &limits, &mut budget)?);
    Ok(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Err(error) = run(bytes) {
        assert!(error.code.status() < 500, "{error:?}");
    }
});

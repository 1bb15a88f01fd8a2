//! What must hold for any file that is imported, and any zone.

mod zone;

use std::sync::Arc;

use zonekeeper::geometry::Budget;
use zonekeeper::internals::{Batch, Error, Export, ExportFormat, Format, Level, Limits, Options, Zone, read};

pub use zone::check_zone;

/// Small, so that the time goes into reading files and not into the geometry of a few.
const WORK: usize = 3_000_000;

pub fn limits() -> Limits {
    let mut limits = Limits::default();
    limits.work.max = WORK;
    limits
}

/// Reads `file` as `format`, and as whatever its content suggests.
pub fn upload(file: &[u8], format: Format) {
    let read_as = |format| read(file, format, &limits(), &mut Budget::new(WORK as u64));
    drop(read_as(None));
    check(read_as(Some(format)));
}

/// A file is refused as the caller's fault, or else its zones export to a file that imports to the same zones.
pub fn check(level: Result<Level, Error>) {
    let zones = match level.and_then(|level| compile(level, &mut Budget::new(WORK as u64))) {
        Ok(zones) => zones,
        Err(error) => return assert!(error.code.status() < 500, "{error:?}"),
    };
    for format in [ExportFormat::Zones, ExportFormat::Geojson] {
        let (mut file, mut budget) = (Vec::new(), Budget::unlimited());
        let mut export = Export::new(zones.iter().cloned().map(Arc::new).collect(), format);
        while export.write(&mut file, usize::MAX, &mut budget).unwrap() {}
        let again = compile(read(&file, None, &limits(), &mut budget).unwrap(), &mut budget).unwrap();
        assert_eq!(definitions(&again), definitions(&zones), "through {format:?}");
    }
}

fn compile(level: Level, budget: &mut Budget) -> Result<Vec<Zone>, Error> {
    Batch::prepare(level, Options::default(), |_| std::iter::empty(), &limits(), budget).map(|batch| batch.zones)
}

fn definitions(zones: &[Zone]) -> Vec<&str> {
    zones.iter().map(Zone::definition_json).collect()
}

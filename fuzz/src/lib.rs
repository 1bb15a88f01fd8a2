//! What must hold for any file that is imported, and any zone.

mod zone;

use std::collections::BTreeMap;
use std::path::PathBuf;

use zonekeeper::{Atlas, Budget, Error, ExportFormat, ExportOptions, Format, ImportOptions};

pub use zone::check_zone;

/// Small, so that the time goes into reading files and not into the geometry of a few.
pub fn budget() -> Budget {
    Budget::new(3_000_000).with_max_bytes(64 << 20)
}

pub fn assert_callers_fault(error: &Error) {
    assert!(error.code.status() < 500, "{error:?}");
}

/// A level is refused as the caller's fault, or else its zones export to a file that imports to the same zones.
///
/// Form feeds separate the input's files. The first is the level, and each of the others starts with a line that is its
/// path. The input's length chooses the options.
pub fn import(input: &[u8], format: Option<Format>) {
    let mut parts = input.split(|&byte| byte == b'\x0c');
    let mut files = BTreeMap::from([(PathBuf::from("level"), parts.next().unwrap_or_default())]);
    for part in parts {
        let (path, content) = part.split_at(part.iter().position(|&byte| byte == b'\n').map_or(0, |end| end + 1));
        files.insert(String::from_utf8_lossy(path).trim().into(), content);
    }
    let mut options = ImportOptions::default();
    options.read.format = format;
    options.read.walkable = input.len() & 1 != 0;
    options.read.point_radius = (input.len() & 2 != 0).then_some(2.0);
    options.read.tile_layers.extend((input.len() & 4 != 0).then(|| "*".into()));
    let atlas = match Atlas::new().import_file("level", &files, &options, &mut budget()) {
        Ok((atlas, _)) => atlas,
        Err(error) => return assert_callers_fault(&error),
    };
    let definitions = |atlas: &Atlas| String::from_utf8(atlas.export(&ExportOptions::default()).unwrap()).unwrap();
    for format in [ExportFormat::Zones, ExportFormat::Geojson] {
        let mut export = ExportOptions::default();
        export.format = format;
        if atlas.worlds().next().is_some() {
            let again = Atlas::load(atlas.export(&export).unwrap()).unwrap();
            assert_eq!(definitions(&again), definitions(&atlas), "through {format:?}");
        }
    }
}

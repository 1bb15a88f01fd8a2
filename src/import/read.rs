//! Hands a file to the reader of its format.

use std::path::Path;

use super::encoding::decode;
use super::files::Files;
use super::format::Format;
use super::level::{Collector, Level};
use super::options::ReadOptions;
use super::references::References;
use super::refusal::invalid_file;
use super::{geojson, godot, tiled, unity, wkt, zones};
use crate::error::Result;
use crate::geometry::Budget;
use crate::limits::Limits;

/// Reads one file on its own. Objects that need another file are skipped.
pub fn read(bytes: &[u8], options: &ReadOptions, limits: &Limits, budget: &mut Budget) -> Result<Level> {
    read_text(&decode(bytes)?, References::none(), options, limits, budget)
}

/// Reads the level at `path` among `files`, with the prefabs, scenes, templates and tile sets that it refers to.
pub fn read_file(
    path: &Path,
    files: &dyn Files,
    options: &ReadOptions,
    limits: &Limits,
    budget: &mut Budget,
) -> Result<Level> {
    read_text(&decode(&bytes_of(path, files)?)?, References::new(path, files), options, limits, budget)
}

/// What to send to a server for the file at `path`, and in which format: the file itself, unless it can refer to others.
pub fn upload_for(
    path: &Path,
    files: &dyn Files,
    options: &ReadOptions,
    limits: &Limits,
    budget: &mut Budget,
) -> Result<(Vec<u8>, Format)> {
    let bytes = bytes_of(path, files)?;
    let text = decode(&bytes)?;
    match options.format.map_or_else(|| Format::of(&text), Ok)? {
        Format::Tiled | Format::Unity | Format::Godot => {
            let level = read_text(&text, References::new(path, files), options, limits, budget)?;
            Ok((zones::write(&level)?, Format::Zones))
        }
        format => Ok((bytes, format)),
    }
}

fn bytes_of(path: &Path, files: &dyn Files) -> Result<Vec<u8>> {
    files.read(path).map_err(|cause| invalid_file(format!("the file cannot be read: {cause}")))
}

fn read_text(
    text: &str,
    references: References,
    options: &ReadOptions,
    limits: &Limits,
    budget: &mut Budget,
) -> Result<Level> {
    options.check()?;
    let mut out = Collector::new(limits, budget);
    let format = options.format.map_or_else(|| Format::of(text), Ok)?;
    match format {
        Format::Zones => zones::read(text, &mut out),
        Format::Geojson => geojson::read(text, &mut out),
        Format::Wkt => wkt::read(text, &mut out),
        Format::Tiled => tiled::read(text, references, &mut out),
        Format::Unity => unity::read(text, references, &mut out),
        Format::Godot => godot::read(text, references, &mut out),
    }?;
    Ok(Level { format, ..out.finish() })
}

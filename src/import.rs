//! Files in and out: [`read`] gives a file's objects as definitions, and a [`Batch`] names and compiles them.
//!
//! Each format has its own reader. None of them recurses without a bound, and each pays the budget for what it holds.

mod affine;
mod batch;
mod export;
mod figure;
mod format;
mod geojson;
mod godot;
mod ids;
mod json;
mod level;
mod references;
mod tiled;
mod unity;
mod wkt;
mod zones;

use std::borrow::Cow;
use std::fmt::Display;
use std::fs;
use std::path::Path;

pub use self::batch::{Batch, Options, Skipped};
pub use self::export::{Export, ExportFormat};
pub use self::format::Format;
use self::level::Collector;
pub use self::level::Level;
use self::references::References;
use crate::error::{Code, Error, Result};
use crate::geometry::Budget;
use crate::input;
use crate::limits::Limits;

/// A file on disk may be far larger than an upload, and its reader holds nobody else up.
const LOCAL_WORK_FACTOR: u64 = 4;

/// Reads an upload, which may not refer to other files.
pub fn read(bytes: &[u8], format: Option<Format>, limits: &Limits, budget: &mut Budget) -> Result<Level> {
    read_text(&decode(bytes)?, format, None, limits, budget)
}

/// Reads a file on disk, with the prefabs, scenes and templates that it refers to.
pub fn read_file(path: &Path, limits: &Limits) -> Result<Level> {
    read_local(&decode(&bytes_of(path)?)?, None, path, limits)
}

/// What to upload for a file on disk, and in which format: the file itself, unless it can refer to others.
pub fn upload_for(path: &Path, format: Option<Format>) -> Result<(Vec<u8>, Format)> {
    let bytes = bytes_of(path)?;
    let text = decode(&bytes)?;
    match format.map_or_else(|| Format::of(&text), Ok)? {
        format @ (Format::Tiled | Format::Unity | Format::Godot) => {
            Ok((zones::write(&read_local(&text, Some(format), path, &Limits::default())?)?, Format::Zones))
        }
        format => Ok((bytes, format)),
    }
}

/// The `source` of a file's zones.
pub fn source_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// Two of `paths` with one name. Importing the second would delete the zones of the first.
pub fn check_sources(paths: &[impl AsRef<Path>]) -> Result<(), String> {
    let mut seen = std::collections::HashMap::new();
    for path in paths.iter().map(AsRef::as_ref) {
        if let Some(other) = seen.insert(source_of(path), path).filter(|other| *other != path) {
            return Err(format!(
                "{} and {} have one name, so each would replace the other's zones; \
                 import them one at a time, with their own --source or --world",
                other.display(),
                path.display()
            ));
        }
    }
    Ok(())
}

fn bytes_of(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(|cause| invalid_file(format!("the file cannot be read: {cause}")))
}

fn read_local(text: &str, format: Option<Format>, path: &Path, limits: &Limits) -> Result<Level> {
    let mut budget = Budget::new((limits.work.max as u64).saturating_mul(LOCAL_WORK_FACTOR));
    read_text(text, format, Some(path), limits, &mut budget)
}

fn read_text(
    text: &str,
    format: Option<Format>,
    path: Option<&Path>,
    limits: &Limits,
    budget: &mut Budget,
) -> Result<Level> {
    let (references, mut out) = (References::new(path), Collector::new(limits, budget));
    match format.map_or_else(|| Format::of(text), Ok)? {
        Format::Zones => zones::read(text, &mut out),
        Format::Geojson => geojson::read(text, &mut out),
        Format::Wkt => wkt::read(text, &mut out),
        Format::Tiled => tiled::read(text, references, &mut out),
        Format::Unity => unity::read(text, references, &mut out),
        Format::Godot => godot::read(text, references, &mut out),
    }?;
    Ok(out.finish())
}

fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let advice = match bytes {
        [b'R', b'S', b'R' | b'C', b'C', ..] => "it is a binary Godot resource; save it as .tscn or .tres",
        [b'P', b'K', 3, 4, ..] | [0x1f, 0x8b, ..] => "it is compressed; unpack it first",
        _ => match input::text(bytes) {
            Ok(text) if text.contains('\r') && !text.contains(['\n', '\0']) => {
                return Ok(text.replace('\r', "\n").into());
            }
            Ok(text) if !text.contains('\0') => return Ok(text),
            Err(error) if !bytes.contains(&0) => return Err(invalid_file(error.detail.replace("body", "file"))),
            _ => {
                "it is binary, or damaged; for a Unity scene, set Project Settings > Editor > Asset Serialization \
                 to Force Text, and save it again"
            }
        },
    };
    Err(invalid_file(format!("the file is not text: {advice}")))
}

fn invalid_file(detail: impl Into<String>) -> Error {
    Error::new(Code::InvalidFile, detail)
}

fn invalid_line(line: usize, detail: impl Display) -> Error {
    invalid_file(format!("line {line}: {detail}"))
}

/// The number that `text` spells, if JSON would spell it so.
fn json_number(text: &str) -> Option<serde_json::Value> {
    text.parse::<serde_json::Number>().ok().map(Into::into)
}

/// Tells a fault in one object, which is the reason to skip it, from a limit, which refuses the whole file.
fn skippable<T>(outcome: Result<T>) -> Result<Result<T, String>> {
    match outcome {
        Err(Error { code: Code::InvalidRequest | Code::InvalidGeometry, detail, .. }) => Ok(Err(detail)),
        outcome => outcome.map(Ok),
    }
}

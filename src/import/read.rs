//! Hands a file to the reader of its format.

use std::borrow::Cow;
use std::path::Path;

use super::collector::Collector;
use super::detection::format_of;
use super::encoding::decode;
use super::files::Files;
use super::format::Format;
use super::level::Level;
use super::read_options::ReadOptions;
use super::references::References;
use super::refusal::invalid_file;
use super::{blocking, csv, dimensions, geojson, godot, ldtk, obj, tiled, unity, walkable, wkt, zones};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::input::{nearest, quoted};
use crate::limits::Limits;

/// Reads one file on its own. Objects that need another file are skipped.
pub fn read(bytes: &[u8], options: &ReadOptions, limits: &Limits, budget: &mut Budget) -> Result<Level> {
    read_text(&text_of(bytes, limits, budget)?, References::none(), options, limits, budget)
}

/// Reads the level at `path` among `files`, with the prefabs, scenes, templates and tile sets that it refers to.
pub fn read_file(
    path: &Path,
    files: &dyn Files,
    options: &ReadOptions,
    limits: &Limits,
    budget: &mut Budget,
) -> Result<Level> {
    read_text(&text_of(&bytes_of(path, files)?, limits, budget)?, References::new(path, files), options, limits, budget)
}

/// What to send to a server for the file at `path`, and in which format: the file itself, unless it can refer to others.
/// `options` is called only for a file that can, which is read here.
#[cfg(feature = "server")]
pub fn upload_for(
    path: &Path,
    files: &dyn Files,
    shared: &super::SharedFiles,
    format: Option<Format>,
    options: impl FnOnce() -> Result<ReadOptions>,
    limits: &Limits,
    budget: &mut Budget,
) -> Result<(Vec<u8>, Format)> {
    let bytes = bytes_of(path, files)?;
    let text = text_of(&bytes, limits, budget)?;
    let format = format.map_or_else(|| format_of(&text), Ok)?;
    if !format.is_level() {
        return Ok((bytes, format));
    }
    let level = read_text(&text, References::new(path, files).sharing(shared), &options()?, limits, budget)?;
    Ok((zones::write(&level)?, Format::Zones))
}

/// Whether a file is a level, as [`Format::is_level`] means it.
pub fn is_level(bytes: &[u8], format: Option<Format>) -> Result<bool> {
    Ok(godot::is_binary(bytes) || format.map_or_else(|| format_of(&decode(bytes)?), Ok)?.is_level())
}

fn text_of<'a>(bytes: &'a [u8], limits: &Limits, budget: &mut Budget) -> Result<Cow<'a, str>> {
    if godot::is_binary(bytes) { godot::as_text(bytes, limits, budget).map(Cow::from) } else { decode(bytes) }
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
    options.check(limits)?;
    let format = options.format.map_or_else(|| format_of(text), Ok)?;
    let mut out = Collector::new(format, options, limits, budget);
    match format {
        Format::Zones => zones::read(text, &mut out),
        Format::Geojson => geojson::read(text, &mut out),
        Format::Wkt => wkt::read(text, &mut out),
        Format::Tiled => tiled::read(text, references, &mut out),
        Format::Unity => unity::read(text, references, &mut out),
        Format::Godot => godot::read(text, references, &mut out),
        Format::Ldtk => ldtk::read(text, references, &mut out),
        Format::Csv => csv::read(text, &mut out),
        Format::Obj => obj::read(text, &mut out),
    }?;
    check_tile_layers(&mut out)?;
    dimensions::choose(&mut out);
    if out.level.worlds.is_none() && !out.level.is_resolved {
        blocking::settle(&mut out)?;
    }
    if options.walkable && out.level.worlds.is_none() {
        let note = "; walkable is kept from the file's last import, unless forget_options (--forget-options) is given";
        let explain = |error: Error| Error { detail: error.detail + note, ..error };
        walkable::add(&mut out).map_err(|error| if options.is_walkable_remembered { explain(error) } else { error })?;
    }
    Ok(out.finish())
}

/// Refuses a `tile_layer` that names none of the file's.
fn check_tile_layers(out: &mut Collector) -> Result<()> {
    out.spend(out.options.tile_layers.len() * out.level.tile_layers.len())?;
    let layers = &out.level.tile_layers;
    let mut names = out.options.tile_layers.iter().filter(|name| !matches!(name.as_str(), "" | "*"));
    let Some(unknown) = names.find(|name| !layers.iter().any(|layer| layer.is_named(name))) else { return Ok(()) };
    let advice = match nearest(unknown, layers.iter().map(|layer| layer.name.as_str())) {
        Some(name) => format!("did you mean {}?", quoted(name)),
        None if layers.is_empty() => "it has none".into(),
        None => format!("it has {}", layers.iter().take(20).map(|it| quoted(&it.name)).collect::<Vec<_>>().join(", ")),
    };
    Err(Error::invalid("tile_layer", format!("the file has no tile layer {}; {advice}", quoted(unknown))))
}

//! Files in and out.
//!
//! Each format has a reader, which hands the file's objects to a `Collector`; the result is a `Level`. A [`Batch`] then
//! names and compiles them. No reader recurses without a bound, and each pays the budget for what it holds.

mod affine;
mod atlas;
mod batch;
mod blocking;
mod bundle;
mod by_world;
mod collector;
mod compound;
mod csv;
mod detection;
mod dimensions;
mod drawing;
mod encoding;
mod export;
mod feature;
mod fence;
mod figure;
mod file_index;
mod files;
mod format;
mod geojson;
mod godot;
mod identity;
mod ids;
mod incoming;
mod json;
mod ldtk;
mod level;
mod link;
mod marks;
mod merge;
mod navigation_mesh;
mod obj;
mod options;
mod read;
mod read_options;
mod references;
mod refusal;
mod report;
mod space;
mod tiled;
mod tiles;
mod unity;
mod volume;
mod walkable;
mod wkt;
mod worlds;
mod zones;

pub use self::batch::Batch;
pub use self::bundle::Bundle;
pub use self::by_world::definitions_by_world;
pub use self::export::{Export, ExportFormat, ExportOptions};
pub use self::files::Files;
#[cfg(feature = "server")]
pub use self::files::without_dots;
pub use self::format::Format;
#[cfg(feature = "server")]
pub use self::ids::id_from_name;
pub use self::incoming::Effects;
pub use self::level::TileLayer;
pub use self::options::ImportOptions;
pub use self::read::{is_level, read};
#[cfg(feature = "server")]
pub use self::read::{read_file, upload_for};
pub use self::read_options::ReadOptions;
#[cfg(feature = "server")]
pub use self::references::SharedFiles;
pub use self::report::{ImportOutcome, ImportReport, ImportedZone, Skipped};

//! Files in and out: [`read`] gives a file's objects as definitions, and a [`Batch`] names and compiles them.
//!
//! Each format has its own reader. None of them recurses without a bound, and each pays the budget for what it holds.

mod affine;
mod atlas;
mod batch;
mod encoding;
mod export;
mod figure;
mod files;
mod format;
mod geojson;
mod godot;
mod ids;
mod json;
mod level;
mod options;
mod read;
mod references;
mod refusal;
mod report;
mod settings;
mod tiled;
mod unity;
mod wkt;
mod zones;

pub use self::batch::Batch;
pub use self::export::{Export, ExportFormat, ExportOptions};
pub use self::files::Files;
pub use self::format::Format;
#[cfg(feature = "internals")]
pub use self::level::Level;
pub use self::level::TileLayer;
pub use self::options::ReadOptions;
pub use self::read::{read, read_file, upload_for};
pub use self::report::{ImportOutcome, ImportReport, ImportedZone, Skipped};
pub use self::settings::ImportOptions;

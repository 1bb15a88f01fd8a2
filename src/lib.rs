//! Exact point-in-zone tests and uniform random points, as a library and as an HTTP service.
//!
//! [`geometry`] is the plane geometry that a game can link and call in process. [`Server`] runs the service inside
//! another program.

pub mod geometry;

mod area;
mod atlas;
mod error;
mod import;
mod input;
mod limits;
mod sample;
#[cfg(feature = "server")]
mod server;
mod zone;

#[cfg(feature = "server")]
pub use server::{Server, StartError, run_command_line};

/// For this repository's fuzz targets and benchmarks. Not a stable interface.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    pub use crate::error::Error;
    pub use crate::import::{Batch, Export, ExportFormat, Files, Format, Level, Options, ReadOptions, read, read_file};
    pub use crate::input::text;
    pub use crate::limits::Limits;
    pub use crate::sample::measured::{sample_as_json, spaced_points};
    pub use crate::zone::{Definition, Patch, Zone};
}

//! Exact point-in-zone tests and uniform random points, as a library and as an HTTP service.
//!
//! [`geometry`] is the plane geometry that a game can link and call in process. [`Server`] runs the service inside
//! another program.

#![warn(missing_docs)]
// Without the server, some of the engine's private helpers have no caller.
#![cfg_attr(not(feature = "server"), allow(dead_code, unused_imports))]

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

// The JavaScript package's engine: the server's own query handlers, with no server around them.
#[cfg(all(feature = "routes", not(feature = "server")))]
#[doc(hidden)]
pub mod mirror;
#[cfg(all(feature = "routes", not(feature = "server")))]
use mirror::{routes, server};
// The handlers list themselves with `utoipa_axum::routes!`. This gives them the mirror's macro of that name.
#[cfg(all(feature = "routes", not(feature = "server")))]
extern crate self as utoipa_axum;

pub use area::{Area, AreaCache, AreaSpec, Avoid, HeightMode, MoveOptions, Mover, Nearest, Path, Purpose, Raycast};
pub use atlas::{
    Atlas, Change, Lists, LocateOptions, Move, NearbyOptions, NearbyZone, OverlapShape, Transition, TransitionOptions,
    World,
};
pub use error::{Code, Error, Result};
pub use geometry::{Budget, Precision, Seed};
pub use import::{
    ExportFormat, ExportOptions, Files, Format, ImportOptions, ImportOutcome, ImportReport, ImportedZone, ReadOptions,
    Skipped, TileLayer,
};
pub use input::Position;
pub use limits::{Limit, Limits};
pub use sample::{Sample, SampleOptions};
#[cfg(feature = "server")]
pub use server::{Server, StartError, run_command_line};
pub use zone::{Definition, Plane, Step, WorldName, Zone, ZoneId};

/// For this repository's benchmarks. Not a stable interface.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    pub use crate::sample::spaced_points;
    #[cfg(feature = "server")]
    pub use crate::server::encode::sample_as_json;
}

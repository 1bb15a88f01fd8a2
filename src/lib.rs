//! Named polygon zones for games: exact point tests, uniform random points, and shortest paths.
//!
//! ```
//! use zonekeeper::{AreaSpec, Atlas, Change, Definition};
//!
//! let field = Definition::rect("field", [0, 0], [40, 30])?;
//! let pond = Definition::circle("pond", [20, 15], 6.0)?.with_tags(["water"]);
//! let atlas = Atlas::new().apply([Change::put("farm", field), Change::put("farm", pond)])?;
//!
//! // Where a sheep of radius 0.5 may stand.
//! let dry = atlas.area("farm", AreaSpec::zone("field").exclude_tag(["water"]).margin(0.5))?;
//! assert!(!dry.contains([20, 15])?);
//! for sheep in dry.sample(3, "flock")? {
//!     assert!(dry.path(sheep, [38, 28])?.found);
//! }
//! # Ok::<(), zonekeeper::Error>(())
//! ```
//!
//! | type | is | answers |
//! |---|---|---|
//! | [`Atlas`] | all zones at one moment | [`apply`](Atlas::apply) gives the next; [`load`](Atlas::load), [`import`](Atlas::import) and [`export`](Atlas::export) read and write files |
//! | [`World`] | one map, scene or match | [`locate`](World::locate), [`transitions`](World::transitions), [`overlap`](World::overlap), [`nearby`](World::nearby) |
//! | [`Area`] | a zone or some tags, less other zones and a margin | [`contains`](Area::contains), [`sample`](Area::sample), [`nearest`](Area::nearest), [`raycast`](Area::raycast), [`path`](Area::path), [`wander`](Area::wander) |
//!
//! A [`Definition`] says what a zone is, and a [`Position`] is a point. Every call is synchronous, and none starts a
//! thread, opens a file or draws on a source of randomness. The same zones and seed give the same answer on any CPU.
//! [`geometry`] is the layer below: outlines and regions in a plane.
//!
//! The default feature, `server`, adds the HTTP service, and `Server` to run it inside another program. A game turns it
//! off with `default-features = false`. The guide is `docs/library.md`.

#![warn(missing_docs)]

pub mod geometry;

mod area;
mod atlas;
mod budget;
mod error;
mod import;
mod input;
mod limits;
mod position;
mod sample;
#[cfg(feature = "server")]
mod server;
mod zone;

#[doc(hidden)]
pub mod api;

pub use area::{
    Area, AreaCache, AreaSpec, Avoid, Cost, HeightMode, MoveOptions, Mover, Nearest, Path, Purpose, Raycast, TakenLink,
    Weight,
};
pub use atlas::{
    Atlas, Change, Lists, LocateOptions, Move, NearbyOptions, NearbyZone, OverlapShape, Transition, TransitionOptions,
    World,
};
pub use budget::Budget;
pub use error::{Code, Error, Result};
pub use geometry::{Precision, Seed};
pub use import::{
    ExportFormat, ExportOptions, Files, Format, ImportOptions, ImportOutcome, ImportReport, ImportedZone, ReadOptions,
    Skipped, TileLayer,
};
pub use limits::{Limit, Limits};
pub use position::Position;
pub use sample::{Sample, SampleOptions};
#[cfg(feature = "server")]
pub use server::{Server, StartError, run_command_line};
pub use zone::{Definition, Plane, Step, WorldName, Zone, ZoneId};

/// Runs the programs in the guide as tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Guide;

/// For this repository's benchmarks. Not a stable interface.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    pub use crate::api::reply::sample::sample_as_json;
    pub use crate::sample::spaced_points;
}

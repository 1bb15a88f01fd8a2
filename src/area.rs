//! Allowed areas: a zone or some tags, less excluded zones and a margin, and the movement inside them.
//!
//! A `spec` says which area is meant. `recipe` gathers its zones from a world, `build` combines them into `part`s, and
//! `layers` derives from those what each kind of query needs. `cache` shares all of that, and `handle` hides it.

mod avoid;
mod build;
mod cache;
mod handle;
mod layers;
mod lazy;
mod movement;
mod part;
mod recipe;
mod slope;
mod spec;

pub use avoid::{Avoid, disc_in};
pub use cache::AreaCache;
pub use handle::Area;
pub use layers::{Exact, Purpose};
pub use movement::{MoveOptions, Mover, Nearest, Path, Raycast};
pub use part::Part;
pub use spec::AreaSpec;

pub use crate::input::length;

//! Allowed areas: a zone or some tags, less excluded zones and a margin, and the movement inside them.
//!
//! A `spec` says which area is meant. `gather` finds its zones in a world, as a `recipe`. `build` has them
//! `combine`d into `part`s, and `layers` derives from those what each kind of query needs. `cache` shares all of that,
//! `shortcut` finds it again quickly, and `handle` is the one type that callers see.

mod avoid;
mod build;
mod cache;
mod combine;
mod gather;
mod handle;
mod layers;
mod lazy;
mod movement;
mod part;
mod recipe;
mod shortcut;
mod slope;
mod spec;
mod tester;
mod weight;

pub use avoid::{Avoid, AvoidEntry, disc_in};
pub use cache::AreaCache;
pub use handle::Area;
pub use layers::{Exact, Purpose};
pub use movement::{HeightMode, MoveOptions, Mover, Nearest, Path, Raycast};
pub use part::Part;
pub use spec::AreaSpec;
pub use tester::Tester;
pub use weight::{Weight, WeightEntry};

pub use crate::input::length;

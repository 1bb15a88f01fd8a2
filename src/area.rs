//! Allowed areas: a zone or some tags, less excluded zones and a margin, and the movement inside them.
//!
//! Callers see one type, [`Area`], which is in `handle`. Its geometry is made on first use, in these stages:
//!
//! 1. `spec` says which area is meant.
//! 2. `gather` finds its zones in a world, and lists the steps that join and subtract them: a `recipe`.
//! 3. `build` follows the recipe, with `combine` making each step's outline. The result is a `part`.
//!    For movers, it first sets `clumps` aside.
//! 4. `layers` derives from that what each kind of query needs, such as the inset by the margin, or the mesh.
//!
//! `cache` keeps the results by their `key`, and `shortcut` finds one there without gathering its zones again.

mod avoid;
mod build;
mod cache;
mod clumps;
mod combine;
mod cost;
mod floors;
mod gather;
mod handle;
mod key;
mod layers;
mod lazy;
mod movement;
mod operands;
mod part;
mod pieces;
mod reachable;
mod recipe;
mod shortcut;
mod slope;
mod spec;
mod tester;
mod weight;

pub(crate) use avoid::ball_in;
pub use avoid::{Avoid, AvoidEntry};
pub use cache::{AreaCache, Hold};
pub use cost::{Cost, CostEntry};
pub(crate) use floors::{FloorLayers, keeping_out, raised};
pub use handle::Area;
pub use layers::{Exact, Layers, Purpose};
pub use movement::{HeightMode, MoveOptions, Mover, Nearest, Path, Raycast, TakenLink};
pub use part::Part;
pub use spec::AreaSpec;
pub use tester::Tester;
pub use weight::{Weight, WeightEntry};

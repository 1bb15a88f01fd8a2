//! The operations: one module for each resource, with a list of its routes.
//!
//! The `#[utoipa::path]` on an operation gives its method and path to every host, and describes it in the spec.
//! `server/openapi` adds the refusals that any route can meet.

mod batch;
mod contains;
mod export;
mod import;
pub mod movement;
pub mod sample;
pub mod tracking;
mod worlds;
mod zones;

use super::route::Route;

pub fn all() -> Vec<Route> {
    [about_one_world(), batch::routes(), worlds::routes(), import::routes(), export::routes()].concat()
}

/// Those of the JavaScript package's engine.
pub fn about_one_world() -> Vec<Route> {
    [contains::routes(), sample::routes(), movement::routes(), tracking::routes(), zones::reads(), zones::writes()]
        .concat()
}

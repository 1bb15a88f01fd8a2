//! Chooses the route of a path or a walk by a mover's options, alike on flat zones and on floors.

use super::options::MoveOptions;
use crate::budget::Budget;
use crate::error::Result;
use crate::geometry::{Footing, MeshPoint, MoveError, Navigator, Rng, Search};
use crate::input::length;

/// Where a way starts, bends and ends.
pub type Route = Vec<MeshPoint>;

pub struct Router {
    pub partial: bool,
    max_length: f64,
    search: Search,
}

impl Router {
    pub fn new(options: &MoveOptions) -> Result<Self> {
        let max_length = options.max_length.map_or(Ok(f64::INFINITY), |it| length("max_length", it))?;
        Ok(Self { partial: options.partial, max_length, search: Search::default() })
    }

    /// Whether `goal` is reached, and the route. `nearest` gives the end of a partial one.
    pub fn path<'a, F: Footing>(
        &mut self,
        on_mesh: &mut Navigator<'a, F>,
        start: MeshPoint,
        goal: Option<MeshPoint>,
        nearest: impl FnOnce(&Navigator<'a, F>, &mut Budget) -> Result<MeshPoint, MoveError>,
        budget: &mut Budget,
    ) -> Result<(bool, Route)> {
        let Self { partial, max_length, .. } = *self;
        on_mesh.with_search(&mut self.search, |on_mesh| {
            Ok(match goal.map_or(Ok(None), |goal| on_mesh.route(start, goal, max_length, budget))? {
                Some(route) => (true, route),
                None if partial => {
                    let end = nearest(on_mesh, budget)?;
                    let route = on_mesh.route(start, end, f64::INFINITY, budget)?.ok_or(MoveError::NoPointFits)?;
                    (false, on_mesh.cut_short(route, max_length, budget)?)
                }
                None => (false, Vec::new()),
            })
        })
    }

    /// `unleashed` finds a walk that may have any length.
    pub fn wander<'a, F: Footing>(
        &mut self,
        on_mesh: &mut Navigator<'a, F>,
        (start, radius): (MeshPoint, f64),
        rng: &mut Rng,
        unleashed: impl FnOnce(&mut Navigator<'a, F>, &mut Rng, &mut Budget) -> Result<Route, MoveError>,
        budget: &mut Budget,
    ) -> Result<Route> {
        let max_length = self.max_length;
        Ok(on_mesh.with_search(&mut self.search, |on_mesh| {
            if max_length.is_finite() {
                on_mesh.wander_on_leash(start, [radius, max_length], rng, budget)
            } else {
                unleashed(on_mesh, rng, budget)
            }
        })?)
    }
}

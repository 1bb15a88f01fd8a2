//! The queries that a game makes for everything in every frame, on plain numbers. Text would cost more than they do.
//!
//! For WebAssembly this crate is compiled for size, and `clients/js/engine` for speed. What is `#[inline]` is compiled there.

use serde::Deserialize;

use super::Mirror;
use super::server::http::options::has_three_dims;
use super::update::slot_of;
use crate::area::{AreaSpec, MoveOptions, Purpose};
use crate::atlas::LocateOptions;
use crate::error::{Code, Error, Result};
use crate::input;
use crate::position::Position;

#[derive(Deserialize)]
struct LocateParams {
    dims: Option<u32>,
    #[serde(default)]
    tag: Vec<String>,
    limit: Option<usize>,
}

#[derive(Deserialize)]
struct RaycastParams {
    id: String,
    dims: Option<u32>,
    #[serde(default)]
    exclude: Vec<String>,
    #[serde(default)]
    exclude_tag: Vec<String>,
    margin: Option<f64>,
    snap: Option<f64>,
}

impl Mirror {
    /// Whether the zone in `slot` holds `point`. `None` if that is an error, which the route then puts in words.
    #[inline]
    pub fn contains(&mut self, slot: usize, point: Position) -> Option<bool> {
        let zone = self.slots.get(slot)?.as_deref()?;
        if zone.is_composed() {
            return self.composed_contains(slot, point);
        }
        Some(zone.contains(zone.plane().checked(point).ok()?))
    }

    #[inline(never)]
    fn composed_contains(&mut self, slot: usize, point: Position) -> Option<bool> {
        if !self.composed.contains_key(&slot) {
            let spec = AreaSpec::zone(self.slots.get(slot)?.as_ref()?.id().as_str());
            let area = self.app.area(&Some(self.world.clone()), spec).ok()?;
            self.app.prepare(&area, Purpose::Contains).ok()?;
            self.composed.insert(slot, area);
        }
        self.composed.get(&slot)?.contains(point).ok()
    }

    /// As `POST /locate`, with the options in the query string `params`. It gives where each point's list of zones starts,
    /// then where the last ends, and then the slots in all the lists.
    #[inline]
    pub fn locate(&self, params: &str, numbers: &[f64]) -> Result<Vec<u32>> {
        let LocateParams { dims, tag, limit } = input::from_query(params)?;
        let world = self.app.atlas().world_or_empty(self.world.as_str());
        let points = points("points", numbers, dims, 1)?;
        let found = world.locate_all(points, &LocateOptions { tags: tag, limit }, &mut self.app.budget())?;

        let mut answer = Vec::with_capacity(1 + found.iter().len() + found.items().len());
        let mut end = 0;
        answer.push(end);
        answer.extend(found.iter().map(|zones| {
            end += zones.len() as u32;
            end
        }));
        answer.extend(found.items().iter().map(|zone| slot_of(zone) as u32));
        Ok(answer)
    }

    /// As `POST /zones/{id}/raycast`, with the id and the options in the query string `params`. It gives each step's
    /// `fraction`, or NaN if the step starts outside the zone.
    pub fn raycast(&self, params: &str, numbers: &[f64]) -> Result<Vec<f64>> {
        let RaycastParams { id, dims, exclude, exclude_tag, margin, snap } = input::from_query(params)?;
        let ends: Vec<Position> = points("queries", numbers, dims, 2)?.collect();
        let (steps, _) = ends.as_chunks::<2>();
        self.app.limits.queries.check(steps.len()).map_err(|error| error.at("queries"))?;

        let spec = AreaSpec::zone(&id).exclude(exclude).exclude_tag(exclude_tag).margin(margin.unwrap_or(0.0));
        let area = self.app.area(&Some(self.world.clone()), spec)?;
        self.app.prepare(&area, Purpose::Move)?;
        let options = snap.into_iter().fold(MoveOptions::default(), MoveOptions::snap);
        let budget = &mut self.app.budget();
        let mut mover = area.mover(&options, budget)?;
        let cast = |(index, &[from, to]): (usize, &[Position; 2])| match mover.raycast(from, to, budget) {
            Ok(step) => Ok(step.fraction),
            Err(Error { code: Code::OutsideZone | Code::NoRoom, .. }) => Ok(f64::NAN),
            Err(error) => Err(error.within(format_args!("queries[{index}]"))),
        };
        steps.iter().enumerate().map(cast).collect()
    }
}

/// The points in `numbers`, which is a list called `field` of items that have `per_item` points each.
fn points<'a>(
    field: &str,
    numbers: &'a [f64],
    dims: Option<u32>,
    per_item: usize,
) -> Result<impl Iterator<Item = Position> + use<'a>> {
    let dims = if has_three_dims(dims)? { 3 } else { 2 };
    if !numbers.len().is_multiple_of(dims * per_item) {
        let (count, size) = (numbers.len(), dims * per_item);
        return Err(Error::invalid(
            field,
            format!("{count} numbers are no whole number of {field} of {size}; check dims"),
        ));
    }
    Ok(numbers.chunks_exact(dims).map(|point| match *point {
        [x, y, z] => Position::from([x, y, z]),
        _ => Position::from([point[0], point[1]]),
    }))
}

//! The queries that a game makes for everything in every frame, on plain numbers. Text would cost more than they do.
//!
//! For WebAssembly this crate is compiled for size, and `clients/js/engine` for speed. What is `#[inline]` is compiled there.

use super::Mirror;
use super::update::slot_of;
use crate::api::operations::movement::raycast::cast_packed_rays;
use crate::api::operations::tracking::locate_packed_points;
use crate::area::{AreaSpec, Purpose};
use crate::error::Result;
use crate::position::Position;

impl Mirror {
    /// Whether the zone in `slot` holds `point`. `None` if that is an error, which the route then puts in words.
    #[inline]
    pub fn contains(&mut self, slot: usize, point: Position) -> Option<bool> {
        let zone = self.slots.get(slot)?.as_deref()?;
        if !zone.is_place() {
            return self.composed_contains(slot, point);
        }
        Some(zone.contains(zone.plane().checked(point).ok()?))
    }

    #[inline(never)]
    fn composed_contains(&mut self, slot: usize, point: Position) -> Option<bool> {
        if !self.composed.contains_key(&slot) {
            let (atlas, spec) = (self.engine.atlas(), AreaSpec::zone(self.slots.get(slot)?.as_ref()?.id().as_str()));
            let area = self.engine.snapshot(&atlas).area(&Some(self.world.clone()), spec).ok()?;
            self.engine.build(&area, Purpose::Contains).ok()?;
            self.composed.insert(slot, area);
        }
        self.composed.get(&slot)?.contains(point).ok()
    }

    /// Takes the query string and the body of a packed `POST /locate`. It gives where each point's list of zones starts,
    /// then where the last ends, and then the slots in all the lists.
    #[inline]
    pub fn locate(&self, query: &str, points: &[u8]) -> Result<Vec<u32>> {
        let atlas = self.engine.atlas();
        let world = atlas.world_or_empty(self.world.as_str());
        let found = locate_packed_points(world, query, points, &mut self.engine.budget())?;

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

    /// As `POST /zones/{id}/raycast`, with the id and the options in `query`, and each step packed as two points. It gives
    /// each step's `fraction`, or NaN if the step starts outside the zone.
    pub fn raycast(&self, query: &str, steps: &[u8]) -> Result<Vec<f64>> {
        cast_packed_rays(&self.engine, query, steps)
    }
}

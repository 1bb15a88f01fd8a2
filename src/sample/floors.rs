//! Random points from an area on floors.

use std::sync::Arc;

use super::heights::Heights;
use super::{BYTES_PER_POINT, BYTES_PER_SPACED_POINT, Points, SampleOptions};
use crate::area::{Area, FloorLayers, Layers, keeping_out, raised};
use crate::atlas::{Tags, World};
use crate::budget::Budget;
use crate::error::Result;
use crate::geometry::{Face, Headroom, Room, Spot};
use crate::zone::{Place, Zone};

impl Area {
    pub(super) fn points_on_floors(
        &self,
        world: &World,
        (layers, floors): (&Layers, &FloorLayers),
        options: &SampleOptions,
        budget: &mut Budget,
    ) -> Result<Points> {
        let (near, obstacles) = (options.near_ball(self.plane())?, self.obstacles(&options.avoid, budget)?);
        let (allowed, cached) = (floors.allowed(budget)?, floors.table(&layers.weights, budget)?);
        if cached.is_none() && !allowed.is_empty() {
            layers.check_some_weight_is_left()?;
        }
        let own;
        let table = if obstacles.zones.is_empty() {
            cached
        } else {
            let left = keeping_out(&allowed.floors, &[], &obstacles.zones, self.margin(), budget)?;
            own = FloorLayers::table_of(left, &layers.weights, budget)?;
            own.as_ref()
        };
        let Some(table) = table else { return Ok(Points::NONE) };

        let &SampleOptions { count, seed, precision, min_distance, .. } = options;
        let bytes_each = BYTES_PER_POINT + if min_distance > 0.0 { BYTES_PER_SPACED_POINT } else { 0 };
        let (room, mut heights) =
            (Room { near, avoid: &obstacles.balls, min_distance, precision }, Heights::new(options));
        let mut place = |spot: Spot, face: &Face, headroom: Headroom, budget: &mut Budget| -> Result<_> {
            budget.allocate(bytes_each)?;
            Ok(raised(spot.point, face, heights.level_in(headroom), headroom, precision))
        };
        let Some(tags) = self.tags() else {
            let keep = |spot, face: &Face, budget: &mut Budget| place(spot, face, allowed.headroom, budget);
            return Ok(Points::Drawn { places: table.scatter(&room, count, seed, keep, budget)?, zones: Vec::new() });
        };
        let keep = |spot, face: &Face, budget: &mut Budget| -> Result<_> {
            let Some(zone) = owner(world, &tags, spot, budget)? else { return Ok(None) };
            Ok(place(spot, face, zone.footprint().headroom(), budget)?.map(|place| (place, zone.clone())))
        };
        let (places, zones) = table.scatter(&room, count, seed, keep, budget)?.into_iter().unzip();
        Ok(Points::Drawn { places, zones })
    }
}

/// The first zone that `locate` names at `spot`. The range of the zone that gave it its ground may start above that.
fn owner<'a>(world: &'a World, tags: &Tags, spot: Spot, budget: &mut Budget) -> Result<Option<&'a Arc<Zone>>> {
    let places = [Some(spot.height), None].map(|height| Place { point: spot.point, height });
    Ok(budget.releasing(|budget| world.locate_places(&places, tags, Some(1), budget))?.items().first().copied())
}

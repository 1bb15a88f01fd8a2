//! Random points as a reply gives them: seeded, with heights and zones, and encoded a piece at a time.

mod encode;
#[cfg(feature = "internals")]
pub mod measured;
mod seeding;
mod text;

use std::sync::Arc;

pub use encode::{Encoder, Encoding};
pub use seeding::Seeding;

use crate::atlas::{Tags, World};
use crate::error::Result;
use crate::geometry::{Budget, Constraints, Exhausted, Point, Precision, Region, Seed};
use crate::zone::{Place, Zone};

/// The steps of work in drawing a point with no constraint.
const STEPS_PER_POINT: usize = 2;

/// The points of one reply. How many there are is known from the start, and nothing about them can fail later.
pub enum Sample {
    /// Drawn as they are sent, so that they take no memory.
    Streamed { region: Arc<Region>, height: Option<f64>, count: usize },
    /// From a zone that does not slope, in half the memory.
    Level { points: Vec<Point>, height: Option<f64> },
    /// `zones` has the zone of each place, or is empty if the reply names none.
    Drawn { places: Vec<Place>, zones: Vec<Arc<Zone>> },
}

/// What to draw.
#[derive(Clone, Copy)]
pub struct Order {
    pub count: usize,
    pub seed: Seed,
    pub precision: Precision,
}

impl Sample {
    pub const EMPTY: Self = Self::Drawn { places: Vec::new(), zones: Vec::new() };

    /// The memory that each point of a sample that is not streamed takes while it is being drawn.
    pub const BYTES_PER_POINT: usize = size_of::<(Point, Place, Arc<Zone>)>();

    /// Points from the whole of a level zone. `None` if it slopes, or if few or no points of the precision fit it.
    pub fn streamed(zone: &Zone, order: Order) -> Option<Self> {
        zone.region().sampler(order.precision)?;
        let height = level_height(zone, order.precision)?;
        Some(Self::Streamed { region: zone.region().clone(), height, count: order.count })
    }

    /// Points from the whole of any zone. In the plane, they are those of [`Self::streamed`].
    pub fn of_whole_zone(zone: &Zone, order: Order, budget: &mut Budget) -> Result<Self> {
        let Some(sampler) = zone.region().sampler(order.precision) else {
            return Self::of_zone(zone, Constraints::none(zone.region(), order.precision), order, budget);
        };
        budget.spend(STEPS_PER_POINT * order.count)?;
        let mut points = vec![Point::default(); order.count];
        sampler.fill(order.seed, 0, &mut points);
        let places = points.into_iter().map(|point| rounded_place(zone, point, order.precision, budget));
        Ok(Self::Drawn { places: places.map_while(Result::transpose).collect::<Result<_>>()?, zones: Vec::new() })
    }

    /// Points of `zone` that meet `constraints`, whose region is some or all of it.
    pub fn of_zone(zone: &Zone, constraints: Constraints, order: Order, budget: &mut Budget) -> Result<Self> {
        if let Some(height) = level_height(zone, order.precision) {
            let keep = |point, _: &mut Budget| Ok::<_, Exhausted>(Some(point));
            return Ok(Self::Level { points: constraints.scatter(order.count, order.seed, keep, budget)?, height });
        }
        let keep = |point, budget: &mut Budget| rounded_place(zone, point, order.precision, budget);
        Ok(Self::Drawn { places: constraints.scatter(order.count, order.seed, keep, budget)?, zones: Vec::new() })
    }

    /// Points that meet `constraints`, whose region is some or all of the zones with `tags`, each with its zone.
    pub fn of_tags(
        world: &World,
        tags: &Tags,
        constraints: Constraints,
        order: Order,
        budget: &mut Budget,
    ) -> Result<Self> {
        let keep = |point, budget: &mut Budget| -> Result<_> {
            let readings = order.precision.readings(point).map(|point| Place { point, height: None });
            let distinct = &readings[..if readings[0] == readings[1] { 1 } else { 2 }];
            let owners = world.locate_places(distinct, tags, Some(1), budget)?;
            // Beside a boundary, the two readings of a float may be in different zones.
            match (owners.get(0), owners.get(distinct.len() - 1)) {
                (&[zone], &[other]) if Arc::ptr_eq(zone, other) => {
                    Ok(rounded_place(zone, point, order.precision, budget)?.map(|place| (place, zone.clone())))
                }
                _ => Ok(None),
            }
        };
        let (places, zones) = constraints.scatter(order.count, order.seed, keep, budget)?.into_iter().unzip();
        Ok(Self::Drawn { places, zones })
    }

    /// Whether any of the `count` points from `first` on has a height.
    fn has_any_height(&self, first: usize, count: usize) -> bool {
        match self {
            Self::Streamed { height, .. } | Self::Level { height, .. } => height.is_some(),
            Self::Drawn { places, .. } => places.iter().skip(first).take(count).any(|place| place.height.is_some()),
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Streamed { count, .. } => *count,
            Self::Level { points, .. } => points.len(),
            Self::Drawn { places, .. } => places.len(),
        }
    }
}

/// The height, if any, of every point of the zone. `None` if it slopes, or has no height of `precision`.
fn level_height(zone: &Zone, precision: Precision) -> Option<Option<f64>> {
    let anywhere = (!zone.is_sloped()).then_some(Point::default())?;
    Some(rounded_place(zone, anywhere, precision, &mut Budget::unlimited()).ok()??.height)
}

/// `point` with its height, or `None` if the zone's range of heights is too narrow to hold a number of `precision`.
#[inline]
fn rounded_place(zone: &Zone, point: Point, precision: Precision, budget: &mut Budget) -> Result<Option<Place>> {
    Ok(match zone.place(point, budget)?.height {
        Some(height) => zone.height().round(height, precision).map(|height| Place { point, height: Some(height) }),
        None => Some(Place { point, height: None }),
    })
}

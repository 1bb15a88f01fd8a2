//! The points of a sample, in whichever form takes the least memory.

use std::sync::Arc;

use crate::area::Hold;
use crate::geometry::{Density, Point, Precision, Region, Seed};
use crate::position::Position;
use crate::zone::{Place, Plane, Zone};

/// The answer of [`Area::sample_with`](crate::Area::sample_with).
#[derive(Clone, Debug)]
pub struct Sample {
    pub(crate) points: Points,
    pub(crate) plane: Plane,
    pub(crate) precision: Precision,
    /// Whether the area gives heights, though there may be no point to show it.
    pub(crate) has_heights: bool,
    /// How many points were asked for.
    pub(crate) wanted: usize,
    pub(crate) warnings: Vec<String>,
    /// On the area that streamed points are still to be drawn from.
    pub(crate) _hold: Option<Hold>,
}

/// How many there are is known from the start, and nothing about them can fail later.
#[derive(Clone, Debug)]
pub enum Points {
    /// Drawn as they are read, so that they take no memory.
    Streamed { region: Arc<Region>, density: Option<Arc<Density>>, seed: Seed, height: Option<f64>, count: usize },
    /// From ground that does not slope, in half the memory.
    Level { points: Vec<Point>, height: Option<f64> },
    /// `zones` has the zone of each place, or is empty if the sample names none.
    Drawn { places: Vec<Place>, zones: Vec<Arc<Zone>> },
}

impl Points {
    pub const NONE: Self = Self::Drawn { places: Vec::new(), zones: Vec::new() };
}

impl Sample {
    /// How many points there are.
    pub fn len(&self) -> usize {
        match &self.points {
            Points::Streamed { count, .. } => *count,
            Points::Level { points, .. } => points.len(),
            Points::Drawn { places, .. } => places.len(),
        }
    }

    /// Whether there is no point.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A warning if some of the links that it was told of join nothing.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// False if the room ran out before there were as many points as were asked for.
    pub fn is_complete(&self) -> bool {
        self.len() == self.wanted
    }

    /// The points, in the order in which they were drawn.
    pub fn points(&self) -> Vec<Position> {
        let level = |points: &[Point], height| {
            points.iter().map(|&point| self.plane.position(Place { point, height })).collect()
        };
        match &self.points {
            Points::Streamed { region, density, seed, height, count } => {
                let mut points = vec![Point::default(); *count];
                if let Some(sampler) = region.sampler_by(density.as_deref(), self.precision) {
                    sampler.fill(*seed, 0, &mut points);
                }
                level(&points, *height)
            }
            Points::Level { points, height } => level(points, *height),
            Points::Drawn { places, .. } => places.iter().map(|&place| self.plane.position(place)).collect(),
        }
    }

    /// The first point that `seed` would have given, if its points are drawn as they are read.
    #[inline]
    pub(crate) fn first_by(&self, seed: Seed) -> Option<Position> {
        let Points::Streamed { region, density, height, .. } = &self.points else { return None };
        let point = region.sampler_by(density.as_deref(), self.precision)?.draw(&mut seed.stream(0));
        Some(self.plane.position(Place { point, height: *height }))
    }

    /// For an area of [tagged](crate::AreaSpec::tagged) zones, the id of each point's zone: the first that `locate`
    /// would name. For an area of one zone, there are none.
    pub fn zone_ids(&self) -> impl Iterator<Item = &str> {
        self.zones().iter().map(|zone| zone.id().as_str())
    }

    pub(crate) fn zones(&self) -> &[Arc<Zone>] {
        match &self.points {
            Points::Drawn { zones, .. } => zones,
            _ => &[],
        }
    }
}

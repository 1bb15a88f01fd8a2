//! Random points from an area: which sampler draws them, and the height and zone of each.

mod floors;
mod heights;
mod options;
mod points;

use std::sync::Arc;

pub use options::SampleOptions;
pub use points::{Points, Sample};

use self::heights::Heights;
use crate::area::{Area, Exact, Part, Purpose};
use crate::atlas::{Tags, World};
use crate::budget::{Budget, Exhausted};
use crate::error::Result;
use crate::geometry::{Bounds, Constraints, Density, Point, Region};
use crate::position::Position;
use crate::zone::{Place, Zone};

/// The steps of work in drawing a point with no constraint.
const STEPS_PER_POINT: usize = 2;

/// The memory that each point of a sample that is not streamed takes while it is being drawn.
const BYTES_PER_POINT: usize = size_of::<(Point, Place, Arc<Zone>)>();

/// What `min_distance` keeps for each point: its places in a grid, and the triangles around it.
const BYTES_PER_SPACED_POINT: usize = 640;

impl Area {
    /// `count` random points, uniform over the area, or none if it is empty. The same `seed` gives the same points, on
    /// any CPU and from any server.
    ///
    /// ```
    /// # use zonekeeper::AreaSpec;
    /// # let atlas = zonekeeper::Atlas::load(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/farm.json")))?;
    /// let pond = atlas.area("default", AreaSpec::zone("pond"))?;
    /// for duck in pond.sample(6, "ducks")? {
    ///     assert!(pond.contains(duck)?);
    /// }
    /// # Ok::<(), zonekeeper::Error>(())
    /// ```
    pub fn sample(&self, count: usize, seed: &str) -> Result<Vec<Position>> {
        Ok(self.sample_with(&SampleOptions::new(count, seed), &mut Budget::unlimited())?.points())
    }

    /// Random points, uniform over what the constraints leave of the area. There are fewer if the room runs out.
    ///
    /// ```
    /// # use zonekeeper::{AreaSpec, Budget, SampleOptions};
    /// # let atlas = zonekeeper::Atlas::load(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/farm.json")))?;
    /// let meadow = atlas.area("default", AreaSpec::zone("meadow").margin(0.5))?;
    /// let herd = SampleOptions::new(8, "herd").near([25, 52], 5.0).min_distance(1.0);
    /// assert!(meadow.sample_with(&herd, &mut Budget::new(1_000_000))?.is_complete());
    /// # Ok::<(), zonekeeper::Error>(())
    /// ```
    pub fn sample_with(&self, options: &SampleOptions, budget: &mut Budget) -> Result<Sample> {
        let Some(world) = self.world() else { return Ok(self.sample_of(Points::NONE, false, options)) };
        options.check(world.limits())?;
        if let Some(sample) = self.streamed_sample(options) {
            return Ok(sample);
        }
        if !options.reachable_from.is_empty() {
            let (reached, warnings) = self.reachable_from(&options.reachable_from, &options.walking, budget)?;
            let sample =
                reached.sample_with(&SampleOptions { reachable_from: Vec::new(), ..options.clone() }, budget)?;
            return Ok(Sample { warnings, ..sample });
        }
        let Some(layers) = self.layers(Purpose::Sample, budget)? else {
            return Ok(self.sample_of(Points::NONE, false, options));
        };
        let (ground, tags) = (&layers.base, self.tags());
        if options.has_uniform_height {
            self.check_height_ranges(world, ground, budget)?;
        }
        if let Some(floors) = &layers.floors {
            return Ok(self.sample_of(self.points_on_floors(world, (layers, floors), options, budget)?, true, options));
        }
        let (near, obstacles) = (options.near_ball(self.plane())?, self.obstacles(&options.avoid, budget)?);
        let density = layers.density(budget)?;
        let Some(Exact { region, margin }) = layers.exact(budget)? else {
            return Ok(self.sample_of(Points::NONE, ground.has_heights(), options));
        };
        let is_plain = self.spec().is_whole() && !options.is_constrained() && tags.is_none();
        if is_plain && let Some(points) = streamed(ground, region, density, options) {
            return Ok(self.sample_of(points, ground.has_heights(), options));
        }
        let (most, bytes_each) = room_for(options, region.bounds());
        budget.allocate(most.saturating_mul(bytes_each))?;
        let constraints = Constraints {
            region,
            margin,
            density: density.map(Arc::as_ref),
            near: near.map(|ball| ball.disc()),
            avoid: &obstacles.discs(),
            avoid_regions: &Vec::from_iter(obstacles.regions().map(Arc::as_ref)),
            avoid_margin: self.margin(),
            min_distance: options.min_distance,
            precision: options.precision,
        };
        let points = match tags {
            Some(tags) => with_zones(world, &tags, constraints, options, budget)?,
            None if is_plain => unconstrained(ground, constraints, options, budget)?,
            None => constrained(ground, constraints, options, budget)?,
        };
        Ok(self.sample_of(points, ground.has_heights(), options))
    }

    /// The sample, if it takes no work until it is read: from the whole of a level zone, with no constraint.
    pub(crate) fn streamed_sample(&self, options: &SampleOptions) -> Option<Sample> {
        let zone = self.whole_zone().filter(|_| !options.is_constrained())?;
        let ground = Part::Zone(zone.footprint().clone());
        Some(self.sample_of(streamed(&ground, zone.region(), None, options)?, ground.has_heights(), options))
    }

    /// The most points that [`Self::sample_with`] can give. To fill an area, callers ask for far more than fit.
    pub(crate) fn most_points(&self, options: &SampleOptions) -> usize {
        room_for(options, self.bounds()).0
    }

    /// Fails unless every zone that may give a point a uniform height has both ends to its range.
    fn check_height_ranges(&self, world: &World, ground: &Part, budget: &mut Budget) -> Result<()> {
        let Some(tags) = self.tags() else { return ground.height().both_ends(&self.base_name()).map(drop) };
        let zones = world.select(&tags, None, usize::MAX, budget)?;
        let is_open = |zone: &&Arc<Zone>| zone.is_place() && zone.height().min.and(zone.height().max).is_none();
        match zones.into_iter().find(is_open) {
            Some(zone) => zone.height().both_ends(&format!("zone \"{}\"", zone.id())).map(drop),
            None => Ok(()),
        }
    }

    fn sample_of(&self, points: Points, has_heights: bool, options: &SampleOptions) -> Sample {
        let hold = self.hold().filter(|_| matches!(points, Points::Streamed { .. }));
        Sample {
            points,
            warnings: Vec::new(),
            plane: self.plane(),
            precision: options.precision,
            has_heights,
            wanted: options.count,
            _hold: hold,
        }
    }
}

/// The most points that can be drawn within `bounds`, and the bytes that each takes meanwhile.
fn room_for(options: &SampleOptions, bounds: Bounds) -> (usize, usize) {
    if options.min_distance == 0.0 {
        return (options.count, BYTES_PER_POINT);
    }
    // A square of this side holds one point at most.
    let side = 0.7 * options.min_distance;
    let fit = (bounds.size().x / side + 1.0) * (bounds.size().y / side + 1.0);
    (options.count.min(fit as usize), BYTES_PER_POINT + BYTES_PER_SPACED_POINT)
}

/// `None` if heights differ from point to point, or if few or no points of the precision fit the region.
fn streamed(
    ground: &Part,
    region: &Arc<Region>,
    density: Option<&Arc<Density>>,
    options: &SampleOptions,
) -> Option<Points> {
    let height = Heights::new(options).level(ground)?;
    region.sampler_by(density.map(Arc::as_ref), options.precision)?;
    let (region, density) = (region.clone(), density.cloned());
    Some(Points::Streamed { region, density, seed: options.seed, height, count: options.count })
}

/// Points from the whole of the region. In the plane, they are those of [`streamed`].
fn unconstrained(ground: &Part, whole: Constraints, options: &SampleOptions, budget: &mut Budget) -> Result<Points> {
    let Some(sampler) = whole.region.sampler_by(whole.density, options.precision) else {
        return constrained(ground, whole, options, budget);
    };
    budget.spend(STEPS_PER_POINT.saturating_mul(options.count))?;
    let (mut points, mut heights) = (vec![Point::default(); options.count], Heights::new(options));
    sampler.fill(options.seed, 0, &mut points);
    let places = points.into_iter().map(|point| heights.place_on(ground, point, budget));
    Ok(Points::Drawn { places: places.map_while(Result::transpose).collect::<Result<_>>()?, zones: Vec::new() })
}

fn constrained(
    ground: &Part,
    constraints: Constraints,
    options: &SampleOptions,
    budget: &mut Budget,
) -> Result<Points> {
    let (&SampleOptions { count, seed, .. }, mut heights) = (options, Heights::new(options));
    if let Some(height) = heights.level(ground) {
        let keep = |point, _: &mut Budget| Ok::<_, Exhausted>(Some(point));
        return Ok(Points::Level { points: constraints.scatter(count, seed, keep, budget)?, height });
    }
    let keep = |point, budget: &mut Budget| heights.place_on(ground, point, budget);
    Ok(Points::Drawn { places: constraints.scatter(count, seed, keep, budget)?, zones: Vec::new() })
}

/// Points that meet `constraints`, whose region is some or all of the zones with `tags`, each with its zone.
fn with_zones(
    world: &World,
    tags: &Tags,
    constraints: Constraints,
    options: &SampleOptions,
    budget: &mut Budget,
) -> Result<Points> {
    let (&SampleOptions { count, seed, precision, .. }, mut heights) = (options, Heights::new(options));
    let keep = |point, budget: &mut Budget| -> Result<_> {
        let readings = precision.readings(point).map(|point| Place { point, height: None });
        let distinct = &readings[..if readings[0] == readings[1] { 1 } else { 2 }];
        let owners = world.locate_places(distinct, tags, Some(1), budget)?;
        // Beside a boundary, the two readings of a float may be in different zones.
        match (owners.get(0), owners.get(distinct.len() - 1)) {
            (&[zone], &[other]) if Arc::ptr_eq(zone, other) => {
                let place = heights.place(point, zone.height(), || zone.footprint().height_at(point, budget))?;
                Ok(place.map(|place| (place, zone.clone())))
            }
            _ => Ok(None),
        }
    };
    let (places, zones) = constraints.scatter(count, seed, keep, budget)?.into_iter().unzip();
    Ok(Points::Drawn { places, zones })
}

/// The points of a request with `min_distance`, for the benchmarks to measure in process.
#[cfg(feature = "internals")]
pub fn spaced_points(
    region: &Region,
    min_distance: f64,
    count: usize,
    seed: crate::Seed,
) -> Result<Vec<Point>, Exhausted> {
    let constraints = Constraints { min_distance, ..Constraints::none(region, crate::Precision::F64) };
    constraints.scatter(count, seed, |point, _| Ok(Some(point)), &mut Budget::unlimited())
}

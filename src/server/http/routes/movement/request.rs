//! The parameters of the movement routes, as they are sent.

use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use crate::area::{Avoid, AvoidEntry, HeightMode};
use crate::error::{Error, Result};
use crate::input::{Position, SeedText};
use crate::server::http::options::{Width, either};
use crate::zone::WorldName;

/// What the queries of one request share. A route leaves out what it does not take.
#[derive(Default)]
pub struct Options {
    pub world: Option<WorldName>,
    pub margin: Option<f64>,
    pub exclude: Vec<String>,
    pub exclude_tag: Vec<String>,
    pub avoid: Option<Vec<Avoid>>,
    pub height: Option<HeightMode>,
    pub precision: Option<Width>,
    pub partial: Option<bool>,
    pub snap: Option<f64>,
    pub radius: Option<f64>,
    pub seed: Option<SeedText>,
}

/// A request whose queries have `N` points each.
pub struct Request<const N: usize> {
    pub options: Options,
    /// The name of each point of a query.
    pub names: [&'static str; N],
    pub queries: Vec<[Position; N]>,
    /// The queries that name a zone: their index, and its id.
    pub named_zones: Vec<(usize, String)>,
    pub is_batch: bool,
}

/// One query about one point.
#[derive(Deserialize, ToSchema)]
pub struct PointQuery {
    point: Position,
    /// The zone to move in. The routes that have no zone in their path need it.
    #[schema(nullable = false)]
    zone: Option<String>,
}

/// One query about a move.
#[derive(Deserialize, ToSchema)]
pub struct MoveQuery {
    from: Position,
    to: Position,
    /// The zone to move in. The routes that have no zone in their path need it.
    #[schema(nullable = false)]
    zone: Option<String>,
}

/// The zone that a query names, if any, and its points.
type QueryParts<const N: usize> = (Option<String>, [Position; N]);

impl PointQuery {
    const NAMES: [&str; 1] = ["point"];

    fn into_parts(self) -> QueryParts<1> {
        (self.zone, [self.point])
    }
}

impl MoveQuery {
    const NAMES: [&str; 2] = ["from", "to"];

    fn into_parts(self) -> QueryParts<2> {
        (self.zone, [self.from, self.to])
    }
}

impl Options {
    /// From the lists of the query string and of the body.
    fn excluding(ids: [Option<Vec<String>>; 2], tags: [Option<Vec<String>>; 2]) -> Self {
        let [exclude, exclude_tag] = [ids, tags].map(|lists| lists.into_iter().flatten().flatten().collect());
        Self { exclude, exclude_tag, ..Self::default() }
    }
}

impl<const N: usize> Request<N> {
    /// For the routes that draw no target.
    pub fn without_uniform_height(self) -> Result<Self> {
        if self.options.height == Some(HeightMode::Uniform) {
            return Err(Error::invalid("height", "height=uniform is for wander and sample; use height=keep"));
        }
        Ok(self)
    }

    fn batch<Q>(
        options: Options,
        names: [&'static str; N],
        queries: Option<Vec<Q>>,
        into_parts: fn(Q) -> QueryParts<N>,
    ) -> Result<Self> {
        let Some(queries) = queries else {
            let detail = format!("queries is required: a list of objects, each with {}", names.join(" and "));
            return Err(Error::invalid("queries", detail));
        };
        let mut named_zones = Vec::new();
        let positions = |(index, (zone, positions)): (usize, QueryParts<N>)| {
            named_zones.extend(zone.map(|id| (index, id)));
            positions
        };
        let queries = queries.into_iter().map(into_parts).enumerate().map(positions).collect();
        Ok(Self { options, names, queries, named_zones, is_batch: true })
    }
}

// The reader cannot see into a flattened struct, so each query string and each batch lists the shared options itself.

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct NearestParams {
    /// With `y` or `z`, any point, in world axes.
    #[param(example = 12)]
    x: Option<f64>,
    #[param(example = 3)]
    y: Option<f64>,
    z: Option<f64>,
    /// Keeps out of these zones, whatever their height.
    exclude: Option<Vec<String>>,
    /// Keeps out of the world's other zones with any of these tags.
    exclude_tag: Option<Vec<String>>,
    /// The mover's radius: how far to keep from the boundary, from holes and from excluded zones.
    margin: Option<f64>,
    /// `f32` gives shorter numbers that are inside whether read as floats or as doubles.
    #[param(inline)]
    precision: Option<Width>,
    #[param(value_type = Option<String>)]
    world: Option<WorldName>,
    /// `keep` is for a flyer or a swimmer, which stays at its own height within the zone's range.
    #[param(inline)]
    height: Option<HeightMode>,
    #[param(ignore)]
    avoid: Option<Vec<Avoid>>,
}

/// All but `queries` and `avoid` may also be given in the query string.
#[derive(Deserialize, ToSchema)]
pub struct NearestBatch {
    #[schema(required, nullable = false)]
    queries: Option<Vec<PointQuery>>,
    /// Keeps out of these zones, whatever their height.
    exclude: Option<Vec<String>>,
    /// Keeps out of the world's other zones with any of these tags.
    exclude_tag: Option<Vec<String>>,
    /// The mover's radius: how far to keep from the boundary, from holes and from excluded zones.
    margin: Option<f64>,
    /// `f32` gives shorter numbers that are inside whether read as floats or as doubles.
    #[schema(inline)]
    precision: Option<Width>,
    #[schema(value_type = Option<String>)]
    world: Option<WorldName>,
    /// `keep` is for a flyer or a swimmer, which stays at its own height within the zone's range.
    #[schema(inline)]
    height: Option<HeightMode>,
    /// Keeps out of these, for this request alone. Nothing is rebuilt, so they may change every tick.
    #[schema(value_type = Option<Vec<AvoidEntry>>)]
    avoid: Option<Vec<Avoid>>,
}

impl NearestParams {
    pub fn into_request(self) -> Request<1> {
        let Self { avoid, height, margin, precision, world, .. } = self;
        let options = Options {
            avoid,
            height,
            margin,
            precision,
            world,
            ..Options::excluding([self.exclude, None], [self.exclude_tag, None])
        };
        Request {
            options,
            names: PointQuery::NAMES,
            queries: vec![[Position::named(self.x, self.y, self.z)]],
            named_zones: Vec::new(),
            is_batch: false,
        }
    }
}

impl NearestBatch {
    /// Joins a query string with its body.
    pub fn with(self, body: Self) -> Result<Request<1>> {
        let options = Options {
            avoid: body.avoid,
            height: either("height", self.height, body.height)?,
            margin: either("margin", self.margin, body.margin)?,
            precision: either("precision", self.precision, body.precision)?,
            world: either("world", self.world, body.world)?,
            ..Options::excluding([self.exclude, body.exclude], [self.exclude_tag, body.exclude_tag])
        };
        Request::batch(options, PointQuery::NAMES, body.queries, PointQuery::into_parts)
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct MoveParams {
    /// With `from_y` or `from_z`, the start, in world axes.
    #[param(example = 1)]
    from_x: Option<f64>,
    #[param(example = 5)]
    from_y: Option<f64>,
    from_z: Option<f64>,
    /// With `to_y` or `to_z`, the goal, in world axes.
    #[param(example = 9)]
    to_x: Option<f64>,
    #[param(example = 5)]
    to_y: Option<f64>,
    to_z: Option<f64>,
    /// Keeps out of these zones, whatever their height.
    exclude: Option<Vec<String>>,
    /// Keeps out of the world's other zones with any of these tags.
    exclude_tag: Option<Vec<String>>,
    /// The mover's radius: how far to keep from the boundary, from holes and from excluded zones.
    margin: Option<f64>,
    /// `f32` gives shorter numbers that are inside whether read as floats or as doubles.
    #[param(inline)]
    precision: Option<Width>,
    #[param(value_type = Option<String>)]
    world: Option<WorldName>,
    /// How far outside the zone a start, or a path's goal, may be. The default is 0.001.
    snap: Option<f64>,
    /// `keep` is for a flyer or a swimmer, which stays at its own height within the zone's range.
    #[param(inline)]
    height: Option<HeightMode>,
    #[param(ignore)]
    avoid: Option<Vec<Avoid>>,
    /// For `path` only: leads to the closest point that can be reached, if the goal cannot.
    #[param(ignore)]
    partial: Option<bool>,
}

/// All but `queries` and `avoid` may also be given in the query string.
#[derive(Deserialize, ToSchema)]
pub struct MoveBatch {
    #[schema(required, nullable = false)]
    queries: Option<Vec<MoveQuery>>,
    /// Keeps out of these zones, whatever their height.
    exclude: Option<Vec<String>>,
    /// Keeps out of the world's other zones with any of these tags.
    exclude_tag: Option<Vec<String>>,
    /// The mover's radius: how far to keep from the boundary, from holes and from excluded zones.
    margin: Option<f64>,
    /// `f32` gives shorter numbers that are inside whether read as floats or as doubles.
    #[schema(inline)]
    precision: Option<Width>,
    #[schema(value_type = Option<String>)]
    world: Option<WorldName>,
    /// How far outside the zone a start, or a path's goal, may be. The default is 0.001.
    snap: Option<f64>,
    /// `keep` is for a flyer or a swimmer, which stays at its own height within the zone's range.
    #[schema(inline)]
    height: Option<HeightMode>,
    /// Keeps out of these, for this request alone. Nothing is rebuilt, so they may change every tick.
    #[schema(value_type = Option<Vec<AvoidEntry>>)]
    avoid: Option<Vec<Avoid>>,
    /// For `path` only: leads to the closest point that can be reached, if the goal cannot.
    partial: Option<bool>,
}

impl MoveParams {
    pub fn into_request(self) -> Request<2> {
        let Self { avoid, height, margin, precision, world, snap, partial, .. } = self;
        let options = Options {
            avoid,
            height,
            margin,
            precision,
            world,
            snap,
            partial,
            ..Options::excluding([self.exclude, None], [self.exclude_tag, None])
        };
        Request {
            options,
            names: MoveQuery::NAMES,
            queries: vec![[
                Position::named(self.from_x, self.from_y, self.from_z),
                Position::named(self.to_x, self.to_y, self.to_z),
            ]],
            named_zones: Vec::new(),
            is_batch: false,
        }
    }
}

impl MoveBatch {
    /// Joins a query string with its body.
    pub fn with(self, body: Self) -> Result<Request<2>> {
        let options = Options {
            avoid: body.avoid,
            height: either("height", self.height, body.height)?,
            margin: either("margin", self.margin, body.margin)?,
            precision: either("precision", self.precision, body.precision)?,
            world: either("world", self.world, body.world)?,
            snap: either("snap", self.snap, body.snap)?,
            partial: either("partial", self.partial, body.partial)?,
            ..Options::excluding([self.exclude, body.exclude], [self.exclude_tag, body.exclude_tag])
        };
        Request::batch(options, MoveQuery::NAMES, body.queries, MoveQuery::into_parts)
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct WanderParams {
    /// With `y` or `z`, the start, in world axes.
    #[param(example = 1)]
    x: Option<f64>,
    #[param(example = 5)]
    y: Option<f64>,
    z: Option<f64>,
    /// Keeps out of these zones, whatever their height.
    exclude: Option<Vec<String>>,
    /// Keeps out of the world's other zones with any of these tags.
    exclude_tag: Option<Vec<String>>,
    /// The mover's radius: how far to keep from the boundary, from holes and from excluded zones.
    margin: Option<f64>,
    /// `f32` gives shorter numbers that are inside whether read as floats or as doubles.
    #[param(inline)]
    precision: Option<Width>,
    #[param(value_type = Option<String>)]
    world: Option<WorldName>,
    /// How far outside the zone a start may be. The default is 0.001.
    snap: Option<f64>,
    /// Keeps the target within this distance of the start, in a straight line.
    radius: Option<f64>,
    /// The same seed gives the same walks. The default is a new one.
    #[param(value_type = Option<String>)]
    seed: Option<SeedText>,
    /// `keep` is for a flyer or a swimmer, which stays at its own height within the zone's range.
    /// With `uniform`, it makes for a random height in that range.
    #[param(inline)]
    height: Option<HeightMode>,
    #[param(ignore)]
    avoid: Option<Vec<Avoid>>,
}

/// All but `queries` and `avoid` may also be given in the query string.
#[derive(Deserialize, ToSchema)]
pub struct WanderBatch {
    #[schema(required, nullable = false)]
    queries: Option<Vec<PointQuery>>,
    /// Keeps out of these zones, whatever their height.
    exclude: Option<Vec<String>>,
    /// Keeps out of the world's other zones with any of these tags.
    exclude_tag: Option<Vec<String>>,
    /// The mover's radius: how far to keep from the boundary, from holes and from excluded zones.
    margin: Option<f64>,
    /// `f32` gives shorter numbers that are inside whether read as floats or as doubles.
    #[schema(inline)]
    precision: Option<Width>,
    #[schema(value_type = Option<String>)]
    world: Option<WorldName>,
    /// How far outside the zone a start may be. The default is 0.001.
    snap: Option<f64>,
    /// Keeps the target within this distance of the start, in a straight line.
    radius: Option<f64>,
    /// The same seed gives the same walks. The default is a new one.
    #[schema(value_type = Option<String>)]
    seed: Option<SeedText>,
    /// `keep` is for a flyer or a swimmer, which stays at its own height within the zone's range.
    /// With `uniform`, it makes for a random height in that range.
    #[schema(inline)]
    height: Option<HeightMode>,
    /// Keeps out of these, for this request alone. Nothing is rebuilt, so they may change every tick.
    #[schema(value_type = Option<Vec<AvoidEntry>>)]
    avoid: Option<Vec<Avoid>>,
}

impl WanderParams {
    pub fn into_request(self) -> Request<1> {
        let Self { avoid, height, margin, precision, world, snap, radius, seed, .. } = self;
        let options = Options {
            avoid,
            height,
            margin,
            precision,
            world,
            snap,
            radius,
            seed,
            ..Options::excluding([self.exclude, None], [self.exclude_tag, None])
        };
        Request {
            options,
            names: PointQuery::NAMES,
            queries: vec![[Position::named(self.x, self.y, self.z)]],
            named_zones: Vec::new(),
            is_batch: false,
        }
    }
}

impl WanderBatch {
    /// Joins a query string with its body.
    pub fn with(self, body: Self) -> Result<Request<1>> {
        let options = Options {
            avoid: body.avoid,
            height: either("height", self.height, body.height)?,
            margin: either("margin", self.margin, body.margin)?,
            precision: either("precision", self.precision, body.precision)?,
            world: either("world", self.world, body.world)?,
            snap: either("snap", self.snap, body.snap)?,
            radius: either("radius", self.radius, body.radius)?,
            seed: either("seed", self.seed, body.seed)?,
            ..Options::excluding([self.exclude, body.exclude], [self.exclude_tag, body.exclude_tag])
        };
        Request::batch(options, PointQuery::NAMES, body.queries, PointQuery::into_parts)
    }
}

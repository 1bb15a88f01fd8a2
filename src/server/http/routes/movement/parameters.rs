//! The query strings and bodies of the movement routes, as they are sent and as the spec describes them.
//!
//! Each struct lists the shared options itself, because `input` cannot read a `#[serde(flatten)]` field.

use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use super::request::{Options, QueryParts, Request};
use crate::area::{Avoid, AvoidEntry, HeightMode};
use crate::error::Result;
use crate::input::SeedText;
use crate::position::Position;
use crate::server::http::options::Width;
use crate::zone::WorldName;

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
        let excluded = Options::excluding(self.exclude, self.exclude_tag);
        let options = Options { avoid, height, margin, precision, world, ..excluded };
        Request::single(options, PointQuery::NAMES, [Position::named(self.x, self.y, self.z)])
    }
}

impl NearestBatch {
    /// Joins a query string with its body.
    pub fn with(self, mut body: Self) -> Result<Request<1>> {
        let queries = body.queries.take();
        Request::batch(
            self.into_options().with(body.into_options())?,
            PointQuery::NAMES,
            queries,
            PointQuery::into_parts,
        )
    }

    fn into_options(self) -> Options {
        let Self { avoid, height, margin, precision, world, .. } = self;
        let excluded = Options::excluding(self.exclude, self.exclude_tag);
        Options { avoid, height, margin, precision, world, ..excluded }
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
        let excluded = Options::excluding(self.exclude, self.exclude_tag);
        let options = Options { avoid, height, margin, precision, world, snap, partial, ..excluded };
        Request::single(
            options,
            MoveQuery::NAMES,
            [Position::named(self.from_x, self.from_y, self.from_z), Position::named(self.to_x, self.to_y, self.to_z)],
        )
    }
}

impl MoveBatch {
    /// Joins a query string with its body.
    pub fn with(self, mut body: Self) -> Result<Request<2>> {
        let queries = body.queries.take();
        Request::batch(self.into_options().with(body.into_options())?, MoveQuery::NAMES, queries, MoveQuery::into_parts)
    }

    fn into_options(self) -> Options {
        let Self { avoid, height, margin, precision, world, snap, partial, .. } = self;
        let excluded = Options::excluding(self.exclude, self.exclude_tag);
        Options { avoid, height, margin, precision, world, snap, partial, ..excluded }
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
    /// With `uniform`, it heads for a random height in that range.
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
    /// With `uniform`, it heads for a random height in that range.
    #[schema(inline)]
    height: Option<HeightMode>,
    /// Keeps out of these, for this request alone. Nothing is rebuilt, so they may change every tick.
    #[schema(value_type = Option<Vec<AvoidEntry>>)]
    avoid: Option<Vec<Avoid>>,
}

impl WanderParams {
    pub fn into_request(self) -> Request<1> {
        let Self { avoid, height, margin, precision, world, snap, radius, seed, .. } = self;
        let excluded = Options::excluding(self.exclude, self.exclude_tag);
        let options = Options { avoid, height, margin, precision, world, snap, radius, seed, ..excluded };
        Request::single(options, PointQuery::NAMES, [Position::named(self.x, self.y, self.z)])
    }
}

impl WanderBatch {
    /// Joins a query string with its body.
    pub fn with(self, mut body: Self) -> Result<Request<1>> {
        let queries = body.queries.take();
        Request::batch(
            self.into_options().with(body.into_options())?,
            PointQuery::NAMES,
            queries,
            PointQuery::into_parts,
        )
    }

    fn into_options(self) -> Options {
        let Self { avoid, height, margin, precision, world, snap, radius, seed, .. } = self;
        let excluded = Options::excluding(self.exclude, self.exclude_tag);
        Options { avoid, height, margin, precision, world, snap, radius, seed, ..excluded }
    }
}

//! The parameters of the movement routes, as they are sent.

use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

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
    pub precision: Option<Width>,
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
    pub is_batch: bool,
}

/// One query about one point.
#[derive(Deserialize, ToSchema)]
pub struct PointQuery {
    point: Position,
}

/// One query about a move.
#[derive(Deserialize, ToSchema)]
pub struct MoveQuery {
    from: Position,
    to: Position,
}

impl PointQuery {
    const NAMES: [&str; 1] = ["point"];

    fn positions(self) -> [Position; 1] {
        [self.point]
    }
}

impl MoveQuery {
    const NAMES: [&str; 2] = ["from", "to"];

    fn positions(self) -> [Position; 2] {
        [self.from, self.to]
    }
}

/// Declares a route's query string and its batch. The reader cannot see into a flattened struct, so each of them has to
/// list the shared options itself.
macro_rules! requests {
    ($single:ident, $batch:ident of $query:ident[$count:literal], $points:tt, [$($own:tt)*]) => {
        requests! { @declare $single, $batch, $query, $count, $points,
            /// The mover's radius: how far to keep from the boundary, from holes and from excluded zones.
            margin: f64,
            /// `f32` gives shorter numbers that are inside whether read as floats or as doubles.
            [inline] precision: Width,
            [value_type = Option<String>] world: WorldName,
            $($own)*
        }
    };
    (
        @declare $single:ident, $batch:ident, $query:ident, $count:literal,
        [$(#[doc = $about:literal] $x:ident = $example_x:literal, $y:ident = $example_y:literal, $z:ident;)*],
        $($(#[doc = $doc:literal])* $([$($hint:tt)*])? $option:ident: $kind:ty,)*
    ) => {
        #[derive(Deserialize, IntoParams)]
        #[into_params(parameter_in = Query)]
        pub struct $single {
            $(
                #[doc = $about]
                #[param(example = $example_x)]
                $x: Option<f64>,
                #[param(example = $example_y)]
                $y: Option<f64>,
                $z: Option<f64>,
            )*
            /// Keeps out of these zones, whatever their height.
            exclude: Option<Vec<String>>,
            /// Keeps out of the world's other zones with any of these tags.
            exclude_tag: Option<Vec<String>>,
            $($(#[doc = $doc])* $(#[param($($hint)*)])? $option: Option<$kind>,)*
        }

        /// All but `queries` may also be given in the query string.
        #[derive(Deserialize, ToSchema)]
        pub struct $batch {
            #[schema(required, nullable = false)]
            queries: Option<Vec<$query>>,
            /// Keeps out of these zones, whatever their height.
            exclude: Option<Vec<String>>,
            /// Keeps out of the world's other zones with any of these tags.
            exclude_tag: Option<Vec<String>>,
            $($(#[doc = $doc])* $(#[schema($($hint)*)])? $option: Option<$kind>,)*
        }

        impl $single {
            pub fn into_request(self) -> Request<$count> {
                let mut options = Options::excluding([self.exclude, None], [self.exclude_tag, None]);
                $(options.$option = self.$option;)*
                let queries = vec![[$(Position::named(self.$x, self.$y, self.$z)),*]];
                Request { options, names: $query::NAMES, queries, is_batch: false }
            }
        }

        impl $batch {
            /// Joins a query string with its body.
            pub fn with(self, body: Self) -> Result<Request<$count>> {
                let mut options =
                    Options::excluding([self.exclude, body.exclude], [self.exclude_tag, body.exclude_tag]);
                $(options.$option = either(stringify!($option), self.$option, body.$option)?;)*
                let queries = body.queries.ok_or_else(|| no_queries(&$query::NAMES))?;
                let queries = queries.into_iter().map($query::positions).collect();
                Ok(Request { options, names: $query::NAMES, queries, is_batch: true })
            }
        }
    };
}

impl Options {
    /// From the lists of the query string and of the body.
    fn excluding(ids: [Option<Vec<String>>; 2], tags: [Option<Vec<String>>; 2]) -> Self {
        let [exclude, exclude_tag] = [ids, tags].map(|lists| lists.into_iter().flatten().flatten().collect());
        Self { exclude, exclude_tag, ..Self::default() }
    }
}

fn no_queries(names: &[&str]) -> Error {
    Error::invalid("queries", format!("queries is required: a list of objects, each with {}", names.join(" and ")))
}

requests!(NearestParams, NearestBatch of PointQuery[1], [
    /// With `y` or `z`, any point, in world axes.
    x = 12, y = 3, z;
], []);

requests!(MoveParams, MoveBatch of MoveQuery[2], [
    /// With `from_y` or `from_z`, the start, in world axes.
    from_x = 1, from_y = 5, from_z;
    /// With `to_y` or `to_z`, the goal, in world axes.
    to_x = 9, to_y = 5, to_z;
], [
    /// How far outside the zone a start, or a path's goal, may be. The default is 0.001.
    snap: f64,
]);

requests!(WanderParams, WanderBatch of PointQuery[1], [
    /// With `y` or `z`, the start, in world axes.
    x = 1, y = 5, z;
], [
    /// How far outside the zone a start may be. The default is 0.001.
    snap: f64,
    /// Keeps the target within this distance of the start, in a straight line.
    radius: f64,
    /// The same seed gives the same walks. The default is a new one.
    [value_type = Option<String>] seed: SeedText,
]);

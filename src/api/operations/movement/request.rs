//! The fields that the movement routes share, and their queries in one form, whichever route they came by.

use serde::Deserialize;
use utoipa::ToSchema;

use crate::api::read::{AreaOptions, Axes, LinkOptions, PrecisionOption, Required, fields};
use crate::area::{AreaSpec, Avoid, AvoidEntry, Cost, CostEntry, HeightMode, MoveOptions, Purpose};
use crate::error::{Error, Result};
use crate::geometry::Precision;
use crate::input::{List, cap, length};
use crate::position::Position;
use crate::zone::Plane;

fields! {
    pub struct MoverOptions {
        area: AreaOptions as flatten,
        precision: PrecisionOption as flatten,
        /// `keep` is for a flyer or a swimmer, which stays at its own height within the zone's range.
        /// With `uniform`, `wander` heads for a random height in that range. A start with no height sets out from the
        /// ground, and a goal with none is at the start's height.
        #[schema(inline)]
        height: Option<HeightMode>,
        /// Keeps out of these, for this request alone. Nothing is rebuilt, so they may change every tick.
        #[schema(value_type = Option<Vec<AvoidEntry>>)]
        avoid: List<Avoid, cap::Avoid>,
    }

    /// For a mover that starts inside the area.
    pub struct WalkerOptions {
        mover: MoverOptions as flatten,
        /// How far outside the zone a start, or a path's goal, may be. The default is 0.001.
        snap: Option<f64>,
    }

    /// For a mover that finds its own way.
    pub struct RouteOptions {
        pub walker: WalkerOptions as flatten,
        /// For `path`, a longer way counts as none. For `wander`, the target is uniform over all that is so near on
        /// foot. It is a length in the plane, in which a link counts from end to end. If the cheapest way is too long,
        /// the answer is a dearer one that is short enough, though not always the cheapest of those.
        pub max_length: Option<f64>,
        pub links: LinkOptions as flatten,
    }

    pub struct PathOptions {
        pub route: RouteOptions as flatten,
        /// For `path` only: leads to the closest point that can be reached, if the goal cannot. It is cut at
        /// `max_length`.
        pub partial: Option<bool>,
        /// For `path` only: a unit of length costs that of the first entry with a zone that holds it, or else 1. A cost
        /// is at most 1e15. A path keeps off the dearer side of a border by 1e-10 of the area's largest coordinate, or
        /// 1e-6 of it with `precision=f32` or on a mesh, so each border that it crosses may add the cost of some ten
        /// times that much dearer ground.
        #[schema(value_type = Option<Vec<CostEntry>>)]
        pub costs: List<Cost, cap::Names>,
        /// `costs` for a query string: a tag and its cost, such as `swamp:5`. It may repeat.
        #[schema(value_type = Option<Vec<String>>)]
        pub cost: List<String, cap::Names>,
    }

    pub struct Ends {
        /// With `from_y` or `from_z`, the start, in world axes.
        #[schema(example = 1)]
        from_x: Option<f64>,
        #[schema(example = 5)]
        from_y: Option<f64>,
        from_z: Option<f64>,
        /// With `to_y` or `to_z`, the goal, in world axes.
        #[schema(example = 9)]
        to_x: Option<f64>,
        #[schema(example = 5)]
        to_y: Option<f64>,
        to_z: Option<f64>,
    }

    pub struct OneMove {
        pub ends: Ends as flatten,
        pub options: PathOptions as flatten,
    }

    /// All but `queries`, `avoid` and `costs` may also be given in the query string.
    pub struct MoveBatch {
        #[schema(value_type = Vec<MoveQuery>)]
        pub queries: QueryList<MoveQuery>,
        pub options: PathOptions as flatten,
    }
}

/// It may not be `null`, which another list takes for empty.
pub type QueryList<Q> = Required<Option<List<Q, cap::Queries>>>;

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

/// What the queries of one request share, once it is checked.
pub struct Setup {
    pub area: AreaOptions,
    pub purpose: Purpose,
    pub options: MoveOptions,
    pub precision: Precision,
    pub costs: Vec<Cost>,
    pub takes_links: bool,
    has_uniform_height: bool,
}

impl MoverOptions {
    pub fn setup(self) -> Setup {
        // What is avoided is laid over the mesh, which `nearest` otherwise does without.
        let purpose = if self.avoid.is_empty() { Purpose::Nearest } else { Purpose::Move };
        let (precision, height) = (self.precision.get(), self.height.unwrap_or_default());
        let options = MoveOptions::default().precision(precision).avoid(self.avoid).height(height);
        Setup {
            area: self.area,
            purpose,
            options,
            precision,
            costs: Vec::new(),
            takes_links: false,
            has_uniform_height: height == HeightMode::Uniform,
        }
    }
}

impl WalkerOptions {
    pub fn setup(self) -> Result<Setup> {
        let mut setup = Setup { purpose: Purpose::Move, ..self.mover.setup() };
        if let Some(snap) = self.snap {
            setup.options = setup.options.snap(length("snap", snap)?);
        }
        Ok(setup)
    }
}

impl RouteOptions {
    pub fn setup(self) -> Result<Setup> {
        let mut setup = self.walker.setup()?;
        if let Some(max_length) = self.max_length {
            setup.options = setup.options.max_length(length("max_length", max_length)?);
        }
        if let Some(tags) = self.links.tags() {
            (setup.options, setup.takes_links) = (setup.options.link_tag(tags), true);
        }
        Ok(setup)
    }
}

impl Setup {
    /// The area that the request means in the zone `id`.
    pub fn spec(&self, id: impl Into<String>) -> AreaSpec {
        self.area.of(AreaSpec::zone(id)).costs(self.costs.iter().cloned())
    }

    /// For the routes that draw no target.
    pub fn without_uniform_height(self) -> Result<Self> {
        if self.has_uniform_height {
            return Err(Error::invalid("height", "height=uniform is for wander and sample; use height=keep"));
        }
        Ok(self)
    }
}

/// The queries of one request, each of `N` points.
pub struct Queries<const N: usize> {
    /// The name of each point of a query.
    pub names: [&'static str; N],
    pub points: Vec<[Position; N]>,
    /// The queries that name a zone: their index, and its id.
    pub named_zones: Vec<(usize, String)>,
    pub is_batch: bool,
}

impl Queries<1> {
    pub const NAMES: [&str; 1] = ["point"];

    pub fn one_point(point: &Axes) -> Self {
        Self::single(Self::NAMES, [point.position()])
    }

    pub fn of_points(list: QueryList<PointQuery>) -> Result<Self> {
        Self::listed(Self::NAMES, list, |query| (query.zone, [query.point]))
    }
}

impl Queries<2> {
    pub const NAMES: [&str; 2] = ["from", "to"];

    pub fn one_move(Ends { from_x, from_y, from_z, to_x, to_y, to_z }: Ends) -> Self {
        Self::single(Self::NAMES, [Position::named(from_x, from_y, from_z), Position::named(to_x, to_y, to_z)])
    }

    pub fn of_moves(list: QueryList<MoveQuery>) -> Result<Self> {
        Self::listed(Self::NAMES, list, |query| (query.zone, [query.from, query.to]))
    }
}

impl<const N: usize> Queries<N> {
    fn single(names: [&'static str; N], query: [Position; N]) -> Self {
        Self { names, points: vec![query], named_zones: Vec::new(), is_batch: false }
    }

    fn listed<Q>(
        names: [&'static str; N],
        list: QueryList<Q>,
        zone_and_points: fn(Q) -> (Option<String>, [Position; N]),
    ) -> Result<Self> {
        let Required(Some(Some(list))) = list else {
            let detail = format!("queries is required: a list of objects, each with {}", names.join(" and "));
            return Err(Error::invalid("queries", detail));
        };
        let (mut points, mut named_zones) = (Vec::with_capacity(list.len()), Vec::new());
        for (index, (zone, own_points)) in list.into_iter().map(zone_and_points).enumerate() {
            named_zones.extend(zone.map(|id| (index, id)));
            points.push(own_points);
        }
        Ok(Self { names, points, named_zones, is_batch: true })
    }

    /// With an `id` in the path, no query may name another zone. Without one, each must name its own.
    pub fn check_zones(&self, id: Option<&str>) -> Result<()> {
        let refuse = |index: usize, detail: &str| Err(Error::invalid(format!("queries[{index}].zone"), detail));
        if let Some(id) = id {
            let detail =
                "a query names another zone than the path does; send a batch across zones to the route with no zone";
            let other = self.named_zones.iter().find(|(_, zone)| zone != id);
            return other.map_or(Ok(()), |&(index, _)| refuse(index, detail));
        }
        let is_unnamed = |&index: &usize| self.named_zones.get(index).is_none_or(|(naming, _)| *naming != index);
        let unnamed = (0..self.points.len()).find(is_unnamed);
        unnamed.map_or(Ok(()), |index| refuse(index, "zone is required: each query names the zone that it moves in"))
    }

    /// Refuses a point that lacks an axis of the plane, naming it as the request spells it.
    pub fn check_axes(&self, plane: Plane) -> Result<()> {
        for (index, positions) in self.points.iter().enumerate() {
            for (position, name) in positions.iter().zip(self.names) {
                plane.resolve(position).map_err(|error| match error.field.as_deref() {
                    _ if self.is_batch => error.within(format_args!("queries[{index}].{name}")),
                    // In a query string, the axes of one of two points are `from_x` and so on.
                    Some(axis) if N > 1 => Error::invalid(format!("{name}_{axis}"), format!("{name}_{error}")),
                    _ => error,
                })?;
            }
        }
        Ok(())
    }
}

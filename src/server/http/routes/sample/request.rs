//! The parameters of the sample routes, as they are sent and once they are checked.

use std::mem::take;

use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use crate::area::{Area, AreaSpec, Avoid, AvoidEntry, Weight, WeightEntry, length};
use crate::error::{Error, Result};
use crate::input::SeedText;
use crate::limits::Limits;
use crate::position::Position;
use crate::sample::SampleOptions;
use crate::server::encode::Encoding;
use crate::server::http::App;
use crate::server::http::options::{Width, either, has_three_dims};
use crate::server::http::seeding::Seeding;
use crate::zone::WorldName;

#[derive(Clone, Copy, Default, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum Format {
    #[default]
    Json,
    Csv,
    Binary,
}

#[derive(Clone, Copy, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum Height {
    Ground,
    Uniform,
}

/// A `POST` may also give any of these but `avoid` and `weights` in its query string.
#[derive(Deserialize, IntoParams, ToSchema)]
#[into_params(parameter_in = Query)]
pub struct SampleRequest {
    /// How many points. The default is 1.
    #[param(example = 3)]
    n: Option<usize>,
    /// The same seed gives the same points, and a smaller `n` gives the first of them. The default is a new one.
    #[param(value_type = Option<String>)]
    seed: Option<SeedText>,
    /// `f32` gives shorter numbers that are inside whether read as floats or as doubles.
    #[param(inline)]
    #[schema(inline)]
    precision: Option<Width>,
    /// `binary` is packed little-endian numbers. `/sample` answers in `json` only.
    #[param(inline)]
    #[schema(inline)]
    format: Option<Format>,
    /// The numbers in a packed point: 2 (the default) for the plane's axes, or 3 for x, y and z.
    #[param(minimum = 2, maximum = 3)]
    dims: Option<u32>,
    /// Keeps points out of these zones, whatever their height.
    exclude: Option<Vec<String>>,
    /// Keeps points out of the world's other zones with any of these tags.
    exclude_tag: Option<Vec<String>>,
    /// Keeps points at least this far from the boundary, from holes and from excluded zones.
    margin: Option<f64>,
    /// Keeps points within `radius` of this one.
    #[param(ignore)]
    near: Option<Position>,
    /// With `near_y` or `near_z`, the point that `radius` is measured from, in world axes.
    near_x: Option<f64>,
    near_y: Option<f64>,
    near_z: Option<f64>,
    /// Keeps points within this distance of `near`.
    radius: Option<f64>,
    /// Keeps points out of these discs and zones. Nothing is built for them, so they may change every tick.
    #[param(ignore)]
    #[schema(value_type = Option<Vec<AvoidEntry>>)]
    avoid: Option<Vec<Avoid>>,
    /// Keeps each point at least this far from the earlier ones.
    min_distance: Option<f64>,
    /// The density at a point is the weight of the first entry with a zone that holds it, or else 1.
    #[param(ignore)]
    #[schema(value_type = Option<Vec<WeightEntry>>)]
    weights: Option<Vec<Weight>>,
    /// `weights` for a query string: a tag and its weight, such as `town:5`. It may repeat.
    weight: Option<Vec<String>>,
    /// `uniform` spreads heights over the zone's `height`, which needs both ends. The default is `ground`.
    #[param(inline)]
    #[schema(inline)]
    height: Option<Height>,
    /// For `/sample` only: the zones with any of these tags. The default is all of the world's zones.
    #[param(ignore)]
    tag: Option<Vec<String>>,
    #[param(value_type = Option<String>)]
    world: Option<WorldName>,
}

/// A request, checked as far as it can be without its zones.
pub struct Checked {
    pub tags: Vec<String>,
    pub seeding: Seeding,
    pub options: SampleOptions,
    pub encoding: Encoding,
    pub world: Option<WorldName>,
    exclude: Vec<String>,
    exclude_tag: Vec<String>,
    margin: f64,
    weights: Vec<Weight>,
}

impl SampleRequest {
    /// Joins a query string with its body.
    pub fn with(self, body: Self) -> Result<Self> {
        let both = |query: Option<Vec<String>>, body| Some(query.into_iter().chain(body).flatten().collect());
        Ok(Self {
            n: either("n", self.n, body.n)?,
            seed: either("seed", self.seed, body.seed)?,
            precision: either("precision", self.precision, body.precision)?,
            format: either("format", self.format, body.format)?,
            dims: either("dims", self.dims, body.dims)?,
            margin: either("margin", self.margin, body.margin)?,
            near: either("near", self.near, body.near)?,
            near_x: either("near_x", self.near_x, body.near_x)?,
            near_y: either("near_y", self.near_y, body.near_y)?,
            near_z: either("near_z", self.near_z, body.near_z)?,
            radius: either("radius", self.radius, body.radius)?,
            min_distance: either("min_distance", self.min_distance, body.min_distance)?,
            height: either("height", self.height, body.height)?,
            world: either("world", self.world, body.world)?,
            exclude: both(self.exclude, body.exclude),
            exclude_tag: both(self.exclude_tag, body.exclude_tag),
            tag: both(self.tag, body.tag),
            weight: both(self.weight, body.weight),
            avoid: body.avoid.or(self.avoid),
            weights: body.weights.or(self.weights),
        })
    }

    pub fn check(self, limits: &Limits) -> Result<Checked> {
        let (near, encoding) = (self.near()?, self.encoding()?);
        let margin = length("margin", self.margin.unwrap_or(0.0))?;
        let seeding = Seeding::new(self.seed);
        let avoid = self.avoid.into_iter().flatten();
        let mut options = SampleOptions::new(self.n.unwrap_or(1), &seeding.text)
            .precision(self.precision.unwrap_or_default().into())
            .avoid(avoid)
            .min_distance(self.min_distance.unwrap_or(0.0));
        if let Some((point, radius)) = near {
            options = options.near(point, radius);
        }
        if self.height == Some(Height::Uniform) {
            options = options.uniform_height();
        }
        options.check(limits)?;
        Ok(Checked {
            tags: self.tag.unwrap_or_default(),
            seeding,
            options,
            encoding,
            world: self.world,
            exclude: self.exclude.unwrap_or_default(),
            exclude_tag: self.exclude_tag.unwrap_or_default(),
            margin,
            weights: weights(self.weights.unwrap_or_default(), &self.weight.unwrap_or_default())?,
        })
    }

    fn encoding(&self) -> Result<Encoding> {
        match self.format.unwrap_or_default() {
            Format::Binary => Ok(if has_three_dims(self.dims)? { Encoding::Triples } else { Encoding::Pairs }),
            _ if self.dims.is_some() => Err(Error::invalid("dims", "dims describes a packed reply; add format=binary")),
            Format::Json => Ok(Encoding::Json),
            Format::Csv => Ok(Encoding::Csv),
        }
    }

    fn near(&self) -> Result<Option<(Position, f64)>> {
        let Self { near, near_x, near_y, near_z, radius, .. } = *self;
        let by_axes = near_x.or(near_y).or(near_z).map(|_| Position::named(near_x, near_y, near_z));
        if near.is_some() && by_axes.is_some() {
            return Err(Error::invalid("near", "near is given both as a point and by its axes; give it once"));
        }
        match (near.or(by_axes), radius.map(|radius| length("radius", radius)).transpose()?) {
            (None, Some(_)) => Err(Error::invalid(
                "near",
                "radius needs near, the point that it is measured from; in a query string that is near_x and near_y",
            )),
            (Some(_), None) => {
                Err(Error::invalid("radius", "near needs radius, the furthest that a point may be from it"))
            }
            (near, radius) => Ok(near.zip(radius)),
        }
    }
}

/// The entries, in whichever spelling the request has them. Their order matters, so it may not have both.
fn weights(entries: Vec<Weight>, texts: &[String]) -> Result<Vec<Weight>> {
    if texts.is_empty() {
        return Ok(entries);
    }
    if !entries.is_empty() {
        return Err(Error::invalid("weights", "weights and weight are both given; put every entry in weights"));
    }
    let read =
        |(index, text): (usize, &String)| Weight::from_text(text).map_err(|error| error.at(format!("weight[{index}]")));
    texts.iter().enumerate().map(read).collect()
}

impl Checked {
    /// `base`, less what the request excludes.
    pub fn area(&mut self, app: &App, base: AreaSpec) -> Result<Area> {
        let spec = base.exclude(take(&mut self.exclude)).exclude_tag(take(&mut self.exclude_tag)).margin(self.margin);
        app.area(&self.world, spec.weights(take(&mut self.weights)))
    }
}

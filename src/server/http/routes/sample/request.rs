//! The parameters of the sample routes, as they are sent and once they are checked.

use std::mem::take;

use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use crate::area::{Area, AreaSpec, Avoid, AvoidEntry, length};
use crate::error::{Error, Result};
use crate::input::{Position, SeedText};
use crate::limits::Limits;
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

/// A `POST` may also give any of these but `avoid` in its query string.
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
    /// Keeps points out of these discs.
    #[param(ignore)]
    #[schema(value_type = Option<Vec<AvoidEntry>>)]
    avoid: Option<Vec<Avoid>>,
    /// Keeps each point at least this far from the earlier ones.
    min_distance: Option<f64>,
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
}

impl SampleRequest {
    /// Joins a query string with its body.
    pub fn with(self, body: Self) -> Result<Self> {
        macro_rules! joined {
            ($($single:ident),*; $($list:ident),*) => {
                Self {
                    $($single: either(stringify!($single), self.$single, body.$single)?,)*
                    $($list: Some(self.$list.into_iter().chain(body.$list).flatten().collect()),)*
                    avoid: body.avoid.or(self.avoid),
                }
            };
        }
        Ok(joined!(
            n, seed, precision, format, dims, margin, near, near_x, near_y, near_z, radius, min_distance, world;
            exclude, exclude_tag, tag
        ))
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

impl Checked {
    /// `base`, less what the request excludes.
    pub fn area(&mut self, app: &App, base: AreaSpec) -> Result<Area> {
        let spec = base.exclude(take(&mut self.exclude)).exclude_tag(take(&mut self.exclude_tag)).margin(self.margin);
        app.area(&self.world, spec)
    }
}

//! The fields of the sample routes, as they are sent and once they are checked.

use serde::Deserialize;
use utoipa::ToSchema;

use crate::api::read::packed::has_three_dims;
use crate::api::read::{AreaOptions, Demand, LinkOptions, PrecisionOption, Request, Seeding, entries, fields};
use crate::api::reply::sample::Encoding;
use crate::area::{Area, AreaSpec, Avoid, AvoidEntry, Weight, WeightEntry};
use crate::error::{Error, Result};
use crate::input::{List, SeedText, cap, length};
use crate::position::Position;
use crate::sample::SampleOptions;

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

fields! {
    /// A `POST` may also give any of these but `avoid`, `reachable_from` and `weights` in its query string.
    pub struct SampleRequest {
        /// For `/sample` only: the zones with any of these tags. The default is all of the world's zones.
        #[schema(value_type = Option<Vec<String>>, example = json!(["water"]))]
        pub tag: List<String, cap::Names>,
        pub fields: SampleFields as flatten,
    }

    pub struct SampleFields {
        /// How many points. The default is 1.
        #[schema(example = 3)]
        pub n: Option<usize>,
        /// The same seed gives the same points, and a smaller `n` gives the first of them. The default is a new one.
        seed: Option<SeedText>,
        precision: PrecisionOption as flatten,
        /// `binary` is packed little-endian numbers. `/sample` answers in `json` only. With `dims=3`, a height that is
        /// not known is 0. `csv` and `binary` put `complete` and a new seed in the headers `Zonekeeper-Complete` and
        /// `Zonekeeper-Seed`. A streamed reply that fails ends without its last chunk.
        #[schema(inline)]
        format: Option<Format>,
        /// The numbers in a packed point: 2 (the default) for the plane's axes, or 3 for x, y and z.
        #[schema(minimum = 2, maximum = 3)]
        dims: Option<u32>,
        pub area: AreaOptions as flatten,
        /// Keeps points within `radius` of this one.
        near: Option<Position>,
        /// With `near_y` or `near_z`, the point that `radius` is measured from, in world axes.
        near_x: Option<f64>,
        near_y: Option<f64>,
        near_z: Option<f64>,
        /// Keeps points within this distance of `near`.
        radius: Option<f64>,
        /// Keeps points out of these discs and zones. Nothing is built for them, so they may change every tick.
        #[schema(value_type = Option<Vec<AvoidEntry>>)]
        avoid: List<Avoid, cap::Avoid>,
        /// Keeps points on ground that a mover with this `margin` can walk to from one of these. Each is moved in as a
        /// path's start is, and walks on those of the zone and its `within` zones that hold it. `avoid` blocks no way.
        #[schema(value_type = Option<Vec<Position>>)]
        reachable_from: List<Position, cap::Queries>,
        links: LinkOptions as flatten,
        /// Keeps each point at least this far from the earlier ones.
        min_distance: Option<f64>,
        /// The density at a point is the weight of the first entry with a zone that holds it, or else 1. A weight is at
        /// most 1e15. `margin` is not kept from a zone whose weight is 0, and it is a 400 if the weight is 0
        /// everywhere. With `min_distance`, heavy zones fill first.
        #[schema(value_type = Option<Vec<WeightEntry>>)]
        weights: List<Weight, cap::Names>,
        /// `weights` for a query string: a tag and its weight, such as `town:5`. It may repeat.
        #[schema(value_type = Option<Vec<String>>)]
        weight: List<String, cap::Names>,
        /// `uniform` spreads heights over the zone's `height`, which needs both ends. The default is `ground`.
        #[schema(inline)]
        height: Option<Height>,
    }
}

pub struct Checked {
    pub options: SampleOptions,
    pub seeding: Seeding,
    pub encoding: Encoding,
}

impl SampleFields {
    /// Gives the area that they leave of `base`, and what to draw from it.
    pub fn check(self, request: &Request, base: AreaSpec) -> Result<(Area, Checked)> {
        let (near, encoding) = (self.near()?, self.encoding()?);
        let seeding = Seeding::new(self.seed, request.host);
        let mut options = SampleOptions::new(self.n.unwrap_or(1), &seeding.text)
            .precision(self.precision.get())
            .avoid(self.avoid)
            .reachable_from(self.reachable_from)
            .min_distance(self.min_distance.unwrap_or(0.0));
        if let Some((point, radius)) = near {
            options = options.near(point, radius);
        }
        if let Some(tags) = self.links.tags() {
            if options.reachable_from.is_empty() {
                return Err(Error::invalid("links", "links are for the mover of reachable_from; give that too"));
            }
            options = options.links(tags);
        }
        if self.height == Some(Height::Uniform) {
            options = options.uniform_height();
        }
        options.check(request.limits())?;
        request.host.note(Demand::Points(options.count));
        let spec = self.area.of(base).weights(entries("weight", self.weights.into(), &self.weight, Weight::from_text)?);
        Ok((request.snapshot.area(self.area.world(), spec)?, Checked { options, seeding, encoding }))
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

//! A movement request in one form, whichever route and method it came by.

use crate::area::{Avoid, HeightMode};
use crate::error::{Error, Result};
use crate::input::SeedText;
use crate::position::Position;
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

/// The zone that a query names, if any, and its points.
pub type QueryParts<const N: usize> = (Option<String>, [Position; N]);

impl Options {
    pub fn excluding(ids: Option<Vec<String>>, tags: Option<Vec<String>>) -> Self {
        Self { exclude: ids.unwrap_or_default(), exclude_tag: tags.unwrap_or_default(), ..Self::default() }
    }

    /// Joins the options of a query string with those of its body. Exclusions add up, and the rest must agree.
    pub fn with(mut self, body: Self) -> Result<Self> {
        self.exclude.extend(body.exclude);
        self.exclude_tag.extend(body.exclude_tag);
        Ok(Self {
            exclude: self.exclude,
            exclude_tag: self.exclude_tag,
            avoid: body.avoid,
            height: either("height", self.height, body.height)?,
            margin: either("margin", self.margin, body.margin)?,
            precision: either("precision", self.precision, body.precision)?,
            world: either("world", self.world, body.world)?,
            snap: either("snap", self.snap, body.snap)?,
            partial: either("partial", self.partial, body.partial)?,
            radius: either("radius", self.radius, body.radius)?,
            seed: either("seed", self.seed, body.seed)?,
        })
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

    pub fn single(options: Options, names: [&'static str; N], query: [Position; N]) -> Self {
        Self { options, names, queries: vec![query], named_zones: Vec::new(), is_batch: false }
    }

    pub fn batch<Q>(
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

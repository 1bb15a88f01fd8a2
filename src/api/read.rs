//! A request as an operation sees it, and what it is read into.

mod fields;
mod options;
pub mod packed;
mod precondition;

use std::borrow::Cow;
use std::sync::Arc;
use std::time::SystemTime;

use percent_encoding::percent_decode_str;
use serde::de::DeserializeOwned;

pub(crate) use self::fields::fields;
pub use self::fields::{Field, Required, as_parameters, count_names, list_names, read_group};
pub use self::options::{
    AreaOptions, Axes, InWorld, LinkOptions, PrecisionOption, Rings, Seeding, Selection, Width, Worlds, ZoneFilter,
    entries,
};
pub use self::precondition::Precondition;
use crate::area::{Area, AreaCache, AreaSpec};
use crate::atlas::Atlas;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::input;
use crate::limits::Limits;
use crate::zone::WorldName;

pub struct Request<'a> {
    pub path: &'a str,
    /// Without its `?`.
    pub query: &'a str,
    pub body: &'a [u8],
    pub precondition: &'a Precondition,
    pub snapshot: Snapshot<'a>,
    pub host: &'a dyn Host,
}

/// What the engine does not have of its own.
pub trait Host {
    fn random(&self) -> u64;
    /// By the clock that worlds expire by.
    fn now(&self) -> SystemTime;

    /// Told of what a request asks for, once that is known to be within the limits. A batch holds the sum to them too.
    fn note(&self, _: Demand) {}
}

pub enum Demand {
    Points(usize),
    Queries(usize),
}

/// All zones at one moment, and the areas that have been built from them.
#[derive(Clone, Copy)]
pub struct Snapshot<'a> {
    pub atlas: &'a Arc<Atlas>,
    pub cache: &'a AreaCache,
}

impl<'a> Request<'a> {
    /// The `{id}` of `/zones/{id}/…` or the `{name}` of `/worlds/{name}`. It need not be a valid one: a lookup then finds
    /// nothing.
    pub fn id(&self) -> Result<Cow<'a, str>> {
        id_in(self.path)
    }

    pub fn query<T: DeserializeOwned>(&self) -> Result<T> {
        input::from_query(self.query)
    }

    /// Reads the body as JSON, which takes about a step for each byte.
    pub fn json<T: DeserializeOwned>(&self, budget: &mut Budget) -> Result<T> {
        budget.end_trial_unless_left(self.body.len())?;
        input::from_json(self.body, self.limits())
    }

    /// Reads fields that may each be in the query string or in the body.
    pub fn query_and_json<T: DeserializeOwned + Field>(&self, budget: &mut Budget) -> Result<T> {
        self.query::<T>()?.joined(self.json(budget)?)
    }

    pub fn atlas(&self) -> &'a Arc<Atlas> {
        self.snapshot.atlas
    }

    pub fn limits(&self) -> &'a Limits {
        self.snapshot.atlas.limits()
    }
}

impl Snapshot<'_> {
    /// Nothing of it is built yet.
    pub fn area(self, world: &Option<WorldName>, spec: AreaSpec) -> Result<Area> {
        Ok(self.atlas.area(WorldName::or_default(world), spec)?.cached_in(self.cache))
    }
}

/// The second segment of `path`, percent-decoded.
pub fn id_in(path: &str) -> Result<Cow<'_, str>> {
    let segment = path.split('/').nth(2).unwrap_or_default();
    let id = percent_decode_str(segment).decode_utf8();
    id.map_err(|_| Error::invalid("id", "the id in the path is not percent-encoded UTF-8"))
}

//! The packed bodies of `/locate` and `/transitions`, which `docs/tracking.md` describes.
//!
//! After a body's points come its lists of zones, laid out as those of a reply are.

use serde::Deserialize;

use crate::api::read::fields;
use crate::api::read::packed::{Layout, Packing, needs_binary};
use crate::api::reply::Integer;
use crate::atlas::World;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::input;
use crate::limits::Limits;
use crate::zone::{Place, Plane};

/// In place of the length of a move's list: its `zones` are absent.
const ABSENT: Integer = [0xff; 4];

fields! {
    pub struct PackedPoints {
        packing: Packing as flatten,
        /// With `dims=2`, the axes that the numbers are meant as. A world of another plane refuses them.
        #[schema(inline)]
        plane: Option<Plane>,
    }
}

/// How the points of a packed body are read.
#[derive(Clone, Copy)]
pub struct Points {
    layout: Layout,
    /// The axes that the request says its pairs of numbers are.
    plane: Option<Plane>,
}

impl PackedPoints {
    /// `None` for a body of JSON.
    pub fn reader(&self) -> Result<Option<Points>> {
        let (layout, plane) = (self.packing.layout()?, self.plane);
        match (layout, plane) {
            (None, Some(_)) => Err(needs_binary("plane")),
            (Some(Layout { has_height: true, .. }), Some(_)) => {
                Err(Error::invalid("plane", "plane names the axes of two numbers; leave it out with dims=3"))
            }
            _ => Ok(layout.map(|layout| Points { layout, plane })),
        }
    }
}

impl Points {
    /// The body of a `/locate`.
    pub fn places(self, body: &[u8], world: &World, budget: &mut Budget) -> Result<Vec<Place>> {
        world.limits().points.check(self.layout.count(body.len())?).map_err(|error| error.at("points"))?;
        self.read(body, world, &|at| format!("points[{at}]"), budget)
    }

    /// The body of a `/transitions` with `count` moves.
    pub fn moves<'a>(self, body: &'a [u8], count: usize, world: &World, budget: &mut Budget) -> Result<Moves<'a>> {
        world.limits().points.check(count).map_err(|error| error.at("n"))?;
        let too_short = |what: &str| {
            let detail = format!("the body's {} bytes end within {what}; check n, precision and dims", body.len());
            Error::invalid("moves", detail)
        };
        let (points, rest) = body
            .split_at_checked(count.saturating_mul(2 * self.layout.point_bytes()))
            .ok_or_else(|| too_short("the moves' points"))?;
        let (lengths, rest) = integers(rest, count).ok_or_else(|| too_short("the lengths of the moves' zones"))?;
        let total = lengths.iter().map(|&length| length_of(length).unwrap_or(0)).fold(0, usize::saturating_add);
        let (indices, json) = integers(rest, total).ok_or_else(|| too_short("the moves' zones"))?;

        let field = |at: usize| format!("moves[{}].{}", at / 2, ["from", "to"][at % 2]);
        let ids = read_ids(json, world.limits())?;
        let moves = Moves { ends: self.read(points, world, &field, budget)?, lengths, indices, ids };
        moves.check_indices().map(|()| moves)
    }

    fn read(
        self,
        bytes: &[u8],
        world: &World,
        field: &dyn Fn(usize) -> String,
        budget: &mut Budget,
    ) -> Result<Vec<Place>> {
        // Pairs in another plane than the world's get the error that they would as JSON objects.
        if let Some(plane) = self.plane.filter(|_| !bytes.is_empty()) {
            world.resolve(&plane.position(Place::default())).map_err(|error| error.within(field(0)))?;
        }
        budget.allocate(bytes.len() / self.layout.point_bytes() * size_of::<Place>())?;
        self.layout.places(bytes, world.plane(), field)
    }
}

/// The moves of a packed body.
pub struct Moves<'a> {
    /// Each move's `from`, and then its `to`.
    pub ends: Vec<Place>,
    lengths: &'a [Integer],
    indices: &'a [Integer],
    pub ids: Vec<String>,
}

impl<'a> Moves<'a> {
    /// Each move's `zones`, if it has them, as indices into `ids`.
    pub fn zones(&self) -> impl Iterator<Item = Option<&'a [Integer]>> + Clone + use<'a> {
        let mut rest = self.indices;
        self.lengths.iter().map(move |&length| rest.split_off(..length_of(length)?))
    }

    fn check_indices(&self) -> Result<()> {
        let count = self.ids.len();
        let Some(&unknown) = self.indices.iter().find(|&&index| value_of(index) >= count) else { return Ok(()) };
        let at = self.zones().position(|zones| zones.is_some_and(|zones| zones.contains(&unknown))).unwrap_or(0);
        let (field, index) = (format!("moves[{at}].zones"), value_of(unknown));
        Err(Error::invalid(&field, format!("{field} has the index {index}, but the body ends with {count} ids")))
    }
}

#[inline]
pub fn value_of(integer: Integer) -> usize {
    u32::from_le_bytes(integer) as usize
}

#[inline]
fn length_of(integer: Integer) -> Option<usize> {
    (integer != ABSENT).then_some(value_of(integer))
}

/// The first `count` integers of `bytes`, and the bytes after them.
fn integers(bytes: &[u8], count: usize) -> Option<(&[Integer], &[u8])> {
    let (integers, rest) = bytes.split_at_checked(count.checked_mul(size_of::<Integer>())?)?;
    Some((integers.as_chunks().0, rest))
}

fn read_ids(json: &[u8], limits: &Limits) -> Result<Vec<String>> {
    #[derive(Deserialize)]
    struct Table {
        #[serde(default)]
        ids: Vec<String>,
    }
    if json.trim_ascii_start().first().is_some_and(|&first| first != b'{') {
        let detail = r#"what follows the moves' zones is not {"ids": […]}; check n, precision, dims and the lengths"#;
        return Err(Error::invalid("ids", detail));
    }
    input::from_json(json, limits).map(|Table { ids }| ids)
}

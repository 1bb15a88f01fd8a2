//! A ring, as a request gives it.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::position::{GeoJsonPosition, Position};

pub(super) const NAME: &str = "$ring";

/// A list of points, or `{"points":[…]}`: Unity's `JsonUtility` cannot write a list inside a list.
pub struct Ring(pub Vec<Position>);

/// The rings of each polygon, the outer one first.
pub type Polygons = Vec<Vec<Vec<Position>>>;

/// A ring whose points may go on past their third number, as GeoJSON's do.
pub struct GeoJsonRing(pub Vec<Position>);

impl<'de> Deserialize<'de> for Ring {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(NAME, RingVisitor::<Position>(PhantomData)).map(Self)
    }
}

impl<'de> Deserialize<'de> for GeoJsonRing {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(NAME, RingVisitor::<GeoJsonPosition>(PhantomData)).map(Self)
    }
}

struct RingVisitor<P>(PhantomData<P>);

impl<'de, P: Deserialize<'de> + Into<Position>> Visitor<'de> for RingVisitor<P> {
    type Value = Vec<Position>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of points")
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_any(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let mut ring = Vec::new();
        while let Some(point) = items.next_element::<P>()? {
            ring.push(point.into());
        }
        Ok(ring)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Self::Value, A::Error> {
        let mut ring = None;
        while let Some(key) = members.next_key::<String>()? {
            if key.eq_ignore_ascii_case("x") {
                return Err(A::Error::custom("this is one point, where a list of points belongs"));
            } else if !key.eq_ignore_ascii_case("points") {
                return Err(A::Error::unknown_field(&key, &["points"]));
            } else if ring.replace(members.next_value::<Ring>()?.0).is_some() {
                return Err(A::Error::duplicate_field("points"));
            }
        }
        ring.ok_or_else(|| A::Error::missing_field("points"))
    }
}

//! A ring, as a request gives it.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::StrDeserializer;
use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Unexpected, Visitor};

use super::position::GeoJsonPosition;
use crate::position::Position;

pub(super) const NAME: &str = "$ring";

/// Points in a list are counted against the limits as they are read. Those in a text are not, so it has a limit of its own.
const MAX_TEXT: usize = 4 << 20;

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

/// The text of each point of a `PackedVector2Array`, which Godot writes as `[(0, 0), (200, 0), (0, 100)]`.
pub(super) fn points_in_text<E: Error>(text: &str) -> Result<impl Iterator<Item = &str> + Clone, E> {
    if text.len() > MAX_TEXT {
        return Err(E::custom(format_args!("points as text may have {MAX_TEXT} bytes; send them as a list")));
    }
    let inside = text.trim().strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    let inside = inside.ok_or_else(|| E::invalid_type(Unexpected::Str(text), &"a list of points"))?;
    Ok(inside.trim().split_inclusive(')').map(|point| point.trim_start().trim_start_matches(',')))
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
        while let Some(point) = items.next_element_seed(PhantomData::<P>)? {
            ring.push(point.into());
        }
        Ok(ring)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
        points_in_text(text)?.map(|point| Position::deserialize(StrDeserializer::new(point))).collect()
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

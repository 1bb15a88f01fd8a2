//! Reads a [`Position`], in each of its spellings.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Unexpected, Visitor};

use super::cursor::Cursor;
use super::names::quoted;
use super::number::{self, CULTURE_ADVICE};
use crate::geometry::Point;
use crate::position::{ABSENT, NULL, PAIR, Position};

pub(super) const NAME: &str = "$position";

impl<'de> Deserialize<'de> for Position {
    #[inline(always)]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(NAME, PositionVisitor { allows_more: false })
    }
}

/// A position whose numbers past the third, such as a measure, are ignored.
pub(super) struct GeoJsonPosition(Position);

impl<'de> Deserialize<'de> for GeoJsonPosition {
    #[inline(always)]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(NAME, PositionVisitor { allows_more: true }).map(Self)
    }
}

impl From<GeoJsonPosition> for Position {
    fn from(position: GeoJsonPosition) -> Self {
        position.0
    }
}

/// A point that [`scan`] has read.
pub(super) struct Scanned([f64; 3]);

impl Scanned {
    /// serde lets a deserializer hand a visitor only its own few types, so the axes cross as bytes, which
    /// [`PositionVisitor::visit_bytes`] reads back.
    #[inline(always)]
    pub(super) fn hand_to<'de, V: Visitor<'de>, E: Error>(self, visitor: V) -> Result<V::Value, E> {
        visitor.visit_bytes(self.0.map(f64::to_ne_bytes).as_flattened())
    }
}

/// Reads a point that is coordinates and nothing else, as nearly all are. Any other is left to be read the long way,
/// which knows every spelling and words every error.
#[inline(always)]
pub(super) fn scan(cursor: &mut Cursor) -> Option<Scanned> {
    let mut ahead = *cursor;
    let axes = if ahead.eat(b'[') { scan_list(&mut ahead) } else { scan_object(&mut ahead) }?;
    *cursor = ahead;
    Some(Scanned(axes))
}

#[inline(always)]
fn scan_list(cursor: &mut Cursor) -> Option<[f64; 3]> {
    let first = scan_coordinate(cursor)?;
    if !cursor.eat(b',') {
        return None;
    }
    let second = scan_coordinate(cursor)?;
    let third = if cursor.eat(b',') { scan_coordinate(cursor)? } else { PAIR };
    cursor.eat(b']').then_some([first, second, third])
}

#[inline(always)]
fn scan_object(cursor: &mut Cursor) -> Option<[f64; 3]> {
    if !cursor.eat(b'{') {
        return None;
    }
    // An array that is indexed by the axis could not stay in registers.
    let ([mut x, mut y, mut z], mut seen, mut more) = ([ABSENT; 3], 0, true);
    while more {
        let axis = cursor.axis_key().filter(|&axis| seen & 1 << axis == 0)?;
        seen |= 1 << axis;
        match (axis, scan_coordinate(cursor)?) {
            (0, value) => x = value,
            (1, value) => y = value,
            (_, value) => z = value,
        }
        more = cursor.eat(b',');
    }
    cursor.eat(b'}').then_some([x, y, z])
}

#[inline(always)]
fn scan_coordinate(cursor: &mut Cursor) -> Option<f64> {
    cursor.plain_double().filter(|value| value.abs() <= Point::MAX_COORDINATE)
}

struct Coordinate(f64);

impl<'de> Deserialize<'de> for Coordinate {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        number::coordinate(f64::deserialize(deserializer)?).map(Self).map_err(D::Error::custom)
    }
}

#[derive(serde::Deserialize)]
#[serde(field_identifier)]
enum Key {
    #[serde(alias = "x")]
    X,
    #[serde(alias = "y")]
    Y,
    #[serde(alias = "z")]
    Z,
    #[serde(other)]
    Other,
}

struct PositionVisitor {
    allows_more: bool,
}

impl<'de> Visitor<'de> for PositionVisitor {
    type Value = Position;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(r#"a point such as [1.5, 2] or {"x": 1.5, "y": 2}"#)
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<Position, D::Error> {
        deserializer.deserialize_any(self)
    }

    /// See [`Scanned::hand_to`].
    #[inline(always)]
    fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<Position, E> {
        match bytes.as_chunks() {
            (&[x, y, z], []) => Ok(Position::from_marked([x, y, z].map(f64::from_ne_bytes))),
            _ => Err(E::invalid_type(Unexpected::Bytes(bytes), &self)),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Position, A::Error> {
        let mut axes = [ABSENT, ABSENT, PAIR];
        let mut count = 0;
        while let Some(Coordinate(value)) = items.next_element()? {
            match axes.get_mut(count) {
                Some(axis) => *axis = value,
                None if self.allows_more => {}
                None => return Err(A::Error::custom(format_args!("a point has at most 3 numbers; {CULTURE_ADVICE}"))),
            }
            count += 1;
        }
        if count < 2 {
            return Err(A::Error::custom(format_args!("a point needs 2 or 3 numbers, not {count}")));
        }
        Ok(Position::from_marked(axes))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Position, A::Error> {
        let [mut x, mut y, mut z] = [ABSENT; 3];
        while let Some(key) = members.next_key()? {
            let (axis, name) = match key {
                Key::X => (&mut x, "x"),
                Key::Y => (&mut y, "y"),
                Key::Z => (&mut z, "z"),
                Key::Other => {
                    members.next_value::<IgnoredAny>()?;
                    continue;
                }
            };
            let value = members.next_value::<Option<Coordinate>>()?.map_or(NULL, |coordinate| coordinate.0);
            if !axis.is_nan() && *axis != value {
                return Err(A::Error::duplicate_field(name));
            }
            *axis = value;
        }
        Ok(Position::from_marked([x, y, z]))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Position, E> {
        let malformed = || E::invalid_type(Unexpected::Str(text), &self);
        let inner = text.trim().strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).ok_or_else(malformed)?;
        let (commas, separators) = (inner.matches(',').count(), inner.matches(", ").count());
        // In "(1,5, 2)" the comma with no space after it may be a decimal one.
        if commas > 2 || (separators > 0 && separators != commas) {
            return Err(E::custom(format_args!("the commas in {} are ambiguous; {CULTURE_ADVICE}", quoted(text))));
        } else if commas == 0 {
            return Err(malformed());
        }
        let mut axes = [ABSENT, ABSENT, PAIR];
        for (axis, part) in axes.iter_mut().zip(inner.split(',')) {
            *axis = number::coordinate(number::parse(part.trim()).map_err(|_| malformed())?).map_err(E::custom)?;
        }
        Ok(Position::from_marked(axes))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::from_json_text;

    #[test]
    fn a_scanned_point_is_the_one_that_the_long_way_reads() {
        let lists = ["", "1", "-2.5", " 3e2 ", "1e16", "01", "null", r#""x""#];
        let objects = ["", r#""x":1"#, r#" "Y" : -0 "#, r#""z":3"#, r#""X":4"#, r#""y":null"#, r#""w":5"#, r#""z"6"#];
        let mut scanned = 0;
        for (items, open) in [(lists, "["), (objects, "{")] {
            for (spelling, close) in (0..items.len().pow(4)).flat_map(|spelling| [(spelling, "]"), (spelling, "}")]) {
                let chosen = (0..4).map(|place| items[spelling / items.len().pow(place) % items.len()]);
                let text = format!("{open}{}{close}", Vec::from_iter(chosen).join(",").trim_end_matches(','));
                scanned += usize::from(scan(&mut Cursor::new(&text)).is_some());
                let ours = from_json_text::<Position>(&text, "", None).ok();
                assert_eq!(ours, serde_json::from_str(&text).ok(), "{text}");
            }
        }
        assert_eq!(scanned, 9 + 27 + 4 + 10 + 12);
    }
}

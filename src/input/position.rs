//! A point, as a request gives it: before a plane says which of its axes matter.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Unexpected, Visitor};
use serde::{Serialize, Serializer};

use super::cursor::Cursor;
use super::names::quoted;
use super::number::{self, CULTURE_ADVICE};
use crate::geometry::Point;

pub(super) const NAME: &str = "$position";

// Coordinates are finite, which leaves these free as sentinels, and keeps a million points in 24 MB.
const ABSENT: f64 = f64::NAN;
const NULL: f64 = f64::NEG_INFINITY;
/// In the third place: the first two are in the plane's axes.
const PAIR: f64 = f64::INFINITY;

/// A point in the world, as calls take it and give it back.
///
/// Make one from an array of `f64` or `f32`. Three numbers are the world's x, y and z. Two are the axes of the world's
/// [`Plane`](crate::Plane), with no height: x and y by default, or x and z in a game where y is up. A point that a call
/// returns has the two axes of the plane, and the third if the zone has heights.
///
/// ```
/// use zonekeeper::Position;
///
/// let player = Position::from([4.0, 1.5, -2.0]);
/// assert_eq!(player.z(), Some(-2.0));
/// assert_eq!(Position::named(Some(4.0), None, Some(-2.0)).to_array(), [4.0, 0.0, -2.0]);
/// ```
///
/// In JSON it is `[x, y]`, `[x, y, z]`, an object with `x`, `y` and `z` in either letter case, or Godot's `"(1.5, 2)"`.
#[derive(Clone, Copy)]
pub struct Position([f64; 3]);

/// What a [`Position`] says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spelling {
    /// Two bare numbers, in the plane's axes.
    Pair(f64, f64),
    /// The world's `x`, `y` and `z`, where given.
    Named([Option<f64>; 3]),
}

impl Position {
    /// Two bare numbers, in the plane's axes.
    pub(crate) const fn pair(first: f64, second: f64) -> Self {
        Self([first, second, PAIR])
    }

    /// A point with only some of the world's axes.
    #[inline]
    pub fn named(x: Option<f64>, y: Option<f64>, z: Option<f64>) -> Self {
        Self([x, y, z].map(|axis| axis.map_or(ABSENT, unmarked)))
    }

    /// Its x, if it has one. Two bare numbers read back as x and y.
    pub fn x(self) -> Option<f64> {
        self.axes()[0]
    }

    /// Its y, if it has one.
    pub fn y(self) -> Option<f64> {
        self.axes()[1]
    }

    /// Its z, if it has one.
    pub fn z(self) -> Option<f64> {
        self.axes()[2]
    }

    /// Its x, y and z, with 0 for any that it does not have.
    pub fn to_array(self) -> [f64; 3] {
        self.axes().map(|axis| axis.unwrap_or(0.0))
    }

    #[inline]
    pub(crate) fn axes(self) -> [Option<f64>; 3] {
        self.0.map(|axis| axis.is_finite().then_some(axis))
    }

    #[inline]
    pub(crate) fn spelling(&self) -> Spelling {
        match self.0 {
            [first, second, PAIR] => Spelling::Pair(first, second),
            _ => Spelling::Named(self.axes()),
        }
    }

    /// Applies this point as a merge patch: an object keeps the axes that it does not mention.
    pub(crate) fn over(self, old: Self) -> Self {
        let mut merged = self;
        if self.0[2] != PAIR && old.0[2] != PAIR {
            for (axis, old) in merged.0.iter_mut().zip(old.0).filter(|(axis, _)| axis.is_nan()) {
                *axis = old;
            }
        }
        merged
    }
}

/// A number that is not finite would pass for a sentinel, so it becomes one that every call refuses as out of range.
#[inline]
fn unmarked(axis: f64) -> f64 {
    if axis.is_finite() { axis } else { f64::MAX }
}

impl<T: Into<f64>> From<[T; 2]> for Position {
    fn from([first, second]: [T; 2]) -> Self {
        Self::pair(unmarked(first.into()), unmarked(second.into()))
    }
}

impl<T: Into<f64>> From<[T; 3]> for Position {
    fn from(axes: [T; 3]) -> Self {
        Self(axes.map(|axis| unmarked(axis.into())))
    }
}

/// An object with the axes that the point has, or a list of its two bare numbers.
impl Serialize for Position {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.spelling() {
            Spelling::Pair(first, second) => [first, second].serialize(serializer),
            Spelling::Named(axes) => {
                let named = ["x", "y", "z"].into_iter().zip(axes);
                serializer.collect_map(named.filter_map(|(name, value)| Some((name, value?))))
            }
        }
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        self.spelling() == other.spelling()
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spelling().fmt(f)
    }
}

impl<'de> Deserialize<'de> for Position {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(NAME, PositionVisitor { allows_more: false })
    }
}

/// A position whose numbers past the third, such as a measure, are ignored.
pub(super) struct GeoJsonPosition(Position);

impl<'de> Deserialize<'de> for GeoJsonPosition {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(NAME, PositionVisitor { allows_more: true }).map(Self)
    }
}

impl From<GeoJsonPosition> for Position {
    fn from(position: GeoJsonPosition) -> Self {
        position.0
    }
}

/// Passes a point that is coordinates and nothing else, as nearly all are, and gives it as bytes for its
/// visitor. Any other is left to be read the long way, which knows every spelling and words every error.
#[inline]
pub(super) fn scan(cursor: &mut Cursor) -> Option<[[u8; 8]; 3]> {
    let mut ahead = *cursor;
    let axes = if ahead.eat(b'[') { scan_list(&mut ahead) } else { scan_object(&mut ahead) }?;
    *cursor = ahead;
    Some(axes.map(f64::to_ne_bytes))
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
    let (mut axes, mut more) = ([ABSENT; 3], true);
    while more {
        let axis = cursor.axis_key().filter(|&axis| axes[axis].is_nan())?;
        axes[axis] = scan_coordinate(cursor)?;
        more = cursor.eat(b',');
    }
    cursor.eat(b'}').then_some(axes)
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

    /// What [`scan`] has read.
    #[inline]
    fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<Position, E> {
        match bytes.as_chunks() {
            (&[x, y, z], []) => Ok(Position([x, y, z].map(f64::from_ne_bytes))),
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
        Ok(Position(axes))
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
        Ok(Position([x, y, z]))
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
        Ok(Position(axes))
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

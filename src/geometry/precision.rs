//! The two widths of number that a point can be returned in.

use super::Point;

/// How wide the numbers of a returned point are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Precision {
    /// Doubles.
    #[default]
    F64,
    /// Floats, chosen so that their shortest decimals are also inside when read as doubles.
    F32,
}

impl Precision {
    /// The nearest point of this precision.
    #[inline]
    pub(crate) fn round(self, point: Point) -> Point {
        match self {
            Self::F64 => point,
            Self::F32 => Point::new((point.x as f32).into(), (point.y as f32).into()),
        }
    }

    /// The two points that a client may get by parsing a reply: as floats, and as doubles.
    ///
    /// They differ in `F32`, where a reply holds a float's shortest decimal: `0.1` is one number as a float and
    /// another as a double. A returned point must be allowed under both readings.
    pub(crate) fn readings(self, point: Point) -> [Point; 2] {
        let reread = |value: f64| zmij::Buffer::new().format(value as f32).parse().unwrap_or(value);
        match self {
            Self::F64 => [point; 2],
            Self::F32 => [self.round(point), Point::new(reread(point.x), reread(point.y))],
        }
    }
}

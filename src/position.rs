//! A point, as a caller gives it: before a plane says which of its axes matter.

use std::fmt;

use serde::{Serialize, Serializer};

// Coordinates are finite, which leaves these free as sentinels, and keeps a million points in 24 MB.
pub(crate) const ABSENT: f64 = f64::NAN;
pub(crate) const NULL: f64 = f64::NEG_INFINITY;
/// In the third place: the first two are in the plane's axes.
pub(crate) const PAIR: f64 = f64::INFINITY;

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
    /// From three coordinates or sentinels, as the reader of requests finds them.
    #[inline]
    pub(crate) const fn from_marked(axes: [f64; 3]) -> Self {
        Self(axes)
    }

    /// Two bare numbers, in the plane's axes.
    #[inline]
    pub(crate) const fn pair(first: f64, second: f64) -> Self {
        Self([first, second, PAIR])
    }

    /// A point with only some of the world's axes.
    #[inline]
    pub fn named(x: Option<f64>, y: Option<f64>, z: Option<f64>) -> Self {
        let marked = |axis: Option<f64>| axis.map_or(ABSENT, unmarked);
        Self([marked(x), marked(y), marked(z)])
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

    /// Its numbers, with a pair's as they are and named axes in the given `order`. One that is absent is not finite.
    ///
    /// Plain numbers stay in registers as they are put in order, where options would go through memory.
    #[inline(always)]
    pub(crate) fn numbers(self, order: impl FnOnce([f64; 3]) -> [f64; 3]) -> [f64; 3] {
        if self.0[2] == PAIR { self.0 } else { order(self.0) }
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
    #[inline]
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

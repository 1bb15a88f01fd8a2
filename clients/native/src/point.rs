//! A point as the caller's buffers hold it.

use zonekeeper::Position;

/// In a point's `axes`: it has an x.
pub const ZK_X: u32 = 1;
/// It has a y.
pub const ZK_Y: u32 = 2;
/// It has a z.
pub const ZK_Z: u32 = 4;
/// Alone in `axes`: its `x` and `y` are the two axes of the world's plane, whichever those are. No answer has it.
pub const ZK_PLANE: u32 = 8;

/// A point in world axes. It needs the two of its world's plane, and the third is its height.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct zk_point {
    pub x: f64,
    pub y: f64,
    pub z: f64,
    /// Which of them it has, such as `ZK_X | ZK_Y`. In an answer, the others are 0.
    pub axes: u32,
}

impl zk_point {
    #[inline]
    pub(crate) fn position(&self) -> Position {
        let given = |axis: u32, value: f64| (self.axes & axis != 0).then_some(value);
        match self.axes {
            ZK_PLANE => Position::from([self.x, self.y]),
            _ => Position::named(given(ZK_X, self.x), given(ZK_Y, self.y), given(ZK_Z, self.z)),
        }
    }

    #[inline]
    pub(crate) fn of(position: Position) -> Self {
        let [x, y, z] = [position.x(), position.y(), position.z()];
        let axes = x.map_or(0, |_| ZK_X) | y.map_or(0, |_| ZK_Y) | z.map_or(0, |_| ZK_Z);
        Self { x: x.unwrap_or(0.0), y: y.unwrap_or(0.0), z: z.unwrap_or(0.0), axes }
    }
}

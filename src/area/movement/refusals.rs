//! Why a move is refused, in words.

use crate::area::handle::Area;
use crate::error::{Code, Error};
use crate::geometry::MoveError;

pub fn no_room(area: &Area) -> Error {
    let overlap = if area.spec().within.is_empty() { "" } else { "check that they overlap, " };
    Error::new(
        Code::NoRoom,
        format!("nothing is left of {}; {overlap}lower the margin, or exclude less", area.base_name()),
    )
}

/// For the point that the caller calls `name`.
pub fn outside(area: &Area, name: &str, snap: f64, is_in_height: bool) -> Error {
    let (side, zone) = (if is_in_height { "above or below" } else { "outside" }, area.base_name());
    let raise = if name.starts_with("reachable_from") { "" } else { "raise snap, or " };
    let detail = format!("{name} is more than {snap} {side} {zone}; {raise}move it in with /nearest");
    Error::new(Code::OutsideZone, detail).at(name)
}

pub fn too_flat() -> Error {
    Error::new(Code::NoRoom, "no float lies between height.min and height.max; widen them, or use precision=f64")
}

/// Names the point that no allowed point is in sight of.
pub(in crate::area) fn refusal(cause: MoveError, name: &str) -> Error {
    let error = Error::from(cause);
    if cause == MoveError::NothingInSight { error.at(name) } else { error }
}

impl From<MoveError> for Error {
    fn from(cause: MoveError) -> Self {
        let detail = match cause {
            MoveError::Exhausted(cause) => return cause.into(),
            MoveError::NoPointFits => {
                "the allowed area there is too thin, this far from the origin, to hold a float; use precision=f64"
            }
            MoveError::NothingInSight => "no allowed point is in sight of there; lower the margin, or avoid less",
        };
        Self::new(Code::NoRoom, detail)
    }
}

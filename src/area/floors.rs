//! Areas on a mesh, or on ground whose heights are relative. Each query here has its twin for flat zones in the parent.

mod combine;
mod layers;
mod mover;

pub use self::combine::FloorCombiner;
pub use self::layers::FloorLayers;
pub use self::mover::FloorMover;
use super::part::{Part, refusal};
use crate::budget::Budget;
use crate::error::Result;
use crate::geometry::{Ball, Cutter, Face, Floors, Headroom, Point, Precision};
use crate::zone::{HeightRange, Place};

/// What `balls`, and `zones` with `margin` around them, leave of `floors`. No point of it is on a zone's boundary.
pub fn keeping_out(
    floors: &Floors,
    balls: &[Ball],
    zones: &[Part],
    margin: f64,
    budget: &mut Budget,
) -> Result<Floors> {
    let mut grown = Vec::with_capacity(zones.len());
    for zone in zones {
        let rounding = zone.bounds().grown(margin).union(floors.bounds()).rounding();
        grown.push(zone.outline().outset(margin + rounding, budget).map_err(refusal)?);
    }
    let prisms = zones.iter().zip(&grown).map(|(zone, outline)| zone.cutter_in(outline));
    let cutters =
        Vec::from_iter(prisms.chain(balls.iter().filter(|ball| ball.radius > 0.0).map(|&it| Cutter::Ball(it))));
    floors.without(&cutters, budget).map_err(refusal)
}

/// A point of `face`, on the ground or else at `level`, which is measured as `headroom` is. Its height is in `headroom`
/// however a client reads it. `None` if that is too narrow to hold a number of the precision.
#[inline]
pub fn raised(
    point: Point,
    face: &Face,
    level: Option<f64>,
    headroom: Headroom,
    precision: Precision,
) -> Option<Place> {
    let ground = face.height_at(point);
    let mut height = headroom.clamp(level.map_or(ground, |level| headroom.origin(ground) + level), ground);
    if precision == Precision::F32 {
        let read = if headroom.is_relative { precision.readings(point) } else { [point; 2] };
        let [one, other] = read.map(|point| headroom.origin(face.height_at(point)));
        let range = HeightRange::between(one.max(other) + headroom.min, one.min(other) + headroom.max);
        height = range.round(range.clamp(height), precision)?;
    }
    Some(Place { point, height: Some(height) })
}

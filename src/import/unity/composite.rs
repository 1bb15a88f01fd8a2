//! The outline of a `CompositeCollider2D`: the one that it saved, or else the one that its members make.

use super::collider::{Collider, Operation};
use super::placement::Pose;
use super::shapes;
use crate::error::Result;
use crate::geometry::{Outline, Point};
use crate::import::affine::Affine;
use crate::import::collector::Collector;
use crate::import::figure::Figure;
use crate::import::merge::{self, checked, corners_of, outline_of};
use crate::zone::FillRule;

/// A collider that hands its shape to a composite.
pub struct Member {
    pub operation: Operation,
    pub order: i64,
    /// In the world.
    pub figure: Figure,
}

pub fn has_saved_outline(composite: &Collider) -> bool {
    composite.paths.iter().any(|path| path.len() >= 3)
}

/// In the world.
pub fn figure(composite: &Collider, pose: &Pose, mut members: Vec<&Member>, out: &mut Collector) -> Result<Figure> {
    // A body has a position and an angle, and nothing more, so the saved outline has its scale in it already.
    let body = pose.of_body_2d();
    if has_saved_outline(composite) {
        return Ok(shapes::paths(composite).placed(&(body * Affine::shift(composite.offset_2d()))));
    }
    members.sort_by_key(|member| (member.order, member.operation));
    let mut outline = Outline::default();
    for (number, step) in
        members.chunk_by(|a, b| a.operation == Operation::Merge && b.operation == Operation::Merge).enumerate()
    {
        let rings = merge::union(step.iter().map(|member| member.figure.clone()), out)?;
        let other = outline_of(Figure::Paths(rings, FillRule::NonZero), out)?;
        // The first member has nothing to act on, so it is merged whatever its operation.
        outline = combine(&outline, if number == 0 { Operation::Merge } else { step[0].operation }, &other, out)?;
    }
    let offset: Point = body.apply_to_vector(composite.offset_2d());
    Ok(Figure::Paths(corners_of(&outline), FillRule::NonZero).placed(&Affine::shift(offset)))
}

fn combine(outline: &Outline, operation: Operation, other: &Outline, out: &mut Collector) -> Result<Outline> {
    let combined = match operation {
        Operation::Merge if outline.is_empty() => return Ok(other.clone()),
        Operation::Merge => Outline::union(&[outline, other], out.budget),
        Operation::Difference => outline.difference(other, out.budget),
        Operation::Intersect => outline.intersection(other, out.budget),
        Operation::Flip => {
            let rings = outline.rings().chain(other.rings()).map(|ring| ring.points.to_vec());
            return outline_of(Figure::Paths(rings.collect(), FillRule::EvenOdd), out);
        }
    };
    checked(combined, out)
}

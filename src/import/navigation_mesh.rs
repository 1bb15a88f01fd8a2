//! A baked 3D navigation mesh as zones. A zone is one sheet, so faces that lie above others go in a further zone.

use foldhash::HashMap;

use super::collector::Collector;
use super::drawing::{Drawing, FaceBox, HeightKind, Heights, Role};
use super::figure::{Figure, OUT_OF_RANGE};
use super::merge::{Union, counter_clockwise, key_of, signed_area};
use super::refusal::Reason;
use super::space::{Vector, is_in_range, on_ground};
use crate::error::Result;
use crate::geometry::{Bounds, Point};
use crate::zone::FillRule;

/// Neighbours that were saved in single precision overlap by less than this, in the level's units.
const TOUCHING: f64 = 1e-3;

/// A convex face.
struct Face {
    corners: Vec<Vector>,
    /// Counter-clockwise.
    shadow: Vec<Point>,
    extent: FaceBox,
}

/// One drawing for each sheet, the lowest first. `faces` are in the level's coordinates.
pub fn sheets(faces: Vec<Vec<Vector>>, out: &mut Collector) -> Result<Result<Vec<Drawing>, Reason>> {
    if !faces.iter().flatten().all(is_in_range) {
        return Ok(Err(OUT_OF_RANGE.into()));
    }
    let mut faces: Vec<Face> = faces.into_iter().map(Face::new).filter(|it| signed_area(&it.shadow) > 0.0).collect();
    if faces.is_empty() {
        return Ok(Err("its navigation mesh has no faces; bake it in the editor, and save the scene".into()));
    }
    faces.sort_by(|a, b| a.extent.min.total_cmp(&b.extent.min));

    // Greedy colouring: each face, from the lowest, joins the first sheet that has nothing under it.
    let mut sheets: Vec<Vec<&Face>> = Vec::new();
    let mut sheet_of: Vec<usize> = Vec::with_capacity(faces.len());
    for (face, beneath) in faces.iter().zip(faces_beneath(&faces, out)?) {
        let mut taken: Vec<usize> = beneath.into_iter().map(|other| sheet_of[other]).collect();
        taken.sort_unstable();
        let sheet = (0..).find(|sheet| taken.binary_search(sheet).is_err()).unwrap_or_default();
        if sheet == sheets.len() {
            sheets.push(Vec::new());
        }
        sheets[sheet].push(face);
        sheet_of.push(sheet);
    }
    sheets.iter().map(|sheet| draw(sheet, out)).collect::<Result<_>>().map(Ok)
}

/// For each face, the earlier ones that its shadow overlaps, by sweep and prune along x.
fn faces_beneath(faces: &[Face], out: &mut Collector) -> Result<Vec<Vec<usize>>> {
    let mut order: Vec<usize> = (0..faces.len()).collect();
    order.sort_by(|&a, &b| faces[a].extent.bounds.min.x.total_cmp(&faces[b].extent.bounds.min.x));
    let mut beneath = vec![Vec::new(); faces.len()];
    let mut open: Vec<usize> = Vec::new();
    for index in order {
        let face = &faces[index];
        out.spend(open.len())?;
        open.retain(|&other| faces[other].extent.bounds.max.x > face.extent.bounds.min.x);
        for &other in open.iter().filter(|&&other| faces[other].extent.bounds.intersects(face.extent.bounds)) {
            out.spend(2 * face.shadow.len() * faces[other].shadow.len())?;
            if !face.has_side_that_excludes(&faces[other]) && !faces[other].has_side_that_excludes(face) {
                out.hold(64)?;
                beneath[index.max(other)].push(index.min(other));
            }
        }
        open.push(index);
    }
    Ok(beneath)
}

fn draw(faces: &[&Face], out: &mut Collector) -> Result<Drawing> {
    let mut union = Union::default();
    let mut height_at = HashMap::default();
    for face in faces {
        union.add(&face.shadow, Point::default(), out)?;
        height_at.extend(face.corners.iter().map(|&corner| (key_of(on_ground(corner)), corner[1])));
    }
    let outline = union.into_outline(out)?;
    let vertices = outline.vertices().iter().map(|&vertex| height_at.get(&key_of(vertex)).copied()).collect();
    let heights = Heights {
        min: faces.iter().map(|face| face.extent.min).fold(f64::INFINITY, f64::min),
        max: faces.iter().map(|face| face.extent.max).fold(f64::NEG_INFINITY, f64::max),
        kind: HeightKind::Surface { vertices, faces: faces.iter().map(|face| face.extent).collect() },
    };
    let figure = Figure::Paths(outline.rings().map(|ring| ring.points.to_vec()).collect(), FillRule::NonZero);
    Ok(Drawing { role: Some(Role::Navigation), heights: Some(heights), ..Drawing::new(figure) })
}

impl Face {
    fn new(corners: Vec<Vector>) -> Self {
        let shadow = counter_clockwise(corners.iter().copied().map(on_ground).collect());
        let extent = FaceBox {
            bounds: Bounds::around(shadow.iter().copied()),
            min: corners.iter().map(|corner| corner[1]).fold(f64::INFINITY, f64::min),
            max: corners.iter().map(|corner| corner[1]).fold(f64::NEG_INFINITY, f64::max),
        };
        Self { corners, shadow, extent }
    }

    /// The separating axis test: two convex shadows are apart if all of one is outside a side of the other.
    fn has_side_that_excludes(&self, other: &Self) -> bool {
        let sides = self.shadow.iter().zip(self.shadow.iter().cycle().skip(1));
        sides.filter(|(from, to)| from != to).any(|(&from, &to)| {
            let slack = TOUCHING * from.distance(to);
            other.shadow.iter().all(|&point| (to - from).cross(point - from) <= slack)
        })
    }
}

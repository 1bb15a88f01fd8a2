//! The faces of a 3D shape, for the levels whose ground has to be found among faces.

use std::collections::HashSet;

use robust::{Coord3D, orient3d};

use super::{Piece, Volume};
use crate::error::Result;
use crate::geometry::{Face, Spot};
use crate::import::collector::Collector;
use crate::import::navigation_mesh::triangles_of;
use crate::import::space::{Affine3, Vector, cross, difference, dot, on_ground};

const BYTES_PER_FACE: usize = 512;

/// The triangles of a concave shape, in the level. One that faces up is counter-clockwise in x and z, as Godot winds it.
pub fn of_triangles(corners: &[Vector], map: &Affine3) -> Vec<Face> {
    let mirrors = dot(cross(map.axes[0], map.axes[1]), map.axes[2]) < 0.0;
    let place = |&[a, b, c]: &[Vector; 3]| face(if mirrors { [a, c, b] } else { [a, b, c] }.map(|it| map.apply(it)));
    corners.as_chunks().0.iter().map(place).collect()
}

impl Piece {
    /// Its faces, wound as [`of_triangles`] winds them. A round end is that of the cylinder around it.
    pub fn shell(&self, out: &mut Collector) -> Result<Vec<Face>> {
        let corners = Vec::from_iter(self.volume.corners().into_iter().map(|corner| self.map.apply(corner)));
        out.hold(corners.len() * BYTES_PER_FACE)?;
        let triangles = match &self.volume {
            Volume::Concave(corners) => return Ok(of_triangles(corners, &self.map)),
            Volume::Hull(_) | Volume::Cylinder { .. } => hull(&corners, out)?,
            Volume::Capsule { .. } => {
                let Ok(shadow) = self.volume.shadow(&self.map, out)? else { return Ok(Vec::new()) };
                let ends = shadow.heights.map_or([0.0; 2], |heights| [heights.min, heights.max]);
                let rim = shadow.figure.into_rings().concat();
                hull(&Vec::from_iter(ends.iter().flat_map(|&y| rim.iter().map(move |it| [it.x, y, it.y]))), out)?
            }
            Volume::Prism { ring, .. } => {
                let (count, end) = (ring.len(), triangles_of(ring, out)?);
                let ends = end.as_chunks().0.iter().flat_map(|&[a, b, c]| [[a, c, b], [a, b, c].map(|it| it + count)]);
                let sides = (0..count).map(|from| (from, (from + 1) % count));
                let sides = sides.flat_map(|(from, to)| [[from, to, to + count], [from, to + count, from + count]]);
                ends.chain(sides).map(|triangle| triangle.map(|index| corners[index])).collect()
            }
        };
        Ok(facing_out(triangles.into_iter().map(face).collect()))
    }
}

fn face(corners: [Vector; 3]) -> Face {
    Face(corners.map(|corner| Spot { point: on_ground(corner), height: corner[1] }))
}

/// The faces of a closed shell enclose a positive volume if they face out.
fn facing_out(mut faces: Vec<Face>) -> Vec<Face> {
    let volume: f64 = faces.iter().map(|face| face.area() * face.0.iter().map(|spot| spot.height).sum::<f64>()).sum();
    if volume < 0.0 {
        faces.iter_mut().for_each(|face| face.0.swap(1, 2));
    }
    faces
}

/// The convex hull, by adding a point at a time: the faces that it sees are replaced by a cone from it to their rim.
fn hull(points: &[Vector], out: &mut Collector) -> Result<Vec<[Vector; 3]>> {
    let farthest = |measure: &dyn Fn(Vector) -> Vector| {
        let size = |&index: &usize| dot(measure(points[index]), measure(points[index]));
        (0..points.len()).max_by(|one, other| size(one).total_cmp(&size(other)))
    };
    let from_first = |point| difference(point, points[0]);
    let Some(second) = farthest(&from_first) else { return Ok(Vec::new()) };
    let third = farthest(&|point| cross(from_first(points[second]), from_first(point))).unwrap_or(second);
    let coordinates = |index: usize| Coord3D { x: points[index][0], y: points[index][1], z: points[index][2] };
    let mut faces = vec![[0, second, third], [0, third, second]];
    // While the hull is still flat, a point in its plane sees no face. The second round takes those in.
    for point in (0..points.len()).chain(0..points.len()) {
        out.spend(faces.len() * 8)?;
        let sees = |&mut [a, b, c]: &mut [usize; 3]| {
            orient3d(coordinates(a), coordinates(b), coordinates(c), coordinates(point)) < 0.0
        };
        let edges = Vec::from_iter(faces.extract_if(.., sees).flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]));
        let seen: HashSet<_> = edges.iter().copied().collect();
        faces.extend(edges.into_iter().filter(|&[a, b]| !seen.contains(&[b, a])).map(|[a, b]| [a, b, point]));
    }
    Ok(faces.into_iter().map(|face| face.map(|index| points[index])).collect())
}

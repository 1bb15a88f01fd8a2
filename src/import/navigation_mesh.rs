//! A 3D navigation mesh as one `mesh` zone.

use foldhash::HashMap;

use super::collector::Collector;
use super::drawing::{Drawing, FaceBox, HeightKind, Heights, Role};
use super::figure::{Figure, OUT_OF_RANGE};
use super::merge::{self, key_of};
use super::refusal::Reason;
use super::space::{Vector, is_in_range};
use crate::error::Result;
use crate::geometry::{Bounds, Point, Region};
use crate::zone::{Mesh, Plane};

const BYTES_PER_CORNER: usize = 128;

/// `faces` are polygons in the level's coordinates.
pub fn drawing(faces: &[Vec<Vector>], plane: Plane, out: &mut Collector) -> Result<Result<Drawing, Reason>> {
    if !faces.iter().flatten().all(is_in_range) {
        return Ok(Err(OUT_OF_RANGE.into()));
    }
    out.hold(faces.iter().map(|face| face.len() * BYTES_PER_CORNER).sum())?;
    let (mut mesh, mut numbers, mut boxes) = (Mesh::default(), HashMap::default(), Vec::new());
    for face in faces {
        let in_plane = face.iter().map(|&corner| plane.plane_order(corner));
        let (shadow, heights): (Vec<_>, Vec<_>) = in_plane.map(|[x, y, height]| (Point::new(x, y), height)).unzip();
        for corner in triangles_of(&shadow, out)?.into_iter().map(|index| face[index]) {
            mesh.triangles.push(*numbers.entry(corner.map(|axis| (axis + 0.0).to_bits())).or_insert_with(|| {
                mesh.vertices.push(corner.into());
                mesh.vertices.len() as u32 - 1
            }));
        }
        let [min, max] = [f64::min, f64::max].map(|pick| heights.iter().copied().reduce(pick).unwrap_or_default());
        boxes.push(FaceBox { bounds: Bounds::around(shadow), min, max });
    }
    let all = boxes.iter().copied().reduce(|all, it| FaceBox {
        bounds: all.bounds.union(it.bounds),
        min: all.min.min(it.min),
        max: all.max.max(it.max),
    });
    let Some(FaceBox { bounds, min, max }) = all.filter(|_| !mesh.triangles.is_empty()) else {
        return Ok(Err("its navigation mesh has no faces; bake it in the editor, and save the scene".into()));
    };
    let heights = Some(Heights { min, max, kind: HeightKind::Mesh { mesh, faces: boxes }, pieces: Vec::new() });
    Ok(Ok(Drawing { role: Some(Role::Navigation), heights, ..Drawing::new(Figure::rectangle(bounds.min, bounds.max)) }))
}

/// Three indices into `ring` for each triangle that tiles it, wound as it is.
pub fn triangles_of(ring: &[Point], out: &mut Collector) -> Result<Vec<usize>> {
    let fan = (2..ring.len()).map(|corner| [0, corner - 1, corner]);
    let turns = Vec::from_iter(fan.clone().map(|[a, b, c]| (ring[b] - ring[a]).cross(ring[c] - ring[a])));
    let total: f64 = turns.iter().sum();
    // Recast leaves vertices along straight sides, whose triangles have no width, and lean either way by rounding.
    let has_width = |turn: &f64| turn.abs() > 1e-9 * total.abs();
    if ring.len() == 3 || total == 0.0 || turns.iter().all(|turn| has_width(turn) && turn.signum() == total.signum()) {
        return Ok(fan.flatten().collect());
    }
    let outline = merge::outline_of(Figure::ring(ring.to_vec()), out)?;
    let Ok(region) = Region::new(outline, out.budget) else { return Ok(fan.flatten().collect()) };
    let places: HashMap<_, _> = ring.iter().enumerate().map(|(index, &point)| (key_of(point), index)).collect();
    let place = |&vertex: &u32| places.get(&key_of(region.outline().vertices()[vertex as usize])).copied();
    // A ring that crosses itself gains a vertex, which has no height.
    let Some(mut corners) = region.triangles().as_flattened().iter().map(place).collect::<Option<Vec<_>>>() else {
        return Ok(fan.flatten().collect());
    };
    if total < 0.0 {
        corners.reverse();
    }
    Ok(corners)
}

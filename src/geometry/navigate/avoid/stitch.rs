//! Links new triangles into a mesh in place of old ones.
//!
//! A seam is an edge between a removed triangle and one that stays. No obstacle touches it, so one of the new triangles
//! has the very same edge.

use foldhash::{HashMap, HashSet};

use super::islands::find_islands;
use crate::budget::{Budget, Exhausted};
use crate::geometry::Point;
use crate::geometry::navigate::islands::RankRange;
use crate::geometry::navigate::mesh::{Corner, Mesh, MeshPatch, Side, WALL, next, sibling_cycles, sides_of};
use crate::geometry::patched_region::{EdgeKey, RegionPatch, edge_key};
use crate::geometry::triangulate::{NO_NEIGHBOUR, twins};

/// `added` are indices into `vertices`. `None` if they do not fit the gap that `removed` leave in `base`.
pub(super) fn stitch(
    base: Mesh,
    removed: &[u32],
    added: &[[u32; 3]],
    vertices: &[Point],
    budget: &mut Budget,
) -> Result<Option<(RegionPatch, MeshPatch)>, Exhausted> {
    let removed_triangles: HashSet<u32> = removed.iter().copied().collect();
    // By its edge, the removed side of each seam, and the side that stays.
    let mut open_seams: HashMap<EdgeKey, (u32, u32)> = HashMap::default();
    let mut removed_edges = HashSet::default();
    for side in removed.iter().flat_map(|&triangle| sides_of(triangle)) {
        match base.twin(side) {
            None => removed_edges.extend([edge_key(base.ends(side))]),
            Some(twin) if removed_triangles.contains(&(twin / 3)) => {}
            Some(twin) => open_seams.extend([(edge_key(base.ends(side)), (side, twin))]),
        }
    }

    let added_triangles: Vec<[Point; 3]> = added.iter().map(|it| it.map(|vertex| vertices[vertex as usize])).collect();
    let (first_side, points) = (3 * base.triangle_count(), added_triangles.as_flattened());
    let mut patch = MeshPatch::default();
    let mut added_edges = Vec::new();
    // For each seam, the added triangle at it and the one that this replaces.
    let mut seams = Vec::new();
    for (index, twin) in (0..).zip(twins(added)) {
        let edge = [points[index as usize], points[next(index) as usize]];
        let (twin, beyond) = if twin != NO_NEIGHBOUR {
            (first_side + twin, RankRange::ALL)
        } else if let Some((replaced, staying)) = open_seams.remove(&edge_key(edge)) {
            patch.twins.insert(staying, first_side + index);
            seams.push(((first_side + index) / 3, replaced / 3));
            (staying, base.side(replaced).beyond)
        } else {
            added_edges.push(edge);
            (WALL, RankRange::NONE)
        };
        patch.sides.push(Side { corner: 0, twin, beyond });
    }
    if !open_seams.is_empty() {
        return Ok(None);
    }

    let Some((corner_of_side, corners)) = find_corners(base.patched(&patch), points, budget)? else { return Ok(None) };
    for (side, corner) in patch.sides.iter_mut().zip(corner_of_side) {
        side.corner = corner;
    }
    patch.added_corners = corners.keys().filter(|&&corner| corner as usize >= base.corner_count()).count();
    patch.corners = corners;
    relink_siblings(base, removed, &mut patch.corners, budget)?;
    patch.islands = find_islands(base, &patch, removed, &seams, budget)?;
    Ok(Some((RegionPatch::new(removed_triangles, removed_edges, added_triangles, added_edges), patch)))
}

/// The corner that each added side starts from, and those corners by number.
type FoundCorners = (Vec<u32>, HashMap<u32, Corner>);

/// Walks the fan of each added side, which starts at its entry in `points`. A fan that also has sides of the base keeps
/// their corner's number. `None` if a corner of the base has been split, joined to another, or has lost its walls.
fn find_corners(mesh: Mesh, points: &[Point], budget: &mut Budget) -> Result<Option<FoundCorners>, Exhausted> {
    const UNKNOWN: u32 = u32::MAX;
    let first_side = 3 * mesh.triangle_count() - points.len() as u32;
    let point_of = |side: u32| side.checked_sub(first_side).map_or_else(|| mesh.point(side), |it| points[it as usize]);
    let mut corner_of_side = vec![UNKNOWN; points.len()];
    let mut corners = HashMap::default();
    let mut next_corner = mesh.corner_count() as u32;
    let mut fan = Vec::new();
    for (index, side) in (first_side..).take(points.len()).enumerate() {
        if corner_of_side[index] != UNKNOWN {
            continue;
        }
        let mut first = side;
        while let Some(earlier) = mesh.clockwise(first) {
            if earlier == side {
                return Ok(None);
            }
            first = earlier;
        }
        fan.clear();
        fan.extend(std::iter::successors(Some(first), |&side| mesh.counter_clockwise(side)));
        budget.spend(4 * fan.len())?;

        let mut old_corners = fan.iter().filter(|&&side| side < first_side).map(|&side| mesh.start(side));
        let corner = old_corners.next().unwrap_or_else(|| {
            next_corner += 1;
            next_corner - 1
        });
        let joins_corners = old_corners.any(|other| other != corner);
        let splits_corner = corners.insert(corner, Corner::new(corner, first, fan[fan.len() - 1], point_of)).is_some();
        if joins_corners || splits_corner {
            return Ok(None);
        }
        for added in fan.iter().filter_map(|side| side.checked_sub(first_side)) {
            corner_of_side[added as usize] = corner;
        }
    }
    Ok(Some((corner_of_side, corners)))
}

/// Links the corners at each pinch anew. Those of the base that share a pinch with a changed corner join `corners`.
fn relink_siblings(
    base: Mesh,
    removed: &[u32],
    corners: &mut HashMap<u32, Corner>,
    budget: &mut Budget,
) -> Result<(), Exhausted> {
    let changed: HashSet<u32> = removed.iter().flat_map(|&it| sides_of(it)).map(|side| base.start(side)).collect();
    for &corner in &changed {
        let mut sibling = base.corner(corner).sibling;
        while !changed.contains(&sibling) {
            budget.spend(4)?;
            corners.insert(sibling, *base.corner(sibling));
            sibling = base.corner(sibling).sibling;
        }
    }
    let points = corners.iter().map(|(&number, corner)| (corner.point, number)).collect();
    sibling_cycles(points, |corner, sibling| {
        corners.entry(corner).and_modify(|corner| corner.sibling = sibling);
    });
    Ok(())
}

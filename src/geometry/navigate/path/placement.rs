//! Whether a mesh gets landmarks, and where. Each is the corner farthest from those before it, which Goldberg and
//! Harrelson call farthest selection.

use super::index::MIN_CORNERS;
use super::landmarks::{Distances, LANDMARK_COUNT, Landmarks};
use super::search::{Search, Terrain};
use crate::budget::{Budget, Exhausted};
use crate::geometry::navigate::mesh::{Mesh, next};

/// How many triangles the trial search crosses, which measures how winding an island is.
const TRIAL_CROSSINGS: usize = 8192;
/// Unless paths are this many times as long as straight lines, the straight line is a good enough heuristic.
const MIN_DETOUR: f64 = 1.1;
/// Landmarks are given up if the search from one crosses the mean triangle more often than this.
const MAX_CROSSINGS_PER_TRIANGLE: usize = 16;
const MAX_CROSSINGS_OVER_COSTS: usize = 64;
/// The share of a distance that rounding could account for.
const ROUNDING: f64 = 1e-12;

/// Landmarks for the island with the most triangles, if they are worth their cost.
pub(super) fn place_landmarks(mesh: &Mesh, budget: &mut Budget) -> Result<Option<Landmarks>, Exhausted> {
    let island_of = |corner: u32| mesh.island(mesh.corner(corner).first / 3);
    let Some(island) = (0..mesh.island_count()).max_by_key(|&island| mesh.cover_of(island).len()) else {
        return Ok(None);
    };
    let corners: Vec<u32> = (0..mesh.corner_count() as u32).filter(|&corner| island_of(corner) == island).collect();
    let triangles = mesh.cover_of(island).len();
    let (search, middle) = (&mut Search::default(), corners[corners.len() / 2]);
    if !is_winding(mesh, middle, search, budget)? {
        return Ok(None);
    }

    let spread = |landmark, budget: &mut Budget| {
        let is_done = search.spread(mesh, landmark, MAX_CROSSINGS_PER_TRIANGLE * triangles, budget)?;
        Ok(is_done.then(|| distances_from(landmark, mesh, search)).filter(|it| are_consistent(mesh, &corners, it)))
    };
    Ok(measure(mesh, &corners, middle, spread, budget)?.map(|table| Landmarks::new(island, table)))
}

/// Landmarks that measure costs, for all that can be reached from the island with the most triangles.
pub(in crate::geometry::navigate) fn place_landmarks_over(
    mesh: &Mesh,
    terrain: Terrain,
    budget: &mut Budget,
) -> Result<Option<Landmarks>, Exhausted> {
    let island = (0..mesh.island_count()).max_by_key(|&island| mesh.cover_of(island).len());
    let Some(island) = island.filter(|_| mesh.corner_count() >= MIN_CORNERS) else { return Ok(None) };
    let (search, middle) = (&mut Search::default(), mesh.start(3 * mesh.cover_of(island).at(0.5)));
    let most = MAX_CROSSINGS_OVER_COSTS * mesh.triangle_count() as usize;
    let mut spread = |landmark, budget: &mut Budget| {
        Ok(search.spread_over(mesh, terrain, landmark, most, budget)?.then(|| distances_from(landmark, mesh, search)))
    };
    let Some(from_middle) = spread(middle, budget)? else { return Ok(None) };
    let corners = Vec::from_iter((0..mesh.corner_count() as u32).filter(|&it| from_middle[it as usize].is_finite()));
    Ok(measure(mesh, &corners, middle, spread, budget)?.map(|table| Landmarks::new(island, table)))
}

/// Each corner's distances from landmarks among `corners`, unless `spread` gives up on one.
fn measure(
    mesh: &Mesh,
    corners: &[u32],
    middle: u32,
    mut spread: impl FnMut(u32, &mut Budget) -> Result<Option<Vec<f64>>, Exhausted>,
    budget: &mut Budget,
) -> Result<Option<Vec<Distances>>, Exhausted> {
    let mut table = vec![Distances([f64::INFINITY; LANDMARK_COUNT]); mesh.corner_count()];
    // How far each corner is from the nearest landmark. The first is the farthest from the middle in a straight line.
    let from_middle = |corner: u32| mesh.corner(corner).point.distance(mesh.corner(middle).point);
    let mut landmark = farthest(corners, from_middle);
    let mut from_nearest = vec![f64::INFINITY; mesh.corner_count()];
    for index in 0..LANDMARK_COUNT {
        let Some(distances) = spread(landmark, budget)? else { return Ok(None) };
        for corner in corners.iter().map(|&corner| corner as usize) {
            table[corner].0[index] = distances[corner];
            from_nearest[corner] = from_nearest[corner].min(distances[corner]);
        }
        landmark = farthest(corners, |corner| from_nearest[corner as usize]);
    }
    Ok(Some(table))
}

/// By corner, as the last search found them.
fn distances_from(landmark: u32, mesh: &Mesh, search: &Search) -> Vec<f64> {
    let mut distances = vec![f64::INFINITY; mesh.corner_count()];
    for (corner, distance) in search.reached().chain([(landmark, 0.0)]) {
        distances[corner as usize] = distance;
    }
    distances
}

/// Whether the paths from `source` to the corners round it are much longer than straight lines.
fn is_winding(mesh: &Mesh, source: u32, search: &mut Search, budget: &mut Budget) -> Result<bool, Exhausted> {
    let origin = mesh.corner(source).point;
    search.spread(mesh, source, TRIAL_CROSSINGS, budget)?;
    let walked: f64 = search.reached().map(|(_, distance)| distance).sum();
    let straight: f64 = search.reached().map(|(corner, _)| mesh.corner(corner).point.distance(origin)).sum();
    Ok(walked > MIN_DETOUR * straight)
}

fn farthest(corners: &[u32], distance: impl Fn(u32) -> f64) -> u32 {
    corners.iter().copied().max_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap_or_default()
}

/// Whether every corner was reached, and by no longer a way than along a wall from its neighbour. Holes smaller than
/// the rounding of a length can hide a corner from the search.
fn are_consistent(mesh: &Mesh, corners: &[u32], distances: &[f64]) -> bool {
    corners.iter().all(|&index| {
        let corner = mesh.corner(index);
        let (here, there) = (distances[index as usize], distances[mesh.start(next(corner.first)) as usize]);
        here.is_finite()
            && (here - there).abs() <= corner.point.distance(mesh.point(next(corner.first))) + ROUNDING * here
    })
}

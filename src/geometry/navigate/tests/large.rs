//! What speeds up the search on large meshes: landmarks, closed pockets and the slanted sweep.

use super::*;
use crate::geometry::navigate::mesh::BaseMesh;
use crate::geometry::triangulate::{close_pockets, triangulate_slanted};

/// Ragged walls of tiles with a few doors, and loose tiles, which make pockets, pinches and long ways round.
fn caves(rng: &mut Rng, size: f64) -> Shape {
    let tiles = |[x, y]: [usize; 2], width: usize, height: usize| {
        rectangle(x as f64 * size, y as f64 * size, (x + width) as f64 * size, (y + height) as f64 * size)
    };
    let mut holes = Vec::new();
    for wall in 1..14 {
        for y in (0..140).filter(|y| (y + 11 * wall) % 30 > 2) {
            let (left, right) = (rng.below(4), rng.below(4));
            holes.push(tiles([10 * wall - left, y], left + 1 + right, 1));
        }
    }
    holes.extend((0..60).map(|_| tiles([rng.below(140), rng.below(140)], 1, 1)));
    polygon(tiles([0, 0], 140, 140), holes)
}

fn pillars(columns: u32, rows: u32) -> Shape {
    let corners = (0..columns * rows).map(|index| [index / rows, index % rows].map(|line| f64::from(2 * line + 1)));
    let holes = corners.map(|[x, y]| rectangle(x, y, x + 1.0, y + 1.0)).collect();
    polygon(rectangle(0.0, 0.0, f64::from(2 * columns + 1), f64::from(2 * rows + 1)), holes)
}

/// Checks paths against the search that has no index and drops nothing. Returns the steps that the usual search takes
/// with the index, and without.
fn compare_searches(ground: &TestGround, trips: &[[Point; 2]]) -> [u64; 2] {
    let (mut indexed, mut plain) = (ground.mover(Precision::F64), ground.mover(Precision::F64));
    plain.path_index = None;
    let mut budgets = [(); 2].map(|()| Budget::unlimited());
    for trip in trips {
        let [start, goal] = trip.map(|end| plain.enter(end, &mut budget()).unwrap());
        let path = indexed.path_between(start, goal, &mut budgets[0]).unwrap();
        let taut = plain.path_between(start, goal, &mut budgets[1]).unwrap();
        let any = path_with(&mut plain, false, start, goal);
        for path in [path, taut].map(Option::unwrap_or_default) {
            assert!((length(&path) - length(&any)).abs() <= 1e-11 * length(&any), "{path:?} is not like {any:?}");
            assert!(ground.walls.allow(&path), "{path:?}");
        }
    }
    budgets.map(|budget| u64::MAX - budget.steps_left())
}

#[test]
fn the_index_of_a_winding_mesh_saves_work_and_changes_no_length() {
    for (index, size) in [(0, 1.0), (1, 0.1)] {
        let rng = &mut Seed::from_text("caves").stream(index);
        let ground = TestGround::new(&caves(rng, size)).unwrap();
        let trips: Vec<_> = (0..20).map(|_| [ground.point(rng), ground.point(rng)]).collect();
        let [indexed, plain] = compare_searches(&ground, &trips);
        assert!(3 * indexed < 2 * plain, "{indexed} steps with the index, and {plain} without");
    }
}

#[test]
fn paths_among_tall_columns_of_pillars_cross_no_fans_of_slivers() {
    let ground = TestGround::new(&pillars(8, 500)).unwrap();
    let [indexed, plain] = compare_searches(&ground, &[[Point::new(8.5, 500.5), Point::new(14.5, 520.5)]]);
    assert!(2 * indexed < plain, "{indexed} steps with the index, and {plain} without");
}

#[test]
fn a_lane_between_pillars_is_not_swept_again_from_each_corner() {
    let ground = TestGround::new(&pillars(60, 30)).unwrap();
    let (mut mover, budget) = (ground.mover(Precision::F64), &mut budget());
    let [start, goal] = [(4.25, 4.5), (116.5, 52.5)].map(|(x, y)| mover.enter(Point::new(x, y), budget).unwrap());
    // The first search also pays for its memory.
    mover.path_between(start, goal, budget).unwrap().unwrap();
    let before = budget.steps_left();
    mover.path_between(start, goal, budget).unwrap().unwrap();
    let steps = before - budget.steps_left();
    // It takes 200,000 if no cone is narrowed.
    assert!(steps < 130_000, "{steps} steps");
}

#[test]
fn other_triangles_cover_the_same_ground() {
    let mut with_pockets = 0;
    on_grounds(400, |ground, _| {
        let (outline, original) = (ground.region.outline(), ground.mesh.view());
        let slanted = triangulate_slanted(outline, &mut budget()).unwrap();
        let closed = close_pockets(&slanted, outline.vertices(), &mut budget()).unwrap();
        with_pockets += usize::from(closed.is_some());
        for triangles in closed.into_iter().chain([slanted]) {
            let built = BaseMesh::new(&triangles, outline.vertices(), &mut budget()).unwrap();
            let mesh = built.view();
            // Triangles that all turn left, and have the same walls, can only tile the same ground.
            for [a, b, c] in (0..mesh.triangle_count()).map(|triangle| mesh.vertices(triangle)) {
                assert!(crate::geometry::orient(a, b, c).is_gt());
            }
            let [walls, original_walls] = [mesh, original].map(|mesh| {
                let corners = (0..mesh.corner_count() as u32).map(|corner| mesh.corner(corner));
                let mut walls: Vec<_> =
                    corners.map(|corner| [corner.point, mesh.before_and_after(corner)[1]]).collect();
                walls.sort_by(|a, b| a[0].sweep_order(b[0]).then(a[1].sweep_order(b[1])));
                walls
            });
            assert_eq!(walls, original_walls);
        }
    });
    assert!(with_pockets > 100, "{with_pockets} grounds had pockets");
}

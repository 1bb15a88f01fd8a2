//! Where a start that has to be moved ends up.

use std::sync::Arc;

use super::*;
use crate::geometry::{Avoidance, Disc};

fn inset(whole: &TestGround, margin: f64) -> Option<TestGround> {
    TestGround::of_outline(whole.region.outline().inset(margin, &mut budget()).unwrap())
}

fn rooms(rectangles: &[[f64; 4]]) -> TestGround {
    let rings = rectangles.iter().map(|&[left, bottom, right, top]| rectangle(left, bottom, right, top)).collect();
    TestGround::new(&Shape::Paths(rings, Fill::NonZero)).unwrap()
}

#[test]
fn a_start_is_moved_to_the_nearest_point_in_sight() {
    let (mut hidden, mut enclosed) = (0, 0);
    for index in 0..120 {
        let rng = &mut Seed::from_text("entries").stream(index);
        let (shape, margin) = if index % 2 == 0 { (tiles(rng, 1.0), 0.7) } else { (field_with_rocks(rng), 9.0) };
        let whole = TestGround::new(&shape).unwrap();
        let Some(allowed) = inset(&whole, margin) else { continue };
        let mover = allowed.mover(Precision::F64).inset_from(whole.region.edges().into(), margin);
        let candidates: Vec<Point> =
            allowed.walls.0.iter().flat_map(|&[a, b]| [0.0, 0.25, 0.5, 0.75].map(|at| a + (b - a) * at)).collect();
        for _ in 0..10 {
            let start = whole.region.sampler(Precision::F64).unwrap().draw(rng);
            let entry = match mover.enter(start, &mut budget()) {
                Err(MoveError::NothingInSight) => None,
                entry => Some(entry.unwrap().point),
            };
            let moved = entry.map_or(f64::INFINITY, |entry| entry.distance(start));
            let mut nearer = candidates.iter().filter(|candidate| candidate.distance(start) < moved - 1e-9);
            assert_eq!(nearer.find(|&&candidate| whole.walls.allow(&[start, candidate])), None, "{index}: {start:?}");
            let Some(entry) = entry else {
                enclosed += 1;
                continue;
            };
            // The line of sight may graze a corner, and be on either side of it by rounding.
            let beside = |x, y| whole.walls.allow(&[start, entry + Point::new(x, y)]);
            let is_in_sight = beside(1e-7, 0.0) || beside(-1e-7, 0.0) || beside(0.0, 1e-7) || beside(0.0, -1e-7);
            assert!(allowed.region.contains(entry) && is_in_sight, "{index}: from {start:?} to {entry:?}");
            hidden += usize::from(moved > allowed.walls.distance(start) + 1e-9);
        }
    }
    assert!(hidden > 15 && enclosed > 20, "{hidden} hidden, {enclosed} enclosed");
}

#[test]
fn a_start_on_a_wall_or_just_beyond_it_stays_on_its_own_side() {
    let whole = rooms(&[[0.0, 0.0, 10.0, 10.0], [10.1, -10.0, 20.0, 10.0]]);
    let allowed = inset(&whole, 0.5).unwrap();
    let mover = allowed.mover(Precision::F64).inset_from(whole.region.edges().into(), 0.5);
    for (x, y) in [(9.99, 0.01), (10.0, 0.01), (10.0, 0.0), (10.0005, 0.01)] {
        let entry = mover.enter(Point::new(x, y), &mut budget()).unwrap().point;
        assert!(entry.distance(Point::new(9.5, 0.5)) < 1e-9, "{x}, {y}: {entry:?}");
    }
}

#[test]
fn a_disc_pushes_no_start_through_a_wall() {
    let ground = rooms(&[[0.0, 0.0, 10.0, 10.0], [10.1, 0.0, 20.0, 10.0]]);
    let disc = Disc { center: Point::new(8.0, 5.0), radius: 2.5 };
    let avoidance = Avoidance::new(&ground.region, &ground.mesh, &[disc], Vec::new(), 0.0, &mut budget()).unwrap();
    let mover = ground.mover(Precision::F64).avoiding(&avoidance);
    for x in [9.9, 10.0, 10.0005] {
        let entry = mover.enter(Point::new(x, 5.0), &mut budget()).unwrap().point;
        assert!(entry.x <= 10.0 && (2.5..2.53).contains(&entry.distance(disc.center)), "{x}: {entry:?}");
    }
}

#[test]
fn a_margin_pushes_no_start_through_a_closed_door() {
    // The passage is too narrow for the mover, and the room beyond the door is nearer than the one behind it.
    let whole = rooms(&[[0.0, 0.0, 10.0, 10.0], [10.0, 4.6, 15.0, 5.4], [15.0, 0.0, 25.0, 10.0]]);
    let allowed = inset(&whole, 0.5).unwrap();
    let door = vec![Arc::new(rooms(&[[14.8, 4.6, 14.9, 5.4]]).region)];
    let avoidance = Avoidance::new(&allowed.region, &allowed.mesh, &[], door, 0.5, &mut budget()).unwrap();
    let mover = allowed.mover(Precision::F64).inset_from(whole.region.edges().into(), 0.5);
    let start = Point::new(14.7, 5.0);
    assert!(mover.enter(start, &mut budget()).unwrap().point.x > 15.0);
    assert!(mover.avoiding(&avoidance).enter(start, &mut budget()).unwrap().point.x < 10.0);
}

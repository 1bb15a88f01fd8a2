use super::*;
use crate::geometry::navigate::mesh::MeshPoint;
use crate::geometry::tests::shapes::ring;

/// A point in or near the ground's bounds, or one of its own.
fn anywhere(ground: &TestGround, rng: &mut Rng) -> Point {
    let (bounds, (a, b)) = (ground.region.bounds(), (ground.point(rng), ground.point(rng)));
    let share = Point::new(1.4 * rng.unit() - 0.2, 1.4 * rng.unit() - 0.2);
    [a, a + (a - b), bounds.min + Point::new(bounds.size().x * share.x, bounds.size().y * share.y)][rng.below(3)]
}

#[test]
fn nearest_agrees_with_a_loop_over_the_edges() {
    on_grounds(400, |ground, rng| {
        let rounding = 1e-14 * ground.region.bounds().magnitude();
        for _ in 0..20 {
            let point = anywhere(ground, rng);
            let nearest = ground.region.nearest(point, Precision::F64, &mut budget()).unwrap().unwrap();
            let distance = ground.walls.distance(point);
            assert!((nearest.boundary_distance - distance).abs() <= rounding, "{nearest:?} is not {distance} away");
            assert!(ground.region.contains(nearest.point));
            assert_eq!(nearest.inside, nearest.point == point);
            // Only a sliver thinner than rounding, left by a repair, can move the point any farther.
            assert!(nearest.inside || nearest.point.distance(point) - distance < 0.1, "{nearest:?} from {point:?}");

            if let Some(float) = ground.region.nearest(point, Precision::F32, &mut budget()).unwrap() {
                assert!(ground.region.contains_as(float.point, Precision::F32));
                assert_eq!(float.point, Precision::F32.round(float.point));
            }
        }
    });
}

#[test]
fn rounding_inward_moves_a_point_by_a_rounding_error() {
    for index in 0..50 {
        let rng = &mut Seed::from_text("inward").stream(index);
        let ground = TestGround::new(&field_with_rocks(rng)).unwrap();
        for _ in 0..100 {
            let point = anywhere(&ground, rng);
            let distance = if ground.region.contains(point) { 0.0 } else { ground.walls.distance(point) };
            for (precision, error) in [(Precision::F64, 1e-12), (Precision::F32, 2e-3)] {
                let nearest = ground.region.nearest(point, precision, &mut budget()).unwrap().unwrap();
                assert!((nearest.point.distance(point) - distance).abs() < error, "{nearest:?} from {point:?}");
            }
        }
    }
}

#[test]
fn a_float_is_found_in_a_sharp_corner_and_beyond_a_sliver() {
    let nearest = |outer: &[(f64, f64)], x, y| {
        let region = shapes::region(&polygon(ring(outer), Vec::new()));
        let found = region.nearest(Point::new(x, y), Precision::F32, &mut budget()).unwrap()?.point;
        assert!(region.contains_as(found, Precision::F32));
        Some(found)
    };
    let needle = nearest(&[(0.1, 100.1), (100.0, 100.1), (100.0, 100.11)], 0.0, 100.1).unwrap();
    assert!(needle.x < 0.5, "{needle:?}");
    let whisker =
        [(0.0, 0.1), (50.0, 0.1), (50.0, 0.0), (60.0, 0.0), (60.0, 9.0), (50.0, 9.0), (50.0, 0.100_000_000_1)];
    assert!(nearest(&whisker, 0.0, 0.0).unwrap().distance(Point::new(50.0, 0.1)) < 0.2);
    assert_eq!(nearest(&[(1e9 + 1.0, 0.0), (1e9 + 2.0, 0.0), (1e9 + 1.0, 1.0)], 0.0, 0.0), None);
}

#[test]
fn sight_is_exact_through_vertices_and_along_edges() {
    let mut counts = [0, 0];
    on_grounds(600, |ground, rng| {
        for _ in 0..30 {
            let (point, to) = (ground.point(rng), anywhere(ground, rng));
            let from = MeshPoint { point, triangle: ground.region.triangle_near(point, &mut budget()).unwrap() as u32 };
            let mesh = ground.mesh.view();
            let sees = mesh.sees(mesh.facing(from, to, &mut budget()).unwrap(), to, &mut budget()).unwrap();
            assert_eq!(sees, ground.walls.allow(&[point, to]), "from {point:?} to {to:?}");
            counts[usize::from(sees)] += 1;
        }
    });
    assert!(counts.iter().all(|&count| count > 2_000), "{counts:?}");
}

#[test]
fn a_step_ends_where_it_would_first_leave() {
    for index in 0..200 {
        let rng = &mut Seed::from_text("steps").stream(index);
        let ground = TestGround::new(&if index % 2 == 0 { tiles(rng, 1.0) } else { field_with_rocks(rng) }).unwrap();
        for _ in 0..50 {
            let (from, to) = (ground.point(rng), anywhere(&ground, rng));
            let cast = ground.mover(Precision::F64).step(from, to, &mut budget()).unwrap();
            assert!(cast.point.distance(from + (to - from) * cast.fraction) < 1e-9, "{cast:?} from {from:?} to {to:?}");
            assert!(ground.region.contains(cast.point));
            let Some(normal) = cast.normal else {
                assert!(cast.fraction == 1.0 && cast.point.distance(to) < 1e-12, "{cast:?}");
                // What the oracle refuses may only be a slide, along the line of a wall.
                let on_line = |point: Point, [a, b]: [Point; 2]| (b - a).cross(point - a).abs() < 1e-9;
                let slides = ground.walls.0.iter().any(|&wall| on_line(from, wall) && on_line(to, wall));
                assert!(slides || ground.walls.allow(&[from, to]), "from {from:?} to {to:?}");
                continue;
            };
            assert!(!ground.walls.allow(&[from, to]) && ground.walls.distance(cast.point) < 1e-9, "{cast:?}");
            assert!((normal.dot(normal) - 1.0).abs() < 1e-12 && normal.dot(to - from) <= 1e-9, "{cast:?}");
        }
    }
}

#[test]
fn a_step_along_a_slanted_wall_slides_in_spite_of_rounding() {
    let on_wall = |x: f64| Point::new(x, 0.3 * x);
    let outer = [0.0, 3.3, 7.1, 10.0].map(on_wall).into_iter().chain([Point::new(0.0, 9.0)]).collect();
    let ground = TestGround::new(&polygon(outer, Vec::new())).unwrap();
    let rng = &mut Rng::fixed();
    for precision in PRECISIONS {
        for _ in 0..500 {
            let [from, to] = [(); 2].map(|()| precision.round(on_wall(0.1 + 9.8 * rng.unit())));
            let cast = ground.mover(precision).step(from, to, &mut budget()).unwrap();
            assert!(cast.normal.is_none() && cast.point.distance(to) < 1e-5, "{cast:?} from {from:?} to {to:?}");
        }
    }
    let into_wall = ground.mover(Precision::F64).step(on_wall(1.0), Point::new(9.0, 2.7 - 1e-9), &mut budget());
    assert!(into_wall.unwrap().normal.is_some());
}

#[test]
fn a_pinch_stops_a_step_however_often_it_is_tried() {
    let hourglass = ring(&[(0.0, 0.0), (10.0, 1.0), (10.0, 0.0), (0.0, 1.0)]);
    let ground = TestGround::new(&polygon(hourglass, Vec::new())).unwrap();
    for precision in PRECISIONS {
        let mut here = Point::new(1.0, 0.5);
        for _ in 0..5 {
            let cast = ground.mover(precision).step(here, Point::new(9.0, 0.5), &mut budget()).unwrap();
            here = cast.point;
            assert!(cast.normal.is_some() && here.x < 5.0 && here.x > 4.999, "{cast:?}");
        }
    }
}

//! The grid, the angle sum, the triangles and the oracle agree on awkward shapes at every scale.

use std::collections::HashMap;

use super::{oracle, shapes};
use crate::budget::Budget;
use crate::geometry::{Fill, Outline, Point, Precision, Region, Rng, Seed, Shape};

/// A scale and an offset.
const PLACES: [(f64, f64); 8] =
    [(1.0, 0.0), (1e-9, 0.0), (1e-3, -0.0005), (37.0, -11.0), (1e6, 0.0), (1e12, -5e11), (4.0, 734e6), (1e3, -9e14)];

fn each_region(seed: &str, count: u64, check: impl Fn(&Shape, &Region, &mut Rng)) {
    let mut checked = 0;
    for case in 0..count {
        let rng = &mut Seed::from_text(seed).stream(case);
        let (scale, offset) = PLACES[case as usize % PLACES.len()];
        let shape = shapes::random_shape(rng, |point| point * scale + Point::new(offset, -offset));
        if let Ok(region) = Region::new(shapes::outline(&shape), &mut Budget::unlimited()) {
            check(&shape, &region, rng);
            checked += 1;
        }
    }
    assert!(checked > count * 3 / 4, "only {checked} of {count} shapes had area");
}

fn somewhere_near(region: &Region, rng: &mut Rng) -> Point {
    let (min, size) = (region.bounds().min, region.bounds().size());
    min + Point::new(size.x * (1.2 * rng.unit() - 0.1), size.y * (1.2 * rng.unit() - 0.1))
}

/// Points on vertices, on edges, level with vertices and on grid lines, each with its neighbours one ulp away.
fn awkward_points(region: &Region, rng: &mut Rng, rounds: usize) -> Vec<Point> {
    let edges: Vec<_> = region.outline().edges().collect();
    let mut points = Vec::new();
    for _ in 0..rounds {
        let [a, b] = edges[rng.below(edges.len())];
        let (on_edge, anywhere) = (a + (b - a) * rng.unit(), somewhere_near(region, rng));
        let beside = a + Point::new(rng.unit() - 0.5, rng.unit() - 0.5) * a.distance(b);
        let corner = region.grid_corner_near(on_edge, rng.below(3) as u32);
        let (level, upright) = (Point::new(beside.x, a.y), Point::new(corner.x, on_edge.y));
        let close = on_edge + (beside - a) * 10f64.powi(-(rng.below(9) as i32));
        for Point { x, y } in [a, (a + b) * 0.5, on_edge, beside, close, level, corner, upright, anywhere] {
            let around = [(x, y), (x.next_up(), y), (x.next_down(), y), (x, y.next_up()), (x, y.next_down())];
            points.extend(shapes::ring(&around));
        }
    }
    points
}

fn assert_all_methods_agree(region: &Region, points: &[Point]) {
    let mut inside = vec![false; points.len()];
    region.contains_all(points, &mut inside);
    for (&point, inside) in points.iter().zip(inside) {
        let expected = oracle::locate(region.outline(), point);
        let found = (region.locate(point), region.angle_sum(point).0, inside);
        assert_eq!(found, (expected, expected, expected.is_inside()), "{point:?} in {:?}", region.outline());
    }
}

#[test]
fn the_grid_the_angle_sum_and_the_oracle_never_disagree() {
    each_region("locate", 480, |_, region, rng| assert_all_methods_agree(region, &awkward_points(region, rng, 5)));
}

#[test]
fn detail_crowded_into_one_cell_is_located_exactly_and_cheaply() {
    let rng = &mut Seed::from_text("crowded").stream(0);
    let center = Point::new(0.3, 0.7);
    let mut paths = [1.0, 1e-2, 1e-4, 1e-6].map(|radius| shapes::star(rng, center, radius, 200)).to_vec();
    paths.push(shapes::rectangle(9.0, 9.0, 10.0, 10.0));
    let region = shapes::region(&Shape::Paths(paths, Fill::EvenOdd));
    assert!(region.locate_cost() < 20, "a point may cost {} steps", region.locate_cost());
    assert_all_methods_agree(&region, &awkward_points(&region, rng, 100));
}

#[test]
fn cells_with_long_runs_of_edges_from_several_rings_are_located_exactly() {
    let rng = &mut Seed::from_text("runs").stream(0);
    // The far square makes cells so large that each holds a stretch of all three jagged rings.
    for far in [30.0, 300.0, 3000.0] {
        let mut paths = [1.0, 0.2, 0.04].map(|radius| shapes::star(rng, Point::default(), radius, 60)).to_vec();
        paths.push(shapes::rectangle(far, far, far + 1.0, far + 1.0));
        let region = shapes::region(&Shape::Paths(paths, Fill::EvenOdd));
        assert_all_methods_agree(&region, &awkward_points(&region, rng, 30));
    }
}

#[test]
fn a_repaired_outline_holds_what_the_drawn_shape_holds() {
    each_region("repair", 1200, |shape, region, rng| {
        let rounding = 64.0 * f64::EPSILON * region.bounds().magnitude();
        for _ in 0..12 {
            let point = somewhere_near(region, rng);
            let is_clear = region.edges().nearest(point, rounding, &mut Budget::unlimited()).unwrap().is_none();
            if is_clear && let Some(held) = oracle::shape_holds(shape, point) {
                assert_eq!(region.contains(point), held, "{point:?} in {shape:?}");
            }
        }
    });
}

/// Positive triangles whose sides cancel down to the outline's edges cover it exactly once.
fn assert_triangles_tile(region: &Region) {
    let key = |point: Point| [point.x + 0.0, point.y + 0.0].map(f64::to_bits);
    let mut balance = HashMap::new();
    let mut add = |from: Point, to: Point| {
        *balance.entry((key(from), key(to))).or_insert(0) += 1;
        *balance.entry((key(to), key(from))).or_insert(0) -= 1;
    };
    for triangle in 0..region.triangles().len() {
        let [a, b, c] = region.corners(triangle);
        assert!(oracle::side(a, b, c).is_gt(), "a flat or reversed triangle in {:?}", region.outline());
        [(a, b), (b, c), (c, a)].into_iter().for_each(|(from, to)| add(from, to));
    }
    region.outline().edges().for_each(|[from, to]| add(to, from));
    assert!(balance.values().all(|&count| count == 0), "{:?}", region.outline());
    let open_sides = region.neighbours().as_flattened().iter().filter(|&&across| across == u32::MAX).count();
    assert_eq!(open_sides, region.outline().vertices().len());
}

#[test]
fn triangles_tile_the_outline_exactly() {
    each_region("triangles", 2400, |_, region, _| assert_triangles_tile(region));
}

#[test]
fn a_scribble_with_thousands_of_crossings_is_tiled_exactly() {
    let rng = &mut Seed::from_text("scribble").stream(0);
    let scribble = (0..300).map(|_| Point::new(rng.unit(), rng.unit())).collect();
    let region = shapes::region(&Shape::Paths(vec![scribble], Fill::EvenOdd));
    assert!(region.triangles().len() > 5000);
    assert_triangles_tile(&region);
}

#[test]
fn the_area_matches_the_exact_shoelace_sum() {
    each_region("area", 160, |_, region, _| {
        let exact = num_traits::ToPrimitive::to_f64(&oracle::doubled_area(region.outline())).unwrap() / 2.0;
        let size = region.bounds().size();
        assert!((region.area() - exact).abs() <= 1e-14 * size.x * size.y, "{} is not {exact}", region.area());
    });
}

#[test]
fn repairing_an_outline_again_changes_nothing() {
    each_region("again", 800, |_, region, _| {
        let rings = region.outline().rings().map(|ring| ring.points.to_vec()).collect();
        let again = Outline::repair(&Shape::Paths(rings, Fill::EvenOdd), 0, &mut Budget::unlimited());
        assert_eq!(again, Ok((region.outline().clone(), Vec::new())));
    });
}

#[test]
fn every_sample_is_inside_in_both_precisions() {
    each_region("inside", 800, |shape, region, rng| {
        for precision in [Precision::F64, Precision::F32] {
            let Some(sampler) = region.sampler(precision) else { continue };
            for point in (0..100).map(|_| sampler.draw(rng)) {
                let printed = |value: f64| serde_json::to_string(&(value as f32)).unwrap().parse().unwrap();
                let reread =
                    if precision == Precision::F32 { Point::new(printed(point.x), printed(point.y)) } else { point };
                assert!(region.contains(point) && region.contains(reread), "{point:?} in {shape:?}");
            }
        }
    });
}

#[test]
fn a_batch_of_samples_is_the_same_as_single_draws() {
    each_region("batch", 160, |_, region, _| {
        for sampler in [Precision::F64, Precision::F32].into_iter().filter_map(|precision| region.sampler(precision)) {
            let (seed, mut batches) = (Seed::from_text("batch"), [[Point::default(); 150]; 2]);
            sampler.fill(seed, 7, &mut batches[0]);
            sampler.fill_portably(seed, 7, &mut batches[1]);
            assert_eq!(batches, [std::array::from_fn(|index| sampler.draw(&mut seed.stream(7 + index as u64))); 2]);
        }
    });
}

#[test]
fn the_nearest_edge_and_triangle_match_a_loop_over_all() {
    each_region("nearest", 200, |_, region, rng| {
        let (point, budget) = (somewhere_near(region, rng), &mut Budget::unlimited());
        let distances = region.outline().edges().map(|[a, b]| point.closest_on_segment(a, b).distance(point));
        let (_, _, distance) = region.edges().nearest(point, f64::INFINITY, budget).unwrap().unwrap();
        assert!(distance - distances.fold(f64::INFINITY, f64::min) <= 4.0 * f64::EPSILON * region.bounds().magnitude());

        let triangle = region.corners(region.triangle_near(point, budget).unwrap());
        assert_eq!(oracle::winding(&triangle, point) != Some(0), region.contains(point));
    });
}

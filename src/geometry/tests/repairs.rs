//! What repair keeps, mends, reports and refuses.

use super::shapes::{self, polygon, rectangle, ring};
use crate::budget::{Budget, Exhausted};
use crate::geometry::{Outline, OutlineError, Point, Polygon, Precision, Region, Seed, Shape};

fn warnings(shape: &Shape) -> Vec<String> {
    Outline::repair(shape, 100, &mut Budget::unlimited()).unwrap().1.iter().map(ToString::to_string).collect()
}

#[test]
fn valid_rings_keep_every_bit_however_close_their_vertices() {
    let outer = ring(&[(0.0, 0.0), (1e-200, 1e-300), (1e15, 0.1), (0.3, 1e15), (1e-30, 1e-20)]);
    let shape = polygon(outer.iter().rev().copied().collect(), Vec::new());
    assert_eq!(shapes::region(&shape).outline().vertices(), outer);
    assert_eq!(warnings(&shape), [""; 0]);
}

#[test]
fn drawn_vertices_stay_put_when_edges_elsewhere_cross() {
    let bow = ring(&[(0.001, 0.0007), (900.0, 800.0), (900.0, 0.0003), (0.002, 800.0)]);
    let outline = shapes::outline(&polygon(bow.clone(), Vec::new()));
    assert!(bow.iter().all(|point| outline.vertices().contains(point)));
}

#[test]
fn a_hole_that_touches_its_outer_ring_stays_a_ring_of_its_own() {
    let shape = polygon(rectangle(0.0, 0.0, 9.0, 9.0), vec![ring(&[(0.0, 4.0), (3.0, 3.0), (3.0, 5.0)])]);
    let rings: Vec<_> = shapes::outline(&shape).rings().map(|ring| (ring.points.len(), ring.is_hole)).collect();
    assert_eq!(rings, [(5, false), (3, true)]);
    assert_eq!(warnings(&shape), [""; 0]);
}

#[test]
fn each_repair_says_what_and_where() {
    let square = || rectangle(0.0, 0.0, 4.0, 4.0);
    let alone = |coordinates| polygon(ring(coordinates), Vec::new());
    let part = |outer| Polygon { outer, holes: Vec::new() };
    for (shape, expected) in [
        (alone(&[(0.0, 0.0), (4.0, 0.0), (4.0, 0.0), (0.0, 4.0), (0.0, 0.0)]), "a point is repeated at (4, 0);"),
        (alone(&[(0.0, 0.0), (4.0, 0.0), (9.0, 1.5), (4.0, 0.0), (0.0, 4.0)]), "a spike has no width at (9, 1.5);"),
        (alone(&[(0.0, 0.0), (4.0, 4.0), (4.0, 0.0), (0.0, 4.0)]), "the boundary crosses itself at (2, 2);"),
        (
            alone(&[(0.0, 0.0), (2.0, 2.0), (4.0, 4.0), (4.0, 0.0), (2.0, 2.0), (0.0, 4.0)]),
            "the boundary crosses itself at (2, 2);",
        ),
        (
            polygon(square(), vec![rectangle(3.0, 1.0, 5.0, 2.0)]),
            "leaves the outer ring at (4, 2), the first of 2 places;",
        ),
        (Shape::Polygons(vec![part(square()), part(rectangle(1.0, 1.0, 2.0, 2.0))]), "share an edge at (1, 1)"),
    ] {
        let warnings = warnings(&shape);
        assert!(warnings.len() == 1 && warnings[0].contains(expected), "{warnings:?} lacks {expected:?}");
    }
}

#[test]
fn outlines_combine_by_area() {
    let [a, b] = [0.0, 2.0].map(|low| shapes::outline(&polygon(rectangle(low, low, low + 3.0, low + 3.0), Vec::new())));
    let budget = &mut Budget::unlimited();
    let combined = [Outline::union(&[&a, &b], budget), a.difference(&b, budget)];
    assert_eq!(combined.map(|outline| Region::new(outline.unwrap(), budget).unwrap().area()), [17.0, 8.0]);
}

#[test]
fn hopeless_shapes_are_refused() {
    let rng = &mut Seed::from_text("scribble").stream(0);
    let scribble = polygon((0..2000).map(|_| Point::new(rng.unit(), rng.unit())).collect(), Vec::new());
    let compile = |shape: &Shape, crossings, steps| {
        let budget = &mut Budget::new(steps);
        Region::new(Outline::repair(shape, crossings, budget)?.0, budget).map(drop)
    };
    assert_eq!(compile(&scribble, 1000, u64::MAX), Err(OutlineError::TooManyCrossings));
    assert_eq!(compile(&scribble, usize::MAX, 100_000), Err(Exhausted::Work.into()));
    for (outer, error) in [
        (Vec::new(), OutlineError::NoArea),
        (ring(&[(0.0, 0.0), (1.0, 1.0), (3.0, 3.0)]), OutlineError::NoArea),
        (rectangle(0.0, 0.0, 1e-200, 1e-200), OutlineError::NoArea),
        (rectangle(0.0, 0.0, 1.0, f64::NAN), OutlineError::OutOfRange),
    ] {
        assert_eq!(compile(&polygon(outer, Vec::new()), 0, u64::MAX), Err(error));
    }
}

#[test]
fn a_region_between_two_floats_has_no_float_sampler() {
    let region = shapes::region(&polygon(rectangle(1e9 + 1.0, 0.0, 1e9 + 9.0, 8.0), Vec::new()));
    assert!(region.sampler(Precision::F32).is_none());
}

use std::f64::consts::TAU;

use super::untangle;
use crate::budget::{Budget, Exhausted};
use crate::geometry::tests::shapes::{self, random_shape, rectangle, ring};
use crate::geometry::{Bounds, Fill, Outline, OutlineError, Point, Region, Rng, Seed, Shape};

fn outline(paths: Vec<Vec<Point>>) -> Outline {
    shapes::outline(&Shape::Paths(paths, Fill::EvenOdd))
}

/// A ring around the origin whose radius varies between `least` and 10.
fn coast(vertices: usize, least: f64, rng: &mut Rng) -> Vec<Point> {
    let vertex = |index| {
        let (sine, cosine) = libm::sincos(TAU * index as f64 / vertices as f64);
        Point::new(cosine, sine) * (least + (10.0 - least) * rng.unit())
    };
    (0..vertices).map(vertex).collect()
}

fn distance(outline: &Outline, point: Point) -> f64 {
    outline.edges().map(|[a, b]| point.closest_on_segment(a, b).distance(point)).fold(f64::INFINITY, f64::min)
}

/// Checks the inset's boundary, and points all over the bounds, against a loop over every edge.
fn checked_inset(outline: &Outline, margin: f64) -> Outline {
    let budget = &mut Budget::unlimited();
    let inset = outline.inset(margin, budget).unwrap();
    let (whole, inner) = (Region::new(outline.clone(), budget).unwrap(), Region::new(inset.clone(), budget).ok());
    let widest = 1.01 * margin + 4.0 * whole.bounds().rounding();
    let rng = &mut Rng::fixed();
    let stride = inset.vertices().len() / 500 + 1;
    for point in inset.edges().step_by(stride).flat_map(|[a, b]| [a, a + (b - a) * rng.unit()]) {
        let distance = distance(outline, point);
        assert!(whole.contains(point) && (margin..=widest).contains(&distance), "{distance} for a margin of {margin}");
    }
    let Bounds { min, max } = whole.bounds();
    for _ in 0..300 {
        let point = min + Point::new((max.x - min.x) * rng.unit(), (max.y - min.y) * rng.unit());
        let depth = if whole.contains(point) { distance(outline, point) } else { -1.0 };
        let kept = inner.as_ref().is_some_and(|inner| inner.contains(point));
        assert!(if kept { depth >= margin } else { depth <= widest }, "{point:?} at {depth}, for a margin of {margin}");
    }
    inset
}

#[test]
fn straight_walls_move_by_the_margin_itself() {
    let inset = checked_inset(&outline(vec![rectangle(0.0, 0.0, 10.0, 10.0)]), 1.0);
    assert_eq!(inset.vertices().len(), 4);
    assert!(inset.vertices().iter().zip(rectangle(1.0, 1.0, 9.0, 9.0)).all(|(got, want)| got.distance(want) < 1e-12));
}

#[test]
fn a_margin_that_leaves_no_room_gives_nothing_rather_than_a_shape_turned_inside_out() {
    let triangle = outline(vec![ring(&[(0.0, 0.0), (10.0, 0.0), (5.0, 8.0)])]);
    let circle = outline(vec![coast(7, 10.0, &mut Rng::fixed())]);
    for (shape, margin) in [(&triangle, 2.8), (&triangle, 3.9), (&circle, 9.1), (&circle, 9.4), (&circle, 1e15)] {
        assert!(checked_inset(shape, margin).is_empty(), "margin {margin}");
    }
}

#[test]
fn a_gap_closes_when_it_is_narrower_than_twice_the_margin() {
    let rooms = [rectangle(0.0, 0.0, 10.0, 10.0), rectangle(10.0, 4.0, 15.0, 6.0), rectangle(15.0, 0.0, 25.0, 10.0)];
    let rooms = outline(rooms.to_vec());
    assert_eq!([0.99, 1.001].map(|margin| checked_inset(&rooms, margin).rings().count()), [1, 2]);
}

#[test]
fn ragged_holed_and_self_crossing_shapes_keep_within_one_percent() {
    for case in 0..40 {
        let rng = &mut Seed::from_text("inset").stream(case);
        let mut paths = vec![coast([5, 40, 400][rng.below(3)], [2.0, 9.0, 9.99][rng.below(3)], rng)];
        for _ in 0..rng.below(3) {
            paths.push((0..3 + rng.below(6)).map(|_| Point::new(rng.unit() - 0.5, rng.unit() - 0.5) * 15.0).collect());
        }
        let (scale, shift) = [(1.0, 0.0), (1e-6, 0.0), (1e9, 0.0), (1.0, 1e7)][rng.below(4)];
        paths.iter_mut().flatten().for_each(|point| *point = *point * scale + Point::new(shift, -shift));
        let shape = outline(paths);
        for margin in [0.0, 1e-13, 0.01, 0.3, 1.0 + 5.0 * rng.unit()] {
            checked_inset(&shape, margin * scale);
        }
    }
}

#[test]
fn a_dense_forest_of_holes_is_inset_in_stages() {
    let mut paths = vec![rectangle(-30.0, -30.0, 60.0, 60.0)];
    paths.extend(
        (0..900)
            .map(|tree| (f64::from(tree % 30), f64::from(tree / 30)))
            .map(|(x, y)| rectangle(x, y, x + 0.1, y + 0.1)),
    );
    let forest = outline(paths);
    assert_eq!(checked_inset(&forest, 10.0).rings().count(), 2);
    assert!(forest.inset(10.0, &mut Budget::new(50_000_000)).is_ok());
}

#[test]
fn an_inset_stops_when_its_budget_does() {
    let shape = outline(vec![coast(2000, 9.0, &mut Rng::fixed())]);
    assert_eq!(shape.inset(0.5, &mut Budget::new(10_000)), Err(OutlineError::Exhausted(Exhausted::Work)));
}

#[test]
fn rings_that_touch_or_are_slivers_keep_within_one_percent() {
    for case in 0..400 {
        let rng = &mut Seed::from_text("awkward").stream(case);
        let shape = shapes::outline(&random_shape(rng, |point| point));
        if !shape.is_empty() {
            checked_inset(&shape, [0.0, 1e-9, 1e-3, 0.0625, 0.125, 0.1][rng.below(6)]);
        }
    }
}

#[test]
fn an_outset_grows_by_the_margin_and_at_most_one_percent_more() {
    for case in 0..200 {
        let (rng, budget) = (&mut Seed::from_text("outset").stream(case), &mut Budget::unlimited());
        let Ok(shape) = Region::new(shapes::outline(&random_shape(rng, |point| point)), budget) else { continue };
        let margin = [0.0, 1e-9, 1e-3, 0.0625, 0.3, 5.0][rng.below(6)];
        let grown = Region::new(shape.outline().outset(margin, budget).unwrap(), budget).unwrap();
        let widest = 1.01 * margin + 4.0 * grown.bounds().rounding();
        for [a, b] in grown.outline().edges() {
            let point = a + (b - a) * rng.unit();
            let distance = distance(shape.outline(), point);
            assert!(!shape.contains(point) && (margin..=widest).contains(&distance), "{case}: {distance} for {margin}");
        }
        assert!(shape.outline().vertices().iter().all(|&vertex| grown.contains(vertex)), "{case}");
    }
}

fn circle(center: Point, radius: f64, segments: usize) -> Vec<Point> {
    coast(segments, 10.0, &mut Rng::fixed()).into_iter().map(|point| center + point * (radius / 10.0)).collect()
}

#[test]
fn round_obstacles_keep_only_the_vertices_that_one_percent_needs() {
    for (segments, margin, most) in [(128, 0.5, 44), (4096, 0.5, 42), (128, 5.0, 27), (128, 0.01, 128), (8, 0.5, 32)] {
        let wood = outline(vec![rectangle(-20.0, -20.0, 20.0, 20.0), circle(Point::new(0.3, 0.1), 1.0, segments)]);
        let vertices = checked_inset(&wood, margin).vertices().len() - 4;
        assert!(vertices <= most, "{vertices} for {segments} segments and a margin of {margin}");
    }
}

#[test]
fn round_obstacles_that_overlap_keep_within_one_percent() {
    for case in 0..30 {
        let rng = &mut Seed::from_text("copse").stream(case);
        let tree = |_| circle(Point::new(rng.unit(), rng.unit()) * 8.0, 0.3 + rng.unit(), [50, 128, 700][rng.below(3)]);
        let trees = (0..6).map(tree).collect();
        let wood = shapes::outline(&shapes::polygon(rectangle(-5.0, -5.0, 13.0, 13.0), trees));
        checked_inset(&wood, [0.05, 0.5, 2.0][rng.below(3)]);
    }
}

#[test]
fn untangled_curves_are_valid_and_are_what_the_exact_overlay_gives() {
    let (budget, mut outcomes) = (&mut Budget::unlimited(), [0, 0]);
    for case in 0..2000 {
        let rng = &mut Seed::from_text("tangle").stream(case);
        // On a small grid, many curves touch or cross three at a time, or miss that by a rounding error.
        let (steps, turn) = ([7, 40, 1u64 << 40][rng.below(3)], libm::sincos([0.0, 0.7][rng.below(2)]));
        let mut curve = |_| {
            let count = 3 + rng.below(12 * usize::from(steps > 7) + 2);
            let mut axis = || (rng.unit() * steps as f64).floor() / steps as f64;
            let turned = |Point { x, y }| Point::new(x * turn.1 - y * turn.0, x * turn.0 + y * turn.1);
            Vec::from_iter((0..count).map(|_| turned(Point::new(axis(), axis()))))
        };
        let curves = Vec::from_iter((0..1 + case % 3).map(&mut curve));
        let untangled = untangle(&curves, 1e-12, usize::MAX, budget).unwrap();
        outcomes[usize::from(untangled.is_some())] += 1;
        let Some(untangled) = untangled else { continue };
        let rings = Vec::from_iter(untangled.paths().map(<[Point]>::to_vec));
        assert_eq!(Outline::wound_positively(&rings, 0, budget).as_ref(), Ok(&untangled), "{case}");
        let overlaid = Outline::wound_positively(&curves, usize::MAX, budget).unwrap();
        assert_eq!(overlaid.vertices().len(), untangled.vertices().len(), "{case}");
        let is_in_both = |&vertex: &Point| overlaid.vertices().iter().any(|other| other.distance(vertex) < 1e-11);
        assert!(untangled.vertices().iter().all(is_in_both), "{case}");
    }
    assert!(outcomes.iter().all(|&count| count > 300), "{outcomes:?}");
}

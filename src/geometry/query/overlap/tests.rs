//! Shapes against regions, and distances to regions: seeded cases against an oracle, and cases that only touch.

mod oracle;

use std::f64::consts::{FRAC_1_SQRT_2, PI};

use super::QueryShape;
use crate::budget::Budget;
use crate::geometry::tests::oracle::locate;
use crate::geometry::tests::shapes::{self, polygon, rectangle, ring};
use crate::geometry::{Point, Region, Rng, Seed};

/// A scale and an offset.
const PLACES: [(f64, f64); 5] = [(1.0, 0.0), (40.0, -20.0), (1e-9, 0.0), (1e12, -5e11), (4.0, 734e6)];

/// A region of about `scale` across, and a source of points and lengths that often just touch it.
struct Case {
    region: Region,
    rng: Rng,
    scale: f64,
    offset: Point,
}

impl Case {
    /// A vertex of the region, a point of the lattice that many regions are drawn on, or any point near by.
    fn point(&mut self) -> Point {
        let (rng, vertices) = (&mut self.rng, self.region.outline().vertices());
        let unit = match rng.below(12) {
            0 => return vertices[rng.below(vertices.len())],
            1..=7 => Point::new(rng.below(17) as f64, rng.below(17) as f64) * 0.125 - Point::new(0.5, 0.5),
            _ => Point::new(rng.unit(), rng.unit()) * 2.0 - Point::new(0.5, 0.5),
        };
        unit * self.scale + self.offset
    }

    /// A length of the lattice, or the rounded distance from `point` to the boundary, or a double next to that.
    fn radius(&mut self, point: Point) -> f64 {
        let distances = self.region.outline().edges().map(|[a, b]| point.closest_on_segment(a, b).distance(point));
        let touching = distances.fold(f64::INFINITY, f64::min);
        let on_lattice = self.rng.below(5) as f64 * 0.125 * self.scale;
        [touching, touching.next_up(), touching.next_down().max(0.0), on_lattice, 0.0][self.rng.below(5)]
    }

    fn overlaps(&self, shape: &QueryShape) -> bool {
        overlaps(&self.region, shape)
    }
}

/// As a world asks: by the region's box first.
fn overlaps(region: &Region, shape: &QueryShape) -> bool {
    shape.may_meet(region.bounds()) && region.overlaps(shape, &mut Budget::unlimited()).unwrap()
}

fn filled(ring: Vec<Point>) -> QueryShape {
    QueryShape::polygon(ring, &mut Budget::unlimited()).unwrap()
}

fn sector(center: Point, radius: f64, heading: f64, half_angle: f64) -> QueryShape {
    QueryShape::sector(center, radius, unit(heading), unit(half_angle))
}

fn unit(radians: f64) -> Point {
    Point::new(radians.cos(), radians.sin())
}

/// Runs `check` a few times on each of many regions. It must find both answers often.
fn each_case(seed: &str, regions: u64, check: impl Fn(&mut Case) -> Option<bool>) {
    let mut answers = [0; 2];
    for index in 0..regions {
        let mut rng = Seed::from_text(seed).stream(index);
        let (scale, offset) = PLACES[index as usize % PLACES.len()];
        let offset = Point::new(offset, -offset);
        let shape = if index % 7 == 0 {
            // Enough edges for the region to use its index.
            let middle = Point::new(0.5, 0.5) * scale + offset;
            polygon(shapes::star(&mut rng, middle, scale, 70), vec![shapes::star(&mut rng, middle, 0.2 * scale, 9)])
        } else {
            shapes::random_shape(&mut rng, |point| point * scale + offset)
        };
        let Ok(region) = Region::new(shapes::outline(&shape), &mut Budget::unlimited()) else { continue };
        let mut case = Case { region, rng, scale, offset };
        for answer in (0..8).filter_map(|_| check(&mut case)) {
            answers[usize::from(answer)] += 1;
        }
    }
    assert!(answers.iter().all(|&count| count > regions / 2), "{answers:?}");
}

#[test]
fn circles_and_thick_segments_agree_with_the_oracle_to_the_last_bit() {
    each_case("capsules", 200, |case| {
        let from = case.point();
        let (to, radius) = (if case.rng.below(2) == 0 { from } else { case.point() }, case.radius(from));
        let expected = oracle::meets_capsule(case.region.outline(), [from, to], radius);
        let context = format!("{from:?} {to:?} {radius} {:?}", case.region.outline());
        assert_eq!(case.overlaps(&QueryShape::capsule([from, to], radius)), expected, "{context}");
        if from == to {
            assert_eq!(case.overlaps(&QueryShape::circle(from, radius)), expected, "{context}");
        }
        Some(expected)
    });
}

#[test]
fn rectangles_agree_with_the_oracle() {
    each_case("rectangles", 200, |case| {
        let (one, other) = (case.point(), case.point());
        let expected = oracle::meets_polygon(case.region.outline(), &rectangle(one.x, one.y, other.x, other.y));
        let found = case.overlaps(&QueryShape::rect([one, other]));
        assert_eq!(found, expected, "{one:?} {other:?} {:?}", case.region.outline());
        Some(expected)
    });
}

#[test]
fn polygons_agree_with_the_oracle_though_they_cross_themselves() {
    each_case("polygons", 200, |case| {
        let points = match case.rng.below(6) {
            // Enough sides for the polygon to use its index.
            0 => {
                let (center, radius) = (case.point(), case.scale * [0.2, 3.0][case.rng.below(2)]);
                shapes::star(&mut case.rng, center, radius, 70)
            }
            extra => (0..3 + extra / 2).map(|_| case.point()).collect(),
        };
        let expected = oracle::meets_polygon(case.region.outline(), &points);
        assert_eq!(case.overlaps(&filled(points.clone())), expected, "{points:?} {:?}", case.region.outline());
        Some(expected)
    });
}

#[test]
fn a_sector_meets_all_that_a_polygon_inside_it_does_and_no_more_than_one_around_it() {
    each_case("sectors", 150, |case| {
        let (center, radius) = (case.point(), case.scale * (0.1 + case.rng.unit()));
        let (heading, half_angle) = (2.0 * PI * case.rng.unit(), PI * (0.01 + 0.98 * case.rng.unit()));
        let meets_fan = |radius: f64, half_angle: f64| {
            let arc = (-8..=8).map(|step| center + unit(heading + half_angle * f64::from(step) / 8.0) * radius);
            oracle::meets_polygon(case.region.outline(), &Vec::from_iter(arc.chain([center])))
        };
        let found = case.overlaps(&sector(center, radius, heading, half_angle));
        let bound = if found {
            meets_fan(1.03 * radius, half_angle + 1e-3)
        } else {
            meets_fan(0.999 * radius, half_angle - 1e-3)
        };
        assert_eq!(found, bound, "{center:?} {radius} {heading} {half_angle} {:?}", case.region.outline());
        Some(found)
    });
}

#[test]
fn the_closest_point_is_inside_and_nothing_is_closer() {
    each_case("closest", 150, |case| {
        let (point, budget) = (case.point(), &mut Budget::unlimited());
        let (region, outline) = (&case.region, case.region.outline());
        let closest = region.closest(point, f64::INFINITY, budget).unwrap().unwrap();
        let is_inside = locate(outline, point).is_inside();
        assert_eq!(closest.distance == 0.0, is_inside, "{point:?} {outline:?}");

        let rounding = 1e-14 * (case.scale + case.offset.x.abs());
        let reaches = |distance: f64| oracle::meets_capsule(outline, [point; 2], distance);
        assert!(reaches(closest.distance + rounding), "{point:?} {outline:?}");
        assert!(closest.distance < rounding || !reaches(closest.distance - rounding), "{point:?} {outline:?}");
        assert!(closest.distance >= region.bounds().distance_squared(point).sqrt());
        assert!((closest.point.distance(point) - closest.distance).abs() <= f64::MIN_POSITIVE);
        assert!(locate(outline, region.moved_inside(closest, budget).unwrap()).is_inside());

        assert_eq!(region.closest(point, closest.distance, budget), Ok(Some(closest)));
        assert!(is_inside || region.closest(point, closest.distance.next_down(), budget) == Ok(None));
        Some(is_inside)
    });
}

#[test]
fn regions_on_either_side_of_an_edge_are_equally_far_from_beyond_its_end() {
    let [left, right] =
        [-3.0, 3.0].map(|x| shapes::region(&polygon(ring(&[(0.1, 0.7), (0.3, 9.1), (x, 8.0)]), vec![])));
    let closest = |region: &Region| region.closest(Point::new(0.05, -0.3), f64::INFINITY, &mut Budget::unlimited());
    assert_eq!(closest(&left), closest(&right));
    assert_eq!(closest(&left).unwrap().unwrap().point, Point::new(0.1, 0.7));
}

/// Each kind of shape, reaching exactly `reach` from `center` along both axes.
fn every_kind(center: Point, reach: f64) -> [QueryShape; 5] {
    let (across, up) = (Point::new(reach, 0.0), Point::new(0.0, reach));
    [
        QueryShape::circle(center, reach),
        sector(center, reach, 0.0, 3.0),
        QueryShape::capsule([center; 2], reach),
        QueryShape::rect([center - across - up, center + across + up]),
        filled(vec![center + across, center + up, center - across, center - up]),
    ]
}

#[test]
fn a_shape_in_a_hole_counts_once_it_touches_the_rim() {
    let moat = shapes::region(&polygon(rectangle(-9.0, -9.0, 9.0, 9.0), vec![rectangle(-2.0, -2.0, 2.0, 2.0)]));
    for (reach, expected) in [(1.0, false), (2f64.next_down(), false), (2.0, true)] {
        assert_eq!(every_kind(Point::default(), reach).map(|shape| overlaps(&moat, &shape)), [expected; 5], "{reach}");
    }
}

#[test]
fn a_shape_that_holds_a_whole_region_or_one_of_its_islands_counts() {
    let islands = [rectangle(-90.0, 0.0, -89.0, 1.0), rectangle(3.0, 1.0, 4.0, 2.0)];
    for paths in [islands.to_vec(), islands[1..].to_vec()] {
        let region = shapes::region(&crate::geometry::Shape::Paths(paths, crate::geometry::Fill::EvenOdd));
        assert_eq!(every_kind(Point::default(), 20.0).map(|shape| overlaps(&region, &shape)), [true; 5]);
    }
}

#[test]
fn a_circle_touches_a_slanted_edge_at_exactly_its_distance() {
    // The edge's line is 3x + 4y = 25, which is 5 from the origin.
    let region = shapes::region(&polygon(ring(&[(-1.0, 7.0), (7.0, 1.0), (7.0, 7.0)]), vec![]));
    assert!(overlaps(&region, &QueryShape::circle(Point::default(), 5.0)));
    assert!(!overlaps(&region, &QueryShape::circle(Point::default(), 5f64.next_down())));
}

#[test]
fn a_corner_on_either_side_of_a_sector_counts() {
    let quarter = QueryShape::sector(Point::new(1.0, 2.0), 50.0, unit(0.0), Point::new(FRAC_1_SQRT_2, FRAC_1_SQRT_2));
    for (step, side) in (1..30).flat_map(|step| [(f64::from(step), 1.0), (f64::from(step), -1.0)]) {
        let tile = |gap: f64| rectangle(step, 2.0 + side * (step + gap), 1.0 + step, 2.0 + side * (step + 1.0));
        assert!(overlaps(&shapes::region(&polygon(tile(0.0), vec![])), &quarter), "{step} {side}");
        assert!(!overlaps(&shapes::region(&polygon(tile(1e-11), vec![])), &quarter), "{step} {side}");
    }
}

#[test]
fn a_sector_with_no_opening_is_a_segment_that_points_one_way() {
    let ray = sector(Point::default(), 5.0, 0.0, 0.0);
    let at = |x: f64| overlaps(&shapes::region(&polygon(rectangle(x, -1.0, x + 1.0, 1.0), vec![])), &ray);
    assert_eq!([at(-3.0), at(3.0), at(5.0), at(5.1)], [false, true, true, false]);
}

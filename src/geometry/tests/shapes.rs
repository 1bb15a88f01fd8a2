//! Shapes for tests: fixed ones from coordinates, and seeded families of awkward ones.

use std::f64::consts::TAU;

use crate::budget::Budget;
use crate::geometry::{Fill, Outline, Point, Polygon, Region, Rng, Shape};

pub fn ring(coordinates: &[(f64, f64)]) -> Vec<Point> {
    coordinates.iter().map(|&(x, y)| Point::new(x, y)).collect()
}

pub fn rectangle(left: f64, bottom: f64, right: f64, top: f64) -> Vec<Point> {
    ring(&[(left, bottom), (right, bottom), (right, top), (left, top)])
}

pub fn polygon(outer: Vec<Point>, holes: Vec<Vec<Point>>) -> Shape {
    Shape::Polygons(vec![Polygon { outer, holes }])
}

pub fn outline(shape: &Shape) -> Outline {
    Outline::repair(shape, usize::MAX, &mut Budget::unlimited()).unwrap().0
}

pub fn region(shape: &Shape) -> Region {
    Region::new(outline(shape), &mut Budget::unlimited()).unwrap()
}

/// A simple, spiky ring within `radius` of `center`.
pub fn star(rng: &mut Rng, center: Point, radius: f64, count: usize) -> Vec<Point> {
    let vertex = |index| {
        let (sin, cos) = libm::sincos(TAU * index as f64 / count as f64);
        center + Point::new(cos, sin) * (radius * (0.2 + 0.8 * rng.unit()))
    };
    (0..count).map(vertex).collect()
}

fn random_ring(rng: &mut Rng, family: usize) -> Vec<Point> {
    let count = 3 + rng.below(12);
    let mut on_lattice = |lines: usize, spacing: f64| -> Vec<Point> {
        (0..count).map(|_| Point::new(rng.below(lines) as f64, rng.below(lines) as f64) * spacing).collect()
    };
    match family {
        // Small lattices are full of repeats, spikes, overlaps, touches and three lines through one point.
        0 => on_lattice(3, 0.5),
        1 => on_lattice(5, 0.25),
        // Tenths are not doubles, so those coincidences become near misses.
        2 => on_lattice(6, 0.1),
        3 => on_lattice(1 << 50, 1.0 / (1u64 << 50) as f64),
        4 => {
            let corners = on_lattice(9, 0.125);
            rectangle(corners[0].x, corners[0].y, corners[1].x, corners[1].y)
        }
        _ => {
            // Rings of very different sizes crowd detail into single cells.
            let (center, radius) = (Point::new(rng.unit(), rng.unit()), [0.5, 0.1, 1e-3, 1e-7][rng.below(4)]);
            star(rng, center, radius, 3 * count)
        }
    }
}

/// One of many shapes in about the unit square, moved by `place`. It may have no area.
pub fn random_shape(rng: &mut Rng, place: impl Fn(Point) -> Point) -> Shape {
    let (family, form) = (rng.below(7), rng.below(5));
    let mut rings = |least: usize| -> Vec<Vec<Point>> {
        (0..least + rng.below(3)).map(|_| random_ring(rng, family).into_iter().map(&place).collect()).collect()
    };
    match form {
        0 => Shape::Paths(rings(1), Fill::EvenOdd),
        1 => Shape::Paths(rings(1), Fill::NonZero),
        2 => Shape::Polygons(rings(1).into_iter().map(|outer| Polygon { outer, holes: rings(0) }).collect()),
        3 => polygon(rings(1).remove(0), rings(1)),
        _ => polygon(rings(1).remove(0), Vec::new()),
    }
}

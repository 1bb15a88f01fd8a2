//! Plain loops over rational arithmetic, sharing no code with what they check.

use std::cmp::Ordering;

use num_rational::BigRational;
use num_traits::Zero;

use crate::geometry::{Fill, Location, Outline, Point, Shape};

fn exact(value: f64) -> BigRational {
    BigRational::from_float(value).unwrap()
}

/// Twice the signed area of a triangle.
pub fn determinant(a: Point, b: Point, c: Point) -> BigRational {
    let [ax, ay, bx, by, cx, cy] = [a.x, a.y, b.x, b.y, c.x, c.y].map(exact);
    (bx - &ax) * (cy - &ay) - (by - ay) * (cx - ax)
}

pub fn side(a: Point, b: Point, c: Point) -> Ordering {
    // Denominators are powers of two, so the largest is a common one.
    let values = [a.x, a.y, b.x, b.y, c.x, c.y].map(exact);
    let bits = values.iter().map(|value| value.denom().bits()).max().unwrap();
    let [ax, ay, bx, by, cx, cy] = values.map(|value| value.numer() << (bits - value.denom().bits()));
    ((bx - &ax) * (cy - &ay)).cmp(&((by - ay) * (cx - ax)))
}

/// Twice the area that the rings enclose, by the shoelace formula.
pub fn doubled_area(outline: &Outline) -> BigRational {
    outline.edges().fold(BigRational::zero(), |sum, [a, b]| sum + determinant(Point::default(), a, b))
}

/// How often `ring` winds around `point`, or `None` if the point is on it.
pub fn winding(ring: &[Point], point: Point) -> Option<i32> {
    let mut winding = 0;
    for (index, &a) in ring.iter().enumerate() {
        let b = ring[(index + 1) % ring.len()];
        if point.y < a.y.min(b.y) || point.y > a.y.max(b.y) || point.x > a.x.max(b.x) {
            continue;
        }
        match side(a, b, point) {
            Ordering::Equal if point.x >= a.x.min(b.x) => return None,
            Ordering::Greater if a.y <= point.y && point.y < b.y => winding += 1,
            Ordering::Less if b.y <= point.y && point.y < a.y => winding -= 1,
            _ => {}
        }
    }
    Some(winding)
}

pub fn locate(outline: &Outline, point: Point) -> Location {
    match outline.rings().map(|ring| winding(ring.points, point)).sum::<Option<i32>>() {
        None => Location::Boundary,
        Some(0) => Location::Exterior,
        Some(1) => Location::Interior,
        Some(other) => panic!("the outline winds {other} times around {point:?}"),
    }
}

/// Whether the shape as drawn holds `point`, or `None` if the point is on one of its rings.
pub fn shape_holds(shape: &Shape, point: Point) -> Option<bool> {
    match shape {
        Shape::Paths(paths, fill) => {
            let total = paths.iter().map(|path| winding(path, point)).sum::<Option<i32>>()?;
            Some(if *fill == Fill::EvenOdd { total % 2 != 0 } else { total != 0 })
        }
        Shape::Polygons(polygons) => polygons.iter().try_fold(false, |held, polygon| {
            let in_hole =
                polygon.holes.iter().try_fold(false, |found, hole| Some(found | (winding(hole, point)? != 0)))?;
            Some(held | (winding(&polygon.outer, point)? != 0 && !in_hole))
        }),
    }
}

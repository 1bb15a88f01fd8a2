//! The 3D shapes of physics engines, and the zone that each becomes: its shadow on the ground, with its heights.

mod shell;

use std::rc::Rc;

use super::affine::Affine;
use super::collector::Collector;
use super::drawing::{Drawing, HeightKind, Heights};
use super::fence;
use super::figure::{Figure, OUT_OF_RANGE};
use super::merge::{self, Union, counter_clockwise, signed_area};
use super::refusal::Reason;
use super::space::{Affine3, Vector, dot, is_in_range, on_ground};
use crate::error::Result;
use crate::geometry::{Bounds, Face, Point, orient};
use crate::zone::FillRule;

/// Engines save single precision, so a shape that leans by less than this fraction of its size is upright.
const UPRIGHT: f64 = 1e-5;

#[derive(Clone, Debug)]
pub enum Volume {
    /// The convex hull of some points.
    Hull(Vec<Vector>),
    /// All within `radius` of the segment from `-end` to `end`. With no length, it is a sphere.
    Capsule { end: Vector, radius: f64 },
    /// Along y.
    Cylinder { radius: f64, height: f64 },
    /// A polygon in x and y, extruded by half of `depth` each way along z.
    Prism { ring: Vec<Point>, depth: f64 },
    /// Three corners for each of any triangles.
    Concave(Rc<[Vector]>),
}

/// A volume in its level.
#[derive(Clone)]
pub struct Piece {
    pub volume: Volume,
    pub map: Affine3,
    /// Of its shadow.
    pub bounds: Bounds,
}

impl Volume {
    pub fn cuboid(size: Vector) -> Self {
        let corner = |bits: usize| [0, 1, 2].map(|axis| size[axis] * if bits >> axis & 1 == 1 { 0.5 } else { -0.5 });
        Self::Hull((0..8).map(corner).collect())
    }

    pub fn sphere(radius: f64) -> Self {
        Self::Capsule { end: [0.0; 3], radius }
    }

    /// `length` is between the centres of its two ends.
    pub fn capsule(axis: usize, length: f64, radius: f64) -> Self {
        Self::Capsule { end: [0, 1, 2].map(|other| if other == axis { length.max(0.0) / 2.0 } else { 0.0 }), radius }
    }

    /// What `point_radius` makes of a point in space: a circle that reaches as far above and below it.
    pub fn around_point(point: Vector, radius: f64, out: &mut Collector) -> Result<Result<Drawing, Reason>> {
        Self::Cylinder { radius, height: radius * 2.0 }.shadow(&Affine3::shift(point), out)
    }

    /// Its shadow, once `map` has placed it in the level.
    pub fn shadow(&self, map: &Affine3, out: &mut Collector) -> Result<Result<Drawing, Reason>> {
        let corners: Vec<Vector> = self.corners().into_iter().map(|corner| map.apply(corner)).collect();
        out.spend(corners.len() * 64)?;
        if !corners.iter().chain(&map.axes).all(is_in_range) {
            return Ok(Err(OUT_OF_RANGE.into()));
        }
        let mut min = corners.iter().map(|corner| corner[1]).fold(f64::INFINITY, f64::min);
        let mut max = corners.iter().map(|corner| corner[1]).fold(f64::NEG_INFINITY, f64::max);
        let flat: Vec<Point> = corners.iter().copied().map(on_ground).collect();
        let slack = UPRIGHT * (max - min + Bounds::around(flat.iter().copied()).size().distance(Point::default()));
        // Of a prism, the first half of the corners is one end, and the second half the other.
        let (one_end, other_end) = flat.split_at(flat.len() / 2);
        let ends_coincide = one_end.iter().zip(other_end).all(|(a, b)| a.distance(*b) <= slack);
        let is_level = corners.iter().all(|corner| corner[1] - min <= slack || max - corner[1] <= slack);

        let (figure, is_exact) = match self {
            Self::Capsule { radius, .. } => {
                let rise = radius.abs() * dot(row(map, 1), row(map, 1)).sqrt();
                (min, max) = (min - rise, max + rise);
                (capsule_shadow(&flat, *radius, map), false)
            }
            Self::Cylinder { radius, .. } if ends_coincide => {
                let [x, _, z] = map.axes.map(on_ground);
                let flat_map = Affine { x, y: z, origin: on_ground(map.origin) };
                (Figure::circle(Point::default(), *radius).placed(&flat_map), is_level)
            }
            Self::Prism { .. } if ends_coincide => (Figure::ring(one_end.to_vec()), is_level),
            Self::Prism { .. } => (prism_shadow(one_end, other_end, out)?, false),
            Self::Concave(corners) => (concave_shadow(&shell::of_triangles(corners, map), out)?, max - min <= slack),
            Self::Cylinder { .. } | Self::Hull(_) => {
                let hull = convex_hull(flat.clone());
                let fills_shadow = |height: f64| {
                    let face = corners.iter().filter(|corner| (corner[1] - height).abs() <= slack);
                    signed_area(&convex_hull(face.copied().map(on_ground).collect())) >= signed_area(&hull) * 0.999
                };
                let is_exact = fills_shadow(min) && fills_shadow(max);
                (Figure::ring(hull), is_exact)
            }
        };
        if !is_in_range(&[min, max, 0.0]) {
            return Ok(Err(OUT_OF_RANGE.into()));
        }
        let kind = if is_exact { HeightKind::Exact } else { HeightKind::Enclosing };
        let pieces = vec![Piece { volume: self.clone(), map: *map, bounds: figure.bounds() }];
        out.hold(size_of::<Piece>() + size_of_val(&corners[..]))?;
        // Adding zero turns -0 into 0.
        let heights = Some(Heights { min: min + 0.0, max: max + 0.0, kind, pieces });
        Ok(Ok(Drawing { heights, ..Drawing::new(figure.placed(&Affine::IDENTITY)) }))
    }

    /// The points whose hull it is, or of a capsule the centres of its ends.
    fn corners(&self) -> Vec<Vector> {
        let both_ends = |ring: &[Point], length: f64, corner: fn(Point, f64) -> Vector| {
            [-0.5, 0.5].into_iter().flat_map(|end| ring.iter().map(move |&point| corner(point, end * length))).collect()
        };
        match self {
            Self::Hull(points) => points.clone(),
            Self::Concave(corners) => corners.to_vec(),
            Self::Capsule { end, .. } => vec![end.map(|part| -part), *end],
            Self::Cylinder { radius, height } => {
                let rim = Figure::circle(Point::default(), *radius).into_rings().concat();
                both_ends(&rim, *height, |point, y| [point.x, y, point.y])
            }
            Self::Prism { ring, depth } => both_ends(ring, *depth, |point, z| [point.x, point.y, z]),
        }
    }
}

fn row(map: &Affine3, index: usize) -> Vector {
    map.axes.map(|axis| axis[index])
}

/// A ball's shadow is an ellipse: a circle under the Cholesky factor of the map's Gram matrix on the ground.
fn capsule_shadow(ends: &[Point], radius: f64, map: &Affine3) -> Figure {
    let (along_x, along_z) = (row(map, 0), row(map, 2));
    let width = dot(along_x, along_x).sqrt();
    let lean = if width > 0.0 { dot(along_x, along_z) / width } else { 0.0 };
    let depth = (dot(along_z, along_z) - lean * lean).max(0.0).sqrt();
    let ellipse = |&origin: &Point| {
        let flat_map = Affine { x: Point::new(width, lean), y: Point::new(0.0, depth), origin };
        Figure::circle(Point::default(), radius).placed(&flat_map)
    };
    match ends {
        [one, other] if one.distance(*other) <= UPRIGHT * radius * width => ellipse(&((*one + *other) * 0.5)),
        [one, ..] if ellipse(one).fault().is_some() => ellipse(one),
        _ => Figure::ring(convex_hull(ends.iter().flat_map(|end| ellipse(end).into_rings().concat()).collect())),
    }
}

/// The union of the shadows of both ends and of every side.
fn prism_shadow(one_end: &[Point], other_end: &[Point], out: &mut Collector) -> Result<Figure> {
    let side = |index: usize| {
        let next = (index + 1) % one_end.len();
        vec![one_end[index], one_end[next], other_end[next], other_end[index]]
    };
    let faces = (0..one_end.len()).map(side).chain([one_end.to_vec(), other_end.to_vec()]);
    Ok(Figure::Paths(merge::union(faces.map(Figure::ring), out)?, FillRule::NonZero))
}

/// The union of the faces that look one way, up or down, whichever cover more. If all are upright, it is a fence.
fn concave_shadow(faces: &[Face], out: &mut Collector) -> Result<Figure> {
    let cover = |sign: f64| faces.iter().map(|face| (face.area() * sign).max(0.0)).sum::<f64>();
    let sign = if cover(-1.0) > cover(1.0) * (1.0 + UPRIGHT) { -1.0 } else { 1.0 };
    let size = Bounds::around(faces.iter().flat_map(Face::corners)).size();
    if cover(sign) <= UPRIGHT * size.dot(size) {
        let sides = faces.iter().flat_map(|face| fence::around(Figure::ring(face.corners().into())));
        return fence::figure(&Vec::from_iter(sides), fence::IN_METRES, out);
    }
    let mut union = Union::default();
    for face in faces.iter().filter(|face| face.area() * sign > 0.0) {
        union.add(&counter_clockwise(face.corners().into()), Point::default(), out)?;
    }
    Ok(Figure::Paths(merge::corners_of(&union.into_outline(out)?), FillRule::NonZero))
}

/// Counter-clockwise, by Andrew's monotone chain ("Another efficient algorithm for convex hulls in two dimensions", 1979).
fn convex_hull(mut points: Vec<Point>) -> Vec<Point> {
    points.iter_mut().for_each(|point| *point = *point + Point::default());
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut hull = Vec::new();
    for _lower_then_upper in 0..2 {
        let start = hull.len();
        for &point in &points {
            while matches!(hull[start..], [.., a, b] if orient(a, b, point).is_le()) {
                hull.pop();
            }
            hull.push(point);
        }
        // The last point of one half is the first of the other.
        hull.pop();
        points.reverse();
    }
    hull
}

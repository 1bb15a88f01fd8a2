//! The outlines that benchmarks run on, and seeded points around them.

use std::f64::consts::TAU;

use anyhow::{Context, Result};
use serde_json::Value;
use zonekeeper::geometry::{Bounds, Budget, Outline, Point, Polygon, Region, Shape};

/// One open ring, with the name that the table gives it.
pub struct Named {
    pub name: &'static str,
    pub ring: Vec<Point>,
}

/// The five real outlines, from the smallest to Brazil.
pub fn real_outlines() -> Result<Vec<Named>> {
    let corpus = std::env::var("ZONEKEEPER_CORPUS").context("set ZONEKEEPER_CORPUS to the folder of test data")?;
    let read = |(file, name)| {
        let path = format!("{corpus}/polygons/tg/{file}.geojson");
        let mut polygon: Value = serde_json::from_slice(&std::fs::read(&path).context(path)?)?;
        let closed: Vec<[f64; 2]> = serde_json::from_value(polygon["coordinates"][0].take())?;
        Ok(Named { name, ring: closed[1..].iter().map(|&[x, y]| Point::new(x, y)).collect() })
    };
    let files =
        [("ri", "Rhode Island"), ("bc", "British Columbia"), ("az", "Arizona"), ("tx", "Texas"), ("br", "Brazil")];
    files.into_iter().map(read).collect()
}

/// A ring of `count` vertices at even angles, each at the distance that `radius` gives for its angle.
pub fn polar(center: Point, count: usize, mut radius: impl FnMut(f64) -> f64) -> Vec<Point> {
    let angles = (0..count).map(|index| TAU * index as f64 / count as f64);
    angles.map(|angle| center + Point::new(angle.cos(), angle.sin()) * radius(angle)).collect()
}

/// Jagged rings of 32 vertices, with radii of 20 to 70, centred anywhere in `bounds`.
pub fn scattered_rings(random: &mut Random, bounds: Bounds, count: usize) -> Vec<Vec<Point>> {
    let ring = |_| {
        let (center, radius) = (random.point_in(bounds), 20.0 + 50.0 * random.unit());
        polar(center, 32, |_| radius * (0.6 + 0.4 * random.unit()))
    };
    (0..count).map(ring).collect()
}

/// Ten turns of a band that fills under a hundredth of its bounds, in 2,000 vertices.
pub fn thin_spiral() -> Vec<Point> {
    let side = |offset: f64| {
        let angles = (0..1000).map(|index| f64::from(index) * TAU / 100.0);
        angles.map(move |angle| Point::new(angle.cos(), angle.sin()) * (1.0 + angle / TAU + offset))
    };
    side(0.01).chain(side(0.0).rev()).collect()
}

pub fn region(ring: &[Point]) -> Result<Region> {
    let shape = Shape::Polygons(vec![Polygon { outer: ring.to_vec(), holes: Vec::new() }]);
    let budget = &mut Budget::unlimited();
    Ok(Region::new(Outline::repair(&shape, usize::MAX, budget)?.0, budget)?)
}

/// Points as a JSON array of pairs.
pub fn to_json(points: &[Point]) -> Value {
    points.iter().map(|point| Value::from([point.x, point.y])).collect()
}

/// A small seeded generator (wyrand), for inputs and for peers that need one.
pub struct Random(pub u64);

impl Random {
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0xa076_1d64_78bd_642f);
        let product = u128::from(self.0) * u128::from(self.0 ^ 0xe703_7ed1_a0b4_28db);
        (product >> 64) as u64 ^ product as u64
    }

    /// Uniform from 0 up to 1.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn point_in(&mut self, bounds: Bounds) -> Point {
        bounds.min + Point::new(bounds.size().x * self.unit(), bounds.size().y * self.unit())
    }

    pub fn points_in(&mut self, bounds: Bounds, count: usize) -> Vec<Point> {
        (0..count).map(|_| self.point_in(bounds)).collect()
    }
}

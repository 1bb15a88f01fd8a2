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

pub fn corpus_file(name: &str) -> Result<Value> {
    let corpus = std::env::var("ZONEKEEPER_CORPUS").context("set ZONEKEEPER_CORPUS to the folder of test data")?;
    let path = format!("{corpus}/{name}");
    Ok(serde_json::from_slice(&std::fs::read(&path).context(path)?)?)
}

/// The 300 countries, states, towns and districts of the corpus as GeoJSON features, repeated under new ids.
pub fn real_features(count: usize) -> Result<Vec<Value>> {
    let mut features = Vec::new();
    for file in
        ["africa", "austria-states", "henderson", "milwaukee", "north-carolina-cities", "six-counties-three-null"]
    {
        let listed: Vec<Value> =
            serde_json::from_value(corpus_file(&format!("geojson/{file}.geojson"))?["features"].take())?;
        features.extend(listed.into_iter().filter(|feature| !feature["geometry"].is_null()));
    }
    let mut features = Vec::from_iter(features.into_iter().cycle().take(count));
    features.iter_mut().enumerate().for_each(|(at, feature)| feature["id"] = format!("outline-{at}").into());
    Ok(features)
}

/// The five real outlines, from the smallest to Brazil.
pub fn real_outlines() -> Result<Vec<Named>> {
    let read = |(file, name)| {
        let mut polygon = corpus_file(&format!("polygons/tg/{file}.geojson"))?;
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

/// As a game prints it with three decimals.
pub fn to_thousandths(point: Point) -> Point {
    Point::new((point.x * 1000.0).round() / 1000.0, (point.y * 1000.0).round() / 1000.0)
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

//! What a sample should be, worked out by plain loops that share nothing with the server.

use std::f64::consts::TAU;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

pub type Xy = [f64; 2];

pub struct Random(Xoshiro256PlusPlus);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.0.random::<f64>()
    }

    pub fn point(&mut self, [low, high]: [Xy; 2]) -> Xy {
        [self.between(low[0], high[0]), self.between(low[1], high[1])]
    }

    /// A simple ring whose vertices are between `least` and `most` from `center`.
    pub fn star(&mut self, center: Xy, least: f64, most: f64, vertices: u32) -> Vec<Xy> {
        let turns = (0..vertices).map(|index| f64::from(index) / f64::from(vertices));
        turns.map(|turn| polar(center, self.between(least, most), turn)).collect()
    }
}

pub fn polar([x, y]: Xy, radius: f64, turn: f64) -> Xy {
    [x + radius * (TAU * turn).cos(), y + radius * (TAU * turn).sin()]
}

pub fn rectangle(left: f64, bottom: f64, right: f64, top: f64) -> Vec<Xy> {
    vec![[left, bottom], [right, bottom], [right, top], [left, top]]
}

pub fn distance(a: Xy, b: Xy) -> f64 {
    ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)).sqrt()
}

/// The distance to the nearest edge of `rings`: positive inside them, by the even-odd rule, and negative outside.
pub fn depth(rings: &[Vec<Xy>], [x, y]: Xy) -> f64 {
    let (mut nearest, mut sign) = (f64::INFINITY, -1.0);
    for (&[ax, ay], &[bx, by]) in rings.iter().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1))) {
        let (dx, dy) = (bx - ax, by - ay);
        let along = (((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy)).clamp(0.0, 1.0);
        nearest = nearest.min(distance([x, y], [ax + along * dx, ay + along * dy]));
        if (ay > y) != (by > y) && x < ax + (y - ay) / dy * dx {
            sign = -sign;
        }
    }
    sign * nearest
}

/// A zone and the constraints on it.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub rings: Vec<Vec<Xy>>,
    pub excluded: Vec<Vec<Xy>>,
    pub margin: f64,
    pub near: Option<(Xy, f64)>,
    pub avoid: Vec<(Xy, f64)>,
}

impl Scene {
    /// The definitions of `zone` and of the excluded zones, which have the tag `out`.
    pub fn zones(&self, world: &str) -> Vec<Value> {
        let excluded = self.excluded.iter().map(|ring| json!({"polygon": ring, "tags": ["out"], "world": world}));
        excluded.chain([json!({"id": "zone", "paths": self.rings, "world": world})]).collect()
    }

    pub fn request(&self, n: usize, seed: &str) -> Value {
        let avoid: Vec<_> =
            self.avoid.iter().map(|(point, radius)| json!({"point": point, "radius": radius})).collect();
        let (near, radius) = self.near.unzip();
        json!({"n": n, "seed": seed, "exclude_tag": "out", "margin": self.margin, "near": near, "radius": radius, "avoid": avoid})
    }

    /// How far `point` is from breaking a constraint, or a negative number if it breaks one.
    pub fn slack(&self, point: Xy) -> f64 {
        let outside_excluded = self.excluded.chunks(1).map(|ring| -depth(ring, point));
        let walls = outside_excluded.fold(depth(&self.rings, point), f64::min) - self.margin;
        let near = self.near.iter().map(|&(center, radius)| radius - distance(center, point));
        let avoid = self.avoid.iter().map(|&(center, radius)| distance(center, point) - radius);
        near.chain(avoid).fold(walls, f64::min)
    }

    /// Those of endless uniform points in `window` that break no constraint.
    pub fn by_rejection(&self, window: [Xy; 2], mut random: Random) -> impl Iterator<Item = Xy> {
        std::iter::repeat_with(move || random.point(window)).filter(|&point| self.slack(point) >= 0.0)
    }
}

pub fn points_of(reply: &Value) -> Vec<Xy> {
    let xy = |point: &Value| ["x", "y"].map(|axis| point[axis].as_f64().unwrap());
    reply["points"].as_array().unwrap().iter().map(xy).collect()
}

pub fn unpack(bytes: &[u8]) -> Vec<Xy> {
    let numbers: Vec<f64> = bytes.as_chunks().0.iter().copied().map(f64::from_le_bytes).collect();
    assert_eq!(bytes.len() % 16, 0);
    numbers.as_chunks().0.to_vec()
}

/// The least distance between two of `points`.
pub fn closest_pair(points: &[Xy]) -> f64 {
    let pairs = points.iter().enumerate().flat_map(|(index, &a)| points[..index].iter().map(move |&b| distance(a, b)));
    pairs.fold(f64::INFINITY, f64::min)
}

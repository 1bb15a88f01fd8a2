//! The worlds that every interface is timed on. No other suite has their shapes, and nothing is tuned to them.

use anyhow::{Context, Result};
use serde_json::{Value, json};
use zonekeeper::geometry::{Bounds, Point};

use crate::harness::shapes::{self, Random};

/// Everything lies in a square of this side.
pub const SIDE: f64 = 1000.0;

pub struct Level {
    pub size: &'static str,
    /// Its zones: `ground`, `open` which is that less the rocks, the mesh `hills`, `zone-0` and so on, and some links.
    pub file: String,
    /// How many zones are strewn over it.
    pub zones: usize,
    /// How many points a request has.
    pub points: usize,
    /// The outer ring of its ground.
    pub shore: Vec<Point>,
}

impl Level {
    pub fn small() -> Result<Self> {
        Self::new("small", "dude", 20, 10)
    }

    pub fn large() -> Result<Self> {
        Self::new("large", "water-huge2", 2000, 10_000)
    }

    /// The ground is a polygon from the tests of mapbox/earcut, and the zones are real outlines.
    fn new(size: &'static str, ground: &str, zones: usize, points: usize) -> Result<Self> {
        let mut random = Random(11);
        let ground = fitted(&shapes::corpus_file(&format!("polygons/earcut/{ground}.json"))?, Point::default(), SIDE)?;
        let paths = Value::from_iter(ground.iter().map(|ring| shapes::to_json(ring)));
        let steps = json!([{"add": "ground"}, {"subtract_tag": "rock"}]);
        let mut all =
            vec![json!({"id": "ground", "paths": paths}), json!({"id": "open", "compose": steps}), hills(zones)];

        let features = shapes::real_features(zones)?;
        let outlines = features.iter().filter_map(|feature| feature["geometry"]["coordinates"][0].get(0));
        for (at, outline) in outlines.filter(|ring| ring[0].is_array()).cycle().take(zones).enumerate() {
            let width = SIDE / (zones as f64).sqrt() * (0.2 + random.unit());
            let ring = fitted(&json!([outline]), place(&mut random), width)?.remove(0);
            let tags = [(10, "rock"), (40, "swamp")].map(|(one_in, tag)| (at % one_in == one_in / 10).then_some(tag));
            let tags = Vec::from_iter(tags.into_iter().flatten());
            all.push(json!({"id": format!("zone-{at}"), "polygon": shapes::to_json(&ring), "tags": tags}));
        }
        for at in 0..zones / 10 {
            let from = place(&mut random);
            all.push(
                json!({"id": format!("link-{at}"), "link": {"from": [from.x, from.y], "to": [from.x + 20.0, from.y]}}),
            );
        }
        let shore = ground.into_iter().next().context("no ground")?;
        Ok(Self { size, file: json!({"zones": all}).to_string(), zones, points, shore })
    }
}

/// Anywhere in the square.
pub fn place(random: &mut Random) -> Point {
    as_floats(random.point_in(Bounds { min: Point::default(), max: Point::new(SIDE, SIDE) }))
}

/// With the digits that an engine prints for a float.
fn as_floats(point: Point) -> Point {
    let [x, y] = [point.x, point.y].map(|value| (value as f32).to_string().parse().unwrap_or(value));
    Point::new(x, y)
}

/// The `rings`, stretched to fill a square.
fn fitted(rings: &Value, corner: Point, side: f64) -> Result<Vec<Vec<Point>>> {
    let rings: Vec<Vec<Vec<f64>>> = serde_json::from_value(rings.clone())?;
    let extreme = |pick: fn(f64, f64) -> f64| {
        let [x, y] = [0, 1].map(|axis| rings.iter().flatten().map(|xy| xy[axis]).fold(f64::NAN, pick));
        Point::new(x, y)
    };
    let (min, size) = (extreme(f64::min), extreme(f64::max) - extreme(f64::min));
    let fit = |xy: &Vec<f64>| as_floats(corner + Point::new((xy[0] - min.x) / size.x, (xy[1] - min.y) / size.y) * side);
    Ok(rings.iter().map(|ring| ring.iter().map(fit).collect()).collect())
}

/// A rolling mesh over the whole square, of about so many cells.
fn hills(cells: usize) -> Value {
    let across = cells.isqrt();
    let vertex = |at: usize| {
        let [x, y] = [at % (across + 1), at / (across + 1)].map(|line| line as f64 * SIDE / across as f64);
        json!([x, y, (10.0 * (x / 90.0).sin() * (y / 70.0).cos()).round()])
    };
    let corners = (0..across * across).map(|cell| cell + cell / across);
    let triangles = corners.flat_map(|at| [at, at + 1, at + across + 2, at, at + across + 2, at + across + 1]);
    let vertices = Value::from_iter((0..(across + 1).pow(2)).map(vertex));
    json!({"id": "hills", "mesh": {"vertices": vertices, "triangles": Value::from_iter(triangles)}})
}

//! Meshes: ground with heights, which may lie over itself. Height is `y`.

mod building;
mod corpus;
mod properties;
mod refusals;
mod tower;
mod untidy;

use serde_json::{Value, json};

use crate::harness::{TestApp, number};

pub type Point = [f64; 3];

/// A zone of four-sided faces, each with vertices of its own.
fn mesh_of(faces: &[[Point; 4]]) -> Value {
    let triangles = (0..faces.len()).flat_map(|face| [0, 1, 2, 0, 2, 3].map(|corner| 4 * face + corner));
    json!({"plane": "xz", "mesh": {"vertices": faces.concat(), "triangles": Vec::from_iter(triangles)}})
}

/// A rectangle between two corners. Its height changes along x.
fn deck([x, y, z]: [i32; 3], [to_x, to_y, to_z]: [i32; 3]) -> [Point; 4] {
    [[x, y, z], [to_x, to_y, z], [to_x, to_y, to_z], [x, y, to_z]].map(|corner| corner.map(f64::from))
}

pub fn point(value: &Value) -> Point {
    ["x", "y", "z"].map(|axis| number(&value[axis]))
}

pub fn points(reply: &Value) -> Vec<Point> {
    reply["points"].as_array().unwrap_or_else(|| panic!("{reply} has no points")).iter().map(point).collect()
}

fn distance(from: Point, to: Point) -> f64 {
    (0..3).map(|axis| (to[axis] - from[axis]).powi(2)).sum::<f64>().sqrt()
}

#[track_caller]
fn assert_near(found: &Value, expected: f64) {
    assert!((number(found) - expected).abs() < 1e-3, "{found} is not {expected}");
}

/// The results of `route` for each start and goal. `options` is the rest of the body.
fn trips(app: &TestApp, route: &str, trips: &[[Point; 2]], mut options: Value) -> Vec<Value> {
    options["queries"] = trips.iter().map(|[from, to]| json!({"from": from, "to": to})).collect();
    app.post(route, &options).expect(200)["results"].as_array().unwrap().clone()
}

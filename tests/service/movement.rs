//! Moving inside a zone. The geometry has its own property tests; these hold the routes to their contract.

mod across_zones;
mod avoid;
mod batches;
mod ends;
mod forests;
mod heights;
mod refusals;
mod single;
mod slopes;

use serde_json::{Value, json};

use crate::harness::{TestApp, number};

/// A 20 by 10 yard with a shed from (8, 1) to (12, 7), and a pond that covers the gap of 3 above the shed.
fn yard(flags: &[&str]) -> TestApp {
    let app = TestApp::with_flags(flags);
    let shed = json!([[8, 1], [12, 1], [12, 7], [8, 7]]);
    app.put("/zones/yard", &json!({"polygon": [[0, 0], [20, 0], [20, 10], [0, 10]], "holes": [shed]})).expect(201);
    app.put("/zones/pond", &json!({"rect": {"min": [9, 6], "max": [11, 12]}, "tags": ["water"]})).expect(201);
    app
}

fn xy(point: &Value) -> [f64; 2] {
    ["x", "y"].map(|axis| point[axis].as_f64().unwrap_or_else(|| panic!("no {axis} in {point}")))
}

fn points(reply: &Value) -> Vec<[f64; 2]> {
    reply["points"].as_array().unwrap_or_else(|| panic!("no points in {reply}")).iter().map(xy).collect()
}

#[track_caller]
fn assert_near(value: &Value, expected: f64) {
    assert!((number(value) - expected).abs() < 1e-9, "{value} is not {expected}");
}

#[test]
fn a_step_at_exactly_the_margin_from_a_wall_slides() {
    let app = TestApp::start();
    let hole = [[4, 4], [6, 4], [6, 6], [4, 6]];
    app.post("/zones", &json!({"id": "room", "polygon": [[0, 0], [10, 0], [10, 10], [0, 10]], "holes": [hole]}))
        .expect(201);
    let cast = |[from_x, from_y, to_x, to_y]: [f64; 4]| {
        app.get(&format!("/zones/room/raycast?margin=1&from_x={from_x}&from_y={from_y}&to_x={to_x}&to_y={to_y}"))
            .expect(200)
    };
    for step in [[1.0, 2.0, 1.0, 8.0], [8.0, 9.0, 2.0, 9.0], [3.0, 2.0, 3.0, 8.0], [7.0, 2.0, 7.0, 8.0]] {
        let reply = cast(step);
        let [x, y] = xy(&reply["point"]);
        assert!(reply["hit"] == false && (x - step[2]).hypot(y - step[3]) < 1e-9, "{step:?}: {reply}");
    }
    let to_the_end = cast([1.0, 2.0, 1.0, 12.0]);
    assert!((to_the_end["fraction"].as_f64().unwrap() - 0.7).abs() < 1e-9, "{to_the_end}");
    assert_eq!(cast([3.001, 2.0, 3.001, 8.0])["hit"], true);
}

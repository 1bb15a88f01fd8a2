//! Moving inside a zone. The geometry has its own property tests; these hold the routes to their contract.

mod batches;
mod refusals;
mod single;

use serde_json::{Value, json};

use crate::harness::TestApp;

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

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

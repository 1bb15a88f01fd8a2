//! Links and costs: ladders, teleporters, roads and swamps.

mod costs;
mod links;
mod oracle;

use serde_json::{Value, json};

use crate::harness::{TestApp, app_with, number};
use crate::sample::oracle::{Random, Xy, points_of, rectangle};

/// The paths in the zone `ground` for each start and goal. `options` is the rest of the body.
fn paths(app: &TestApp, trips: &[[Xy; 2]], mut options: Value) -> Vec<Value> {
    options["queries"] = trips.iter().map(|[from, to]| json!({"from": from, "to": to})).collect();
    app.post("/zones/ground/path", &options).expect(200)["results"].as_array().unwrap().clone()
}

fn path(app: &TestApp, trip: [Xy; 2], options: Value) -> Value {
    paths(app, &[trip], options).remove(0)
}

/// `found` is at least `least`, but for rounding, and at most `share` more.
#[track_caller]
fn assert_within(found: &Value, least: f64, share: f64) {
    assert!((least * (1.0 - 1e-9)..=least * (1.0 + share + 1e-9)).contains(&number(found)), "{found} against {least}");
}

//! Small shapes with known answers, each of which provokes a fault that geometry libraries are known to have had.

use serde_json::{Value, json};

use crate::harness::TestApp;

const SAMPLES: usize = 20_000;

fn geometry_cases() -> Vec<Value> {
    let cases: Vec<Value> = serde_json::from_str(include_str!("../cases/cases.json")).unwrap();
    let cases: Vec<_> = cases.into_iter().filter(|case| case.get("zone").is_some()).collect();
    assert_eq!(cases.len(), 28);
    cases
}

fn listed<'a>(case: &'a Value, key: &str) -> &'a [Value] {
    case["expect"][key].as_array().map_or(&[], Vec::as_slice)
}

/// Asks about one point in each of the ways there are.
#[track_caller]
pub fn assert_located(app: &TestApp, id: &str, [x, y]: [f64; 2], location: &str) {
    let (path, inside) = (format!("/zones/{id}/contains"), location != "exterior");
    for method in ["grid", "angle"] {
        let reply = app.get(&format!("{path}?x={x:e}&y={y:e}&method={method}")).expect(200);
        assert!(reply["location"] == location && reply["inside"] == inside, "{id}, {method} at {x} {y}: {reply}");
    }
    assert_eq!(app.post(&path, &json!({"points": [[x, y]]})).expect(200)["inside"][0], inside, "{id} at {x} {y}");
    let packed = app.request("POST", &format!("{path}?format=binary")).body([x, y].map(f64::to_le_bytes).concat());
    assert_eq!(packed.send().body, [u8::from(inside)], "{id} at {x} {y}");
}

/// Random points of a zone, each of which is checked to be inside.
#[track_caller]
pub fn samples_inside(app: &TestApp, id: &str, n: usize) -> Vec<[f64; 2]> {
    let packed = app.get(&format!("/zones/{id}/sample?n={n}&seed=cases&format=binary")).body;
    let answers = app.request("POST", &format!("/zones/{id}/contains?format=binary")).body(&*packed).send();
    assert!(answers.body == vec![1; n], "{id} has samples outside it");
    packed.as_chunks().0.as_chunks().0.iter().map(|point| point.map(f64::from_le_bytes)).collect()
}

#[test]
fn every_case_has_its_area_and_locations() {
    let app = TestApp::start();
    for case in geometry_cases() {
        let id = case["id"].as_str().unwrap();
        let reply = app.put(&format!("/zones/{id}"), &case["zone"]);
        if let Some(code) = case["expect"]["error"].as_str() {
            reply.expect_error(422, code);
            continue;
        }
        let ratio = reply.expect(201)["area"].as_f64().unwrap() / case["expect"]["area"].as_f64().unwrap();
        assert!((ratio - 1.0).abs() < 1e-6, "{id} has {ratio} times its area");
        for point in listed(&case, "points") {
            let at = ["x", "y"].map(|axis| point[axis].as_f64().unwrap());
            assert_located(&app, id, at, point["location"].as_str().unwrap());
        }
    }
}

#[test]
fn every_case_puts_its_share_of_samples_in_each_box() {
    let app = TestApp::start();
    for case in geometry_cases().iter().filter(|case| case["expect"].get("error").is_none()) {
        let id = case["id"].as_str().unwrap();
        app.put(&format!("/zones/{id}"), &case["zone"]).expect(201);
        let samples = samples_inside(&app, id, SAMPLES);
        for expected in listed(case, "shares") {
            let [left, low, right, high]: [f64; 4] = serde_json::from_value(expected["box"].clone()).unwrap();
            let hits = samples.iter().filter(|[x, y]| (left..=right).contains(x) && (low..=high).contains(y)).count();
            let (share, found) = (expected["share"].as_f64().unwrap(), hits as f64 / SAMPLES as f64);
            let standard_error = (share * (1.0 - share) / SAMPLES as f64).sqrt();
            assert!((found - share).abs() <= 4.5 * standard_error, "{id} has {found} in {expected}");
        }
    }
}

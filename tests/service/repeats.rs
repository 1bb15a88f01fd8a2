//! Naming the same ground many times costs what naming it once does, or else the request is cut short.

use serde_json::{Value, json};

use crate::harness::TestApp;

/// A field with 400 huts, on a server whose requests may do a few times the work of joining those once.
fn village() -> TestApp {
    let hut = |n: usize| {
        let [x, y] = [n % 20, n / 20].map(|count| 3 * count + 1);
        json!({"id": format!("hut{n}"), "tags": ["hut", "home"], "rect": {"min": [x, y], "max": [x + 1, y + 1]}})
    };
    let field = json!({"id": "field", "rect": {"min": [0, 0], "max": [61, 61]}});
    let app = TestApp::with_flags(&["--max-work", "5000000"]);
    app.post("/zones", &json!({"zones": (0..400).map(hut).chain([field]).collect::<Value>()})).expect(201);
    app
}

#[test]
fn weights_for_zones_that_already_have_one_change_nothing() {
    let app = village();
    let sample = |weights: Vec<Value>| {
        app.post("/zones/field/sample", &json!({"n": 50, "seed": "a", "weights": weights})).expect(200)
    };
    let mut weights = vec![json!({"tag": "hut", "weight": 5})];
    let once = sample(weights.clone());
    weights.extend((0..90).map(|n| json!({"tag": (["hut", "home"][n % 2]), "weight": n})));
    weights.push(json!({"zone": "hut7", "weight": 0}));
    assert_eq!(sample(weights), once);
}

#[test]
fn an_error_names_a_weight_by_its_place_among_repeats() {
    let weights = [vec![json!({"tag": "hut", "weight": 5}); 90], vec![json!({"zone": "field", "weight": 0})]].concat();
    let refusal = village().post("/zones/field/sample", &json!({"exclude_tag": ["hut"], "weights": weights}));
    assert_eq!(refusal.expect_error(400, "invalid_request")["field"], "weights[90].weight");
}

#[test]
fn repeated_steps_join_each_zone_once() {
    let summary = village().put("/zones/huts", &json!({"compose": vec![json!({"add_tag": "hut"}); 90]})).expect(201);
    assert_eq!((&summary["area"], &summary["warnings"]), (&json!(400.0), &json!([])));
}

#[test]
fn a_page_ends_once_its_composed_zones_are_made_from_two_million_vertices() {
    let app = TestApp::start();
    app.put("/zones/z", &json!({"circle": {"radius": 9, "segments": 4000}})).expect(201);
    let view = |n| json!({"id": format!("view{n:03}"), "compose": [{"add": "z"}]});
    app.post("/zones", &json!({"zones": (0..520).map(view).collect::<Value>()})).expect(201);
    let first = app.get("/zones").expect(200);
    assert_eq!((&first["next"], &first["zones"][499]["vertex_count"]), (&json!("view499"), &json!(4000)));
    assert_eq!(app.get("/zones?after=view499").expect(200)["zones"].as_array().unwrap().len(), 21);
}

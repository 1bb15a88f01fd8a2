//! Steps that cannot stand are refused by name, and nothing is stored.

use serde_json::{Value, json};

use super::{app_with, rect, river_crossing};
use crate::harness::TestApp;

#[track_caller]
fn assert_refused(app: &TestApp, zones: Value, (status, code): (u16, &str), field: &str, words: &str) {
    let before = app.get("/export").text();
    let error = app.post("/zones", &zones).expect_error(status, code);
    assert_eq!(error["field"], field, "{error}");
    assert!(error["detail"].as_str().unwrap().contains(words), "{error}");
    assert_eq!(app.get("/export").text(), before);
}

#[test]
fn a_malformed_step_is_named() {
    let app = app_with(river_crossing());
    for (zone, field, words) in [
        (json!({"compose": [{"add": "field"}, {}]}), "compose[1]", "is empty"),
        (json!({"compose": [{"add": []}]}), "compose[0]", "is empty"),
        (json!({"compose": [{"add": "field", "subtract_tag": "water"}]}), "compose[0]", "both add and subtract_tag"),
        (json!({"compose": [{"add": "no spaces"}]}), "compose[0].add", "no spaces"),
        (json!({"compose": [{"substract": "field"}]}), "compose[0].substract", "did you mean \"subtract\""),
        (json!({"compose": [{"add": "field"}], "weld": -1}), "weld", "negative"),
        (json!({"compose": [{"add": "field"}], "transform": {"rotation": 5}}), "transform", "no transform"),
        (json!({"circle": {"radius": 1}, "weld": 1}), "weld", "goes with compose or mesh"),
    ] {
        assert_refused(&app, zone, (400, "invalid_request"), field, words);
    }
    let typo = json!({"compose": [{"add": "field"}, {"subtract": ["bridge", "rivre"]}]});
    assert_refused(&app, typo, (404, "zone_not_found"), "compose[1].subtract", "did you mean \"river\"");
    // Unity's JsonUtility writes every field of a class.
    let blanks =
        json!({"compose": [{"add": "field", "subtract": "", "add_tag": []}], "tiles": {"size": 0, "rows": []}});
    assert_eq!(app.post("/zones", &blanks).expect(201)["area"], 600.0);
}

#[test]
fn a_cycle_is_refused_by_whichever_write_would_close_it() {
    let app = app_with(river_crossing());
    let cycle = (422, "invalid_geometry");
    assert_refused(&app, json!({"id": "me", "compose": [{"add": "me"}]}), cycle, "compose[0].add", "me uses me");
    let pair = json!({"zones": [{"id": "a", "compose": [{"add": "b"}]}, {"id": "b", "compose": [{"subtract": "a"}]}]});
    assert_refused(&app, pair, cycle, "compose[0].add", "a uses b uses a");
    app.patch("/zones/bridge", &json!({"compose": [{"add": "dry"}]})).expect_error(422, "invalid_geometry");
    app.delete("/zones/bridge").expect(204);
    assert_refused(
        &app,
        json!({"id": "bridge", "compose": [{"add": "dry"}]}),
        cycle,
        "compose[0].add",
        "bridge uses dry",
    );
}

#[test]
fn zones_nest_eight_deep_whichever_end_grows() {
    let level = |depth: u32| json!({"id": format!("z{depth}"), "compose": [{"add": format!("z{}", depth - 1)}]});
    let app = app_with(
        (1..=8).map(level).chain([rect("z0", [0.0, 0.0, 2.0, 2.0]), rect("other", [0.0, 0.0, 1.0, 1.0])]).collect(),
    );
    assert_eq!(app.get("/zones/z8").expect(200)["area"], 4.0);
    assert_refused(&app, level(9), (422, "invalid_geometry"), "compose[0].add", "8 deep");
    let error = app.put("/zones/z0", &json!({"compose": [{"add": "other"}]})).expect_error(422, "invalid_geometry");
    assert!(error["detail"].as_str().unwrap().contains("z8"), "{error}");
}

#[test]
fn steps_that_multiply_past_the_limit_are_refused() {
    let app = app_with(json!([rect("z0", [0.0, 0.0, 2.0, 2.0])]));
    let level =
        |depth: u32| json!({"id": format!("z{depth}"), "compose": [{"add": vec![format!("z{}", depth - 1); 30]}]});
    app.post("/zones", &json!({"zones": [level(1), level(2)]})).expect(201);
    assert_refused(&app, level(3), (413, "too_large"), "compose[0].add", "the limit is 10000");
}

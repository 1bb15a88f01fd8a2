//! `POST /edit`, and steps that name a part which has been deleted.

use serde_json::{Value, json};

use crate::harness::{Reply, TestApp};

fn strip(id: &str, left: i32, right: i32) -> Value {
    json!({"id": id, "rect": {"min": [left, 0], "max": [right, 10]}})
}

fn walk(water: &str) -> Value {
    json!({"id": "walk", "compose": [{"add": "ground"}, {"subtract": water}, {"add": "bridge"}]})
}

fn crossing() -> TestApp {
    let app = TestApp::start();
    let zones = [strip("ground", 0, 30), strip("water", 10, 20), strip("bridge", 14, 15), walk("water")];
    app.post("/zones", &json!({"zones": zones})).expect(201);
    app
}

fn edit(app: &TestApp, from: &Value, to: &Value) -> Reply {
    app.post("/edit", &json!({"from": from, "to": to}))
}

#[test]
fn each_kind_of_edit_is_one_write_that_can_be_repeated_and_undone() {
    let app = crossing();
    let start = app.get("/export").text();
    let (water, nothing) = (strip("water", 10, 20), Value::Null);
    let edits = [
        (&nothing, &strip("rock", 1, 2)),
        (&water, &strip("water", 9, 20)),
        (&water, &strip("lake", 10, 20)),
        (&water, &nothing),
    ];
    let revision = || app.get("/ready").expect(200)["revision"].as_u64().unwrap();
    for (from, to) in edits {
        let before = revision();
        assert_eq!(edit(&app, from, to).expect(200), json!({"changed": true}));
        assert_eq!(edit(&app, from, to).expect(200), json!({"changed": false}));
        assert_eq!(revision(), before + 1);
        assert_ne!(app.get("/export").text(), start);
        edit(&app, to, from).expect(200);
        assert_eq!(app.get("/export").text(), start);
    }
}

#[test]
fn a_renaming_reaches_the_steps_of_its_own_world_though_another_part_is_missing() {
    let app = crossing();
    app.put("/worlds/match", &json!({"copy_of": "default"})).expect(201);
    app.delete("/zones/bridge?world=match").expect(204);
    let renaming = json!({"from": strip("water", 10, 20), "to": strip("lake", 10, 20)});
    app.post("/edit?world=match", &renaming).expect(200);
    let steps = |world| app.get(&format!("/zones/walk?world={world}")).expect(200)["definition"]["compose"].clone();
    assert_eq!([steps("match"), steps("default")], [walk("lake")["compose"].clone(), walk("water")["compose"].clone()]);
    app.get("/zones/water?world=match").expect_error(404, "zone_not_found");
}

#[test]
fn an_edit_that_cannot_be_made_whole_changes_nothing() {
    let app = crossing();
    app.delete("/zones/bridge").expect(204);
    let (start, water, nothing) = (app.get("/export").text(), strip("water", 10, 20), Value::Null);
    for (from, to, status, code) in [
        (&strip("water", 10, 21), &strip("lake", 10, 21), 412, "revision_mismatch"),
        (&strip("water", 10, 21), &nothing, 412, "revision_mismatch"),
        (&strip("well", 1, 2), &strip("well", 1, 3), 404, "zone_not_found"),
        (&water, &strip("ground", 0, 30), 409, "zone_exists"),
        (&water, &strip("bridge", 10, 20), 409, "zone_exists"),
        (&nothing, &strip("water", 1, 2), 409, "zone_exists"),
        (&water, &json!({"id": "water", "compose": [{"add": "walk"}]}), 422, "invalid_geometry"),
        (&water, &json!({"id": "lake", "world": "other", "circle": {"radius": 1}}), 404, "zone_not_found"),
        (&nothing, &nothing, 400, "invalid_request"),
    ] {
        edit(&app, from, to).expect_error(status, code);
        assert_eq!(app.get("/export").text(), start);
    }
    assert_eq!(edit(&app, &water, &json!({"id": "lake"})).expect_error(400, "invalid_request")["field"], "to.polygon");
}

#[test]
fn from_may_be_spelled_in_any_way() {
    let app = TestApp::start();
    let stored =
        r#"{"id":"a","tags":["x"],"plane":"xz","polygon":[[-0.0,0],[4,0],[0,4]],"transform":{"position":[1,2]}}"#;
    app.request("POST", "/zones").body(stored).send().expect(201);
    let from = json!({"id": "a", "name": "", "tags": ["x", "x"], "priority": 0, "holes": [], "height": {},
        "polygon": [{"x": 0, "z": 0}, [4, 0], [0, 4]], "transform": {"position": {"x": 1, "z": 2}}});
    assert_eq!(edit(&app, &from, &Value::Null).expect(200)["changed"], true);
}

#[test]
fn steps_may_go_on_naming_a_missing_part_and_only_an_edit_may_start_to() {
    let app = crossing();
    app.delete("/zones/bridge").expect(204);
    app.delete("/zones/water").expect(204);
    let shorter = json!({"id": "walk", "compose": [{"add": "ground"}, {"add": "bridge"}]});
    assert_eq!(app.put("/zones/walk", &shorter).expect(200)["area"], 300.0);
    app.put("/zones/walk", &walk("water")).expect_error(404, "zone_not_found");
    edit(&app, &shorter, &walk("water")).expect(200);
}

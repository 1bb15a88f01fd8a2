//! `/transitions`: who entered, left or crossed which zones?

use serde_json::{Value, json};

use crate::harness::TestApp;
use crate::locate::{create, rect};

mod walks;

/// From west to east: a pond, a fence a millionth thick, and two fields that share the edge x = 30.
fn farm() -> TestApp {
    let app = TestApp::start();
    let zones = json!([
        {"id": "pond", "rect": rect([0.0, 0.0], [10.0, 10.0]), "tags": ["water"]},
        {"id": "fence", "rect": rect([15.0, 0.0], [15.000001, 10.0])},
        {"id": "oats", "rect": rect([20.0, 0.0], [30.0, 10.0])},
        {"id": "rye", "rect": rect([30.0, 0.0], [40.0, 10.0])},
    ]);
    create(&app, zones);
    app
}

/// One move's `zones`, `entered`, `left` and `crossed`.
fn step(app: &TestApp, query: &str, step: Value) -> Value {
    let reply = app.post(&format!("/transitions?{query}"), &json!({"moves": [step]})).expect(200);
    ["zones", "entered", "left", "crossed"].map(|list| reply["results"][0][list].clone()).into()
}

#[test]
fn a_fast_step_crosses_a_thin_zone_and_a_teleport_does_not() {
    let moves = json!([
        {"id": "cat", "from": [1, 1], "to": [25, 1], "zones": ["pond"]},
        {"id": 76561198000000001u64, "to": [25, 1], "zones": ["pond"]},
        {"from": [45, 1], "to": [1, 1]},
        {"id": "say \"hi\"\n", "to": [1, 1]},
    ]);
    let results = json!([
        {"id": "cat", "zones": ["oats"], "entered": ["oats"], "left": ["pond"], "crossed": ["fence"]},
        {"id": 76561198000000001u64, "zones": ["oats"], "entered": ["oats"], "left": ["pond"], "crossed": []},
        {"zones": ["pond"], "entered": ["pond"], "left": [], "crossed": ["fence", "oats", "rye"]},
        {"id": "say \"hi\"\n", "zones": ["pond"], "entered": ["pond"], "left": [], "crossed": []},
    ]);
    let reply = farm().post("/transitions", &json!({"exit_margin": 0.5, "moves": moves})).expect(200);
    assert_eq!(reply, json!({"results": results}));
}

#[test]
fn an_empty_list_of_zones_is_believed_and_an_absent_one_is_located() {
    let app = farm();
    let stroll = |zones: Value| step(&app, "", json!({"from": [1, 1], "to": [2, 2], "zones": zones}));
    assert_eq!(stroll(json!([])), json!([["pond"], ["pond"], [], []]));
    assert_eq!(stroll(json!(null)), json!([["pond"], [], [], []]));
    assert_eq!(stroll(json!(["x\"", "rye", "pond", "rye", "x\""])), json!([["pond"], [], ["rye", "x\""], []]));
    assert_eq!(step(&app, "", json!({"from": [1, 1], "to": [12, 1], "zones": []})), json!([[], [], [], []]));
}

#[test]
fn a_zone_that_is_moved_retagged_or_deleted_under_a_mover_is_left() {
    let app = farm();
    let stand = |query: &str| step(&app, query, json!({"from": [1, 1], "to": [1, 1], "zones": ["pond"]}));
    let (stays, leaves) = (json!([["pond"], [], [], []]), json!([[], [], ["pond"], []]));
    assert_eq!(stand("tag=water"), stays);
    app.patch("/zones/pond", &json!({"transform": {"position": [2, 0]}})).expect(200);
    assert_eq!(stand(""), leaves);
    assert_eq!(stand("tag=water&exit_margin=1"), stays);
    app.patch("/zones/pond", &json!({"tags": ["ice"]})).expect(200);
    assert_eq!(stand("tag=water&exit_margin=1"), leaves);
    app.delete("/zones/pond").expect(204);
    assert_eq!(stand("exit_margin=1"), leaves);
    app.delete("/zones?world=default").expect(200);
    assert_eq!(stand("exit_margin=1"), leaves);
}

#[test]
fn jitter_on_a_boundary_flickers_unless_there_is_an_exit_margin() {
    let app = farm();
    let walk = |query: &str| {
        let mut zones = json!([]);
        [10.1, 9.9, 10.1, 9.9, 10.5, 10.500001, 10.1].map(|x| {
            zones = step(&app, query, json!({"to": [x, 5], "zones": zones}))[0].take();
            zones == json!(["pond"])
        })
    };
    assert_eq!(walk(""), [false, true, false, true, false, false, false]);
    assert_eq!(walk("exit_margin=0.5"), [false, true, true, true, true, false, false]);
    let past_the_corner = |to| step(&app, "exit_margin=5", json!({"from": [1, 1], "to": to}))[0].clone();
    assert_eq!(past_the_corner([-3, -4]), json!(["pond"]));
    assert_eq!(past_the_corner([-4, -4]), json!([]));
}

#[test]
fn a_shared_edge_is_in_both_zones_and_sliding_along_it_crosses_neither() {
    let app = farm();
    let go = |from: [i32; 2], to: [i32; 2]| step(&app, "", json!({"from": from, "to": to}));
    assert_eq!(go([25, 5], [30, 5]), json!([["oats", "rye"], ["rye"], [], []]));
    assert_eq!(go([30, 5], [35, 5]), json!([["rye"], [], ["oats"], []]));
    assert_eq!(go([25, 5], [35, 5]), json!([["rye"], ["rye"], ["oats"], []]));
    assert_eq!(go([30, -5], [30, 15]), json!([[], [], [], []]));
    assert_eq!(go([-5, 10], [45, 10]), json!([[], [], [], []]));
    // Corner to corner through one field, touching the other only at a corner.
    assert_eq!(go([19, -1], [31, 11]), json!([[], [], [], ["oats"]]));
}

#[test]
fn heights_count_for_crossing_and_for_the_margin() {
    let app = TestApp::start();
    let slab = json!({"id": "slab", "plane": "xz", "rect": rect([0.0; 2], [10.0; 2]), "height": {"min": 0, "max": 2}});
    create(&app, [slab]);
    let crosses = |from: Value, to: Value| step(&app, "", json!({"from": from, "to": to}))[3] == json!(["slab"]);
    assert!(crosses(json!([5, 9, 5]), json!([5, -9, 5])), "a fall straight through");
    assert!(!crosses(json!([10, 9, 5]), json!([10, -9, 5])), "a fall down its side");
    assert!(crosses(json!([-5, 0, 5]), json!([15, 0, 5])), "a walk on its floor");
    assert!(!crosses(json!([-5, 3, 5]), json!([15, 3, 5])), "a flight above it");
    assert!(!crosses(json!([-5, 5, 5]), json!([15, 1, 5])), "a dive that grazes its far edge");
    assert!(crosses(json!([-5, 5, 5]), json!([15, 0.999999, 5])), "a dive that cuts that edge");
    assert!(crosses(json!([-5, 5]), json!([15, 5])), "a step with no heights");

    let stays = |to: Value| step(&app, "exit_margin=1", json!({"to": to, "zones": ["slab"]}))[0] == json!(["slab"]);
    assert!(stays(json!([5, 3, 5])) && stays(json!([5, -1, 5])) && stays(json!([11, 3, 5])));
    assert!(!stays(json!([5, 3.01, 5])) && !stays(json!([5, -1.01, 5])) && !stays(json!([11.01, 1, 5])));
}

#[test]
fn one_bad_move_is_refused_with_its_index() {
    let app = farm();
    let cases = [
        (json!({"from": [1, 1]}), "moves[1].to"),
        (json!({"to": {"x": 1, "z": 1}}), "moves[1].to.y"),
        (json!({"from": [1], "to": [1, 1]}), "moves[1].from"),
        (json!({"from": {"y": 1}, "to": [1, 1]}), "moves[1].from.x"),
        (json!({"to": [1, 1], "zones": [7]}), "moves[1].zones[0]"),
        (json!({"to": [1, 1], "zone": []}), "moves[1].zone"),
        (json!({"to": [1, 1], "id": [[1]]}), "moves[1].id"),
    ];
    for (bad, field) in cases {
        let refusal = app.post("/transitions", &json!({"moves": [{"to": [1, 1]}, bad]}));
        assert_eq!(refusal.expect_error(400, "invalid_request")["field"], field);
    }
    let negative = app.post("/transitions", &json!({"exitMargin": -1, "moves": []}));
    assert_eq!(negative.expect_error(400, "invalid_request")["field"], "exit_margin");
}

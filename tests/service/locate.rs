//! `/locate`: which zones hold these points?

use serde_json::{Value, json};

use crate::harness::TestApp;

pub fn rect(min: [f64; 2], max: [f64; 2]) -> Value {
    json!({"min": min, "max": max})
}

pub fn create(app: &TestApp, zones: impl Into<Value>) {
    app.post("/zones", &json!({"zones": zones.into()})).expect(201);
}

fn farm() -> TestApp {
    let app = TestApp::start();
    let zones = json!([
        {"id": "meadow", "rect": rect([0.0, 0.0], [100.0, 100.0]), "tags": ["land"]},
        {"id": "pond", "rect": rect([0.0, 0.0], [10.0, 10.0]), "tags": ["water"], "properties": {"fish": 3}},
        {"id": "ford", "rect": rect([10.0, 0.0], [20.0, 10.0]), "tags": ["water", "road"]},
        {"id": "storm", "rect": rect([5.0, -500.0], [500.0, 500.0]), "priority": 1},
    ]);
    create(&app, zones);
    app
}

#[test]
fn zones_come_by_priority_then_area_then_id() {
    let app = farm();
    let zones = |query: &str| app.get(&format!("/locate?{query}")).expect(200);
    assert_eq!(zones("x=1&y=1"), json!({"zones": ["pond", "meadow"]}));
    assert_eq!(zones("x=10&y=5"), json!({"zones": ["storm", "ford", "pond", "meadow"]}));
    assert_eq!(zones("x=-1&y=5"), json!({"zones": []}));
    assert_eq!(zones("x=10&y=5&tag=road&tag=land")["zones"], json!(["ford", "meadow"]));
    assert_eq!(zones("x=10&y=5&tag=lava")["zones"], json!([]));
    assert_eq!(zones("x=10&y=5&tag=water&limit=1")["zones"], json!(["ford"]));
}

#[test]
fn a_batch_takes_points_in_every_spelling_and_options_in_either_place() {
    let app = farm();
    let points = json!([[1, 1], {"X": 10, "Y": 5, "magnitude": 11.2}, "(-1, 5)", [50, 50, 7]]);
    let expected = json!({"results": [{"zones": ["pond"]}, {"zones": ["ford"]}, {"zones": []}, {"zones": []}]});
    assert_eq!(app.post("/locate?tag=water&limit=1", &json!({"points": points})).expect(200), expected);
    assert_eq!(app.post("/locate", &json!({"Points": points, "tag": "water", "limit": 1.0})).expect(200), expected);
    assert_eq!(app.post("/locate", &json!({"points": []})).expect(200), json!({"results": []}));
    let clash = app.post("/locate?limit=2", &json!({"points": points, "limit": 1}));
    assert_eq!(clash.expect_error(400, "invalid_request")["field"], "limit");
}

#[test]
fn details_describe_each_zone_named_once() {
    let app = farm();
    let summary = |id: &str| {
        let mut zone = app.get(&format!("/zones/{id}")).expect(200);
        zone.as_object_mut().unwrap().remove("definition");
        zone
    };
    let batch = app.post("/locate?details=true", &json!({"points": [[1, 1], [2, 2], [1, 50]]})).expect(200);
    assert_eq!(batch["details"], json!([summary("pond"), summary("meadow")]));
    assert_eq!(app.get("/locate?x=1&y=1&limit=1&details=true").expect(200)["details"], json!([summary("pond")]));
    assert_eq!(app.get("/locate?x=-1&y=1&details=true").expect(200), json!({"zones": [], "details": []}));
}

#[test]
fn heights_and_planes_apply_as_in_contains() {
    let app = TestApp::start();
    let floor = |id: &str, min: f64| {
        let (shape, height) = (rect([0.0, 0.0], [9.0, 9.0]), json!({"min": min, "max": min + 3.0}));
        json!({"id": id, "world": "tower", "plane": "xz", "rect": shape, "height": height})
    };
    create(&app, [floor("lower", 0.0), floor("upper", 3.0)]);
    let points = json!([[1, 20], [1, 1], [1, 1, 1], [1, 3, 1], {"x": 1, "y": 4, "z": 1}, [1, 7, 1], {"x": 1, "z": 1}]);
    let reply = app.post("/locate", &json!({"world": "tower", "points": points})).expect(200);
    let zones: Value = reply["results"].as_array().unwrap().iter().map(|result| result["zones"].clone()).collect();
    let both = ["lower", "upper"];
    assert_eq!(zones, json!([[], both, ["lower"], both, ["upper"], [], both]));
    assert_eq!(app.get("/locate?world=tower&x=1&y=1").expect_error(400, "invalid_request")["field"], "z");
    let flat = app.post("/locate?world=tower", &json!({"points": [[1, 1], {"x": 1, "y": 1}]}));
    assert_eq!(flat.expect_error(400, "invalid_request")["field"], "points[1].z");
}

#[test]
fn a_world_with_no_zones_gives_empty_results_in_any_plane() {
    let app = farm();
    let warnings = ["no world \"moon\""];
    assert_eq!(app.get("/locate?world=moon&x=1&z=1").expect(200), json!({"zones": [], "warnings": warnings}));
    let reply = app.post("/locate?world=moon", &json!({"points": [{"x": 1, "y": 1}, {"y": 1, "z": 1}]})).expect(200);
    assert_eq!(reply, json!({"results": [{"zones": []}, {"zones": []}], "warnings": warnings}));
    app.get("/locate?world=moon&x=1").expect_error(400, "invalid_request");
}

#[test]
fn bad_input_is_refused_with_its_place() {
    let app = farm();
    for bad in [json!([1]), json!([1, "two"]), json!({"x": 1}), json!([1e16, 0]), json!(null), json!("1, 2")] {
        let refusal = app.post("/locate", &json!({"points": [[1, 1], [2, 2], bad]}));
        let field = refusal.expect_error(400, "invalid_request")["field"].clone();
        assert!(field.as_str().unwrap().starts_with("points[2]"), "{bad}: {field}");
    }
    assert_eq!(app.post("/locate", &json!({})).expect_error(400, "invalid_request")["field"], "points");
    for (query, field) in [("x=1", "y"), ("x=NaN&y=1", "x"), ("x=1&y=1&limit=0", "limit"), ("x=1&y=1&tags=a", "tags")] {
        assert_eq!(app.get(&format!("/locate?{query}")).expect_error(400, "invalid_request")["field"], field);
    }
}

/// Zones that all hold the point (1, 1), smallest first, with the longest ids there can be.
fn stack(app: &TestApp, count: u32) -> Vec<String> {
    let ids: Vec<String> = (0..count).map(|size| format!("{size:ж>128}")).collect();
    let zone = |(id, size): (&String, u32)| json!({"id": id, "rect": rect([0.0; 2], [f64::from(size); 2])});
    create(app, ids.iter().zip(2..).map(zone).collect::<Value>());
    ids
}

#[test]
fn a_reply_too_large_to_hold_is_streamed_whole() {
    let app = TestApp::start();
    let ids = stack(&app, 200);
    let reply = app.post("/locate?details=true", &json!({"points": vec![[1, 1]; 110]}));
    assert_eq!(reply.header("transfer-encoding"), Some("chunked"));
    let reply = reply.expect(200);
    assert!(reply["results"] == json!(vec![json!({"zones": ids}); 110]));
    assert!(reply["details"].as_array().unwrap().iter().map(|zone| zone["id"].as_str().unwrap()).eq(&ids));
}

#[test]
fn each_limit_is_a_413_that_names_its_flag() {
    let app = TestApp::with_flags(&["--max-reply-ids", "100", "--max-points", "5000", "--max-work", "100000"]);
    stack(&app, 50);
    let assert_refused = |path: &str, body: Value, flag: &str| {
        let refusal = app.post(path, &body).expect_error(413, "too_large");
        assert!(refusal["detail"].as_str().unwrap().contains(flag), "{refusal}");
    };
    app.post("/locate", &json!({"points": vec![[1, 1]; 2]})).expect(200);
    assert_refused("/locate", json!({"points": vec![[1, 1]; 3]}), "--max-reply-ids");
    app.post("/locate?limit=1", &json!({"points": vec![[1, 1]; 100]})).expect(200);
    assert_refused("/locate", json!({"points": vec![[-1, 1]; 5001]}), "--max-points");
    assert_refused("/locate?tag=none", json!({"points": vec![[1, 1]; 5000]}), "--max-work");

    let (arrive, cross) = (json!({"to": [1, 1]}), json!({"from": [-1, 1], "to": [99, 1]}));
    app.post("/transitions", &json!({"moves": [arrive]})).expect(200);
    assert_refused("/transitions", json!({"moves": [arrive, cross]}), "--max-reply-ids");
    assert_refused("/transitions", json!({"moves": vec![&arrive; 5001]}), "--max-points");
    assert_refused("/transitions?tag=none", json!({"moves": vec![cross; 5000]}), "--max-work");
}

#[test]
fn a_batch_is_answered_from_one_snapshot_while_a_zone_moves() {
    let app = TestApp::start();
    create(&app, [json!({"id": "raft", "rect": rect([0.0, 0.0], [2.0, 2.0])})]);
    let batch = json!({"points": ([[1, 1], [11, 1]].repeat(1000))});
    std::thread::scope(|scope| {
        let mover = scope.spawn(|| {
            for x in [10, 0].repeat(40) {
                app.patch("/zones/raft", &json!({"transform": {"position": [x, 0]}})).expect(200);
            }
        });
        loop {
            let reply = app.post("/locate", &batch).expect(200);
            let results = reply["results"].as_array().unwrap();
            assert_ne!(results[0], results[1]);
            assert!(results.chunks(2).all(|pair| pair == &results[..2]));
            if mover.is_finished() {
                break;
            }
        }
    });
}

#[test]
fn points_may_be_the_text_that_godot_makes_of_a_packed_array() {
    let app = TestApp::with_flags(&["--max-points", "2"]);
    app.put("/zones/pen", &json!({"rect": {"min": [-1, -1], "max": [1, 1]}, "tags": "[(0, 0)]"})).expect(201);
    assert_eq!(app.get("/zones/pen").expect(200)["tags"], json!(["[(0, 0)]"]));
    for route in ["/locate", "/nearby", "/zones/pen/contains"] {
        let ask = |points| app.post(route, &json!({"points": points}));
        assert_eq!(ask(json!("[(0, 0), (4, 0)]")).expect(200), ask(json!([[0, 0], [4, 0]])).expect(200));
        assert_eq!(ask(json!("[]")).expect(200), ask(json!([])).expect(200));
        ask(json!("[(0, 0), (4, 0), (8, 0)]")).expect_error(413, "too_large");
        assert_eq!(ask(json!("[(0, 0), (4)]")).expect_error(400, "invalid_request")["field"], "points");
    }
}

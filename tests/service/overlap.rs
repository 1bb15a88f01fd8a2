//! `/overlap`: which zones do these shapes touch?

use serde_json::{Value, json};

use crate::harness::TestApp;
use crate::locate::{create, rect};
use crate::sample::oracle::{Random, Xy, depth};

fn circle(center: Xy, radius: f64) -> Value {
    json!({"circle": {"center": center, "radius": radius}})
}

fn sector(center: Xy, radius: f64, direction: f64, angle: f64) -> Value {
    json!({"sector": {"center": center, "radius": radius, "direction": direction, "angle": angle}})
}

/// The ids for each shape, joined by spaces.
#[track_caller]
fn touched(app: &TestApp, query: &str, shapes: impl Into<Value>) -> Vec<String> {
    let reply = app.post(&format!("/overlap{query}"), &json!({"shapes": shapes.into()})).expect(200);
    let ids = |result: &Value| serde_json::from_value::<Vec<String>>(result["zones"].clone()).unwrap().join(" ");
    reply["results"].as_array().unwrap().iter().map(ids).collect()
}

fn village() -> TestApp {
    let app = TestApp::start();
    let square = |half: i32| [[-half, -half], [half, -half], [half, half], [-half, half]];
    let zones = json!([
        {"id": "moat", "polygon": square(10), "holes": [square(5)], "tags": ["water"]},
        {"id": "well", "rect": rect([20.0, -1.0], [22.0, 1.0]), "tags": ["water"]},
        {"id": "inn", "rect": rect([20.0, 10.0], [30.0, 20.0]), "priority": 1},
    ]);
    create(&app, zones);
    app
}

#[test]
fn every_kind_of_shape_counts_when_it_only_touches_and_not_when_it_falls_short() {
    let app = village();
    let shapes = |reach: f64| {
        json!([
            circle([0.0, 0.0], reach),
            sector([0.0, 0.0], reach, 90.0, 30.0),
            {"segment": {"from": [0, 0], "to": [reach, 0]}},
            {"segment": {"from": [0, 0], "to": [0, 0], "radius": reach}},
            {"rect": {"min": [-1, -1], "max": [1, reach]}},
            {"polygon": [[0, 0], [1, 0], [0, -reach]]},
        ])
    };
    assert_eq!(touched(&app, "", shapes(5.0)), ["moat"; 6]);
    assert_eq!(touched(&app, "", shapes(5f64.next_down())), [""; 6]);
}

#[test]
fn zones_come_in_the_order_of_locate_and_take_its_options() {
    let app = village();
    let all = || [circle([0.0, 0.0], 100.0), json!({"polygon": [[-99, -99], [99, -99], [0, 999]]})];
    assert_eq!(touched(&app, "", all()), ["inn well moat"; 2]);
    assert_eq!(touched(&app, "?tag=water", all()), ["well moat"; 2]);
    assert_eq!(touched(&app, "?limit=2", all()), ["inn well"; 2]);
    assert_eq!(touched(&app, "?world=moon", all()), [""; 2]);
    let reply =
        app.post("/overlap", &json!({"shapes": all(), "tag": "water", "limit": 1, "details": true})).expect(200);
    assert_eq!(reply["results"], json!([{"zones": ["well"]}, {"zones": ["well"]}]));
    assert_eq!(reply["details"], app.get("/locate?x=21&y=0&details=true").expect(200)["details"]);
    assert_eq!(app.post("/overlap", &json!({"shapes": []})).expect(200), json!({"results": []}));
}

#[test]
fn a_sector_turns_as_rotation_does_in_every_plane() {
    let app = TestApp::start();
    for (plane, ahead) in [("xy", [5.0, 0.0]), ("xz", [0.0, 5.0]), ("yz", [5.0, 0.0])] {
        let post = |degrees: i32| {
            let (shape, transform) = (json!({"center": ahead, "radius": 0.5}), json!({"rotation": degrees}));
            json!({"id": format!("at{degrees}"), "world": plane, "plane": plane, "circle": shape, "transform": transform})
        };
        create(&app, [0, 60, 180, 270].map(post));
        let cones = [(0.0, 20.0), (60.0, 0.0), (-90.0, 20.0), (30.0, 20.0), (30.0, 60.0), (180.0, 300.0), (7.0, 360.0)];
        let mut found =
            touched(&app, &format!("?world={plane}"), cones.map(|(to, angle)| sector([0.0; 2], 9.0, to, angle)));
        for ids in &mut found {
            let mut sorted: Vec<&str> = ids.split(' ').collect();
            sorted.sort_unstable();
            *ids = sorted.join(" ");
        }
        assert_eq!(
            found,
            ["at0", "at60", "at270", "", "at0 at60", "at180 at270 at60", "at0 at180 at270 at60"],
            "{plane}"
        );
    }
}

#[test]
fn a_shape_with_a_height_leaves_out_zones_that_do_not_reach_it() {
    let app = TestApp::start();
    let floor = |id: &str, height: Value| json!({"id": id, "rect": rect([0.0; 2], [9.0; 2]), "height": height});
    create(&app, [floor("a", json!({"min": 0, "max": 3})), floor("b", json!({"min": 4})), floor("c", Value::Null)]);
    let blast = |height: Value| json!({"circle": {"center": [1, 1, 99], "radius": 1}, "height": height});
    let heights =
        [json!(null), json!({"min": 3, "max": 4}), json!({"max": 3.5}), json!({"min": 3.5}), json!({"max": -1})];
    assert_eq!(touched(&app, "", heights.map(blast)), ["a b c", "a b c", "a c", "b c", "c"]);
}

#[test]
fn circles_among_many_zones_agree_with_a_loop_over_all_of_them() {
    const FIELD: [Xy; 2] = [[0.0; 2], [300.0; 2]];
    let (app, mut random) = (TestApp::start(), Random::new(5));
    let centers: Vec<Xy> = (0..300).map(|_| random.point(FIELD)).collect();
    let rings: Vec<Vec<Xy>> = centers.into_iter().map(|center| random.star(center, 2.0, 12.0, 7)).collect();
    let zone = |(id, ring): (i32, &Vec<Xy>)| json!({"id": id.to_string(), "polygon": ring, "priority": -id});
    create(&app, (0..).zip(&rings).map(zone).collect::<Value>());

    let circles: Vec<(Xy, f64)> = (0..150).map(|_| (random.point(FIELD), random.between(0.0, 5.0).powi(3))).collect();
    let expected = circles.iter().map(|&(center, radius)| {
        let ids = (0..rings.len()).filter(|&id| depth(&rings[id..=id], center) >= -radius);
        ids.map(|id| id.to_string()).collect::<Vec<_>>().join(" ")
    });
    let shapes: Value = circles.iter().map(|&(center, radius)| circle(center, radius)).collect();
    assert_eq!(touched(&app, "", shapes), expected.collect::<Vec<_>>());
}

#[test]
fn bad_input_is_refused_with_the_entry_and_the_cause() {
    let app = village();
    let both = json!({"circle": {"center": [0, 0], "radius": 1}, "rect": rect([0.0; 2], [1.0; 2])});
    let cases = [
        (circle([0.0; 2], -1.0), ".circle.radius", "cannot be negative"),
        (circle([0.0; 2], 1e16), ".circle.radius", "at most 1e15"),
        (json!({"circle": {"center": {"x": 1}, "radius": 1}}), ".circle.center.y", "required"),
        (json!({"circle": {"center": [0, 0]}}), ".circle.radius", "required"),
        (sector([0.0; 2], 1.0, 0.0, 360.5), ".sector.angle", "from 0 to 360"),
        (sector([0.0; 2], 1.0, 0.0, -1.0), ".sector.angle", "from 0 to 360"),
        (sector([0.0; 2], -1.0, 0.0, 1.0), ".sector.radius", "cannot be negative"),
        (json!({"segment": {"from": [0, 0], "to": [1, 1], "radius": -2}}), ".segment.radius", "cannot be negative"),
        (json!({"polygon": [[0, 0], [1, 1], {"y": 1}]}), ".polygon[2].x", "required"),
        (json!({"rect": rect([0.0; 2], [1.0; 2]), "height": {"min": 2, "max": 1}}), ".height", "above"),
        (both, "", "circle and rect"),
        (json!({}), "", "needs one of"),
        (json!({"circel": {}}), ".circel", "circle"),
    ];
    for (bad, field, cause) in cases {
        for path in ["/overlap", "/overlap?world=moon"] {
            let refusal = app.post(path, &json!({"shapes": [circle([0.0; 2], 1.0), bad]}));
            let problem = refusal.expect_error(400, "invalid_request");
            assert_eq!(problem["field"], format!("shapes[1]{field}"), "{problem}");
            assert!(problem["detail"].as_str().unwrap().contains(cause), "{problem}");
        }
    }
    let line = app.post("/overlap", &json!({"shapes": [{"polygon": [[0, 0], [1, 1], [0, 0]]}]}));
    assert_eq!(line.expect_error(422, "invalid_geometry")["field"], "shapes[0].polygon");
    assert_eq!(
        app.post("/overlap?limit=0", &json!({"shapes": []})).expect_error(400, "invalid_request")["field"],
        "limit"
    );
}

#[test]
fn the_limits_of_locate_hold_for_shapes_and_neighbours() {
    let app = TestApp::with_flags(&["--max-reply-ids", "100", "--max-points", "3000", "--max-work", "40000"]);
    create(&app, (2..52).map(|size| json!({"rect": rect([0.0; 2], [f64::from(size); 2])})).collect::<Value>());
    let assert_refused = |path: &str, body: &Value, flag: &str| {
        let refusal = app.post(path, body).expect_error(413, "too_large");
        assert!(refusal["detail"].as_str().unwrap().contains(flag), "{path}: {refusal}");
    };
    for (route, field, item) in [("/overlap", "shapes", circle([1.0; 2], 1.0)), ("/nearby", "points", json!([1, 1]))] {
        let batch = |count: usize| json!({field: vec![&item; count]});
        app.post(&format!("{route}?limit=50"), &batch(2)).expect(200);
        assert_refused(&format!("{route}?limit=50"), &batch(3), "--max-reply-ids");
        assert_refused(route, &batch(3001), "--max-points");
    }
    assert_refused("/overlap?tag=none", &json!({"shapes": vec![circle([1.0; 2], 1.0); 3000]}), "--max-work");
    assert_refused("/nearby?radius=0.1", &json!({"points": vec![[-0.09, -0.09]; 3000]}), "--max-work");
}
